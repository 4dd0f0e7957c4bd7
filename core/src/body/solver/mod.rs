//! The constraint solver: sequential impulses with substeps, soft constraints and relaxation.
//! <https://box2d.org/posts/2024/02/solver2d/> compares such solvers.
//!
//! Each island takes as many substeps as its loads need. Contacts are solved in coloured batches of
//! 32-bit lanes, and joints before them.

mod batch;
mod collision;
mod colouring;
mod contact;
mod geometry;
mod group;
mod impacts;
mod islands;
mod passes;
mod paths;
mod prepare;
mod rows;
mod sides;
mod stiffness;
mod warm_start;

use alloc::vec::Vec;

use lockstride_simd::Record;

use self::contact::ContactConstraint;
pub(crate) use self::contact::ContactConstraintDef;
use self::geometry::ContactGeometry;
use self::group::{Group, Problem};
use self::islands::Island;
pub(crate) use self::islands::UnionFind;
pub(crate) use self::warm_start::WarmStartImpulses;
use super::joint::{JointConstraint, JointDef, JointResult};
use super::motion::{SolverBody, StepTiming};

/// A joint takes about as long as this many contacts.
const JOINT_COST: u32 = 8;

/// The work that any tick may take, in contacts times substeps.
const SPARE_WORK: i64 = 1 << 14;

/// One tick's problem. Its memory is reused, and none of it is state.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    pub(crate) timing: StepTiming,
    pub(crate) bodies: Vec<SolverBody>,
    contacts: Vec<ContactConstraint>,
    /// By contact.
    geometries: Vec<ContactGeometry>,
    joints: Vec<JointConstraint>,
    /// How many bodies, contacts and joints there were at the last solve.
    solved: [usize; 3],
    /// In contacts times substeps: that of the tick so far, and the most that it should take.
    work: [i64; 2],
    /// By body: how far it had gone after each of the fewest substeps.
    paths: Vec<Record>,
    /// By body: whether the last solve stepped it.
    was_stepped: Vec<bool>,
    sets: UnionFind,
    /// For each body, each contact and each joint: the root of its set.
    roots: [Vec<u32>; 3],
    /// By the root of a set.
    islands: Vec<Island>,
    group: Group,
}

impl Solver {
    pub(crate) fn begin(&mut self, timing: StepTiming) {
        (self.timing, self.work) = (timing, [0; 2]);
        self.keep_bodies(0);
    }

    /// Forgets all but the first `count` bodies, and puts those back at the start of the tick.
    pub(crate) fn keep_bodies(&mut self, count: usize) {
        self.bodies.truncate(count);
        self.bodies.iter_mut().for_each(SolverBody::rewind);
        self.contacts.clear();
        self.geometries.clear();
        self.joints.clear();
        self.solved = [0; 3];
    }

    /// Returns its index.
    pub(crate) fn add_body(&mut self, body: SolverBody) -> u32 {
        self.bodies.push(body);
        self.bodies.len() as u32 - 1
    }

    /// Returns its index.
    pub(crate) fn add_joint(&mut self, def: &JointDef<'_>) -> u32 {
        self.joints.push(JointConstraint::new(def));
        self.joints.len() as u32 - 1
    }

    pub(crate) fn joint_result(&self, joint: u32) -> JointResult {
        self.joints[joint as usize].result(&self.timing)
    }

    /// Steps each island that has gained a body or a constraint since the last call, from the start
    /// of the tick.
    pub(crate) fn solve(&mut self) {
        self.find_islands();
        self.paths.resize(self.bodies.len() * self.timing.substeps as usize, Record::default());
        self.group.integrator.reset(self.bodies.len(), &self.timing);
        self.was_stepped.clear();
        self.was_stepped.resize(self.bodies.len(), false);
        // An island that proves too soft rises to a level that is still to come.
        for level in 0..=self.timing.max_level() {
            if self.islands.iter().any(|island| island.is_unsolved && island.level == level) {
                self.gather_group(level);
                let Self { timing, bodies, contacts, geometries, joints, paths, .. } = self;
                let problem = &mut Problem { timing, bodies, contacts, geometries, joints, paths };
                self.group.solve(problem, level);
                self.review_group(level);
                self.group.bodies.iter().for_each(|&body| self.was_stepped[body as usize] = true);
                let cost =
                    self.group.contacts.len() + self.group.joints.len() * JOINT_COST as usize;
                self.work[0] += cost as i64 * self.timing.at_level(level).count;
            }
        }
        self.solved = [self.bodies.len(), self.contacts.len(), self.joints.len()];
        // Each body is looked at again, whether or not it was solved.
        self.work[0] += self.bodies.len() as i64;
        if self.work[1] == 0 {
            self.work[1] = SPARE_WORK + 2 * self.work[0];
        }
    }

    /// Whether the tick is still cheap enough to be solved again.
    pub(crate) const fn can_solve_again(&self) -> bool {
        self.work[0] < self.work[1]
    }

    fn find_islands(&mut self) {
        let Self { bodies, contacts, joints, sets, roots, islands, solved, .. } = self;
        let [of_bodies, of_contacts, of_joints] = roots;
        sets.reset(bodies.len());
        join_ends(contacts.iter().map(|it| (it.bodies(), it.gives_way)), sets, of_contacts);
        let gives_way = |body: Option<u32>| body.is_some_and(|it| bodies[it as usize].gives_way());
        let ends = joints.iter().map(|it| (it.bodies(), it.bodies().map(gives_way)));
        join_ends(ends, sets, of_joints);
        of_bodies.clear();
        of_bodies.extend((0..bodies.len() as u32).map(|body| sets.root_of(body)));
        islands.clear();
        islands.resize(bodies.len(), Island::default());
        for (index, &root) in of_bodies.iter().enumerate() {
            let island = &mut islands[root as usize];
            island.body_count += 1;
            island.is_unsolved |= index >= solved[0];
        }
        let mut add = |body: &mut u32, cost: u32, level: u8, is_new: bool| {
            *body = of_bodies[*body as usize];
            let island = &mut islands[*body as usize];
            (island.cost, island.level) = (island.cost + cost, island.level.max(level));
            island.is_unsolved |= is_new;
        };
        for (index, (contact, body)) in contacts.iter().zip(of_contacts).enumerate() {
            add(body, 1, contact.demands[1].level(), index >= solved[1]);
        }
        for (index, (joint, body)) in joints.iter().zip(of_joints).enumerate() {
            add(body, JOINT_COST, joint.demands[1].level(), index >= solved[2]);
        }
        let max_level = self.timing.max_level();
        for island in islands.iter_mut().filter(|island| island.level > 0) {
            island.level = island.affordable(island.level, max_level);
        }
    }

    fn gather_group(&mut self, level: u8) {
        let Self { roots, islands, group, .. } = self;
        let lists = [&mut group.bodies, &mut group.contacts, &mut group.joints];
        for (members, roots) in lists.into_iter().zip(roots) {
            members.clear();
            for (index, &root) in (0..).zip(&*roots) {
                let island = &islands[root as usize];
                if island.is_unsolved && island.level == level {
                    members.push(index);
                }
            }
        }
    }

    /// Has each constraint choose its next level, and raises the islands that gave way too much.
    fn review_group(&mut self, level: u8) {
        let Self { timing, bodies, roots: [_, of_contacts, of_joints], islands, group, .. } = self;
        for island in islands.iter_mut().filter(|island| island.level == level) {
            island.is_unsolved = false;
        }
        let raise = |island: &mut Island, wanted: u8| {
            if wanted > island.level {
                island.level = island.affordable(wanted, timing.max_level());
                island.is_unsolved = island.level > level;
            }
        };
        for &index in &group.contacts {
            let contact = &mut self.contacts[index as usize];
            let island = &mut islands[of_contacts[index as usize] as usize];
            let geometry = &self.geometries[index as usize];
            let strain = contact.strain((geometry, bodies), (level, island.body_count), timing);
            contact.demands[1] = strain.demand(contact.demands[0], level, timing);
            raise(island, strain.urgent_level());
        }
        for &index in &group.joints {
            let joint = &mut self.joints[index as usize];
            let strain = joint.strain(level);
            joint.demands[1] = strain.demand(joint.demands[0], level, timing);
            raise(&mut islands[of_joints[index as usize] as usize], strain.urgent_level());
        }
    }

    /// After a solve: the two solver bodies that each constraint joins, and at how many points it holds
    /// them. A joint counts as three, which is enough to keep a body from toppling.
    pub(crate) fn constrained_pairs(&self) -> impl Iterator<Item = ([Option<u32>; 2], u32)> {
        let contacts = self.contacts.iter().map(|contact| {
            let loaded = contact.outcome.impulses.normal.iter().filter(|&&impulse| impulse > 0);
            (contact.bodies(), loaded.count() as u32)
        });
        contacts.chain(self.joints.iter().map(|joint| (joint.bodies(), 3)))
    }
}

/// Joins the bodies of each constraint if both give way. Lists the body whose island each constraint
/// belongs to: one that gives way, if there is one.
fn join_ends(
    constraints: impl Iterator<Item = ([Option<u32>; 2], [bool; 2])>,
    sets: &mut UnionFind,
    owners: &mut Vec<u32>,
) {
    owners.clear();
    owners.extend(constraints.map(|constraint| match constraint {
        ([Some(first), Some(second)], [true, true]) => {
            sets.join(first, second);
            first
        }
        ([Some(_), Some(second)], [false, _]) => second,
        ([first, second], _) => first.or(second).unwrap_or(0),
    }));
}
