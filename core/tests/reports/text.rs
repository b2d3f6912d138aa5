use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sentinel_core::text::{DiffKind, glob_matches, markdown, plain, word_diff};

#[test]
fn what_a_terminal_obeys_or_hides_is_shown() {
    assert_eq!(plain("a\x1b[2Jb\r\n"), r"a\u{1b}[2Jb\r\n");
    assert_eq!(plain("\u{9b}\u{202e}\u{200b}\u{e0041}"), r"\u{9b}\u{202e}\u{200b}\u{e0041}");
    assert_eq!(plain("pass\u{200d}word"), r"pass\u{200d}word");
    assert_eq!(plain(" ::error::x ##[group]"), r"\ ::error::x ##\[group]");
}

#[test]
fn emoji_and_joined_scripts_are_kept() {
    for text in ["👩\u{200d}💻", "❤\u{fe0f}\u{200d}🔥", "می\u{200c}خواهم", "naïve 日本語"]
    {
        assert_eq!(plain(text), text);
    }
}

#[test]
fn markdown_keeps_code_and_disarms_the_rest() {
    assert_eq!(markdown("`a_b` is *not* <b>"), r"`a_b` is \*not\* &lt;b&gt;");
    assert_eq!(
        markdown("ask @team, see #12 or www.x.test"),
        "ask `@team,` see `#12` or `www.x.test`"
    );
    assert_eq!(markdown("1. first"), r"1\. first");
    assert_eq!(markdown("`a``b`@c"), "`ab@c`");
}

#[test]
fn globs_match_whole_names_and_take_brackets_literally() {
    for (pattern, name, matches) in [
        ("read_*", "read_file", true),
        ("read_*", "unread_file", false),
        ("*_file", "read_file_info", false),
        ("*a*b", "aXbab", true),
        ("caf?", "café", true),
        ("items[].*", "items[].id", true),
        ("*", "", true),
        ("", "a", false),
    ] {
        assert_eq!(glob_matches(pattern, name), matches, "{pattern} {name}");
    }
    assert!(!glob_matches(&"*a".repeat(50), &("a".repeat(200) + "b")));
}

#[test]
fn a_word_diff_holds_only_the_changed_words() {
    let parts = word_diff("Returns 10  results,\nnewest first", "Returns 50 results, newest first");
    let parts: Vec<_> = parts.iter().map(|part| (part.kind, part.text.trim())).collect();
    let expected = [
        (DiffKind::Same, "Returns"),
        (DiffKind::Removed, "10"),
        (DiffKind::Added, "50"),
        (DiffKind::Same, "results, newest first"),
    ];
    assert_eq!(parts, expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_word_diff_loses_no_word(old in "((a|the|longer|é)[ \n]){0,12}", new in "((a|the|longer|é)[ \n]){0,12}") {
        let parts = word_diff(&old, &new);
        for (text, other_side) in [(&old, DiffKind::Added), (&new, DiffKind::Removed)] {
            let kept = parts.iter().filter(|part| part.kind != other_side);
            prop_assert!(kept.flat_map(|part| part.text.split_whitespace()).eq(text.split_whitespace()));
        }
    }
}
