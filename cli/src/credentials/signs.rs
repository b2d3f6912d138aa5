//! What gives a secret away: its name, or its look.

use super::{key_body, listed, names_credential};

/// Values that switch a feature on or pick a mode, even under a name such as `AUTH`.
const SWITCHES: &str = "true false yes no on off none null auto oauth oauth2 basic bearer 0 1";

pub(super) fn names_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    let is_switch =
        ["__no_", "__use_", "__skip_", "__disable_"].iter().any(|it| name.starts_with(it));
    let is_about_one = ["_file", "_path", "_dir", "_name", "_header", "_url", "_user", "_username"]
        .iter()
        .any(|ending| name.ends_with(ending) && name != "auth_header");
    name == "pwd"
        || name.contains("webhook")
        || names_credential(&name) && !is_switch && !is_about_one
}

/// Switches, and the paths of files that hold the secret instead.
pub(super) fn is_harmless(value: &str) -> bool {
    let is_path = ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || value.get(1..3) == Some(":\\")
        || value.starts_with('/') && (value.contains('.') || value.matches('/').count() > 2);
    value.is_empty() || is_path || listed(SWITCHES, value)
}

pub(crate) fn is_known_key(word: &str) -> bool {
    // A package may be called `sk-helper-for-mcp`, but a token has digits or capitals.
    let is_body = |body: &str| {
        body.len() >= 10 && body.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    };
    key_body(word).is_some_and(is_body)
}

/// A long run of letters and digits that changes between them more often than a name does.
pub(super) fn looks_random(word: &str) -> bool {
    word.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let changes = run.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        run.len() >= 12 && changes.count() >= if run.len() >= 24 { 1 } else { 3 }
    })
}

pub(super) fn is_uuid(word: &str) -> bool {
    word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && word.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}
