//! Times `prove` in process: `cargo bench -p sentinel-core --bench engine`.

use divan::Bencher;
use sentinel_core::schema::prove;
use serde_json::{Value, json};

fn main() {
    divan::main();
}

/// The input of a search tool, with the keywords that generators of tool schemas use.
fn tool() -> Value {
    json!({
        "type": "object",
        "properties": {
            "query": {"type": "string", "minLength": 1, "description": "What to look for"},
            "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 20},
            "order": {"type": "string", "enum": ["newest", "oldest", "best"]},
            "cursor": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": null},
            "project": {"type": "string", "pattern": "^[A-Z][A-Z0-9]+$"},
            "filters": {"type": "array", "items": {"$ref": "#/$defs/Filter"}},
        },
        "required": ["query"],
        "additionalProperties": false,
        "$defs": {"Filter": {
            "type": "object",
            "properties": {"field": {"type": "string"}, "value": {"type": ["string", "number"]}},
            "required": ["field", "value"],
        }},
    })
}

#[divan::bench(args = ["reworded", "loosened", "tightened", "nested", "pattern"])]
fn tool_edit(bencher: Bencher, edit: &str) {
    let (pointer, value) = match edit {
        "reworded" => ("/properties/query/description", json!("The words to find")),
        "loosened" => ("/properties/limit/maximum", json!(200)),
        "tightened" => ("/properties/limit/maximum", json!(50)),
        "nested" => ("/$defs/Filter/properties/value/type", json!("string")),
        _ => ("/properties/project/pattern", json!("^[A-Z][A-Z0-9_]*$")),
    };
    let (old, mut new) = (tool(), tool());
    *new.pointer_mut(pointer).expect("the tool has this place") = value;
    bencher.bench(|| prove(&old, &new));
}

macro_rules! hard_pairs {
    ($($topic:ident),*) => {$(
        /// All of the tests' pairs on one topic, both ways.
        #[divan::bench(sample_count = 10)]
        fn $topic(bencher: Bencher) {
            let lines = include_str!(concat!("../tests/engine/pairs/", stringify!($topic), ".jsonl"));
            bench_pairs(bencher, lines);
        }
    )*};
}

hard_pairs!(arrays, drafts, logic, numbers, objects, recursion, strings, unevaluated);

fn bench_pairs(bencher: Bencher, lines: &str) {
    let pairs: Vec<Value> =
        lines.lines().map(|line| line.parse().expect("a line of JSON")).collect();
    let both_ways = |pair: &Value| [prove(&pair[1], &pair[3]), prove(&pair[3], &pair[1])];
    let bencher = bencher.counter(2 * pairs.len());
    bencher.bench(|| pairs.iter().map(both_ways).collect::<Vec<_>>());
}
