use sentinel_core::compare::compare_sources;
use sentinel_core::contract::{Contract, Era, Tool, ToolFields};
use sentinel_core::json::ErrorKind;
use sentinel_core::lockfile::Lockfile;
use sentinel_core::policy::Policy;
use sentinel_core::source::Source;
use serde_json::{Value, json};

use crate::{assert_mentions, contract, names, refusal};

// Files as released versions wrote them. Every later version must open them: never edit them.
const VERSION_2: &str = include_str!("fixtures/version-2/sentinel-lock.json");
const VERSION_3: &str = include_str!("fixtures/version-3/sentinel-lock.json");

fn lock(contract: Contract) -> String {
    Lockfile::new([("s".into(), contract)].into()).to_text().unwrap()
}

fn sorted_tools(contract: &Contract) -> Vec<String> {
    let mut tools: Vec<_> = contract.tools.iter().map(|tool| tool.to_value().to_string()).collect();
    tools.sort();
    tools
}

#[test]
fn version_3_opens_and_is_written_back_unchanged() {
    let lockfile = Lockfile::read(VERSION_3).unwrap();
    let notes = &lockfile.servers["notes"];
    assert_eq!(names(notes), ["add_note", "find", "find"]);
    assert_eq!(notes.tools[0].to_value()["hash"], "the server's own");
    assert_eq!(notes.era(), Some(Era::Modern));
    assert_eq!(lockfile.servers["search"].tool_fields, ToolFields::Version2);
    assert_eq!(lockfile.to_text().unwrap(), VERSION_3);
}

#[test]
fn version_2_opens_without_its_fillers_and_stays_partial_when_rewritten() {
    let original = Lockfile::read(VERSION_2).unwrap();
    for lockfile in [Lockfile::read(original.to_text().unwrap()).unwrap(), original] {
        let notes = &lockfile.servers["notes"];
        let added = notes.tools[0].to_value();
        let keys: Vec<_> = added.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["description", "inputSchema", "name"]);
        assert_eq!(notes.tools[1].to_value()["annotations"], json!({"readOnlyHint": true}));
        assert_eq!((notes.protocol_version.as_deref(), notes.era()), (None, Some(Era::Legacy)));
        assert!(notes.prompts.is_none() && notes.instructions.is_none());
        assert_eq!(notes.tool_fields, ToolFields::Version2);
    }
}

#[test]
fn odd_tools_come_back_as_served() {
    let served = contract(
        r##"{"tools": [
            {"name": "a", "hash": 1, "served:hash": 2, "outputSchema": null, "annotations": {}},
            {"name": "a", "inputSchema": {"maximum": 9007199254740993, "minimum": 1.50}},
            {"name": "a"}, {"name": "a"}, {"name": "a#2"}, {"name": "#2"},
            {}, {"name": 7}, {"name": ""}, {"description": "\u202e\udb40\udc41"}
        ]}"##,
    );
    let text = lock(served.clone());
    assert!(text.is_ascii(), "invisible characters are escaped");
    assert_eq!(sorted_tools(&contract(text)), sorted_tools(&served));
}

#[test]
fn the_bytes_do_not_depend_on_order_or_spelling() {
    let one = r#"{"tools":[{"name":"b","title":"é"},{"name":"a","x":1},{"name":"a","x":2}],
                  "prompts":[{"name":"p"},{"name":"q"}]}"#;
    let other = r#"{"prompts":[{"name":"q"},{"name":"p"}],
                    "tools":[{"x":2,"name":"a"},{"x":1,"name":"a"},{"title":"\u00e9", /**/ "name":"b"}]}"#;
    assert_eq!(lock(contract(one)), lock(contract(other)));
}

#[test]
fn a_change_to_one_server_touches_no_line_outside_it() {
    let mut lockfile = Lockfile::read(VERSION_3).unwrap();
    lockfile.servers.get_mut("notes").unwrap().tools = vec![Tool::from_value(json!({})).unwrap()];
    let text = lockfile.to_text().unwrap();
    let around = |text: &str| {
        let (start, end) =
            (text.find("\"notes\": {").unwrap(), text.find("\"transport\"").unwrap());
        format!("{}{}", &text[..start], &text[end..])
    };
    assert_ne!(text, VERSION_3);
    assert_eq!(around(&text), around(VERSION_3));
}

#[test]
fn an_edit_counts_although_the_stored_hash_is_the_same() {
    let edited = Source::read(VERSION_3.replace("Saves a note.", "Deletes a note.")).unwrap();
    let report = compare_sources(&Source::read(VERSION_3).unwrap(), &edited, &Policy::default());
    assert_eq!(report.servers[0].changes[0].tool, "add_note");
}

#[test]
fn a_lockfile_is_a_source_with_named_servers() {
    let source = Source::read(format!("```json\n{VERSION_3}```")).unwrap();
    assert!(source.named);
    let line = |tool| source.locate("search", tool, None).unwrap().start.line;
    assert_eq!(VERSION_3.lines().nth(line(None) - 2).unwrap().trim(), r#""search": {"#);
    assert_eq!(VERSION_3.lines().nth(line(Some("ping")) - 2).unwrap().trim(), r#""ping": {"#);
}

#[test]
fn newer_versions_and_conflicts_are_refused_by_name() {
    let newer = r#"{"formatVersion": 4, "servers": ["another shape"]}"#;
    let conflict =
        "<<<<<<< HEAD\n\"a\": 1,\n=======\n\"a\": 2,\n>>>>>>> topic\n      \"instructions\"";
    let conflicted = VERSION_3.replace("      \"instructions\"", conflict);
    for (text, kind, name) in [
        (newer, ErrorKind::NewerFormat, "formatVersion 4"),
        (
            &conflicted,
            ErrorKind::MergeConflict,
            "line 5, column 1: it holds merge conflict markers",
        ),
    ] {
        for error in [Lockfile::read(text).unwrap_err(), refusal(text)] {
            assert_eq!(error.kind(), kind);
            assert_mentions(error, name);
        }
    }
}

#[test]
fn a_damaged_lockfile_is_refused() {
    for (servers, cause) in [
        ("[]", "must be an object"),
        (r#"{"s": {}}"#, r#"no "tools""#),
        (r#"{"s": {"tools": {"a": null}}}"#, "a tool must be an object"),
        (r#"{"s": {"tools": {"a": {}, "a": {}}}}"#, r#""a" is there twice"#),
        (r#"{"s": {"tools": {}}, "s": {"tools": {}}}"#, r#""s" is there twice"#),
    ] {
        let text = format!(r#"{{"formatVersion": 3, "servers": {servers}}}"#);
        assert_mentions(Lockfile::read(text).unwrap_err(), cause);
    }
    assert_mentions(Lockfile::read(r#"{"tools": []}"#).unwrap_err(), "not a lockfile");
    for text in ["garbage", "[]"] {
        assert_mentions(Source::read_lockfile(text).unwrap_err(), "not a lockfile");
    }
    for cut in 0..VERSION_3.trim_end().len() {
        assert!(Lockfile::read(&VERSION_3[..cut]).is_err(), "cut at {cut}");
    }
}

#[test]
fn a_tool_must_be_an_object() {
    assert_mentions(Tool::from_value(Value::Null).unwrap_err(), "must be an object");
}

#[test]
fn a_name_that_is_no_string_is_none_whatever_its_key() {
    let text = r#"{"formatVersion": 3, "servers": {"s": {"tools": {"a": {"name": 1}, "b": {}}}}}"#;
    let lockfile = Lockfile::read(text).unwrap();
    assert_eq!(Vec::from_iter(lockfile.servers["s"].tools.iter().map(Tool::name)), ["", "b"]);
}
