//! What only an authority can do.

use super::{Role, Session};
use crate::net::{Authority, Cause, Disconnect, Endpoint, Peer, SessionError, Source};
use crate::world::PlayerId;

impl Session {
    fn authority_mut(&mut self) -> Result<(&mut Authority, &mut Endpoint), SessionError> {
        match &mut self.role {
            Role::Authority(authority) => Ok((authority, &mut self.endpoint)),
            Role::Client(_) | Role::Playback(_) => Err(SessionError::NotAuthority),
        }
    }

    /// Adds a person who plays on the authority's machine. They take an
    /// [open seat](Self::open_seat), or else join in the next tick. `admit` is not asked.
    pub fn add_player(&mut self, payload: &[u8]) -> Result<PlayerId, SessionError> {
        self.add_own(Source::Local, payload).inspect(|_| self.set_view_enabled(true))
    }

    /// Adds a bot, which joins in the next tick. Its input comes from this machine's input
    /// callbacks, with no input delay.
    pub fn add_bot(&mut self, payload: &[u8]) -> Result<PlayerId, SessionError> {
        self.add_own(Source::Bot, payload)
    }

    fn add_own(&mut self, source: Source, payload: &[u8]) -> Result<PlayerId, SessionError> {
        self.check_playing()?;
        let (authority, endpoint) = self.authority_mut()?;
        authority.seats.add_own(&endpoint.settings, source, payload)
    }

    /// The players whom nobody plays, and whose seats wait for their owners: those of a save, and
    /// those of clients that have dropped. Only an authority has any.
    #[doc(alias = "vacant seats")]
    pub fn waiting_players(&self) -> impl Iterator<Item = PlayerId> {
        self.role.as_authority().into_iter().flat_map(|it| it.seats.waiting_players())
    }

    /// Gives a waiting player's seat, or a bot's, to the next person who joins, with its objects.
    /// Until someone does, its owner can still come back.
    pub fn open_seat(&mut self, player: PlayerId) -> Result<(), SessionError> {
        self.check_playing()?;
        self.authority_mut()?.0.seats.open(player)
    }

    /// Has a bot play a waiting player's seat until its owner comes back. `payload` goes to
    /// [`Rules::on_player_replaced`](crate::world::Rules::on_player_replaced).
    pub fn give_to_bot(&mut self, player: PlayerId, payload: &[u8]) -> Result<(), SessionError> {
        self.check_playing()?;
        self.authority_mut()?.0.seats.give_to_bot(player, payload)
    }

    /// Disconnects a client and tells it why. Its players leave. To keep it out, refuse it in
    /// [`admit`](crate::net::SessionCallbacks::admit).
    #[doc(alias = "kick")]
    pub fn remove_peer(&mut self, peer: Peer, reason: &str) -> Result<(), SessionError> {
        let (authority, endpoint) = self.authority_mut()?;
        authority.remove_peer(endpoint, peer, Disconnect::new(Cause::Removed, reason))
    }

    /// Makes the present tick the final one, or else the tick that seals the last of this machine's
    /// waiting commands. Keep updating: the phase is
    /// [`Ending`](crate::net::Phase::Ending) until each client has verified that tick's hash, left,
    /// or been gone for as long as its seat is held.
    pub fn end_match(&mut self) -> Result<(), SessionError> {
        let (authority, endpoint) = self.authority_mut()?;
        authority.end_match(endpoint);
        Ok(())
    }
}
