//! Untrusted text in GitHub's Markdown.

use super::plain;

/// The text as one line of Markdown that holds no formatting, HTML, link, image or mention.
///
/// What stands between backticks becomes code. So does a word that GitHub would link, since
/// no escape stops that.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let mut line = Line::default();
    let mut rest = text.trim();
    while let Some((before, quoted, after)) = split_at_quote(rest) {
        line.push_prose(before);
        // An empty quote stays, or the words around it could join into a link.
        line.code.push_str(if quoted.is_empty() { "``" } else { quoted });
        rest = after;
    }
    line.push_prose(rest);
    line.close_code();
    line.written
}

/// The text as inline code, fenced by more backticks than it holds.
pub(crate) fn code_span(text: &str) -> String {
    let text = plain(text);
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The lines of a text as a fenced block.
pub(crate) fn code_block(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let body: String = text.lines().map(|line| format!("{}\n", plain(line))).collect();
    format!("{fence}text\n{body}{fence}\n")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn split_at_quote(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('`')?;
    let (quoted, after) = rest.split_once('`')?;
    Some((before, quoted, after))
}

#[derive(Default)]
struct Line {
    written: String,
    /// Code not yet written: the fences of two spans that touched would run together.
    code: String,
}

impl Line {
    fn push_prose(&mut self, prose: &str) {
        for word in prose.split_inclusive(' ') {
            let bare = word.trim_end_matches(' ');
            if would_be_linked(bare) {
                self.code.push_str(bare);
                self.push_escaped(&word[bare.len()..]);
            } else {
                self.push_escaped(word);
            }
        }
    }

    fn push_escaped(&mut self, word: &str) {
        for character in word.chars() {
            self.close_code();
            let opens_block = matches!(character, '-' | '+' | '=' | '.' | ')')
                && self.written.bytes().all(|byte| byte.is_ascii_digit());
            match character {
                '<' => self.written.push_str("&lt;"),
                '>' => self.written.push_str("&gt;"),
                '&' => self.written.push_str("&amp;"),
                _ if opens_block || "\\`*_[]#|~!$".contains(character) => {
                    self.written.extend(['\\', character]);
                }
                _ => self.written.push(character),
            }
        }
    }

    fn close_code(&mut self) {
        if !self.code.is_empty() {
            self.written.push_str(&code_span(&std::mem::take(&mut self.code)));
        }
    }
}

/// A mention, address, URL, issue reference or emoji code.
fn would_be_linked(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let numbered = |prefix: &str| {
        word.split(prefix).skip(1).any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
    };
    ["@", "//", "www."].iter().any(|mark| word.contains(mark))
        || numbered("#")
        || numbered("gh-")
        || word.matches(':').count() > 1
}
