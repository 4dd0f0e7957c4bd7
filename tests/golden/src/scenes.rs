//! Scripted characters in small scenes. A scene's hash covers the whole state of every tick.

use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::{Game, PlayerId, Press, TickInput, World};

use crate::Result;
use crate::case::{Case, Digest, Named, cm};
use crate::game::{self, Mover, Pad, Walker, place_slab, total};
use crate::terrain::{add_box, bowl, floor};

pub(crate) const CASES: &[Named] = &[
    ("scene/stairs", || stairs(Vec3::ZERO)),
    ("scene/far-stairs", || stairs(Vec3::from_ints(31_000, -31_000, 31_000))),
    ("scene/steep-slope", steep_slope),
    ("scene/tunnel", tunnel),
    ("scene/platform", platform),
    ("scene/crusher", crusher),
    ("scene/planet", planet),
    ("scene/crowd", crowd),
];

/// Seats `players`, and steps `ticks` times with what `script` makes of each one's last input.
pub(crate) fn play(
    game: &Game,
    players: usize,
    ticks: u64,
    mut script: impl FnMut(u64, &mut Pad),
) -> Result<(World, Digest)> {
    let (mut world, mut digest) = (World::new(game, 1)?, Digest::default());
    let mut pads = vec![Pad::east(); players];
    for tick in 0..=ticks {
        let mut input = TickInput::new(game);
        for (seat, pad) in pads.iter_mut().enumerate() {
            script(tick, pad);
            input.set(PlayerId::from_seat(seat), pad);
            if tick == 0 {
                input.join(PlayerId::from_seat(seat), false, &[]);
            }
        }
        world.step(&input)?;
        digest.words(&[world.hash()]);
    }
    Ok((world, digest))
}

/// One player, who walks toward +x unless `script` says otherwise.
fn alone(game: &Game, ticks: u64, story: &str, script: fn(u64, &mut Pad)) -> Result<Case> {
    let (world, digest) = play(game, 1, ticks, script)?;
    let character =
        world.single::<Walker>().and_then(|id| world.character(id)).ok_or("it is gone")?;
    let (position, height) = (character.position(), character.height());
    let footing = if character.is_grounded() { "grounded" } else { "not grounded" };
    digest.finish(format!("{story}: ends at {position:.3}, {height:.1} m tall, {footing}"))
}

fn walker_in(level: LevelBuilder, feet: Vec3) -> Result<Game> {
    Ok(game::builder(level, "walker", &[feet + cm(0, 2, 0)])?.build()?)
}

fn stairs(origin: Vec3) -> Result<Case> {
    let mut level = floor(origin)?;
    for stair in 0..3 {
        let centre = cm(1400 + stair * 80, 25 + stair * 50, 0) / 2;
        add_box(&mut level, cm(1000, 25, 400), origin + centre)?;
    }
    add_box(&mut level, cm(100, 600, 400), origin + cm(550, 0, 0))?;
    alone(&walker_in(level, origin)?, 90, "up three 0.25 m stairs to a wall", |_, _| {})
}

fn steep_slope() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    let corners = [cm(0, 0, -2000), cm(0, 0, 2000), cm(300, 520, 2000), cm(300, 520, -2000)];
    let pose = Pose::new(cm(300, 0, 0), Quat::from_yaw_degrees(Fx::from_int(30)));
    level.add(&Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?, pose, Surface::default())?;
    let story = "jumps at a 60 degree slope, and slides along its foot";
    alone(&walker_in(level, Vec3::ZERO)?, 150, story, |tick, pad| pad.jump = Press(tick == 20))
}

fn tunnel() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    add_box(&mut level, cm(1000, 100, 400), cm(700, 190, 0))?;
    let story = "crouches under a 1.4 m roof, and cannot stand";
    alone(&walker_in(level, Vec3::ZERO)?, 120, story, |tick, pad| {
        pad.crouch = (40..100).contains(&tick)
    })
}

fn platform() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    let (velocity, spin_degrees) = (cm(200, 100, 0), Fx::from_int(45));
    place_slab(&mut level, cm(0, 75, 0), Mover { reverse_ticks: 200, velocity, spin_degrees })?;
    let story = "rides a slab that climbs and turns";
    alone(&walker_in(level, cm(100, 102, 0))?, 120, story, |_, pad| *pad = Pad::default())
}

fn crusher() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    add_box(&mut level, cm(100, 600, 900), cm(350, 0, 0))?;
    let mover = Mover { reverse_ticks: 70, velocity: cm(300, 0, 0), spin_degrees: Fx::ZERO };
    place_slab(&mut level, cm(-300, 100, 0), mover)?;
    let story = "a slab presses it against a wall at x = 3, and lets go";
    alone(&walker_in(level, Vec3::ZERO)?, 120, story, |_, pad| *pad = Pad::default())
}

fn planet() -> Result<Case> {
    let mut level = LevelBuilder::new();
    level.add(&Shape::sphere(Fx::from_int(6))?, Pose::IDENTITY, Surface::default())?;
    let game = game::builder(level, "roller", &[cm(0, 652, 0)])?.build()?;
    alone(&game, 246, "a sphere goes halfway round a 6 m planet", |_, _| {})
}

fn crowd() -> Result<Case> {
    let spawns: Vec<Vec3> = (0..16).map(|seat| cm(seat % 4 * 90, 200, seat / 4 * 90)).collect();
    let (game, mut rng) = (game::builder(bowl()?, "walker", &spawns)?.build()?, Rng::new(6));
    let (world, digest) = play(&game, 16, 300, |_, pad| pad.wander(&mut rng))?;
    let (jumps, hits) = (total(&world, |it| it.jumps.into()), total(&world, |it| it.hits));
    digest.finish(format!(
        "16 start overlapping on rough ground: {jumps} jumps and {hits} hits in 5 s"
    ))
}
