//! The primitives around one character, and the two questions that its controller asks of them.
//!
//! Everything here is in the character's own frame, in which it stands upright.

use alloc::vec::Vec;

use super::bounds::Bounds;
use super::collider::ColliderId;
use super::frame::Frame;
use super::primitive::{Approach, Contact, Primitive, Rod, Triangle};
use super::rest::Rest;
use super::scene::{Body, Figure, Moment, Owner, Scene};
use super::tree::Shortcut;
use super::units::Point;
use super::upright::{Axis, Nearness};

/// Names a primitive until the next gather. Its order does not depend on any tree, so it breaks
/// ties: the level's own triangles by index, then the copies, which are made in order of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(u32);

impl Handle {
    const COPY: u32 = 1 << 30;
    const ROD: u32 = 1 << 31;
}

#[derive(Clone, Debug)]
pub(crate) struct Candidates {
    /// Holds everything that overlaps this.
    region: Bounds,
    /// Triangles that are used where they lie in the level.
    in_level: Vec<u32>,
    /// Copies in the character's frame. Their `collider` is an index into `owners`.
    triangles: Vec<Triangle>,
    rods: Vec<Rod>,
    owners: Vec<Owner>,
    /// Whether any of them belongs to something that can move.
    has_moving: bool,
    items: Vec<u32>,
    slots: Vec<(u64, usize)>,
    /// Triangles whose face the sphere misses, each with the most that its rim could give.
    rims: Vec<(i64, Handle)>,
}

impl Candidates {
    /// With room for dense scenes. Denser ones grow it once.
    pub(super) fn new() -> Self {
        Self {
            region: Bounds::EMPTY,
            in_level: Vec::with_capacity(2048),
            triangles: Vec::with_capacity(128),
            rods: Vec::with_capacity(64),
            owners: Vec::with_capacity(192),
            has_moving: false,
            items: Vec::with_capacity(256),
            slots: Vec::with_capacity(64),
            rims: Vec::with_capacity(1024),
        }
    }

    /// Copies the primitives that `items` names, in order.
    fn copy_items(&mut self, body: &Body<'_>, placement: &Frame) {
        self.items.sort_unstable();
        for item in self.items.drain(..) {
            let primitive = body.parts.geometry.primitive(item);
            let collider = self.owners.len() as u32;
            self.owners.push(body.owner(primitive.collider()));
            match primitive {
                Primitive::Triangle(triangle) => {
                    self.triangles.push(Triangle { collider, ..triangle.placed(placement) });
                }
                Primitive::Rod(rod) => self.rods.push(Rod { collider, ..rod.placed(placement) }),
            }
        }
    }
}

/// Which other characters are obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Company {
    All,
    /// Those that the character did not overlap at first, so that it can walk out of a pile.
    Apart,
    Only(u64),
    None,
}

/// What a character takes notice of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    /// Where moving colliders are seen, if at all.
    pub(crate) movers: Option<Moment>,
    pub(crate) company: Company,
}

impl Sight {
    pub(crate) const ALL: Self = Self { movers: Some(Moment::START), company: Company::All };
    pub(crate) const LEVEL: Self = Self { movers: None, company: Company::None };
}

/// A primitive that the character is too near.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub(crate) handle: Handle,
    pub(crate) distance: i64,
    pub(crate) contact: Contact,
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

pub(crate) struct Surroundings<'a> {
    pub(crate) scene: &'a Scene,
    level: &'a [Triangle],
    near: &'a mut Candidates,
    spare: &'a mut Candidates,
    shortcut: &'a mut Shortcut,
    /// The character's slot in the scene, which holds its figure as it was at first.
    slot: usize,
    /// `None` for the world's own.
    pub(crate) frame: Option<&'a Frame>,
    sight: Sight,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(
        scene: &'a Scene,
        [near, spare]: &'a mut [Candidates; 2],
        shortcut: &'a mut Shortcut,
        slot: usize,
        frame: Option<&'a Frame>,
    ) -> Self {
        (near.region, near.has_moving) = (Bounds::EMPTY, false);
        let level = &scene.level.0.geometry.triangles;
        Self { scene, level, near, spare, shortcut, slot, frame, sight: Sight::ALL }
    }

    pub(crate) const fn sight(&self) -> Sight {
        self.sight
    }

    pub(crate) fn set_sight(&mut self, sight: Sight) {
        self.sight = sight;
        self.near.region = Bounds::EMPTY;
    }

    /// Whether anything gathered belongs to a moving collider or a character.
    pub(crate) fn has_moving(&self) -> bool {
        self.near.has_moving
    }

    /// Whether a moving collider or another character is near `region`, without gathering.
    pub(crate) fn has_company(&self, region: &Bounds) -> bool {
        let region = self.frame.map_or(*region, |frame| frame.bounds_out(region));
        let mut is_found = false;
        self.movers_near(&region, |_| is_found = true);
        self.scene.figures_near(&region, self.figure().mask, |slot| is_found |= slot != self.slot);
        is_found
    }

    /// Makes sure that everything in `region` is gathered. Handles from before may be void.
    #[inline]
    pub(crate) fn cover(&mut self, region: &Bounds) {
        if !self.near.region.contains(region) {
            self.gather(region);
        }
    }

    /// Asks about some other region, leaving handles from before valid.
    pub(crate) fn aside<T>(&mut self, region: &Bounds, ask: impl FnOnce(&mut Self) -> T) -> T {
        if self.near.region.contains(region) {
            return ask(self);
        }
        core::mem::swap(&mut self.near, &mut self.spare);
        self.gather(region);
        let answer = ask(self);
        core::mem::swap(&mut self.near, &mut self.spare);
        answer
    }

    pub(crate) fn figure(&self) -> &'a Figure {
        &self.scene.figures[self.slot]
    }

    fn placement_of(&self, frame: &Frame) -> Frame {
        self.frame.map_or(*frame, |own| own.frame_in(frame))
    }

    fn gather(&mut self, region: &Bounds) {
        let near = &mut *self.near;
        near.region = *region;
        near.in_level.clear();
        near.triangles.clear();
        near.rods.clear();
        near.owners.clear();
        let in_world = self.frame.map_or(*region, |frame| frame.bounds_out(region));
        self.gather_level(&in_world);
        let static_count = self.near.owners.len();
        if let Some(moment) = self.sight.movers.filter(|_| self.scene.movers.len() > 0) {
            self.gather_movers(&in_world, moment);
        }
        if self.sight.company != Company::None {
            self.gather_characters(&in_world);
        }
        self.near.has_moving = self.near.owners.len() > static_count;
    }

    fn gather_level(&mut self, region: &Bounds) {
        let (body, mask) = (self.scene.level_body(), self.figure().mask);
        let (geometry, near) = (&body.parts.geometry, &mut *self.near);
        let usable_in_place = if self.frame.is_some() { 0 } else { self.level.len() as u32 };
        let has_all = body.has_all(mask);
        geometry.tree.overlapping_near(region, self.shortcut, |item| {
            if has_all || body.has(geometry.primitive(item).collider(), mask) {
                if item < usable_in_place {
                    near.in_level.push(item)
                } else {
                    near.items.push(item)
                }
            }
        });
        if !near.items.is_empty() {
            let placement = self.placement_of(&Frame::IDENTITY);
            self.near.copy_items(&body, &placement);
        }
    }

    /// Visits the blocking movers near a region of the world, in no particular order.
    pub(crate) fn movers_near(&self, region: &Bounds, mut visit: impl FnMut(usize)) {
        let (movers, own_id) = (&self.scene.movers, self.scene.figures.id(self.slot));
        movers.overlapping(region, |slot| {
            if movers[slot].blocks(self.figure().mask) && movers.id(slot) != own_id {
                visit(slot);
            }
        });
    }

    fn gather_movers(&mut self, region: &Bounds, moment: Moment) {
        let (scene, mask) = (self.scene, self.figure().mask);
        let mut slots = core::mem::take(&mut self.near.slots);
        self.movers_near(region, |slot| slots.push((scene.movers.id(slot), slot)));
        slots.sort_unstable();
        for (_, slot) in slots.drain(..) {
            let body = scene.mover_body(slot, moment);
            let geometry = &body.parts.geometry;
            geometry.tree.overlapping(&body.frame.bounds_in(region), |item| {
                if body.has(geometry.primitive(item).collider(), mask) {
                    self.near.items.push(item);
                }
            });
            let placement = self.placement_of(&body.frame);
            self.near.copy_items(&body, &placement);
        }
        self.near.slots = slots;
    }

    fn gather_characters(&mut self, region: &Bounds) {
        let (scene, own, near) = (self.scene, self.figure(), &mut *self.near);
        scene.figures_near(region, own.mask, |slot| {
            let (other, id) = (&scene.figures[slot], scene.figures.id(slot));
            let is_seen = || match self.sight.company {
                Company::Apart => other.gap_to(own) >= 0,
                Company::Only(only) => id == only,
                _ => true,
            };
            if slot != self.slot && own.meets(other) && is_seen() {
                near.slots.push((id, slot));
            }
        });
        near.slots.sort_unstable();
        for (_, slot) in near.slots.drain(..) {
            let Figure { rod, skin, .. } = scene.figures[slot];
            near.rods.push(Rod {
                axis: self.frame.map_or(rod.axis, |frame| rod.axis.seen_from(frame)),
                // Both keep the thicker skin, so neither stops where the other would be pushed.
                radius: rod.radius + (skin - own.skin).max(0),
                collider: near.owners.len() as u32,
            });
            near.owners.push(scene.figure_owner(slot));
        }
    }

    pub(crate) fn primitive(&self, Handle(handle): Handle) -> Primitive<'_> {
        if handle < Handle::COPY {
            Primitive::Triangle(&self.level[handle as usize])
        } else if handle < Handle::ROD {
            Primitive::Triangle(&self.near.triangles[(handle - Handle::COPY) as usize])
        } else {
            Primitive::Rod(&self.near.rods[(handle - Handle::ROD) as usize])
        }
    }

    pub(crate) fn owner(&self, handle: Handle) -> Owner {
        let collider = self.primitive(handle).collider();
        if handle.0 < Handle::COPY {
            self.scene.level_body().owner(collider)
        } else {
            self.near.owners[collider as usize]
        }
    }

    #[inline]
    fn each_triangle(&self, mut visit: impl FnMut(Handle, &Triangle)) {
        for &index in &self.near.in_level {
            visit(Handle(index), &self.level[index as usize]);
        }
        for (handle, triangle) in (Handle::COPY..).zip(&self.near.triangles) {
            visit(Handle(handle), triangle);
        }
    }

    fn rods(&self) -> impl Iterator<Item = (Handle, &Rod)> {
        (Handle::ROD..).map(Handle).zip(&self.near.rods)
    }

    /// The primitive nearest to the axis, if any is nearer than `reach`.
    pub(crate) fn deepest(&self, axis: &Axis, reach: i64) -> Option<Touch> {
        let mut best: Option<(Handle, Nearness)> = None;
        let mut offer = |handle: Handle, found: Option<Nearness>| {
            if let Some(new) = found
                && best.is_none_or(|(other, old)| (new.distance, handle) < (old.distance, other))
            {
                best = Some((handle, new));
            }
        };
        self.each_triangle(|handle, triangle| offer(handle, triangle.near(axis, reach)));
        self.rods().for_each(|(handle, rod)| offer(handle, rod.near(axis, reach)));
        best.map(|(handle, nearness)| {
            let Approach { distance, contact } = nearness.approach();
            Touch { handle, distance, contact }
        })
    }

    /// The highest rest in `range` that `accept` takes, for a sphere over or under `centre`.
    pub(crate) fn highest_rest(
        &mut self,
        centre: Point,
        radius: i64,
        range: RestRange,
        accept: impl Fn(&Rest) -> bool,
    ) -> Option<(Handle, Rest)> {
        let rank =
            |handle, rest: &Rest| (rest.height, rest.contact.on_face, core::cmp::Reverse(handle));
        let mut best: Option<(Handle, Rest)> = None;
        let offer = |best: &mut Option<(Handle, Rest)>, handle: Handle, new: Rest| {
            let is_higher = best.is_none_or(|(other, old)| rank(handle, &new) > rank(other, &old));
            if is_higher && new.height >= range.lowest && accept(&new) {
                *best = Some((handle, new));
            }
        };
        // Faces first: they take no square root, and on flat ground no rim can beat them.
        let mut rims = core::mem::take(&mut self.near.rims);
        self.each_triangle(|handle, triangle| {
            if triangle.normal.y() < range.least_normal_y || triangle.bottom > range.highest_point {
                return;
            }
            let bound = triangle.plane_rest(centre, radius);
            if bound < best.map_or(range.lowest, |(_, rest)| rest.height) {
                return;
            }
            match triangle.face_rest(centre.with_y(bound), radius) {
                Some(rest) => offer(&mut best, handle, rest),
                None => rims.push((bound, handle)),
            }
        });
        for (bound, handle) in rims.drain(..) {
            let could_win =
                |(_, old): (_, Rest)| bound >= old.height + i64::from(old.contact.on_face);
            if best.is_none_or(could_win)
                && let Primitive::Triangle(triangle) = self.primitive(handle)
                && let Some(rest) = triangle.rim_rest(centre.with_y(bound), radius)
            {
                offer(&mut best, handle, rest);
            }
        }
        self.near.rims = rims;
        for (handle, rod) in self.rods() {
            if let Some(rest) = rod.rest(centre, radius) {
                offer(&mut best, handle, rest);
            }
        }
        best
    }

    /// The longest of the ways out of the solids that the axis is inside.
    pub(crate) fn solid_exit(&self, axis: &Axis, in_level: bool) -> Option<Approach> {
        let ends = [axis.bottom, axis.bottom.raised(axis.length)];
        let [start, end] = ends.map(|end| self.frame.map_or(end, |frame| frame.point_out(end)));
        let mut worst: Option<((i64, ColliderId, u32), Approach)> = None;
        let mut search = |body: Body<'_>| {
            let (start, end) = (body.frame.point_in(start), body.frame.point_in(end));
            body.solid_exits(start, end, self.figure().mask, |collider, mut exit| {
                let rank = (exit.distance, body.owner(collider).id, collider);
                if worst.is_none_or(|(worst, ..)| rank < worst) {
                    let placement = self.placement_of(&body.frame);
                    exit.contact.point = placement.point_out(exit.contact.point);
                    exit.contact.normal = placement.unit_out(exit.contact.normal);
                    worst = Some((rank, exit));
                }
            });
        };
        if in_level {
            search(self.scene.level_body());
        }
        if let Some(moment) = self.sight.movers {
            let region = Bounds::of_line(start, end, 0);
            self.movers_near(&region, |slot| search(self.scene.mover_body(slot, moment)));
        }
        worst.map(|(_, exit)| exit)
    }
}
