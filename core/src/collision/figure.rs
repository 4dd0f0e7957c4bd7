//! Characters, as other characters and queries meet them.

use alloc::vec::Vec;

use super::bounds::Bounds;
use super::collider::ColliderId;
use super::level::Surface;
use super::primitive::{Primitive, Rod};
use super::scene::{Moment, Owner, Scene};
use super::units::{METRE, Point};

/// The broad phase holds a box this much larger, so that most moves need not tell it.
const LEEWAY: i64 = METRE / 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    /// The centre of the lower cap.
    pub(crate) centre: Point,
    pub(crate) length: i64,
    pub(crate) radius: i64,
    pub(crate) skin: i64,
    pub(crate) surface: Surface,
    /// The layers that block it.
    pub(crate) mask: u32,
}

/// A figure in the broad phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listed {
    figure: Figure,
    /// Its centre when the broad phase was last told.
    anchor: Point,
}

impl Figure {
    /// Always mutual, or one could walk into the other and shove it.
    pub(crate) const fn meets(&self, other: &Self) -> bool {
        self.surface.is_in(other.mask) && other.surface.is_in(self.mask)
    }

    /// Whether it is high enough that the two could touch only within about 45 degrees of the top.
    pub(crate) const fn is_on_top_of(&self, other: &Self) -> bool {
        self.centre.y - other.centre.y - other.length >= (self.radius + other.radius) * 7 / 10
    }

    pub(crate) fn rod(&self) -> Rod {
        Rod::upright(self.centre, self.length, self.radius)
    }

    /// Between the two surfaces, skins aside.
    pub(crate) fn gap_to(&self, other: &Self) -> i64 {
        Primitive::Rod(&other.rod()).approach(&self.rod().axis).distance - self.radius
    }

    pub(crate) fn bounds(&self, margin: i64) -> Bounds {
        let reach = Point::splat(self.radius + self.skin + margin);
        Bounds::between(self.centre - reach, self.centre.raised(self.length) + reach)
    }
}

impl Scene {
    pub(crate) fn figure(&self, slot: usize) -> &Figure {
        &self.figures[slot].figure
    }

    pub(crate) fn figure_owner(&self, slot: usize) -> Owner {
        Owner {
            id: ColliderId::Character(self.figures.id(slot)),
            tag: self.figure(slot).surface.tag,
        }
    }

    /// Visits the slots of the characters on a layer in `mask` whose boxes overlap `bounds`, in no
    /// particular order.
    #[inline]
    pub(crate) fn figures_near(&self, bounds: &Bounds, mask: u32, mut visit: impl FnMut(usize)) {
        if self.figure_layers & mask != 0 {
            self.figures.overlapping(bounds, |slot| {
                let figure = self.figure(slot);
                if figure.surface.is_in(mask) && figure.bounds(0).overlaps(bounds) {
                    visit(slot);
                }
            });
        }
    }

    /// Adds or replaces a figure, and returns its slot.
    pub(crate) fn set_figure(&mut self, id: u64, figure: Figure) -> usize {
        self.figure_layers |= 1 << (figure.surface.layer % 32);
        self.figures.set(id, Listed { figure, anchor: figure.centre }, figure.bounds(LEEWAY))
    }

    #[inline(always)]
    pub(crate) fn move_figure(&mut self, slot: usize, figure: Figure) {
        self.figure_layers |= 1 << (figure.surface.layer % 32);
        let listed = &mut self.figures[slot];
        let old = core::mem::replace(&mut listed.figure, figure);
        let has_grown =
            figure.length > old.length || figure.radius + figure.skin > old.radius + old.skin;
        if has_grown || !(figure.centre - listed.anchor).is_within(LEEWAY) {
            listed.anchor = figure.centre;
            self.figures.set_bounds(slot, figure.bounds(LEEWAY));
        }
    }

    /// Replaces `triggers` with the ids of those that a character overlaps, in order.
    pub(crate) fn triggers_touching(&self, id: u64, figure: &Figure, triggers: &mut Vec<u64>) {
        triggers.clear();
        self.movers.overlapping(&figure.bounds(0), |slot| {
            let (mover, trigger) = (&self.movers[slot], self.movers.id(slot));
            if mover.is_enabled && mover.collider.is_trigger() && trigger != id {
                let mut is_touched = false;
                let body = self.mover_body(slot, Moment::START);
                body.overlaps(&figure.rod().axis, figure.radius, figure.mask, |_| {
                    is_touched = true
                });
                triggers.extend(is_touched.then_some(trigger));
            }
        });
        triggers.sort_unstable();
    }
}
