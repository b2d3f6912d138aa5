//! Remembers what was said about a server, so that only what is new is said.

use std::collections::BTreeSet;

use sentinel_core::report::{Change, ServerReport};

#[derive(Default)]
pub(super) struct Memory {
    has_answered: bool,
    /// The first line of the last error; the rest is the server's stderr, which seldom repeats.
    failure: Option<String>,
    findings: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum News {
    Warning(String),
    Failed(ServerReport),
    /// The entry, with only the findings that were not there before.
    Drifted(ServerReport),
    /// Nothing new, but the findings are fewer or the server is back.
    Improved {
        resolved: usize,
        remaining: usize,
    },
    Clean(ServerReport),
}

impl Memory {
    pub(super) fn learn(&mut self, mut entry: ServerReport) -> Vec<News> {
        let warnings = std::mem::take(&mut entry.warnings);
        let unheard = warnings.into_iter().filter(|warning| self.warnings.insert(warning.clone()));
        let mut news: Vec<_> = unheard.map(News::Warning).collect();
        news.extend(self.compare(entry));
        news
    }

    fn compare(&mut self, mut entry: ServerReport) -> Option<News> {
        let failure =
            entry.error.as_ref().map(|error| error.lines().next().unwrap_or_default().to_owned());
        let earlier_failure = std::mem::replace(&mut self.failure, failure);
        if self.failure.is_some() {
            return (self.failure != earlier_failure).then_some(News::Failed(entry));
        }
        let is_back = earlier_failure.is_some() | !std::mem::replace(&mut self.has_answered, true);
        let earlier =
            std::mem::replace(&mut self.findings, entry.changes.iter().map(identity).collect());
        let (resolved, remaining) =
            (earlier.difference(&self.findings).count(), self.findings.len());
        entry.changes.retain(|change| !earlier.contains(&identity(change)));
        if let Some(worst) = entry.changes.iter().map(|change| change.severity).max() {
            entry.severity = worst;
            entry.ignored.clear();
            Some(News::Drifted(entry))
        } else if resolved == 0 && !is_back {
            None
        } else if remaining == 0 {
            Some(News::Clean(entry))
        } else {
            Some(News::Improved { resolved, remaining })
        }
    }
}

/// A second edit to the same place keeps the fingerprint, and is news all the same.
fn identity(change: &Change) -> String {
    format!("{} {} {}", change.fingerprint, change.severity, change.after)
}
