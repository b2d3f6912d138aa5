//! The reading of tool schemas, which `prove` does not reach.

use serde_json::{Value, json};

use super::pattern::Format;
use super::{Engine, Reading, Search, Term, Validator};

/// A value that `old` takes and `new` does not, confirmed by the validator.
fn difference(old: &Value, new: &Value) -> Option<Value> {
    let mut engine = Engine::new();
    let [in_old, in_new] = [old, new].map(|schema| {
        let doc = engine.load(schema, Reading::Tool).unwrap();
        engine.term(doc, schema)
    });
    let goal = engine.all([in_old, !in_new]);
    match engine.find(goal) {
        Search::Empty => None,
        Search::Unknown(reason) => panic!("{reason}\n{old}\n{new}"),
        Search::Found(value) => {
            let accepts = |schema| Validator::new(schema, Reading::Tool).unwrap().accepts(&value);
            assert_eq!([old, new].map(accepts), [Some(true), Some(false)], "{value}\n{old}\n{new}");
            Some(value)
        }
    }
}

fn formatted(name: &str) -> Value {
    json!({"type": "string", "format": name})
}

#[test]
fn a_format_added_or_changed_is_refuted_unless_it_is_wider() {
    let wider = [
        ("date", "hostname"),
        ("ipv4", "hostname"),
        ("uuid", "hostname"),
        ("date", "uri-reference"),
        ("duration", "uri-reference"),
        ("hostname", "uri-reference"),
        ("ipv4", "uri-reference"),
        ("uri", "uri-reference"),
        ("uuid", "uri-reference"),
    ];
    for new in Format::all().iter().map(|format| format.name) {
        assert!(difference(&json!({"type": "string"}), &formatted(new)).is_some(), "{new}");

        for old in Format::all().iter().map(|format| format.name) {
            let is_wider = old == new || wider.contains(&(old, new));
            assert_eq!(
                difference(&formatted(old), &formatted(new)).is_none(),
                is_wider,
                "{old} to {new}"
            );
        }
    }
}

#[test]
fn formats_are_weighed_against_lengths_and_patterns() {
    assert_eq!(difference(&formatted("uuid"), &json!({"maxLength": 100})), None);
    assert_eq!(
        difference(&formatted("uri"), &json!({"pattern": "^https:"})),
        Some(json!("http://example.com/a"))
    );
    for (name, most) in [("email", 254), ("uri", 2048), ("hostname", 100), ("date-time", 40)] {
        let value = difference(&formatted(name), &json!({"maxLength": most})).unwrap();
        assert_eq!(value.as_str().unwrap().len(), most + 1);
    }
    let plain_email = r"^(?!\.)(?!.*\.\.)[\w+.-]*\w@([a-z0-9]{1,20}\.)+[a-z]{2,9}$";
    let both = json!({"type": "string", "format": "email", "pattern": plain_email});
    assert_eq!(difference(&formatted("email"), &both), Some(json!("a=b@example.com")));
    assert_eq!(difference(&json!({"type": "string", "pattern": plain_email}), &both), None);
    assert_eq!(difference(&json!({"type": "string"}), &formatted("int32")), None);
}

#[test]
fn formats_constrain_in_older_drafts_too() {
    let uuid = json!({"$schema": "http://json-schema.org/draft-07/schema#", "format": "uuid"});
    assert_eq!(difference(&json!({}), &uuid), Some(json!("a")));
}

#[test]
fn nullable_adds_null_to_type_and_enum() {
    let plain = json!({"type": "string", "enum": ["a"]});
    let nullable = json!({"type": "string", "enum": ["a"], "nullable": true});
    assert_eq!(difference(&nullable, &plain), Some(Value::Null));
    assert_eq!(difference(&plain, &nullable), None);
}

#[test]
fn an_older_spelling_selects_its_draft() {
    assert_eq!(difference(&json!({}), &json!({"items": [{"type": "string"}]})), Some(json!([1])));
    assert_eq!(
        difference(&json!({"minimum": 3}), &json!({"minimum": 3, "exclusiveMinimum": true})),
        Some(json!(3))
    );
}

#[test]
fn harmless_slips_are_passed_over() {
    let sloppy = json!({
        "$schema": "https://example.com/dialect",
        "description": null,
        "required": ["a", "a"],
        "properties": {"a": {"$ref": "#/$defs/Page[Item]"}},
        "$defs": {"Page[Item]": {"enum": [1, 1]}},
    });
    assert_eq!(difference(&json!({"required": ["a"]}), &sloppy), Some(json!({"a": "a"})));
}

#[test]
fn a_caller_can_build_a_recursive_term() {
    let mut engine = Engine::new();
    let never_b = engine.reserve();
    let parts = [engine.property("b", Term::NEVER), engine.other_properties(&[], never_b)];
    let body = engine.all(parts);
    engine.define(never_b, body);
    let goal =
        [never_b, !engine.fragment(&json!({"properties": {"a": {"properties": {"b": false}}}}))];
    let goal = engine.all(goal);
    assert_eq!(engine.find(goal), Search::Empty);
}

#[test]
fn one_validator_judges_many_values_and_words_its_refusals() {
    let schema = json!({
        "required": ["city"],
        "additionalProperties": false,
        "properties": {
            "city": {"anyOf": [{"type": "string", "minLength": 2}, {"type": "null"}]},
            "days": {"maximum": 7},
        },
    });
    let validator = Validator::new(&schema, Reading::Tool).unwrap();
    let cases = [
        (json!({}), "", r#""city" is required"#),
        (json!({"city": "a"}), "/city", r#""a" is shorter than 2 characters"#),
        (json!({"city": 1}), "/city", "1 is not a string or null"),
        (json!({"city": null, "days": 8}), "/days", "8 is greater than the maximum of 7"),
        (json!({"city": null, "extra": 1}), "", r#""extra" is not allowed"#),
    ];
    for (value, pointer, message) in cases {
        let refusals = validator.refusals(&value);
        let told: Vec<_> = refusals.iter().map(|r| (&*r.instance_pointer, &*r.message)).collect();
        assert_eq!(told, [(pointer, message)]);
    }
    assert_eq!(validator.accepts(&json!({"city": "ab", "days": 7})), Some(true));
}

#[test]
fn the_validator_declines_what_depends_on_another_document() {
    let schema = json!({"properties": {"a": {"$ref": "https://example.com/a.json"}}});
    let validator = Validator::new(&schema, Reading::Tool).unwrap();
    assert_eq!(validator.accepts(&json!({})), Some(true));
    assert_eq!(validator.accepts(&json!({"a": 1})), None);
}

#[test]
fn a_refusal_quotes_a_pattern_as_it_was_written() {
    let validator = Validator::new(&json!({"pattern": "(?i)^a"}), Reading::Tool).unwrap();
    assert_eq!(validator.refusals(&json!("b"))[0].message, r#""b" does not match "(?i)^a""#);
}
