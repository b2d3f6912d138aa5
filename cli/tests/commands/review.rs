//! Waivers, recorded calls, `audit`, `prove` and `explain`.

use serde_json::json;

use crate::support::*;

const CALLS: &str = r#"{"name": "alerts", "arguments": {"country": "PT"}}
{"name": "forecast", "arguments": {"location": "a private address"}}
"#;

#[test]
fn a_waiver_holds_until_its_date() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.write("a.json", renamed());
    for (until, code) in [("2999-01-01", 0), ("2020-01-01", 1)] {
        folder.configure(|config| {
            config["ignore"] = json!([{ "tool": "forecast", "reason": "unused", "until": until }])
        });
        folder.run("check").exits(code);
    }
    folder.configure(|config| config["ignore"] = json!([{ "tool": "tides", "reason": "unused" }]));
    folder.run("check").exits(1).says("warning:");
}

#[test]
fn a_named_server_brings_its_config_to_two_files() {
    let folder = Folder::with_saved(&["a"]);
    folder.write("new.json", renamed());
    folder.configure(|config| config["servers"]["a"]["uses"] = json!(["alerts"]));
    folder.run("diff a.json new.json").exits(1);
    folder.run("diff a.json new.json -s a").exits(0);
}

#[test]
fn recorded_calls_come_from_the_flag_a_pipe_or_the_config() {
    let folder = Folder::with_saved(&["a", "b"]).locked();
    folder.write("a.json", renamed());
    folder.write("b.json", renamed());
    folder.write("calls.jsonl", CALLS);
    let refusals = |run: Run| {
        assert!(!run.stdout.contains("private address") && !run.stderr.contains("private address"));
        run.exits(1)
            .verdicts()
            .iter()
            .map(|it| it.contains("RECORDED_CALL_REFUSED"))
            .collect::<Vec<_>>()
    };
    assert_eq!(refusals(folder.run("diff --calls calls.jsonl --format json")), [true, true]);
    assert_eq!(refusals(folder.pipe(CALLS, "diff --calls - --format json")), [true, true]);
    folder.configure(|config| config["servers"]["b"]["calls"] = json!("calls.jsonl"));
    assert_eq!(refusals(folder.run("check --format json")), [false, true]);
}

#[test]
fn calls_that_cannot_be_read_are_not_a_pass() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.run("diff --calls absent.jsonl").exits(2).says("absent.jsonl");
    folder.configure(|config| config["servers"]["a"]["calls"] = json!("absent.jsonl"));
    folder.run("check").exits(2).says("absent.jsonl");
}

#[test]
fn audit_takes_a_source_the_live_servers_or_the_lockfile() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.write(
        "a.json",
        json!([{ "name": "t", "description": "Fine.", "inputSchema": { "type": "str" } }]),
    );
    folder.run("audit a.json").exits(0).prints("AUDIT_INVALID_SCHEMA");
    folder.run("audit a.json --fail-on major").exits(1);
    folder.run("audit --fail-on major").exits(1);
    folder.run("audit -l sentinel-lock.json --fail-on major").exits(0);
    std::fs::remove_file(folder.path("a.json")).unwrap();
    assert_eq!(folder.run("audit --format json").exits(2).verdicts(), ["a ERROR"]);
    std::fs::remove_file(folder.path(CONFIG)).unwrap();
    assert_eq!(folder.run("audit --format json").exits(0).json()[0]["server"], "a");
}

#[test]
fn prove_gives_a_verdict_and_a_witness() {
    let folder = Folder::new();
    folder.write("string.json", json!({ "type": "string" }));
    folder.write("nullable.json", json!({ "type": ["string", "null"] }));
    let proven = folder.run("prove string.json nullable.json --format json").exits(0);
    assert_eq!(proven.json(), json!({ "verdict": "proven" }));
    let refuted = folder.run("prove nullable.json string.json --format JSON").exits(1);
    assert_eq!(refuted.json(), json!({ "verdict": "refuted", "witness": null }));
    folder.pipe("true", "prove - string.json").exits(1).prints("refuted: stdin accepts");

    folder.write("invalid.json", json!({ "properties": { "a": { "type": "str" } } }));
    folder
        .run("prove string.json invalid.json")
        .exits(2)
        .says("invalid.json")
        .says("/properties/a");
}

#[test]
fn explain_finds_a_rule_however_it_is_typed() {
    let folder = Folder::new();
    folder.run("explain").exits(0).prints("TOOL_REMOVED").prints("AUDIT_CONTEXT_SIZE");
    folder.run("explain param-renamed").exits(0).prints("PARAM_RENAMED").prints("MAJOR");
    folder.run("explain PARAM_RENAME").exits(2).says("PARAM_RENAMED");
}
