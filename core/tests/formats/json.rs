use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sentinel_core::json::{self, Position};
use serde_json::{Value, json};

use crate::assert_mentions;

fn parse(text: &str) -> Value {
    json::parse(text.as_bytes()).unwrap()
}

#[test]
fn every_encoding_gives_the_same_value() {
    let text = "{\r\n\"a\": \"é€\"}\r\n";
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{text}");
        let encodings: [Vec<u8>; 5] = [
            text.bytes().collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        ];
        for bytes in encodings {
            assert_eq!(json::parse(&bytes).unwrap(), json!({"a": "é€"}));
        }
    }
    assert_eq!(json::parse(b"{\"a\": \"\xE9\x80\"}").unwrap(), json!({"a": "é€"}));
    assert_mentions(json::parse(b"\xFF\xFE{\0}").unwrap_err(), "UTF-16");
}

#[test]
fn comments_commas_and_surrounding_text_are_allowed() {
    for text in [
        "// one\n{/* two */\"a\": [1, /* three */ 2,], // four\n}",
        "Here it is:\n```json\n{\"a\": [1, 2]}\n```\n",
        "[12] started\n{\u{A0}\"a\": [1, 2]}\n[INFO] done",
        "// {\"a\": 0}\r{\"a\": [1, 2]}\u{1A}",
    ] {
        assert_eq!(parse(text), json!({"a": [1, 2]}), "{text}");
    }
    assert_eq!(parse(" true // any value"), json!(true));
    assert_eq!(parse("```json\nfalse\n```"), json!(false));
}

#[test]
fn numbers_keep_their_digits() {
    let text = "[9007199254740993,0.10000000000000000001,1e+400,1.0]";
    assert_eq!(parse(text).to_string(), text);
}

#[test]
fn strings_and_keys_are_read_as_javascript_reads_them() {
    assert_eq!(parse(r#""\ud83d\ude00 \ud83d\u0041 \ude00""#), json!("😀 \u{FFFD}A \u{FFFD}"));
    assert_eq!(parse(r#"{"a": 1, "\u0061": 2}"#), json!({"a": 2}));
    assert!(parse(r#"{"$serde_json::private::Number": "1"}"#).is_object());
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, expected) in [
        ("", "empty"),
        ("{\n  \"😀\": 1\n  \"b\": 2}", "line 3, column 3: invalid JSON: expected `,` or `}`"),
        ("{\"😀\": 01}", "line 1, column 9"),
        ("{\"a\": [1, 2", "cut short"),
        ("{'a': 1}", "double quotes"),
        ("{\"a\": NaN}", "no NaN"),
        ("{\"a\": \"C:\\Users\"}", "backslash"),
        ("{\"a\": 1 /* open", "never closed"),
        ("{\"a\": 1}\n{\"a\": 2}", "line 2, column 1: a second JSON value"),
        ("{\"a\": 1}\n\"b\": 2}", "bracket is missing or extra"),
    ] {
        assert_mentions(json::parse(text.as_bytes()).unwrap_err(), expected);
    }
    assert!(json::parse_exact("{} and more").is_err());
}

#[test]
fn a_pointer_leads_to_its_member_or_the_nearest_ancestor() {
    let text = "{\r\n  \"a/b\": [\n    1,\n    {\"c\": 2}\n  ]\n}";
    let start = |pointer| json::locate(text, pointer).unwrap().start;
    assert_eq!(start("/a~1b/1/c"), Position { line: 4, column: 6 });
    assert_eq!(start("/a~1b/7/c"), Position { line: 2, column: 3 });
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..20).prop_map(String::from_iter);
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_scanner_agrees_with_serde_json(value in any_json()) {
        for text in [format!("{value}"), format!("{value:#}")] {
            prop_assert_eq!(parse(&text), serde_json::from_str::<Value>(&text).unwrap());
        }
    }
}
