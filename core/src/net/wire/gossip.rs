//! Gossip: the datagrams that machines of one match send each other outside any connection, to
//! agree on a host. Each stands alone, and is repeated for as long as it holds.
//!
//! | Bytes | Holds | Encrypted |
//! |---|---|---|
//! | 1 | [`GOSSIP`] | no |
//! | 4 | the start of the sender's key | no |
//! | 16 | a random salt | no |
//! | 8 | the sender's clock, against replays | yes |
//! | any | a [`Ballot`] or an [`Announcement`] | yes |
//! | 16 | the tag | |

use alloc::vec::Vec;

use super::Malformed;
use super::bytes::{Put, Reader};
use super::directory::{read_epoch, read_tick};
use crate::net::PublicKey;
use crate::world::OwnerKey;

/// The first byte, which follows the kinds of the handshake.
pub(crate) const GOSSIP: u8 = 5;
/// The length of a ballot's datagram without its inputs, at most.
pub(crate) const BALLOT_OVERHEAD_BYTES: usize = 128;

const BALLOT: u8 = 0;
const ANNOUNCEMENT: u8 = 1;

const CAN_HOST: u8 = 1;
const HAS_QUORUM: u8 = 2;
const IS_HANDED_OVER: u8 = 4;
const HAS_CHOICE: u8 = 8;

pub(crate) fn is_gossip(datagram: &[u8]) -> bool {
    datagram.first() == Some(&GOSSIP)
}

/// How far a machine has verified. The greater of two is the newer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Progress {
    /// The epoch in which `tick` was sealed.
    pub epoch: u32,
    pub tick: u64,
}

/// From a client that has lost its host.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ballot {
    /// The highest epoch that the sender has followed.
    pub epoch: u32,
    pub progress: Progress,
    /// The sender's first seat, if it is fit to take over. The lowest wins a tie.
    pub seat: Option<u8>,
    /// Whether the sender hears enough of the others to take over.
    pub has_quorum: bool,
    /// Whether the host has said that it leaves.
    pub is_handed_over: bool,
    /// The sender's vote.
    pub choice: Option<OwnerKey>,
    /// For the chosen machine only: the input that the sender has made past its verified tick.
    pub inputs: Vec<u8>,
}

/// Who is the host: from that host itself, or from a client that refers another to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Announcement {
    pub host: OwnerKey,
    /// The key that the host proves in a handshake.
    pub server_key: PublicKey,
    pub epoch: u32,
    /// How many machines with players are with the host, itself included. 0 in a referral.
    pub support: u8,
}

pub(crate) enum Gossip {
    Ballot(Ballot),
    Announcement(Announcement),
}

impl Gossip {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Ballot(ballot) => {
                let flags = (u8::from(ballot.seat.is_some()) * CAN_HOST)
                    | (u8::from(ballot.has_quorum) * HAS_QUORUM)
                    | (u8::from(ballot.is_handed_over) * IS_HANDED_OVER)
                    | (u8::from(ballot.choice.is_some()) * HAS_CHOICE);
                out.extend([BALLOT, flags]);
                out.put_varint(ballot.epoch.into());
                out.put_varint(ballot.progress.epoch.into());
                out.put_varint(ballot.progress.tick);
                out.extend(ballot.seat);
                out.extend(ballot.choice.iter().flat_map(|key| key.0));
                out.extend_from_slice(&ballot.inputs);
            }
            Self::Announcement(announcement) => {
                out.extend([ANNOUNCEMENT, announcement.support]);
                out.put_varint(announcement.epoch.into());
                out.extend(announcement.host.0);
                out.extend(announcement.server_key.0);
            }
        }
    }

    pub(crate) fn read(mut body: Reader) -> Result<Self, Malformed> {
        match (body.u8()?, body.u8()?) {
            (BALLOT, flags) => Ok(Self::Ballot(Ballot {
                epoch: read_epoch(&mut body)?,
                progress: Progress { epoch: read_epoch(&mut body)?, tick: read_tick(&mut body)? },
                seat: (flags & CAN_HOST != 0).then(|| body.u8()).transpose()?,
                has_quorum: flags & HAS_QUORUM != 0,
                is_handed_over: flags & IS_HANDED_OVER != 0,
                choice: (flags & HAS_CHOICE != 0)
                    .then(|| body.array().map(OwnerKey))
                    .transpose()?,
                inputs: body.0.to_vec(),
            })),
            (ANNOUNCEMENT, support) => Ok(Self::Announcement(Announcement {
                support,
                epoch: read_epoch(&mut body)?,
                host: OwnerKey(body.array()?),
                server_key: PublicKey(body.array()?),
            })),
            _ => Err(Malformed),
        }
    }
}
