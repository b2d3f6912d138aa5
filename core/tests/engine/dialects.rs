//! Patterns that are not strict ECMA-262, or that the validator cannot compile as they are.

use sentinel_core::schema::{Verdict, prove};
use serde_json::{Value, json};

fn matching(pattern: &str) -> Value {
    json!({"type": "string", "pattern": pattern})
}

fn verdict(a: &str, b: &str) -> Verdict {
    prove(&matching(a), &matching(b)).unwrap()
}

fn refuted(witness: impl Into<Value>) -> Verdict {
    Verdict::Refuted { witness: witness.into() }
}

#[test]
fn another_spelling_equals_its_strict_one_and_its_strings_are_confirmed() {
    let cases = [
        (r"\Aab\Z", "^ab$", "ab"),
        (r"\Aa|b\z", "^a|b$", "a"),
        ("(?i)^a[b-c]$", "^[aA][bcBC]$", "ab"),
        ("^(?i:[^a])b$", "^[^aA]b$", "bb"),
        ("^(a(?i)b|c)d$", "^(a[bB]|[cC])d$", "cd"),
        ("(?i)^a(?-i)b$", "^[aA]b$", "ab"),
        ("(?i)^k$", "^[kK\u{212a}]$", "k"),
        ("(?s)^.$", r"^[\s\S]$", "a"),
        ("(?m)^a$", "(^|[\n\r\u{2028}\u{2029}])a($|[\n\r\u{2028}\u{2029}])", "a"),
        ("(?x) ^ a + # letters\n \\  b $", "^a+ b$", "a b"),
        ("^a(?#why)+$", "^a+$", "a"),
        ("^(?P<name>a)$", "^a$", "a"),
        ("^[[:xdigit:]_][[:^alpha:]]$", "^[0-9a-fA-F_][^a-zA-Z]$", "a1"),
        ("^[^]]+[]a]$", r"^[^\]]+[\]a]$", "aa"),
        ("^[][a]$", r"^[\]\[a]$", "a"),
        (r"^[\141-\142\p{Cs}][^\p{Zl}]\p{XDigit}$", "^[ab][^\u{2028}][0-9a-fA-F]$", "aaa"),
        ("^[^][]$", r"^[^\]\[]$", "a"),
        (r"^\pN\x{61}\U00000062$", r"^\p{N}ab$", "1ab"),
        (r"^{a}]\<\_$", r"^\{a\}\]<_$", "{a}]<_"),
        (r"^([]|[\ud800-\udfff]|(?=b)*a)$", "^a$", "a"),
    ];
    for (other, strict, example) in cases {
        assert_eq!(verdict(other, strict), Verdict::Proven, "{other}");
        assert_eq!(verdict(strict, other), Verdict::Proven, "{other}");
        assert_eq!(prove(&matching(other), &json!(false)), Ok(refuted(example)), "{other}");
    }
}

#[test]
fn a_verdict_on_foreign_classes_holds_with_and_without_unicode() {
    assert_eq!(verdict(r"\A\d+\Z", r"\A\w+\Z"), Verdict::Proven);
    assert_eq!(verdict(r"\A\w+\Z", r"\A\d+\Z"), refuted("a"));
    assert_eq!(verdict(r"\A[0-9]\Z", r"\A\d\Z"), Verdict::Proven);
    let Verdict::Unknown { reason } = verdict(r"\A\d\Z", r"\A[0-9]\Z") else { panic!("decided") };
    assert!(reason.contains("beyond ASCII"), "{reason}");
}

#[test]
fn what_engines_read_differently_is_not_compared() {
    let in_rust = [r"\A[a-z--a]", r"\A[a-z&&b]", "^[a-z[0-9]]", r"\A\<a", r"\A\b{start}a"];
    let others =
        ["^a{,2}$", "^[a-z&&[^b]]$", "(?x)^[ a]$", r"^\h$", "^a++a$", "(?U)^a", "^[^][ {}]"];
    for unclear in others.into_iter().chain(in_rust) {
        assert!(matches!(verdict(unclear, "^[^ ]"), Verdict::Unknown { .. }), "{unclear}");
    }
    assert_ne!(verdict("^[a-z]$", "(?i)^[[:^lower:]]$"), Verdict::Proven);
    assert_ne!(verdict(r"(?i)^\P{Lu}$", "^[^a]$"), Verdict::Proven);
}

#[test]
fn a_pattern_that_cannot_be_compiled_does_not_hide_a_break_beside_it() {
    let object = |maximum| {
        let properties = json!({"a": matching(r"a\yb"), "b": {"maximum": maximum}});
        json!({"items": {"properties": properties}})
    };
    assert_eq!(prove(&object(2), &object(1)), Ok(refuted(json!([{"b": 2}]))));
}

#[test]
fn the_validator_is_not_believed_where_it_departs_from_the_standard() {
    for (text, pattern) in [("éa", r"(?<=\B)a"), ("aba", r"^(?:(a)|b)+\1$"), ("aa\n", r"\A(a)\1\Z")]
    {
        assert_ne!(
            prove(&json!({"const": text}), &matching(pattern)),
            Ok(Verdict::Proven),
            "{pattern}"
        );
    }
}

#[test]
fn a_small_edit_to_a_pattern_with_too_many_states_is_proven() {
    let host = |class: &str, end: &str| {
        format!(r"^(?=.{{1,253}}$)([a-z](?:[{class}-]{{0,61}}[a-z])?\.)+[a-z]{{2,63}}{end}")
    };
    assert_eq!(verdict(&host("a-z1-9", "$"), &host("a-z0-9", "$")), Verdict::Proven);
    assert_eq!(verdict(&host("a-z", "$"), &host("a-z", "")), Verdict::Proven);
    assert_ne!(verdict(&host("a-z0-9", "$"), &host("a-z1-9", "$")), Verdict::Proven);
}
