//! Describes what the code now reads and writes, and compares that with `pinned.txt`.

use alloc::{format, string::String, vec, vec::Vec};

use crate::collision::{Collider, Level, LevelBuilder, Placement, Shape, Surface};
use crate::math::{Fx, Pose, Quat, Rng, Vec3};
use crate::world::game::{COLLIDER_OFF, NEEDS_DEPENETRATION, TRIGGER_OFF};
use crate::world::state::{ContactKey, PersistentContact};
use crate::world::*;

const ADVICE: &str = "Released levels, snapshots and replays depend on the lines marked -, and \
    would no longer open, or would open wrongly. Do not edit pinned.txt: undo the change. The live \
    built-in structs may gain fields, but `format_1` and the stored contacts may not change.";

crate::schema! {
    enum Choice { First, Second }
    struct Inner { count: u8, far: u64 }
    struct Sample { inner: [Inner; 2], choice: Choice, kept: bool => keep }
    struct Tagged { target: ObjectId }
}

impl Behaviour for Tagged {
    type State = Sample;
    type Input = ();
}

#[test]
fn format_1_is_as_it_was_released() {
    let found = [types(), structs(), contact(), records(), levels(), game_and_ids()].concat();
    let pinned = include_str!("pinned.txt").lines();
    let pinned: Vec<_> = pinned.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let lost = pinned.iter().filter(|&line| !found.iter().any(|it| it == line));
    let new = found.iter().filter(|line| !pinned.contains(&line.as_str()));
    let changes = lost.map(|it| format!("- {it}\n")).chain(new.map(|it| format!("+ {it}\n")));
    assert!(found == pinned, "format 1 has changed:\n{}{ADVICE}", changes.collect::<String>());
}

/// Scalars go by their stored codes, so that their names in Rust do not matter.
fn name_of(kind: &FieldType) -> String {
    const NAMES: &str =
        "bool Press Axis Angle u8 i8 u16 i16 u32 i32 u64 i64 Fx Object Player Prefab";
    match kind {
        &FieldType::Scalar(it) => NAMES.split(' ').nth(it as usize - 1).unwrap_or("new").into(),
        FieldType::Array(element, count) => format!("[{}; {count}]", name_of(element)),
        FieldType::Struct(schema) => {
            let known = [
                ("Vec3", Vec3::schema()),
                ("Quat", Quat::schema()),
                ("Pose", Pose::schema()),
                ("Rng", Rng::schema()),
            ];
            let known = known.iter().find(|(_, it)| it.hash() == schema.hash());
            known.map_or("struct", |(name, _)| name).into()
        }
        FieldType::Collection(_) | FieldType::Float | FieldType::Pointer => {
            unreachable!("no schema of format 1 has one")
        }
    }
}

fn packed_size(kind: &FieldType) -> usize {
    match kind {
        FieldType::Array(element, count) => packed_size(element) * count,
        FieldType::Struct(schema) => schema.packed_size(),
        scalar => scalar.size(),
    }
}

/// The struct's size and hash, and then a line for each field.
fn describe(name: &str, schema: &Schema) -> Vec<String> {
    let mut lines =
        vec![format!("{name}: {} bytes, hash {:016x}", schema.packed_size(), schema.hash())];
    let mut offset = 0;
    for Field { name: field, kind, .. } in schema.fields() {
        lines.push(format!("  {offset:>3}  {name}.{field}: {}", name_of(kind)));
        offset += packed_size(kind);
    }
    lines
}

fn types() -> Vec<String> {
    macro_rules! lines {
        ($($type:ty),*) => {
            vec![$(format!(
                "type {}: stored as {} in {} bytes, hash {:016x}",
                stringify!($type),
                name_of(&<$type>::field_type()),
                <$type>::schema().packed_size(),
                <$type>::schema().hash(),
            )),*]
        };
    }
    let integers = lines!(u8, i8, u16, i16, u32, i32, u64, i64);
    let others = lines!(bool, Press, Axis, Angle, Fx, ObjectId, PlayerId, PrefabId);
    [integers, others, lines!((), Choice, Sample)].concat()
}

fn block() -> Collider {
    Collider::new(&Shape::cuboid(Vec3::ONE).unwrap(), Surface::new(0, 0)).unwrap()
}

/// It has every part, or every part but bodies and tethers.
fn game(has_physics: bool) -> Game {
    let walker = Prefab::new("walker").character(Default::default()).motor(Default::default());
    let mut game = GameBuilder::new();
    game.level(Level::empty())
        .level(level_with_placement())
        .prefab(Prefab::new("marker").with(Tagged::default(), Sample::default()))
        .prefab(Prefab::new("zone").trigger(block()))
        .prefab(Prefab::new("lift").collider(block()).trigger(block()));
    if has_physics {
        game.prefab(walker.tether())
            .prefab(Prefab::new("crate").body(Default::default()).tether().trigger(block()))
            .prefab(Prefab::new("crane").collider(block()).tether());
    } else {
        game.prefab(walker);
    }
    game.build().unwrap()
}

fn structs() -> Vec<String> {
    let parts = super::parts();
    let part = |label: &str| describe(label, parts.iter().find(|it| it.name() == label).unwrap());
    let mut lines = [
        describe("Vec3", &Vec3::schema()),
        describe("Quat", &Quat::schema()),
        describe("Pose", &Pose::schema()),
        describe("Rng", &Rng::schema()),
        describe("Globals", &super::globals()),
    ]
    .concat();
    lines.extend(
        ["Object", "Character", "Motor", "Body", "Tether", "Trail"].into_iter().flat_map(part),
    );
    lines.push(format!(
        "Object.part_flags: collider off {COLLIDER_OFF}, trigger off {TRIGGER_OFF}, unsettled {NEEDS_DEPENETRATION}"
    ));
    lines
}

/// It has no schema and is stored as it lies in memory. With each byte set to its own offset, a
/// field's value shows where it lies.
fn contact() -> Vec<String> {
    let bytes: Vec<u8> = (0..size_of::<PersistentContact>() as u8).collect();
    let contact: PersistentContact = bytemuck::pod_read_unaligned(&bytes);
    let PersistentContact { key, ordinal, is_touching, can_warm_start, speed, impulse, warm_start } =
        contact;
    let (body, other, part) = (key.body.raw(), key.other.raw(), key.part);
    let (speed, impulse) = (speed.raw(), impulse.raw());
    vec![
        format!("Bond: {} bytes; a character is part {:x}", bytes.len(), ContactKey::CHARACTER),
        format!("  body {body:016x}, other {other:016x}, part {part:016x}"),
        format!(
            "  ordinal {ordinal:x}, is_touching {is_touching:x}, is_remembered {can_warm_start:x}"
        ),
        format!("  speed {speed:x}, impulse {impulse:x}"),
        format!("  {}", warm_start.describe()),
    ]
}

fn records() -> Vec<String> {
    let mut lines = Vec::new();
    for (has_physics, kind) in [(false, "without bodies"), (true, "with bodies")] {
        for record in loading::format_1::records(&game(has_physics)) {
            let parts: Vec<_> = record.fields().iter().map(|it| it.name.as_str()).collect();
            let (name, parts, hash) = (record.name(), parts.join(" "), record.hash());
            lines.push(format!("record of `{name}` in a game {kind}: {parts}; hash {hash:016x}"));
        }
    }
    lines
}

fn level_with_placement() -> Level {
    let (mut level, config) = (LevelBuilder::new(), pack(&ObjectId::of_placement(0)));
    level.add_placement(Placement::new("marker", Pose::at(Vec3::UP)).with_config(config)).unwrap();
    level.build()
}

fn levels() -> Vec<String> {
    // Thirds are off the grid that vertices snap to.
    let (third, pose) = (Fx::from_ratio(1, 3), Pose::at(Vec3::from_ints(1, 2, 3)));
    let corners = [Vec3::ZERO, Vec3::RIGHT * third, Vec3::FORWARD * -third, Vec3::UP];
    let shapes = [
        ("mesh", Shape::mesh(&corners, &[[0, 1, 2], [3, 2, 1]])),
        ("cuboid", Shape::cuboid(Vec3::new(third, Fx::ONE, Fx::from_int(2)))),
        ("sphere", Shape::sphere(third)),
        ("capsule", Shape::capsule(third, Fx::ONE)),
        ("hull", Shape::convex_hull(&corners)),
        ("heightfield", Shape::heightfield(&[third; 6], 3, [third, Fx::ONE], &[1])),
    ];
    let levels = shapes.into_iter().map(|(name, shape)| {
        let mut level = LevelBuilder::new();
        level.add(&shape.unwrap(), pose, Surface::new(5, 6)).unwrap();
        (name, level.build())
    });
    let levels = levels.chain([("placement", level_with_placement()), ("nothing", Level::empty())]);
    levels.map(|(name, level)| format!("level of {name}: hash {:016x}", level.hash())).collect()
}

fn game_and_ids() -> Vec<String> {
    let game = game(true);
    let [prefabs, levels] = loading::format_1::hashes_of(&game, &loading::format_1::records(&game));
    vec![
        format!("game with bodies: prefabs {prefabs:016x}, levels {levels:016x}"),
        format!("id of prefab `marker`: {:016x}", PrefabId::named("marker").raw()),
        format!("id of its placement in level 1: {:016x}", game.placed_object(1, 0).unwrap().raw()),
    ]
}
