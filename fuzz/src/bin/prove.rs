//! The schema engine. Input that is a JSON list of two schemas, valid or not, must only be survived;
//! any other input drives the generator of the property tests, whose verdicts are also checked.

#![no_main]

#[path = "../../../core/tests/engine/generate.rs"]
mod generate;
#[path = "../../../core/tests/engine/laws.rs"]
mod laws;

use sentinel_core::schema::{Verdict, prove};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok([a, b]) = serde_json::from_slice::<[Value; 2]>(bytes) {
        let _ = prove(&a, &b);
        return;
    }
    let (a, b) = generate::Generator::new(bytes).pair();
    laws::checked_verdict(&a, &b);
    for respelled in laws::respellings(&a) {
        let verdict = prove(&a, &respelled);
        assert!(matches!(verdict, Ok(Verdict::Proven | Verdict::Unknown { .. })), "{respelled}");
    }
});
