use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sentinel_core::report::{Format, Report};

use crate::support::{change, drift, rendered, sample, saturated};

fn markdown(report: &Report, max_bytes: Option<usize>) -> String {
    rendered(report, Format::Markdown, |options| {
        options.accept_command = Some("sentinel update".into());
        options.max_bytes = max_bytes;
    })
}

/// What a Markdown parser sees: the markup, and the text outside code.
fn parsed(markdown: &str) -> (Vec<String>, String) {
    let (mut markup, mut prose, mut in_code) = (Vec::new(), String::new(), false);
    let github = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH
        | Options::ENABLE_GFM;
    for event in Parser::new_ext(markdown, github) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(_) if in_code => {}
            Event::Text(text) => prose.push_str(&text),
            Event::Code(_) => prose.push(' '),
            other => {
                markup.push(format!("{other:?}"));
                prose.push(' ');
            }
        }
    }
    (markup, prose)
}

#[test]
fn the_report() {
    insta::assert_snapshot!(markdown(&sample(), None));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_servers_text_adds_no_markup_link_or_mention(
        text in r"(`|``|```|\\|\n| |    |\*|_|~~|\||\$|#|#1|-|1\.|>|!|\[a\]|\(b\)|\[ \]|<img src=x>|</details>|<!--|&#64;|@me|www|\.|http://x\.test|:tada:|a){1,10}",
    ) {
        let (markup, prose) = parsed(&markdown(&saturated(&format!("{text}z")), None));
        prop_assert_eq!(markup, parsed(&markdown(&saturated("z"), None)).0);
        for linked in ["@", "://", "www.", "#1", ":tada:"] {
            prop_assert!(!prose.contains(linked), "{linked} in {prose}");
        }
    }
}

#[test]
fn a_capped_report_keeps_the_worst_and_says_what_it_cut() {
    let of = |rule, severity| {
        (0..100)
            .map(move |index| change(rule, severity, "é", &format!("{severity} number {index}")))
    };
    let mut report = sample();
    report.servers.extend(
        drift(of("TOOL_REMOVED", "MAJOR").chain(of("TOOL_ADDED", "PATCH")).collect()).servers,
    );

    let text = markdown(&report, Some(8_000));
    let shown = text.matches("**PATCH**").count();
    assert_eq!(text.matches("**MAJOR**").count(), 102);
    assert!(text.contains("TICKETS_URL"));
    // The sample's two added tools are one entry.
    assert!(text.contains(&format!("Not shown: {} PATCH, 2 ignored.", 101 - shown)), "{text}");

    for limit in (0..12_000).step_by(331) {
        let text = markdown(&report, Some(limit));
        assert!(text.len() <= limit);
        assert_eq!(text.matches("<details>").count(), text.matches("</details>").count());
        assert_eq!(text.matches("```").count() % 2, 0);
    }
}

#[test]
fn a_report_that_fits_is_not_cut() {
    let whole = markdown(&sample(), None);
    assert_eq!(markdown(&sample(), Some(whole.len())), whole);
}

#[test]
fn an_entry_with_many_word_diffs_does_not_crowd_out_the_next() {
    let mut changes: Vec<_> = (0..200)
        .map(|index| {
            let mut reworded =
                change("DESCRIPTION_SEMANTICS_CHANGED", "MAJOR", &format!("t{index}"), "reworded");
            reworded["after"] = format!("word{index} ").repeat(50).into();
            reworded
        })
        .collect();
    changes.push(change("TOOL_ADDED", "PATCH", "tides", "the tool was added"));
    let text = markdown(&drift(changes), Some(8_000));
    assert!(text.contains("200 tools") && text.contains("`tides`"), "{text}");
    let shown = text.matches("<ins>").count();
    assert!(text.contains(&format!("Not shown: {} details.", 200 - shown)), "{text}");
}
