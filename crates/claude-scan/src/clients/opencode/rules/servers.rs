//! OpenCode checks each file's entries on their own, and then merges them key by key.

use claude_model::{ItemKind, Sentence, State, say};
use indexmap::IndexMap;

use crate::decide::schema::{self, Schema, Type};
use crate::decide::shadowing::{same_name, winner};
use crate::decide::transport::Types;
use crate::decide::{Check, Dialect, Layers, Row, Server, merging, verdicts};
use crate::facts::Entry;
use crate::format::Node;

pub(super) const DIALECT: Dialect =
    Dialect { variables: &["environment"], reference: Some("{env:"), ..Dialect::COMMON };

const TYPES: Types = Types { known: &["local", "remote"], checked: "OpenCode 1.19.5" };

const COMMON: &Schema =
    &[("enabled", Type::Flag), ("timeout", Type::Either(&Type::Count, &Type::Map))];
const LOCAL: &Schema =
    &[("command", Type::Texts), ("environment", Type::TextMap), ("cwd", Type::Text)];
const REMOTE: &Schema = &[
    ("url", Type::Text),
    ("headers", Type::TextMap),
    ("oauth", Type::Either(&Type::Map, &Type::Flag)),
];

/// One name's entries, weakest first.
#[derive(Default)]
struct Namesakes<'a> {
    parts: Vec<&'a Entry>,
    /// The strongest entry that switches the server on or off.
    switch: Option<&'a Entry>,
    /// The entries that hold `enabled` alone.
    bare_switches: Vec<&'a Entry>,
}

/// `entries` are weakest first. The check says whether OpenCode starts with them.
pub(super) fn decide(entries: &[&Entry], configs: &Layers<'_>) -> (Vec<Row<Server>>, Check) {
    let (mut rows, mut start) = (Vec::new(), Ok(()));
    let mut by_name = IndexMap::<_, Namesakes<'_>>::new();
    for &entry in entries {
        let mut row = Row::server(entry, &DIALECT);
        let beside = beside_servers_key(entry, configs);
        let is_nested = beside != Some(&entry.node);
        if is_nested && beside.is_some() {
            let reason = say!("The entry of the same name directly under `mcp` wins.");
            let fix = say!("In {}, rename or remove one of the two entries.", entry.file.location);
            // That entry has the same name and file as this one.
            row.apply(Err(same_name(reason, fix).won_by(winner(ItemKind::Server, entry))));
        }
        if !row.may_load() {
            rows.push(row);
            continue;
        }
        TYPES.judge(&mut row, validate);
        let namesakes = by_name.entry(&entry.name).or_default();
        let has_enabled = entry.node.flag_of("enabled").is_some();
        // The newer form, with `disabled` or under `mcp.servers`, is on unless it says otherwise.
        if has_enabled || (row.may_load() && (is_nested || entry.node.get("disabled").is_some())) {
            namesakes.switch = Some(entry);
        }
        if row.check().is_ok() {
            namesakes.parts.push(entry);
        } else if has_enabled && entry.node.fields().count() == 1 {
            namesakes.bare_switches.push(entry);
        } else {
            // Of a bad entry that has `enabled`, only that is kept. A nested one is dropped.
            if row.verdict().state == State::Invalid && !has_enabled && !is_nested {
                start = start
                    .and(Err(verdicts::beside_invalid_entry("OpenCode does not start", entry)));
            }
            rows.push(row);
        }
    }
    rows.extend(by_name.values().flat_map(|namesakes| merge(namesakes, configs)));
    (rows, start)
}

pub(super) fn may_stop_opencode(entry: &Entry) -> bool {
    entry.node.flag_of("enabled").is_none() && validate(&entry.node).is_err()
}

/// What stands under the entry's name directly under `mcp`, in the entry's file.
fn beside_servers_key<'a>(entry: &Entry, configs: &Layers<'a>) -> Option<&'a Node> {
    let layer = configs.iter().find(|layer| layer.location == entry.file.location)?;
    layer.loaded.document()?.root.at(&["mcp", &entry.name])
}

fn merge(namesakes: &Namesakes<'_>, configs: &Layers<'_>) -> Vec<Row<Server>> {
    let mut rows = merging::key_by_key(&namesakes.parts, &DIALECT);
    let Some(merged) = rows.first_mut() else {
        let complaint = say!("it has only `enabled`, and no file defines a server of this name");
        let without_server = |entry: &&Entry| {
            let verdict = match configs.were_read() {
                Ok(()) => schema::invalid_entry(&complaint, &entry.file.location),
                Err(unread) => unread.into(),
            };
            Row::misplaced(entry, &DIALECT, verdict)
        };
        return namesakes.bare_switches.iter().map(without_server).collect();
    };
    merged.apply(namesakes.switch.map_or(Ok(()), |entry| check_switch(entry, configs)));
    rows
}

fn check_switch(entry: &Entry, configs: &Layers<'_>) -> Check {
    configs.stronger_were_read(&entry.file.location)?;
    if entry.node.get("enabled").is_none() {
        return verdicts::check_switch(entry, "disabled", true);
    }
    verdicts::check_switch(entry, "enabled", false)
        .map_err(|off| off.fix(say!("Set `\"enabled\": true` for it in {}.", entry.file.location)))
}

fn validate(entry: &Node) -> Result<(), Sentence> {
    let (fields, needed) = match entry.text_of("type") {
        Some("local") => (LOCAL, "command"),
        Some("remote") => (REMOTE, "url"),
        _ if entry.get("url").is_some() => return Err(say!("it needs `\"type\": \"remote\"`")),
        _ => {
            return Err(say!(
                "it needs `\"type\": \"local\"`, and as `command` one list of the program and its arguments"
            ));
        }
    };
    if entry.get(needed).is_none() {
        return Err(say!("it has no `{}`", needed));
    }
    schema::check(entry, fields)?;
    schema::check(entry, COMMON)
}
