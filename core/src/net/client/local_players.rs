//! A client's local players: their sampled input, its prediction, and its encoding for the
//! authority.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::commands::CommandQueue;
use super::split_screen::SplitScreen;
use crate::net::OwnPlayers;
use crate::net::endpoint::player_requests::PlayerRequest;
use crate::net::input::{
    InputRing, InputWorlds, LatePresses, Sample, Sampler, Samplers, count_presses, sanitize,
};
use crate::net::stream::StreamBuffer;
use crate::net::wire::bits::BitWriter;
use crate::net::wire::bytes::Put;
use crate::net::wire::join::{Answer, Welcome, put_players};
use crate::net::wire::records::up;
use crate::net::wire::tick_codec::seat_of;
use crate::net::wire::{Malformed, input_delta};
use crate::net::{Endpoint, Hooks, JoinRequest, SessionError};
use crate::world::{Game, PackedCommand, PlayerId, Snapshot, TickInput};

struct LocalPlayer {
    sampler: Sampler,
    /// The raw input last sent, which the next is coded against.
    sent: Vec<u8>,
    /// The inputs that have been sent, sanitized as the authority will seal them.
    predicted: InputRing,
    late: LatePresses,
    /// What a player who dropped in was asked for with, to ask again if the seat is lost.
    request: Option<PlayerRequest>,
}

impl LocalPlayer {
    fn new(game: &Game, id: PlayerId, request: Option<PlayerRequest>) -> Self {
        Self {
            sampler: Sampler::new(game, id, false),
            sent: vec![0; game.input_schema().size()],
            predicted: InputRing::new(game),
            late: LatePresses::new(game.input_schema()),
            request,
        }
    }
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
    /// The last tick that input has been made for.
    sampled_tick: u64,
    /// Whose input the authority takes the next record to hold. `None` calls for a new list.
    announced: Option<Vec<PlayerId>>,
    pub(super) commands: CommandQueue,
    split_screen: SplitScreen,
}

impl LocalPlayers {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            ids: Vec::new(),
            players: Vec::new(),
            have_joined: false,
            next_tick: 0,
            sampled_tick: 0,
            announced: None,
            commands: CommandQueue::default(),
            split_screen: SplitScreen::default(),
        }
    }

    pub(crate) fn ids(&self) -> &[PlayerId] {
        &self.ids
    }

    fn index_of(&self, player: PlayerId) -> Result<usize, SessionError> {
        self.ids.iter().position(|&id| id == player).ok_or(SessionError::UnknownPlayer(player))
    }

    /// Keeps the players whose seats the welcome lists, and asks again for any other who had dropped
    /// in. After a reset, nothing that was meant for the old timeline is kept.
    pub(super) fn handle_welcome(
        &mut self,
        endpoint: &mut Endpoint,
        welcome: &Welcome,
        is_reset: bool,
    ) {
        let goes_on = welcome.is_resumed && !is_reset;
        // Without a snapshot, the input that was made before still stands, and may have been sealed.
        if welcome.briefing.missed.is_empty() {
            self.sampled_tick = 0;
        }
        if !goes_on {
            self.commands.abandon(&mut endpoint.stats);
            (self.commands, self.split_screen) = Default::default();
            self.have_joined = false;
        }
        let staying = self.split_screen.resume(&welcome.players, &self.ids, welcome.tick);
        let old =
            core::mem::take(&mut self.ids).into_iter().zip(core::mem::take(&mut self.players));
        let mut lost = 0;
        for (id, player) in old {
            if welcome.is_resumed && staying.contains(&id) {
                let renew = |old: LocalPlayer| LocalPlayer::new(&self.game, id, old.request);
                self.players.push(if is_reset { renew(player) } else { player });
                self.ids.push(id);
            } else if let Some(request) = player.request {
                // An admitted request stays in front until its player is in the world.
                let place = lost + usize::from(self.split_screen.is_admitted());
                endpoint.player_requests.waiting.insert(place, request);
                lost += 1;
            }
        }
        for id in staying {
            if !self.ids.contains(&id) {
                self.push(id, None);
                self.have_joined = false;
            }
        }
        (self.next_tick, self.announced) = (0, Some(welcome.players.clone()));
        self.players.iter_mut().for_each(|player| player.sent.fill(0));
        self.commands.restart(welcome.commands_taken);
        self.commands.keep_only(&mut endpoint.stats, &welcome.players);
    }

    fn push(&mut self, id: PlayerId, request: Option<PlayerRequest>) {
        self.players.push(LocalPlayer::new(&self.game, id, request));
        self.ids.push(id);
        self.announced = None;
    }

    /// Goes on with the players of a host that has stepped down.
    pub(super) fn resume(&mut self, ids: &[PlayerId]) {
        ids.iter().for_each(|&id| self.push(id, None));
        self.have_joined = true;
    }

    /// Gives the players up to the authority that this client becomes.
    pub(super) fn take_samplers(&mut self) -> Vec<(PlayerId, Sampler)> {
        self.ids.drain(..).zip(self.players.drain(..).map(|player| player.sampler)).collect()
    }

    pub(crate) fn remove(&mut self, player: PlayerId) -> Result<(), SessionError> {
        let index = self.index_of(player)?;
        self.ids.remove(index);
        self.players.remove(index);
        self.split_screen.remove(player);
        Ok(())
    }

    /// Makes `join` ask for the present players, in case their seats are gone when the client is
    /// back. If all of them have dropped in, the first one's request becomes the join.
    pub(super) fn update_join(&mut self, join: &mut JoinRequest) {
        if self.players.iter().all(|player| player.request.is_some())
            && let Some(first) = self.players.first_mut().and_then(|player| player.request.take())
        {
            (join.payload, join.credentials) = (first.payload, first.credentials);
        }
        join.players = self.players.iter().filter(|player| player.request.is_none()).count() as u32;
    }

    /// For an authority whose key has changed, and which is not to be given old secrets.
    pub(super) fn forget_credentials(&mut self) {
        let requests = self.players.iter_mut().filter_map(|player| player.request.as_mut());
        requests.for_each(|request| request.credentials.clear());
    }

    pub(super) fn handle_answer(
        &mut self,
        endpoint: &mut Endpoint,
        answer: Answer,
    ) -> Result<(), Malformed> {
        self.split_screen.handle_answer(endpoint, &self.ids, answer)
    }

    /// Takes in a player who has been admitted, and sends the requests and leaves that are due.
    pub(super) fn update_split_screen(
        &mut self,
        endpoint: &mut Endpoint,
        verified: &Snapshot,
        stream: &mut StreamBuffer,
    ) {
        if let Some((id, request)) = self.split_screen.poll_joined(endpoint, verified) {
            self.push(id, Some(request));
            self.commands.log.restart(id, endpoint.history.commands[seat_of(id)]);
        }
        self.split_screen.write(endpoint, &self.commands, stream);
    }

    /// Writes all that a client which is closing still has to say. Returns whether there was any.
    pub(super) fn write_last(&mut self, stream: &mut StreamBuffer) -> bool {
        if self.commands.is_empty() && !self.split_screen.has_leaves() {
            return false;
        }
        // A command is sealed only for a player who has joined, if just for that tick.
        stream.tail().put_item(up::READY, |_| {});
        self.commands.write_all(stream);
        self.split_screen.write_leaves(&self.commands, stream);
        true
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
        for tick in (self.sampled_tick + 1).max(*ticks.start())..=*ticks.end() {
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
        if self.announced.as_ref() != Some(&self.ids) {
            stream.tail().put_item(up::PLAYERS, |body| put_players(body, &self.ids));
            self.players.iter_mut().for_each(|player| player.sent.fill(0));
            self.announced = Some(self.ids.clone());
        }
        (self.next_tick, self.sampled_tick) = (tick + 1, tick);
        stream.tail().put_item(up::INPUT, |body| {
            let mut bits = BitWriter::new(body);
            for player in &mut self.players {
                let row = player.predicted.insert(tick);
                player.sampler.take(tick, row);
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
        if player == PlayerId::AUTHORITY {
            return Err(SessionError::NotAuthority);
        }
        self.index_of(player)?;
        self.commands.push(player, command)
    }
}
