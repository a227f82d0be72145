//! What the rows of servers, hooks and subagents start from.

use super::row::Row;
use super::verdicts;
use crate::facts::Entry;

impl<T> Row<T> {
    /// The row of `item`, judged as far as the file of its `entry` shows.
    pub(super) fn of_entry(item: T, entry: &Entry) -> Self {
        let mut row = Self::new(item, entry.name.clone());
        if let Some(fault) = &entry.file.fault {
            row.is_listed = false;
            row.apply(Err(verdicts::in_refused_file(entry.provenance.source.client, fault)));
        }
        if let Some(unread) = &entry.file.unread_part
            && entry.node.has_unread_part()
        {
            row.apply(Err(unread.clone().into()));
        }
        row
    }
}
