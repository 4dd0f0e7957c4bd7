//! Which objects must be simulated if another is: a directed graph in adjacency lists, and its flood
//! fill.

use alloc::vec::Vec;

const END: u32 = u32::MAX;

/// Objects go by their indices in the store.
#[derive(Debug, Default)]
pub(super) struct Links {
    /// By object: its newest link.
    heads: Vec<u32>,
    /// Each link's target, and the link before it from the same object.
    links: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

impl Links {
    pub(super) fn reset(&mut self, objects: usize) {
        self.heads.clear();
        self.heads.resize(objects, END);
        self.links.clear();
    }

    pub(super) fn add(&mut self, from: usize, to: usize) {
        let before = core::mem::replace(&mut self.heads[from], self.links.len() as u32);
        self.links.push([to as u32, before]);
    }

    /// Offers `take` the object `start`, and then whatever each object that it takes is linked to.
    #[inline]
    pub(super) fn flood(&mut self, start: usize, mut take: impl FnMut(usize) -> bool) {
        let mut next = take(start).then(|| self.heads[start]);
        while let Some(link) = next {
            if let Some(&[to, before]) = self.links.get(link as usize) {
                if take(to as usize) {
                    self.stack.push(self.heads[to as usize]);
                }
                next = Some(before);
            } else {
                next = self.stack.pop();
            }
        }
    }
}
