//! Messages outside the simulation
//!
//! A message is up to 64 KiB for the authority, some players, the spectators or all. It never enters
//! the simulation or a replay, and only those who are addressed get it. Each gets a sender's messages
//! once and in order, even across a reconnect or a host migration, or else the sender gets a notice.
//!
//! ```c
//! LksRecipients everyone = {.players = UINT64_MAX, .spectators = 1, .authority = 1};
//! lks_session_send_message(session, 0, &everyone, text, text_length, NULL, &error);
//! while (lks_session_poll_message(session, &message, bytes, sizeof bytes, &length, NULL) == LKS_OK)
//!     show(message.from, bytes, length);
//! ```

use lockstride::net::{MAX_MESSAGE_BYTES, Message, Recipients};
use lockstride::world::PlayerId;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Out, Result, array, check_reserved, guard, not_found, read};
use crate::session::def::{LksMessageInfo, LksRecipients};
use crate::session::handle::{LksSession, lock};
use crate::world::ids::{LksPlayerId, some_sender};

/// The longest message.
pub const LKS_MAX_MESSAGE_BYTES: u32 = 65536;
const _: () = assert!(LKS_MAX_MESSAGE_BYTES as usize == MAX_MESSAGE_BYTES);

impl From<LksRecipients> for Recipients {
    fn from(to: LksRecipients) -> Self {
        Self { seats: to.players, spectators: to.spectators != 0, authority: to.authority != 0 }
    }
}

impl LksMessageInfo {
    pub(crate) fn of(Message { from, peer, to, .. }: &Message) -> Self {
        let (spectators, authority) = (to.spectators.into(), to.authority.into());
        Self {
            from: from.raw(),
            has_peer: peer.is_some().into(),
            peer: peer.unwrap_or(0),
            to: LksRecipients { players: to.seats, spectators, authority, reserved: 0 },
            reserved: [0; _],
        }
    }
}

fn sender_or_none(id: LksPlayerId) -> Result<PlayerId> {
    if id == 0 { Ok(PlayerId::NONE) } else { some_sender(id) }
}

/// Sends a message. `from` is a local player, a bot, or `LKS_PLAYER_AUTHORITY` on the authority. 0
/// stands for this machine: its first player, or else the spectator or the server that it is. `id`,
/// which may be NULL, gets the number by which a notice would name the message. While too many wait
/// to be delivered, it gives `LKS_LIMIT_REACHED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_send_message(
    session: *mut LksSession,
    from: LksPlayerId,
    to: *const LksRecipients,
    bytes: *const u8,
    length: u32,
    id: *mut u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut session, to) = (lock(session)?, read(to, "to")?);
        check_reserved(&to.reserved, "to")?;
        let (from, bytes) = (sender_or_none(from)?, array(bytes, length, "bytes")?);
        Out::optional(id).set(session.send_message(from, to.into(), &bytes)?)
    })
}

/// Takes the next message for this machine, or gives `LKS_NOT_FOUND` when there are no more. One that
/// does not fit stays, with `LKS_SHORT_BUFFER`. The newest 16 MiB are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_poll_message(
    session: *mut LksSession,
    info: *mut LksMessageInfo,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (out, buffer) =
            (Out::new(info, "info")?, Buffer::new(bytes, capacity, length, "bytes")?);
        let mut session = lock(session)?;
        let message = session.peek_message().ok_or_else(|| not_found!("no message is waiting"))?;
        buffer.fill(message.bytes.iter().copied())?;
        out.set(LksMessageInfo::of(message))?;
        session.poll_message();
        Ok(())
    })
}
