//! Any bytes as a snapshot: what loads, as it is or by migration, can be saved again, compared, and simulated.

use std::sync::LazyLock;

use lockstride::__private::{CodelessGame, StoredState, StoredValue, ValueNode};
use lockstride::debug_draw::DebugDrawSettings;
use lockstride::fuzz::Harness;
use lockstride::world::{Snapshot, World};

use crate::patched::{AFTER, BEFORE};
use crate::playground::GAME_WITH_PLACEMENTS;
use crate::random_seeds;
use crate::unpacked::{repack, unpack};

static CASES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| random_seeds(8, 200));

pub fn run(bytes: &[u8]) -> bool {
    let file = repack(bytes);
    if let Ok(Some(save)) = StoredState::of_save(file.clone()) {
        read_fields(&save);
        CodelessGame::of_save(&save).and_then(|game| game.load(&save)).iter().for_each(draw);
    }
    let loaded = [&*GAME_WITH_PLACEMENTS, &*AFTER].map(|game| Snapshot::load(game, &file));
    for (snapshot, report) in loaded.iter().flatten() {
        assert!(report.to_string().lines().count() >= report.changes.len());
        check(snapshot);
    }
    loaded.iter().any(Result::is_ok)
}

fn check(snapshot: &Snapshot) {
    let again = Snapshot::from_bytes(snapshot.game(), &snapshot.to_bytes()).unwrap();
    assert_eq!(again.hash(), snapshot.hash());
    snapshot.debug_draw(&DebugDrawSettings::default(), &mut Vec::new());

    let case = &CASES[snapshot.tick() as usize % CASES.len()];
    let end = Harness::from_snapshot(snapshot).max_ticks(3).check(case).unwrap();
    assert!(!end.differences(snapshot, 16).is_empty());
}

/// Opens every value, as the command's `dump` and `view` do.
pub(super) fn read_fields(state: &StoredState) {
    fn open(value: StoredValue) {
        match value.open() {
            ValueNode::Named(fields) => fields.for_each(|(_, field)| open(field)),
            ValueNode::Sequence(elements) => elements.for_each(open),
            ValueNode::Entries(entries) => entries.flatten().for_each(open),
            _ => {}
        }
    }
    let contents = state.contents().unwrap();
    contents.world_rows().take(1000).for_each(drop);
    for object in contents.objects() {
        object.parts.iter().chain(&object.behaviours).for_each(|&(_, value)| open(value));
    }
    assert_eq!(state.differences(state, 1).unwrap(), []);
}

/// What the command's `view` asks of a world.
pub(super) fn draw(world: &Snapshot) {
    world.debug_draw(&DebugDrawSettings::default(), &mut Vec::new());
    World::from_snapshot(world).space();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let start = World::new(&GAME_WITH_PLACEMENTS, 1).unwrap().to_bytes();
    let play = |(case, ticks): (&Vec<u8>, u32)| {
        unpack(
            &Harness::new(&GAME_WITH_PLACEMENTS).max_ticks(ticks).check(case).unwrap().to_bytes(),
        )
    };
    let older =
        [1, 30].map(|ticks| Harness::new(&BEFORE).max_ticks(ticks).check(&CASES[0]).unwrap());
    let others = older.iter().map(|it| unpack(&it.to_bytes())).chain([unpack(&start), start]);
    CASES.iter().zip((1..).step_by(9)).map(play).chain(others).collect()
}
