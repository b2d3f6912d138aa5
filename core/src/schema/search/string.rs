//! Strings: bounds on the length, languages to be in or out of, and excluded values.

use std::rc::Rc;

use super::sizes::Sizes;
use super::{Cause, Outcome, Solver};
use crate::schema::budget::Metered;
use crate::schema::instance::{Instance, MAX_LENGTH, Name};
use crate::schema::pattern::{Demand, LanguageId, Languages, Purpose, Walk, Word, shortest};
use crate::schema::term::{Count, Node, Term};

/// The share of the budget for one walk of the automata. A hard pattern leaves steps for the rest.
const WALK_STEPS: usize = 1_000_000;
/// How many strings are tried on a pattern that automata can only approximate.
const MAX_GUESSES: usize = 40;

#[derive(Default)]
struct Strings {
    sizes: Sizes,
    languages: Vec<(LanguageId, bool)>,
    /// The enums that the string is not in.
    excluded: Vec<Rc<Node>>,
    /// Strings that the automata gave, but that failed the atoms.
    wrong_guesses: Vec<Name>,
    /// Whether the automata have hit an excluded string yet; most searches never do.
    needs_exclusions: bool,
    /// Whether walking all threads together has run out of steps.
    is_explosive: bool,
}

impl Solver {
    pub(super) fn solve_string(&mut self, goal: Term, atoms: &[Term]) -> Metered<Outcome> {
        let mut strings = Strings::default();
        for &atom in atoms {
            let node = self.terms.node(atom);
            strings.sizes.add(node, atom.is_positive());
            match **node {
                Node::Matches(language) => strings.languages.push((language, atom.is_positive())),
                Node::Enum(_) => strings.excluded.push(node.clone()),
                _ => {}
            }
        }
        if strings.sizes.min > strings.sizes.max {
            return Ok(Outcome::Empty);
        }
        let samples = self.samples(&strings)?;
        if let found @ Outcome::Found(_) = self.first_meeting(&samples, atoms)? {
            return Ok(found);
        }
        let is_pattern = |atom: &&Term| matches!(**self.terms.node(**atom), Node::Matches(_));
        let undecided = Cause::Pattern.at(*atoms.iter().find(is_pattern).unwrap_or(&goal));
        let languages = strings.languages.clone();
        for guess in 0..MAX_GUESSES {
            let text = match self.word(&mut strings, Purpose::Proof)? {
                Some(Word::None) if guess == 0 => return Ok(Outcome::Empty),
                Some(Word::TooLong) => return Ok(Outcome::Unknown(Cause::ValueTooLarge.at(goal))),
                Some(Word::Found(text)) => Name::from(text),
                Some(Word::None) => break,
                // Too many states: a string for the wanted patterns alone may still miss the others.
                None if strings.languages.iter().any(|&(_, inside)| !inside) => {
                    strings.languages.retain(|&(_, inside)| inside);
                    continue;
                }
                None => break,
            };
            let mut values = vec![Instance::String(text.clone())];
            if guess == 0
                && strings.languages.iter().any(|&(id, _)| !self.languages.is_plain(id))
                && let Some(Word::Found(agreed)) = self.word(&mut strings, Purpose::Example)?
            {
                values.insert(0, Instance::String(agreed.into()));
            }
            if let found @ Outcome::Found(_) = self.first_meeting(&values, atoms)? {
                return Ok(found);
            }
            if strings.is_explosive {
                break;
            }
            strings.wrong_guesses.push(text);
        }
        let contradicts = self.plainly_contradict(&languages)?;
        Ok(if contradicts { Outcome::Empty } else { Outcome::Unknown(undecided) })
    }

    /// Whether a wanted pattern fits an unwanted one, going by how the two are written.
    fn plainly_contradict(&mut self, languages: &[(LanguageId, bool)]) -> Metered<bool> {
        let those = |wanted| languages.iter().filter(move |it| it.1 == wanted).map(|it| it.0);
        for narrow in those(true) {
            for wide in those(false) {
                self.budget.spend(1)?;
                if self.languages.plainly_fits(narrow, wide, &mut self.budget) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Strings worth a try before any automaton is built.
    fn samples(&mut self, strings: &Strings) -> Metered<Vec<Instance>> {
        let wanted = strings.languages.iter().filter(|&&(_, inside)| inside);
        let samples = wanted.flat_map(|&(language, _)| self.languages.samples(language));
        let mut samples: Vec<Name> = samples.map(|&sample| sample.into()).collect();
        let length = strings.sizes.min.max(1).min(strings.sizes.max);
        if samples.is_empty() && length <= MAX_LENGTH as Count {
            let letters = if strings.excluded.is_empty() { "a" } else { "abc" };
            self.budget.spend(letters.len() * length as usize / 8)?;
            samples.extend(letters.chars().map(|c| c.to_string().repeat(length as usize).into()));
        }
        Ok(samples.into_iter().map(Instance::String).collect())
    }

    /// A shortest string by the automata, empty only if need be. `None` if they grow too large.
    fn word(&mut self, strings: &mut Strings, purpose: Purpose) -> Metered<Option<Word>> {
        let mut demands = Vec::new();
        for &(language, inside) in &strings.languages {
            demands.push(self.languages.demand(language, inside, purpose, &mut self.budget)?);
        }
        let lists = strings.excluded.iter().filter_map(|node| match &**node {
            Node::Enum(constants) => Some(constants),
            _ => None,
        });
        if strings.needs_exclusions || !strings.wrong_guesses.is_empty() {
            let listed = lists.clone().flat_map(|list| list.values()).filter_map(Instance::as_name);
            let texts = listed.chain(&strings.wrong_guesses).map(|text| &**text);
            demands.push(Languages::none_of(texts, &mut self.budget)?);
        }
        let Sizes { min, max } = strings.sizes;
        let mut word = self.walk(&demands, (min.max(1), max), &mut strings.is_explosive)?;
        if min == 0 && matches!(word, Some(Word::None)) {
            word = self.walk(&demands, (0, 0), &mut strings.is_explosive)?;
        }
        if let Some(Word::Found(text)) = &word
            && lists.clone().any(|list| list.contains(&Instance::String(text.as_str().into())))
        {
            strings.needs_exclusions = true;
            return self.word(strings, purpose);
        }
        Ok(word)
    }

    fn walk(
        &mut self,
        demands: &[Demand],
        lengths: (Count, Count),
        is_explosive: &mut bool,
    ) -> Metered<Option<Word>> {
        let share =
            if self.is_patient { self.budget.left() / 8 * 7 } else { self.budget.left() / 32 };
        let steps = WALK_STEPS.max(share);
        let mut attempt = |walk| self.budget.allow(steps, |b| shortest(demands, lengths, walk, b));
        let word = if *is_explosive { None } else { attempt(Walk::Together) };
        *is_explosive = word.is_none();
        let word = word.or_else(|| attempt(Walk::Apart));
        // Running out of the whole budget is not the pattern's doing.
        self.budget.spend(1)?;
        Ok(word)
    }
}
