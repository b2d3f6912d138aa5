//! One tool as locked and as served, lined up row by row.

use std::time::Duration;

use sentinel_core::contract::Tool;
use serde_json::Value;
use similar::{DiffTag, TextDiff};

use super::server::Server;

/// Past this the alignment is rougher, and the screen stays live.
const ALIGNMENT_TIME: Duration = Duration::from_millis(200);
const CONTEXT_ROWS: usize = 6;
const READING_ORDER: [&str; 5] = ["name", "title", "description", "inputSchema", "outputSchema"];

pub(super) struct SchemaDiff {
    pub title: String,
    /// False when the server has not answered, so that there is only the locked side.
    pub has_live_side: bool,
    pub rows: Vec<Pair>,
    /// The row at the top of the screen, and how many of its wrapped lines are scrolled past.
    pub top: usize,
    pub offset: isize,
}

pub(super) struct Pair {
    pub before: Option<String>,
    pub after: Option<String>,
    pub changed: bool,
}

impl SchemaDiff {
    pub(super) fn new(server: &Server, tool: &str) -> Self {
        let (locked, live) = server.versions_of(tool);
        let has_live_side = server.live.is_some();
        let rows = align(&lines(locked), &lines(if has_live_side { live } else { locked }));
        let first_change = rows.iter().position(|pair| pair.changed).unwrap_or(0);
        Self {
            title: format!("{} › {tool}", server.name),
            has_live_side,
            rows,
            top: first_change.saturating_sub(CONTEXT_ROWS),
            offset: 0,
        }
    }

    /// Only the view knows how rows wrap, so it is the view that settles `top` and `offset`.
    pub(super) fn scroll_by(&mut self, lines: isize) {
        self.offset = self.offset.saturating_add(lines);
    }

    pub(super) fn seek_next_change(&mut self) {
        let begins = |row: &usize| self.rows[*row].changed && !self.rows[row - 1].changed;
        if let Some(row) = (self.top + CONTEXT_ROWS + 1..self.rows.len()).find(begins) {
            (self.top, self.offset) = (row - CONTEXT_ROWS, 0);
        }
    }
}

/// The tool's fields as indented JSON, without the commas that would make neighbours differ.
fn lines(tool: Option<&Tool>) -> Vec<String> {
    let Some(Value::Object(fields)) = tool.map(Tool::to_value) else { return Vec::new() };
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort_by_key(|(key, _)| {
        READING_ORDER.iter().position(|it| it == key).unwrap_or(usize::MAX)
    });
    let texts = fields.into_iter().map(|(key, value)| format!("{}: {value:#}", Value::from(key)));
    let text = texts.collect::<Vec<_>>().join("\n");
    text.lines().map(|line| line.trim_end_matches(',').to_owned()).collect()
}

fn align(before: &[String], after: &[String]) -> Vec<Pair> {
    let before: Vec<&str> = before.iter().map(String::as_str).collect();
    let after: Vec<&str> = after.iter().map(String::as_str).collect();
    let diff = TextDiff::configure().timeout(ALIGNMENT_TIME).diff_slices(&before, &after);
    let mut rows = Vec::new();
    for operation in diff.ops() {
        let (tag, old, new) = operation.as_tag_tuple();
        let (old, new) = (&before[old], &after[new]);
        rows.extend((0..old.len().max(new.len())).map(|index| Pair {
            before: old.get(index).map(|line| (*line).to_owned()),
            after: new.get(index).map(|line| (*line).to_owned()),
            changed: tag != DiffTag::Equal,
        }));
    }
    rows
}
