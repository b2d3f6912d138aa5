//! Makes a pattern fit for the validator, which reads only strict ECMA-262.

use std::fmt::{self, Display, Write};

use super::ast::Ast;
use super::syntax::{Classes, Spelling, parse};

/// The validator compiles each lookaround by itself.
const LOOK_WEIGHT: usize = 50;
/// A heavier pattern may be too large for the validator.
const EVERYDAY_WEIGHT: usize = 20_000;
/// The validator stops compiling at about this weight.
const MAX_WEIGHT: usize = 400_000;
/// A guess, for a pattern that cannot be parsed.
const UNKNOWN_WEIGHT: usize = 100_000;
/// What a longer pattern that cannot be parsed would cost is beyond guessing.
const MAX_UNPARSED_BYTES: usize = 2_000;
/// Rewriting spells out every class, which can make a pattern far longer.
const MAX_TEXT_BYTES: usize = 1 << 18;

pub(in crate::schema) struct Portable {
    pub text: String,
    /// About what the validator needs to compile it, in units of 75 bytes.
    pub weight: usize,
    /// Whether the validator can be trusted to compile it.
    pub is_everyday: bool,
    /// Whether a backreference may name a group of an earlier round, which only ECMA-262 forgets.
    may_be_stale: bool,
}

impl Portable {
    /// A strict pattern stays as it is, so that the validator reads it by itself.
    /// `None` for one that is not safe to compile.
    pub(in crate::schema) fn of(source: &str) -> Option<Portable> {
        let Ok((ast, spelling)) = parse(source, Classes::Ascii) else {
            let text = (source.len() <= MAX_UNPARSED_BYTES).then(|| source.into())?;
            return Some(Portable {
                text,
                weight: UNKNOWN_WEIGHT,
                is_everyday: false,
                may_be_stale: false,
            });
        };
        let weight = weight(&ast).min(MAX_WEIGHT);
        let is_strict = spelling == Spelling::Strict;
        // The tree keeps no groups for a backreference to name.
        let has_backreference = ast.has(|node| *node == Ast::Backreference);
        let is_kept = is_strict || has_backreference;
        let may_be_stale = has_backreference && ast.has(repeats_a_choice);
        let is_rare =
            |node: &Ast| matches!(node, Ast::Backreference | Ast::Look { behind: true, .. });
        let is_everyday = is_strict && weight <= EVERYDAY_WEIGHT && !ast.has(is_rare);
        let text = if is_kept { source.into() } else { ast.to_string() };
        (text.len() <= MAX_TEXT_BYTES).then_some(Portable {
            text,
            weight,
            is_everyday,
            may_be_stale,
        })
    }

    /// Whether the validator judges `text` as ECMA-262 does. Its `\b` knows letters beyond ASCII, and
    /// its `\Z` matches before a final line feed.
    pub(in crate::schema) fn is_faithful_on(&self, text: &str) -> bool {
        let has = |spellings: &[&str]| spellings.iter().any(|it| self.text.contains(it));
        !(self.may_be_stale
            || !text.is_ascii() && has(&[r"\b", r"\B"])
            || text.ends_with('\n') && has(&[r"\Z"]))
    }
}

fn repeats_a_choice(node: &Ast) -> bool {
    let is_choice = |it: &Ast| matches!(it, Ast::Choice(_) | Ast::Repeat { min: 0, .. });
    matches!(node, Ast::Repeat { body, max, .. } if *max != Some(1) && body.has(is_choice))
}

fn weight(ast: &Ast) -> usize {
    match ast {
        // Beyond ASCII, a range is several sequences of bytes.
        Ast::Set(class) => class.ranges().len() + if class.is_ascii() { 0 } else { 10 },
        Ast::Sequence(parts) | Ast::Choice(parts) => {
            parts.iter().map(weight).fold(1, usize::saturating_add)
        }
        Ast::Repeat { body, min, max } => {
            weight(body).saturating_mul(max.unwrap_or(*min).max(1) as usize)
        }
        Ast::Look { body, .. } => weight(body).saturating_add(LOOK_WEIGHT),
        Ast::Start | Ast::Backreference => 1,
    }
}

impl Display for Ast {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ast::Set(class) if class.ranges().is_empty() => out.write_str(r"[^\s\S]"),
            Ast::Set(class) => {
                out.write_char('[')?;
                for range in class.iter() {
                    write!(out, "{}-{}", Letter(range.start()), Letter(range.end()))?;
                }
                out.write_char(']')
            }
            Ast::Sequence(parts) => parts.iter().try_for_each(|part| part.fmt(out)),
            Ast::Choice(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    write!(out, "{}{branch}", if index == 0 { "(?:" } else { "|" })?;
                }
                out.write_char(')')
            }
            Ast::Repeat { body, min, max: Some(max) } => write!(out, "(?:{body}){{{min},{max}}}"),
            Ast::Repeat { body, min, max: None } => write!(out, "(?:{body}){{{min},}}"),
            Ast::Start => out.write_char('^'),
            Ast::Look { .. } if *self == Ast::end() => out.write_char('$'),
            Ast::Look { behind, positive, body } => {
                let (side, sign) = (if *behind { "<" } else { "" }, ['!', '='][*positive as usize]);
                write!(out, "(?{side}{sign}{body})")
            }
            Ast::Backreference => unreachable!("a pattern with a backreference is kept as written"),
        }
    }
}

/// A character, as it can stand in a class.
struct Letter(char);

impl Display for Letter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            plain if plain.is_ascii_alphanumeric() || !plain.is_ascii() => out.write_char(plain),
            special => write!(out, r"\x{:02x}", u32::from(special)),
        }
    }
}
