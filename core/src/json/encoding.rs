//! From bytes to text.

use std::borrow::Cow;

use super::{ErrorKind, MAX_BYTES, ReadError};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Bytes 0x80 to 0x9F of Windows-1252; the rest of it equals Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

/// The text of a file in UTF-8, UTF-16 or UTF-32, without its byte order mark.
///
/// Bytes that are not UTF-8 are read as Windows-1252, which Windows PowerShell writes by default.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if let Some(text) = decode_wide(bytes)? {
        return Ok(Cow::Owned(text));
    }
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    Ok(str::from_utf8(bytes).map_or_else(|_| Cow::Owned(decode_mixed(bytes)), Cow::Borrowed))
}

/// As [`decode`], but UTF-8 is not copied, and a guessed encoding gets a warning.
pub(crate) fn decode_owned(
    mut bytes: Vec<u8>,
    warnings: &mut Vec<String>,
) -> Result<String, ReadError> {
    if let Some(text) = decode_wide(&bytes)? {
        return Ok(text);
    }
    if bytes.starts_with(UTF8_MARK) {
        bytes.drain(..UTF8_MARK.len());
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| {
        warnings.push("not valid UTF-8, so it was read as Windows-1252; save it as UTF-8".into());
        decode_mixed(error.as_bytes())
    }))
}

/// Decodes UTF-16 and UTF-32, which their mark or their zero bytes give away.
fn decode_wide(bytes: &[u8]) -> Result<Option<String>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::too_large());
    }
    let (name, text) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => {
            ("UTF-32", utf32(bytes, u32::from_le_bytes))
        }
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, ..] => {
            ("UTF-32", utf32(bytes, u32::from_be_bytes))
        }
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => ("UTF-16", utf16(bytes, u16::from_le_bytes)),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => ("UTF-16", utf16(bytes, u16::from_be_bytes)),
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] => {
            return Err(ReadError::new(ErrorKind::Syntax, "this is an archive; unpack it first"));
        }
        _ => return Ok(None),
    };
    let mut text = text.ok_or_else(|| {
        let message = format!("it starts as {name} but is damaged or cut short; save it again");
        ReadError::new(ErrorKind::Syntax, message)
    })?;
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(Some(text))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    // A tool that knows nothing of UTF-16 may have added a final one-byte line feed.
    let (pairs, [] | [b'\n']) = bytes.as_chunks() else { return None };
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    Some(characters.map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (quads, []) = bytes.as_chunks() else { return None };
    quads.iter().copied().map(unit).map(char::from_u32).collect()
}

/// Keeps whatever is UTF-8, so that one stray byte in a log line does not garble the JSON.
fn decode_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        }));
    }
    text
}
