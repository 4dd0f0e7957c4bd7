//! Player slots (seats): who is in the match, and what each player puts into the next tick.

use alloc::vec::Vec;

use super::seat::{Occupant, Presence, Seat, Source};
use crate::net::OwnPlayers;
use crate::net::api::settings::{MAX_PAYLOAD_BYTES, MAX_WAITING_COMMANDS};
use crate::net::check_length;
use crate::net::input::{
    Extrapolator, InputWorlds, Sample, Sampler, Samplers, count_presses, sanitize,
};
use crate::net::{Endpoint, Hooks, SessionError, SessionSettings, Stats};
use crate::world::{
    Game, MAX_PLAYERS, OwnerKey, PackedCommand, PlayerId, Snapshot, TickInput, World,
};

/// A client sends one command a tick, so sealing two works off a backlog.
const COMMANDS_PER_TICK: usize = 2;
/// The authority's own commands all go in the next tick: up to two about each seat.
const MAX_AUTHORITY_COMMANDS: usize = 2 * MAX_PLAYERS;

pub(crate) struct Seats {
    game: Game,
    /// What owns the seats of the people at this machine.
    pub(super) own_key: Option<OwnerKey>,
    /// In order of player.
    seats: Vec<Seat>,
    pub(super) extrapolator: Extrapolator,
    authority_commands: Vec<PackedCommand>,
}

impl Seats {
    /// Of the players who are already in the world, as in a loaded save, the bots and this machine's
    /// own are played here, and the rest wait. Nobody can join an offline game, so it also plays
    /// those who have no owner.
    pub(super) fn new(world: &Snapshot, is_offline: bool) -> Self {
        let (game, own_key) = (world.game(), world.roster().local);
        let seat = |player| {
            let owner = world.roster().owner(player);
            let source = match owner {
                _ if world.is_bot(player) => Source::Bot,
                None if is_offline => Source::Local,
                _ => Source::Waiting,
            };
            let occupant = Occupant { source, owner, payload: Vec::new() };
            Seat::new(game, player, occupant, Presence::Present)
        };
        let (seats, extrapolator) = (world.players().map(seat).collect(), Extrapolator::new(game));
        let mut this = Self {
            game: game.clone(),
            own_key,
            seats,
            extrapolator,
            authority_commands: Vec::new(),
        };
        if let Some(key) = own_key {
            this.reclaim(key, Source::Local);
        }
        this
    }

    pub(super) fn free(&self, settings: &SessionSettings) -> usize {
        (settings.max_players as usize).saturating_sub(self.seats.len())
    }

    pub(super) fn get_mut(&mut self, player: PlayerId) -> Option<&mut Seat> {
        let index = self.seats.binary_search_by_key(&player, |seat| seat.player).ok()?;
        Some(&mut self.seats[index])
    }

    pub(super) fn players_where(
        &self,
        matches: impl Fn(&Seat) -> bool,
    ) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(move |seat| matches(seat)).map(|seat| seat.player)
    }

    /// A bit for the seat of each of this machine's players and bots.
    pub(crate) fn own_seats(&self) -> u64 {
        let own = self.seats.iter().filter(|seat| seat.sampler.is_some() && !seat.is_leaving);
        own.fold(0, |seats, seat| seats | seat.player.bit())
    }

    pub(crate) fn local_players(&self) -> impl Iterator<Item = PlayerId> {
        self.players_where(|seat| seat.source == Source::Local && !seat.is_leaving)
    }

    pub(crate) fn waiting_players(&self) -> impl Iterator<Item = PlayerId> {
        self.players_where(Seat::is_waiting)
    }

    pub(super) fn open_players(&self) -> impl Iterator<Item = PlayerId> {
        self.players_where(|seat| seat.is_open && seat.is_available())
    }

    /// Whether an owner who is away has a seat to come back to.
    pub(super) fn has_available(&self, key: OwnerKey) -> bool {
        self.seats.iter().any(|seat| seat.owner == Some(key) && seat.is_available())
    }

    /// Adds a person or a bot at this machine. A person takes an open seat before a new one.
    pub(crate) fn add_own(
        &mut self,
        settings: &SessionSettings,
        source: Source,
        payload: &[u8],
    ) -> Result<PlayerId, SessionError> {
        check_length("join payload", payload, MAX_PAYLOAD_BYTES)?;
        let is_person = source == Source::Local;
        let owner = self.own_key.filter(|_| is_person);
        let occupant = Occupant { source, owner, payload: payload.to_vec() };
        let open = self.open_players().next().filter(|_| is_person);
        let Some(player) = open else { return self.add(settings, occupant) };
        self.take_over(player, occupant);
        Ok(player)
    }

    /// Takes the lowest free seat.
    pub(super) fn add(
        &mut self,
        settings: &SessionSettings,
        occupant: Occupant,
    ) -> Result<PlayerId, SessionError> {
        let is_taken = |index| {
            self.seats.get(index).is_some_and(|seat: &Seat| seat.player.seat() == Some(index))
        };
        let free = (0..MAX_PLAYERS).find(|&index| !is_taken(index));
        let index = free.filter(|_| self.free(settings) > 0).ok_or(SessionError::Full)?;
        let player = PlayerId::from_seat(index);
        let presence =
            if occupant.source == Source::Remote { Presence::Reserved } else { Presence::Joining };
        self.seats.insert(index, Seat::new(&self.game, player, occupant, presence));
        Ok(player)
    }

    /// Gives an available seat away: at once, or to a client when it is [let in](Self::let_in).
    pub(super) fn take_over(&mut self, player: PlayerId, occupant: Occupant) {
        let game = self.game.clone();
        match self.get_mut(player) {
            Some(seat) if occupant.source == Source::Remote => seat.heir = Some(occupant),
            Some(seat) => seat.hand_to(&game, occupant),
            None => {}
        }
    }

    /// Gives an owner who has come back the seats that are still theirs.
    pub(super) fn reclaim(&mut self, key: OwnerKey, source: Source) -> Vec<PlayerId> {
        let owner = Some(key);
        let players: Vec<_> =
            self.players_where(|seat| seat.owner == owner && seat.is_available()).collect();
        for &player in &players {
            self.take_over(player, Occupant { source, owner, payload: Vec::new() });
        }
        players
    }

    /// Lets a client that has loaded play its seat.
    pub(super) fn let_in(&mut self, player: PlayerId) {
        let game = self.game.clone();
        let Some(seat) = self.get_mut(player) else { return };
        if let Some(heir) = seat.heir.take() {
            seat.hand_to(&game, heir);
        } else if seat.presence == Presence::Reserved {
            seat.presence = Presence::Joining;
        }
    }

    /// Takes a seat from a client whose connection has ended. A player who is in the world stays,
    /// and waits.
    pub(super) fn vacate(&mut self, player: PlayerId) {
        self.seats.retain(|seat| seat.player != player || seat.presence != Presence::Reserved);
        if let Some(seat) = self.get_mut(player) {
            seat.heir = None;
            if seat.source == Source::Remote {
                seat.source = Source::Waiting;
            }
        }
    }

    /// Makes a player leave, if the seat is still waiting for `owner`.
    pub(super) fn release(&mut self, player: PlayerId, owner: OwnerKey) {
        if let Some(seat) = self.get_mut(player) {
            seat.is_leaving |= seat.is_waiting() && seat.owner == Some(owner);
        }
    }

    fn own(&mut self, player: PlayerId) -> Result<&mut Seat, SessionError> {
        let seat = self.get_mut(player).filter(|seat| seat.sampler.is_some() && !seat.is_leaving);
        seat.ok_or(SessionError::UnknownPlayer(player))
    }

    /// Makes any player leave but a connected client's.
    pub(crate) fn remove(&mut self, player: PlayerId) -> Result<(), SessionError> {
        let is_ours = |seat: &Seat| seat.source == Source::Local && !seat.is_leaving;
        let seat = self.get_mut(player).filter(|seat| seat.is_available() || is_ours(seat));
        seat.ok_or(SessionError::UnknownPlayer(player))?.is_leaving = true;
        Ok(())
    }

    pub(crate) fn open(&mut self, player: PlayerId) -> Result<(), SessionError> {
        let seat = self.get_mut(player).filter(|seat| seat.is_available());
        seat.ok_or(SessionError::NotWaiting(player))?.is_open = true;
        Ok(())
    }

    pub(crate) fn give_to_bot(
        &mut self,
        player: PlayerId,
        payload: &[u8],
    ) -> Result<(), SessionError> {
        check_length("join payload", payload, MAX_PAYLOAD_BYTES)?;
        let seat = self.get_mut(player).filter(|seat| seat.is_waiting());
        let &mut Seat { owner, is_open, .. } = seat.ok_or(SessionError::NotWaiting(player))?;
        self.take_over(player, Occupant { source: Source::Bot, owner, payload: payload.to_vec() });
        if is_open { self.open(player) } else { Ok(()) }
    }

    /// Whether this machine, its players or its bots have commands that are not yet sealed.
    pub(super) fn has_own_commands(&self) -> bool {
        !self.authority_commands.is_empty()
            || self.seats.iter().any(|seat| seat.sampler.is_some() && !seat.commands.is_empty())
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
                    sampler.take(tick, seat.jitter_buffer.early.insert(tick));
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
        for command in self.authority_commands.drain(..) {
            sealed.tagged_command(PlayerId::AUTHORITY, command.tag, &command.bytes);
        }
        self.seats.retain(|seat| {
            if seat.leaves_now() {
                sealed.leave(seat.player);
            }
            !seat.leaves_now()
        });
        for seat in self.seats.iter_mut().filter(|seat| seat.presence != Presence::Reserved) {
            let player = seat.player;
            let is_joining = seat.presence == Presence::Joining;
            seat.seal_arrival(sealed);
            if is_joining {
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
        if player == PlayerId::AUTHORITY {
            if self.authority_commands.len() >= MAX_AUTHORITY_COMMANDS {
                return Err(SessionError::TooManyCommands);
            }
            self.authority_commands.push(command);
            return Ok(());
        }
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
