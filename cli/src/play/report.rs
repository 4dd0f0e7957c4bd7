//! What `play` prints when its window has closed.

use serde::Serialize;

use super::connection::Faults;
use super::playground::{Playground, Switches};
use crate::error::Result;
use crate::game::{Score, avatar_of};
use crate::output::{hex, print_json, print_line};
use crate::setup::counted;
use crate::window::units::floats;

/// As of the last verified tick.
#[derive(Serialize)]
pub(super) struct Report {
    ticks: u64,
    hash: String,
    /// Of the player's feet. Null if they are not in that tick.
    pub(super) position: Option<[f64; 3]>,
    yaw: f64,
    hits: u32,
    falls: u32,
    rollbacks: u64,
    desyncs: u64,
    presses_made: u64,
    #[serde(flatten)]
    faults: Faults,
    #[serde(flatten)]
    switches: Switches,
}

impl Report {
    pub(super) fn of(Playground { connection, camera, switches, .. }: &Playground) -> Self {
        let (world, stats) = (connection.client.verified(), connection.client.stats());
        let avatar = connection.person().and_then(|player| avatar_of(world, player));
        let score = avatar.and_then(|avatar| world.get::<Score>(avatar)).unwrap_or_default();
        Self {
            ticks: world.tick(),
            hash: hex(world.hash()),
            position: avatar.and_then(|it| world.pose(it)).map(|it| floats(it.position).into()),
            yaw: camera.yaw_degrees.rem_euclid(360.0),
            hits: score.hits,
            falls: score.falls,
            rollbacks: stats.rollbacks,
            desyncs: stats.desyncs,
            presses_made: stats.presses_made,
            faults: connection.faults,
            switches: *switches,
        }
    }

    pub(super) fn print(&self, json: bool) -> Result<()> {
        if json {
            return print_json(self);
        }
        let counts = [
            counted(self.hits.into(), "hit"),
            counted(self.falls.into(), "fall"),
            counted(self.rollbacks, "rollback"),
            counted(self.desyncs, "desync"),
        ];
        print_line(format_args!("Stopped at tick {}: {}", self.ticks, counts.join(", ")))
    }
}
