//! What a file holds, in words.
//!
//! It reads through the public API and names each value itself, since `Debug` output may grow. It
//! gives nothing that is simulated, so it holds in every revision. Released transcripts cannot
//! change, so neither can what this prints for their files.

mod version_2;

use std::fmt::{Display, Write};

use lockstride::body::{Body, BodyShape};
use lockstride::character::{Character, CharacterShape, Motor};
use lockstride::collision::{ColliderId, Filter, Level, Material, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{Phase, SessionCallbacks, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::*;

use super::games::caravan::Buy;
use super::games::harbour::{Door, Helm, Idler, Mover, Sailor, Watch};
use super::games::pilgrim::{Pace, Pilgrim};
use crate::Result;

/// To four places, without the zeros at the end.
fn number(value: Fx) -> String {
    match format!("{value:.4}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn numbers(values: &[Fx]) -> String {
    list(values.iter().copied().map(number))
}

fn vector(value: Vec3) -> String {
    format!("({})", numbers(&value.to_array()))
}

fn pose(Pose { position, rotation }: Pose) -> String {
    format!("{} turned ({})", vector(position), numbers(&rotation.to_array()))
}

fn surface(Surface { layer, tag, .. }: Surface) -> String {
    format!("layer {layer}, tag {tag}")
}

fn collider(id: ColliderId) -> String {
    match id {
        ColliderId::Level(index) => format!("level collider {index}"),
        ColliderId::Moving(id) => format!("collider {id:016x}"),
        ColliderId::Character(id) => format!("character {id:016x}"),
        _ => "something new".into(),
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn level(level: &Level) -> Result<String> {
    let (summary, space) = (level.summary(), Space::new(level.clone()));
    let mut text = format!("hash {:016x}\n", level.hash());
    let (min, max) = (vector(summary.min), vector(summary.max));
    let (kept, dropped) = (summary.triangles, summary.degenerate);
    writeln!(text, "{kept} triangles and {dropped} without area, from {min} to {max}")?;
    for (index, (_, place, its)) in level.colliders().enumerate() {
        writeln!(text, "collider {index}: {}; {}", pose(place), surface(its))?;
        let material = level.material(index as u32);
        if material != Material::DEFAULT {
            let [friction, restitution] = [material.friction, material.restitution]
                .map(|value| value.map_or("the body's".into(), |value| numbers(&[value])));
            writeln!(text, "  friction {friction}, by {:?}", material.friction_combine)?;
            writeln!(text, "  restitution {restitution}, by {:?}", material.restitution_combine)?;
            let sides = if material.is_one_sided { "one side" } else { "two sides" };
            writeln!(text, "  surface velocity {}; {sides}", vector(material.surface_velocity))?;
        }
        // Two points that tell the shapes apart. The second is over the harbour's hole.
        let tops = [(10, 20), (150, 300)].map(|(x, z)| {
            let above = place.position + Vec3::from_ints(x, 5000, z) / 100;
            let layer = Filter::ALL.layers(1 << its.layer);
            let hit = space.cast_ray(above, -Vec3::UP, Fx::from_int(99), layer);
            hit.map_or("nothing".into(), |hit| format!("y = {:.2}", hit.point.y))
        });
        writeln!(text, "  rays meet {}", list(tops))?;
    }
    for (index, it) in level.placements().iter().enumerate() {
        let (prefab, config) = (&it.prefab, hex(&it.config));
        writeln!(text, "placement {index}: {prefab} at {}; CONFIG [{config}]", pose(it.pose))?;
    }
    for (index, it) in level.joints().enumerate() {
        let limits = numbers(&it.limits.unwrap_or_default());
        writeln!(text, "joint {index}: {:?}, limits {limits}", it.kind)?;
    }
    Ok(text)
}

pub(super) fn snapshot(game: &Game, file: &[u8]) -> Result<String> {
    state(&Snapshot::from_bytes(game, file)?)
}

pub(super) fn state(world: &Snapshot) -> Result<String> {
    let mut text = heading(world)?;
    for id in world.objects() {
        writeln!(text, "{}", object(world, id)?)?;
        for line in parts(world, id).into_iter().chain(behaviours(world, id)).flatten() {
            line.lines().try_for_each(|line| writeln!(text, "  {line}"))?;
        }
    }
    Ok(text)
}

fn heading(world: &Snapshot) -> Result<String> {
    let level = world.game().level(world.level()).ok_or("its level is missing")?;
    let off = (0..level.summary().colliders).filter(|&it| !world.is_level_collider_enabled(it));
    let seats =
        |is_bot| list(world.players().filter(|&it| world.is_bot(it) == is_bot).map(PlayerId::raw));
    let (tick, level, people, bots) = (world.tick(), world.level(), seats(false), seats(true));
    let off = list(off);
    Ok(format!(
        "tick {tick}, level {level}; people [{people}], bots [{bots}]; colliders off [{off}]\n"
    ))
}

fn object(world: &Snapshot, id: ObjectId) -> Result<String> {
    let name = world.prefab(id).and_then(|prefab| world.game().prefab_name(prefab));
    let (name, place) = name.zip(world.pose(id)).ok_or("an object cannot be read")?;
    Ok(format!("{name} {:016x}, owner {}: {}", id.raw(), world.owner(id).raw(), pose(place)))
}

fn parts(world: &Snapshot, id: ObjectId) -> Vec<Option<String>> {
    let mut lines = vec![
        world.is_collider_enabled(id).then(|| "collider on".into()),
        world.is_trigger_enabled(id).then(|| "trigger on".into()),
        world.character(id).map(character),
        world.motor(id).map(motor),
        world.body(id).map(body),
        world.tether(id).zip(world.tether_tension(id)).map(|(it, tension)| {
            let ends =
                it.ends.map(|end| format!("{:016x} {}", end.object.raw(), vector(end.point)));
            let (lengths, tension) = (numbers(&[it.min_length, it.max_length]), number(tension));
            format!("tether: ends {}; lengths {lengths}; tension {tension}", list(ends))
        }),
    ];
    lines.extend(world.contacts(id).map(|it| {
        let (point, normal) = (vector(it.point), vector(it.normal));
        let (other, tag, effect) =
            (collider(it.collider), it.tag, numbers(&[it.speed, it.impulse]));
        Some(format!(
            "touches {other}, tag {tag}, at {point} along {normal}; speed, impulse {effect}"
        ))
    }));
    lines.extend(version_2::parts(world, id).into_iter().map(Some));
    lines
}

fn character(it: Character) -> String {
    let ground = ["air", "steep", "walkable"][it.ground() as usize];
    let stance = ["standing", "crouching", "prone"][it.stance() as usize];
    let under = it.ground_collider().map_or("nothing".into(), collider);
    let set = it.settings();
    let heights =
        [Some(set.height), set.crouch_height, set.prone_height].map(Option::unwrap_or_default);
    format!(
        "character: at {}, up {}, {stance}, {} tall; flags {}; carried {}\n  \
         ground: {ground}, on {under}, tag {}, normal {}\n  \
         settings: {}; heights {}; others {}; rides {}; {}, mask {:x}",
        vector(it.position()),
        vector(it.up()),
        number(it.height()),
        it.flags().bits(),
        vector(it.carried()),
        it.ground_tag(),
        vector(it.ground_normal()),
        if set.shape == CharacterShape::Sphere { "sphere" } else { "capsule" },
        numbers(&heights),
        numbers(&[
            set.radius,
            set.skin,
            set.step_height,
            set.slope_limit,
            set.snap_distance,
            set.mass,
            set.push_force
        ]),
        set.rides_platforms,
        surface(set.surface),
        set.mask,
    )
}

fn motor(it: Motor) -> String {
    let set = it.settings();
    format!(
        "motor: velocity {}; gravity x {}; jumped {}\n  \
         settings: speeds {}; rates {}; falling {}; jumps {}, {}; knockback {}; inherits {}",
        vector(it.velocity()),
        number(it.gravity_scale()),
        it.has_jumped(),
        numbers(&[set.speed, set.crouch_speed, set.prone_speed]),
        numbers(&[
            set.ground_acceleration,
            set.ground_braking,
            set.air_acceleration,
            set.air_braking
        ]),
        numbers(&[set.gravity, set.max_fall_speed, set.slide_speed]),
        numbers(&[set.jump_height, set.coyote_time, set.jump_buffer_time]),
        set.air_jumps,
        numbers(&[set.ground_knockback_braking, set.air_knockback_braking]),
        set.inherits_platform_velocity,
    )
}

fn body(it: Body) -> String {
    let set = it.settings();
    let shape = match set.shape {
        BodyShape::Sphere { .. } => "sphere",
        BodyShape::Capsule { .. } => "capsule",
        BodyShape::Collider => "collider",
        _ => "cuboid",
    };
    format!(
        "body: {}; velocity {}; spin {}\n  \
         settings: {shape} {}; inertia {}; others {}; locks {}; can sleep {}; {}, mask {:x}",
        if it.is_sleeping() { "asleep" } else { "awake" },
        vector(it.velocity()),
        vector(it.angular_velocity()),
        vector(set.shape.size()),
        set.inertia.map_or("of its shape".into(), vector),
        numbers(&[
            set.mass,
            set.friction,
            set.restitution,
            set.drag,
            set.angular_drag,
            set.gravity_scale
        ]),
        set.locks.bits(),
        set.can_sleep,
        surface(set.surface),
        set.mask,
    )
}

fn helm(Helm { walk, yaw, jump, tool }: Helm) -> String {
    let (walk, yaw) = (numbers(&walk.map(Fx::from)), number(yaw.degrees()));
    format!("walk ({walk}), yaw {yaw}, jump {}, tool {}", jump.is_pressed(), tool as u8)
}

fn behaviours(world: &Snapshot, id: ObjectId) -> [Option<String>; 6] {
    [
        world.get::<Pilgrim>(id).map(|it| {
            format!(
                "Pilgrim: {} steps; shrine {:016x}; visits {}",
                it.steps,
                it.shrine.raw(),
                list(it.visits)
            )
        }),
        world.get::<Watch>(id).map(|it| {
            format!("Watch: {} enters, {} exits, {} knocks", it.enters, it.exits, it.knocks)
        }),
        world.get::<Sailor>(id).map(|it| {
            format!(
                "Sailor: ashore {}; {}; integers {}, {}, {}, {}, {}, {}; highest {}\n  \
                 flare {:016x}; captain {}; favourite {}; home {}; pockets {}",
                it.is_ashore,
                helm(it.helm),
                it.small,
                it.steps,
                it.debt,
                it.roll,
                it.depth,
                it.serial,
                number(it.highest),
                it.flare.raw(),
                it.captain.raw(),
                world.game().prefab_name(it.favourite).unwrap_or("none"),
                pose(it.home),
                list(it.pockets.map(|it| format!("{} x {}", it.count, it.worth))),
            )
        }),
        world
            .config::<Idler>(id)
            .map(|it| format!("Idler: walk {}, stance {}", vector(it.walk), it.stance)),
        world
            .config::<Mover>(id)
            .map(|it| format!("Mover: {}, spin {}", vector(it.velocity), number(it.spin_degrees))),
        world
            .config::<Door>(id)
            .map(|it| format!("Door: solid {}, watched {}", it.is_solid, it.is_watched)),
    ]
}

/// Notes each tick's messages, and each change of a player's input.
#[derive(Default)]
struct Scribe {
    lines: Vec<String>,
    inputs: [String; 4],
}

impl SessionCallbacks for Scribe {
    fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {
        let mut note = |player: PlayerId, what: &str| {
            self.lines.push(format!("tick {}: player {} {what}\n", world.tick(), player.raw()));
        };
        input.leaves().for_each(|player| note(player, "leaves"));
        for it in input.joins() {
            note(
                it.player,
                &format!("joins, bot {}, with `{}`", it.is_bot, it.payload.escape_ascii()),
            );
        }
        for (player, command) in input.commands() {
            note(player, &format!("commands `{}`", command.escape_ascii()));
        }
        for (player, Buy { ware }) in input.sent() {
            note(player, &format!("buys {}", version_2::ware(&ware)));
        }
        for player in world.players() {
            let now = match world.game().input_types()[0].schema().name() {
                "Pace" => format!("east {}", number(input.get::<Pace>(player).east.into())),
                _ => helm(input.get(player)),
            };
            let (now, last) = (format!("holds {now}"), &mut self.inputs[player.raw() as usize - 1]);
            if *last != now {
                note(player, &now);
                *last = now;
            }
        }
    }
}

/// Plays it to its end, and then seeks back to each keyframe: the first, `middle` and the last.
pub(super) fn replay(game: &Game, file: &[u8], middle: u64) -> Result<String> {
    let replay = Replay::from_bytes(file)?;
    let info = replay.info();
    if let Some(fault) = &info.fault {
        return Err(fault.clone().into());
    }
    let (first, last, hash, rate) =
        (info.first_tick, info.last_tick, info.last_hash, info.tick_rate);
    let mut text = format!("revision {}, build `{}`, {rate} Hz\n", info.revision, info.build_id);
    writeln!(text, "ticks {first} to {last}, hash {hash:016x}; {} keyframes", info.keyframes)?;
    for (index, hash) in (0..).zip(&info.levels) {
        writeln!(
            text,
            "level {index}: {hash:016x}, loads as {:016x}",
            replay.level(index)?.hash()
        )?;
    }
    for (name, parts) in replay.prefabs() {
        writeln!(text, "prefab {name}: [{}]", list(parts))?;
    }

    let (mut session, mut scribe) =
        (Session::playback(game, &SessionSettings::default(), &replay)?, Scribe::default());
    let tick_us = 1_000_000u64.div_ceil(rate.into());
    (first..=last).try_for_each(|tick| session.update(tick * tick_us, &mut scribe))?;
    if session.phase() != Phase::Ended {
        return Err("it does not play to its end".into());
    }
    text.extend(scribe.lines);
    for tick in [first, middle, last] {
        session.seek(tick)?;
        let world = session.verified();
        text += &heading(world)?;
        for id in world.objects() {
            writeln!(text, "  {}", object(world, id)?)?;
        }
    }
    Ok(text)
}
