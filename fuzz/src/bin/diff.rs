//! Whole diffs. Mutated JSON rarely parses, so the bytes are spent as choices in building a tool,
//! an edit of it, and calls to try on both.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sentinel_core::compare::compare_sources;
use sentinel_core::policy::Policy;
use sentinel_core::report::{self, Format, RenderOptions, Report, Status};
use sentinel_core::source::Source;
use sentinel_core::{Compatibility, Severity};
use serde_json::{Value, json};

const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "null", "array", "object"];
const TEXTS: [&str; 6] = ["", "a", "ab", "7", "Not over 5 days.", "\u{1B}[2J<b>|\u{202E}\n# é"];
const BOUNDS: [&str; 9] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
];
const DEPTH: usize = 3;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = check(&mut Unstructured::new(bytes));
});

fn check(choices: &mut Unstructured<'_>) -> Result<()> {
    let properties = properties(choices, DEPTH)?;
    let old =
        json!({"type": "object", "properties": properties, "$defs": {"d": schema(choices, 1)?}});
    let mut new = old.clone();
    edit(choices, &mut new["properties"]["a"])?;
    match choices.int_in_range(0..=3)? {
        0 => edit(choices, &mut new["$defs"]["d"])?,
        1 => edit(choices, &mut new["properties"]["b"])?,
        _ => {}
    }
    assert_eq!(diff(&old, &old, Compatibility::Full).status(), Status::Clean, "{old}");
    render_all(&diff(&old, &new, Compatibility::Full));
    let is_major = diff(&old, &new, Compatibility::Backward).severity() == Severity::Major;
    if is_major || may_loop(&old) || may_loop(&new) {
        return Ok(());
    }
    let (Ok(before), Ok(after)) =
        (jsonschema::validator_for(&old), jsonschema::validator_for(&new))
    else {
        return Ok(());
    };
    for _ in 0..8 {
        let call = json!({*choices.choose(&["a", "b"])?: value(choices, 2)?});
        let breaks = before.is_valid(&call) && !after.is_valid(&call);
        assert!(!breaks, "missed break\nold {old}\nnew {new}\ncall {call}");
    }
    Ok(())
}

fn diff(old: &Value, new: &Value, mode: Compatibility) -> Report {
    let source = |schema| {
        let mut tool = json!({"name": "t", "inputSchema": schema});
        // A break in the output would hide a missed one in the input.
        if mode != Compatibility::Backward {
            tool["outputSchema"] = json!(schema);
        }
        Source::read(tool.to_string()).expect("a generated tool reads")
    };
    compare_sources(&source(old), &source(new), &Policy::default().with_compatibility(mode))
}

fn render_all(report: &Report) {
    for format in [Format::Console, Format::Json, Format::Markdown, Format::Sarif] {
        let text = report::render(report, format, &RenderOptions::default());
        assert!(!text.contains(['\u{1B}', '\u{202E}']), "{text:?}");
    }
}

/// A definition that refers to itself may never reach a value, and then has no meaning to judge by.
fn may_loop(root: &Value) -> bool {
    root["$defs"].to_string().contains("$ref")
}

/// Replaces, adds or drops one keyword somewhere in a schema.
fn edit(choices: &mut Unstructured<'_>, schema: &mut Value) -> Result<()> {
    let place = *choices.choose(&[
        "/properties/a",
        "/items",
        "/anyOf/0",
        "/oneOf/1",
        "/allOf/0",
        "/not",
    ])?;
    if let Some(inner) = schema.pointer_mut(place) {
        return edit(choices, inner);
    }
    let Some(keywords) = schema.as_object_mut() else { return Ok(()) };
    if !keywords.is_empty() && choices.arbitrary()? {
        let dropped = keywords.keys().nth(choices.choose_index(keywords.len())?).cloned();
        keywords.remove(&dropped.unwrap_or_default());
    }
    if choices.arbitrary()? {
        let (name, value) = keyword(choices, 1)?;
        keywords.insert(name.into(), value);
    }
    Ok(())
}

fn schema(choices: &mut Unstructured<'_>, depth: usize) -> Result<Value> {
    (0..choices.int_in_range(0..=3)?).map(|_| keyword(choices, depth)).collect()
}

/// Always both names: callers do not send a name that only the new schema declares.
fn properties(choices: &mut Unstructured<'_>, depth: usize) -> Result<Value> {
    Ok(json!({"a": schema(choices, depth)?, "b": schema(choices, depth)?}))
}

fn keyword(choices: &mut Unstructured<'_>, depth: usize) -> Result<(&'static str, Value)> {
    let nested = ["items", "additionalProperties", "not", "if", "then", "contains"];
    Ok(match choices.int_in_range(0..=if depth == 0 { 9 } else { 13 })? {
        0 => ("type", json!(choices.choose(&TYPES)?)),
        1 => ("type", json!([choices.choose(&TYPES[..4])?, "null"])),
        2 => (*choices.choose(&BOUNDS)?, json!(choices.int_in_range(0..=3)?)),
        3 => ("enum", json!([value(choices, 1)?, value(choices, 0)?])),
        4 => (*choices.choose(&["const", "default"])?, value(choices, 1)?),
        5 => ("pattern", json!(choices.choose(&["^a", "b$", "^\\d+$", "(?=a)"])?)),
        6 => ("required", json!([choices.choose(&["a", "b", "c"])?])),
        7 => (*choices.choose(&["description", "title"])?, json!(choices.choose(&TEXTS)?)),
        8 => (
            *choices.choose(&["additionalProperties", "uniqueItems"])?,
            json!(choices.arbitrary::<bool>()?),
        ),
        9 => ("$ref", json!("#/$defs/d")),
        10 => ("properties", properties(choices, depth - 1)?),
        11 => (*choices.choose(&nested)?, schema(choices, depth - 1)?),
        _ => {
            let name = *choices.choose(&["anyOf", "oneOf", "allOf", "prefixItems"])?;
            (name, json!([schema(choices, depth - 1)?, schema(choices, depth - 1)?]))
        }
    })
}

fn value(choices: &mut Unstructured<'_>, depth: usize) -> Result<Value> {
    Ok(match choices.int_in_range(0..=if depth == 0 { 3 } else { 5 })? {
        0 => json!(choices.arbitrary::<Option<bool>>()?),
        1 => json!(choices.int_in_range(-1..=4)?),
        2 => json!(1.5),
        3 => json!(choices.choose(&TEXTS)?),
        4 => (0..choices.int_in_range(0..=3)?)
            .map(|_| value(choices, depth - 1))
            .collect::<Result<_>>()?,
        _ => json!({*choices.choose(&["a", "b", "c"])?: value(choices, depth - 1)?}),
    })
}
