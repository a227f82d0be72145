//! One server whose entry is spread over several files.

use claude_model::{Code, ItemKind, Note, say};

use super::row::Row;
use super::server::{Dialect, Server};
use super::shadowing::{same_server_name, winner};
use crate::facts::Entry;
use crate::format::Node;

/// Merges `parts`, which are ordered from lowest to highest precedence. The first row is the merged
/// server. It is attributed to the highest file that has a command or a URL. The other rows are the
/// definitions that it replaces.
pub(crate) fn key_by_key(parts: &[&Entry], dialect: &'static Dialect) -> Vec<Row<Server>> {
    let says_what_to_run =
        |it: &&&Entry| it.node.get("command").or(dialect.address(&it.node)).is_some();
    let Some(&main) = parts.iter().rfind(says_what_to_run).or(parts.last()) else {
        return Vec::new();
    };
    let others: Vec<_> = parts.iter().copied().filter(|part| !std::ptr::eq(*part, main)).collect();
    let mut row = Row::server(main, dialect);
    if !others.is_empty() {
        row.item.entry.node =
            parts.iter().fold(Node::Null, |merged, part| merged.merged(&part.node));
        row.item.parts = parts.iter().copied().cloned().collect();
        let client = main.provenance.source.client.title();
        let files: Vec<_> = others.iter().map(|part| &part.file.location).collect();
        let message = say!("{} merges it key by key with the entry in {}.", client, files);
        row.warnings.push(Note::new(Code::Merged, message));
    }

    let mut rows = vec![row];
    for part in others.iter().filter(says_what_to_run) {
        let mut row = Row::server(part, dialect);
        let reason = say!("The entry in {} is laid over this one, key by key.", main.file.location);
        row.apply(Err(same_server_name(reason, main, part).won_by(winner(ItemKind::Server, main))));
        rows.push(row);
    }
    rows
}
