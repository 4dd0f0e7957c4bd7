//! Every function of `math`, on numbers of every size.

use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};

use crate::Result;
use crate::case::{Case, Digest, Named};

pub(crate) const CASES: &[Named] = &[
    ("math/arithmetic", arithmetic),
    ("math/functions", functions),
    ("math/conversions", conversions),
    ("math/vectors", vectors),
    ("math/rotations", rotations),
    ("math/random", random),
];

/// Each pair of edge values, and then pairs whose magnitudes are spread evenly over the 64 bits.
fn pairs() -> impl Iterator<Item = [Fx; 2]> {
    let edges = [0, 1, -1, 1 << 31, 1 << 32, -1 << 32, i64::MAX, i64::MIN].map(Fx::from_raw);
    let mut rng = Rng::new(1);
    let spread = (0..2000).map(move |_| [any(&mut rng), any(&mut rng)]);
    edges.into_iter().flat_map(move |a| edges.map(|b| [a, b])).chain(spread)
}

fn any(rng: &mut Rng) -> Fx {
    Fx::from_raw(rng.next_u64() as i64 >> rng.below(64))
}

fn any_vector(rng: &mut Rng) -> Vec3 {
    match rng.below(2) {
        0 => rng.direction() * any(rng),
        _ => Vec3::new(any(rng), any(rng), any(rng)),
    }
}

fn arithmetic() -> Result<Case> {
    let mut digest = Digest::default();
    for [a, b] in pairs() {
        digest.numbers(&[a + b, a - b, a * b, a / b, a % b, -a, a.rem_euclid(b), a.sqrt()]);
        digest.numbers(&[a.floor(), a.ceil(), a.round(), a.trunc(), a.fract(), a * 7, a / 7]);
        digest.numbers(&[a.mul_div(b, a - b), a.lerp(b, b.fract()), a.move_towards(b, Fx::ONE)]);
    }
    let (third, root) = (Fx::ONE / 3, Fx::from_int(2).sqrt());
    digest.finish(format!("1 / 3 is {third}, sqrt 2 is {root}, 1 / 0 is {:.0}", Fx::ONE / Fx::ZERO))
}

fn functions() -> Result<Case> {
    let mut digest = Digest::default();
    for [a, b] in pairs() {
        digest.numbers(&[a.sin(), a.cos(), a.tan(), a.sin_degrees(), a.cos_degrees(), a.atan()]);
        digest.numbers(&[a.tan_degrees(), a.asin(), a.acos(), a.atan2(b), a.atan2_degrees(b)]);
        digest.numbers(&[a.to_radians(), a.to_degrees(), a.exp(), a.ln(), a.log2(), a.pow(b)]);
    }
    let (sine, e) = (Fx::from_int(30).sin_degrees(), Fx::ONE.exp());
    digest.finish(format!("sin 30 degrees is {sine}, e is {e}, 4 atan 1 is {}", Fx::ONE.atan() * 4))
}

fn conversions() -> Result<Case> {
    let mut digest = Digest::default();
    for [a, b] in pairs() {
        let text = format!("{b:.5}");
        digest.bytes(format!("{a} {text}").as_bytes());
        digest.numbers(&[text.parse().unwrap_or(Fx::ZERO), Fx::from_f64_bits(b.raw() as u64)]);
        digest.numbers(&[Fx::from_f64_bits(a.to_f64_bits())]);
        digest.words(&[a.to_f64_bits(), a.to_f32_bits().into(), a.round_to_int() as u64]);
    }
    let tenth: Fx = "0.1".parse()?;
    digest.finish(format!("0.1 is {} steps, and prints as {tenth}", tenth.raw()))
}

fn vectors() -> Result<Case> {
    let (mut digest, mut rng) = (Digest::default(), Rng::new(2));
    for _ in 0..1000 {
        let (a, b, t) = (any_vector(&mut rng), any_vector(&mut rng), any(&mut rng));
        digest.numbers(&[a.dot(b), a.length(), a.length_squared(), a.distance(b), a.angle_to(b)]);
        digest.vectors(&[a.cross(b), a.normalize(), a.with_length(t), a.clamp_magnitude(t)]);
        digest.vectors(&[a.project(b), a.project_on_plane(b), a.reflect(b), a.scale(b), a / t]);
        digest.vectors(&[a.lerp(b, t.fract()), a.move_towards(b, t), a.rotate_towards(b, t)]);
    }
    let long = Vec3::from_ints(20_000, -40_000, 40_000);
    digest.finish(format!("{long} is {} long, toward {:.4}", long.length(), long.normalize()))
}

fn rotations() -> Result<Case> {
    let (mut digest, mut rng) = (Digest::default(), Rng::new(3));
    for _ in 0..500 {
        let (u, v, t) = (any_vector(&mut rng), any_vector(&mut rng), rng.next_fx());
        let (a, b) = (Quat::from_axis_angle(u, any(&mut rng)), Quat::from_euler_degrees(v));
        digest.rotations(&[
            a * b,
            a.inverse(),
            a.lerp(b, t),
            a.slerp(b, t),
            a.rotate_towards(b, t),
        ]);
        digest.rotations(&[Quat::from_to_rotation(u, v), Quat::look_rotation(u, v)]);
        digest.vectors(&[a * v, a.to_euler_degrees(), Pose::new(u, a).inverse_transform_point(v)]);
        digest.numbers(&[a.yaw(), a.angle_to(b)]);
    }
    let degree = Quat::from_yaw_degrees(Fx::ONE);
    let turned = (0..90).fold(Vec3::FORWARD, |vector, _| degree * vector);
    digest.finish(format!("90 turns of a degree take +z to {turned:.8}"))
}

fn random() -> Result<Case> {
    let mut digest = Digest::default();
    for stream in 0..500 {
        let mut rng = Rng::from_stream(4, stream);
        let mut cards = [1, 2, 3, 4, 5, 6, 7];
        rng.shuffle(&mut cards);
        digest.words(&cards);
        digest.words(&[rng.below(u64::MAX >> (stream % 64)), *rng.choose(&cards).unwrap_or(&0)]);
        digest.numbers(&[rng.next_fx(), rng.range_fx(Fx::MIN, Fx::ONE)]);
        digest.vectors(&[rng.direction()]);
    }
    let mut die = Rng::new(1);
    digest.finish(format!("seed 1 rolls {:?}", [(); 8].map(|()| die.range(1, 7))))
}
