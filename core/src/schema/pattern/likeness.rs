//! Proves that one pattern fits another from their trees alone. Counted repeats can make automata
//! too large, while the edit itself is a wider class, a higher bound or a dropped anchor.

use std::slice::from_ref;

use super::ast::Ast;
use crate::schema::budget::{Budget, Metered};

/// Whether `wide` matches every span that `narrow` does. `false` only says that this does not show.
pub(super) fn fits(narrow: &Ast, wide: &Ast, budget: &mut Budget) -> Metered<bool> {
    budget.spend(1)?;
    match (narrow, wide) {
        (Ast::Sequence(narrow), Ast::Sequence(wide)) => parts_fit(narrow, wide, budget),
        (Ast::Sequence(narrow), _) if narrow.len() == 1 => fits(&narrow[0], wide, budget),
        (_, Ast::Sequence(wide)) => parts_fit(from_ref(narrow), wide, budget),
        (Ast::Choice(branches), _) => {
            for branch in branches {
                if !fits(branch, wide, budget)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (_, Ast::Choice(branches)) => {
            for branch in branches {
                if fits(narrow, branch, budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        (Ast::Set(narrow), Ast::Set(wide)) => {
            budget.spend(narrow.ranges().len() + wide.ranges().len())?;
            let mut beyond = narrow.clone();
            beyond.difference(wide);
            Ok(beyond.ranges().is_empty())
        }
        (_, Ast::Repeat { body: wide, min: least, max: most }) => {
            let (body, min, max) = match narrow {
                Ast::Repeat { body, min, max } => (&**body, *min, *max),
                once => (once, 1, Some(1)),
            };
            let is_bounded = most.is_none_or(|most| max.is_some_and(|max| max <= most));
            Ok(min >= *least && is_bounded && fits(body, wide, budget)?)
        }
        (
            Ast::Look { behind, positive, body: narrow },
            Ast::Look { behind: side, positive: sign, body: wide },
        ) if (behind, positive) == (side, sign) => match positive {
            true => fits(narrow, wide, budget),
            false => fits(wide, narrow, budget),
        },
        _ => Ok(matches!((narrow, wide), (Ast::Start, Ast::Start))),
    }
}

/// Part by part. The narrow side may assert more, and the wide side have more that is optional.
fn parts_fit(mut narrow: &[Ast], mut wide: &[Ast], budget: &mut Budget) -> Metered<bool> {
    loop {
        (narrow, wide) = match (narrow, wide) {
            ([], []) => return Ok(true),
            ([first, rest @ ..], [other, others @ ..]) if fits(first, other, budget)? => {
                (rest, others)
            }
            (_, [Ast::Repeat { min: 0, .. }, others @ ..]) => (narrow, others),
            ([Ast::Start | Ast::Look { .. }, rest @ ..], _) => (rest, wide),
            _ => return Ok(false),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::super::syntax::{Classes, parse};
    use super::*;

    fn shows(narrow: &str, wide: &str) -> bool {
        let [narrow, wide] = [narrow, wide].map(|it| parse(it, Classes::Ascii).unwrap().0);
        matches!(fits(&narrow, &wide, &mut Budget::new(10_000)), Ok(true))
    }

    #[test]
    fn each_loosening_shows_in_its_own_direction_only() {
        for (narrow, wide) in [
            ("a[bc]", "a[b-d]"),
            ("^a$", "a$"),
            ("^a$", "^a"),
            ("a{2,3}b", "a{1,4}b"),
            ("a{2,3}b", "a{2,}b"),
            ("^ab", "^a+c?b"),
            ("x(a|b)", "x(b|c|a)"),
            ("(?=a).", "(?=[ab])."),
            ("(?![ab]).", "(?!a)."),
        ] {
            assert!(shows(narrow, wide) && !shows(wide, narrow), "{narrow} in {wide}");
        }
        assert!(!shows(r"(a)(b)\1", r"(a)(b)\2") && !shows("(?=a)", "(?<=a)"));
    }
}
