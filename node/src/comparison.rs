//! A finished comparison. It stays on this side, where the lockfile's lines are known.

use napi::Result;
use napi_derive::napi;
use sentinel_cli::api::Checked;
use sentinel_core::policy::PolicyChange;
use sentinel_core::report;

use crate::guard::{coded, to_json};

#[napi]
pub struct Comparison {
    checked: Checked,
    policy_changes: Vec<PolicyChange>,
}

#[napi(object)]
pub struct Layout {
    pub heading: Option<String>,
    pub max_bytes: Option<u32>,
    /// What SARIF calls the lockfile.
    pub file: Option<String>,
}

#[napi(object)]
pub struct PlacedFinding {
    pub rule_id: String,
    pub severity: String,
    pub server: String,
    pub message: String,
    pub line: u32,
}

impl Comparison {
    pub(crate) fn new(checked: Checked, policy_changes: Vec<PolicyChange>) -> Self {
        Self { checked, policy_changes }
    }
}

#[napi]
impl Comparison {
    #[napi(catch_unwind)]
    pub fn result(&self) -> Result<String> {
        to_json(&self.checked)
    }

    #[napi(catch_unwind)]
    pub fn policy_changes(&self) -> Result<String> {
        to_json(&self.policy_changes)
    }

    #[napi(catch_unwind)]
    pub fn render(&self, format: String, layout: Layout) -> Result<String> {
        let format = format.parse().map_err(|error| coded("INVALID_OPTIONS", error))?;
        let mut options = self.checked.render_options();
        options.heading = layout.heading;
        options.max_bytes = layout.max_bytes.map(|bytes| bytes as usize);
        if let Some(file) = layout.file {
            options.places.path = file;
        }
        Ok(report::render(&self.checked.report, format, &options))
    }

    #[napi(catch_unwind)]
    pub fn findings(&self) -> Vec<PlacedFinding> {
        let places = &self.checked.render_options().places;
        let servers = self.checked.report.servers.iter();
        servers
            .flat_map(|entry| {
                entry.changes.iter().map(move |change| PlacedFinding {
                    rule_id: change.rule.to_string(),
                    severity: change.severity.to_string(),
                    server: entry.server.clone(),
                    message: change.message(),
                    line: places.of(&entry.server, Some(change)).line as u32,
                })
            })
            .collect()
    }
}
