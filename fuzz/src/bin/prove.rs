//! The schema engine. The first byte chooses how the others are read. Most drive the generators of
//! the property tests, whose verdicts are checked by brute force.

#![no_main]

#[path = "../../../core/tests/engine/generate.rs"]
mod generate;
#[path = "../../../core/tests/engine/laws.rs"]
mod laws;

use generate::Generator;
use sentinel_core::schema::{Verdict, prove};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, choices)) = bytes.split_first() else { return };
    match mode {
        // A JSON list of two schemas, valid or not, and a raw pattern must only be survived.
        b'[' => {
            if let Ok([a, b]) = serde_json::from_slice::<[Value; 2]>(bytes) {
                let _ = prove(&a, &b);
            }
        }
        b'/' => {
            let pattern = String::from_utf8_lossy(&choices[..choices.len().min(64)]);
            let _ = prove(&json!({"type": "string", "pattern": pattern}), &json!(false));
        }
        _ if mode.is_multiple_of(8) => {
            let (schema, _) = Generator::new(choices).pair();
            let respelled = &laws::respellings(&schema)[usize::from(mode / 8 % 3)];
            let verdict = prove(&schema, respelled);
            assert!(
                matches!(verdict, Ok(Verdict::Proven | Verdict::Unknown { .. })),
                "{respelled}"
            );
        }
        _ if mode % 8 == 1 => {
            let (a, b) = Generator::new(choices).pattern_pair();
            laws::checked_verdict(&a, &b);
        }
        _ => {
            let (a, b) = Generator::new(choices).pair();
            laws::checked_verdict(&a, &b);
        }
    }
});
