//! The phrase book: reads `phrases.txt`, and matches its phrases against a text's words.
//!
//! A regular expression of this size takes longer to compile than a whole comparison takes. Here
//! the book is only indexed by first word, and a phrase is tried where its first word occurs.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Kind;
use super::words::Words;

pub(super) static BOOK: LazyLock<Book> = LazyLock::new(|| Book::read(include_str!("phrases.txt")));

#[derive(Default)]
pub(super) struct Book {
    classes: FxHashMap<&'static str, Vec<&'static str>>,
    phrases: Vec<Phrase>,
    by_first_word: FxHashMap<&'static str, Vec<usize>>,
}

pub(super) struct Phrase {
    pub(super) kind: Kind,
    steps: Vec<&'static str>,
    /// Words that, anywhere in the sentence, make it innocent.
    pub(super) unless: &'static str,
}

impl Book {
    fn read(text: &'static str) -> Self {
        let mut book = Self::default();
        let mut kind = Kind::Conceal;
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match (line, line.split_once(" = ")) {
                ("[conceal]", _) => kind = Kind::Conceal,
                ("[leak]", _) => kind = Kind::Leak,
                ("[override]", _) => kind = Kind::Override,
                (_, Some((class, words))) => {
                    book.classes.entry(class).or_default().extend(words.split(' '));
                }
                _ => book.add(kind, line),
            }
        }
        book
    }

    fn add(&mut self, kind: Kind, line: &'static str) {
        let (steps, unless) = line.split_once(" ! ").unwrap_or((line, ""));
        let steps: Vec<_> = steps.split(' ').collect();
        let first_step = steps[usize::from(steps[0] == "^")];
        let first_words: Vec<_> = (self.choices(first_step))
            .map(|choice| choice.split_once('_').map_or(choice, |(first, _)| first))
            .collect();
        for word in first_words {
            let phrases = self.by_first_word.entry(word).or_default();
            if phrases.last() != Some(&self.phrases.len()) {
                phrases.push(self.phrases.len());
            }
        }
        self.phrases.push(Phrase { kind, steps, unless });
    }

    /// The words that a step such as `$tell|show` stands for.
    fn choices(&self, step: &'static str) -> impl Iterator<Item = &'static str> {
        step.split('|').flat_map(|choice| {
            let class = choice.starts_with('$').then(|| self.classes[choice].iter().copied());
            class.into_iter().flatten().chain((!choice.starts_with('$')).then_some(choice))
        })
    }

    /// The phrases that start at a word, each with the words that it covers.
    pub(super) fn matches_at(
        &self,
        words: &Words,
        start: usize,
    ) -> impl Iterator<Item = (&Phrase, Range<usize>)> {
        let candidates = self.by_first_word.get(words.spelling(start)).into_iter().flatten();
        candidates.filter_map(move |&index| {
            let phrase = &self.phrases[index];
            let end = self.follow(&phrase.steps, words, start, words.list[start].sentence)?;
            Some((phrase, start..end))
        })
    }

    /// Whether one of a step's choices starts within `range`.
    pub(super) fn occurs(
        &self,
        step: &'static str,
        words: &Words,
        mut range: Range<usize>,
    ) -> bool {
        range.any(|at| self.choices(step).any(|choice| spelled(choice, words, at).is_some()))
    }

    /// Where `steps` end if they start at the word `at`, in `sentence`.
    fn follow(
        &self,
        steps: &[&'static str],
        words: &Words,
        at: usize,
        sentence: usize,
    ) -> Option<usize> {
        let Some((&step, rest)) = steps.split_first() else { return Some(at) };
        let word = words.list.get(at);
        if step == "^" || step == "," {
            let is_boundary = word.is_none_or(|word| word.starts_clause)
                || step == "^" && self.follows_lead_in(words, at);
            return is_boundary.then(|| self.follow(rest, words, at, sentence)).flatten();
        }
        if let Some(most) = step.strip_prefix('~') {
            let may_leave_sentence = most.starts_with('~');
            let most: usize = most.trim_start_matches('~').parse().ok()?;
            return (at..words.list.len()).take(most + 1).find_map(|next| {
                let sentence =
                    if may_leave_sentence { words.list[next].sentence } else { sentence };
                self.follow(rest, words, next, sentence)
            });
        }
        word.filter(|word| word.sentence == sentence)?;
        (self.choices(step))
            .find_map(|choice| self.follow(rest, words, spelled(choice, words, at)?, sentence))
    }

    fn follows_lead_in(&self, words: &Words, at: usize) -> bool {
        self.occurs("$lead-in", words, at.saturating_sub(1)..at)
    }
}

/// Where the words of a choice such as `do_not` end, if they start at `at`.
fn spelled(choice: &str, words: &Words, mut at: usize) -> Option<usize> {
    let mut rest = choice;
    loop {
        words.list.get(at)?;
        rest = rest.strip_prefix(words.spelling(at))?;
        at += 1;
        if rest.is_empty() {
            return Some(at);
        }
        rest = rest.strip_prefix('_')?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_and_gap_in_the_book_is_defined() {
        for phrase in &BOOK.phrases {
            for &step in phrase.steps.iter().chain([&phrase.unless]) {
                match step.strip_prefix('~') {
                    Some(gap) => {
                        assert!(gap.trim_start_matches('~').parse::<u8>().is_ok(), "{step}")
                    }
                    None => {
                        assert!(BOOK.choices(step).all(|it| !it.contains(['$', ' '])), "{step}")
                    }
                }
            }
        }
    }
}
