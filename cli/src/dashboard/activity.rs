//! What has happened since the dashboard opened, and how good that news is.

use std::time::Duration;

use sentinel_core::Severity;

pub(super) struct Activity {
    pub at: Duration,
    pub tone: Tone,
    pub server: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Good,
    Notice,
    Warning,
    Bad,
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Major => Self::Bad,
            Severity::Minor => Self::Warning,
            Severity::Patch => Self::Notice,
        }
    }
}
