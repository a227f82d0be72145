//! How a reviewed folder differs from its base, and which of the changes should fail a check in CI.

use claude_model::{ChangeKind, Effect, ItemKind, Location, State};
use claude_scan::Reviewed;
use foldhash::HashSet;

use super::record::Record;
use super::{compare, files, since};
use crate::view::{Change, ChangedField, Difference};

/// A setting with one of these in its name is a restriction, not a permission.
const RESTRICTING: [&str; 8] =
    ["deny", "denied", ".ask", "excludetools", ".exclude", "disable", "blocked", "sandbox.enabled"];

/// The modes in which a client asks first, or refuses.
const STRICT_MODES: [&str; 10] = [
    "ask",
    "default",
    "deny",
    "disable",
    "manual",
    "on-request",
    "plan",
    "prompt",
    "read-only",
    "untrusted",
];

pub(crate) fn difference(before: &Reviewed, now: &Reviewed) -> Difference {
    let (old, new) = (Record::new(&before.inventory), Record::new(&now.inventory));
    let compared = since::changes(&old, &new, &now.inventory, |item| {
        item.reason != Some(claude_model::Code::FileNotRead)
    });
    let with_code: HashSet<_> = (new.items.iter())
        .filter(|item| item.fields.iter().any(|field| is_code(&field.name)))
        .map(|item| item.file.as_str())
        .collect();
    let mut changes = compared.found;
    for change in &mut changes {
        change.runs_something_new = runs_something_new(change, with_code.contains(&*change.file));
        change.grants_more = !change.runs_something_new && grants_more(change);
    }
    changes.sort_by_key(|change| (!change.runs_something_new, !change.grants_more));
    let is_new = |path: &Location| !old.skipped.contains(path.as_str());
    let mut skipped = now.inventory.skipped.iter();
    let mut unknown_folders = now.unknown_folders.clone();
    unknown_folders.retain(|folder| !before.unknown_folders.contains(folder));
    Difference {
        changes,
        not_compared: compared.not_compared,
        hides_something_new: skipped.any(|it| it.client_may_read_it() && is_new(&it.path)),
        unknown_folders,
    }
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
        ItemKind::Setting => loosens(change),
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
        (_, Effect::Connects | Effect::Unknown) => change.change != ChangeKind::Removed,
        _ => false,
    }
}

/// Whether the change adds a permission or removes a restriction. If heads cannot tell, the answer
/// is true.
fn loosens(change: &Change) -> bool {
    let name = change.name.to_ascii_lowercase();
    let is_restricting =
        RESTRICTING.iter().any(|word| name.contains(word) && !name.contains("excluded"));
    let restricts = |value: &Option<String>| match value.as_deref() {
        Some("false") => !is_restricting,
        Some(mode) if STRICT_MODES.contains(&mode) => true,
        _ => is_restricting,
    };
    let loosens = |field: &ChangedField| match field.change {
        ChangeKind::Added => !restricts(&field.new),
        ChangeKind::Removed => restricts(&field.old),
        _ => restricts(&field.old) || !restricts(&field.new) || field.name.starts_with("rule "),
    };
    match change.change {
        _ if !change.fields.is_empty() => change.fields.iter().any(loosens),
        ChangeKind::Removed => is_restricting,
        _ => !is_restricting,
    }
}
