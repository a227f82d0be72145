//! The servers of Cline's one file, which it takes whole or not at all.

use claude_model::{Client, ItemKind, Sentence, say};
use foldhash::HashMap;

use crate::clients::cline::facts::Account;
use crate::decide::schema::{self, Schema, Type};
use crate::decide::shadowing::{same_name, winner};
use crate::decide::transport::{Types, is_url};
use crate::decide::{Dialect, Row, Server, verdicts};
use crate::facts::Entry;
use crate::format::Node;

pub(super) const CHECKED: &str = "Cline 3.0.76";
const TYPES: Types = Types { known: &["stdio", "sse", "streamableHttp"], checked: CHECKED };

const COMMON: &Schema = &[("disabled", Type::Flag), ("metadata", Type::Map), ("oauth", Type::Map)];
pub(super) const LOCAL: &Schema =
    &[("args", Type::Texts), ("env", Type::TextMap), ("cwd", Type::Text)];
pub(super) const REMOTE: &Schema = &[("headers", Type::TextMap)];

pub(super) fn decide(account: &Account) -> Vec<Row<Server>> {
    let entries = &account.items.servers;
    let invalid = entries.iter().find(|entry| costs_its_file(entry));
    let mut rows = Vec::new();
    for entry in entries {
        let mut row = row(entry);
        row.apply(verdicts::check_switch(entry, "disabled", true));
        if let Some(invalid) = invalid {
            let effect = "Cline loads no server of this file";
            row.apply(Err(verdicts::beside_invalid_entry(effect, invalid)));
        }
        rows.push(row);
    }
    rows
}

pub(super) fn costs_its_file(entry: &Entry) -> bool {
    let flat = flat(&entry.node);
    !flat.has_unread_part() && !TYPES.is_new_in(&flat) && validate(&flat).is_err()
}

/// The extension copies its old file into the shared one once. Older versions still read it.
pub(super) fn of_old_extension(account: &Account) -> Vec<Row<Server>> {
    let shared: HashMap<_, _> = account.items.servers.iter().map(|it| (&it.name, it)).collect();
    let mut rows = Vec::new();
    for entry in &account.of_old_extension {
        let mut row = row(entry);
        if let Some(newer) = shared.get(&entry.name) {
            let reason =
                say!("Cline now reads {}, which has an entry of this name.", newer.file.location);
            let fix = say!("Remove it from {}.", entry.file.location);
            row.apply(Err(same_name(reason, fix).won_by(winner(ItemKind::Server, newer))));
        }
        row.apply(verdicts::check_switch(entry, "disabled", true));
        row.apply(Err(verdicts::not_established(Client::Cline, "server")));
        rows.push(row);
    }
    rows
}

fn row(entry: &Entry) -> Row<Server> {
    let mut row = Row::server(entry, &Dialect::COMMON);
    if entry.node.get("transport").is_some() {
        row.item.parts = vec![entry.clone()];
        row.item.entry.node = flat(&entry.node);
    }
    TYPES.judge(&mut row, validate);
    row
}

/// The entry with the fields of its `transport`, which counts only with a `type`, at its top.
fn flat(entry: &Node) -> Node {
    match entry.get("transport") {
        Some(transport) if transport.get("type").is_some() => {
            entry.without("transport").merged(transport)
        }
        _ => entry.clone(),
    }
}

fn validate(entry: &Node) -> Result<(), Sentence> {
    TYPES.validate(entry)?;
    schema::check(entry, COMMON)?;
    let kind = entry.text_of("type").or(entry.text_of("transportType"));
    let has_command = entry.text_of("command").is_some_and(|command| !command.is_empty());
    if kind.map_or(has_command || entry.get("url").is_none(), |kind| kind == "stdio") {
        schema::require(has_command, "it needs a `command` that is text, or a `url`")?;
        return schema::check(entry, LOCAL);
    }
    let is_address = entry.text_of("url").is_some_and(is_url);
    schema::require(is_address, "it needs a `url` that starts with a scheme, such as `https://`")?;
    schema::check(entry, REMOTE)
}
