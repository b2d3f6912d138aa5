//! Stand-ins for helpers that the core is about to export.

use sentinel_core::compare::{self, Pair};
use sentinel_core::contract::{Contract, Source};

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
pub(crate) fn inert_json(json: String) -> String {
    json
}
pub(crate) fn fails(
    severity: sentinel_core::Severity,
    threshold: sentinel_core::config::Threshold,
) -> bool {
    threshold.as_str() != "NONE" && severity.as_str() <= threshold.as_str()
}
pub(crate) fn pair<'a>(
    server: &str,
    old: Option<&'a Contract>,
    new: Option<&'a Contract>,
) -> Pair<'a> {
    static EMPTY: std::sync::LazyLock<Source> =
        std::sync::LazyLock::new(|| Source::unnamed(Contract::default()));
    let mut pair = compare::pairs(&EMPTY, &EMPTY).remove(0);
    (pair.server, pair.old, pair.new) = (server.into(), old, new);
    pair
}
