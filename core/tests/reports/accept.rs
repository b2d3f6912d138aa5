use sentinel_core::compare::{accept_tools, compare};
use sentinel_core::contract::{Contract, Era, ToolFields};
use sentinel_core::policy::Policy;
use serde_json::json;

use crate::support::{contract, outline, tool};

fn left_after(pattern: &str, old: &Contract, new: &Contract) -> Vec<String> {
    let accepted = accept_tools(old, new, &[pattern.to_owned()]);
    outline(&compare("weather", &accepted, new, &Policy::default(), Vec::new()).changes)
}

#[test]
fn only_matching_tools_are_accepted_whether_changed_removed_or_new() {
    let mut old =
        contract(&[tool("read_a", &["x"]), tool("read_gone", &["p"]), tool("write", &["x"])]);
    let mut new = contract(&[
        tool("read_a", &["x", "y"]),
        tool("read_new", &["q", "r"]),
        tool("write", &["x", "y"]),
    ]);
    (old.instructions, new.instructions) = (Some("Read first".into()), Some("Never read".into()));
    assert_eq!(
        left_after("read_*", &old, &new),
        ["write REQUIRED_FIELD_ADDED", " INSTRUCTIONS_CHANGED"]
    );
}

#[test]
fn a_rename_is_accepted_whole_under_either_name() {
    let old = tool("get_forecast", &["city", "day"]);
    let mut new = old.clone();
    new["name"] = json!("forecast");
    let (old, new) = (contract(&[old]), contract(&[new]));
    assert_eq!(left_after("other", &old, &new), ["get_forecast TOOL_RENAMED"]);
    assert!(left_after("get_forecast", &old, &new).is_empty());
    assert!(left_after("forecast", &old, &new).is_empty());
}

#[test]
fn what_a_version_2_lockfile_left_out_does_not_turn_up_as_drift() {
    let mut old = contract(&[tool("a", &[]), tool("b", &[])]);
    old.tool_fields = ToolFields::Version2;
    let mut titled = tool("b", &["x"]);
    titled["title"] = json!("Bee");
    let new = contract(&[tool("a", &["x"]), titled]);
    assert_eq!(left_after("a", &old, &new), ["b REQUIRED_FIELD_ADDED"]);
}

#[test]
fn a_version_2_lockfile_keeps_its_era() {
    let mut old = contract(&[tool("a", &[])]);
    old.tool_fields = ToolFields::Version2;
    for revision in ["2025-11-25", "2026-07-28"] {
        let mut new = contract(&[tool("a", &["x"])]);
        new.protocol_version = Some(revision.to_owned());
        assert_eq!(accept_tools(&old, &new, &["a".to_owned()]).era(), Some(Era::Legacy));
    }
}
