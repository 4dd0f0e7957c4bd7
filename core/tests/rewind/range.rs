//! A shooting range: a match in which one player shoots at what their view draws of another.

use lockstride::collision::{ColliderId, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Rng, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::session::VirtualMatch;
use lockstride::world::*;

use crate::stage::*;

pub(crate) const SECOND: u64 = 1_000_000;
const EYE: Vec3 = Vec3::new(Fx::ZERO, Fx::from_ratio(185, 100), Fx::ZERO);

lockstride::schema! {
    pub(crate) struct Trigger {
        walk: Axis,
        fire: Press,
        aim: Vec3,
        // For the test to judge the shot by.
        is_aimed_past: bool,
        drawn_target: Vec3,
    }
    pub(crate) struct Marksman;
    pub(crate) struct Score {
        pub aimed: u32,
        pub heads: u32,
        pub aimed_past: u32,
        pub strays: u32,
        pub worst_error: Fx,
        pub longest_rewind: Fx,
    }
    struct Shuttle;
}

impl Input for Trigger {}

impl Behaviour for Marksman {
    type State = Score;
    type Input = Trigger;

    fn simulate(&self, input: &Trigger, score: &mut Score, sim: &mut Sim) -> Outcome {
        let (me, others, now) = (sim.id(), sim.others(), TickTime::end_of(sim.tick()));
        sim.move_character(me, (Vec3::RIGHT * (input.walk * fx(5.0)) + Vec3::DOWN) * sim.delta())?;
        let target = sim.all::<Marksman>().nth(1).filter(|_| input.fire.is_pressed());
        let Some(target) = target else { return Ok(()) };
        let seen = sim.rewind(sim.owner(me));
        let hit = seen.cast_ray(seen.pose(me).unwrap().position + EYE, input.aim, fx(99.0), others);
        let hit = hit.filter(|hit| hit.collider == ColliderId::Hitbox(target.raw()));
        if input.is_aimed_past {
            score.aimed_past += 1;
            score.strays += u32::from(hit.is_some());
        } else {
            score.aimed += 1;
            score.heads += u32::from(hit.is_some_and(|hit| hit.tag == HEAD));
        }
        let error = seen.pose(target).unwrap().position.distance(input.drawn_target);
        score.worst_error = score.worst_error.max(error);
        score.longest_rewind = score.longest_rewind.max(now.ticks_since(seen.time()));
        Ok(())
    }
}

/// Up and to the side at 6 m/s on each axis, and back.
impl Behaviour for Shuttle {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let Some(moving) = sim.tick().checked_sub(120) else { return Ok(()) };
        let step = v(0.1, 0.1, 0.0) * if moving % 80 < 40 { 1 } else { -1 };
        sim.set_position(sim.id(), sim.pose(sim.id()).unwrap().position + step)
    }
}

/// The first player shoots and the second strafes.
pub(crate) struct Hands {
    pub(crate) is_shooting: bool,
    /// Whether the first player's aim changes on every frame, as with a mouse.
    pub(crate) is_turning: bool,
    pub(crate) strafes: [bool; 2],
    /// Whether the aim is set in `get_final_input`, and only the press in `update_input`.
    pub(crate) aims_finally: bool,
    /// Whether the first player fires on every tick.
    pub(crate) presses_always: bool,
    random: Rng,
    turn_ticks: [u64; 2],
    shot_tick: u64,
}

impl Hands {
    pub(crate) fn new() -> Self {
        let (strafes, random) = ([false, true], Rng::new(3));
        Self {
            is_shooting: false,
            is_turning: false,
            strafes,
            aims_finally: false,
            presses_always: false,
            random,
            turn_ticks: [0; 2],
            shot_tick: 0,
        }
    }
}

fn aim(input: &mut InputContext) -> Outcome {
    let place = |id| match input.is_bot() {
        true => input.world().pose(id),
        false => input.view().pose(id),
    };
    let places = Vec::from_iter(input.world().all::<Marksman>().filter_map(place));
    let [me, target, ..] = places[..] else { return Ok(()) };
    input.update(|it: &mut Trigger| {
        // Past the head, with 0.1 m to spare.
        let aside = if it.is_aimed_past { v(0.25, 0.0, 0.0) } else { Vec3::ZERO };
        (it.aim, it.drawn_target) = (target.position + aside - me.position, target.position);
    })
}

impl SessionCallbacks for Hands {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let (tick, rate) = (input.world().tick(), u64::from(input.world().game().tick_rate()));
        let Some(seat) = input.player().seat().filter(|&seat| seat < 2) else { return Ok(()) };
        if self.strafes[seat] && tick >= self.turn_ticks[seat] {
            self.turn_ticks[seat] = tick + rate * (30 + self.random.below(30)) / 100;
            input.update(|it: &mut Trigger| {
                it.walk = Axis::from_fx(if it.walk.raw() > 0 { -Fx::ONE } else { Fx::ONE });
            })?;
        }
        if seat == 0 && self.is_turning {
            input.update(|it: &mut Trigger| it.aim.x += fx(0.001))?;
        }
        if seat != 0 || !self.is_shooting {
            return Ok(());
        }
        if tick >= self.shot_tick && self.random.below(3) == 0 {
            self.shot_tick = tick + rate / 8;
            input.update(|it: &mut Trigger| {
                (it.fire, it.is_aimed_past) = (Press(true), !it.is_aimed_past)
            })?;
            return if self.aims_finally { Ok(()) } else { aim(input) };
        }
        // A flick: only the frame that fires is on target.
        input.update(|it: &mut Trigger| it.aim = if self.aims_finally { it.aim } else { Vec3::UP })
    }

    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        if self.presses_always {
            input.update(|it: &mut Trigger| it.fire = Press(true))?;
        }
        if self.aims_finally && input.player() == ANN { aim(input) } else { Ok(()) }
    }
}

pub(crate) fn range(soldier: Prefab, has_lift: bool) -> GameBuilder {
    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(v(400.0, 1.0, 400.0)).unwrap();
    level.add(&floor, at(0.0, -0.5, 0.0), Surface::default()).unwrap();
    if has_lift {
        level.add_placement(Placement::new("lift", at(0.0, 0.1, 0.0))).unwrap();
    }
    let mut game = GameBuilder::new();
    game.level(level.build()).prefab(soldier.with(Marksman, Score::default()));
    game.prefab(slab("lift", v(2.0, 0.2, 2.0)).with(Shuttle, ()));
    game.rules(
        PlayerSpawner::new(SOLDIER)
            .at(at(0.0, 0.25, 0.0))
            .at(at(0.0, 0.05, 15.0))
            .at(at(0, 1, -50)),
    );
    game
}

/// The shooter's machine is `shooter`.
pub(crate) struct Range {
    pub(crate) play: VirtualMatch<Hands>,
    pub(crate) shooter: usize,
}

impl Range {
    /// With a server, and nobody in the match.
    pub(crate) fn empty(game: &GameBuilder) -> Self {
        let world = World::new(&game.build().unwrap(), 1).unwrap();
        let play = VirtualMatch::new(world, &SessionSettings::default(), 1, Hands::new());
        Self { play: play.unwrap(), shooter: 0 }
    }

    /// With the shooter on a client that draws 144 frames a second, and the target on another.
    pub(crate) fn new(game: &GameBuilder, link: LinkSettings) -> Self {
        let mut range = Self::empty(game);
        range.shooter = range.join(1, link);
        range.play.machines_mut()[1].frame_us = SECOND / 144;
        range.join(1, link);
        range
    }

    pub(crate) fn join(&mut self, players: u32, link: LinkSettings) -> usize {
        let mut request = JoinRequest::player(&[]);
        request.players = players;
        let machine = self.play.add_client(request, link, Hands::new()).unwrap();
        self.play.run_for(3 * SECOND / 2).unwrap();
        machine
    }

    pub(crate) fn hands(&mut self) -> &mut Hands {
        &mut self.play.machines_mut()[self.shooter].callbacks
    }

    /// Shoots for some seconds, and gives the authority's count.
    pub(crate) fn shoot(&mut self, seconds: u64) -> Score {
        self.play.run_for(SECOND).unwrap();
        self.hands().is_shooting = true;
        self.play.run_for(seconds * SECOND).unwrap();
        score(self.play.machines()[0].session.verified())
    }
}

pub(crate) fn score(world: &Snapshot) -> Score {
    world.get::<Marksman>(world.all::<Marksman>().next().unwrap()).unwrap()
}

/// Every shot went where it was aimed, and met the target within a millimetre of where it was drawn.
#[track_caller]
pub(crate) fn assert_exact(score: Score, what: &str) {
    assert!(score.aimed >= 8 && score.aimed_past >= 8, "{what}: {score:?}");
    assert_eq!((score.heads, score.strays), (score.aimed, 0), "{what}: {score:?}");
    assert!(score.worst_error < fx(0.001), "{what}: {score:?}");
}
