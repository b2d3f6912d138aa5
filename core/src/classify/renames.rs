//! When a new tool is an old one under another name.

use serde_json::Value;

use super::similarity::{Candidate, Name, Words, clue};
use crate::contract::Tool;

const CLEAR_ENOUGH: f32 = 0.695;

pub(super) struct ToolProfile {
    name: Name,
    description: Words,
    parameters: Words,
}

impl ToolProfile {
    pub(super) fn new(tool: &Tool) -> Self {
        let value = tool.to_value();
        let parameters = value.pointer("/inputSchema/properties").and_then(Value::as_object);
        Self {
            name: Name::new(tool.name()),
            description: Words::of_text(value["description"].as_str().unwrap_or_default()),
            parameters: Words::of(parameters.into_iter().flatten().map(|(name, _)| name.as_str())),
        }
    }
}

impl Candidate for ToolProfile {
    fn clues(&self) -> impl Iterator<Item = u64> {
        let whole = |words: &Words| words.clues().fold(0, u64::wrapping_add);
        let (description, parameters) = (whole(&self.description), whole(&self.parameters));
        [clue(&self.name.letters), description ^ parameters, description, parameters]
            .into_iter()
            .chain(self.name.words.clues())
            .chain(self.parameters.clues())
            .chain(self.description.clues())
    }

    /// A weighted mean of the evidence that there is. No one kind is enough alone: `get_user` and
    /// `delete_user` take the same parameters.
    fn score(&self, new: &Self) -> Option<f32> {
        let name = self.name.likeness(&new.name);
        if name == 1.0 {
            return Some(2.0);
        }
        let description = self.description.overlap(&new.description);
        let parameters = match self.parameters.is_empty() && new.parameters.is_empty() {
            true => description,
            false => self.parameters.overlap(&new.parameters).or(Some(0.0)),
        };
        description.or(parameters)?;
        let evidence = [(0.3, Some(name)), (0.35, description), (0.35, parameters)];
        let known = evidence.iter().filter_map(|(weight, value)| Some((*weight, (*value)?)));
        let (weights, sum) =
            known.fold((0.0, 0.0), |(weights, sum), (w, value)| (weights + w, sum + w * value));
        Some(sum / weights).filter(|score| *score >= CLEAR_ENOUGH)
    }
}
