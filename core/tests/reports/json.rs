use sentinel_core::compare;
use sentinel_core::config::Threshold;
use sentinel_core::lockfile::Lockfile;
use sentinel_core::policy::Policy;
use sentinel_core::report::{Format, Outcome, Report, Status};
use serde_json::{Value, json};

use crate::support::{
    compared, contract, outline, policy, rendered, sample, saturated, source, tool,
};

#[test]
fn a_rename_has_the_documented_shape() {
    let report = compared(
        &[tool("forecast", &["location"])],
        &[tool("forecast", &["city"])],
        &Policy::default(),
    );
    let json: Value = serde_json::from_str(&rendered(&report, Format::Json, |_| {})).unwrap();
    for (pointer, expected) in [
        ("/0/server", json!("weather")),
        ("/0/status", json!("DRIFT")),
        ("/0/severity", json!("MAJOR")),
        ("/0/addedTools", json!([])),
        ("/0/removedTools", json!([])),
        ("/0/unchangedTools", json!(0)),
        ("/0/ignored", json!([])),
        ("/0/changes/0/ruleId", json!("PARAM_RENAMED")),
        ("/0/changes/0/tool", json!("forecast")),
        ("/0/changes/0/field", json!("location")),
        ("/0/changes/0/pointer", json!("/inputSchema/properties/location")),
        ("/0/changes/0/newPointer", json!("/inputSchema/properties/city")),
        ("/0/changes/0/witness/kind", json!("call")),
    ] {
        assert_eq!(json.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn a_report_survives_json_whatever_its_text() {
    for report in [sample(), saturated("\\##[\u{202e}\u{e0041}\u{85}\"é")] {
        let text = rendered(&report, Format::Json, |_| {});
        assert_eq!(serde_json::from_str::<Report>(&text).unwrap(), report);
    }
}

#[test]
fn a_fingerprint_ignores_other_changes_and_severity() {
    let old = [tool("alerts", &["location"]), tool("forecast", &["location"])];
    let alone = compared(&old, &[old[0].clone(), tool("forecast", &["city"])], &Policy::default());
    let lowered = policy(json!({ "rules": { "PARAM_RENAMED": "PATCH" } }));
    let both = compared(&old, &[tool("forecast", &["city"]), tool("alerts", &["city"])], &lowered);
    let [alerts, forecast] = &both.servers[0].changes[..] else { panic!("{both:?}") };
    assert_eq!(forecast.fingerprint, alone.servers[0].changes[0].fingerprint);
    assert_ne!(forecast.fingerprint, alerts.fingerprint);
}

#[test]
fn an_unchecked_server_outranks_every_threshold() {
    assert_eq!(sample().outcome(Threshold::None), Outcome::Error);
    let clean = compared(&[tool("a", &[])], &[tool("a", &[])], &Policy::default());
    assert_eq!(clean.outcome(Threshold::Patch), Outcome::Passed);
}

fn lockfile(servers: &[&str]) -> String {
    let servers = servers.iter().map(|name| (name.to_string(), contract(&[tool("ping", &[])])));
    Lockfile::new(servers.collect()).to_text().unwrap()
}

#[test]
fn two_lockfiles_are_paired_by_name() {
    let report = compare::compare_sources(
        &source(lockfile(&["a", "b"])),
        &source(lockfile(&["b", "c"])),
        &Policy::default(),
    );
    let outlines: Vec<_> =
        report.servers.iter().map(|entry| outline(&entry.changes).concat()).collect();
    assert_eq!(outlines, [" SERVER_REMOVED", "", " SERVER_ADDED"]);
}

#[test]
fn a_listing_is_paired_with_a_lockfiles_only_server_and_never_guessed() {
    let listing = source(json!([tool("ping", &[]), tool("pong", &[])]));
    let one = source(lockfile(&["a"]));
    let forwards = compare::compare_sources(&one, &listing, &Policy::default());
    assert_eq!(
        (forwards.servers[0].server.as_str(), &forwards.servers[0].added_tools[..]),
        ("a", &["pong".to_owned()][..])
    );
    assert_eq!(
        compare::compare_sources(&listing, &one, &Policy::default()).servers[0].removed_tools,
        ["pong"]
    );
    let several =
        compare::compare_sources(&source(lockfile(&["a", "b"])), &listing, &Policy::default());
    assert_eq!(several.status(), Status::Error);
}
