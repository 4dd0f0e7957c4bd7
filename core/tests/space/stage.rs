//! A small engine around the public API, which checks on every tick that nobody is inside anything.

use lockstride::character::{
    Character, CharacterSettings, CharacterShape, CollisionFlags, Motor, MotorInput, MotorSettings,
    advance_colliders,
};
use lockstride::collision::{Collider, LevelBuilder, Space};
use lockstride::math::{Fx, Pose, Quat};

use crate::oracle::{Thing, V, add_scaled, float, floats, fx, least_along, length, sub, vec3};

pub(crate) const SKIN: f64 = 0.02;
pub(crate) const ON_FLOOR: V = [0.0, SKIN, 0.0];
/// Metres that count as no difference.
pub(crate) const EXACT: f64 = 2e-4;

#[track_caller]
pub(crate) fn assert_near(value: f64, wanted: f64, within: f64) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

/// Takes the wanted velocity at once, in metres a second.
pub(crate) fn direct_motor() -> MotorSettings {
    let mut motor = MotorSettings::default();
    [motor.speed, motor.crouch_speed, motor.prone_speed] = [Fx::ONE; 3];
    [motor.ground_acceleration, motor.ground_braking] = [MotorSettings::INSTANT; 2];
    [motor.air_acceleration, motor.air_braking] = [MotorSettings::INSTANT; 2];
    [motor.max_fall_speed, motor.slide_speed] = [fx(1000.0); 2];
    motor
}

pub(crate) fn walk(x: f64, z: f64) -> MotorInput {
    MotorInput::new(vec3([x, 0.0, z]), false)
}

pub(crate) fn jump(x: f64, z: f64) -> MotorInput {
    MotorInput::new(vec3([x, 0.0, z]), true)
}

/// A collider that moves and turns steadily.
#[derive(Clone)]
pub(crate) struct Platform {
    pub(crate) thing: Thing,
    pub(crate) collider: Collider,
    pub(crate) velocity: V,
    /// Degrees a second about each axis.
    pub(crate) spin: V,
}

/// A character after one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) z: f64,
    /// The sideways distance covered.
    pub(crate) stride: f64,
    pub(crate) character: Character,
}

impl Sample {
    pub(crate) fn is_grounded(&self) -> bool {
        self.character.is_grounded()
    }

    pub(crate) fn has(&self, flags: CollisionFlags) -> bool {
        self.character.flags().contains(flags)
    }
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) space: Space,
    pub(crate) fixed: Vec<Thing>,
    /// A platform's id is its index plus [`Self::FIRST_PLATFORM`]; a character's is its index.
    pub(crate) platforms: Vec<Platform>,
    pub(crate) characters: Vec<Character>,
    pub(crate) motors: Vec<Motor>,
    pub(crate) rate: i32,
    pub(crate) may_crush: bool,
}

impl Stage {
    pub(crate) const FIRST_PLATFORM: u64 = 1 << 40;

    pub(crate) fn new(fixed: &[Thing]) -> Self {
        let mut level = LevelBuilder::new();
        for thing in fixed {
            level.add(&thing.shape, thing.pose, thing.surface).unwrap();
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

    pub(crate) fn at_rate(self, rate: i32) -> Self {
        Self { rate, ..self }
    }

    pub(crate) fn crushing(self) -> Self {
        Self { may_crush: true, ..self }
    }

    pub(crate) fn platform(mut self, thing: Thing, velocity: V, spin: V) -> Self {
        let collider = thing.collider();
        self.space.set_collider(
            Self::FIRST_PLATFORM + self.platforms.len() as u64,
            &collider,
            thing.pose,
        );
        self.platforms.push(Platform { thing, collider, velocity, spin });
        self
    }

    pub(crate) fn walker(self, position: V) -> Self {
        self.custom(position, |_, _| {})
    }

    pub(crate) fn custom(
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
    pub(crate) fn settled(mut self) -> Self {
        self.run(self.rate / 2, walk(0.0, 0.0));
        self
    }

    pub(crate) fn position(&self, character: usize) -> V {
        floats(self.characters[character].position())
    }

    /// Runs the first character on one input, and the others on none.
    pub(crate) fn run(&mut self, ticks: i32, input: MotorInput) -> Vec<Sample> {
        (0..ticks).map(|_| self.step(input)).collect()
    }

    /// [`run`](Self::run), giving the last sample.
    pub(crate) fn end(&mut self, ticks: i32, input: MotorInput) -> Sample {
        *self.run(ticks, input).last().unwrap()
    }

    pub(crate) fn step(&mut self, input: MotorInput) -> Sample {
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
    pub(crate) fn advance(&mut self, inputs: &[MotorInput]) {
        let delta = 1.0 / f64::from(self.rate);
        for (id, Platform { thing, velocity, spin, .. }) in
            (Self::FIRST_PLATFORM..).zip(&mut self.platforms)
        {
            thing.pose.position += vec3(velocity.map(|each| each * delta));
            if *spin != [0.0; 3] {
                let turn = Quat::from_euler_degrees(vec3(spin.map(|each| each * delta)));
                thing.pose =
                    Pose::new(thing.pose.position, (turn * thing.pose.rotation).normalize());
            }
            assert!(self.space.move_collider(id, thing.pose));
        }
        advance_colliders(&mut self.space, &mut self.characters[..]);
        for (index, (character, motor)) in
            self.characters.iter_mut().zip(&mut self.motors).enumerate()
        {
            let input = inputs.get(index).copied().unwrap_or_default();
            motor.step(character, &mut self.space, &input, Fx::from_ratio(1, self.rate));
        }
    }

    pub(crate) fn check(&self) {
        for character in &self.characters {
            let (axis, radius) = axis_of(character);
            let is_crushed = character.flags().contains(CollisionFlags::CRUSHED);
            assert!(self.may_crush || !is_crushed, "crushed: {character:#?}");
            let movers = self.platforms.iter().map(|platform| &platform.thing);
            for thing in self.fixed.iter().chain(movers).filter(|_| !is_crushed) {
                if character.settings().mask >> thing.surface.layer & 1 != 0 {
                    let depth = radius - thing.distance(axis, radius);
                    assert!(
                        depth < EXACT,
                        "{depth} m inside a collider at {:?}: {character:#?}",
                        thing.pose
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
pub(crate) fn axis_of(character: &Character) -> ([V; 2], f64) {
    let (position, settings) = (floats(character.position()), character.settings());
    let radius = float(settings.radius);
    let heights = match settings.shape {
        CharacterShape::Sphere => [0.0; 2],
        _ => [radius, float(character.height()) - radius],
    };
    (heights.map(|height| add_scaled(position, [0.0, 1.0, 0.0], height)), radius)
}

pub(crate) fn gap_between(a: &Character, b: &Character) -> f64 {
    let ((axis, radius), ([bottom, top], other_radius)) = (axis_of(a), axis_of(b));
    let to_other = |point: V| {
        length(sub(point, [bottom[0], point[1].clamp(bottom[1], top[1].max(bottom[1])), bottom[2]]))
    };
    least_along(axis, to_other) - radius - other_radius
}

#[track_caller]
pub(crate) fn assert_grounded(samples: &[Sample]) {
    let lost = samples.iter().position(|sample| !sample.is_grounded());
    assert!(lost.is_none(), "off the ground at tick {lost:?}: {:#?}", samples[lost.unwrap_or(0)]);
}

/// The samples are all at exactly one place.
#[track_caller]
pub(crate) fn assert_still(samples: &[Sample]) {
    for sample in samples {
        assert_eq!(sample.character.position(), samples[0].character.position());
    }
}

#[track_caller]
pub(crate) fn assert_strides(samples: &[Sample], wanted: f64) {
    for (tick, sample) in samples.iter().enumerate() {
        assert!(
            (sample.stride - wanted).abs() < EXACT,
            "tick {tick} covers {}, not {wanted}: {sample:#?}",
            sample.stride
        );
    }
}

pub(crate) fn highest(samples: &[Sample]) -> f64 {
    samples.iter().map(|sample| sample.y).fold(f64::MIN, f64::max)
}

#[test]
#[should_panic(expected = "inside a collider")]
fn the_stage_notices_an_overlap() {
    Stage::new(&[Thing::floor()]).walker([0.0, -0.001, 0.0]).check();
}
