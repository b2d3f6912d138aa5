//! Any bytes as a config, and as a text with variables.
#![no_main]

use sentinel_core::config::{self, Config};
use sentinel_core::json::ErrorKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Config::read(bytes) {
        assert!(error.kind() != ErrorKind::Content || error.position().is_some(), "{error}");
    }
    let text = String::from_utf8_lossy(bytes);
    let needs_a_value = config::variables(&text).any(|(_, default)| default.is_none());
    assert_eq!(config::expand(&text, |_| None).is_err(), needs_a_value);
});
