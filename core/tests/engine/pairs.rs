//! Pairs written to defeat schema comparers. Each line of pairs/*.jsonl is `[name, A, relation, B]`,
//! where A is `<` a proper subset of B, `=` the same set, or `#` neither inside nor around it.
//! The relations are model-labelled, and each is checked both ways.

use sentinel_core::schema::Verdict;
use serde_json::Value;

use crate::laws::checked_verdict;

fn check(lines: &str) {
    let mut faults = Vec::new();
    for line in lines.lines() {
        let (name, a, relation, b): (String, Value, char, Value) =
            serde_json::from_str(line).unwrap();
        for (way, a, b, is_included) in
            [("A in B", &a, &b, relation != '#'), ("B in A", &b, &a, relation == '=')]
        {
            match (checked_verdict(a, b), is_included) {
                (Verdict::Proven, true) | (Verdict::Refuted { .. }, false) => {}
                (verdict, _) => faults.push(format!(
                    "{name}, {way}: {:.200}",
                    serde_json::json!(verdict).to_string()
                )),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            check(include_str!(concat!("pairs/", stringify!($topic), ".jsonl")));
        }
    )*};
}

topics!(arrays, drafts, logic, numbers, objects, recursion, strings, unevaluated);
