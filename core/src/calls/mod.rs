//! Recorded calls, replayed against two contracts.
