//! `explain` and docs/rules.md, which are both made from the catalogue.

use sentinel_core::Rule;
use sentinel_core::report::{explain, list_rules};

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from core/src/rules/catalogue.rs by `cargo xtask generate`. -->

Each finding names one rule. `sentinel explain RULE` prints its entry. The severities are those of
the default mode; [verdicts](verdicts.md) says how they are decided, and the config's `rules` changes
them. The `AUDIT_` rules belong to `sentinel audit`.

| rule | severity | meaning |
|---|---|---|
";

fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for rule in Rule::ALL {
        let anchor = rule.id().to_lowercase();
        page += &format!("| [`{rule}`](#{anchor}) | {} | {} |\n", rule.severity(), rule.title());
    }
    for rule in Rule::ALL {
        page += &format!(
            "\n## {rule}\n\n**{}.** {}. {}\n\n",
            rule.severity(),
            rule.title(),
            rule.explanation()
        );
        page += &format!("- Example: {}\n- What to do: {}\n", rule.example(), rule.remedy());
    }
    page
}

#[test]
#[expect(clippy::disallowed_methods, reason = "this test is the generator of a file")]
fn generated_rule_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    if std::env::var_os("SENTINEL_GENERATE").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == reference();
    assert!(is_current, "docs/rules.md is stale: run `cargo xtask generate`");
}

#[test]
fn one_rule_explained() {
    insta::assert_snapshot!(explain(Rule::ParamRenamed, false));
}

#[test]
fn the_list_has_a_line_for_every_rule() {
    let list = list_rules(false);
    for (rule, line) in Rule::ALL.iter().zip(list.lines()) {
        assert!(line.contains(rule.id()) && line.ends_with(rule.title()), "{line}");
    }
    assert!(list.lines().count() > Rule::ALL.len());
}
