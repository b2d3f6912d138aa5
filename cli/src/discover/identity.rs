//! Tells when two entries are one server.

use std::collections::BTreeMap;

use sentinel_core::config::expand;

use super::{Server, Slot};
use crate::credentials::scan;

/// Stands for any secret or variable.
const BLANK: &str = "\0";

/// What an entry starts or contacts, in a form that is quick to compare.
pub(super) struct Identity {
    exact: Server,
    /// With every secret and variable blanked out.
    anonymous: Server,
}

impl Identity {
    pub(super) fn of(server: &Server) -> Self {
        let mut exact = server.clone();
        exact.url = exact.url.map(|url| url.trim_end_matches('/').to_owned());
        // Desktop clients have no shell's PATH, so people give them a launcher's whole path.
        if let Some(launcher @ ("npx" | "uvx" | "docker")) = server.program().as_deref() {
            exact.command = Some(launcher.into());
            exact.args.retain(|argument| argument != "-y" && argument != "--yes");
        }
        let mut anonymous = exact.clone();
        anonymous.rewrite(blanked);
        Self { exact, anonymous }
    }

    /// For entries of different names, which may be two accounts with one service.
    pub(super) fn is_exactly(&self, other: &Self) -> bool {
        alike(&self.exact, &other.exact, PartialEq::eq)
    }

    /// For an entry in our config, whose secrets have become variables.
    pub(super) fn differs_only_in_secrets(&self, other: &Self) -> bool {
        alike(&self.anonymous, &other.anonymous, PartialEq::eq)
    }

    /// For entries of one name, which may also differ in settings that only one of them has.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        alike(&self.anonymous, &other.anonymous, |ours, theirs| {
            ours.iter().all(|(name, value)| theirs.get(name).is_none_or(|other| other == value))
        })
    }
}

fn blanked(slot: Slot<'_>, text: &str) -> String {
    let text = scan::replace(text, &slot.secrets(text), |_| BLANK.into());
    // A URL or a command that is all one variable says nothing but that variable's name.
    if matches!(slot, Slot::Url | Slot::Command) && text.starts_with("${") {
        return text;
    }
    expand(&text, |_| Some(BLANK.into())).unwrap_or(text)
}

type Settings = BTreeMap<String, String>;

fn alike(a: &Server, b: &Server, agree: fn(&Settings, &Settings) -> bool) -> bool {
    (&a.command, &a.args, &a.cwd, &a.url) == (&b.command, &b.args, &b.cwd, &b.url)
        && agree(&a.env, &b.env)
        && agree(&a.headers, &b.headers)
}
