use sentinel_core::compare;
use sentinel_core::config::Config;
use sentinel_core::contract::{Contract, Tool};
use sentinel_core::policy::Policy;
use sentinel_core::report::{Change, Format, RenderOptions, Report, ServerReport, render};
use sentinel_core::source::Source;
use serde_json::{Value, json};

pub(crate) fn config(config: Value) -> Config {
    Config::read(config.to_string()).unwrap().0
}

/// The policy on 2027-03-01.
pub(crate) fn policy(settings: Value) -> Policy {
    Policy::new(&config(settings), Some("2027-03-01".parse().unwrap()))
}

pub(crate) fn source(text: impl ToString) -> Source {
    Source::read(text.to_string().into_bytes()).unwrap()
}

/// A tool whose parameters are required strings.
pub(crate) fn tool(name: &str, parameters: &[&str]) -> Value {
    let properties: serde_json::Map<_, _> =
        parameters.iter().map(|name| (name.to_string(), json!({ "type": "string" }))).collect();
    json!({
        "name": name,
        "description": format!("Does {name}"),
        "inputSchema": { "type": "object", "properties": properties, "required": parameters },
    })
}

pub(crate) fn contract(tools: &[Value]) -> Contract {
    let tools = tools.iter().map(|tool| Tool::from_value(tool.clone()).unwrap()).collect();
    Contract::new(tools)
}

/// The report of a server called `weather`.
pub(crate) fn compared(old: &[Value], new: &[Value], policy: &Policy) -> Report {
    let entry = compare::compare("weather", &contract(old), &contract(new), policy, Vec::new());
    compare::report(vec![entry], policy)
}

/// `tool RULE` for each change.
pub(crate) fn outline(changes: &[Change]) -> Vec<String> {
    changes.iter().map(|change| format!("{} {}", change.tool, change.rule)).collect()
}

pub(crate) fn rendered<'a>(
    report: &Report,
    format: Format,
    adjust: impl FnOnce(&mut RenderOptions<'a>),
) -> String {
    let mut options = RenderOptions::default();
    adjust(&mut options);
    render(report, format, &options)
}

pub(crate) fn change(rule: &str, severity: &str, tool: &str, summary: &str) -> Value {
    json!({ "ruleId": rule, "severity": severity, "tool": tool, "field": "", "summary": summary })
}

/// The report of a server that has these changes.
pub(crate) fn drift(changes: Vec<Value>) -> Report {
    serde_json::from_value(json!([{
        "server": "weather", "status": "DRIFT", "severity": changes[0]["severity"],
        "addedTools": [], "removedTools": [], "unchangedTools": 0, "changes": changes,
    }]))
    .unwrap()
}

/// A report with some of everything.
pub(crate) fn sample() -> Report {
    serde_json::from_str(include_str!("sample.json")).unwrap()
}

/// A report with this text in every place that a server or a config can fill.
pub(crate) fn saturated(text: &str) -> Report {
    let change = |rule: &str, tool: &str| {
        json!({
            "ruleId": rule, "severity": "MAJOR", "tool": tool, "field": text, "summary": text,
            "detail": text, "before": format!("was {text}"), "after": format!("{text} now"),
            "witness": { "kind": "call", "value": { text: text }, "error": text },
        })
    };
    let mut waived = change("TOOL_REMOVED", text);
    (waived["ignoredBy"], waived["reason"], waived["until"]) =
        (json!("waiver"), json!(text), json!(text));
    let changes = [
        change("PARAM_RENAMED", text),
        change("PARAM_RENAMED", "other"),
        change("DESCRIPTION_SEMANTICS_CHANGED", text),
        change("SUSPICIOUS_TEXT_INTRODUCED", ""),
    ];
    let mut report: Report = serde_json::from_value(json!([{
        "server": text, "status": "DRIFT", "severity": "MAJOR", "addedTools": [text],
        "removedTools": [text], "unchangedTools": 0, "changes": changes, "ignored": [waived],
        "warnings": [text], "version": { "old": text, "new": text, "bump": "major", "sufficient": false },
    }]))
    .unwrap();
    report.servers.push(ServerReport::error(text, text));
    report
}
