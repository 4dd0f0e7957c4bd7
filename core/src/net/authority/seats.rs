//! Player slots (seats): who is in the match, and what each player puts into the next tick.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::net::OwnPlayers;
use crate::net::api::settings::{MAX_PAYLOAD_BYTES, MAX_WAITING_COMMANDS};
use crate::net::check_length;
use crate::net::input::{
    Extrapolator, InputWorlds, JitterBuffer, Sample, Sampler, Samplers, count_presses, sanitize,
};
use crate::net::{Endpoint, Hooks, SessionError, SessionSettings, Stats};
use crate::world::{Game, MAX_PLAYERS, PackedCommand, PlayerId, Snapshot, TickInput, World};

/// A client sends one command a tick, so sealing two works off a backlog.
const COMMANDS_PER_TICK: usize = 2;

/// Who supplies a player's input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Local,
    Bot,
    Remote,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    /// Kept for a client that is still loading.
    Reserved,
    Joining,
    Present,
}

pub(crate) struct Seat {
    player: PlayerId,
    source: Source,
    presence: Presence,
    is_leaving: bool,
    payload: Vec<u8>,
    /// `None` for a remote player.
    sampler: Option<Sampler>,
    /// The last tick that `sampler` has made input for.
    sampled_tick: u64,
    pub(super) jitter_buffer: JitterBuffer,
    pub(super) commands: VecDeque<PackedCommand>,
}

impl Seat {
    fn new(
        game: &Game,
        player: PlayerId,
        source: Source,
        presence: Presence,
        payload: &[u8],
    ) -> Self {
        let is_bot = source == Source::Bot;
        Self {
            player,
            source,
            presence,
            is_leaving: false,
            payload: payload.to_vec(),
            sampler: (source != Source::Remote).then(|| Sampler::new(game, player, is_bot)),
            sampled_tick: 0,
            jitter_buffer: JitterBuffer::new(game),
            commands: VecDeque::new(),
        }
    }

    /// A leave waits for the join and the commands that came before it.
    fn leaves_now(&self) -> bool {
        self.is_leaving && self.presence == Presence::Present && self.commands.is_empty()
    }
}

pub(crate) struct Seats {
    game: Game,
    /// In order of player.
    seats: Vec<Seat>,
    extrapolator: Extrapolator,
}

impl Seats {
    /// Players who are already in the world, as in a loaded save, are played from this machine.
    pub(super) fn new(world: &Snapshot) -> Self {
        let game = world.game();
        let seat = |player| {
            let source = if world.is_bot(player) { Source::Bot } else { Source::Local };
            Seat::new(game, player, source, Presence::Present, &[])
        };
        let mut seats: Vec<_> = world.players().map(seat).collect();
        seats.sort_unstable_by_key(|seat| seat.player);
        Self { game: game.clone(), seats, extrapolator: Extrapolator::new(game) }
    }

    pub(super) fn free(&self, settings: &SessionSettings) -> usize {
        (settings.max_players as usize).saturating_sub(self.seats.len())
    }

    pub(super) fn get_mut(&mut self, player: PlayerId) -> Option<&mut Seat> {
        let index = self.seats.binary_search_by_key(&player, |seat| seat.player).ok()?;
        Some(&mut self.seats[index])
    }

    pub(crate) fn local_players(&self) -> impl Iterator<Item = PlayerId> {
        let staying = self.seats.iter().filter(|seat| !seat.is_leaving);
        staying.filter(|seat| seat.source == Source::Local).map(|seat| seat.player)
    }

    /// Takes the lowest free seat.
    pub(crate) fn add(
        &mut self,
        settings: &SessionSettings,
        source: Source,
        payload: &[u8],
    ) -> Result<PlayerId, SessionError> {
        check_length("join payload", payload, MAX_PAYLOAD_BYTES)?;
        let is_taken = |index| {
            self.seats.get(index).is_some_and(|seat: &Seat| seat.player.seat() == Some(index))
        };
        let free = (0..MAX_PLAYERS).find(|&index| !is_taken(index));
        let index = free.filter(|_| self.free(settings) > 0).ok_or(SessionError::Full)?;
        let player = PlayerId::from_seat(index);
        let presence =
            if source == Source::Remote { Presence::Reserved } else { Presence::Joining };
        self.seats.insert(index, Seat::new(&self.game, player, source, presence, payload));
        Ok(player)
    }

    /// Lets a reserved seat's player join.
    pub(super) fn open(&mut self, player: PlayerId) {
        if let Some(seat) = self.get_mut(player).filter(|seat| seat.presence == Presence::Reserved)
        {
            seat.presence = Presence::Joining;
        }
    }

    pub(super) fn release(&mut self, player: PlayerId) {
        self.seats.retain(|seat| seat.player != player || seat.presence != Presence::Reserved);
        if let Some(seat) = self.get_mut(player) {
            seat.is_leaving = true;
        }
    }

    fn own(&mut self, player: PlayerId) -> Result<&mut Seat, SessionError> {
        let seat = self.get_mut(player).filter(|seat| seat.sampler.is_some() && !seat.is_leaving);
        seat.ok_or(SessionError::UnknownPlayer(player))
    }

    pub(crate) fn remove_own(&mut self, player: PlayerId) -> Result<(), SessionError> {
        self.own(player)?.is_leaving = true;
        Ok(())
    }

    /// Whether this machine's players or bots have commands that are not yet sealed.
    pub(super) fn has_own_commands(&self) -> bool {
        self.seats.iter().any(|seat| seat.sampler.is_some() && !seat.commands.is_empty())
    }

    pub(super) fn sample_frame(
        &mut self,
        endpoint: &mut Endpoint,
        world: &mut World,
        hooks: &mut Hooks,
    ) {
        let mut worlds = InputWorlds { predicted: world, verified: None };
        for index in 0..self.seats.len() {
            self.sample(index, Sample::Frame, &mut worlds, endpoint, hooks);
        }
    }

    /// Makes each local input exactly once, so a change of delay makes several in one tick or none.
    /// A player's first is for the tick after its join, when its objects first simulate.
    pub(super) fn sample_tick(
        &mut self,
        endpoint: &mut Endpoint,
        world: &mut World,
        hooks: &mut Hooks,
    ) {
        let next_tick = world.tick() + 1;
        let mut worlds = InputWorlds { predicted: world, verified: None };
        for index in 0..self.seats.len() {
            let seat = &self.seats[index];
            if seat.sampler.is_none() || seat.presence != Presence::Present || seat.is_leaving {
                continue;
            }
            let is_delayed = seat.source == Source::Local;
            let delay = if is_delayed { endpoint.settings.input_delay_ticks.into() } else { 0 };
            let due = next_tick + delay;
            let first = if seat.sampled_tick == 0 { due } else { seat.sampled_tick + 1 };
            for tick in first..=due {
                self.sample(index, Sample::Tick, &mut worlds, endpoint, hooks);
                let seat = &mut self.seats[index];
                if let Some(sampler) = &mut seat.sampler {
                    sampler.take(seat.jitter_buffer.early.insert(tick));
                }
                seat.sampled_tick = tick;
            }
        }
    }

    /// Fills `sealed` for the tick after `world`'s. It is whole even if an input callback fails,
    /// with neutral input for that player, so no client can stop the match through one.
    pub(super) fn seal(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        sealed: &mut TickInput,
    ) {
        let tick = world.tick() + 1;
        sealed.clear();
        self.seats.retain(|seat| {
            if seat.leaves_now() {
                sealed.leave(seat.player);
            }
            !seat.leaves_now()
        });
        for seat in self.seats.iter_mut().filter(|seat| seat.presence != Presence::Reserved) {
            let player = seat.player;
            if seat.presence == Presence::Joining {
                sealed.join(
                    player,
                    seat.source == Source::Bot,
                    &core::mem::take(&mut seat.payload),
                );
                seat.presence = Presence::Present;
                sealed.set_stand_in(player, true);
                continue;
            }
            for command in seat.commands.drain(..seat.commands.len().min(COMMANDS_PER_TICK)) {
                sealed.tagged_command(player, command.tag, &command.bytes);
            }
            let row = sealed.input_mut(player);
            let is_real = seat.jitter_buffer.take(tick, row, &mut endpoint.stats);
            endpoint.record_input_failure(match is_real {
                true => sanitize(&self.game, player, row),
                false => self.extrapolator.predict(player, world.tick(), row),
            });
            sealed.set_stand_in(player, !is_real);
            endpoint.stats.stand_ins += u64::from(!is_real);
        }
    }

    /// Call it after `world` has stepped `sealed`.
    pub(super) fn after_step(&mut self, stats: &mut Stats, sealed: &TickInput, world: &Snapshot) {
        self.extrapolator.observe(sealed, world);
        for seat in self.seats.iter().filter(|seat| seat.sampler.is_some()) {
            stats.presses_applied += count_presses(&self.game, sealed.input(seat.player));
        }
    }
}

impl OwnPlayers for Seats {
    fn local_seats(&self) -> u64 {
        self.local_players().fold(0, |seats, player| seats | player.bit())
    }

    fn send_command(
        &mut self,
        player: PlayerId,
        command: PackedCommand,
    ) -> Result<(), SessionError> {
        let commands = &mut self.own(player)?.commands;
        if commands.len() >= MAX_WAITING_COMMANDS {
            return Err(SessionError::TooManyCommands);
        }
        commands.push_back(command);
        Ok(())
    }
}

impl Samplers for Seats {
    fn sampler(&mut self, index: usize) -> Option<&mut Sampler> {
        let seat = &mut self.seats[index];
        seat.sampler.as_mut().filter(|_| !seat.is_leaving)
    }
}
