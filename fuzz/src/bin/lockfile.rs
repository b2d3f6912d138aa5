//! Any bytes as a lockfile.
#![no_main]

use sentinel_core::lockfile::Lockfile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(lockfile) = Lockfile::read(bytes) {
        sentinel_fuzz::assert_locks_faithfully(lockfile.servers);
    }
});
