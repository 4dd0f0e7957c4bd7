//! The ticks that bring a client from its verified tick to the host's present, in place of a
//! snapshot: the seats before them, the ticks, and the baseline of the tick stream after them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::net::wire::bytes::{Put, Reader};
use crate::net::wire::tick_codec::TickCodec;
use crate::net::wire::{Malformed, require};
use crate::world::{Game, MAX_PLAYERS, PlayerId, Snapshot, TickInput};

/// More than a history holds at the highest tick rate.
const MAX_TICKS: usize = 8192;

pub(crate) struct MissedTicks {
    pub ticks: VecDeque<TickInput>,
    /// Reads the ticks that follow.
    pub codec: TickCodec,
}

fn players_in(seats: u64) -> impl Iterator<Item = PlayerId> {
    (0..MAX_PLAYERS).map(PlayerId::from_seat).filter(move |player| seats & player.bit() != 0)
}

impl MissedTicks {
    /// `ticks` lead to `world`, and `stream` has encoded the last of them.
    pub(crate) fn write<'a>(
        ticks: impl DoubleEndedIterator<Item = &'a TickInput> + Clone,
        world: &Snapshot,
        stream: &TickCodec,
    ) -> Vec<u8> {
        let seats_after = world.players().fold(0, |seats, player| seats | player.bit());
        let seats_before = ticks.clone().rfold(seats_after, |seats, tick| {
            let seats = tick.joins().fold(seats, |seats, join| seats & !join.player.bit());
            tick.leaves().fold(seats, |seats, player| seats | player.bit())
        });
        let (mut out, mut part) = (Vec::new(), Vec::new());
        out.put_varint(seats_before);
        out.put_varint(seats_after);
        stream.write_baseline(&mut part);
        out.put_counted(&part);
        let mut codec = TickCodec::new(world.game(), players_in(seats_before));
        for tick in ticks {
            part.clear();
            TickCodec::write_messages(&mut part, tick);
            out.put_counted(&part);
            part.clear();
            codec.write_inputs(&mut part, tick);
            out.put_counted(&part);
        }
        out
    }

    pub(crate) fn read(bytes: &[u8], game: &Game) -> Result<Self, Malformed> {
        let mut body = Reader(bytes);
        let mut before = TickCodec::new(game, players_in(body.varint()?));
        let mut codec = TickCodec::new(game, players_in(body.varint()?));
        codec.read_baseline(body.counted(usize::MAX)?)?;
        let mut ticks = VecDeque::new();
        while !body.is_empty() {
            require(ticks.len() < MAX_TICKS)?;
            let mut tick = TickInput::new(game);
            TickCodec::read_messages(Reader(body.counted(usize::MAX)?), &mut tick)?;
            before.read_inputs(Reader(body.counted(usize::MAX)?), &mut tick)?;
            ticks.push_back(tick);
        }
        Ok(Self { ticks, codec })
    }
}
