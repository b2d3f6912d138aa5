//! Large inputs are decided, and hostile ones end, on a stack the size of a wasm module's.

use sentinel_core::schema::{Verdict, prove};
use serde_json::{Map, Value, json};

const WIDE: usize = 10_000;

#[expect(clippy::disallowed_types, reason = "only a thread can be given a small stack")]
fn verdict(a: &Value, b: &Value) -> &'static str {
    let (a, b) = (a.clone(), b.clone());
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || prove(&a, &b));
    match thread.unwrap().join().unwrap().unwrap() {
        Verdict::Proven => "proven",
        Verdict::Refuted { .. } => "refuted",
        Verdict::Unknown { reason } => {
            assert!(reason.contains("(at #"), "{reason}");
            "unknown"
        }
    }
}

/// Builds a schema around `integer`, then around `number`, and compares them both ways.
fn widened(build: impl Fn(Value) -> Value) -> [&'static str; 2] {
    let [narrow, wide] = ["integer", "number"].map(|name| build(json!({"type": name})));
    [verdict(&narrow, &wide), verdict(&wide, &narrow)]
}

/// Definitions of which each refers to the next, and the last is `end`.
fn chain(length: usize, link: impl Fn(Value) -> Value, end: Value) -> Value {
    let reference = |index: usize| json!({"$ref": format!("#/$defs/{index}")});
    let mut links: Map<_, _> =
        (0..length).map(|at| (at.to_string(), link(reference(at + 1)))).collect();
    links.insert(length.to_string(), end);
    json!({"$ref": "#/$defs/0", "$defs": links})
}

#[test]
fn many_properties_that_all_change() {
    let object = |leaf: Value| {
        let property = |index| (format!("p{index}"), json!({"allOf": [leaf], "minimum": index}));
        let properties: Map<_, _> = (0..WIDE).map(property).collect();
        let required: Vec<_> = properties.keys().step_by(2).collect();
        json!({"properties": properties, "required": required, "additionalProperties": false})
    };
    assert_eq!(widened(object), ["proven", "refuted"]);
}

#[test]
fn many_enum_values() {
    let listed = json!({"enum": (0..WIDE).collect::<Vec<_>>()});
    let range = json!({"type": "integer", "minimum": 0, "exclusiveMaximum": WIDE});
    let branches: Vec<_> =
        (0..=WIDE).map(|value| json!({"type": "integer", "const": value})).collect();
    let union = json!({"oneOf": branches});
    assert_eq!([verdict(&range, &listed), verdict(&listed, &union)], ["proven"; 2]);
    assert_eq!(verdict(&union, &listed), "refuted");
}

#[test]
fn a_long_enum_that_many_unions_use() {
    let union = |tag| json!({"anyOf": [{"$ref": "#/$defs/long"}, {"const": format!("t{tag}")}]});
    let long = json!({"enum": (0..WIDE).collect::<Vec<_>>()});
    let tuple: Vec<_> = (0..WIDE).map(union).collect();
    let schema = json!({"type": "array", "prefixItems": tuple, "$defs": {"long": long}});
    assert_eq!(verdict(&schema, &json!({"type": "array"})), "proven");
}

#[test]
fn a_long_witness_is_not_tried_on_each_branch_of_a_wide_union() {
    let branches = (1..1000).map(|length| json!({"type": "string", "minLength": length}));
    let items = json!({"anyOf": branches.chain([json!({"type": "null"})]).collect::<Vec<_>>()});
    let nulls = json!({"type": "array", "minItems": 50_000, "items": {"type": "null"}});
    assert_eq!(verdict(&json!({"allOf": [nulls], "items": items}), &json!(false)), "unknown");
}

#[test]
fn many_tagged_branches_that_all_change() {
    let union = |leaf: Value| {
        let branch = |tag| json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": tag}, "v": leaf}});
        json!({"oneOf": (0..WIDE).map(branch).collect::<Vec<_>>()})
    };
    assert_eq!(widened(union), ["proven", "refuted"]);
}

#[test]
fn a_size_of_a_billion_is_reasoned_about_but_never_built() {
    for (kind, keyword) in
        [("string", "minLength"), ("array", "minItems"), ("object", "minProperties")]
    {
        let [larger, large] =
            [1_000_000_001, 1_000_000_000].map(|n| json!({"type": kind, keyword: n}));
        assert_eq!([verdict(&larger, &large), verdict(&large, &larger)], ["proven", "unknown"]);
    }
}

#[test]
fn numbers_too_large_to_compute_with() {
    let huge: Value = r#"{"type": "number", "maximum": 1e999999999}"#.parse().unwrap();
    assert_eq!(verdict(&huge, &json!({"type": "number"})), "proven");
    assert_eq!(verdict(&json!({"type": "number"}), &huge), "unknown");
}

#[test]
fn reference_bombs() {
    let in_place = |next: Value| json!({"anyOf": [{"allOf": [next, {"minimum": 0}]}, {"allOf": [next, {"maximum": 5}]}]});
    assert_eq!(widened(|leaf| chain(60, in_place, leaf)), ["proven", "unknown"]);
    let twice = |next: Value| json!({"anyOf": [next, next]});
    let a_million_errors = chain(20, twice, json!({"type": "null", "pattern": r"\d"}));
    assert_eq!(verdict(&json!({"type": "string"}), &a_million_errors), "unknown");
    let doubling = |next: Value| json!({"type": "object", "required": ["a", "b"], "properties": {"a": next, "b": next}});
    assert_eq!(widened(|leaf| chain(60, doubling, leaf)), ["proven", "unknown"]);
}

#[test]
fn nested_unevaluated_keywords_that_the_validator_would_never_finish() {
    let wrap = |inner, _| json!({"anyOf": [inner], "unevaluatedProperties": false});
    let leaf = json!({"type": "object", "required": ["a"], "properties": {"a": true}});
    let nested = |levels| (0..levels).fold(leaf.clone(), wrap);
    assert_eq!([4, 40].map(|n| verdict(&nested(n), &json!(false))), ["refuted", "unknown"]);
}

#[test]
fn long_chains_of_references() {
    assert_eq!(
        widened(|leaf| chain(1500, |next| json!({"items": next}), leaf)),
        ["proven", "unknown"]
    );
    assert_eq!(widened(|leaf| chain(1500, |next| next, leaf)), ["proven", "unknown"]);
    assert_eq!(
        widened(|leaf| chain(100, |next| json!({"items": next}), leaf)),
        ["proven", "refuted"]
    );
}

#[test]
fn a_long_chain_that_the_witness_does_not_enter() {
    let with_chain = |leaf: Value| {
        let mut schema = chain(1500, |next| json!({"items": next}), json!(true));
        schema["allOf"] = json!([leaf]);
        schema
    };
    assert_eq!(widened(with_chain), ["proven", "refuted"]);
}

#[test]
fn the_deepest_nesting_that_a_file_may_have() {
    let nested = |leaf| (0..126).fold(leaf, |inner, _| json!({"items": inner}));
    assert_eq!(widened(nested), ["proven", "refuted"]);
}

#[test]
fn cycles_of_coprime_lengths() {
    let cycle = |length| {
        chain(length, |next| json!({"type": "array", "items": next}), json!({"$ref": "#"}))
    };
    assert_eq!(verdict(&cycle(31), &cycle(37)), "proven");
}

#[test]
fn an_exponential_pattern_does_not_hide_a_plain_break() {
    let object = |pattern, maximum| json!({"properties": {"a": {"pattern": pattern}, "b": {"maximum": maximum}}});
    let old = object("^(?=[ab]*a[ab]{40}$)", 2);
    assert_eq!(verdict(&old, &object("^(a|b)*a(a|b){39}[ba]$", 1)), "refuted");
}

#[test]
fn patterns_too_large_or_deep_to_compile() {
    for pattern in ["^((a{1000}){1000}){1000}$".to_owned(), "(".repeat(5000) + &")".repeat(5000)] {
        let schema = |maximum| json!({"pattern": pattern, "maximum": maximum});
        assert_eq!(verdict(&schema(1), &schema(2)), "proven");
    }
    let folded =
        json!({"type": "string", "pattern": format!("(?i){}", "[ -\u{ffff}]".repeat(30_000))});
    assert_eq!(verdict(&folded, &json!(false)), "unknown");
}

#[test]
fn a_product_of_many_independent_choices() {
    let product = |leaf: Value| {
        let choice = |index| json!({"oneOf": [{"required": [format!("a{index}")]}, {"required": [format!("b{index}")]}]});
        json!({"allOf": (0..60).map(choice).collect::<Vec<_>>(), "additionalProperties": leaf})
    };
    assert_eq!(widened(product), ["proven", "refuted"]);
}

#[test]
fn a_failure_that_does_not_depend_on_the_earlier_choices() {
    let names: Vec<String> = (0..30).map(|index| format!("p{index}")).collect();
    let typed = |name: &String, kind| json!({"properties": {name: {"type": kind}}});
    let choice = |name| json!({"oneOf": [typed(name, "string"), typed(name, "integer")]});
    let product = json!({"allOf": names.iter().map(choice).collect::<Vec<_>>()});
    assert_eq!(verdict(&product, &json!({"required": names})), "proven");
}

#[test]
fn a_search_with_too_many_cases_ends() {
    let holes: Vec<usize> = (0..13).collect();
    let pigeons: Vec<String> = (0..=holes.len()).map(|index| format!("p{index}")).collect();
    let at_most_one = |hole| {
        let sits = |pigeon: &String| json!({"properties": {pigeon: {"const": hole}}});
        json!({"oneOf": pigeons.iter().map(sits).collect::<Vec<_>>()})
    };
    let rules: Vec<Value> = holes.iter().map(at_most_one).collect();
    let schema = json!({"type": "object", "required": pigeons, "additionalProperties": {"enum": holes}, "allOf": rules});
    assert_eq!(verdict(&schema, &json!(false)), "unknown");
}
