use sentinel_core::compare;
use sentinel_core::report::{Bump, VersionAdvice};
use serde_json::json;

use crate::support::{contract, policy, tool};

fn advice(severity: &str, old: &str, new: &str) -> VersionAdvice {
    let release = |version, tools: &[_]| {
        let mut contract = contract(tools);
        contract.server_info = Some(json!({ "name": "weather", "version": version }));
        contract
    };
    let policy = policy(json!({ "rules": { "TOOL_REMOVED": severity } }));
    let (old, new) = (release(old, &[tool("forecast", &[])]), release(new, &[]));
    compare::compare("weather", &old, &new, &policy, Vec::new()).version.unwrap()
}

#[test]
fn the_worst_change_names_the_bump() {
    for (severity, bump) in [("MAJOR", Bump::Major), ("MINOR", Bump::Minor), ("PATCH", Bump::Patch)]
    {
        assert_eq!(advice(severity, "1.0.0", "1.0.0").bump, bump);
    }
}

#[test]
fn versions_are_counted_as_cargo_does() {
    for (severity, old, new, sufficient) in [
        ("MAJOR", "1.4.2", "2.0.0", true),
        ("MAJOR", "1.4.2", "1.10.0", false),
        ("MAJOR", "v1.4", "v2.0.0-beta.1", true),
        ("MINOR", "1.4.2", "1.4.3", false),
        ("MINOR", "1.4.2", "2.0.0", true),
        ("PATCH", "1.4.2", "1.4.2", false),
        ("MAJOR", "0.4.2", "0.5.0", true),
        ("MAJOR", "0.4.2", "0.4.3", false),
        ("MINOR", "0.4.2", "0.4.3", true),
        ("MAJOR", "0.0.2", "0.0.3", true),
    ] {
        assert_eq!(
            advice(severity, old, new).sufficient,
            Some(sufficient),
            "{severity} {old} {new}"
        );
    }
}

#[test]
fn a_break_outside_uses_still_calls_for_a_major_bump() {
    let policy =
        policy(json!({ "servers": { "weather": { "file": "a.json", "uses": ["tides"] } } }));
    let (old, new) = (contract(&[tool("forecast", &["city"])]), contract(&[tool("tides", &[])]));
    let entry = compare::compare("weather", &old, &new, &policy, Vec::new());
    assert_eq!((entry.severity.as_str(), entry.version.unwrap().bump), ("PATCH", Bump::Major));
}

#[test]
fn dates_pre_releases_and_downgrades_are_not_judged() {
    for (old, new) in
        [("2026.1.14", "2026.8.31"), ("2.0.0-rc.1", "2.0.0"), ("2.0.0", "1.9.0"), ("main", "main")]
    {
        assert_eq!(advice("MAJOR", old, new).sufficient, None, "{old} {new}");
    }
}
