//! Which entry of a name counts, and what keeps it from starting.

use std::sync::Arc;

use claude_model::{Client, Code, Note, Scope, Sentence, State, Verdict, say};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::clients::gemini::facts::{Account, Project};
use crate::decide::schema::{self, Type};
use crate::decide::shadowing::first_server_wins;
use crate::decide::{Check, Dialect, Layer, Layers, Names, Row, Server, merging, verdicts};
use crate::facts::{Loaded, Unread};
use crate::format::Node;

pub(super) const DIALECT: Dialect =
    Dialect { addresses: &["httpUrl", "url"], reference: Some("${"), ..Dialect::COMMON };

pub(super) fn decide(
    account: &Account,
    project: Option<&Project>,
    mut of_extensions: Vec<Row<Server>>,
    extensions_were_read: &Check,
    settings: &Layers<'_>,
    trust: &Check,
) -> Vec<Row<Server>> {
    let of_project = project.map_or(&[][..], |project| &project.items.servers);
    let mut rows = Vec::new();
    for entry in account.files.settings.order(&account.items.servers, of_project).into_iter().rev()
    {
        let mut row = Row::server(entry, &DIALECT);
        if row.scope() == Scope::Project {
            row.apply(trust.clone());
        }
        rows.push(row);
    }
    first_server_wins(&mut rows, Row::may_load);
    first_server_wins(&mut of_extensions, Row::may_load);
    let mut rows = lay_over_extensions(rows, of_extensions);

    let (excluded, allowed) =
        (settings.names(&["mcp", "excluded"], str::to_owned), Allowed::new(settings));
    for row in &mut rows {
        let mut check = schema::check_entry(&row.item.entry, |entry| {
            let is_given = |key| entry.text_of(key).is_some_and(|text| !text.is_empty());
            let says_what_to_run = ["command", "url", "httpUrl"].into_iter().any(is_given);
            schema::require(says_what_to_run, "it has no `command`, `url` or `httpUrl`")
        });
        // An extension that was not read may have the rest of an entry in the settings.
        if check.is_err() && row.scope() != Scope::Plugin && extensions_were_read.is_err() {
            check = extensions_were_read.clone();
        }
        row.apply(check);
        row.apply(check_excluded(&excluded, &row.listed_as));
        row.apply(
            allowed
                .as_ref()
                .map_err(|it| it.clone().into())
                .and_then(|it| it.check(&row.listed_as)),
        );
        row.apply(check_switch(&account.files.server_switches, row));
        row.apply(trust.clone());
        // Gemini CLI tries to start such a server, and fails.
        let types = [("args", Type::List), ("env", Type::TextMap)];
        if let Err(complaint) = schema::check(&row.item.entry.node, &types) {
            let message = say!("It fails to start: {}. Correct it in {}.", complaint, row.file());
            row.warnings.push(Note::new(Code::InvalidEntry, message));
        }
    }
    rows
}

/// An entry in the settings is laid over an extension's of the same name.
fn lay_over_extensions(
    of_settings: Vec<Row<Server>>,
    of_extensions: Vec<Row<Server>>,
) -> Vec<Row<Server>> {
    let (loading, mut rows): (Vec<_>, Vec<_>) = of_extensions.into_iter().partition(Row::may_load);
    let mut loading: IndexMap<Arc<str>, _> =
        loading.into_iter().map(|row| (row.listed_as.clone(), row)).collect();
    for row in of_settings {
        if row.may_load()
            && let Some(base) = loading.swap_remove(&row.listed_as)
        {
            let mut merged = merging::key_by_key(&[&base.item.entry, &row.item.entry], &DIALECT);
            if let Some(merged) = merged.first_mut() {
                merged.apply(base.check());
            }
            rows.append(&mut merged);
        } else {
            rows.push(row);
        }
    }
    rows.extend(loading.into_values());
    rows
}

fn check_excluded(excluded: &Names<'_>, name: &str) -> Check {
    let Some(layer) = excluded.find(name)? else { return Ok(()) };
    let reason = say!("`mcp.excluded` in {} names it.", layer.location);
    Err(blocked_by(
        layer,
        Code::DeniedByPolicy,
        reason,
        verdicts::take_off_list("mcp.excluded", &layer.location),
    ))
}

/// The `mcp.allowed` lists, with each name in lower case and as it is written.
struct Allowed<'a> {
    lists: Vec<(HashMap<String, &'a str>, &'a Layer)>,
    is_any_on_all: bool,
}

impl<'a> Allowed<'a> {
    fn new(settings: &Layers<'a>) -> Result<Self, Unread> {
        let mut lists = Vec::<(HashMap<_, _>, _)>::new();
        for layer in settings.iter() {
            if let Some(list) = layer.loaded.at(&["mcp", "allowed"])?.filter(|it| it.is_list()) {
                let names = list.items().iter().filter_map(Node::text);
                lists.push((names.map(|name| (name.to_lowercase(), name)).collect(), layer));
            }
        }
        let mut names = lists.iter().take(1).flat_map(|(list, _)| list.keys());
        let is_any_on_all = names.any(|name| lists.iter().all(|(list, _)| list.contains_key(name)));
        Ok(Self { lists, is_any_on_all })
    }

    /// A name must be on every list, and spelled as on the first. An empty list allows all.
    fn check(&self, name: &str) -> Check {
        if self.lists.iter().any(|(list, _)| list.is_empty()) {
            return Ok(());
        }
        for (number, (list, layer)) in self.lists.iter().enumerate() {
            // With no name on all lists, `gemini mcp list` calls each server blocked, but by its
            // code a session allows each.
            if !self.is_any_on_all {
                return Err(verdicts::not_established(Client::Gemini, "server"));
            }
            if list.get(&name.to_lowercase()).is_none_or(|written| number == 0 && *written != name)
            {
                let reason = say!("`mcp.allowed` in {} does not name it.", layer.location);
                return Err(blocked_by(
                    layer,
                    Code::NotAllowedByPolicy,
                    reason,
                    say!("Add its name to `mcp.allowed` in {}.", layer.location),
                ));
            }
        }
        Ok(())
    }
}

fn blocked_by(layer: &Layer, code: Code, reason: Sentence, fix: Sentence) -> Verdict {
    let verdict = verdicts::blocked(code, reason, &layer.location);
    if layer.scope() == Scope::Managed { verdict } else { verdict.fix(fix) }
}

fn check_switch(switches: &Loaded, row: &Row<Server>) -> Check {
    if let Some(fault) = switches.fault() {
        let reason = say!("Gemini CLI starts no server while {} is broken.", fault.path);
        let verdict = Verdict::new(State::Blocked, Code::ClientCannotStart, reason);
        return Err(verdict.fix(verdicts::correct(fault)));
    }
    let switch = switches.at(&[row.listed_as.to_lowercase().trim(), "enabled"])?;
    match switches.valid() {
        Some(document) if switch.and_then(Node::flag) == Some(false) => {
            Err(verdicts::switched_off(
                say!("{} switches it off.", document.file.location),
                // `gemini mcp enable` does not find every server that can be switched off.
                say!("Remove its name from {}.", document.file.location),
            ))
        }
        _ => Ok(()),
    }
}
