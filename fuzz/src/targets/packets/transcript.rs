//! Seeds: what an honest end sends in a short match, written down as steps.

use super::*;
use crate::unpacked::unpack;
use support::raw_peer::{items, take_varint};

const FRAME_COUNT: usize = 36;

/// Drives one session by steps, and keeps them.
struct StepRecorder {
    target: SessionUnderTest,
    input: Vec<u8>,
    /// What it has been sent of each stream, and how much of that has been made into steps.
    streams: [(Vec<u8>, usize); 3],
}

impl StepRecorder {
    fn new(kind: u8) -> Self {
        let mut recorder = Self {
            target: SessionUnderTest::new(kind),
            input: vec![kind],
            streams: Default::default(),
        };
        recorder.write(&[&[UPDATE]]);
        recorder.write(&[&[CONNECT]]);
        recorder
    }

    fn write(&mut self, parts: &[&[u8]]) {
        let step = parts.concat();
        self.target.step(&step);
        self.input.extend([&step[..], &SEPARATOR].concat());
    }

    fn receive(&mut self, packets: &[Vec<u8>]) {
        for frames in packets {
            let mut others = Vec::new();
            for (kind, mut body) in items(frames) {
                let channel = STREAMS.iter().position(|&it| it == kind);
                let Some((stream, _)) = channel.map(|it| &mut self.streams[it]) else {
                    others.extend(item(kind, body));
                    continue;
                };
                let known = stream.len() - take_varint(&mut body) as usize;
                stream.extend(body.iter().skip(known));
            }
            self.write(&[&[FRAMES, 0], &others]);
        }
        for channel in 0..3 {
            let (stream, written) = &self.streams[channel];
            let unwritten = stream[*written..].to_vec();
            for (kind, body) in items(&unwritten) {
                self.streams[channel].1 += item(kind, body).len();
                match (channel, kind) {
                    (0, _) => self.write(&[&[RECORD, kind], body]),
                    (1, 0) => {
                        let ([baseline, roster], state) = snapshot_transfer::decode(body);
                        let head = [SNAPSHOT, baseline.len() as u8, roster.len() as u8];
                        self.write(&[&head, baseline, roster, &unpack(&state)]);
                    }
                    _ => self.write(&[&[STREAM, channel as u8], &item(kind, body)]),
                }
            }
        }
    }
}

/// Both ends of each of a few matches: with commands, messages, a repair, seats that change hands and
/// an ending.
pub fn seeds() -> Vec<Vec<u8>> {
    let play = |(kind, acts): (u8, &[(usize, usize, u8)])| {
        let mut ends = [StepRecorder::new(kind & (RESUMED | MIGRATES)), StepRecorder::new(kind)];
        for frame in 0..FRAME_COUNT {
            for side in 0..2 {
                for &(.., act) in acts.iter().filter(|act| (act.0, act.1) == (frame, side)) {
                    ends[side].write(&[&[ACT, act]]);
                }
                ends[side].write(&[&[UPDATE]]);
                let sent = ends[side].target.sent.clone();
                ends[1 - side].receive(&sent);
            }
        }
        let [host, client] = ends.map(|end| end.input);
        // A spectator leaves no mark on the host's world by which to tell that its seed works.
        [client].into_iter().chain((kind != 2).then_some(host))
    };
    // Each act is a frame, a side and what it does.
    let matches: [(u8, &[_]); 8] = [
        (1, &[(12, 1, 8), (13, 1, 48), (14, 0, 24), (15, 0, 16), (30, 0, 1)]),
        (1, &[(1, 1, 5), (12, 1, 7)]),
        (2, &[(32, 0, 2)]),
        (3, &[(15, 1, 28)]),
        (1, &[(10, 1, 6), (11, 0, 6), (24, 1, 14)]),
        (RESUMED | 1, &[(10, 0, 30), (12, 0, 22), (14, 1, 6)]),
        (1, &[(12, 1, 31), (13, 1, 135), (14, 0, 79), (15, 0, 151), (29, 0, 71), (30, 0, 2)]),
        (MIGRATES | 1, &[(12, 1, 8), (30, 0, 2)]),
    ];
    matches.into_iter().flat_map(play).collect()
}
