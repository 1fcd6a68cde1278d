//! Choosing a sign for each item, from wishes that two signs be equal or opposite.

use crate::error::Result;
use crate::memory;

/// Groups of items whose signs are tied together: a union-find structure with parities.
pub(crate) struct Parities {
    /// Each item's parent, and whether its sign is the opposite of the parent's.
    links: Vec<(usize, bool)>,
}

impl Parities {
    pub fn new(items: usize) -> Result<Self> {
        Ok(Self { links: memory::collected((0..items).map(|item| (item, false)))? })
    }

    /// The head of an item's group, and whether the item's sign is the opposite of the head's.
    pub fn find(&mut self, mut item: usize) -> (usize, bool) {
        let mut opposite = false;
        while self.links[item].0 != item {
            let (parent, own) = self.links[item];
            let (grandparent, parents) = self.links[parent];
            self.links[item] = (grandparent, own ^ parents);
            (item, opposite) = (grandparent, opposite ^ own ^ parents);
        }
        (item, opposite)
    }

    /// Ties two signs together, and says whether they were still free of each other.
    pub fn tie(&mut self, first: usize, second: usize, opposite: bool) -> bool {
        let (first, second) = (self.find(first), self.find(second));
        if first.0 != second.0 {
            self.links[first.0] = (second.0, first.1 ^ second.1 ^ opposite);
        }
        first.0 != second.0
    }
}
