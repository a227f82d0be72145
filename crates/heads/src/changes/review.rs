//! How a reviewed folder differs from its base, and which of the changes should fail a check in CI.

use claude_model::{ChangeKind, Effect, ItemKey, ItemKind, SkipCode, Skipped, State};
use claude_scan::Reviewed;
use foldhash::{HashMap, HashSet};

use super::direction::loosens;
use super::record::Record;
use super::{compare, files, since};
use crate::view::{Change, ChangedField, Difference};

/// `row_ids` has the id of each item that the review shows.
pub(crate) fn difference(
    before: &Reviewed,
    now: &Reviewed,
    row_ids: &HashMap<&ItemKey, String>,
) -> Difference {
    let (old, mut new) = (record(before), record(now));
    let items = now.inventory.items.iter().chain(&now.inventory.others);
    for (recorded, item) in new.items.iter_mut().zip(items) {
        recorded.row_id = row_ids.get(&item.key).cloned();
    }
    let compared = since::changes(&old, &new, &now.inventory, |item| {
        item.reason != Some(claude_model::Code::FileNotRead)
    });
    let with_code: HashSet<_> = (new.items.iter())
        .filter(|item| item.fields.iter().any(|field| is_code(&field.name)))
        .map(|item| item.file.as_str())
        .collect();
    let commands: HashSet<_> = (before.inventory.others.iter())
        .filter(|it| {
            it.details.runs().is_some_and(|it| !it.programs.is_empty() || !it.packages.is_empty())
        })
        .map(|it| (it.key.file.as_str(), it.line, it.name.as_str()))
        .collect();
    let mut changes = compared.found;
    for change in &mut changes {
        let is_lost_command = change.change == ChangeKind::Removed
            && commands.contains(&(change.file.as_str(), change.line, change.name.as_str()));
        change.runs_something_new =
            !is_lost_command && runs_something_new(change, with_code.contains(&*change.file));
        change.grants_more = !change.runs_something_new && grants_more(change);
    }
    changes.sort_by_key(|change| (!change.runs_something_new, !change.grants_more));
    // A link that is not followed is compared by its target. Any other file that was skipped on
    // both sides may have changed.
    let may_differ = |it: &&Skipped| {
        let is_compared = matches!(it.code, SkipCode::LinkLeaves | SkipCode::NotRegular);
        it.client_may_read_it() && !(is_compared && old.skipped.contains(it.path.as_str()))
    };
    let mut unknown_folders = now.unknown_folders.clone();
    unknown_folders.retain(|folder| !before.unknown_folders.contains(folder));
    let skipped = now.inventory.skipped.iter().filter(may_differ).map(|it| &it.path);
    let may_hide_a_change = skipped.chain(&unknown_folders).cloned().collect();
    Difference { changes, not_compared: compared.not_compared, may_hide_a_change, unknown_folders }
}

/// What lies behind a link that leaves the folder is no part of the folder, so it does not count as
/// unread. The link's own field is still compared.
fn record(reviewed: &Reviewed) -> Record {
    let mut record = Record::new(&reviewed.inventory);
    for item in &mut record.items {
        let links = item.fields.iter().filter_map(|it| it.name.strip_prefix("link "));
        let links: HashSet<_> = links.map(String::from).collect();
        let is_link = |name: &str| files::parts(name).is_some_and(|(_, path)| links.contains(path));
        item.fields.retain(|it| it.digest.is_some() || !is_link(&it.name));
    }
    record
}

/// Whether an item in this state may run. In a review, that includes items that still need trust or
/// approval.
fn may_run(state: State) -> bool {
    compare::may_load(state) || state == State::Pending
}

fn runs_something_new(change: &Change, has_code: bool) -> bool {
    let changed = || change.fields.iter().map(|field| field.name.as_str());
    let counts = match change.kind {
        // The text of a skill or a subagent only instructs the model. Its commands and permissions
        // are reported as separate settings.
        ItemKind::Skill | ItemKind::Agent if change.change == ChangeKind::Added => has_code,
        ItemKind::Skill | ItemKind::Agent => changed().any(|it| is_code(it) || it == "frontmatter"),
        ItemKind::Plugin if change.change == ChangeKind::Changed => {
            changed().any(|it| it != "version" && !files::is_document(it))
        }
        _ => true,
    };
    // Removing a setting also counts, because the setting may have kept something from running.
    let is_lifted = change.kind == ItemKind::Setting && change.effect == Effect::Runs;
    counts && (is_lifted || since::runs_something_new(change, may_run))
}

fn is_code(field: &str) -> bool {
    files::parts(field).is_some() && !files::is_document(field)
}

fn grants_more(change: &Change) -> bool {
    let is_set = |field: &&ChangedField| field.change != ChangeKind::Removed;
    match (change.kind, change.effect) {
        // A new value may refer to another of the user's variables.
        (ItemKind::Server | ItemKind::Hook, _) if change.change == ChangeKind::Changed => {
            let mut names = change.fields.iter().filter(is_set).map(|field| &field.name);
            may_run(change.state)
                && names.any(|it| it.starts_with("header ") || it.starts_with("env "))
        }
        (ItemKind::Setting, Effect::Allows) => loosens(change),
        (ItemKind::File, Effect::Allows) => true,
        // Of the settings that instruct, only the hosts are shown.
        (ItemKind::Setting, Effect::Instructs) => {
            change.fields.iter().any(|it| it.new.as_ref().is_some_and(|new| new.contains("://")))
        }
        (_, Effect::Connects | Effect::Unknown) => change.change != ChangeKind::Removed,
        _ => false,
    }
}
