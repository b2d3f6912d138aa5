//! What a pattern means, whatever its dialect.

use regex_syntax::hir::ClassUnicode;

use super::charset::{LINE_BREAK, any_char, negated_if, set};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ast {
    Set(ClassUnicode),
    Sequence(Vec<Ast>),
    Choice(Vec<Ast>),
    Repeat { body: Box<Ast>, min: u32, max: Option<u32> },
    Start,
    Look { behind: bool, positive: bool, body: Box<Ast> },
    Backreference,
}

impl Ast {
    /// Matches `text` and nothing else.
    pub(super) fn exactly(text: &str) -> Ast {
        let letters = text.chars().map(|letter| Ast::Set(set(&[(letter, letter)])));
        Ast::Sequence(letters.chain([Ast::end()]).collect())
    }

    pub(super) fn end() -> Ast {
        Ast::look(false, false, Ast::Set(any_char()))
    }

    /// The start of a line if `behind`, else its end.
    pub(super) fn line_edge(behind: bool) -> Ast {
        Ast::look(behind, false, Ast::Set(negated_if(true, set(LINE_BREAK))))
    }

    pub(super) fn look(behind: bool, positive: bool, body: Ast) -> Ast {
        Ast::Look { behind, positive, body: Box::new(body) }
    }

    pub(super) fn word_boundary(wanted: bool, letters: &ClassUnicode) -> Ast {
        let word = |behind, positive| Ast::look(behind, positive, Ast::Set(letters.clone()));
        let side =
            |before: bool| Ast::Sequence(vec![word(true, before), word(false, before != wanted)]);
        Ast::Choice(vec![side(true), side(false)])
    }

    /// Whether `test` holds for this node or for one below it.
    pub(super) fn has(&self, test: fn(&Ast) -> bool) -> bool {
        test(self)
            || match self {
                Ast::Sequence(parts) | Ast::Choice(parts) => parts.iter().any(|it| it.has(test)),
                Ast::Repeat { body, .. } | Ast::Look { body, .. } => body.has(test),
                Ast::Set(_) | Ast::Start | Ast::Backreference => false,
            }
    }
}
