//! A body that takes part in the step.

use super::context::StepContext;
use super::manifold_cache::{Snapped, SnappedBodies};
use crate::body::{
    Body, Displacement, Extent, PlacedBody, RelativeSweep, Rotation, SPECULATIVE_DISTANCE, Snap,
    SolverBody,
};
use crate::collision::{QuantizedAabb, Surface};
use crate::math::units::{Point, times};
use crate::schema::ObjectId;
use crate::world::state::{Entry, Snapshot};

pub(super) struct AwakeBody {
    /// Of its object, in the store.
    pub(super) index: u32,
    pub(super) entry: Entry,
    pub(super) placed: PlacedBody,
    pub(super) rotation: Rotation,
    /// Where it would go with nothing in the way.
    pub(super) travel: Point,
    /// How far its surface might stray from that, in steps of 2^-24 m.
    pub(super) sweep_margin: i64,
    /// Swept along its travel.
    pub(super) aabb: QuantizedAabb,
    /// If it is slow.
    pub(super) snapped: Option<Snapped>,
    pub(super) surface: Surface,
    pub(super) mask: u32,
    /// In steps of 2^-24, as are the restitution and the rolling resistance.
    pub(super) friction: i64,
    pub(super) restitution: i64,
    /// In steps of 2^-24 m/s.
    pub(super) bounce_threshold: i64,
    pub(super) rolling_resistance: i64,
    /// Whether it has a contact or a joint.
    pub(super) is_constrained: bool,
    /// At how many points those bear a load.
    pub(super) support_points: u32,
    /// Whether something that moves of its own accord is at it, so that it may not sleep.
    pub(super) must_stay_awake: bool,
    /// Whether it is so deep in static geometry that even a short move needs CCD.
    pub(super) is_squeezed: bool,
}

/// A straight part of a body's path through the tick.
pub(super) struct Leg {
    /// Where the leg starts, but turned as at its end.
    pub(super) placed: PlacedBody,
    /// From the body's pose at the start of the tick to that one.
    pub(super) elapsed: Displacement,
    pub(super) travel: Point,
}

impl Leg {
    pub(super) fn at_rest(placed: PlacedBody) -> Self {
        Self { placed, elapsed: Displacement::default(), travel: Point::ZERO }
    }

    pub(super) fn aabb(&self) -> QuantizedAabb {
        self.placed.swept_aabb(self.travel, 0)
    }
}

impl AwakeBody {
    /// Also gives the solver the body. `None` if the object has none.
    pub(super) fn new(
        step: &mut StepContext<'_>,
        grid: &mut SnappedBodies,
        index: u32,
    ) -> Option<Self> {
        let entry = step.state.objects.entries[index as usize];
        step.state.objects.prefetch_after(index as usize);
        let (body, part) = step.state.body_of(entry)?;
        let (geometry, header) =
            (step.state.geometry_of(entry, (body, part)), step.state.objects.header(entry));
        let (placed, rotation) = PlacedBody::new(body, geometry, &header.pose);
        let solver_body =
            SolverBody::of(body, Extent::of(&placed.shape), &placed.axes, &step.timing);
        let travel = solver_body.free_travel(&step.timing);
        let sweep_margin = solver_body.sweep_margin(&step.timing);
        let (real, sweep) = ((&placed, rotation), (travel, sweep_margin));
        let snapped = Snap::of(real, (&solver_body, &step.timing), sweep)
            .and_then(|snap| grid.snap(step, (index, body.mask()), real, snap));
        let swept = || placed.swept_aabb(travel, sweep_margin + SPECULATIVE_DISTANCE / 2);
        step.solver.add_body(solver_body);
        Some(Self {
            index,
            entry,
            aabb: snapped.map_or_else(swept, |it| it.1),
            snapped: snapped.map(|it| it.0),
            placed,
            rotation,
            travel,
            sweep_margin,
            surface: part.surface,
            mask: body.mask(),
            friction: body.friction(),
            restitution: body.restitution(),
            bounce_threshold: body.bounce_threshold(),
            rolling_resistance: body.rolling_resistance(),
            is_constrained: false,
            support_points: 0,
            must_stay_awake: false,
            is_squeezed: false,
        })
    }

    /// From a shift to a later displacement.
    pub(super) fn leg(&self, from: Point, to: &Displacement) -> Leg {
        Leg {
            placed: self.placed.moved(from, to.turn()),
            elapsed: Displacement { shift: from, angle: to.angle },
            travel: to.shift - from,
        }
    }

    /// Of the path that it is on, between two shares of the tick in steps of 2^-30.
    pub(super) fn predicted_leg(&self, times_of: [i64; 2]) -> Leg {
        let [from, shift] = times_of.map(|time| self.travel.map(|each| times(each, time)));
        self.leg(from, &Displacement { shift, angle: Point::ZERO })
    }

    /// Against something that stands still.
    pub(super) fn sweep(&self) -> RelativeSweep {
        let margin = self.sweep_margin + SPECULATIVE_DISTANCE;
        RelativeSweep { travel: self.travel, margin, slop: self.placed.shape.slop() }
    }

    /// Whether it could touch a sleeping one along a leg of its path.
    pub(super) fn meets_sleeper(
        &self,
        step: &StepContext<'_>,
        (leg, id): (&Leg, ObjectId),
        sweep: &RelativeSweep,
    ) -> bool {
        let state = &*step.state;
        let Some(entry) = state.find_live(id) else { return false };
        state.body_of(entry).is_some_and(|(body, part)| {
            self.collides_with(part.surface, body.mask())
                && !self.ignores(state, id)
                && state.placed_body(entry).is_some_and(|(it, _)| leg.placed.touches(&it, sweep))
        })
    }

    /// Whether a joint keeps it from colliding with that object.
    #[inline]
    pub(super) fn ignores(&self, state: &Snapshot, other: ObjectId) -> bool {
        state.is_collision_ignored(self.entry.id, other)
    }

    /// The same for an obstacle, which may be a culled body with a mask of its own.
    pub(super) fn passes_through(&self, state: &Snapshot, other: ObjectId) -> bool {
        let is_masked = |body: Body| !self.surface.is_in(body.mask());
        self.ignores(state, other) || state.has_culled() && state.body(other).is_some_and(is_masked)
    }

    /// The collision filter: each must have the other's layer in its mask.
    pub(super) const fn collides_with(&self, surface: Surface, mask: u32) -> bool {
        self.surface.is_in(mask) && surface.is_in(self.mask)
    }
}
