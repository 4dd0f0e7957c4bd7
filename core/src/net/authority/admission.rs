//! Admission: whether a new client or a new split-screen player is let in, and to which seats.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::seat::{Occupant, Seat, Source};
use super::seats::Seats;
use crate::net::endpoint::player_requests::PlayerRequest;
use crate::net::{
    Admission, Applicant, Cause, Disconnect, Endpoint, MAX_PAYLOAD_BYTES, Notice, Peer,
    SessionCallbacks, SessionError, check_length,
};
use crate::world::{OwnerKey, PlayerId};

pub(super) struct Application {
    /// `None` at the authority's own machine.
    pub peer: Option<Peer>,
    pub owner: Option<OwnerKey>,
    /// How many seats the applicant wants, and how many its connection has already.
    pub players: usize,
    pub players_held: usize,
    pub payload: Vec<u8>,
    pub credentials: Vec<u8>,
}

fn refused(error: SessionError) -> Disconnect {
    Disconnect::new(Cause::Refused, error.to_string())
}

/// Gives the applicant its seats. The game is asked only if there could be room.
pub(super) fn admit(
    Endpoint { settings, password, .. }: &Endpoint,
    seats: &mut Seats,
    game: &mut dyn SessionCallbacks,
    Application { peer, owner, players, players_held, payload, credentials }: Application,
) -> Result<Vec<PlayerId>, Disconnect> {
    let limit = settings.max_players_per_connection;
    if peer.is_some() && players + players_held > limit as usize {
        let detail = format!("one client gets at most {limit} seats");
        return Err(Disconnect::new(Cause::Refused, detail));
    }
    let is_spare = |seat: &Seat| {
        seat.is_waiting() || seat.is_available() && (seat.owner.is_some() || seat.is_open)
    };
    let waiting: Vec<_> = seats.players_where(is_spare).collect();
    if players > seats.free(settings) + waiting.len() {
        return Err(Cause::Full.into());
    }
    let mut applicant = Applicant {
        peer: peer.unwrap_or_default(),
        is_local: peer.is_none(),
        has_other_password: peer.is_some()
            && players_held == 0
            && password.as_ref().is_some_and(|own| !own.matches(&credentials)),
        players: players as u32,
        payload,
        credentials,
        waiting,
        seats: seats.open_players().take(players).collect(),
    };
    if let Admission::Refuse(detail) = game.admit(&mut applicant) {
        return Err(Disconnect::new(Cause::Refused, detail));
    }
    let Applicant { payload, seats: mut given, .. } = applicant;
    given.truncate(players);
    check_length("join payload", &payload, MAX_PAYLOAD_BYTES).map_err(refused)?;
    for (index, &player) in given.iter().enumerate() {
        let is_available = seats.get_mut(player).is_some_and(|seat| seat.is_available());
        if !is_available || given[..index].contains(&player) {
            return Err(refused(SessionError::NotWaiting(player)));
        }
    }
    if players - given.len() > seats.free(settings) {
        return Err(Cause::Full.into());
    }
    let source = if peer.is_some() { Source::Remote } else { Source::Local };
    let occupant = Occupant { source, owner, payload };
    given.iter().for_each(|&player| seats.take_over(player, occupant.clone()));
    while given.len() < players {
        given.push(seats.add(settings, occupant.clone()).map_err(refused)?);
    }
    Ok(given)
}

/// Answers the requests for players at the authority's own machine.
pub(super) fn admit_local_players(
    endpoint: &mut Endpoint,
    seats: &mut Seats,
    game: &mut dyn SessionCallbacks,
) {
    while let Some(request) = endpoint.player_requests.waiting.pop_front() {
        let PlayerRequest { number: request, payload, credentials } = request;
        let owner = seats.own_key;
        let application =
            Application { peer: None, owner, players: 1, players_held: 0, payload, credentials };
        let given = admit(endpoint, seats, game, application);
        endpoint.notify(match given {
            Ok(players) => Notice::PlayerAdmitted { request, player: players[0] },
            Err(reason) => Notice::PlayerRefused { request, reason },
        });
    }
}
