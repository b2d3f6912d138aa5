//! The promises of the verdicts, over generated pairs of schemas.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use sentinel_core::{Rule, Severity};
use serde_json::{Value, json};

use crate::support::*;

fn leaf() -> impl Strategy<Value = Value> {
    select(vec![
        json!({}),
        json!({ "type": "string" }),
        json!({ "type": "string", "maxLength": 1 }),
        json!({ "type": ["string", "null"] }),
        json!({ "enum": ["a", "bb"] }),
        json!({ "const": "a" }),
        json!({ "type": "integer", "maximum": 1 }),
        json!({ "type": "number" }),
    ])
}

/// Every object declares `a` and `b`, so no call uses a name that only one side knows.
fn record(member: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
    let extras = select(vec![
        json!({}),
        json!({ "required": ["a"] }),
        json!({ "additionalProperties": false }),
        json!({ "dependentRequired": { "a": ["b"] } }),
        json!({ "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] }),
        json!({ "if": { "required": ["b"] }, "then": { "properties": { "a": { "const": "a" } } } }),
    ]);
    (member.clone(), member, extras)
        .prop_map(|(a, b, extra)| with(object(json!({ "a": a, "b": b })), extra))
}

fn schema() -> impl Strategy<Value = Value> {
    let member = leaf().prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            record(inner.clone()),
            inner.clone().prop_map(|items| json!({ "type": "array", "items": items })),
            (select(vec!["anyOf", "oneOf", "allOf"]), inner.clone(), inner)
                .prop_map(|(keyword, first, second)| json!({ keyword: [first, second] })),
        ]
    });
    record(member.boxed())
}

/// Two schemas that differ in one member.
fn pair() -> impl Strategy<Value = (Value, Value)> {
    (schema(), schema()).prop_map(|(old, donor)| {
        let mut new = old.clone();
        new["properties"]["a"] = donor["properties"]["a"].clone();
        (old, new)
    })
}

fn separates(accepting: &Value, refusing: &Value, value: &Value) -> bool {
    jsonschema::is_valid(accepting, value) && !jsonschema::is_valid(refusing, value)
}

fn small_calls() -> Vec<Value> {
    let members = json!(["a", "bb", "ccc", 1, 2, 0.5, null, true, [], ["a"], [2], {}]);
    let with_b =
        |a: &Value| [json!({ "a": a }), json!({ "a": a, "b": "a" }), json!({ "a": a, "b": 1 })];
    members.as_array().unwrap().iter().flat_map(with_b).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_break_is_missed_and_no_change_is_silent((old, new) in pair()) {
        let changes = changes(&taking(&old), &taking(&new));
        let [accepting, refusing] = [&old, &new].map(|it| jsonschema::validator_for(it).unwrap());
        let breaks = small_calls().iter().any(|it| accepting.is_valid(it) && !refusing.is_valid(it));
        prop_assert!(!breaks || changes.iter().any(|it| it.severity == Severity::Major));
        prop_assert_eq!(changes.is_empty(), old == new);
        for change in &changes {
            prop_assert_ne!(change.rule, Rule::UnprovenChange);
            prop_assert!(change.witness.as_ref().is_none_or(|it| separates(&old, &new, &it.value)));
        }
    }

    #[test]
    fn every_result_witness_is_new((old, new) in pair()) {
        for change in changes(&giving(&old), &giving(&new)) {
            let needs_one = matches!(change.rule, Rule::OutputTypeChanged | Rule::OutputFieldMadeOptional);
            match change.witness {
                Some(witness) => prop_assert!(separates(&new, &old, &witness.value)),
                None => prop_assert!(!needs_one),
            }
        }
    }
}
