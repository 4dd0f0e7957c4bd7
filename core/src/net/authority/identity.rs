//! Who an authority's own player is, in a world that may come from a save.

use alloc::vec::Vec;

use crate::net::Ticket;
use crate::net::crypto::proofs::{new_host_ticket, owner_key};
use crate::world::World;

/// Writes this machine's key into the roster, and returns its ticket. An offline game has no
/// `entropy`, and so no ticket unless it is `given` one.
///
/// A player who brings no ticket is taken to be the one who made the save. A dedicated server,
/// which is not `for_player`, is nobody.
pub(super) fn identify(
    world: &mut World,
    given: Option<Ticket>,
    entropy: Option<[u8; 16]>,
    for_player: bool,
) -> Option<Ticket> {
    let given = given.and_then(Ticket::unless_blank);
    let ticket = given.or(entropy.map(new_host_ticket))?;
    let (key, players) = (owner_key(&ticket), world.players().collect::<Vec<_>>());
    let roster = world.roster_mut();
    if let Some(saver) = roster.local.replace(key).filter(|_| for_player && given.is_none()) {
        for player in players {
            if roster.owner(player) == Some(saver) {
                roster.set_owner(player, Some(key));
            }
        }
    }
    Some(ticket)
}
