//! The points of the persistent contacts' manifolds, as users read them.

use super::contacts::{ContactKey, PersistentContact};
use super::snapshot::Snapshot;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::game::{Contact, ContactPoint};

impl Snapshot {
    /// Every point of the object's [`contacts`](Self::contacts), in their order.
    #[doc(alias("manifold"))]
    pub fn contact_points_of(&self, id: ObjectId) -> impl Iterator<Item = ContactPoint> {
        let own = self.find(id).into_iter().flat_map(move |_| self.contacts.of(id));
        own.flat_map(move |contact| self.points_of(contact, id))
    }

    /// The points of all the manifolds between two things.
    pub(crate) fn points_between(
        &self,
        key: ContactKey,
        listener: ObjectId,
    ) -> impl Iterator<Item = ContactPoint> {
        let manifolds = self.contacts.with_key(key).iter();
        manifolds.flat_map(move |contact| self.points_of(contact, listener))
    }

    /// Each point in the world once, with the body from whose side it is seen.
    pub(crate) fn all_contact_points(&self) -> impl Iterator<Item = (ObjectId, ContactPoint)> {
        self.contacts.iter().flat_map(|contact| {
            let body = contact.key.body;
            self.points_of(contact, body).map(move |point| (body, point))
        })
    }

    /// Nothing unless the two touch.
    fn points_of(
        &self,
        contact: &PersistentContact,
        listener: ObjectId,
    ) -> impl Iterator<Item = ContactPoint> {
        let entry = self.find(contact.key.body).filter(|_| contact.is_touching != 0);
        let body = entry.and_then(|entry| self.placed_body(entry));
        body.into_iter().flat_map(move |(placed, _)| {
            let Contact { other, collider, normal, impulse, .. } =
                self.contact_of(contact, listener);
            let centre: Vec3 = placed.centre.metres();
            let points = contact.warm_start.points(&placed.shape);
            // A bounce is over before the tick ends, and leaves no load to go by.
            let is_loaded = points.clone().any(|(_, load)| load > 0);
            let weight =
                move |load: i32| Fx::from_raw(if is_loaded { load.max(0).into() } else { 1 });
            let total: Fx = points.clone().map(|(_, load)| weight(load)).sum();
            points.map(move |(arm, load)| {
                let (point, impulse) =
                    (centre + arm.metres(), impulse.mul_div(weight(load), total));
                ContactPoint { other, collider, point, normal, impulse }
            })
        })
    }
}
