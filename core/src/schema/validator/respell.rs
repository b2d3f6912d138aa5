//! Rewrites the lax spellings in a pattern that browsers take and the crate does not.

/// Escapes a hyphen beside a class escape, as in `[\w-.]`, and spells out `[^]`.
pub(super) fn pattern(source: &str) -> String {
    let is_class_escape =
        |token: &str| matches!(token, r"\d" | r"\D" | r"\s" | r"\S" | r"\w" | r"\W");
    let (mut strict, mut rest) = (String::new(), source);
    let (mut is_in_class, mut previous) = (false, "");
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix("[^]").filter(|_| !is_in_class) {
            strict.push_str(r"[\s\S]");
            rest = after;
            continue;
        }
        let (token, after) = first_token(rest);
        if token == "-"
            && is_in_class
            && (is_class_escape(previous) || is_class_escape(first_token(after).0))
        {
            strict.push('\\');
        }
        strict.push_str(token);
        is_in_class = token == "[" || is_in_class && token != "]";
        (previous, rest) = (token, after);
    }
    strict
}

/// Splits off one character, with the backslash before it if there is one.
fn first_token(text: &str) -> (&str, &str) {
    let length = 1 + usize::from(text.starts_with('\\'));
    text.split_at(text.char_indices().nth(length).map_or(text.len(), |(end, _)| end))
}
