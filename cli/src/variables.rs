//! The environment variables that `${VAR}` may name and a server may inherit.

use sentinel_core::config;

/// The process's variables, less those that count as unset, such as a CI job's own token.
#[derive(Clone, Default)]
pub(crate) struct Variables {
    pub hidden: Vec<String>,
}

impl Variables {
    pub(crate) fn is_hidden(&self, name: &str) -> bool {
        self.hidden.iter().any(|hidden| hidden.eq_ignore_ascii_case(name))
    }

    pub(crate) fn expand(&self, text: &str) -> Result<String, String> {
        self.expand_noting(text, |_, _| {})
    }

    /// As [`Self::expand`], and gives `note` the name and the value of each variable that is used.
    pub(crate) fn expand_noting(
        &self,
        text: &str,
        note: impl Fn(&str, &str),
    ) -> Result<String, String> {
        let lookup = |name: &str| {
            let value = std::env::var(name).ok().filter(|_| !self.is_hidden(name));
            value.inspect(|value| note(name, value))
        };
        config::expand(text, lookup).map_err(|unset| unset.to_string())
    }
}
