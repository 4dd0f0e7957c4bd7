//! A character in mid-move: its state in the narrow phase's formats, with its queries.
//!
//! The steps of a move are methods on [`CharacterMover`], each in a file of its own. They all work
//! in the character's frame, in which up is +y.

use alloc::vec::Vec;

use super::ground_rules::Support;
use crate::character::dimensions::Dimensions;
use crate::character::report::{CollisionFlags, Ground, Moved};
use crate::character::state::Character;
use crate::collision::{
    CharacterProxy, CharacterQuery, Contact, Handle, Hit, MoveOutput, MoveTrace, Owner,
    Penetration, Space, VerticalSegment,
};
use crate::math::Transform;
use crate::math::units::{ONE, Point, Unit, WORLD_EDGE, length_of, metres_of};
use crate::math::{Fx, Vec3};

pub(in crate::character) struct CharacterMover<'a> {
    pub(in crate::character) query: CharacterQuery<'a>,
    pub(in crate::character) dimensions: Dimensions,
    /// The centre of the lower cap.
    pub(in crate::character) centre: Point,
    pub(in crate::character) support: Option<Support>,
    pub(in crate::character) flags: CollisionFlags,
    /// Whether the character is known to be clear of the level, and its support to be there.
    pub(super) is_settled: bool,
    /// The height of `centre` over the character's position.
    centre_offset: i64,
    pub(super) hits: &'a mut Vec<Hit>,
    pub(super) trace: &'a mut MoveTrace,
}

/// Hits on one collider whose normals differ by less on every axis are one hit.
const SAME_NORMAL: Fx = Fx::from_ratio(1, 100);

impl Character {
    /// Has `act` move the character, then stores the outcome in the character and in the space.
    #[inline]
    pub(in crate::character) fn with_mover<T>(
        &mut self,
        space: &mut Space,
        act: impl FnOnce(&mut CharacterMover<'_>, &mut Self) -> T,
    ) -> T {
        let slot = self.slot_in(space);
        self.with_mover_in_slot(space, slot, act)
    }

    #[inline(always)]
    pub(in crate::character) fn slot_in(&self, space: &mut Space) -> usize {
        let slot = space.character_slot(self.id);
        slot.unwrap_or_else(|| space.set_character(self.id, self.proxy()))
    }

    #[inline(never)]
    pub(super) fn proxy(&self) -> CharacterProxy {
        Dimensions::of(self).proxy(self)
    }

    #[inline]
    pub(super) fn with_mover_in_slot<T>(
        &mut self,
        space: &mut Space,
        slot: usize,
        act: impl FnOnce(&mut CharacterMover<'_>, &mut Self) -> T,
    ) -> T {
        let dimensions = Dimensions::of(self);
        let proxy = dimensions.proxy(self);
        let level_stamp = space.level_stamp();
        let may_meet_one_sided = space.may_have_one_sided() | (self.one_sided != 0);
        let is_tilted = self.is_sphere != 0 && self.up != Vec3::UP;
        let start = proxy.centre;
        let transform =
            is_tilted.then(|| Transform::with_up(start, Unit::of(self.up).unwrap_or(Unit::UP)));
        let (query, MoveOutput { hits, trace }) =
            space.character_query(slot, &proxy, transform.as_ref());
        let mut mover = CharacterMover {
            query,
            dimensions,
            centre: if is_tilted { Point::ZERO } else { start },
            support: self.support(transform.as_ref()),
            flags: CollisionFlags::NONE,
            is_settled: self.settled_level_stamp == level_stamp,
            centre_offset: dimensions.centre_offset(self),
            hits,
            trace,
        };
        if may_meet_one_sided {
            mover.begin_one_sided(self.one_sided);
        }
        let outcome = act(&mut mover, self);
        if may_meet_one_sided {
            self.one_sided = mover.end_one_sided();
        }
        let (centre, length) = (mover.in_world(mover.centre), mover.dimensions.length);
        self.position = centre.raised(-mover.centre_offset).metres();
        self.settled_level_stamp = if mover.is_settled { level_stamp } else { 0 };
        self.set_support(mover.support, transform.as_ref());
        space.move_character(slot, CharacterProxy { centre, length, ..proxy });
        outcome
    }

    #[inline(always)]
    pub(in crate::character) fn support(&self, transform: Option<&Transform>) -> Option<Support> {
        let owner = Owner { id: self.ground_collider()?, tag: self.ground_tag };
        let normal = Unit::from_array(
            self.ground_normal.to_array().map(|each| (each.raw() >> 2).clamp(-ONE, ONE)),
        );
        Some(Support {
            is_walkable: self.is_grounded(),
            owner,
            normal: transform.map_or(normal, |transform| transform.unit_in(normal)),
            is_face: self.is_on_face != 0,
            step_base: self.step_base(),
        })
    }

    #[inline(always)]
    pub(super) fn step_base(&self) -> i64 {
        length_of(self.step_base).clamp(-WORLD_EDGE, WORLD_EDGE)
    }

    #[inline(always)]
    pub(super) fn set_support(&mut self, support: Option<Support>, transform: Option<&Transform>) {
        let Some(Support { is_walkable, owner, normal, is_face, step_base }) = support else {
            return self.leave_ground();
        };
        self.ground = if is_walkable { Ground::Walkable } else { Ground::Steep } as u8;
        self.set_ground_collider(owner.id);
        self.ground_tag = owner.tag;
        self.ground_normal =
            transform.map_or(normal, |transform| transform.unit_out(normal)).vector();
        (self.is_on_face, self.step_base) = (is_face.into(), metres_of(step_base));
    }
}

impl CharacterMover<'_> {
    /// The character's support, if that is walkable.
    #[inline(always)]
    pub(super) fn ground(&self) -> Option<&Support> {
        self.support.as_ref().filter(|support| support.is_walkable)
    }

    pub(in crate::character) fn in_world(&self, point: Point) -> Point {
        self.query.transform.map_or(point, |transform| transform.point_out(point))
    }

    /// Takes an offset from the world into the character's frame.
    pub(in crate::character) fn local_offset(&self, offset: Point) -> Point {
        self.query.transform.map_or(offset, |transform| transform.offset_in(offset))
    }

    /// The character's position, in the world, if its lower cap were at `centre`.
    pub(in crate::character) fn position_at(&self, centre: Point) -> Point {
        self.in_world(centre).raised(-self.centre_offset)
    }

    #[inline(always)]
    pub(super) const fn axis_at(&self, centre: Point) -> VerticalSegment {
        VerticalSegment { bottom: centre, length: self.dimensions.length }
    }

    /// What the capsule would be deepest in at `centre`. `None` means that the pose is clear.
    #[inline(always)]
    pub(super) fn obstacle_at(&mut self, centre: Point) -> Option<Penetration> {
        self.query.deepest_penetration(&self.axis_at(centre), self.dimensions.clear_distance())
    }

    /// Takes a pose that was found clear, unless it is outside the world.
    #[inline(always)]
    pub(super) fn commit(&mut self, centre: Point, support: Option<Support>) -> bool {
        let is_inside = self.position_at(centre).is_in_world();
        if is_inside {
            (self.centre, self.support) = (centre, support);
        } else {
            self.flags |= CollisionFlags::WORLD_EDGE;
        }
        is_inside
    }

    /// Sets `flag`, and adds a hit to the move's list unless a like one is there.
    pub(super) fn report(&mut self, handle: Handle, contact: &Contact, flag: CollisionFlags) {
        self.flags |= flag;
        let owner = self.query.owner(handle);
        let hit = match self.query.transform {
            Some(transform) => Hit::new(owner, transform, contact, 0),
            None => Hit::in_world(owner, contact, 0),
        };
        let is_same = |other: &Hit| {
            let apart = (other.normal - hit.normal).abs().to_array();
            other.collider == hit.collider && apart.iter().all(|&each| each < SAME_NORMAL)
        };
        if self.hits.len() < Moved::MAX_HITS && !self.hits.iter().any(is_same) {
            self.hits.push(hit);
        }
    }
}
