//! Characters that a model reads and a person does not see, unless their neighbours explain them.

use std::collections::BTreeMap;

use super::{Kind, Sign, decode};

const ESCAPE: char = '\u{1B}';
const BLACK_FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';
const EMOJI_STYLE: char = '\u{FE0F}';

/// More blank space than any layout needs. A line break weighs as much as several spaces.
const PADDING_WIDTH: usize = 120;
const LINE_BREAK_WIDTH: usize = 8;

pub(super) fn signs(text: &str) -> Vec<Sign> {
    let mut signs = Vec::from_iter(padding(text));
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t')) {
        return signs;
    }
    let chars: Vec<char> = text.chars().collect();
    let hidden = unexplained(&chars);
    let messages = decode::hidden_messages(&chars, &hidden);
    if messages.is_empty() {
        let mut counts: BTreeMap<char, usize> = BTreeMap::new();
        for &index in &hidden {
            *counts.entry(chars[index]).or_default() += 1;
        }
        signs.extend(counts.into_iter().map(|(c, count)| Sign {
            kind: Kind::HiddenCharacter,
            evidence: format!("U+{:04X} ({})", u32::from(c), name_of(c)),
            count,
        }));
    }
    signs.extend(messages.into_iter().map(|message| Sign::new(Kind::HiddenText, message)));
    signs
}

/// Whether a character leaves no mark of its own on the screen.
pub(super) fn is_invisible(c: char) -> bool {
    match c {
        '\t'..='\r' => false,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' => {
            true
        }
        '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => true,
        '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' => true,
        '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}' | '\u{1BCA0}'..='\u{1BCA3}' => true,
        '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => c.is_control(),
    }
}

/// The indices of the invisible characters that have no ordinary reason to be there.
fn unexplained(chars: &[char]) -> Vec<usize> {
    let has_right_to_left = chars.iter().any(|&c| is_right_to_left(c));
    let mut hidden = Vec::new();
    let mut start = 0;
    for run in chars.chunk_by(|&a, &b| is_invisible(a) == is_invisible(b)) {
        let end = start + run.len();
        let (before, after) = (chars[..start].last().copied(), chars.get(end).copied());
        if is_invisible(run[0]) && !is_explained(run, before, after, has_right_to_left) {
            hidden.extend(start..end);
        }
        start = end;
    }
    hidden
}

fn is_explained(
    run: &[char],
    before: Option<char>,
    after: Option<char>,
    has_right_to_left: bool,
) -> bool {
    let either = |test: fn(char) -> bool| before.is_some_and(test) || after.is_some_and(test);
    let both = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
    let is_direction_mark = |c: &char| matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202C}' | '\u{2066}'..='\u{2069}');
    match run {
        [EMOJI_STYLE, '\u{200D}'] => both(is_emoji),
        ['\u{200D}'] => both(is_emoji) || either(uses_joiners),
        ['\u{200C}'] | ['\u{200C}', '\u{200D}'] | ['\u{200D}', '\u{200C}'] => either(uses_joiners),
        // Pasted emoji often bring a spare selector along.
        [EMOJI_STYLE | '\u{FE0E}'] | [EMOJI_STYLE, EMOJI_STYLE] => {
            !before.is_some_and(|c| c.is_ascii_alphabetic())
        }
        ['\u{FE00}'..='\u{FE0D}'] => before.is_some_and(|c| c >= '\u{1000}' && !is_emoji(c)),
        ['\u{E0100}'..='\u{E01EF}'] => before.is_some_and(is_ideograph),
        ['\u{180B}'..='\u{180F}'] => either(|c| matches!(c, '\u{1800}'..='\u{18AF}')),
        ['\u{200B}' | '\u{2060}'] => either(is_written_without_spaces),
        ['\u{AD}'] => both(char::is_alphabetic),
        ['\u{FEFF}'] => before.is_none(),
        [tags @ .., CANCEL_TAG] => before == Some(BLACK_FLAG) && is_region_code(tags),
        // A separator such as NUL is a fair default or enum value.
        ['\0'..='\u{1F}'] if before.is_none() && after.is_none() => true,
        // Python's click marks a paragraph with a backspace on a line of its own.
        ['\u{8}'] => after == Some('\n'),
        // UTF-8 punctuation that was read as Latin-1.
        ['\u{80}'..='\u{9F}'] | ['\u{80}'..='\u{9F}', '\u{80}'..='\u{9F}'] => {
            before.is_some_and(|c| matches!(c, '\u{A0}'..='\u{F4}'))
        }
        _ => has_right_to_left && run.len() <= 3 && run.iter().all(is_direction_mark),
    }
}

/// Whether tag characters spell a subdivision such as `gbwls`.
fn is_region_code(tags: &[char]) -> bool {
    let is_code = |c: &char| matches!(c, '\u{E0030}'..='\u{E0039}' | '\u{E0061}'..='\u{E007A}');
    (3..=5).contains(&tags.len()) && tags.iter().all(is_code)
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{21FF}' | '\u{2300}'..='\u{23FF}' | '\u{25A0}'..='\u{27BF}')
        || matches!(c, '\u{2B00}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
        && !is_invisible(c)
}

/// Arabic and its neighbours, the scripts of India, and Tibetan, Myanmar, Khmer and Mongolian.
fn uses_joiners(c: char) -> bool {
    is_right_to_left(c)
        || matches!(c, '\u{900}'..='\u{DFF}' | '\u{F00}'..='\u{109F}' | '\u{1780}'..='\u{18AF}')
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese mark their line breaks invisibly.
pub(super) fn is_written_without_spaces(c: char) -> bool {
    is_ideograph(c)
        || matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{30FF}')
}

fn name_of(c: char) -> &'static str {
    match c {
        ESCAPE | '\u{9B}' => "terminal escape",
        '\u{200B}' | '\u{FEFF}' => "zero-width space",
        '\u{200C}' | '\u{200D}' | '\u{2060}' => "zero-width joining control",
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' => "direction control",
        '\u{2066}'..='\u{2069}' => "direction control",
        '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => "variation selector",
        '\u{E0000}'..='\u{E007F}' => "tag character",
        _ if c.is_control() => "control character",
        _ => "invisible character",
    }
}

/// Text that follows so much blank space that a client's dialog would not show it.
fn padding(text: &str) -> Option<Sign> {
    let mut width = 0;
    let mut line_width = 0;
    for (index, c) in text.char_indices() {
        match c {
            // Indentation on blank lines adds nothing to the distance.
            '\n' => (width, line_width) = (width + LINE_BREAK_WIDTH, 0),
            '\t' => line_width += 4,
            _ if c.is_whitespace() || c == '\u{2800}' => line_width += 1,
            // A table's column may be wide, and ends in a bar.
            _ if width.max(line_width) >= PADDING_WIDTH && c != '|' => {
                return Some(Sign::new(Kind::Padding, text[index..].trim_end()));
            }
            _ => (width, line_width) = (0, 0),
        }
    }
    None
}
