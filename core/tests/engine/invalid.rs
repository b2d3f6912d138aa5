//! An invalid schema is an error that points to the place.

use sentinel_core::schema::{Operand, Verdict, prove};
use serde_json::json;

#[test]
fn the_error_names_the_schema_the_place_and_the_fault() {
    let cases = [
        (json!(3), "", "must be an object"),
        (
            json!({"properties": {"a/b": {"type": "text"}}}),
            "/properties/a~1b/type",
            "string, number",
        ),
        (json!({"anyOf": [true, {"minLength": -1}]}), "/anyOf/1/minLength", "whole number"),
        (json!({"anyOf": []}), "/anyOf", "one or more"),
        (json!({"multipleOf": 0}), "/multipleOf", "above zero"),
        (json!({"required": ["a", "a"]}), "/required", "distinct"),
        (json!({"items": [true]}), "/items", "must be an object"),
        (json!({"exclusiveMinimum": true}), "/exclusiveMinimum", "a number"),
        (json!({"$defs": {"unused": {"title": 1}}}), "/$defs/unused/title", "a string"),
        (json!({"not": {"pattern": "(a"}}), "/not/pattern", "never closed"),
        (json!({"items": {"$ref": "#/$defs/gone"}}), "/items/$ref", "points to nothing"),
        (json!({"$ref": "#"}), "", "refers to itself"),
        (json!({"items": {"not": {"$ref": "#/items"}}}), "/items", "refers to itself"),
        (json!({"$schema": "http://json-schema.org/draft-03/schema#"}), "/$schema", "is not draft"),
    ];
    for (schema, pointer, fault) in cases {
        let error = prove(&json!(true), &schema).unwrap_err();
        assert_eq!((error.operand, error.pointer.as_str()), (Operand::B, pointer), "{schema}");
        assert!(error.message.contains(fault), "{error}");
        assert_eq!(prove(&schema, &schema).unwrap_err().operand, Operand::A);
    }
}

#[test]
fn a_reference_to_another_document_only_cancels_against_itself() {
    let with =
        |uri, maximum| json!({"properties": {"a": {"$ref": uri}, "b": {"maximum": maximum}}});
    assert_eq!(prove(&with("x.json", 1), &with("x.json", 2)), Ok(Verdict::Proven));
    let witness = json!({"b": 2});
    assert_eq!(prove(&with("x.json", 2), &with("x.json", 1)), Ok(Verdict::Refuted { witness }));
    let reason =
        r#""x.json" is in another document, which is never fetched (at #/properties/a)"#.into();
    assert_eq!(prove(&with("x.json", 1), &with("y.json", 1)), Ok(Verdict::Unknown { reason }));
}

#[test]
fn another_document_may_use_a_dynamic_anchor_that_changed() {
    let list_of = |kind| json!({"$ref": "list.json", "$defs": {"item": {"$dynamicAnchor": "T", "type": kind}}});
    assert!(matches!(prove(&list_of("string"), &list_of("null")), Ok(Verdict::Unknown { .. })));
}

#[test]
fn too_many_anchors_are_refused_by_name() {
    let anchored = |keyword: &str, count| {
        let anchor = |index| json!({keyword: format!("a{index}")});
        json!({"allOf": (0..count).map(anchor).collect::<Vec<_>>()})
    };
    let fault = |schema| prove(&schema, &json!(true)).unwrap_err().message;
    assert!(fault(anchored("$dynamicAnchor", 200)).contains("100 dynamic anchors"));
    let below_a_long_name = json!({"properties": {"n".repeat(1 << 20): anchored("$anchor", 200)}});
    assert!(fault(below_a_long_name).contains("128 MiB"));
}
