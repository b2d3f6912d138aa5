//! Turns the differences between two contracts into findings.

use crate::Finding;

/// All that differs between two contracts, before policy.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub(crate) findings: Vec<Finding>,
    pub(crate) added_tools: Vec<String>,
    pub(crate) removed_tools: Vec<String>,
    pub(crate) unchanged_tools: usize,
    /// The tools that are new or whose text differs.
    pub(crate) changed: Vec<ToolPair>,
    pub(crate) warnings: Vec<String>,
}

/// Indices into the two contracts' tools.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolPair {
    pub(crate) old: Option<usize>,
    pub(crate) new: usize,
}
