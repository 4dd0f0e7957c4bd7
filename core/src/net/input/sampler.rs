//! Asks the game for a local player's input, frame by frame, and deals it out tick by tick.

use super::accumulator::InputAccumulator;
use super::view_stamp::{Seen, ViewStamper};
use crate::net::OwnPlayers;
use crate::net::{Endpoint, Hooks, InputContext};
use crate::profile::Zone;
use crate::world::{Game, PlayerId, Snapshot, TickTime, World};

pub(crate) struct Sampler {
    player: PlayerId,
    is_bot: bool,
    accumulator: InputAccumulator,
    /// `None` in a game that does not rewind.
    stamper: Option<ViewStamper>,
}

impl Sampler {
    pub(crate) fn new(game: &Game, player: PlayerId, is_bot: bool) -> Self {
        let stamper = game.has_rewind().then(|| ViewStamper::new(game));
        Self { player, is_bot, accumulator: InputAccumulator::new(game), stamper }
    }

    /// The raw input for one tick.
    pub(crate) fn take(&mut self, tick: u64, out: &mut [u8]) {
        self.accumulator.take(tick, out);
        if let Some(stamper) = &mut self.stamper {
            stamper.handle_tick(out);
        }
    }
}

/// Which input callback to run.
#[derive(Clone, Copy)]
pub(crate) enum Sample {
    /// `update_input`
    Frame,
    /// `get_final_input`
    Tick,
}

/// The worlds that an input callback reads.
pub(crate) struct InputWorlds<'a> {
    pub predicted: &'a mut World,
    /// `None` on an authority, whose one world is both.
    pub verified: Option<&'a Snapshot>,
}

/// Holds the samplers of this machine's players.
pub(crate) trait Samplers: OwnPlayers + Sized + 'static {
    fn sampler(&mut self, index: usize) -> Option<&mut Sampler>;

    /// Runs an input callback for the player at `index`, if that player is this machine's.
    fn sample(
        &mut self,
        index: usize,
        sample: Sample,
        worlds: &mut InputWorlds,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) {
        let Some(&mut Sampler { player, is_bot, ref accumulator, .. }) = self.sampler(index) else {
            return;
        };
        hooks.observer.probe().enter(Zone::Input);
        // The callback fills a copy, which leaves `self` free to take its commands.
        endpoint.input_row.clone_from(&accumulator.row);
        let (world, space) = worlds.predicted.snapshot_and_space();
        let mut context = InputContext {
            player,
            is_bot,
            world,
            space,
            verified: worlds.verified.unwrap_or(world),
            view: hooks.observer.last_frame(),
            own_players: self,
            accepts_commands: hooks.accepts_commands,
            row: &mut endpoint.input_row,
        };
        let outcome = match sample {
            Sample::Frame => hooks.game.update_input(&mut context),
            Sample::Tick => hooks.game.get_final_input(&mut context),
        };
        hooks.observer.probe().leave(Zone::Input);
        endpoint.record_input_failure(outcome);
        let partners = if world.game().has_rewind() { self.local_seats() } else { 0 };
        let Some(Sampler { accumulator, stamper, .. }) = self.sampler(index) else { return };
        if let Some(stamper) = stamper {
            let seen = match hooks.observer.drawn_times().filter(|_| !is_bot) {
                Some(times) => Seen { times, partners: partners & !player.bit() },
                // Without a view, the callback has read the newest tick.
                None => Seen { times: [TickTime::end_of(world.tick()); 2], partners: 0 },
            };
            stamper.handle_sample(sample, &mut endpoint.input_row, &seen, accumulator);
        }
        accumulator.row.clone_from(&endpoint.input_row);
        endpoint.stats.presses_made += accumulator.queue_presses(&mut endpoint.stats);
    }
}
