//! Which objects are the children of which.
//!
//! A family is created depth first and the store keeps its order, so an object's descendants come
//! right after it.

use core::ops::Range;

use super::snapshot::Snapshot;
use crate::schema::ObjectId;
use crate::world::game::ChildLink;

impl Snapshot {
    /// The object that this one was created as a [child](crate::world::Prefab::child) of, or none.
    pub fn parent(&self, id: ObjectId) -> ObjectId {
        self.find(id).and_then(|_| self.parent_link(id)).unwrap_or_default()
    }

    /// The object's children that have not been deleted, in its prefab's order.
    /// [`ObjectId::child`] gives one by name.
    pub fn children(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let range = self.objects.index_of(id).map_or(0..0, |index| self.descendants(index));
        let live = self.objects.entries[range].iter().filter(|entry| !entry.is_deleted);
        live.map(|entry| entry.id).filter(move |&child| self.parent_link(child) == Some(id))
    }

    pub(crate) fn parent_link(&self, id: ObjectId) -> Option<ObjectId> {
        Some(
            self.lists.children
                [self.lists.children.binary_search_by_key(&id, |link| link.child).ok()?]
            .parent,
        )
    }

    /// Where the descendants of the object at `index` are in the store. Some may be deleted.
    pub(crate) fn descendants(&self, index: usize) -> Range<usize> {
        let later = self.objects.entries[index + 1..].iter();
        let parents = later.map(|entry| self.objects.index_of(self.parent_link(entry.id)?));
        index + 1..index + 1 + parents.take_while(|&parent| parent >= Some(index)).count()
    }

    /// The child must have no parent yet.
    pub(crate) fn link_child(&mut self, link: ChildLink) {
        let links = &mut *self.lists.children;
        links.insert(links.partition_point(|other| other.child < link.child), link);
    }

    pub(crate) fn unlink_child(&mut self, child: ObjectId) {
        if let Ok(place) = self.lists.children.binary_search_by_key(&child, |link| link.child) {
            self.lists.children.remove(place);
        }
    }

    /// After objects have left the store.
    pub(crate) fn drop_broken_links(&mut self) {
        let objects = &self.objects;
        self.lists.children.retain(|link| {
            [link.child, link.parent].iter().all(|&id| objects.index_of(id).is_some())
        });
    }

    /// What counts against `max_state_bytes`: the stored size of objects, joints and links.
    pub(crate) fn stored_bytes(&self) -> usize {
        self.objects.stored_bytes
            + size_of_val(self.lists.joints.all())
            + size_of_val(&self.lists.children[..])
    }
}
