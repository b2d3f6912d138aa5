//! Parses ECMA-262 patterns, over code points, with the slack that web browsers allow.
//!
//! `regex-syntax` has no lookaround and reads escapes differently, so it only lends its classes.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

const MAX_NESTING: usize = 40;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unparsed {
    /// No dialect reads it.
    Invalid(&'static str),
    /// Validators read it in different ways, or it is too deep.
    Foreign,
}

type Parsed<T> = Result<T, Unparsed>;

pub(super) fn parse(source: &str) -> Parsed<Ast> {
    let mut parser = Parser { rest: source, depth: 0 };
    let ast = parser.choice()?;
    if parser.rest.is_empty() { Ok(ast) } else { Err(Unparsed::Invalid("a ) closes no group")) }
}

pub(super) fn set(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

pub(super) fn any_char() -> ClassUnicode {
    set(&[('\0', char::MAX)])
}

impl Ast {
    /// Matches `text` and nothing else.
    pub(super) fn exactly(text: &str) -> Ast {
        let letters = text.chars().map(|letter| Ast::Set(set(&[(letter, letter)])));
        Ast::Sequence(letters.chain([Ast::end()]).collect())
    }

    fn end() -> Ast {
        Ast::look(false, false, Ast::Set(any_char()))
    }

    fn look(behind: bool, positive: bool, body: Ast) -> Ast {
        Ast::Look { behind, positive, body: Box::new(body) }
    }

    fn word_boundary(wanted: bool) -> Ast {
        let word = |behind, positive| Ast::look(behind, positive, Ast::Set(set(WORD)));
        let side =
            |before: bool| Ast::Sequence(vec![word(true, before), word(false, before != wanted)]);
        Ast::Choice(vec![side(true), side(false)])
    }
}

const DIGIT: &[(char, char)] = &[('0', '9')];
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_BREAK: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
const SPACE: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{205f}', '\u{205f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

/// One member of a class: only a single code point can end a range.
enum Member {
    Point(u32),
    Class(ClassUnicode),
}

impl Member {
    fn into_set(self) -> ClassUnicode {
        match self {
            Member::Point(point) => between(point, point),
            Member::Class(class) => class,
        }
    }
}

/// The characters in a range of code points. No string holds a lone surrogate.
fn between(first: u32, last: u32) -> ClassUnicode {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    if first <= last { set(&[(first, last)]) } else { ClassUnicode::empty() }
}

fn negated_if(negated: bool, mut class: ClassUnicode) -> ClassUnicode {
    if negated {
        let excluded = std::mem::replace(&mut class, any_char());
        class.difference(&excluded);
    }
    class
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self, missing: &'static str) -> Parsed<char> {
        let next = self.rest.chars().next().ok_or(Unparsed::Invalid(missing))?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    /// The text up to `end`, which is consumed too.
    fn until(&mut self, end: char) -> Parsed<&str> {
        let (text, rest) = self.rest.split_once(end).ok_or(Unparsed::Foreign)?;
        self.rest = rest;
        Ok(text)
    }

    fn choice(&mut self) -> Parsed<Ast> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Ast::Choice(branches) })
    }

    fn sequence(&mut self) -> Parsed<Ast> {
        let mut parts = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let atom = self.atom()?;
            parts.push(self.repeated(atom)?);
        }
        Ok(Ast::Sequence(parts))
    }

    fn repeated(&mut self, atom: Ast) -> Parsed<Ast> {
        let Some((min, max)) = self.quantifier()? else { return Ok(atom) };
        if max.is_some_and(|max| max < min) {
            return Err(Unparsed::Invalid("the bounds of a repetition are out of order"));
        }
        self.eat("?");
        if self.quantifier()?.is_some() {
            return Err(Unparsed::Foreign);
        }
        Ok(Ast::Repeat { body: Box::new(atom), min, max })
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        for (sign, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(Some(bounds));
            }
        }
        let Some(inner) = self.rest.strip_prefix('{') else { return Ok(None) };
        let after = inner.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let bounds = &inner[..inner.len() - after.len()];
        let Some(rest) = after.strip_prefix('}').filter(|_| !bounds.is_empty()) else {
            return Ok(None);
        };
        self.rest = rest;
        let number = |text: &str| text.parse::<u32>().map_err(|_| Unparsed::Foreign);
        let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
        Ok(Some((number(min)?, if max.is_empty() { None } else { Some(number(max)?) })))
    }

    fn atom(&mut self) -> Parsed<Ast> {
        Ok(match self.next("it ends too soon")? {
            '^' => Ast::Start,
            '$' => Ast::end(),
            '.' => Ast::Set(negated_if(true, set(LINE_BREAK))),
            '(' => self.group()?,
            '[' => Ast::Set(self.class()?),
            '*' | '+' | '?' => return Err(Unparsed::Invalid("there is nothing to repeat")),
            '\\' if self.eat("b") => Ast::word_boundary(true),
            '\\' if self.eat("B") => Ast::word_boundary(false),
            '\\' if self.eat("k<") => self.until('>').map(|_| Ast::Backreference)?,
            '\\' if self.rest.starts_with(|c| matches!(c, '1'..='9')) => {
                self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
                Ast::Backreference
            }
            '\\' => Ast::Set(self.escape()?.into_set()),
            letter => Ast::Set(set(&[(letter, letter)])),
        })
    }

    fn group(&mut self) -> Parsed<Ast> {
        let looks = ["?=", "?!", "?<=", "?<!"];
        let look = looks.into_iter().find(|opening| self.eat(opening));
        if look.is_none() && (self.eat("?<") || self.eat("?P<")) {
            self.until('>')?;
        } else if look.is_none() && !self.eat("?:") && self.rest.starts_with('?') {
            return Err(Unparsed::Foreign);
        }
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Unparsed::Foreign);
        }
        let body = self.choice()?;
        self.depth -= 1;
        self.next("a ( is never closed")?;
        Ok(match look {
            Some(opening) => Ast::look(opening.contains('<'), opening.ends_with('='), body),
            None => body,
        })
    }

    fn class(&mut self) -> Parsed<ClassUnicode> {
        let negated = self.eat("^");
        let mut ranges = Vec::new();
        while !self.eat("]") {
            let first = self.member()?;
            let is_range = !self.rest.starts_with("-]") && self.eat("-");
            let parts = match (first, is_range.then(|| self.member()).transpose()?) {
                (Member::Point(first), Some(Member::Point(last))) if first > last => {
                    return Err(Unparsed::Invalid("a range in a class is out of order"));
                }
                (Member::Point(first), Some(Member::Point(last))) => vec![between(first, last)],
                (first, Some(last)) => vec![first.into_set(), set(&[('-', '-')]), last.into_set()],
                (only, None) => vec![only.into_set()],
            };
            ranges.extend(parts.iter().flat_map(ClassUnicode::ranges));
        }
        Ok(negated_if(negated, ClassUnicode::new(ranges)))
    }

    fn member(&mut self) -> Parsed<Member> {
        match self.next("a [ is never closed")? {
            '\\' if self.eat("b") => Ok(Member::Point(8)),
            '\\' => self.escape(),
            letter => Ok(Member::Point(letter.into())),
        }
    }

    fn escape(&mut self) -> Parsed<Member> {
        let letter = self.next("it ends in a backslash")?;
        let class = |class| Ok(Member::Class(negated_if(letter.is_ascii_uppercase(), class)));
        let point = match letter {
            'd' | 'D' => return class(set(DIGIT)),
            'w' | 'W' => return class(set(WORD)),
            's' | 'S' => return class(set(SPACE)),
            'p' | 'P' if self.eat("{") => return class(unicode_property(self.until('}')?)?),
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            'c' if self.rest.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                u32::from(self.next("it ends too soon")?) % 32
            }
            'x' => self.hex_digits(2)?,
            'u' if self.eat("{") => hex(self.until('}')?)?,
            'u' => self.utf16()?,
            _ if letter.is_ascii_alphanumeric() => return Err(Unparsed::Foreign),
            _ => letter.into(),
        };
        Ok(Member::Point(point))
    }

    fn hex_digits(&mut self, count: usize) -> Parsed<u32> {
        let (digits, rest) = self.rest.split_at_checked(count).ok_or(Unparsed::Foreign)?;
        self.rest = rest;
        hex(digits)
    }

    /// Four hex digits, or two such escapes that make a surrogate pair.
    fn utf16(&mut self) -> Parsed<u32> {
        let high = self.hex_digits(4)?;
        let after_high = self.rest;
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
    point.filter(|&point| point <= u32::from(char::MAX)).ok_or(Unparsed::Foreign)
}

fn unicode_property(name: &str) -> Parsed<ClassUnicode> {
    match regex_syntax::parse(&format!("\\p{{{name}}}")).map(|hir| hir.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => Ok(class),
        _ => Err(Unparsed::Foreign),
    }
}
