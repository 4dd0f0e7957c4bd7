//! Rewound queries, and posing and switching hitboxes.

use super::context::Sim;
use crate::character::within;
use crate::math::Pose;
use crate::schema::{ObjectId, PlayerId};
use crate::world::game::{
    HitboxState, HitboxesHeader, HitboxesPart, MAX_HITBOX_OFFSET, Outcome, SimError,
};
use crate::world::state::{Entry, PlayerView, Rewound};

impl<'a> Sim<'a> {
    /// The world as `player` saw it when they made this tick's input, for casts and overlaps that
    /// also find hitboxes. For nobody, it is the present.
    #[doc(alias("lag compensation", "hitscan"))]
    pub fn rewind(&mut self, player: PlayerId) -> Rewound<'_> {
        self.flush_collider_moves();
        let player = if self.has_player(player) { player } else { PlayerId::NONE };
        let lag = (self.game().view_lag(self.input.input(player)), self.tick());
        let view = PlayerView::new([self.state, self.last], player, lag, &mut self.scratch.ridden);
        Rewound { space: self.space, view }
    }

    fn hitboxes_part(&self, id: ObjectId) -> Result<(Entry, &'a HitboxesPart), SimError> {
        let entry = self.entry(id)?;
        let part = self.game.prefabs[usize::from(entry.prefab)].parts.hitboxes.as_ref();
        Ok((entry, part.ok_or(SimError::Lacks(id, "hitboxes"))?))
    }

    fn hitbox_mut(&mut self, id: ObjectId, index: u32) -> Result<&mut HitboxState, SimError> {
        let (entry, part) = self.hitboxes_part(id)?;
        if index as usize >= part.types.len() {
            return Err(SimError::NoHitbox(id, index));
        }
        Ok(self.state.objects.part_mut(entry, part.offset_of(index as usize)))
    }

    /// Puts a hitbox at a pose relative to its object, within 1,000 m, as for a lean or a raised
    /// shield. It then has its standing shape and ignores the stance, until it is given `None`.
    pub fn set_hitbox_pose(&mut self, id: ObjectId, index: u32, pose: Option<Pose>) -> Outcome {
        let Pose { position, rotation } = pose.unwrap_or(Pose::IDENTITY);
        for coordinate in position.to_array() {
            let range = -MAX_HITBOX_OFFSET..=MAX_HITBOX_OFFSET;
            within("position", coordinate, range, "within 1000 m of the object")?;
        }
        let state = self.hitbox_mut(id, index)?;
        state.pose = Pose::new(position, rotation.normalize());
        state.is_posed = pose.is_some().into();
        let (entry, part) = self.hitboxes_part(id)?;
        let header: &mut HitboxesHeader = self.state.objects.part_mut(entry, part.offset);
        header.posed_reach = header.posed_reach.max(position.length());
        Ok(())
    }

    /// Switches one hitbox on or off.
    pub fn set_hitbox_enabled(&mut self, id: ObjectId, index: u32, is_enabled: bool) -> Outcome {
        self.hitbox_mut(id, index)?.is_off = (!is_enabled).into();
        Ok(())
    }

    /// Switches an object's hitboxes on or off as a whole, as when it dies and respawns. Each also
    /// keeps its [own switch](Self::set_hitbox_enabled).
    pub fn set_hitboxes_enabled(&mut self, id: ObjectId, is_enabled: bool) -> Outcome {
        let (entry, part) = self.hitboxes_part(id)?;
        let header: &mut HitboxesHeader = self.state.objects.part_mut(entry, part.offset);
        header.is_off = (!is_enabled).into();
        Ok(())
    }
}
