//! Builds small worlds of bodies, and acts on them from inside a tick.

use std::cell::RefCell;
use std::rc::Rc;

use lockstride::body::{Body, BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Pose, Quat, Rng, Vec3};
use lockstride::schema;
use lockstride::world::*;
pub(crate) use support::shorthand::{at, float, fx, near, v};

pub(crate) fn turned(pose: Pose, x: f64, y: f64, z: f64) -> Pose {
    Pose::new(pose.position, Quat::from_euler_degrees(v(x, y, z)))
}

pub(crate) fn ball(radius: f64) -> BodySettings {
    BodySettings::new(BodyShape::Sphere { radius: fx(radius) })
}

pub(crate) fn capsule(radius: f64, height: f64) -> BodySettings {
    BodySettings::new(BodyShape::Capsule { radius: fx(radius), height: fx(height) })
}

pub(crate) fn block(x: f64, y: f64, z: f64) -> BodySettings {
    BodySettings::new(BodyShape::Cuboid { size: v(x, y, z) })
}

pub(crate) fn cube() -> BodySettings {
    block(1.0, 1.0, 1.0)
}

pub(crate) fn with(mut settings: BodySettings, change: impl Fn(&mut BodySettings)) -> BodySettings {
    change(&mut settings);
    settings
}

pub(crate) fn weighing(kilograms: f64, settings: BodySettings) -> BodySettings {
    with(settings, |it| it.mass = fx(kilograms))
}

/// A shape of about half a metre to a metre.
pub(crate) fn any_shape(dice: &mut Rng) -> BodySettings {
    let [a, b, c] = [(); 3].map(|()| float(dice.range_fx(fx(0.4), fx(1.0))));
    match dice.below(3) {
        0 => ball(a / 2.0),
        1 => capsule(a / 3.0, a + b / 2.0),
        _ => block(a, b, c),
    }
}

pub(crate) fn any_turn(dice: &mut Rng) -> Quat {
    Quat::from_axis_angle(dice.direction(), dice.next_fx() * 6)
}

type Act = Rc<dyn Fn(&mut Sim) -> Outcome>;

thread_local! {
    static ACT: RefCell<Option<Act>> = const { RefCell::new(None) };
    /// Each contact callback: the tick, who was told, whether it was an entry, and the contact.
    pub(crate) static HEARD: RefCell<Vec<(u64, ObjectId, bool, Contact)>> = const { RefCell::new(vec![]) };
    /// The points that contact callbacks were given, each with its callback's place in `HEARD`.
    pub(crate) static POINTS: RefCell<Vec<(usize, ContactPoint)>> = const { RefCell::new(vec![]) };
}

schema! {
    /// Runs the test's closure.
    struct Director;
    pub(crate) struct Listener;
    pub(crate) struct Tally { pub contacts: i32, pub triggers: i32 }
    pub(crate) struct Walker;
}

impl Behaviour for Director {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        ACT.with_borrow(Clone::clone).map_or(Ok(()), |act| act(sim))
    }
}

fn note_points(sim: &Sim) {
    let callback = HEARD.with_borrow(Vec::len) - 1;
    POINTS.with_borrow_mut(|all| all.extend(sim.contact_points().iter().map(|&it| (callback, it))));
}

impl Behaviour for Listener {
    type State = Tally;
    type Input = ();

    fn on_contact_enter(&self, contact: &Contact, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        tally.contacts = tally.contacts.wrapping_add(1);
        HEARD.with_borrow_mut(|heard| heard.push((sim.tick(), sim.id(), true, *contact)));
        note_points(sim);
        Ok(())
    }

    fn on_contact_exit(&self, contact: &Contact, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        tally.contacts = tally.contacts.wrapping_sub(1);
        HEARD.with_borrow_mut(|heard| heard.push((sim.tick(), sim.id(), false, *contact)));
        note_points(sim);
        Ok(())
    }

    fn on_trigger_enter(&self, _: ObjectId, tally: &mut Tally, _: &mut Sim) -> Outcome {
        tally.triggers = tally.triggers.wrapping_add(1);
        Ok(())
    }

    fn on_trigger_exit(&self, _: ObjectId, tally: &mut Tally, _: &mut Sim) -> Outcome {
        tally.triggers = tally.triggers.wrapping_sub(1);
        Ok(())
    }
}

impl Behaviour for Walker {
    /// The wanted velocity.
    type State = Vec3;
    type Input = ();

    fn simulate(&self, _: &(), walk: &mut Vec3, sim: &mut Sim) -> Outcome {
        sim.step_motor(sim.id(), &MotorInput::new(*walk / 5, false)).map(drop)
    }
}

#[derive(Clone, Default)]
struct Spawns(Vec<(PrefabId, Pose, [Vec3; 2])>);

impl Rules for Spawns {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("director"), Pose::IDENTITY)?;
        for &(prefab, pose, [velocity, spin]) in &self.0 {
            let id = sim.create(prefab, pose)?;
            if sim.body(id).is_some() {
                sim.set_body_velocity(id, velocity)?;
                sim.set_body_angular_velocity(id, spin)?;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) level: LevelBuilder,
    pub(crate) game: GameBuilder,
    spawns: Spawns,
}

impl Stage {
    /// With a solid floor whose top is at y = 0.
    pub(crate) fn floored() -> Self {
        let mut stage = Self::default();
        stage.solid(v(120.0, 1.0, 120.0), at(0.0, -0.5, 0.0));
        stage
    }

    pub(crate) fn weightless() -> Self {
        let mut stage = Self::default();
        stage.game.gravity(Vec3::ZERO);
        stage
    }

    /// A box of the level, whose tag is 100 more than its index.
    pub(crate) fn solid(&mut self, size: Vec3, pose: Pose) -> &mut Self {
        let tag = 100 + u64::from(self.level.clone().build().summary().colliders);
        self.level.add(&Shape::cuboid(size).unwrap(), pose, Surface::new(0, tag)).unwrap();
        self
    }

    pub(crate) fn shape(&mut self, shape: &Shape, pose: Pose) -> &mut Self {
        self.level.add(shape, pose, Surface::default()).unwrap();
        self
    }

    /// Six walls with no thickness around a cube that stands on y = 0.
    pub(crate) fn room(&mut self, side: f64) -> &mut Self {
        for out in [-side / 2.0, side / 2.0] {
            self.solid(v(side, 0.0, side), at(0.0, side / 2.0 + out, 0.0));
            self.solid(v(0.0, side, side), at(out, side / 2.0, 0.0));
            self.solid(v(side, side, 0.0), at(0.0, side / 2.0, out));
        }
        self
    }

    pub(crate) fn object(&mut self, pose: Pose, parts: impl Fn(Prefab) -> Prefab) -> &mut Self {
        let name = format!("thing {}", self.spawns.0.len());
        self.game.prefab(parts(Prefab::new(&name)).with(Listener, Tally::default()));
        self.spawns.0.push((PrefabId::named(&name), pose, [Vec3::ZERO; 2]));
        self
    }

    /// Every body has a tether too.
    pub(crate) fn body(&mut self, settings: BodySettings, pose: Pose) -> &mut Self {
        self.object(pose, |prefab| prefab.body(settings).tether())
    }

    /// Gives the last body a velocity and a spin.
    pub(crate) fn moving(&mut self, velocity: Vec3, spin: Vec3) -> &mut Self {
        self.spawns.0.last_mut().unwrap().2 = [velocity, spin];
        self
    }

    pub(crate) fn platform(&mut self, size: Vec3, pose: Pose) -> &mut Self {
        let collider = Collider::new(&Shape::cuboid(size).unwrap(), Surface::default()).unwrap();
        self.object(pose, |prefab| prefab.collider(collider.clone()))
    }

    pub(crate) fn walker(&mut self, feet: Pose, walk: Vec3) -> &mut Self {
        self.object(feet, |prefab| {
            let prefab = prefab.character(CharacterSettings::default()).tether();
            prefab.motor(MotorSettings::default()).with(Walker, walk)
        })
    }

    pub(crate) fn build(&self) -> Result<Game, GameError> {
        let mut game = self.game.clone();
        game.level(self.level.clone().build()).rules(self.spawns.clone());
        game.prefab(Prefab::new("director").with(Director, ())).build()
    }

    pub(crate) fn start(&self) -> Play {
        let game = self.build().unwrap();
        let world = World::new(&game, 0).unwrap();
        HEARD.take();
        POINTS.take();
        Play { ids: world.objects().skip(1).collect(), input: TickInput::new(&game), world }
    }
}

pub(crate) struct Play {
    pub(crate) world: World,
    /// In the order in which they were added.
    pub(crate) ids: Vec<ObjectId>,
    input: TickInput,
}

impl Play {
    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.world.step(&self.input).unwrap());
        self
    }

    /// One tick, at the start of which `act` gets the ids.
    pub(crate) fn try_act(
        &mut self,
        act: impl Fn(&mut Sim, &[ObjectId]) -> Outcome + 'static,
    ) -> Result<(), TickError> {
        self.act_once(OnFailure::Stop, act)
    }

    pub(crate) fn act_once(
        &mut self,
        on_failure: OnFailure,
        act: impl Fn(&mut Sim, &[ObjectId]) -> Outcome + 'static,
    ) -> Result<(), TickError> {
        let ids = self.ids.clone();
        ACT.set(Some(Rc::new(move |sim| act(sim, &ids))));
        let outcome = self.world.step_with(&self.input, on_failure);
        ACT.set(None);
        outcome
    }

    pub(crate) fn act(
        &mut self,
        ticks: u32,
        act: impl Fn(&mut Sim, &[ObjectId]) -> Outcome + Clone + 'static,
    ) -> &mut Self {
        (0..ticks).for_each(|_| self.try_act(act.clone()).unwrap());
        self
    }

    pub(crate) fn pose(&self, index: usize) -> Pose {
        self.world.pose(self.ids[index]).unwrap()
    }

    pub(crate) fn place(&self, index: usize) -> Vec3 {
        self.pose(index).position
    }

    pub(crate) fn body(&self, index: usize) -> Body {
        self.world.body(self.ids[index]).unwrap()
    }

    pub(crate) fn tally(&self, index: usize) -> Tally {
        self.world.get::<Listener>(self.ids[index]).unwrap()
    }

    pub(crate) fn sleepers(&self) -> usize {
        self.ids.iter().filter_map(|&id| self.world.body(id)).filter(Body::is_sleeping).count()
    }
}
