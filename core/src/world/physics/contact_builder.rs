//! Turns a manifold into a contact constraint: the materials, the key and what moves the surface.

use super::active_set::ActiveSet;
use super::contact_cache::ContactCache;
use super::context::StepContext;
use super::kinematic::Carrier;
use super::materials::ContactMaterial;
use crate::body::{ContactConstraintDef, ContactManifold, Displacement, Extent, SolverBody};
use crate::math::units::{Point, root};
use crate::schema::ObjectId;
use crate::world::state::ContactKey;

/// The level, or a kinematic collider.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    /// None for the level.
    pub(super) id: ObjectId,
    /// If it moves.
    pub(super) carrier: Option<&'a Carrier>,
}

/// How far the two sides had gone when a manifold was found, if that was partway through the tick.
pub(super) type Elapsed<'a> = Option<&'a [Displacement; 2]>;

/// Between two awake bodies, the older first, each with the index of its part. `offset` is from the
/// first's centre to the other's.
pub(super) fn add_pair_contact(
    (step, active, cache): (&mut StepContext<'_>, &ActiveSet, &mut ContactCache),
    ([first, second], parts): ([u32; 2], [u32; 2]),
    (manifold, offset): (&ContactManifold, Point),
    elapsed: Elapsed<'_>,
) {
    let [a, b] = [first, second].map(|index| &active.bodies[index as usize]);
    // Of two that are equally bouncy, the one that bounces sooner decides.
    let bouncier = core::cmp::max_by_key(a, b, |it| (it.restitution, -it.bounce_threshold));
    let def = ContactConstraintDef {
        second: Some((second, offset)),
        elapsed,
        friction: if a.friction == b.friction {
            a.friction
        } else {
            root((a.friction * b.friction) as u64)
        },
        rolling_resistance: a.rolling_resistance.max(b.rolling_resistance),
        restitution: bouncier.restitution,
        bounce_threshold: bouncier.bounce_threshold,
        ..ContactConstraintDef::new(manifold, first)
    };
    let key = ContactKey::new(a.entry.id, b.entry.id, parts);
    cache.add(step.solver, &step.state.contacts.active, key, def);
}

/// A manifold between a part of an awake body and one of an obstacle's colliders.
#[derive(Default)]
pub(super) struct StaticContact {
    pub(super) part: u32,
    pub(super) collider: u32,
    pub(super) manifold: ContactManifold,
}

pub(super) fn add_static_contact(
    (step, active, cache): (&mut StepContext<'_>, &mut ActiveSet, &mut ContactCache),
    (index, obstacle): (u32, Obstacle<'_>),
    StaticContact { part, collider, manifold }: &StaticContact,
    elapsed: Elapsed<'_>,
) {
    let body = &mut active.bodies[index as usize];
    let extent: Extent = step.solver.bodies[index as usize].extent;
    body.is_squeezed |= manifold.min_separation() < -extent.inner_radius / 4;
    let ContactMaterial { friction, restitution, surface_velocity } =
        ContactMaterial::of(step, body, (obstacle.id, *collider), manifold.normal);
    let surface = match obstacle.carrier {
        Some(carrier) => Some(
            carrier
                .with_belt(surface_velocity, &step.timing)
                .solver_body(Some(extent), &step.timing),
        ),
        None => surface_velocity.map(|velocity| SolverBody::kinematic(velocity, &step.timing)),
    };
    body.must_stay_awake |= surface.is_some();
    let def = ContactConstraintDef {
        second: surface.map(|surface| (step.solver.add_body(surface), Point::ZERO)),
        elapsed,
        friction,
        rolling_resistance: body.rolling_resistance,
        restitution,
        bounce_threshold: body.bounce_threshold,
        ..ContactConstraintDef::new(manifold, index)
    };
    let key = ContactKey::new(body.entry.id, obstacle.id, [*part, *collider]);
    cache.add(step.solver, &step.state.contacts.active, key, def);
}
