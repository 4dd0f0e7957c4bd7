//! The primitives gathered around one character, and the two questions that its controller asks.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::bounds::Region;
use super::frame::Frame;
use super::placed::Placed;
use super::primitive::{Approach, Contact, Primitive, Rod, Triangle};
use super::rest::Rest;
use super::scene::{Body, Owner};
use super::units::Point;
use super::upright::{Axis, Nearness};

/// More than any distance is off by. Pruning leaves this margin, so it cannot change an answer.
const ROUNDING: i64 = 32;

/// Names a primitive until the next gather. Its order does not depend on any tree, so it breaks
/// ties: the level's own triangles by index, then the copies, which are made in order of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(pub(super) u32);

impl Handle {
    const NONE: Self = Self(u32::MAX);
    const FIRST_COPY: u32 = 1 << 30;
    const FIRST_ROD: u32 = 1 << 31;

    pub(super) const fn is_copy(self) -> bool {
        self.0 >= Self::FIRST_COPY
    }
}

/// A primitive that the character is too near.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub(crate) handle: Handle,
    pub(crate) distance: i64,
    pub(crate) contact: Contact,
}

impl Touch {
    pub(crate) const fn approach(&self) -> Approach {
        Approach { distance: self.distance, contact: self.contact }
    }
}

/// Where to look for a rest height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RestRange {
    /// Of the sphere's centre.
    pub(crate) lowest: i64,
    /// Triangles that lie wholly above this are left out.
    pub(crate) highest_point: i64,
    /// Triangles whose normal rises less than this are left out.
    pub(crate) least_normal_y: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Candidates {
    /// Holds everything that overlaps this.
    pub(super) region: Region,
    /// The triangles: those that are used where they lie in the level, and the copies.
    pub(super) listed: Vec<Handle>,
    /// Copies in the character's frame. Their `collider` is an index into `owners`.
    copies: Vec<Triangle>,
    placed: Placed,
    rods: Vec<Rod>,
    pub(super) owners: Vec<Owner>,
    /// The sphere, as centre and radius, that the last rest query found a place for.
    seated: Option<(Point, i64)>,
    /// The triangles that the same query did not show to be under that sphere.
    suspects: Vec<Handle>,
    /// Triangles whose face the sphere misses, each with the most that its rim could give.
    rims: Vec<(i64, Handle)>,
    /// For gathering: items of one tree, and things by id.
    pub(super) items: Vec<u32>,
    pub(super) slots: Vec<(u64, usize)>,
    /// Whether anything gathered belongs to something that can move.
    pub(super) has_moving: bool,
}

/// The best rest so far. A face wins a tie with a rim, and then the lower handle.
struct Highest<F> {
    found: Option<(Handle, Rest)>,
    /// What a rest must reach to be worth working out.
    least: i64,
    /// The handle of the best rest if that is on a face.
    face: Handle,
    accept: F,
}

impl<F: Fn(&Rest) -> bool> Highest<F> {
    /// False if the rest is higher than the best and not acceptable.
    fn offer(&mut self, handle: Handle, new: Rest) -> bool {
        let rank = |handle, rest: &Rest| (rest.height, rest.contact.on_face, Reverse(handle));
        if new.height < self.least
            || self.found.is_some_and(|(other, old)| rank(other, &old) > rank(handle, &new))
        {
            return true;
        }
        let is_accepted = (self.accept)(&new);
        if is_accepted {
            (self.found, self.least) = (Some((handle, new)), new.height);
            self.face = if new.contact.on_face { handle } else { Handle::NONE };
        }
        is_accepted
    }

    /// The least height with which a triangle's face could win.
    fn least_for(&self, handle: Handle) -> i64 {
        self.least + i64::from(self.face < handle)
    }

    fn least_for_rim(&self) -> i64 {
        self.least + i64::from(self.face != Handle::NONE)
    }
}

#[inline(always)]
fn triangle_of<'a>(level: &'a [Triangle], copies: &'a [Triangle], handle: Handle) -> &'a Triangle {
    level
        .get(handle.0 as usize)
        .unwrap_or_else(|| &copies[(handle.0 - Handle::FIRST_COPY) as usize])
}

impl Candidates {
    /// With room for dense scenes. Denser ones grow it once.
    pub(super) fn new() -> Self {
        Self {
            region: Region::EMPTY,
            listed: Vec::with_capacity(2048),
            copies: Vec::with_capacity(128),
            placed: Placed::new(),
            rods: Vec::with_capacity(64),
            owners: Vec::with_capacity(192),
            seated: None,
            suspects: Vec::with_capacity(2048),
            rims: Vec::with_capacity(1024),
            items: Vec::with_capacity(256),
            slots: Vec::with_capacity(64),
            has_moving: false,
        }
    }

    pub(super) fn start(&mut self, region: &Region) {
        (self.region, self.seated) = (*region, None);
        self.listed.clear();
        self.copies.clear();
        self.rods.clear();
        self.owners.clear();
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.rods.is_empty()
    }

    /// Copies the primitives that `items` names, in order.
    pub(super) fn copy_items(&mut self, body: &Body<'_>, placement: &Frame) {
        self.items.sort_unstable();
        for item in self.items.drain(..) {
            let primitive = body.parts.geometry.primitive(item);
            let collider = self.owners.len() as u32;
            self.owners.push(body.owner(primitive.collider()));
            match primitive {
                Primitive::Triangle(triangle) => {
                    self.listed.push(Handle(Handle::FIRST_COPY + self.copies.len() as u32));
                    let placed = self.placed.get((body.parts.hash, item, *placement), triangle);
                    let index = self.copies.len();
                    self.copies.push(*placed);
                    self.copies[index].collider = collider;
                }
                Primitive::Rod(rod) => self.rods.push(Rod { collider, ..rod.placed(placement) }),
            }
        }
    }

    pub(super) fn add_rod(&mut self, rod: Rod, owner: Owner) {
        self.rods.push(Rod { collider: self.owners.len() as u32, ..rod });
        self.owners.push(owner);
    }

    pub(super) fn primitive<'a>(&'a self, level: &'a [Triangle], handle: Handle) -> Primitive<'a> {
        match handle.0.checked_sub(Handle::FIRST_ROD) {
            None => Primitive::Triangle(triangle_of(level, &self.copies, handle)),
            Some(rod) => Primitive::Rod(&self.rods[rod as usize]),
        }
    }

    /// The primitive nearest to the axis, if any is nearer than `reach`.
    pub(super) fn deepest(&self, level: &[Triangle], axis: &Axis, reach: i64) -> Option<Touch> {
        let is_seated = self
            .seated
            .is_some_and(|(centre, radius)| centre == axis.bottom && reach <= radius - ROUNDING);
        let mut best: Option<(Handle, Nearness)> = None;
        let mut offer = |handle: Handle, new: Nearness| {
            if best.is_none_or(|(other, old)| (new.distance, handle) < (old.distance, other)) {
                best = Some((handle, new));
            }
        };
        let mut narrowed = reach;
        for &handle in if is_seated { &self.suspects } else { &self.listed } {
            if let Some(nearness) = triangle_of(level, &self.copies, handle).near(axis, narrowed) {
                narrowed = narrowed.min(nearness.distance.max(0) + ROUNDING);
                offer(handle, nearness);
            }
        }
        for (handle, rod) in (Handle::FIRST_ROD..).zip(&self.rods) {
            if let Some(nearness) = rod.near(axis, reach) {
                offer(Handle(handle), nearness);
            }
        }
        best.map(|(handle, nearness)| {
            let Approach { distance, contact } = nearness.approach();
            Touch { handle, distance, contact }
        })
    }

    /// The highest rest in `range` that `accept` takes, for a sphere over or under `centre`.
    pub(super) fn highest_rest(
        &mut self,
        level: &[Triangle],
        (centre, radius): (Point, i64),
        range: RestRange,
        accept: impl Fn(&Rest) -> bool,
    ) -> Option<(Handle, Rest)> {
        let mut highest = Highest { found: None, least: range.lowest, face: Handle::NONE, accept };
        self.suspects.clear();
        self.rims.clear();
        // Faces first: they take no square root, and on flat ground no rim can beat them.
        for &handle in &self.listed {
            let triangle = triangle_of(level, &self.copies, handle);
            if triangle.normal.y() < range.least_normal_y || triangle.bottom > range.highest_point {
                self.suspects.push(handle);
                continue;
            }
            let on_plane = centre.with_y(triangle.plane_rest(centre, radius));
            if on_plane.y < highest.least_for(handle) {
                continue;
            }
            match triangle.rim_bound(on_plane, radius) {
                Some(bound) if bound >= highest.least => self.rims.push((bound, handle)),
                None if !highest.offer(handle, triangle.face_rest(on_plane, radius)) => {
                    self.suspects.push(handle)
                }
                _ => {}
            }
        }
        for &(bound, handle) in &self.rims {
            if bound >= highest.least_for_rim()
                && let Some(rest) =
                    triangle_of(level, &self.copies, handle).rim_rest(centre.with_y(bound), radius)
                && !highest.offer(handle, rest)
            {
                self.suspects.push(handle);
            }
        }
        for (handle, rod) in (Handle::FIRST_ROD..).zip(&self.rods) {
            if let Some(rest) = rod.rest(centre, radius) {
                highest.offer(Handle(handle), rest);
            }
        }
        self.seated = highest.found.map(|(_, rest)| (centre.with_y(rest.height), radius));
        highest.found
    }
}
