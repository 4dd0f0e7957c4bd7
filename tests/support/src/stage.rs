//! A small engine around the public API, which checks on every tick that nobody is inside anything.

use lockstride::character::{
    Character, CharacterSettings, CharacterShape, CollisionFlags, Motor, MotorInput, MotorSettings,
    advance_colliders, advance_conveyors,
};
use lockstride::collision::{Collider, LevelBuilder, Space};
use lockstride::math::{Fx, Pose, Quat};

use crate::oracle::{Obstacle, add_scaled, least_along, length, sub};
pub use crate::shorthand::assert_near;
use crate::shorthand::{V, float, floats, fx, vec3};

pub const SKIN: f64 = 0.02;
pub const ON_FLOOR: V = [0.0, SKIN, 0.0];
/// Metres that count as no difference.
pub const EXACT: f64 = 2e-4;

/// Takes the wanted velocity at once, in metres a second.
pub fn direct_motor() -> MotorSettings {
    let mut motor = MotorSettings::default();
    [motor.speed, motor.crouch_speed, motor.prone_speed] = [Fx::ONE; 3];
    [motor.ground_acceleration, motor.ground_braking] = [MotorSettings::INSTANT; 2];
    [motor.air_acceleration, motor.air_braking] = [MotorSettings::INSTANT; 2];
    [motor.max_fall_speed, motor.slide_speed] = [fx(1000.0); 2];
    motor
}

pub fn walk(x: f64, z: f64) -> MotorInput {
    MotorInput::new(vec3([x, 0.0, z]), false)
}

pub fn jump(x: f64, z: f64) -> MotorInput {
    MotorInput::new(vec3([x, 0.0, z]), true)
}

/// A collider that moves and turns steadily.
#[derive(Clone)]
pub struct Platform {
    pub obstacle: Obstacle,
    pub collider: Collider,
    pub velocity: V,
    /// Degrees a second about each axis.
    pub spin: V,
}

/// A character after one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    /// The sideways distance covered.
    pub stride: f64,
    pub character: Character,
}

impl Sample {
    pub fn is_grounded(&self) -> bool {
        self.character.is_grounded()
    }

    pub fn has(&self, flags: CollisionFlags) -> bool {
        self.character.flags().contains(flags)
    }
}

#[derive(Clone)]
pub struct Stage {
    pub space: Space,
    pub fixed: Vec<Obstacle>,
    /// A platform's id is its index plus [`Self::FIRST_PLATFORM`]; a character's is its index.
    pub platforms: Vec<Platform>,
    pub characters: Vec<Character>,
    pub motors: Vec<Motor>,
    pub rate: i32,
    pub may_crush: bool,
}

impl Stage {
    pub const FIRST_PLATFORM: u64 = 1 << 40;

    pub fn new(fixed: &[Obstacle]) -> Self {
        let mut level = LevelBuilder::new();
        for obstacle in fixed {
            let index = level.add(&obstacle.shape, obstacle.pose, obstacle.surface).unwrap();
            level.set_material(index, obstacle.material).unwrap();
        }
        Self {
            space: Space::new(level.build()),
            fixed: fixed.to_vec(),
            platforms: Vec::new(),
            characters: Vec::new(),
            motors: Vec::new(),
            rate: 60,
            may_crush: false,
        }
    }

    pub fn at_rate(self, rate: i32) -> Self {
        Self { rate, ..self }
    }

    pub fn crushing(self) -> Self {
        Self { may_crush: true, ..self }
    }

    pub fn platform(mut self, obstacle: Obstacle, velocity: V, spin: V) -> Self {
        let collider = obstacle.collider();
        self.space.set_collider(
            Self::FIRST_PLATFORM + self.platforms.len() as u64,
            &collider,
            obstacle.pose,
        );
        self.platforms.push(Platform { obstacle, collider, velocity, spin });
        self
    }

    pub fn walker(self, position: V) -> Self {
        self.custom(position, |_, _| {})
    }

    pub fn custom(
        mut self,
        position: V,
        adjust: impl FnOnce(&mut CharacterSettings, &mut MotorSettings),
    ) -> Self {
        let (mut settings, mut motor) = (CharacterSettings::default(), direct_motor());
        adjust(&mut settings, &mut motor);
        let character =
            Character::new(self.characters.len() as u64, &settings, vec3(position)).unwrap();
        character.sync(&mut self.space);
        self.characters.push(character);
        self.motors.push(Motor::new(&motor).unwrap());
        self
    }

    /// Gives everyone time to land.
    pub fn settled(mut self) -> Self {
        self.run(self.rate / 2, walk(0.0, 0.0));
        self
    }

    pub fn position(&self, character: usize) -> V {
        floats(self.characters[character].position())
    }

    /// Runs the first character on one input, and the others on none.
    pub fn run(&mut self, ticks: i32, input: MotorInput) -> Vec<Sample> {
        (0..ticks).map(|_| self.step(input)).collect()
    }

    /// [`run`](Self::run), giving the last sample.
    pub fn end(&mut self, ticks: i32, input: MotorInput) -> Sample {
        *self.run(ticks, input).last().unwrap()
    }

    pub fn step(&mut self, input: MotorInput) -> Sample {
        let before = self.position(0);
        self.advance(&[input]);
        self.check();
        let [x, y, z] = self.position(0);
        Sample {
            x,
            y,
            z,
            stride: (x - before[0]).hypot(z - before[2]),
            character: self.characters[0],
        }
    }

    /// One tick, unchecked.
    pub fn advance(&mut self, inputs: &[MotorInput]) {
        advance_conveyors(&mut self.space, &mut self.characters[..], Fx::from_ratio(1, self.rate));
        let delta = 1.0 / f64::from(self.rate);
        for (id, Platform { obstacle, velocity, spin, .. }) in
            (Self::FIRST_PLATFORM..).zip(&mut self.platforms)
        {
            obstacle.pose.position += vec3(velocity.map(|each| each * delta));
            if *spin != [0.0; 3] {
                let turn = Quat::from_euler_degrees(vec3(spin.map(|each| each * delta)));
                obstacle.pose =
                    Pose::new(obstacle.pose.position, (turn * obstacle.pose.rotation).normalize());
            }
            assert!(self.space.move_collider(id, obstacle.pose));
        }
        advance_colliders(&mut self.space, &mut self.characters[..]);
        for (index, (character, motor)) in
            self.characters.iter_mut().zip(&mut self.motors).enumerate()
        {
            let input = inputs.get(index).copied().unwrap_or_default();
            motor.step(character, &mut self.space, &input, Fx::from_ratio(1, self.rate));
        }
    }

    pub fn check(&self) {
        for character in &self.characters {
            let (axis, radius) = axis_of(character);
            let is_crushed = character.flags().contains(CollisionFlags::CRUSHED);
            assert!(self.may_crush || !is_crushed, "crushed: {character:#?}");
            let movers = self.platforms.iter().map(|platform| &platform.obstacle);
            for obstacle in self.fixed.iter().chain(movers).filter(|_| !is_crushed) {
                if character.settings().mask >> obstacle.surface.layer & 1 != 0
                    && !obstacle.material.is_one_sided
                {
                    let depth = radius - obstacle.distance(axis, radius);
                    assert!(
                        depth < EXACT,
                        "{depth} m inside a collider at {:?}: {character:#?}",
                        obstacle.pose
                    );
                }
            }
            for other in self.characters.iter().filter(|other| other.id() > character.id()) {
                let is_excused = is_crushed || other.flags().contains(CollisionFlags::CRUSHED);
                let meets = |a: &Character, b: &Character| {
                    a.settings().mask >> b.settings().surface.layer & 1 != 0
                };
                if !is_excused && meets(character, other) && meets(other, character) {
                    let gap = gap_between(character, other);
                    assert!(gap > -EXACT, "{gap} m between {character:#?} and {other:#?}");
                }
            }
        }
    }
}

/// The centres of a character's caps, and its radius.
pub fn axis_of(character: &Character) -> ([V; 2], f64) {
    let (position, settings) = (floats(character.position()), character.settings());
    let radius = float(settings.radius);
    let heights = match settings.shape {
        CharacterShape::Sphere => [0.0; 2],
        _ => [radius, float(character.height()) - radius],
    };
    (heights.map(|height| add_scaled(position, [0.0, 1.0, 0.0], height)), radius)
}

pub fn gap_between(a: &Character, b: &Character) -> f64 {
    let ((axis, radius), ([bottom, top], other_radius)) = (axis_of(a), axis_of(b));
    let to_other = |point: V| {
        length(sub(point, [bottom[0], point[1].clamp(bottom[1], top[1].max(bottom[1])), bottom[2]]))
    };
    least_along(axis, to_other) - radius - other_radius
}

#[track_caller]
pub fn assert_grounded(samples: &[Sample]) {
    let lost = samples.iter().position(|sample| !sample.is_grounded());
    assert!(lost.is_none(), "off the ground at tick {lost:?}: {:#?}", samples[lost.unwrap_or(0)]);
}

/// The samples are all at exactly one place.
#[track_caller]
pub fn assert_still(samples: &[Sample]) {
    for sample in samples {
        assert_eq!(sample.character.position(), samples[0].character.position());
    }
}

#[track_caller]
pub fn assert_strides(samples: &[Sample], wanted: f64) {
    for (tick, sample) in samples.iter().enumerate() {
        assert!(
            (sample.stride - wanted).abs() < EXACT,
            "tick {tick} covers {}, not {wanted}: {sample:#?}",
            sample.stride
        );
    }
}

pub fn highest(samples: &[Sample]) -> f64 {
    samples.iter().map(|sample| sample.y).fold(f64::MIN, f64::max)
}

#[test]
#[should_panic(expected = "inside a collider")]
fn the_stage_notices_an_overlap() {
    Stage::new(&[Obstacle::floor()]).walker([0.0, -0.001, 0.0]).check();
}
