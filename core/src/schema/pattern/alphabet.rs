//! Sorts all characters into the few groups that an automaton can tell apart.

use std::rc::Rc;

use regex_syntax::hir::ClassUnicode;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::schema::budget::{Budget, Metered};

/// The characters that read best in an example come first.
const PREFERRED: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ\
                         -_.:/@+!#$%&*=?^~,;()[]{}<>|'`\"\\ é";

pub(super) struct Alphabet {
    /// Where each run of characters starts, and its group.
    runs: Vec<(u32, u32)>,
}

impl Alphabet {
    pub(super) fn of(classes: &[Rc<ClassUnicode>], budget: &mut Budget) -> Metered<Self> {
        let bounds = |class: &ClassUnicode| -> Vec<(u32, u32)> {
            class.iter().map(|range| (range.start().into(), u32::from(range.end()) + 1)).collect()
        };
        let mut classes: Vec<_> = classes.iter().map(|class| bounds(class)).collect();
        classes.sort_unstable();
        classes.dedup();
        let starts = classes.iter().flatten().flat_map(|&(start, end)| [start, end]);
        let mut runs: Vec<(u32, u32)> = starts.chain([0]).map(|start| (start, 0)).collect();
        runs.sort_unstable();
        runs.dedup();
        let mut groups = 0;
        for class in classes {
            let mut renamed = FxHashMap::default();
            for (start, end) in class {
                let covered =
                    runs.partition_point(|r| r.0 < start)..runs.partition_point(|r| r.0 < end);
                budget.spend(2 + covered.len())?;
                for (_, group) in &mut runs[covered] {
                    *group = *renamed.entry(*group).or_insert_with(|| {
                        groups += 1;
                        groups
                    });
                }
            }
        }
        Ok(Self { runs })
    }

    pub(super) fn group_of(&self, letter: char) -> u32 {
        self.runs[self.runs.partition_point(|run| run.0 <= u32::from(letter)) - 1].1
    }

    /// One character for each way in which `alphabets` can see one, the most readable first.
    pub(super) fn representatives(
        alphabets: &[&Alphabet],
        budget: &mut Budget,
    ) -> Metered<Vec<char>> {
        let starts = alphabets.iter().flat_map(|alphabet| &alphabet.runs).map(|run| run.0);
        let mut others: Vec<char> =
            starts.map(|s| char::from_u32(s).unwrap_or('\u{e000}')).collect();
        budget.spend((others.len() + PREFERRED.len()) * alphabets.len())?;
        // Validators disagree on whether `$` matches before a final line feed, so that comes last.
        others.sort_unstable_by_key(|&c| (c == '\n', c.is_control() && c != '\r', c));
        let mut seen = FxHashSet::default();
        let mut is_new = |letter: &char| {
            seen.insert(alphabets.iter().map(|a| a.group_of(*letter)).collect::<Vec<_>>())
        };
        Ok(PREFERRED.chars().chain(['\r']).chain(others).filter(&mut is_new).collect())
    }
}
