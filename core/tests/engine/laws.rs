//! What must hold of any verdict, judged by the `jsonschema` crate. The fuzzer uses this too.

use std::sync::LazyLock;

use sentinel_core::schema::{Verdict, prove};
use serde_json::{Value, json};

use super::generate::Generator;

/// Values of the generator's universe, to search for a counterexample by brute force.
static VALUES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let states = std::iter::successors(Some(1), next);
    let bytes: Vec<u8> = states.map(|state| state.to_be_bytes()[0]).take(40_000).collect();
    let mut generator = Generator::new(&bytes);
    let mut values: Vec<Value> = (0..3000).map(|index| generator.value(1 + index % 3)).collect();
    let mut words = vec![String::new()];
    for index in 0..85 {
        words.extend(["a", "b", "1", "-"].map(|letter| words[index].clone() + letter));
    }
    values.extend(words.into_iter().map(Value::from));
    values.sort_by_cached_key(Value::to_string);
    values.dedup();
    values
});

/// The verdict on the pair, once no value has contradicted it.
pub(crate) fn checked_verdict(a: &Value, b: &Value) -> Verdict {
    let verdict = prove(a, b).unwrap_or_else(|error| panic!("{error}\nA: {a}\nB: {b}"));
    let [in_a, in_b] = [a, b].map(|schema| jsonschema::validator_for(schema).unwrap());
    let separates = |value: &Value| in_a.is_valid(value) && !in_b.is_valid(value);
    match &verdict {
        Verdict::Proven => {
            let counterexample = VALUES.iter().find(|value| separates(value));
            assert_eq!(counterexample, None, "a false proof\nA: {a}\nB: {b}");
        }
        Verdict::Refuted { witness } => {
            assert!(separates(witness), "a false witness {witness}\nA: {a}\nB: {b}");
        }
        Verdict::Unknown { reason } => {
            let is_unconfirmed = reason.contains("not confirmed") && !is_too_costly(reason, a, b);
            assert!(!is_unconfirmed, "{reason}\nA: {a}\nB: {b}");
        }
    }
    verdict
}

/// Under recursion, `unevaluated*` can pass the validator's limit on visits with a small value.
pub(crate) fn is_too_costly(reason: &str, a: &Value, b: &Value) -> bool {
    let text = format!("{a}{b}");
    reason.contains("cannot tell") && text.contains("unevaluated") && text.contains("$ref")
}

/// Schemas that mean what `schema` does, though the engine cannot see it from their shape.
pub(crate) fn respellings(schema: &Value) -> [Value; 3] {
    let embedded = |id: &str| {
        let mut copy = schema.clone();
        let keyword = if copy["$schema"] == super::generate::DRAFTS[4] { "id" } else { "$id" };
        copy[keyword] = id.into();
        copy
    };
    let (one, other) = (embedded("https://example.com/one"), embedded("https://example.com/other"));
    let splitter = json!({"minItems": 2, "required": ["a"], "minimum": 1, "pattern": "a"});
    [
        json!({"not": {"not": one}}),
        json!({"if": splitter, "then": one, "else": other}),
        json!({"oneOf": [{"allOf": [one, splitter]}, {"allOf": [other, {"not": splitter}]}]}),
    ]
}
