//! Parses what stands for one character: classes and escapes.

use regex_syntax::hir::ClassUnicode;

use super::{Classes, Parsed, Parser, Spelling, Unparsed};
use crate::schema::pattern::charset::{DIGIT, SPACE, WORD, between, named, negated_if, set};

const JAVA_CLASSES: [&str; 5] = ["Alnum", "Blank", "Graph", "Print", "XDigit"];

/// One member of a class: only a single code point can end a range.
pub(super) enum Member {
    Point(u32),
    /// Already in every case that the flags ask for.
    Class(ClassUnicode),
}

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<ClassUnicode> {
        let negated = self.eat("^");
        let mut ranges = Vec::new();
        let mut is_bracket_literal = starts_with_literal_bracket(self.rest, negated)?;
        if is_bracket_literal {
            self.note(Spelling::Foreign);
        }
        while std::mem::take(&mut is_bracket_literal) || !self.eat("]") {
            let first = self.member()?;
            self.hints.has_operator |= self.rest.starts_with("--");
            let is_range = !self.rest.starts_with("-]") && self.eat("-");
            match (first, is_range.then(|| self.member()).transpose()?) {
                (Member::Point(first), Some(Member::Point(last))) if first > last => {
                    return Err(Unparsed::Invalid("a range in a class is out of order"));
                }
                (Member::Point(first), Some(Member::Point(last))) => {
                    ranges.extend(self.in_any_case(between(first, last))?.iter());
                }
                (first, Some(last)) => {
                    self.note(Spelling::Lax);
                    for member in [first, Member::Point('-'.into()), last] {
                        ranges.extend(self.member_set(member)?.iter());
                    }
                }
                (only, None) => ranges.extend(self.member_set(only)?.iter()),
            }
        }
        if ranges.is_empty() {
            self.note(Spelling::Lax);
        }
        Ok(negated_if(negated, ClassUnicode::new(ranges)))
    }

    pub(super) fn member_set(&mut self, member: Member) -> Parsed<ClassUnicode> {
        match member {
            Member::Point(point) => self.in_any_case(between(point, point)),
            Member::Class(class) => Ok(class),
        }
    }

    fn member(&mut self) -> Parsed<Member> {
        self.hints.has_operator |= ["&&", "--", "~~"].iter().any(|it| self.rest.starts_with(it));
        if let Some((class, rest)) = posix_class(self.rest) {
            if self.flags.ignores_case && self.rest.starts_with("[:^") {
                return Err(Unparsed::Unclear);
            }
            self.rest = rest;
            self.note(Spelling::Foreign);
            return self.in_any_case(class).map(Member::Class);
        }
        match self.next("a [ is never closed")? {
            '\\' if self.eat("b") => Ok(Member::Point(8)),
            '\\' => self.octal().map_or_else(|| self.escape(), Ok),
            '[' => {
                self.hints.may_nest = true;
                Ok(Member::Point('['.into()))
            }
            // Rust and Java intersect and subtract classes.
            '&' if self.rest.starts_with("&[") => Err(Unparsed::Unclear),
            // Verbose Rust skips these in a class, and verbose Python does not.
            '#' | ' ' | '\t'..='\r' if self.flags.is_verbose => Err(Unparsed::Unclear),
            letter => Ok(Member::Point(letter.into())),
        }
    }

    /// Three octal digits, as in `[\040-\176]`. Outside a class they may be a backreference.
    fn octal(&mut self) -> Option<Member> {
        let (digits, rest) = self.rest.split_at_checked(3)?;
        let point = u8::from_str_radix(digits, 8).ok().filter(|_| !digits.starts_with('+'))?;
        self.rest = rest;
        self.note(Spelling::Lax);
        Some(Member::Point(point.into()))
    }

    pub(super) fn escape(&mut self) -> Parsed<Member> {
        let letter = self.next("it ends in a backslash")?;
        let class = |class| Ok(Member::Class(negated_if(letter.is_ascii_uppercase(), class)));
        let point = match letter {
            'd' | 'D' | 'w' | 'W' | 's' | 'S' => return class(self.shorthand(letter)?),
            // Engines differ on whether to fold the case before or after they negate.
            'P' if self.flags.ignores_case => return Err(Unparsed::Unclear),
            'p' | 'P' => return class(self.property()?),
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            'c' if self.rest.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                u32::from(self.next("it ends too soon")?) % 32
            }
            'x' if self.eat_foreign("{") => hex(self.until('}')?)?,
            'x' => self.hex_digits(2)?,
            'u' if self.eat("{") => hex(self.until('}')?)?,
            'u' => self.utf16()?,
            'U' => {
                self.note(Spelling::Foreign);
                self.hex_digits(8)?
            }
            _ if letter.is_ascii_alphanumeric() => return Err(Unparsed::Unclear),
            _ if r"^$\.*+?()[]{}|/-".contains(letter) => letter.into(),
            _ => {
                self.note(Spelling::Lax);
                letter.into()
            }
        };
        Ok(Member::Point(point))
    }

    /// The set of `\d`, `\w` or `\s`, whatever the case of `letter`.
    pub(super) fn shorthand(&mut self, letter: char) -> Parsed<ClassUnicode> {
        let class = match (self.classes, letter.to_ascii_lowercase()) {
            (Classes::Unicode, letter) => named(&format!("\\{letter}")).ok_or(Unparsed::Unclear)?,
            (Classes::Ascii, 'd') => set(DIGIT),
            (Classes::Ascii, 'w') => set(WORD),
            (Classes::Ascii, _) => set(SPACE),
        };
        self.in_any_case(class)
    }

    /// What follows `\p`: a name in braces, or one letter.
    fn property(&mut self) -> Parsed<ClassUnicode> {
        let name = if self.eat("{") {
            self.until('}')?.to_owned()
        } else {
            self.note(Spelling::Foreign);
            self.next("it ends too soon")?.into()
        };
        if name == "Cs" {
            self.note(Spelling::Lax);
            return Ok(ClassUnicode::empty());
        }
        // Java names the POSIX classes so, as in `\p{Alnum}`.
        let class = named(&format!("\\p{{{name}}}")).or_else(|| {
            JAVA_CLASSES.contains(&&*name).then(|| self.note(Spelling::Foreign))?;
            named(&format!("[[:{}:]]", name.to_ascii_lowercase()))
        });
        self.in_any_case(class.ok_or(Unparsed::Unclear)?)
    }

    fn hex_digits(&mut self, count: usize) -> Parsed<u32> {
        let (digits, rest) = self.rest.split_at_checked(count).ok_or(Unparsed::Unclear)?;
        self.rest = rest;
        hex(digits)
    }

    /// Four hex digits, or two such escapes that make a surrogate pair.
    fn utf16(&mut self) -> Parsed<u32> {
        let high = self.hex_digits(4)?;
        let after_high = self.rest;
        if (0xD800..0xE000).contains(&high) {
            self.note(Spelling::Lax);
        }
        if (0xD800..0xDC00).contains(&high)
            && self.eat("\\u")
            && let Ok(low @ 0xDC00..0xE000) = self.hex_digits(4)
        {
            return Ok(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
        }
        self.rest = after_high;
        Ok(high)
    }
}

fn hex(digits: &str) -> Parsed<u32> {
    let point = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    point.filter(|&point| point <= u32::from(char::MAX)).ok_or(Unparsed::Unclear)
}

/// A class such as `[:alpha:]` inside another, and the text after it.
fn posix_class(text: &str) -> Option<(ClassUnicode, &str)> {
    let name = text.strip_prefix("[:")?.trim_start_matches('^');
    let rest = name.trim_start_matches(|c: char| c.is_ascii_lowercase()).strip_prefix(":]")?;
    let spelling = &text[..text.len() - rest.len()];
    Some((named(&format!("[{spelling}]")).filter(|_| rest.contains(']'))?, rest))
}

/// Whether the inside of a class starts with a `]` that does not close it, as in `[^]]`. Only
/// ECMA-262 has empty classes, and it would then be left with a `]` that closes nothing, or with a
/// `[]` that makes a whole sequence match nothing.
fn starts_with_literal_bracket(inside: &str, negated: bool) -> Parsed<bool> {
    let Some(rest) = inside.strip_prefix(']') else { return Ok(false) };
    let mut letters = rest.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' if letters.next() == Some(']') => return Ok(true),
            // `[^][ab]` is two classes to ECMA-262, and one to all others.
            '[' if negated && rest.starts_with('[') => return Err(Unparsed::Unclear),
            '[' => return Ok(!negated && !rest.starts_with(['|', ')', '*', '?'])),
            ']' => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}
