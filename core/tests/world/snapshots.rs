//! Save, restore, stored snapshots and named differences.

use lockstride::__private::flip_bit;
use lockstride::math::Rng;
use lockstride::world::*;
use support::shooter::*;
use xxhash_rust::xxh3::xxh3_64;

fn busy_world() -> World {
    let mut world = with_two_players(&shooter());
    for _ in 0..3 {
        step_with(&mut world, |input| {
            [ANN, BOB].into_iter().for_each(|id| input.set(id, &fire(9)))
        });
    }
    world
}

#[test]
fn rollback_fresh_worlds_and_stored_bytes_all_match_a_straight_run() {
    let mut world = with_two_players(&shooter());
    let mut random = Rng::new(1);
    let mut history = Vec::new();
    for _ in 0..200 {
        let mut input = TickInput::new(world.game());
        [ANN, BOB].into_iter().for_each(|player| input.set(player, &mash(&mut random)));
        history.push((world.snapshot().clone(), input.clone()));
        world.step(&input).unwrap();
        let expected = world.hash();

        let back = &history[history.len().saturating_sub(1 + random.below(9) as usize)..];
        let mut fresh = World::new(&shooter().build().unwrap(), 99).unwrap();
        fresh.restore(&back[0].0).unwrap();
        world.restore(&back[0].0).unwrap();
        let loaded = Snapshot::from_bytes(world.game(), &back[0].0.to_bytes()).unwrap();
        for replay in [&mut world, &mut fresh, &mut World::from_snapshot(&loaded)] {
            back.iter().for_each(|(_, input)| replay.step(input).unwrap());
            assert_eq!(replay.hash(), expected);
        }
    }
}

#[test]
fn differences_name_the_object_the_field_and_both_values() {
    let world = busy_world();
    let bob = object_of(&world, BOB);
    let mut other = world.snapshot().clone();
    assert_eq!(world.differences(&other, 9), []);
    assert!(
        flip_bit(&mut other, bob, "Gunner.shots") && !flip_bit(&mut other, bob, "Gunner.nothing")
    );
    assert_ne!(world.hash(), other.hash());
    let found: Vec<_> = world.differences(&other, 9).iter().map(Difference::to_string).collect();
    assert_eq!(found, [format!("`Gunner.shots` of object {bob} (`gunner`) is 3 here and 2 there")]);

    let mut later = World::from_snapshot(&world);
    step_with(&mut later, |input| input.set(ANN, &fire(9)));
    let found = world.differences(&later, 99);
    assert_eq!(found[0].to_string(), "the world's `tick` is 4 here and 5 there");
    let moved = found.iter().find(|found| found.field == "Object.pose.position.z").unwrap();
    assert_eq!((moved.ours.as_str(), moved.theirs.as_str()), ("0.5", "0.75"));
    assert!(found.last().unwrap().to_string().contains("`exists` of object"));
    assert_eq!(world.differences(&later, 2).len(), 2);
}

/// Changes the content of each section and mends its checksum, as a modified sender would.
pub(crate) fn rewrite(bytes: &[u8], mut change: impl FnMut(&[u8], &mut Vec<u8>)) -> Vec<u8> {
    let (mut out, mut rest) = (bytes[..16].to_vec(), &bytes[16..]);
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
        let mut content = rest[12..12 + length].to_vec();
        change(&rest[..4], &mut content);
        let header = [&rest[..4], &(content.len() as u32).to_le_bytes()].concat();
        out.extend([&header, &xxh3_64(&header).to_le_bytes()[..4], &content].concat());
        out.extend(xxh3_64(&content).to_le_bytes());
        rest = &rest[20 + length..];
    }
    out
}

/// Whatever loads must be stored as it is, differ by name exactly if its hash differs, and
/// simulate without a panic.
pub(crate) fn check_altered_snapshots(world: &World, rounds: u32) {
    let (bytes, mut random) = (world.to_bytes(), Rng::new(2));
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..rounds {
        let altered = rewrite(&bytes, |tag, content| {
            let changes = if tag == b"OBJS" { random.below(6) } else { random.below(12) / 11 };
            for _ in 0..changes.min(content.len() as u64) {
                let start = random.below(content.len() as u64) as usize;
                let end = content.len().min(start + (1 << random.below(4)));
                let fills = [0, 0x7F, 0x80, 0xFF, random.next_u32() as u8];
                content[start..end].fill(*random.choose(&fills).unwrap());
            }
        });
        let Ok(snapshot) = Snapshot::from_bytes(world.game(), &altered) else {
            refused += 1;
            continue;
        };
        loaded += 1;
        let again = Snapshot::from_bytes(world.game(), &snapshot.to_bytes()).unwrap();
        assert_eq!(again.hash(), snapshot.hash());
        assert_eq!(snapshot.differences(world, 1).is_empty(), snapshot.hash() == world.hash());
        let mut world = World::from_snapshot(&snapshot);
        for _ in 0..3 {
            let _ = world.step(&TickInput::new(snapshot.game()));
        }
    }
    assert!(loaded > rounds / 10 && refused > rounds / 10, "{loaded} loaded, {refused} refused");
}

#[test]
fn altered_snapshots_are_refused_or_simulate_safely() {
    let world = busy_world();
    check_altered_snapshots(&world, 3000);
    let bytes = world.to_bytes();
    assert!((0..bytes.len()).all(|cut| Snapshot::from_bytes(world.game(), &bytes[..cut]).is_err()));
}

#[test]
fn ids_that_would_clog_the_index_are_refused() {
    let world = busy_world();
    let bullet_bytes = 16 + 80 + BulletState::schema().packed_size();
    let crowded = rewrite(&world.to_bytes(), |tag, content| {
        if tag == b"OBJS" {
            let bullet = content[content.len() - bullet_bytes + 8..].to_vec();
            *content = 5000_u32.to_le_bytes().to_vec();
            for id in 1..=5000_u64 {
                content.extend([&(id << 32).to_le_bytes(), &bullet[..]].concat());
            }
        }
    });
    let error = Snapshot::from_bytes(world.game(), &crowded).unwrap_err();
    assert!(error.to_string().contains("not hashes"), "{error}");
}
