//! Merging the files' servers key by key, and judging the result.

use claude_model::{Code, Label, Location, Quoted, Scope, State, Verdict, Within, command, say};
use indexmap::IndexMap;

use super::entry::{self, DIALECT};
use super::requirements;
use super::settings::Settings;
use crate::clients::codex::facts::Account;
use crate::decide::shadowing::{first_wins, same_server_name};
use crate::decide::{Check, Layers, Row, Server, merging, schema, verdicts};
use crate::facts::{Entry, Stray};
use crate::format::Node;
use crate::machine::Machine;

/// The rows of the servers in the files that count.
pub(super) fn merged(settings: &Settings<'_>, of_account: &[Entry]) -> Vec<Row<Server>> {
    let stronger = settings.trusted.iter().copied().chain(&settings.account.above);
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for entry in of_account.iter().chain(stronger.flat_map(|config| &config.servers)) {
        by_name.entry(&entry.name).or_default().push(entry);
    }
    by_name.values().flat_map(|parts| merge(parts, &settings.layers)).collect()
}

/// One name's tables, weakest first.
fn merge(parts: &[&Entry], layers: &Layers<'_>) -> Vec<Row<Server>> {
    let mut rows = merging::key_by_key(parts, &DIALECT);
    if let Some(row) = rows.first_mut() {
        // A file that was not read may complete the entry, or switch it on again.
        row.apply(match layers.were_read() {
            Ok(()) => schema::check_entry(&row.item.entry, entry::validate),
            Err(unread) => Err(unread.into()),
        });
        if let Some(part) = parts.iter().rfind(|part| part.node.get("enabled").is_some())
            && layers.stronger_were_read(&part.file.location).is_ok()
        {
            row.apply(check_enabled(part.node.get("enabled"), &part.file.location));
        }
    }
    rows
}

pub(super) fn check_all_valid(merged: &[Row<Server>]) -> Check {
    let Some(row) = merged.iter().find(|row| row.verdict().state == State::Invalid) else {
        return Ok(());
    };
    Err(verdicts::beside_invalid_entry("Codex refuses its whole configuration", &row.item.entry))
}

/// `rows` are the merged servers, and then the plugins'.
pub(super) fn apply_rules(rows: &mut [Row<Server>], settings: &Settings<'_>, machine: &Machine) {
    // A configured server replaces a plugin's, even when it is disabled; so does an earlier plugin's.
    let is_plugins = |row: &Row<Server>| row.scope() == Scope::Plugin;
    first_wins(
        rows,
        |row| (row.may_load() || !is_plugins(row)).then(|| row.listed_as.clone()),
        |winner, other| {
            let reason = say!("The server of the same name in {} wins.", winner.file());
            is_plugins(other)
                .then(|| same_server_name(reason, &winner.item.entry, &other.item.entry))
        },
    );
    for row in rows {
        row.apply(check_switch_of_plugin(settings, &row.item.entry));
        row.apply(requirements::check_server(settings, &row.item.entry));
        let entry = &row.item.entry;
        row.warnings.extend(entry::warnings(&entry.node, &entry.file.location, machine));
    }
}

fn check_switch_of_plugin(settings: &Settings<'_>, entry: &Entry) -> Check {
    let Some(Within::Plugin(id)) = &entry.provenance.within else { return Ok(()) };
    match settings.layers.strongest(&[
        "plugins",
        id.as_str(),
        "mcp_servers",
        &entry.name,
        "enabled",
    ])? {
        Some((flag, layer)) => check_enabled(Some(flag), &layer.location),
        None => check_enabled(entry.node.get("enabled"), &entry.file.location),
    }
}

fn check_enabled(enabled: Option<&Node>, file: &Location) -> Check {
    if enabled.and_then(Node::flag) != Some(false) {
        return Ok(());
    }
    let reason = say!("`enabled = false` in {} switches it off.", file);
    Err(verdicts::switched_off(reason, say!("Set `enabled = true` for it in {}.", file)))
}

/// The servers of the files that do not count, and those under a key that Codex does not read.
pub(super) fn never_loaded(settings: &Settings<'_>, account: &Account) -> Vec<Row<Server>> {
    let mut left_out = settings.untrusted.clone();
    for (name, config) in &account.profiles {
        let reason = say!("It is in the profile {}, which Codex reads only when asked to.", name);
        let fix = say!(
            "Run `{}`.",
            command!("{} --profile {}", account.files.folder.cli(), Quoted(name))
        );
        left_out.push((config, Verdict::new(State::OnDemand, Code::InProfile, reason).fix(fix)));
    }
    let mut rows = Vec::new();
    for (config, verdict) in &left_out {
        rows.extend(
            config.servers.iter().map(|entry| Row::misplaced(entry, &DIALECT, verdict.clone())),
        );
    }
    let others = settings.trusted.iter().copied().chain(left_out.iter().map(|(config, _)| *config));
    for entry in account.misplaced.iter().chain(others.flat_map(|config| &config.misplaced)) {
        let mut reason = say!("Codex reads servers only from `[mcp_servers.<name>]`.");
        match &entry.stray {
            Some(Stray::UnderKey(Some(key))) => reason = say!("{} It ignores `{}`.", reason, key),
            Some(Stray::Nested | Stray::InEntry) => {
                reason = say!("{} This is nested one level too deep.", reason)
            }
            _ => {}
        }
        let (file, name) = (&entry.file.location, Label::new(&entry.name));
        let fix = say!("In {}, rename its table to `[mcp_servers.\"{}\"]`.", file, name);
        let verdict = Verdict::new(State::Ignored, Code::WrongKey, reason).fix(fix);
        rows.push(Row::misplaced(entry, &DIALECT, verdict));
    }
    rows
}
