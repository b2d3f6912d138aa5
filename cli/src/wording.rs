//! Small pieces of English that several messages need.

const MAX_LISTED: usize = 12;

/// "a, b, c", cut short when there are many.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let listed: Vec<String> =
        names.by_ref().take(MAX_LISTED).map(|it| it.as_ref().into()).collect();
    match (listed.join(", "), names.count()) {
        (listed, 0) if listed.is_empty() => "none".to_owned(),
        (listed, 0) => listed,
        (listed, rest) => format!("{listed} and {rest} more"),
    }
}
