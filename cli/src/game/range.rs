//! A second level, the shooting range: a bare floor, on which each player has a stand.

use lockstride::collision::{Level, LevelBuilder, LevelError, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Behaviour, MAX_PLAYERS, PlayerId, Prefab, Snapshot};

/// From the first stand to the second, along z, in metres.
const DISTANCE: i32 = 15;

lockstride::schema! {
    /// Marks where a player starts. The player slots take a level's stands in turn.
    pub(super) struct Stand;
}

impl Behaviour for Stand {
    type State = ();
    type Input = ();
}

pub(super) fn stand_prefab() -> Prefab {
    Prefab::new("stand").with(Stand, ())
}

/// Where the player starts, in a level that has stands.
pub(super) fn stand_of(world: &Snapshot, player: PlayerId) -> Option<Pose> {
    world.pose(world.all::<Stand>().nth(player.seat()?)?)
}

/// Builds the shooting range. Its first two stands face each other, and the rest are far to one side.
pub fn shooting_range() -> Result<Level, LevelError> {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::from_ints(200, 2, 200))?;
    level.add(&floor, Pose::at(Vec3::DOWN), Surface::default())?;
    let lane = [(0, 0), (0, DISTANCE)];
    let onlookers = (lane.len()..MAX_PLAYERS).map(|seat| (20 + seat as i32, DISTANCE / 2));
    for (x, z) in lane.into_iter().chain(onlookers) {
        let feet = Vec3::from_ints(x, 0, z) + Vec3::UP * Fx::from_ratio(1, 10);
        level.add_placement(Placement::new("stand", Pose::at(feet)))?;
    }
    Ok(level.build())
}
