//! Connecting and disconnecting tethers.

use super::context::Sim;
use crate::body::DistanceJointState;
use crate::character::within;
use crate::collision::WORLD_EXTENT;
use crate::math::Fx;
use crate::math::units::metres_of;
use crate::schema::{ObjectId, PlainState};
use crate::world::game::{Outcome, SimError};
use crate::world::state::{Anchor, Tether};

impl Sim<'_> {
    /// Ties, changes or unties an object's tether. Its ends need not be on that object. It unties
    /// itself when the object at either end is deleted.
    #[doc(alias = "set_joint")]
    pub fn set_tether(&mut self, id: ObjectId, tether: Option<Tether>) -> Outcome {
        let entry = self.entry(id)?;
        let offset = self.prefab_type(entry).parts.tether.ok_or(SimError::Lacks(id, "tether"))?;
        let before: DistanceJointState = *self.objects.part(entry, offset);
        let joint = match tether {
            Some(tether) => self.connect(&tether, &before)?,
            None => DistanceJointState::blank(),
        };
        if joint != before {
            self.state.wake_jointed(entry);
            *self.state.objects.part_mut(entry, offset) = joint;
            self.state.wake_jointed(entry);
        }
        Ok(())
    }

    fn connect(
        &self,
        tether: &Tether,
        before: &DistanceJointState,
    ) -> Result<DistanceJointState, SimError> {
        let &Tether { ends, min_length, max_length } = tether;
        within(
            "max_length",
            max_length,
            Fx::ZERO..=DistanceJointState::MAX_LENGTH,
            "from 0 to 10000 m",
        )?;
        within("min_length", min_length, Fx::ZERO..=max_length, "from 0 to `max_length`")?;
        for Anchor { object, point } in ends {
            for each in point.to_array() {
                within("point", each, -WORLD_EXTENT..=WORLD_EXTENT, "within 32000 m on each axis")?;
            }
            if !object.is_none()
                && let Some((placed, _)) = self.placed_body(self.entry(object)?)
            {
                let allowed = "no further from a body's centre than its longest diagonal";
                within(
                    "point",
                    point.distance(placed.local_centre.metres()),
                    Fx::ZERO..=metres_of(2 * placed.shape.outer_radius),
                    allowed,
                )?;
            }
        }
        let (objects, anchors) = (ends.map(|end| end.object), ends.map(|end| end.point));
        if before.is_connected != 0 && (before.objects, before.anchors) == (objects, anchors) {
            return Ok(DistanceJointState { min_length, max_length, ..*before });
        }
        let mut joint = DistanceJointState {
            objects,
            anchors,
            min_length,
            max_length,
            is_connected: 1,
            ..DistanceJointState::blank()
        };
        self.mark_ends(&mut joint);
        Ok(joint)
    }
}
