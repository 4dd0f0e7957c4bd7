//! Event types, and when two payloads count as the same event.

use core::any::TypeId;

use crate::math::Fx;
use crate::schema::{Angle, Axis, Scalar, Schema};

/// One event type of a game.
#[derive(Clone, Debug)]
pub(crate) struct EventType {
    pub(crate) rust_type: Option<TypeId>,
    pub(crate) schema: Schema,
    /// How far a correction may move a fractional field. It reaches no hash.
    pub(crate) tolerance: Fx,
}

impl EventType {
    pub(crate) fn new(rust_type: Option<TypeId>, schema: Schema) -> Self {
        Self { rust_type, schema, tolerance: Fx::from_ratio(1, 100) }
    }

    /// Whether two payloads tell of the same thing: fractions within the tolerance, the rest equal.
    pub(crate) fn are_alike(&self, a: &[u8], b: &[u8]) -> bool {
        let axis = |bits| Axis::from_raw(bits as i16).to_fx();
        // A ledger that is driven by hand can be given the events of two games.
        if [a.len(), b.len()] != [self.schema.size(); 2] {
            return false;
        }
        a == b
            || self.schema.all_leaves(a, 0, &mut |leaf| {
                let (a, b) = (leaf.read(a), leaf.read(b));
                let gap = match leaf.kind {
                    Scalar::Fx => Fx::from_raw(a as i64) - Fx::from_raw(b as i64),
                    Scalar::Axis => axis(a) - axis(b),
                    Scalar::Angle => Angle::from_raw(a.wrapping_sub(b) as u16).radians(),
                    _ => return a == b,
                };
                gap.abs() <= self.tolerance
            })
    }
}
