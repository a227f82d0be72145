//! Each result as text for the terminal.

mod accounts;
mod changes;
mod check;
mod context;
mod doctor;
mod grid;
mod health;
mod listing;
mod secrets;
mod skills;
mod status;
mod summary;
mod why;

use std::collections::BTreeMap;

pub(super) use accounts::{account, accounts, added, removed};
pub(super) use changes::{diff, snapshot};
pub(super) use check::check;
pub(super) use context::context;
pub(super) use doctor::doctor;
pub(super) use health::health;
pub(super) use listing::listing;
pub(super) use secrets::secrets;
pub(super) use status::status;
pub(super) use summary::summary;
pub(super) use why::why;

/// The rows that have the same key, in the order of each group's first.
fn grouped<'a, T, K: Ord>(
    rows: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups = BTreeMap::<K, (usize, Vec<&T>)>::new();
    for (index, row) in rows.into_iter().enumerate() {
        groups.entry(key(row)).or_insert((index, Vec::new())).1.push(row);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|(first, _)| *first);
    groups.into_iter().map(|(_, rows)| rows).collect()
}
