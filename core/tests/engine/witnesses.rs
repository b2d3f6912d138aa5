//! Witnesses are small and natural.

use sentinel_core::schema::{Verdict, prove};
use serde_json::{Value, json};

#[test]
fn a_witness_is_the_plainest_value_that_shows_the_difference() {
    let cases = [
        r#"[true, false, "a"]"#,
        r#"[{"type": "number"}, false, 1]"#,
        r#"[{"type": "number"}, {"type": "integer"}, 0.5]"#,
        r#"[{"type": "number"}, {"maximum": 100}, 101]"#,
        r#"[{"type": "integer"}, {"minimum": -5}, -6]"#,
        r#"[{"type": "integer"}, {"maximum": 9007199254740991}, 10000000000000000]"#,
        r#"[{"const": 1.5e26}, {"exclusiveMaximum": 1.5e26}, 15e25]"#,
        r#"[{"type": "number", "minimum": 1e23, "maximum": 1e23}, false, 1e23]"#,
        r#"[{"enum": ["red", "green", "blue"]}, {"const": "red"}, "green"]"#,
        r#"[{"type": ["null", "string"]}, {"maxLength": 2}, "aaa"]"#,
        r#"[{"type": "string", "pattern": "^[A-Z]+-\\d+$"}, false, "A-1"]"#,
        r#"[{"type": "array", "minItems": 3, "uniqueItems": true}, false, ["a", "b", "c"]]"#,
        r#"[{"type": "string", "pattern": "^[\\d-.][^]$"}, {"pattern": "\\d"}, "-a"]"#,
        r#"[{"type": "array"}, {"items": {"type": "string"}}, [1]]"#,
        r#"[{"properties": {"a": true, "b": true}}, {"required": ["b"]}, {}]"#,
        r#"[{"required": ["a"]}, {"properties": {"a": true}, "additionalProperties": false},
            {"a": "a", "extra": "a"}]"#,
    ];
    for case in cases {
        let [a, b, witness]: [Value; 3] = serde_json::from_str(case).unwrap();
        assert_eq!(prove(&a, &b), Ok(Verdict::Refuted { witness }), "{case}");
    }
}

#[test]
fn an_escaped_surrogate_pair_is_one_character() {
    let escaped = json!({"type": "string", "pattern": r"^\ud83d\ude00$"});
    assert_eq!(prove(&escaped, &json!({"const": "😀"})), Ok(Verdict::Proven));
    assert_eq!(prove(&json!({"const": "😀"}), &escaped), Ok(Verdict::Proven));
}

#[test]
fn a_verdict_is_written_as_the_command_prints_it() {
    let verdict = prove(&json!({"type": "null"}), &json!(false)).unwrap();
    assert_eq!(json!(verdict), json!({"verdict": "refuted", "witness": null}));
    assert_eq!(json!(Verdict::Proven), json!({"verdict": "proven"}));
}
