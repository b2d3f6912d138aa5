//! Any bytes as a source. The scanner is also held against serde_json.
#![no_main]

use sentinel_core::json;
use sentinel_core::source::Source;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parsed = json::parse(bytes);
    // serde_json gives keys with this prefix a meaning of its own.
    if !String::from_utf8_lossy(bytes).contains("$serde_json")
        && let Ok(expected) = serde_json::from_slice::<Value>(bytes)
    {
        assert_eq!(parsed, Ok(expected));
    }
    let Ok(source) = Source::read(bytes) else { return };
    for (server, contract) in &source.servers {
        for tool in &contract.tools {
            let span = source.locate(server, Some(tool.name()), Some("/inputSchema/required/0"));
            assert!(span.is_some_and(|span| span.start < span.end));
        }
    }
    sentinel_fuzz::assert_locks_faithfully(source.servers);
});
