//! A damaged file gets an error or plays around the damage.

use std::ops::Range;

use lockstride::__private::{KeyframePlayer, check_contents};
use lockstride::FileError;
use lockstride::math::Rng;
use lockstride::net::Notice;
use lockstride::replay::{Replay, ReplayError};
use support::game;

use crate::replay_fixture::{Section, SessionDriver, edited, keyframes_every, record};

fn sample() -> (Vec<u8>, Vec<u64>) {
    record(&game::game(), 60, &keyframes_every(20))
}

/// The tag and the place of each section.
fn layout(file: &[u8]) -> Vec<([u8; 4], Range<usize>)> {
    let (mut layout, mut start) = (Vec::new(), 16);
    edited(file, |sections| {
        for (tag, content) in sections {
            layout.push((*tag, start..start + content.len() + 20));
            start += content.len() + 20;
        }
    });
    layout
}

fn gaps(replay: &Replay) -> Vec<[u64; 2]> {
    replay.info().gaps.iter().map(|gap| [gap.from_tick, gap.to_tick]).collect()
}

#[test]
fn every_cut_is_noticed_and_what_is_before_it_plays() {
    let (game, (file, hashes)) = (game::game(), sample());
    let mut reached = None;
    for place in 0..file.len() {
        let Ok(cut) = Replay::from_bytes(&file[..place]) else {
            assert!(reached.is_none(), "byte {place}");
            continue;
        };
        assert!(matches!(cut.info().fault, Some(FileError::CutShort { .. })));
        let tick = cut.info().last_tick;
        assert!(Some(tick) >= reached && cut.info().gaps.is_empty());
        if reached.replace(tick) != Some(tick) {
            let verdict = cut.verify(&game).unwrap();
            assert_eq!((verdict.hash, verdict.first_mismatch), (hashes[tick as usize], None));
        }
    }
    assert_eq!(reached, Some(60));
}

#[test]
fn every_damaged_byte_is_noticed_and_costs_only_its_own_ticks() {
    let game = game::game();
    let (file, hashes) = record(&game, 120, &keyframes_every(20));
    let (layout, mut played) = (layout(&file), Vec::new());
    assert!(layout.iter().any(|(tag, _)| tag == b"DELT"));
    for place in 0..file.len() {
        let mut damaged = file.clone();
        damaged[place] ^= 1 << (place % 8);
        let section = layout.iter().find(|(_, range)| range.contains(&place));
        let is_header = section.is_none_or(|(_, range)| place < range.start + 12);
        let tag = section.map_or(b"file", |(tag, _)| tag);
        let Ok(replay) = Replay::from_bytes(damaged) else {
            assert!(
                is_header && [b"file", b"GAME", b"LEVL", b"SPAR"].contains(&tag),
                "byte {place}"
            );
            continue;
        };
        let info = replay.info();
        assert!(matches!(info.fault, Some(FileError::Damaged { .. })), "byte {place}");
        let skipped: u64 = gaps(&replay).iter().map(|[from, to]| to - from).sum();
        let lost = info.first_tick + skipped + 120 - info.last_tick;
        match tag {
            _ if is_header => assert!(lost <= 100, "byte {place} costs {lost} ticks"),
            b"TICK" | b"JUMP" => assert_eq!(lost, 20, "byte {place}"),
            _ => assert_eq!(lost, 0, "byte {place}"),
        }
        let is_level_hash = tag == b"LEVL" && place < section.unwrap().1.start + 20;
        if is_level_hash {
            assert!(replay.verify(&game).unwrap_err().to_string().contains("damaged"));
        } else if !played.contains(info) {
            let verdict = replay.verify(&game).unwrap();
            assert_eq!(
                (verdict.hash, verdict.first_mismatch),
                (hashes[info.last_tick as usize], None)
            );
            played.push(info.clone());
        }
    }
}

#[test]
fn playback_and_seeking_go_on_from_the_next_keyframe_and_report_the_gap() {
    let game = game::game();
    let (mut file, hashes) = record(&game, 120, &keyframes_every(20));
    let ticks: Vec<_> = layout(&file).into_iter().filter(|(tag, _)| tag == b"TICK").collect();
    // A lost piece of the file, which moves all that follows, and a flipped bit.
    file.drain(ticks[4].1.start + 3..ticks[4].1.start + 40);
    file[ticks[1].1.start + 30] ^= 1;
    let replay = Replay::from_bytes(file).unwrap();
    assert_eq!((gaps(&replay), replay.info().jumps), (vec![[20, 40], [80, 100]], 0));
    let verdict = replay.verify(&game).unwrap().to_string();
    assert!(verdict.contains("from tick 20 to 40, and in 1 more"), "{verdict}");

    let mut driver = SessionDriver::playback(&game, &replay);
    let notices = |driver: &mut SessionDriver| -> Vec<_> {
        std::iter::from_fn(|| driver.session.poll_notice()).collect()
    };
    let [early, late] = [20, 80].map(|it| Notice::ReplayGap { from_tick: it, to_tick: it + 20 });
    for _ in 0..85 {
        driver.run(1);
        assert_eq!(driver.hash(), hashes[driver.tick() as usize]);
    }
    assert_eq!((driver.tick(), notices(&mut driver)), (120, vec![early.clone(), late.clone()]));
    for (wanted, reached, notice) in [
        (21, 40, Some(early)),
        (20, 20, None),
        (99, 100, Some(late)),
        (55, 55, None),
        (40, 40, None),
    ] {
        driver.session.seek(wanted).unwrap();
        assert_eq!((driver.hash(), notices(&mut driver).pop()), (hashes[reached], notice));
    }
}

#[test]
fn nonsense_under_good_checksums_is_an_error_or_a_mismatch() {
    let (game, (file, _)) = (game::game(), sample());
    let whole = Replay::from_bytes(&file[..]).unwrap();
    let (mut rng, mut refused, mut played) = (Rng::new(5), 0, 0);
    for _ in 0..1500 {
        let file = edited(&file, |sections| {
            let [one, other] = [(); 2].map(|()| rng.below(sections.len() as u64 - 1) as usize);
            let place = rng.below(sections[one].1.len() as u64) as usize;
            match rng.below(8) {
                0 => sections.swap(one, other),
                1 => sections.insert(one, sections[other].clone()),
                2 => drop(sections.remove(one)),
                3 => sections[one].1.truncate(place),
                4 => sections[one].1[place..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                _ => sections[one].1[place] ^= 1 << rng.below(8),
            }
        });
        let outcome = Replay::from_bytes(file).and_then(|replay| {
            let compared = [replay.compare(&whole, 3), whole.compare(&replay, 3)];
            assert!(compared.iter().flatten().all(|it| it.agreed_ticks <= 61));
            if check_contents(&replay).is_ok() {
                _ = KeyframePlayer::new(&replay).and_then(|mut player| player.seek(50));
            }
            replay.verify(&game)
        });
        *if outcome.is_ok() { &mut played } else { &mut refused } += 1;
    }
    assert!(refused > 300 && played > 300, "{refused} refused, {played} played");
}

/// A block of LZ4 with no matches in it.
fn block(content: &[u8]) -> Vec<u8> {
    let mut bytes = [&(content.len() as u32).to_le_bytes()[..], &[0xf0]].concat();
    bytes.extend(vec![255; (content.len() - 15) / 255]);
    bytes.push(((content.len() - 15) % 255) as u8);
    [&bytes, content].concat()
}

#[test]
fn a_file_cannot_ask_for_more_than_a_session_would() {
    let (game, (file, _)) = (game::game(), sample());
    let with_first_tick = |block: Vec<u8>| {
        let content = [&1u64.to_le_bytes()[..], &1u32.to_le_bytes(), &[0; 16], &block].concat();
        let edit = |sections: &mut Vec<Section>| {
            let others = 5..sections.len() - 1;
            sections.splice(others, [(*b"TICK", content)]);
        };
        Replay::from_bytes(edited(&file, edit)).unwrap()
    };
    let command = |length: u32| {
        let head = [&1u32.to_le_bytes()[..], &[3], &1u32.to_le_bytes(), &length.to_le_bytes()];
        with_first_tick(block(&[head.concat(), vec![0; length as usize + 16]].concat()))
    };
    assert_eq!(command(256).verify(&game).unwrap().last_tick, 1);
    assert!(command(257).verify(&game).unwrap_err().to_string().contains("too long"));

    let huge = with_first_tick([u32::MAX.to_le_bytes(), [0; 4]].concat());
    assert!(matches!(huge.info().fault, Some(FileError::Malformed { .. })));
}

#[test]
fn other_files_are_named_and_unknown_sections_are_skipped() {
    let (game, (file, hashes)) = (game::game(), sample());
    let error = Replay::from_bytes(game::world(&game).to_bytes()).unwrap_err();
    assert_eq!(error, ReplayError::File(FileError::WrongKind { expected: "replay" }));

    let later = edited(&file, |sections| sections.insert(6, (*b"CHAT", b"gg".into())));
    assert_eq!(Replay::from_bytes(later).unwrap().verify(&game).unwrap().hash, hashes[60]);
}
