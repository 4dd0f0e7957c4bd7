//! Drop-in split screen: local players who come and go during a match, on any machine.

use super::{Role, Session};
use crate::net::SessionError;
use crate::world::PlayerId;

impl Session {
    /// Asks for one more player at this machine, who goes through the authority's
    /// [`admit`](crate::net::SessionCallbacks::admit) as a join does. A client may ask before it has
    /// connected.
    ///
    /// Returns a number, which comes back in a
    /// [`Notice::PlayerAdmitted`](crate::net::Notice::PlayerAdmitted) or a
    /// [`Notice::PlayerRefused`](crate::net::Notice::PlayerRefused).
    #[doc(alias("split screen", "drop in", "add local player"))]
    pub fn request_player(
        &mut self,
        payload: &[u8],
        credentials: &[u8],
    ) -> Result<u32, SessionError> {
        self.check_playing()?;
        if matches!(self.role, Role::Playback(_)) {
            return Err(SessionError::NotAuthority);
        }
        let request = self.endpoint.player_requests.push(payload, credentials)?;
        self.set_view_enabled(true);
        Ok(request)
    }

    /// Makes a local player leave, after the commands that they have sent. A client whose last
    /// player leaves stays to watch. An authority can also remove a bot, or free a
    /// [waiting](Self::waiting_players) player's seat.
    pub fn remove_player(&mut self, player: PlayerId) -> Result<(), SessionError> {
        self.check_playing()?;
        match &mut self.role {
            Role::Authority(authority) => authority.seats.remove(player),
            Role::Client(client) => client.players.remove(player),
            Role::Playback(_) => Err(SessionError::NotAuthority),
        }
    }
}
