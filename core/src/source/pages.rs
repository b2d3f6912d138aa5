//! Joins the pages of one kind of listing.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::json::{MAX_PAGES, ReadError};

/// The pages seen so far. A capture may hold retries, and may list everything more than once.
pub(super) struct Pages<T> {
    name_of: fn(&T) -> &str,
    /// The items of the listings that have ended.
    finished: Vec<T>,
    /// The names in `finished`, up to the count beside them. Filled only for a second listing.
    names: (BTreeSet<String>, usize),
    /// The items of the listing whose last page had a cursor.
    open: Vec<T>,
    /// For each cursor of the open listing, where its page starts in `open`.
    cursors: FxHashMap<String, usize>,
    count: usize,
    relisted: bool,
}

impl<T> Pages<T> {
    pub(super) fn new(name_of: fn(&T) -> &str) -> Self {
        let (finished, names, open, cursors) = Default::default();
        Self { name_of, finished, names, open, cursors, count: 0, relisted: false }
    }

    pub(super) fn add(
        &mut self,
        mut page: Vec<T>,
        cursor: Option<String>,
    ) -> Result<(), ReadError> {
        self.count += 1;
        if self.count > MAX_PAGES {
            return Err(ReadError::too_many_pages());
        }
        if let Some(&start) = cursor.as_ref().and_then(|cursor| self.cursors.get(cursor))
            && self.open.get(start).map(self.name_of) == page.first().map(self.name_of)
        {
            // The client started again from this page.
            self.open.truncate(start);
        }
        let start = self.open.len();
        self.open.append(&mut page);
        match cursor {
            Some(cursor) => drop(self.cursors.insert(cursor, start)),
            None => self.close(),
        }
        Ok(())
    }

    /// A listing that repeats a name replaces what came before; any other continues it.
    fn close(&mut self) {
        let (names, indexed) = &mut self.names;
        names.extend(self.finished[*indexed..].iter().map(|item| (self.name_of)(item).to_owned()));
        *indexed = self.finished.len();
        if self.open.iter().any(|item| names.contains((self.name_of)(item))) {
            self.relisted = true;
            self.finished.clear();
            self.names = Default::default();
        }
        self.finished.append(&mut self.open);
        self.cursors = FxHashMap::default();
    }

    pub(super) fn len(&self) -> usize {
        self.open.len().max(self.finished.len())
    }

    pub(super) fn awaits_page(&self) -> bool {
        !self.cursors.is_empty()
    }

    /// The items, or `None` if no page was seen.
    pub(super) fn finish(mut self, what: &str, warnings: &mut Vec<String>) -> Option<Vec<T>> {
        if self.awaits_page() {
            warnings.push(format!(
                "the last page of {what} still has a nextCursor, so some may be missing; \
                 save every page in the file"
            ));
            self.close();
        }
        if self.relisted {
            warnings.push(format!("the {what} are listed more than once; the last listing counts"));
        }
        (self.count > 0).then_some(self.finished)
    }
}
