//! Judges whether a configured value is a secret.
//!
//! Masking too much in a message costs little. In a contract it hides real changes and invents
//! others, so a value that could be an ordinary word is left alone there.

use crate::credentials::{is_known_key, is_scheme, listed, names_credential, names_setting, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The value of a `${VAR}`: the user chose to keep it out of the config.
    Variable,
    /// A header, which seldom has another purpose than to prove who is asking.
    Header,
    /// Written in the config, or inherited.
    Literal,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Sensitivity {
    pub in_messages: bool,
    pub in_contracts: bool,
}

const HARMLESS_VALUES: &str = "auto debug default development disabled enabled error false info none \
    null placeholder production trace true verbose warn warning";

/// The `abc` of `Bearer abc`.
pub(super) fn token_after_scheme(value: &str) -> Option<&str> {
    let (scheme, token) = value.split_once(' ')?;
    (is_scheme(scheme) && !token.trim().contains(' ')).then_some(token)
}

/// Judges by the value alone, unless it is a path, a URL or prose.
fn looks_like_credential(value: &str) -> bool {
    let mixes = |run: &str| {
        run.bytes().any(|byte| byte.is_ascii_digit())
            && run.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    !value.contains([' ', '/', '\\'])
        && (runs.any(|run| run.len() >= 12 && mixes(run))
            || is_known_key(value)
            || value.starts_with("sk-")
            || words(value).any(|word| listed("secret password", word)))
}

pub(super) fn sensitivity(name: &str, value: &str, origin: Origin) -> Sensitivity {
    let is_credential = names_credential(name) || looks_like_credential(value);
    let is_kept_apart = origin != Origin::Literal && !names_setting(name);
    let in_messages =
        (is_credential || is_kept_apart) && value.len() >= 4 && !listed(HARMLESS_VALUES, value);
    let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let shortest = match (is_credential, is_word || is_number) {
        (true, false) => 6,
        (true, true) => 9,
        (false, false) => 8,
        (false, true) => 12,
    };
    Sensitivity { in_messages, in_contracts: in_messages && value.len() >= shortest }
}

#[cfg(test)]
mod tests {
    use super::Origin::{Header, Literal, Variable};
    use super::*;

    #[test]
    fn credentials_are_told_from_settings() {
        for (name, value, origin, in_messages, in_contracts) in [
            ("X-Api-Key", "hunter2", Literal, true, true),
            ("accessToken", "abc-def", Literal, true, true),
            ("ANYTHING", "ghp_16C7e42F292c6912E77", Literal, true, true),
            ("ANYTHING", "my-own-value", Variable, true, true),
            ("ANYTHING", "sk-short", Literal, true, true),
            ("ANYTHING", "hf_AbCdEfGhIjKl", Literal, true, true),
            ("ANYTHING", "ASIA_PACIFIC_NORTH", Literal, false, false),
            ("ANYTHING", "rk_orders", Literal, false, false),
            ("ANYTHING", "pypi-mirror", Literal, false, false),
            ("X-Acme", "my-own-value", Header, true, true),
            ("Accept-Language", "en-GB,en;q=0.9", Header, false, false),
            ("PGPASSWORD", "postgres", Literal, true, false),
            ("HOST", "localhost", Variable, true, false),
            ("ANYTHING", "my-own-value", Literal, false, false),
            ("AWS_REGION", "eu-central-1", Variable, false, false),
            ("MAX_TOKENS", "1000000000", Literal, false, false),
            ("AUTH_MODE", "api-key", Literal, false, false),
            ("USE_TOKEN", "true", Variable, false, false),
            ("API_KEY", "1", Variable, false, false),
        ] {
            let expected = Sensitivity { in_messages, in_contracts };
            assert_eq!(sensitivity(name, value, origin), expected, "{name}={value}");
        }
    }
}
