//! What heads could not read now, which must not pass for a change since the snapshot.

use claude_model::{
    ChangeKind, Client, ClientInUse, Holds, Inventory, ItemKind, Scope, Skipped, State, Word,
};

use super::compare::{IN_PROJECT, is_within};
use super::record::{Item, Record};
use crate::view::ChangedField;

pub(super) struct Unread<'a> {
    now: &'a Inventory,
    /// What was not skipped for the snapshot.
    newly_skipped: Vec<&'a Skipped>,
}

impl<'a> Unread<'a> {
    pub(super) fn new(old: &Record, now: &'a Inventory) -> Self {
        let is_new = |it: &&Skipped| !old.skipped.contains(it.path.as_str());
        Self { now, newly_skipped: now.skipped.iter().filter(is_new).collect() }
    }

    /// Whether an item that was not found may still be there.
    pub(super) fn may_hide(&self, item: &Item) -> bool {
        if self.now.skipped.iter().any(|it| overlap(it.path.as_str(), &item.file)) {
            return true;
        }
        for skipped in &self.newly_skipped {
            if skipped.holds == Holds::Anything {
                // It may be the file that named the item's project or account.
                if !self.has_owner_of(item) {
                    return true;
                }
                // No client reads an invalid file, so it hides only what it named.
                if !skipped.may_hide_items() && !is_named_by_settings(item) {
                    continue;
                }
            }
            if item.may_be_in(skipped) && self.may_concern(skipped.path.as_str(), item) {
                return true;
            }
        }
        false
    }

    /// False if `path` is known to be only another client's, account's or project's.
    fn may_concern(&self, path: &str, item: &Item) -> bool {
        let has_path = |it: &&ClientInUse| it.places.iter().any(|it| overlap(path, it.as_str()));
        let clients: Vec<_> = self.now.clients.iter().filter(has_path).collect();
        if clients.iter().any(|it| is_client_of(it, item)) {
            return true;
        }
        let mut projects = self.now.projects.iter().map(|it| it.as_str());
        if projects.any(|it| it != "~" && is_within(path, it)) {
            // Any project may switch a plugin on.
            return is_of_plugin(item)
                || item.origin.as_ref().is_some_and(|it| is_within(path, it));
        }
        clients.is_empty()
    }

    /// Whether the item's project, or else its account, is still found.
    fn has_owner_of(&self, item: &Item) -> bool {
        match item.origin.as_deref() {
            Some(project) if project != "~" && !is_of_plugin(item) => {
                self.now.projects.iter().any(|it| it.as_str() == project)
            }
            _ => item.account.is_none() || self.now.clients.iter().any(|it| is_client_of(it, item)),
        }
    }

    /// Whether a field may differ only because something was not read.
    pub(super) fn may_explain(&self, item: &Item, field: &ChangedField) -> bool {
        if is_state(field) {
            // A client that does not start with a broken file blocks all that it has.
            let state = field.new.as_deref().and_then(State::from_word);
            let project = field.name.strip_prefix(IN_PROJECT);
            return self.newly_skipped.iter().any(|skipped| {
                matches!(state, Some(State::Unknown | State::Blocked))
                    || project.is_some_and(|it| overlap(skipped.path.as_str(), it))
            });
        }
        field.change == ChangeKind::Removed
            && self
                .newly_skipped
                .iter()
                .any(|it| is_within(it.path.as_str(), &item.file) || item.state() == State::Unknown)
    }
}

/// Settings switch plugins on, and those of some clients name further folders of skills.
fn is_named_by_settings(item: &Item) -> bool {
    let names_folders = [Client::OpenCode, Client::Copilot].map(Client::as_str);
    is_of_plugin(item)
        || (item.kind == ItemKind::Skill.as_str() && names_folders.contains(&item.client.as_str()))
}

fn is_of_plugin(item: &Item) -> bool {
    item.kind == ItemKind::Plugin.as_str() || item.scope == Scope::Plugin.as_str()
}

fn is_client_of(client: &ClientInUse, item: &Item) -> bool {
    let account = client.account.as_ref().map(|it| it.name.as_str());
    client.client.as_str() == item.client && account == item.account.as_deref()
}

fn overlap(path: &str, other: &str) -> bool {
    is_within(path, other) || is_within(other, path)
}

fn is_state(field: &ChangedField) -> bool {
    field.name.split(' ').next() == Some("state")
}
