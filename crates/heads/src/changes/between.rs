//! How two accounts or clients differ.

use std::collections::HashMap;

use claude_model::{
    ChangeKind, Client, Details, Inventory, ItemKind, Loads, Missing, Scope, State,
};
use claude_scan::AccountFolder;

use super::add_command;
use super::compare::{self, Pairing};
use super::record::Item;
use crate::view::{Change, ChangedField};

/// What one account or client gets in the folder.
pub(super) struct Side<'a> {
    pub(super) client: Client,
    pub(super) account: Option<&'a AccountFolder>,
    pub(super) inventory: Inventory,
}

/// The differences between the two sides, and the number of items that were not compared because
/// the other side may have them in a skipped file. An item that only `left` has counts as removed,
/// and an item that only `right` has counts as added.
pub(super) fn differences(left: &Side<'_>, right: &Side<'_>) -> (Vec<Change>, usize) {
    let kinds = common_kinds(left.client, right.client);
    let [mut old, mut new] = [left, right].map(|side| {
        let items = side.inventory.items.iter().chain(&side.inventory.others);
        let items = items.filter(|it| it.verdict.state != State::Shadowed);
        let items = items.filter(|it| kinds.is_none_or(|kinds| kinds.contains(&it.key.kind)));
        items.map(Item::new).collect::<Vec<_>>()
    });
    spell_headers_alike(old.iter_mut().chain(&mut new));
    let mut pairing =
        Pairing::new(old.iter().collect(), new.iter().collect(), |it| (&it.kind, &it.key));
    // The command that adds a server may have had to rename it.
    pairing.pair_by(|it| {
        let is_server = it.kind == ItemKind::Server.as_str();
        (&it.kind, add_command::accepted_name(&it.key).filter(|_| is_server).ok_or(&it.key))
    });

    let (mut changes, mut not_compared) = (Vec::new(), 0);
    for (old, new) in pairing.pairs {
        let mut fields = compare::changed_fields(old, new);
        // A script's digest includes the item's name, so the files of a renamed item cannot be
        // compared.
        fields.retain(|field| old.key == new.key || super::files::parts(&field.name).is_none());
        fields.retain(|field| !is_inherited(field, left.client, right.client));
        if old.state != new.state && ![old.state(), new.state()].contains(&State::Unknown) {
            fields.push(compare::replaced("state", Some(&old.state), Some(&new.state)));
        }
        if !fields.is_empty() {
            changes.extend(compare::new_change(new, ChangeKind::Changed, fields));
        }
    }
    for (items, change, has, lacks) in [
        (pairing.only_old, ChangeKind::Removed, left, right),
        (pairing.only_new, ChangeKind::Added, right, left),
    ] {
        for item in items {
            // The other side's scan is of one client, one account and one folder.
            let missing =
                Missing { owner: None, loads: Loads::Anywhere, file: None, ..item.as_missing() };
            if lacks.inventory.may_hide(missing).next().is_some() {
                not_compared += 1;
            } else if let Some(mut change) = compare::whole(item, change) {
                offer_command(&mut change, has, lacks);
                changes.push(change);
            }
        }
    }
    changes.sort_by_cached_key(|it| (it.kind, it.name.clone(), it.file.clone()));
    (changes, not_compared)
}

/// Gives each header the spelling in which it first appears, since header names are
/// case-insensitive.
fn spell_headers_alike<'a>(items: impl Iterator<Item = &'a mut Item>) {
    let mut spellings = HashMap::new();
    for field in items.flat_map(|item| &mut item.fields).filter(|it| it.name.starts_with("header "))
    {
        let first = spellings.entry(field.name.to_ascii_lowercase()).or_insert(field.name.clone());
        field.name.clone_from(first);
    }
}

/// Whether the only difference is that one side passes a variable on under its own name, and the
/// other side is Claude Code. That is no real difference, because Claude Code gives a server the
/// whole environment.
fn is_inherited(field: &ChangedField, left: Client, right: Client) -> bool {
    let (lacking, value) = match field.change {
        ChangeKind::Added => (left, &field.new),
        ChangeKind::Removed => (right, &field.old),
        _ => return false,
    };
    let own_value = field.name.strip_prefix("env ").map(|name| format!("${{{name}}}"));
    lacking == Client::ClaudeCode && own_value.is_some() && *value == own_value
}

/// The kinds of item in which two clients can be compared, or `None` for all kinds. One client's
/// plugins, hooks, settings and files mean nothing to another client, and Claude Desktop does not
/// keep its skills in files.
pub(super) fn common_kinds(left: Client, right: Client) -> Option<&'static [ItemKind]> {
    if left == right {
        None
    } else if [left, right].contains(&Client::ClaudeDesktop) {
        Some(&[ItemKind::Server])
    } else {
        Some(&[ItemKind::Server, ItemKind::Skill])
    }
}

fn offer_command(change: &mut Change, has: &Side<'_>, lacks: &Side<'_>) {
    let mut namesakes = lacks.inventory.of_kind(ItemKind::Server);
    if change.kind != ItemKind::Server || namesakes.any(|it| it.name.as_str() == change.name) {
        return;
    }
    if change.source.scope == Scope::Plugin && has.client == lacks.client {
        change.add_note = change.origin.as_ref().map(|id| format!("The plugin {id} brings it."));
        return;
    }
    let mut servers = has.inventory.of_kind(ItemKind::Server);
    let found = servers.find(|it| {
        (it.name.as_str(), it.key.file.as_str(), it.key.provenance.source)
            == (&change.name, &change.file, change.source)
    });
    if let (Some(item), Some(account)) = (found, lacks.account)
        && let Details::Server(server) = &item.details
    {
        (change.add_command, change.add_note) = add_command::new(item, server, account);
    }
}
