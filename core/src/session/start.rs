//! The ways to start a session.

use alloc::boxed::Box;

use super::observers::Observers;
use super::playback::Playback;
use super::{Role, Session};
use crate::net::Password;
use crate::net::{
    Authority, Client, Endpoint, JoinRequest, Notice, Peer, SessionError, SessionSettings,
};
use crate::replay::Replay;
use crate::world::{Game, World};

impl Session {
    /// A game on this machine alone, with one local player who joins with `payload`.
    ///
    /// In a world restored from a save, the bots and this player's own seats carry on here, as do
    /// seats that have no owner. The rest [wait](Self::waiting_players). A new player is added only
    /// if there is then none. [`SessionSettings::ticket`] says who this player is.
    pub fn offline(
        world: World,
        settings: &SessionSettings,
        payload: &[u8],
    ) -> Result<Self, SessionError> {
        Self::authority(world, settings, None, true)?.with_a_player(payload)
    }

    /// The same as [`offline`](Self::offline), and clients can join. Seats that have no owner are
    /// [open](Self::open_seat), so the host takes only the first.
    ///
    /// `entropy` is where the keys and tickets come from. Take it from the operating system's
    /// random source, anew for each session.
    pub fn host(
        world: World,
        settings: &SessionSettings,
        entropy: [u8; 16],
        payload: &[u8],
    ) -> Result<Self, SessionError> {
        Self::authority(world, settings, Some(entropy), true)?.with_a_player(payload)
    }

    /// A dedicated server: a [`host`](Self::host) that adds no player of its own.
    pub fn server(
        world: World,
        settings: &SessionSettings,
        entropy: [u8; 16],
    ) -> Result<Self, SessionError> {
        Self::authority(world, settings, Some(entropy), false)
    }

    /// A player or a spectator that connects to `authority`, which need not be running yet.
    /// `entropy` is as for [`host`](Self::host).
    pub fn client(
        game: &Game,
        settings: &SessionSettings,
        entropy: [u8; 16],
        authority: Peer,
        request: JoinRequest,
    ) -> Result<Self, SessionError> {
        let mut endpoint = endpoint(game, settings)?;
        endpoint.outbox.seed(entropy);
        endpoint.password = Password::of(&request.credentials);
        let client = Client::new(game, &endpoint, authority, entropy, request)?;
        Ok(Self::new(Role::Client(Box::new(client)), endpoint))
    }

    /// Plays a replay with `game`'s code, and with the recorded levels, CONFIG and tick rate. It
    /// has no players of its own, so the input callbacks do not run.
    pub fn playback(
        game: &Game,
        settings: &SessionSettings,
        replay: &Replay,
    ) -> Result<Self, SessionError> {
        let playback = Playback::new(game, replay)?;
        let mut endpoint = endpoint(playback.player.world.game(), settings)?;
        if replay.info().is_of_other_revision() {
            endpoint.notify(Notice::OtherRevision { revision: replay.info().revision });
        }
        Ok(Self::new(Role::Playback(playback), endpoint))
    }

    fn authority(
        world: World,
        settings: &SessionSettings,
        entropy: Option<[u8; 16]>,
        for_player: bool,
    ) -> Result<Self, SessionError> {
        let mut endpoint = endpoint(world.game(), settings)?;
        endpoint.outbox.seed(entropy.unwrap_or_default());
        let authority = Authority::new(world, &endpoint, entropy, for_player)?;
        Ok(Self::new(Role::Authority(Box::new(authority)), endpoint))
    }

    fn new(role: Role, endpoint: Endpoint) -> Self {
        let observers = Observers::new(role.predicted().game());
        let mut session = Self { role, endpoint, observers };
        session.set_view_enabled(!session.is_authority());
        session
    }

    fn with_a_player(mut self, payload: &[u8]) -> Result<Self, SessionError> {
        self.set_view_enabled(true);
        if self.local_players().next().is_none() {
            self.add_player(payload)?;
        }
        Ok(self)
    }
}

fn endpoint(game: &Game, settings: &SessionSettings) -> Result<Endpoint, SessionError> {
    settings.validate(game.tick_rate())?;
    Ok(Endpoint::new(settings, game.tick_rate()))
}
