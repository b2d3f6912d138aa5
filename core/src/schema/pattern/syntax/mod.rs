//! Parses patterns over code points: ECMA-262, the slack that web browsers allow, and the
//! spellings of Python, Go and Rust that have one meaning wherever they are read.
//!
//! `regex-syntax` has no lookaround and reads escapes differently, so it only lends its classes.

mod class;

use regex_syntax::hir::ClassUnicode;

use super::ast::Ast;
use super::charset::{LINE_BREAK, any_char, fold_case, negated_if, set};

const MAX_NESTING: usize = 40;
const MAX_SOURCE_BYTES: usize = 1 << 18;
/// The most ranges and case-folded letters in one pattern. `\p{L}` alone has 700 ranges.
const MAX_WORK: usize = 1_500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unparsed {
    /// No dialect reads it.
    Invalid(&'static str),
    /// Validators read it in different ways, or it is too large.
    Unclear,
}

/// How far a pattern strays from the standard.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    Strict,
    /// ECMA-262 as browsers read it.
    Lax,
    /// Written for another engine.
    Foreign,
}

/// What `\d`, `\w`, `\s` and `\b` take in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Classes {
    /// As in ECMA-262, and much as in Go.
    Ascii,
    /// As in Python and Rust.
    Unicode,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_takes_all: bool,
    is_verbose: bool,
}

/// Spellings that are plain characters to ECMA-262 and Python, and more to Rust.
#[derive(Default)]
struct RustHints {
    /// `&&`, `--` or `~~` in a class, or a word's edge such as `\<`.
    has_operator: bool,
    /// A `[` in a class.
    may_nest: bool,
}

type Parsed<T> = Result<T, Unparsed>;

pub(super) fn parse(source: &str, classes: Classes) -> Parsed<(Ast, Spelling)> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Unparsed::Unclear);
    }
    let (spelling, flags) = (Spelling::Strict, Flags::default());
    let mut parser = Parser {
        rest: source,
        classes,
        flags,
        spelling,
        hints: RustHints::default(),
        depth: 0,
        work: 0,
    };
    match parser.choice() {
        Ok(_) if parser.spelling == Spelling::Foreign && parser.hints.has_operator => {
            Err(Unparsed::Unclear)
        }
        Ok(ast) if parser.rest.is_empty() => Ok((ast, parser.spelling)),
        // The engine that it was written for may know more.
        _ if parser.spelling == Spelling::Foreign => Err(Unparsed::Unclear),
        Ok(_) => Err(Unparsed::Invalid("a ) closes no group")),
        Err(why) => Err(why),
    }
}

struct Parser<'a> {
    rest: &'a str,
    classes: Classes,
    flags: Flags,
    spelling: Spelling,
    hints: RustHints,
    depth: usize,
    work: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self, missing: &'static str) -> Parsed<char> {
        let next = self.rest.chars().next().ok_or(Unparsed::Invalid(missing))?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    /// The text up to `end`, which is consumed too.
    fn until(&mut self, end: char) -> Parsed<&'a str> {
        let (text, rest) = self.rest.split_once(end).ok_or(Unparsed::Unclear)?;
        self.rest = rest;
        Ok(text)
    }

    fn note(&mut self, spelling: Spelling) {
        self.spelling = self.spelling.max(spelling);
    }

    fn eat_foreign(&mut self, prefix: &str) -> bool {
        self.eat(prefix).then(|| self.note(Spelling::Foreign)).is_some()
    }

    fn spend(&mut self, work: usize) -> Parsed<()> {
        self.work += work;
        if self.work <= MAX_WORK { Ok(()) } else { Err(Unparsed::Unclear) }
    }

    fn skip_comments(&mut self) -> Parsed<()> {
        loop {
            if self.flags.is_verbose {
                self.rest = self.rest.trim_ascii_start();
            }
            if self.flags.is_verbose && self.eat("#") {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            } else if self.eat_foreign("(?#") {
                self.until(')')?;
            } else {
                return Ok(());
            }
        }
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
        self.skip_comments()?;
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let atom = self.atom()?;
            self.skip_comments()?;
            let part = self.repeated(atom)?;
            parts.extend((part != Ast::Sequence(Vec::new())).then_some(part));
        }
        Ok(Ast::Sequence(parts))
    }

    fn repeated(&mut self, atom: Ast) -> Parsed<Ast> {
        let Some((min, max)) = self.quantifier()? else { return Ok(atom) };
        if max.is_some_and(|max| max < min) {
            return Err(Unparsed::Invalid("the bounds of a repetition are out of order"));
        }
        self.eat("?");
        self.skip_comments()?;
        if self.quantifier()?.is_some() {
            return Err(Unparsed::Unclear);
        }
        if matches!(atom, Ast::Start | Ast::Look { .. }) {
            self.note(Spelling::Lax);
            return Ok(if min == 0 { Ast::Sequence(Vec::new()) } else { atom });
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
        let number = |text: &str| text.parse::<u32>().map_err(|_| Unparsed::Unclear);
        let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
        Ok(Some((number(min)?, if max.is_empty() { None } else { Some(number(max)?) })))
    }

    fn atom(&mut self) -> Parsed<Ast> {
        Ok(match self.next("it ends too soon")? {
            edge @ ('^' | '$') if self.flags.is_multiline => Ast::line_edge(edge == '^'),
            '^' => Ast::Start,
            '$' => Ast::end(),
            '.' if self.flags.dot_takes_all => Ast::Set(any_char()),
            '.' => Ast::Set(negated_if(true, set(LINE_BREAK))),
            '(' if self.eat_foreign("?P=") => self.until(')').map(|_| Ast::Backreference)?,
            '(' => self.group()?,
            '[' => Ast::Set(self.class()?),
            '*' | '+' | '?' => return Err(Unparsed::Invalid("there is nothing to repeat")),
            // Python and Rust read spaces in the bounds of a verbose repetition differently.
            '{' if self.flags.is_verbose => return Err(Unparsed::Unclear),
            ']' if self.hints.may_nest => return Err(Unparsed::Unclear),
            '\\' => self.escaped_atom()?,
            letter => {
                if matches!(letter, '{' | '}' | ']') {
                    self.note(Spelling::Lax);
                }
                Ast::Set(self.in_any_case(set(&[(letter, letter)]))?)
            }
        })
    }

    fn escaped_atom(&mut self) -> Parsed<Ast> {
        self.hints.has_operator |= ["<", ">", "b{"].iter().any(|it| self.rest.starts_with(it));
        Ok(if self.eat_foreign("A") {
            Ast::Start
        } else if self.eat_foreign("z") || self.eat_foreign("Z") {
            Ast::end()
        } else if self.rest.starts_with(['b', 'B']) {
            let wanted = self.next("it ends too soon")? == 'b';
            let letters = self.shorthand('w')?;
            self.spend(4 * letters.ranges().len())?;
            Ast::word_boundary(wanted, &letters)
        } else if self.eat("k<") {
            self.until('>').map(|_| Ast::Backreference)?
        } else if self.rest.starts_with(|c| matches!(c, '1'..='9')) {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            Ast::Backreference
        } else {
            let member = self.escape()?;
            Ast::Set(self.member_set(member)?)
        })
    }

    fn group(&mut self) -> Parsed<Ast> {
        let outer_flags = self.flags;
        let looks = ["?=", "?!", "?<=", "?<!"];
        let look = looks.into_iter().find(|opening| self.eat(opening));
        if look.is_none() && (self.eat("?<") || self.eat_foreign("?P<")) {
            self.until('>')?;
        } else if look.is_none() && !self.eat("?:") && self.eat_foreign("?") {
            self.read_flags()?;
            if self.eat(")") {
                // These flags last to the end of the group around them.
                return Ok(Ast::Sequence(Vec::new()));
            }
            self.eat(":").then_some(()).ok_or(Unparsed::Unclear)?;
        }
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Unparsed::Unclear);
        }
        let body = self.choice()?;
        (self.depth, self.flags) = (self.depth - 1, outer_flags);
        self.next("a ( is never closed")?;
        Ok(match look {
            Some(opening) => Ast::look(opening.contains('<'), opening.ends_with('='), body),
            None => body,
        })
    }

    fn read_flags(&mut self) -> Parsed<()> {
        let mut is_on = true;
        while !self.rest.starts_with([':', ')']) {
            match self.next("a ( is never closed")? {
                '-' => is_on = false,
                'i' => self.flags.ignores_case = is_on,
                'm' => self.flags.is_multiline = is_on,
                's' => self.flags.dot_takes_all = is_on,
                'x' => self.flags.is_verbose = is_on,
                _ => return Err(Unparsed::Unclear),
            }
        }
        Ok(())
    }

    fn in_any_case(&mut self, mut class: ClassUnicode) -> Parsed<ClassUnicode> {
        if self.flags.ignores_case {
            self.spend(fold_case(&mut class))?;
        }
        self.spend(class.ranges().len()).map(|()| class)
    }
}
