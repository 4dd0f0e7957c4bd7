//! Prediction culling: keeps a client's region current, and takes what lies outside it out of the
//! predicted ticks.

use alloc::vec::Vec;

use crate::net::{Endpoint, Observer};
use crate::world::{ObjectId, Reach, Region, RegionDef, Snapshot, World};

#[derive(Default)]
pub(super) struct Culling {
    /// `None` while everything is predicted.
    region: Option<Region>,
    seats: u64,
    reaches: Vec<Reach>,
}

impl Culling {
    /// The objects to draw predicted, unless that is all.
    pub(super) fn nearby(&self) -> Option<impl Iterator<Item = ObjectId> + Clone> {
        self.region.as_ref().map(Region::nearby)
    }

    /// For a new verified tick. Returns whether there is anything to [`cull`](Self::cull).
    pub(super) fn choose(
        &mut self,
        endpoint: &mut Endpoint,
        seats: u64,
        (verified, predicted): (&mut World, &Snapshot),
        observer: &dyn Observer,
    ) -> bool {
        // A spectator predicts nothing, and so has nothing to save.
        if seats == 0 || !endpoint.scope.may_cull() {
            self.region = None;
            return false;
        }
        self.seats = seats;
        self.reaches.clear();
        self.reaches
            .extend(endpoint.scope.reaches(verified.game(), endpoint.budget.radius_share()));
        let (region, tick) = (self.region.get_or_insert_default(), verified.tick());
        let is_drawn_ahead = &|id| observer.is_drawn_after(id, tick);
        let def = RegionDef { seats, reaches: &self.reaches, is_drawn_ahead };
        region.choose(verified.snapshot_and_space(), predicted, &def);
        endpoint.stats.culled_objects = region.culled().len() as u32;
        !region.culled().is_empty()
    }

    /// `predicted` must be a copy of the verified world that was chosen from.
    pub(super) fn cull(&self, predicted: &mut World) {
        self.region.iter().for_each(|region| predicted.cull(region.culled()));
    }

    pub(super) fn handle_restore(&mut self) {
        self.region.iter_mut().for_each(Region::forget_created);
    }

    /// After each predicted tick.
    pub(super) fn cull_created(
        &mut self,
        predicted: &mut World,
        verified_tick: u64,
        observer: &dyn Observer,
    ) {
        if let Some(region) = &mut self.region {
            let is_drawn_ahead = &|id| observer.is_drawn_after(id, verified_tick);
            let def = RegionDef { seats: self.seats, reaches: &self.reaches, is_drawn_ahead };
            region.choose_created(predicted, &def);
            predicted.cull(region.culled());
        }
    }
}
