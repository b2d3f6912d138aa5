//! The rules. `explain`, the SARIF rule list and the rule reference are made from `catalogue`.

mod catalogue;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Severity;
pub use catalogue::Rule;

struct Declaration {
    id: &'static str,
    severity: Severity,
    title: &'static str,
    explanation: &'static str,
    example: &'static str,
    remedy: &'static str,
}

impl Rule {
    /// The rule with this id, in any letter case.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id().eq_ignore_ascii_case(id))
    }

    /// The id in reports and configs, such as `PARAM_RENAMED`.
    pub fn id(self) -> &'static str {
        self.declaration().id
    }

    /// The severity under `BACKWARD`, before any override.
    pub fn severity(self) -> Severity {
        self.declaration().severity
    }

    /// What happened, in a few words.
    pub fn title(self) -> &'static str {
        self.declaration().title
    }

    /// When the rule applies, and why it matters.
    pub fn explanation(self) -> &'static str {
        self.declaration().explanation
    }

    /// One change that raises the rule.
    pub fn example(self) -> &'static str {
        self.declaration().example
    }

    /// What to do about it.
    pub fn remedy(self) -> &'static str {
        self.declaration().remedy
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.id())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        Self::from_id(&id).ok_or_else(|| de::Error::custom(format!("unknown rule {id:?}")))
    }
}
