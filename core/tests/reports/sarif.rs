use sentinel_core::Rule;
use sentinel_core::compare;
use sentinel_core::lockfile::Lockfile;
use sentinel_core::policy::Policy;
use sentinel_core::report::{Format, Places, Report};
use serde_json::{Value, json};

use crate::support::{change, compared, contract, drift, rendered, sample, source, tool};

fn run(report: &Report, places: Places<'_>) -> Value {
    let text = rendered(report, Format::Sarif, |options| options.places = places);
    serde_json::from_str::<Value>(&text).unwrap()["runs"][0].take()
}

fn results(run: &Value) -> &[Value] {
    run["results"].as_array().unwrap()
}

fn line_of<'a>(run: &Value, rule: &str, file: &'a str) -> &'a str {
    let result = results(run).iter().find(|result| result["ruleId"] == rule).unwrap();
    let line = result["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64().unwrap();
    file.lines().nth(line as usize - 1).unwrap().trim()
}

#[test]
fn failures_come_first_and_waived_findings_are_suppressed() {
    let run = run(&sample(), Places::default());
    let outline: Vec<_> = results(&run)
        .iter()
        .map(|result| format!("{} {}", result["level"], result["ruleId"]).replace('"', ""))
        .collect();
    let expected = [
        "error COULD_NOT_CHECK",
        "error PARAM_RENAMED",
        "error OUTPUT_TYPE_CHANGED",
        "warning DESCRIPTION_SEMANTICS_CHANGED",
        "note TOOL_ADDED",
        "note TOOL_ADDED",
        "note TOOL_REMOVED",
    ];
    assert_eq!(outline, expected);
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(run["results"][6]["suppressions"][0]["justification"], "we moved to the map server");
    for result in results(&run) {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
    }
}

#[test]
fn a_result_lies_on_its_tool_and_a_new_tool_on_its_server() {
    let old = [tool("alerts", &[]), tool("forecast", &["location"])];
    let servers = [("clock".to_owned(), contract(&old)), ("weather".to_owned(), contract(&old))];
    let file = Lockfile::new(servers.into()).to_text().unwrap();
    let new = [tool("alerts", &[]), tool("forecast", &["city"]), tool("tides", &[])];
    let locked = source(&file);
    let run = run(
        &compared(&old, &new, &Policy::default()),
        Places::in_file("sentinel-lock.json", &locked),
    );
    assert_eq!(line_of(&run, "PARAM_RENAMED", &file), r#""forecast": {"#);
    assert_eq!(line_of(&run, "TOOL_ADDED", &file), r#""weather": {"#);
}

#[test]
fn a_result_lies_on_its_tool_in_a_saved_listing() {
    let file = format!("[\n{},\n{}\n]", tool("alerts", &[]), tool("forecast", &[]));
    let (old, new) = (source(&file), source(json!([tool("alerts", &[])])));
    let run = run(
        &compare::compare_sources(&old, &new, &Policy::default()),
        Places::in_file("tools.json", &old),
    );
    assert!(line_of(&run, "TOOL_REMOVED", &file).contains("forecast"));
}

#[test]
fn columns_count_the_units_that_the_log_declares() {
    let file = r#"[{"title": "🌧", "name": "forecast", "inputSchema": {}}]"#;
    let old = source(file);
    let report = compare::compare_sources(&old, &source("[]"), &Policy::default());
    let run = run(&report, Places::in_file("tools.json", &old));
    let before_name = &file[..file.find(r#""name""#).unwrap()];
    let region = &run["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(region["startColumn"], before_name.encode_utf16().count() + 1);
}

#[test]
fn paths_become_uris() {
    for (path, uri) in [
        ("./my locks/é#1.json", "my%20locks/%C3%A9%231.json"),
        (r"locks\a.json", "locks/a.json"),
        ("/srv/a.json", "file:///srv/a.json"),
        (r"C:\a.json", "file:///C:/a.json"),
    ] {
        let run = run(&sample(), Places::first_line_of(path));
        assert_eq!(
            run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            uri
        );
    }
}

#[test]
fn a_message_holds_no_placeholder_or_link() {
    let run =
        run(&drift(vec![change("TOOL_ADDED", "PATCH", "{0}", "[here](0)")]), Places::default());
    assert_eq!(run["results"][0]["message"]["text"], r"weather: {{0}}: \[here\](0).");
}

#[test]
fn results_past_githubs_limit_are_cut_from_the_least_severe() {
    let mut report = drift(vec![
        change("TOOL_ADDED", "PATCH", "a", "new"),
        change("TOOL_REMOVED", "MAJOR", "b", "gone"),
    ]);
    let changes = &mut report.servers[0].changes;
    changes.splice(..0, vec![changes[0].clone(); 25_001]);
    let text = rendered(&report, Format::Sarif, |_| {});
    assert_eq!(text.matches("\"ruleId\"").count(), 25_000);
    assert!(text.contains("b: gone") && text.contains("the 3 least severe results"));
}

#[test]
fn every_rule_fits_githubs_limits() {
    let changes = Rule::ALL.iter().map(|rule| change(rule.id(), "MAJOR", "a", "changed"));
    let run = run(&drift(changes.collect()), Places::default());
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert_eq!(rules.len(), Rule::ALL.len());
    for rule in rules {
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!((1..=1024).contains(&rule[key]["text"].as_str().unwrap().len()), "{rule}");
        }
    }
}
