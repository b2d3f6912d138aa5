//! The severity at which a command fails.

use super::Policy;
use crate::config::Threshold;
use crate::{Compatibility, Severity};

/// What a command is for, which decides its threshold when no flag does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// `check`: the config's `failOn`, else MAJOR.
    Check,
    /// `diff`: any finding fails.
    Diff,
    /// `lockfile-diff` and `audit`: no finding fails.
    Review,
}

impl Policy {
    /// `--fail-on` outranks the modes STRICT and NONE, which outrank the config's `failOn`.
    #[doc(hidden)]
    pub fn threshold(&self, gate: Gate, flag: Option<Threshold>) -> Threshold {
        flag.unwrap_or(match (gate, self.compatibility) {
            (Gate::Review, _) | (_, Compatibility::None) => Threshold::None,
            (Gate::Diff, _) | (_, Compatibility::Strict) => Threshold::Patch,
            (Gate::Check, _) => self.fail_on.unwrap_or(Threshold::Major),
        })
    }
}

pub(crate) fn lowest_failing(threshold: Threshold) -> Option<Severity> {
    match threshold {
        Threshold::Major => Some(Severity::Major),
        Threshold::Minor => Some(Severity::Minor),
        Threshold::Patch => Some(Severity::Patch),
        Threshold::None => None,
    }
}

/// Whether a finding of this severity fails the gate.
pub fn fails(severity: Severity, threshold: Threshold) -> bool {
    lowest_failing(threshold).is_some_and(|lowest| severity >= lowest)
}
