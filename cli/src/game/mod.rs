//! The sample game: run about an arena and knock the others off it.
//!
//! It uses only the `lockstride` crate's public API, and nothing in it knows of a network.
//! `docs/sample-game.md` is the guided tour.

mod arena;
mod bolt;
mod bot;
mod events;
mod inventory;
mod lift;
mod player;
mod props;
mod range;
mod rifle;
mod rules;
mod spawns;
mod toys;

use lockstride::collision::Level;
use lockstride::math::{Fx, Vec3};
use lockstride::world::GameBuilder;

pub use self::arena::arena;
pub use self::bolt::Bolt;
pub use self::bot::Bot;
pub use self::events::{Dashed, Fell, Fired, Jumped, KnockedOut, Shot, Struck};
pub use self::inventory::{Inventory, InventoryState, Item, Profile, ProfileState, Stack, name_of};
pub use self::lift::Lift;
pub use self::player::{Controls, RUN_SPEED};
pub use self::props::Prop;
pub use self::range::shooting_range;
pub use self::rifle::{BODY, HEAD, eye};
pub use self::rules::{Score, ScoreState, avatar_of};
pub use self::spawns::Spawns;

/// How its build id starts.
pub const NAME: &str = "sample game";
/// Ticks in a second.
pub const TICK_RATE: u32 = 60;

/// Why the game could not be set up.
pub type SetupError = Box<dyn std::error::Error>;

/// The whole game in `level`, ready to build or to add to.
pub fn builder(level: Level) -> Result<GameBuilder, SetupError> {
    let spawns = Spawns::find(&level)
        .ok_or("there is no flat place where a player can stand; is it in metres, with y up?")?;
    let mut game = GameBuilder::new();
    game.tick_rate(TICK_RATE)
        .build_id(&format!("{NAME} {}", env!("CARGO_PKG_VERSION")))
        .gravity(Vec3::DOWN * player::GRAVITY)
        .level(level)
        .resource(spawns)
        .rules(rules::FreeForAll)
        .prefab(player::prefab())
        .prefab(bolt::prefab())
        .prefab(lift::prefab()?)
        .prefab(arena::ladder_prefab()?)
        .prefab(range::stand_prefab())
        .prefab(props::crate_prefab())
        .prefab(props::ball_prefab())
        .event::<Jumped>()
        .event::<Dashed>()
        .event::<Fired>()
        .event::<Struck>()
        .event_with_tolerance::<Shot>(Fx::ONE)
        .event::<KnockedOut>()
        .event::<Fell>();
    for toy in toys::prefabs()? {
        game.prefab(toy);
    }
    Ok(game)
}
