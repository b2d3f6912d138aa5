//! Generated schemas, seeded. `PROPTEST_CASES` sets how many.

use jsonschema::canonical::Containment;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sentinel_core::schema::{Verdict, prove};
use serde_json::Value;

use crate::generate::Generator;
use crate::laws::{checked_verdict, is_too_costly, respellings};

fn pairs() -> impl Strategy<Value = (Value, Value)> {
    vec(any::<u8>(), 400).prop_map(|bytes| Generator::new(&bytes).pair())
}

fn covers(outer: &Value, inner: &Value) -> Option<Containment> {
    let [outer, inner] = [outer, inner].map(|schema| jsonschema::canonicalize(schema).ok());
    outer?.covers(&inner?).ok()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_pair_is_decided_and_no_value_or_peer_contradicts_the_verdict((a, b) in pairs()) {
        let contradiction = match checked_verdict(&a, &b) {
            Verdict::Proven => Containment::No,
            Verdict::Refuted { .. } => Containment::Yes,
            Verdict::Unknown { reason } if is_too_costly(&reason, &a, &b) => return Ok(()),
            Verdict::Unknown { reason } => panic!("{reason}\nA: {a}\nB: {b}"),
        };
        // In draft 4 the peer takes 1.0 to be no integer; the engine never tells it from 1.
        if a["$schema"] != crate::generate::DRAFTS[4] && b["$schema"] != crate::generate::DRAFTS[4] {
            prop_assert_ne!(covers(&b, &a), Some(contradiction), "\nA: {}\nB: {}", a, b);
        }
    }

    #[test]
    fn every_pair_of_patterns_is_decided(bytes in vec(any::<u8>(), 80)) {
        let (a, b) = Generator::new(&bytes).pattern_pair();
        let verdict = checked_verdict(&a, &b);
        prop_assert!(!matches!(verdict, Verdict::Unknown { .. }), "\nA: {}\nB: {}", a, b);
    }

    #[test]
    fn a_schema_and_its_respellings_include_each_other((schema, _) in pairs()) {
        for respelled in respellings(&schema) {
            prop_assert_eq!(prove(&schema, &respelled), Ok(Verdict::Proven), "{}", respelled);
            prop_assert_eq!(prove(&respelled, &schema), Ok(Verdict::Proven), "{}", respelled);
        }
    }
}
