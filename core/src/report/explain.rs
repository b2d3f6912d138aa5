//! The rule catalogue, for a terminal.

use super::page::{BOLD, DIM, NORMAL, Page, severity_style};
use crate::Rule;

const WIDTH: usize = 80;

/// What a rule means, an example, and what to do about it.
pub fn explain(rule: Rule, colour: bool) -> String {
    let mut page = Page::new(colour, WIDTH);
    let severity = rule.severity();
    page.paragraph(0, 2, &[(BOLD, &format!("{rule}:")), (NORMAL, rule.title())]);
    page.paragraph(
        0,
        2,
        &[(DIM, "Default severity:"), (severity_style(severity), severity.as_str())],
    );
    page.gap();
    page.paragraph(0, 0, &[(NORMAL, rule.explanation())]);
    let other = if severity == crate::Severity::Major { "MINOR" } else { "MAJOR" };
    let setting = format!(r#""rules": {{ "{rule}": "{other}" }}"#);
    let sections = [
        ("Example", rule.example()),
        ("What to do", rule.remedy()),
        ("To change its severity, or set it OFF, in the config", &setting),
    ];
    for (heading, body) in sections {
        page.gap();
        page.paragraph(0, 0, &[(BOLD, heading)]);
        page.paragraph(2, 2, &[(NORMAL, body)]);
    }
    page.finish()
}

/// Every rule, one a line.
pub fn list_rules(colour: bool) -> String {
    let mut page = Page::new(colour, WIDTH);
    let width = Rule::ALL.iter().map(|rule| rule.id().len()).max().unwrap_or(0);
    for rule in Rule::ALL {
        let severity = (severity_style(rule.severity()), rule.severity().as_str());
        page.unwrapped(&[severity, (BOLD, &format!("{rule:width$}")), (NORMAL, rule.title())]);
    }
    page.gap();
    page.unwrapped(&[(DIM, "For one rule in full: sentinel explain RULE")]);
    page.finish()
}
