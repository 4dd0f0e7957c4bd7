//! Finds where players can start in any level, by asking it questions.

use std::cmp::Reverse;

use lockstride::collision::{Filter, Level, LevelBuilder, Shape, Space, Surface, WORLD_EXTENT};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::world::Sim;

use super::player::{HEIGHT, RADIUS};

const MOST_TRIES: usize = 8192;
const MOST_SPOTS: usize = 256;
/// A player starts this far above the ground, which clears a slope of `FLATNESS`.
const DROP: Fx = Fx::from_ratio(1, 10);
/// The least y of the ground's normal: a slope of about 30 degrees.
const FLATNESS: Fx = Fx::from_ratio(86, 100);
/// How far under the level a player has fallen off it.
const ABYSS: Fx = Fx::from_int(10);

/// A level's spawn points. They follow from the level alone, so all machines find the same ones.
pub struct Spawns {
    /// Never empty.
    points: Vec<Vec3>,
    lost_below: Fx,
}

struct Spot {
    feet: Vec3,
    /// Whether its triangle is wound as a floor. If not, it may be a ceiling seen from the roof.
    faces_up: bool,
}

impl Spawns {
    /// `None` if a player can stand nowhere.
    pub fn find(level: &Level) -> Option<Self> {
        let space = Space::new(level.clone());
        let is_safe = |spot: &Spot| has_room(&space, spot.feet) && has_footing(&space, spot.feet);
        let spots = scatter(level).take(MOST_TRIES).filter(is_safe).take(MOST_SPOTS).collect();

        let main = main_area(&space, spots)?;
        Some(Self {
            points: main.iter().map(|spot| spot.feet).collect(),
            lost_below: (level.summary().min.y - ABYSS).max(-WORLD_EXTENT),
        })
    }

    /// Where a player's feet can start.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// A random point that nobody stands on. If all are taken, the world pushes the two apart.
    pub(super) fn choose(&self, sim: &mut Sim) -> Pose {
        let first = sim.random().below(self.points.len() as u64) as usize;
        let mut in_turn = self.points[first..].iter().chain(&self.points[..first]);
        let free = in_turn.find(|&&feet| has_room(sim.space(), feet));
        Pose::at(*free.unwrap_or(&self.points[first]))
    }

    pub(super) fn is_lost(&self, position: Vec3) -> bool {
        position.y <= self.lost_below
    }
}

/// Where play belongs, so that nobody starts on a roof or sealed in a hollow pillar.
fn main_area(space: &Space, spots: Vec<Spot>) -> Option<Vec<Spot>> {
    let mut areas = areas(space, spots);
    if areas.len() > 1 {
        let floors = floors(space.level());
        let is_floor = |spot: &Spot| spot.faces_up && !is_over_a_room(space, &floors, spot.feet);
        let worth = |spot: &Spot| if is_floor(spot) { 4 } else { 1 };
        areas.sort_by_cached_key(|area| Reverse(area.iter().map(worth).sum::<u32>()));
    }
    let mut main = areas.into_iter().next()?;
    // A skylight joins the rooms to the back of their ceiling.
    if main.iter().filter(|spot| spot.faces_up).count() * 4 >= main.len() {
        main.retain(|spot| spot.faces_up);
    }
    Some(main)
}

/// Endless spots on the level's triangles, spread evenly as seen from above.
fn scatter(level: &Level) -> impl Iterator<Item = Spot> {
    let triangles = level.triangles();
    let mut total = 0;
    let add = |triangle| {
        // 41 bits for each of at most 2^22 triangles.
        total += (upward_area(triangle).abs().raw() >> 22) as u64;
        total
    };
    let running_totals: Vec<u64> = triangles.iter().map(add).collect();

    let mut rng = Rng::new(0);
    std::iter::from_fn(move || {
        let drawn = rng.below(total);
        let triangle = triangles.get(running_totals.partition_point(|&sum| sum <= drawn))?;
        let &[a, b, c] = triangle;
        // Without the root, spots would crowd toward `a`.
        let point = a.lerp(b.lerp(c, rng.next_fx()), rng.next_fx().sqrt());
        Some(Spot { feet: point + Vec3::UP * DROP, faces_up: upward_area(triangle) > Fx::ZERO })
    })
}

fn upward_area(&[a, b, c]: &[Vec3; 3]) -> Fx {
    (b - a).cross(c - a).y
}

/// Only the triangles that are wound as floors, since a query does not tell of winding.
fn floors(level: &Level) -> Space {
    let mut triangles = level.triangles();
    triangles.retain(|triangle| upward_area(triangle) > Fx::ZERO);
    let corners: Vec<_> =
        (0..triangles.len() as u32).map(|n| [0, 1, 2].map(|i| 3 * n + i)).collect();
    let mut floors = LevelBuilder::new();
    // If they make no mesh, no spot counts as a roof.
    let _ = Shape::mesh(triangles.as_flattened(), &corners)
        .and_then(|mesh| floors.add(&mesh, Pose::IDENTITY, Surface::default()));
    Space::new(floors.build())
}

/// Whether there is a ceiling under the ground here, and headroom between that and a floor.
fn is_over_a_room(space: &Space, floors: &Space, feet: Vec3) -> bool {
    let underground = feet - Vec3::UP * (DROP + Fx::from_ratio(1, 100));
    let below = |space: &Space| space.cast_ray(underground, Vec3::DOWN, WORLD_EXTENT, Filter::ALL);
    below(space).zip(below(floors)).is_some_and(|(ceiling, floor)| {
        // A hit at once is from inside a solid.
        ceiling.distance > Fx::ZERO && floor.distance - ceiling.distance >= HEIGHT
    })
}

fn has_room(space: &Space, feet: Vec3) -> bool {
    let ends = [RADIUS, HEIGHT - RADIUS].map(|height| feet + Vec3::UP * height);
    space.cast_capsule(ends, RADIUS, Vec3::UP, DROP, Filter::ALL).is_none()
}

/// Whether there is flat ground all round, and not just an edge or a ridge.
fn has_footing(space: &Space, feet: Vec3) -> bool {
    [Vec3::LEFT, Vec3::RIGHT, Vec3::FORWARD, Vec3::BACK].into_iter().all(|side| {
        let knee = feet + (side + Vec3::UP) * RADIUS;
        let ground = space.cast_ray(knee, Vec3::DOWN, RADIUS * 2, Filter::ALL);
        ground.is_some_and(|ground| ground.normal.y >= FLATNESS)
    })
}

/// Groups the spots that lines of sight join, directly or through others.
fn areas(space: &Space, mut spots: Vec<Spot>) -> Vec<Vec<Spot>> {
    let is_in_sight = |from: Vec3, to: Vec3| {
        let eyes = from + Vec3::UP * (HEIGHT - RADIUS);
        space.cast_ray(eyes, to - from, from.distance(to), Filter::ALL).is_none()
    };
    let mut areas = Vec::new();
    while let Some(first) = spots.pop() {
        let (mut area, mut next) = (vec![first], 0);
        while let Some(&Spot { feet, .. }) = area.get(next) {
            area.extend(spots.extract_if(.., |other| is_in_sight(feet, other.feet)));
            next += 1;
        }
        areas.push(area);
    }
    areas
}
