//! A client's local players: their sampled input, its prediction, and its encoding for the
//! authority.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::commands::CommandQueue;
use crate::net::OwnPlayers;
use crate::net::input::{
    InputRing, InputWorlds, LatePresses, Sample, Sampler, Samplers, count_presses, sanitize,
};
use crate::net::stream::StreamBuffer;
use crate::net::wire::bits::BitWriter;
use crate::net::wire::bytes::Put;
use crate::net::wire::input_delta;
use crate::net::wire::join::Welcome;
use crate::net::wire::records::up;
use crate::net::{Endpoint, Hooks, SessionError, Stats};
use crate::world::{Game, PackedCommand, PlayerId, Snapshot, TickInput};

struct LocalPlayer {
    sampler: Sampler,
    /// The raw input last sent, which the next is coded against.
    sent: Vec<u8>,
    /// The inputs that have been sent, sanitized as the authority will seal them.
    predicted: InputRing,
    late: LatePresses,
}

/// Outlives a connection, so that presses and commands last through a reconnect.
pub(crate) struct LocalPlayers {
    game: Game,
    ids: Vec<PlayerId>,
    players: Vec<LocalPlayer>,
    /// Whether the players have entered the world. Until then there is nothing for a press to act
    /// on.
    have_joined: bool,
    /// The tick that the authority takes the next input to be for.
    next_tick: u64,
    pub(super) commands: CommandQueue,
}

impl LocalPlayers {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            ids: Vec::new(),
            players: Vec::new(),
            have_joined: false,
            next_tick: 0,
            commands: CommandQueue::default(),
        }
    }

    pub(crate) fn ids(&self) -> &[PlayerId] {
        &self.ids
    }

    pub(super) fn handle_welcome(&mut self, stats: &mut Stats, welcome: &Welcome) {
        let game = self.game.clone();
        if welcome.ticket.is_some() || self.ids != welcome.players {
            self.commands.abandon(stats);
            let player = |&id| LocalPlayer {
                sampler: Sampler::new(&game, id, false),
                sent: vec![0; game.input_schema().size()],
                predicted: InputRing::new(&game),
                late: LatePresses::new(game.input_schema()),
            };
            let players = welcome.players.iter().map(player).collect();
            *self = Self { ids: welcome.players.clone(), players, ..Self::new(&game) };
        }
        self.next_tick = 0;
        self.players.iter_mut().for_each(|player| player.sent.fill(0));
        self.commands.restart(welcome.commands_taken);
    }

    /// Whether all local players are in `world`.
    pub(super) fn poll_joined(&mut self, world: &Snapshot) -> bool {
        self.have_joined = self.ids.iter().all(|&id| world.has_player(id));
        self.have_joined
    }

    /// Writes the input that `player` will have on `tick`, if it is ours and has been made.
    pub(super) fn predict(
        &self,
        player: PlayerId,
        verified_tick: u64,
        tick: u64,
        row: &mut [u8],
    ) -> bool {
        let Some(index) = self.ids.iter().position(|&id| id == player) else { return false };
        let LocalPlayer { predicted, late, .. } = &self.players[index];
        let Some(input) = predicted.get(tick) else { return false };
        row.copy_from_slice(input);
        late.apply(predicted, verified_tick, tick, row);
        true
    }

    pub(super) fn handle_sealed(&mut self, endpoint: &mut Endpoint, tick: u64, sealed: &TickInput) {
        let allowance_ticks = endpoint.rate.ticks_in(endpoint.settings.max_press_lateness_us);
        for (player, &id) in self.players.iter_mut().zip(&self.ids) {
            player.late.observe(
                tick,
                player.predicted.get(tick),
                sealed.input(id),
                allowance_ticks,
            );
            endpoint.stats.presses_applied += count_presses(&self.game, sealed.input(id));
        }
    }

    pub(super) fn sample_frame(
        &mut self,
        endpoint: &mut Endpoint,
        mut worlds: InputWorlds,
        hooks: &mut Hooks,
    ) {
        if self.have_joined {
            for index in 0..self.players.len() {
                self.sample(index, Sample::Frame, &mut worlds, endpoint, hooks);
            }
        }
    }

    /// Makes and sends the input for those of `ticks` that have none yet.
    pub(super) fn sample_ticks(
        &mut self,
        endpoint: &mut Endpoint,
        mut worlds: InputWorlds,
        hooks: &mut Hooks,
        ticks: RangeInclusive<u64>,
        stream: &mut StreamBuffer,
    ) {
        for tick in self.next_tick.max(*ticks.start())..=*ticks.end() {
            for index in 0..self.players.len() {
                self.sample(index, Sample::Tick, &mut worlds, endpoint, hooks);
            }
            self.write_input(tick, stream);
            self.commands.write_until(tick, stream);
            for (player, &id) in self.players.iter_mut().zip(&self.ids) {
                endpoint.record_input_failure(sanitize(
                    &self.game,
                    id,
                    player.predicted.insert(tick),
                ));
            }
        }
    }

    fn write_input(&mut self, tick: u64, stream: &mut StreamBuffer) {
        if tick != self.next_tick {
            stream.tail().put_item(up::SEEK, |body| body.put_varint(tick));
        }
        self.next_tick = tick + 1;
        stream.tail().put_item(up::INPUT, |body| {
            let mut bits = BitWriter::new(body);
            for player in &mut self.players {
                let row = player.predicted.insert(tick);
                player.sampler.take(row);
                input_delta::write(
                    &mut bits,
                    self.game.input_schema().leaves(),
                    &mut player.sent,
                    row,
                );
            }
        });
    }
}

impl Samplers for LocalPlayers {
    fn sampler(&mut self, index: usize) -> Option<&mut Sampler> {
        Some(&mut self.players[index].sampler)
    }
}

impl OwnPlayers for LocalPlayers {
    fn local_seats(&self) -> u64 {
        self.ids.iter().fold(0, |seats, player| seats | player.bit())
    }

    fn send_command(
        &mut self,
        player: PlayerId,
        command: PackedCommand,
    ) -> Result<(), SessionError> {
        let index = self.ids.iter().position(|&id| id == player);
        self.commands.push(index.ok_or(SessionError::UnknownPlayer(player))? as u8, command)
    }
}
