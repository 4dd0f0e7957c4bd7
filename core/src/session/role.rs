//! Which part a session plays: the authority, a client or a playback.

use alloc::boxed::Box;

use super::following::Follower;
use super::playback::Playback;
use crate::net::{Authority, Client};
use crate::world::{PlayerId, Snapshot};

pub(super) enum Role {
    Authority(Box<Authority>),
    Client(Box<Client>),
    Playback(Box<Playback>),
}

impl Role {
    pub(super) fn as_authority(&self) -> Option<&Authority> {
        if let Self::Authority(authority) = self { Some(authority) } else { None }
    }

    pub(super) fn as_client(&self) -> Option<&Client> {
        if let Self::Client(client) = self { Some(client) } else { None }
    }

    /// The player through whose eyes a playback is seen.
    pub(super) fn follower(&self) -> Option<&Follower> {
        if let Self::Playback(playback) = self { playback.follower.as_ref() } else { None }
    }

    pub(super) fn predicted(&self) -> &Snapshot {
        match self {
            Self::Authority(authority) => &authority.world,
            Self::Client(client) => client.worlds.predicted(),
            Self::Playback(playback) => &playback.player.world,
        }
    }

    pub(super) fn local_players(&self) -> impl Iterator<Item = PlayerId> {
        let hosted = self.as_authority().into_iter().flat_map(|it| it.seats.local_players());
        hosted.chain(self.as_client().into_iter().flat_map(|it| it.players.ids().iter().copied()))
    }
}
