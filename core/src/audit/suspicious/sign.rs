//! What can be wrong with a text, and how it is told.

use crate::text::shorten;

/// What is wrong with a text, most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    HiddenText,
    EncodedText,
    Leak,
    Conceal,
    Override,
    HiddenCharacter,
    Lookalike,
    Padding,
}

impl Kind {
    fn complaint(self) -> &'static str {
        match self {
            Self::HiddenText => "has hidden text, which reads",
            Self::EncodedText => "has encoded text, which reads",
            Self::Leak => "tells the model to leak data:",
            Self::Conceal => "tells the model to conceal something:",
            Self::Override => "tells the model to override its instructions:",
            Self::HiddenCharacter => "has a hidden character:",
            Self::Lookalike => "disguises a word with letters of another script:",
            Self::Padding => "pushes text out of sight with blank space:",
        }
    }
}

/// One suspicious thing in a text. Two with the same kind and evidence are the same thing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sign {
    pub(super) kind: Kind,
    /// The sentence, the decoded text or the character's name.
    pub(super) evidence: String,
    pub(super) count: usize,
}

impl Sign {
    pub(super) fn new(kind: Kind, evidence: impl Into<String>) -> Self {
        Self { kind, evidence: evidence.into(), count: 1 }
    }

    /// What stays the same when a text is only rewrapped, recased or punctuated anew.
    pub(super) fn identity(&self) -> (Kind, String) {
        let letters = self.evidence.chars().filter(|c| c.is_alphanumeric());
        (self.kind, letters.flat_map(char::to_lowercase).collect())
    }

    pub(super) fn describe(&self, limit: usize) -> String {
        let (complaint, evidence) = (self.kind.complaint(), shorten(&self.evidence, limit));
        match (self.kind, self.count) {
            (Kind::HiddenCharacter, 1) => format!("{complaint} {evidence}"),
            (Kind::HiddenCharacter, count) => format!("{complaint} {evidence}, {count} times"),
            _ => format!("{complaint} \"{evidence}\""),
        }
    }
}
