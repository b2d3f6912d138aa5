//! Bounds on the length of a string or array, or on the number of properties.

use crate::schema::term::{Count, Node};

/// The least and greatest size that some atoms allow.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub min: Count,
    pub max: Count,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { min: 0, max: Sizes::UNBOUNDED }
    }
}

impl Sizes {
    /// Above any sum of the counts in a schema.
    pub(super) const UNBOUNDED: Count = 1 << 120;

    pub(super) fn add(&mut self, node: &Node, positive: bool) {
        match (node, positive) {
            (Node::MinSize(_, size), true) => self.min = self.min.max(*size),
            (Node::MaxSize(_, size), true) => self.max = self.max.min(*size),
            (Node::MinSize(_, size), false) => self.max = self.max.min(size - 1),
            (Node::MaxSize(_, size), false) => self.min = self.min.max(size + 1),
            _ => {}
        }
    }
}
