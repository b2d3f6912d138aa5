//! A tool before and after, side by side.

use ratatui::Frame;
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::style::{self, ADDED, MUTED, PLAIN, REMOVED, STRONG, untrusted};
use crate::dashboard::schema_diff::{Pair, SchemaDiff};

/// Two borders, their padding, and the sign with its space.
const CHROME: usize = 6;

pub(super) fn draw(frame: &mut Frame<'_>, area: Rect, diff: &mut SchemaDiff) {
    let [left, right] =
        Layout::horizontal([Fill(1), Fill(u16::from(diff.has_live_side))]).areas(area);
    let narrowest = if diff.has_live_side { left.width.min(right.width) } else { left.width };
    let width = usize::from(narrowest) - CHROME;
    let height = usize::from(area.height) - 2;

    let rows: Vec<_> = diff.rows.iter().map(|pair| wrap_pair(pair, width)).collect();
    let first = settle(diff, &rows.iter().map(Vec::len).collect::<Vec<_>>(), height);
    let total: usize = rows.iter().map(Vec::len).sum();
    let (before, after): (Vec<_>, Vec<_>) =
        rows.into_iter().flatten().skip(first).take(height).unzip();

    let position = format!("{}–{} of {total}", first + 1, total.min(first + height));
    let block = style::panel(style::title(&format!("Locked: {}", diff.title), STRONG), true)
        .title_bottom(style::title(&position, MUTED).right_aligned());
    frame.render_widget(Paragraph::new(before).block(block), left);
    frame.render_widget(
        Paragraph::new(after).block(style::panel(style::title("Live", STRONG), true)),
        right,
    );
}

/// Brings the scroll position within the text, and returns the first line to show.
fn settle(diff: &mut SchemaDiff, heights: &[usize], screen: usize) -> usize {
    let last = heights.iter().sum::<usize>().saturating_sub(screen);
    let first =
        heights[..diff.top].iter().sum::<usize>().saturating_add_signed(diff.offset).min(last);
    let (mut top, mut rest) = (0, first);
    while let Some(height) = heights.get(top).filter(|height| **height <= rest) {
        (top, rest) = (top + 1, rest - height);
    }
    (diff.top, diff.offset) = (top, rest as isize);
    first
}

/// Both sides of a row, padded to the same number of lines.
fn wrap_pair(pair: &Pair, width: usize) -> Vec<(Line<'static>, Line<'static>)> {
    let side = |text: &Option<String>, sign: &'static str, style: Style| -> Vec<Line<'static>> {
        let (sign, style) = if pair.changed { (sign, style) } else { ("  ", PLAIN) };
        let lines = text.iter().flat_map(|text| style::wrap(&untrusted(text, style).into(), width));
        lines
            .map(|line| std::iter::once(Span::styled(sign, style)).chain(line.spans).collect())
            .collect()
    };
    let (mut before, mut after) =
        (side(&pair.before, "- ", REMOVED), side(&pair.after, "+ ", ADDED));
    let height = before.len().max(after.len());
    before.resize(height, Line::default());
    after.resize(height, Line::default());
    before.into_iter().zip(after).collect()
}
