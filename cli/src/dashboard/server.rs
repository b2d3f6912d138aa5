//! What the dashboard knows of one server.

use std::collections::BTreeSet;
use std::sync::Arc;

use sentinel_core::contract::{Contract, Tool};
use sentinel_core::report::{self, Change, ServerReport};

use super::activity::Tone;

pub(super) struct Server {
    pub name: String,
    pub locked: Option<Arc<Contract>>,
    /// What it served when last asked.
    pub live: Option<Arc<Contract>>,
    pub report: Option<ServerReport>,
    /// What is being done to it in the background, such as "checking".
    pub busy: Option<&'static str>,
}

impl Server {
    pub(super) fn new(name: &str, locked: Option<Contract>) -> Self {
        Self {
            name: name.to_owned(),
            locked: locked.map(Arc::new),
            live: None,
            report: None,
            busy: None,
        }
    }

    pub(super) fn changes(&self) -> &[Change] {
        self.report.as_ref().map_or(&[], |report| &report.changes)
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.report.as_ref()?.error.as_deref()
    }

    /// The findings that count, then those that policy set aside.
    pub(super) fn findings(&self) -> impl Iterator<Item = &Change> {
        self.report.iter().flat_map(|report| report.changes.iter().chain(&report.ignored))
    }

    /// The locked tools, then those that only the live server has.
    pub(super) fn tools(&self) -> impl Iterator<Item = &Tool> {
        let locked = self.locked.iter().flat_map(|contract| &contract.tools);
        let renamed = self.findings().filter_map(|change| change.new_tool.as_deref());
        let known: BTreeSet<&str> = locked.clone().map(Tool::name).chain(renamed).collect();
        let live = self.live.iter().flat_map(|contract| &contract.tools);
        locked.chain(live.filter(move |tool| !known.contains(tool.name())))
    }

    /// A tool as locked and as served, through a rename.
    pub(super) fn versions_of(&self, name: &str) -> (Option<&Tool>, Option<&Tool>) {
        fn find<'a>(contract: &'a Option<Arc<Contract>>, name: &str) -> Option<&'a Tool> {
            contract.as_ref()?.tools.iter().find(|tool| tool.name() == name)
        }
        let mut own = self.findings().filter(|change| change.tool == name);
        let new_name = own.find_map(|change| change.new_tool.as_deref()).unwrap_or(name);
        (find(&self.locked, name), find(&self.live, new_name))
    }

    /// Its state in a few words, such as "1 major, 2 patch".
    pub(super) fn summary(&self) -> (Tone, String) {
        let worst = self.changes().iter().map(|change| change.severity).max();
        match (&self.report, worst) {
            _ if self.error().is_some() => (Tone::Bad, "could not check".into()),
            _ if self.locked.is_none() => (Tone::Warning, "not locked".into()),
            (None, _) => (Tone::Notice, "not checked".into()),
            (Some(_), None) => (Tone::Good, "clean".into()),
            (Some(_), Some(worst)) => (worst.into(), tally(self.changes())),
        }
    }
}

pub(super) fn tally<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    report::tally(changes).to_lowercase()
}
