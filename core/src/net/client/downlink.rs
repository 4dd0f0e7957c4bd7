//! Reads the sealed (confirmed) ticks from the authority's stream.

use alloc::boxed::Box;
use alloc::collections::VecDeque;

use crate::net::stream::Receiver;
use crate::net::stream::snapshot_transfer::ReceivedSnapshot;
use crate::net::succession::MissedTicks;
use crate::net::wire::Malformed;
use crate::net::wire::bytes::first_item;
use crate::net::wire::directory::Directory;
use crate::net::wire::records::down;
use crate::net::wire::tick_codec::TickCodec;
use crate::world::{Game, TickInput};

/// A client with this much that it has not simulated starts over from a snapshot.
pub(super) const MAX_UNREAD_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub(super) enum Next {
    /// [`Downlink::sealed`] is the next tick. With it may come the hash of the world after it.
    Tick {
        hash: Option<u64>,
    },
    End {
        hash: u64,
    },
    /// [`Downlink::take_directory`] has changes to the host's directory.
    Directory,
}

pub(super) struct Downlink {
    codec: TickCodec,
    pub(super) sealed: TickInput,
    hash: Option<u64>,
    next: Option<Next>,
    /// How many of the coming ticks a snapshot has replaced.
    skipped: u64,
    /// The ticks that come before the stream's, for a client that was sent no snapshot.
    missed: VecDeque<TickInput>,
    directory: Option<Box<Directory>>,
}

impl Downlink {
    pub(super) fn new(start: &ReceivedSnapshot) -> Result<Self, Malformed> {
        let game = start.snapshot.game();
        let mut codec = TickCodec::new(game, start.snapshot.players());
        codec.read_baseline(&start.baseline)?;
        Ok(Self::after(game, MissedTicks { ticks: VecDeque::new(), codec }))
    }

    pub(super) fn after(game: &Game, MissedTicks { ticks: missed, codec }: MissedTicks) -> Self {
        let sealed = TickInput::new(game);
        Self { codec, sealed, hash: None, next: None, skipped: 0, missed, directory: None }
    }

    pub(super) fn take_directory(&mut self) -> Option<Directory> {
        self.next = None;
        self.directory.take().map(|directory| *directory)
    }

    /// Passes over ticks. They are still decoded, since each is coded against the one before.
    pub(super) fn skip(&mut self, ticks: u64) {
        self.skipped += ticks;
        self.drop_if_skipped();
    }

    fn drop_if_skipped(&mut self) {
        if self.skipped > 0 && matches!(self.next, Some(Next::Tick { .. })) {
            self.skipped -= 1;
            self.advance();
        }
    }

    /// Gives the same answer until `advance`, so a tick can wait until it is due.
    pub(super) fn peek(&mut self, receiver: &mut Receiver) -> Result<Option<Next>, Malformed> {
        while self.next.is_none()
            && let Some(tick) = self.missed.pop_front()
        {
            (self.sealed, self.next) = (tick, Some(Next::Tick { hash: None }));
            self.drop_if_skipped();
        }
        while self.next.is_none()
            && let Some(mut item) = first_item(receiver.unread(), MAX_UNREAD_BYTES)?
        {
            match item.kind {
                down::MESSAGES => TickCodec::read_messages(item.body, &mut self.sealed)?,
                down::HASH => self.hash = Some(item.body.u64()?),
                down::TICK => {
                    self.codec.read_inputs(item.body, &mut self.sealed)?;
                    self.next = Some(Next::Tick { hash: self.hash.take() });
                    self.drop_if_skipped();
                }
                down::END => self.next = Some(Next::End { hash: item.body.u64()? }),
                down::DIRECTORY => {
                    self.directory = Some(Box::new(Directory::read(&mut item.body)?));
                    self.next = Some(Next::Directory);
                }
                _ => {}
            }
            receiver.consume(item.size);
        }
        Ok(self.next)
    }

    pub(super) fn advance(&mut self) {
        self.next = None;
        self.sealed.clear();
    }
}
