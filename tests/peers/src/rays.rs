//! Ray casts side by side: from where characters' eyes start, evenly in all directions.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use lockstride::collision::{Filter, Space};
use lockstride::math::{Fx, Rng, Vec3};
use lockstride_cli::output::print_line;

use crate::characters::{NAME_WIDTH, print_summary};
use crate::course::{Course, Peer, Ray, float};
use crate::measure::in_rotation;
use crate::{Bench, rapier};

const RAYS: usize = 20_000;
const LENGTH: Fx = Fx::from_int(100);
const EYE_HEIGHT: Fx = Fx::from_ratio(17, 10);

/// Casts the ray with this index, and gives the distance to its hit.
type Caster<'a> = Box<dyn Fn(usize) -> Option<f32> + 'a>;

pub(crate) fn table(bench: &Bench) -> Result<()> {
    print_line(format!(
        "{:NAME_WIDTH$}  library     ns/ray  spread  x Lockstride    hits  mean length",
        "scene"
    ))?;
    let ratios = bench.courses.iter().map(|course| compare(course, bench.rounds));
    print_summary("The faster peer", &ratios.collect::<Result<Vec<_>>>()?)
}

/// Returns the faster peer's time over ours.
fn compare(course: &Course, rounds: usize) -> Result<f64> {
    let (mut dice, actors) = (Rng::new(1), &course.scene.characters);
    let rays: Vec<(Vec3, Vec3)> = (actors.iter().cycle().take(RAYS))
        .map(|actor| (actor.position + Vec3::UP * EYE_HEIGHT, any_direction(&mut dice)))
        .collect();
    let in_floats = |&(origin, direction): &(Vec3, Vec3)| Ray {
        origin: (origin - course.centre).to_array().map(float),
        direction: direction.to_array().map(float),
        length: float(LENGTH),
    };
    let float_rays: Vec<Ray> = rays.iter().map(in_floats).collect();
    let space = Space::new(course.scene.level.clone());
    let ours = |index: usize| {
        let (origin, direction) = rays[index];
        black_box(space.cast_ray(origin, direction, LENGTH, Filter::ALL))
            .map(|hit| float(hit.distance))
    };
    let casters: &[(&str, Caster<'_>)] = &[
        ("Lockstride", Box::new(ours)),
        #[cfg(feature = "jolt")]
        ("Jolt", caster::<crate::jolt::Jolt>(course, &float_rays)?),
        ("Rapier", caster::<rapier::Rapier>(course, &float_rays)?),
    ];
    let times = in_rotation(casters.len(), rounds, |index| {
        let start = Instant::now();
        black_box((0..RAYS).filter_map(&casters[index].1).count());
        Ok(start.elapsed().as_nanos() as f64 / RAYS as f64)
    })?;
    for (index, ((library, caster), own)) in casters.iter().zip(&times).enumerate() {
        let hits: Vec<f32> = (0..RAYS).filter_map(caster).collect();
        print_line(format!(
            "{:NAME_WIDTH$}  {library:10}  {:6.0}  {:5.0}%  {:12.2}  {:5.1}%  {:9.2} m",
            if index == 0 { &course.name } else { "" },
            own.median(),
            own.spread() * 100.0,
            own.ratio_to(&times[0]),
            100.0 * hits.len() as f64 / RAYS as f64,
            hits.iter().sum::<f32>() / hits.len() as f32,
        ))?;
    }
    Ok(times[1..].iter().map(|theirs| theirs.ratio_to(&times[0])).fold(f64::MAX, f64::min))
}

fn caster<'a, P: Peer + 'a>(course: &Course, rays: &'a [Ray]) -> Result<Caster<'a>> {
    let peer = P::new(course)?;
    Ok(Box::new(move |index| peer.cast_ray(&rays[index])))
}

/// An even height and an even turn are even over the sphere.
fn any_direction(dice: &mut Rng) -> Vec3 {
    let y = dice.next_fx() * 2 - Fx::ONE;
    let ((sin, cos), run) = ((dice.next_fx() * 360).sin_cos_degrees(), (Fx::ONE - y * y).sqrt());
    Vec3::new(sin * run, y, cos * run)
}
