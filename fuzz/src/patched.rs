//! Two versions of a game that differ in every way that a load converts.

use std::sync::LazyLock;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Level, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

macro_rules! version {
    ($module:ident: $name:ident $config:tt $state:tt $item:tt $pad:tt) => {
        mod $module {
            use super::*;
            lockstride::schema! {
                pub(super) struct $name $config
                pub(super) struct State $state
                pub(super) struct Item $item
                pub(super) struct Pad $pad
            }
            impl Input for Pad {}
            impl Behaviour for $name {
                type State = State;
                type Input = Pad;
                fn simulate(&self, _: &Pad, state: &mut State, sim: &mut Sim) -> Outcome {
                    let tick = sim.tick() as u8;
                    _ = state.bag.push(Item {
                        kind: sim.prefab(sim.id()).unwrap_or_default(),
                        count: tick.into(),
                        ..Item::default()
                    });
                    _ = state.met.insert(
                        sim.objects().nth(usize::from(tick % 4)).unwrap_or_default(),
                        Text::truncated("é語"),
                    );
                    Ok(())
                }
            }
        }
    };
}

version!(before: Hero { pub(super) speed: u8 }
    { pub(super) gold: u16, pub(super) keys: [i32; 3], pub(super) bag: List<Item, 3>, pub(super) met: Map<ObjectId, Text<8>, 3> }
    { pub(super) kind: PrefabId, pub(super) count: u8, pub(super) worn: bool } { pub(super) walk: Axis });
version!(after: Knight { pub(super) hat: bool, pub(super) speed: Fx }
    { pub(super) met: Map<ObjectId, Text<4>, 4>, pub(super) coins: Option<u32>, pub(super) keys: u8, pub(super) bag: List<Item, 6> }
    { pub(super) count: u32, pub(super) kind: PrefabId, pub(super) held: Pose } { pub(super) jump: Press, pub(super) walk: Fx });

pub(crate) static BEFORE: LazyLock<Game> = LazyLock::new(|| {
    let hero = Prefab::new("hero").with(before::Hero { speed: 2 }, Default::default());
    let mut game = builder(hero, Fx::ONE);
    game.prefab(Prefab::new("barrel").with(before::Hero::default(), Default::default()));
    game.level(level(0, &["hero", "crate", "barrel", "crate"])).build().unwrap()
});

pub(crate) static AFTER: LazyLock<Game> = LazyLock::new(|| {
    let knight = Prefab::new("knight").with(after::Knight::default(), Default::default());
    let mut game = builder(knight.motor(Default::default()), Fx::HALF);
    for migration in [
        Migration::rename_prefab("hero", "knight"),
        Migration::rename("Hero", "Knight"),
        Migration::rename("Hero.gold", "coins"),
        Migration::discard("Knight.met"),
        Migration::discard("Knight.bag.worn"),
        Migration::convert("Knight.keys", |old, sim| {
            let keys = old.get::<i64>("Hero.keys[2]")? as u8 ^ old.count("Hero.bag")? as u8;
            sim.update::<after::Knight>(old.id(), |state| state.keys = keys)
        }),
        Migration::convert_prefab("barrel", |old, sim| {
            old.get::<List<before::Item, 3>>("Hero.bag")?;
            sim.create(PrefabId::named("crate"), old.get("Object.pose")?).map(drop)
        }),
    ] {
        game.migration(migration);
    }
    game.level(Level::empty())
        .level(level(1, &["crate", "knight", "crate", "crate"]))
        .build()
        .unwrap()
});

fn builder(walker: Prefab, crate_size: Fx) -> GameBuilder {
    let (mut game, size) = (GameBuilder::new(), Vec3::splat(crate_size));
    game.max_state_bytes(1 << 14).prefab(walker.character(Default::default()));
    game.prefab(Prefab::new("crate").body(BodySettings::new(BodyShape::Cuboid { size })));
    game
}

fn level(floor_height: i32, placed: &[&str]) -> Level {
    let (mut level, floor) =
        (LevelBuilder::new(), Shape::cuboid(Vec3::from_ints(20, 2, 20)).unwrap());
    level.set_key("hall");
    level.add(&floor, Pose::at(Vec3::UP * (floor_height - 1)), Surface::default()).unwrap();
    for (x, &prefab) in (0..).zip(placed) {
        let placement =
            Placement::new(prefab, Pose::at(Vec3::new(Fx::from_int(2 * x), Fx::HALF, Fx::ZERO)));
        let config = if prefab == "hero" { pack(&before::Hero { speed: 9 }) } else { Vec::new() };
        level.add_placement(placement.with_config(config)).unwrap();
    }
    level.build()
}
