//! What changed between a snapshot and now.

use std::collections::{BTreeSet, HashMap, HashSet};

use claude_model::{ChangeKind, Code, Inventory, ItemKind, Loads, Missing, Scope, State, Word};

use super::compare::{self, Pairing, may_load};
use super::record::{Item, Record};
use crate::view::{AlsoIn, Change, ChangedField};

/// In the names of variables that say which code runs, such as `PYTHONPATH` and `NODE_OPTIONS`.
const CHOOSING_CODE: [&str; 5] = ["PATH", "OPTIONS", "PRELOAD", "REGISTRY", "INDEX"];

pub(super) struct Changes {
    /// What makes something new run comes first.
    pub(super) found: Vec<Change>,
    /// The items of which something was read for the snapshot, and cannot be now.
    pub(super) not_compared: usize,
}

/// `new` is the record of `inventory`.
pub(super) fn changes(
    old: &Record,
    new: &Record,
    inventory: &Inventory,
    is_wanted: impl Fn(&Item) -> bool,
) -> Changes {
    let wanted = |item: &&Item| old.covers(item) && new.covers(item) && is_wanted(item);
    // The file is no part of the identity, since a plugin's path changes with its version.
    let pairing = Pairing::new(
        old.items.iter().filter(wanted).collect(),
        new.items.iter().filter(wanted).collect(),
        |it| (&it.kind, &it.client, &it.account, &it.scope, &it.origin, &it.key),
    );
    // A file that was skipped for the snapshot too did not hide the item then.
    let is_hidden = |item: Missing<'_>| {
        inventory.may_hide(item).any(|skipped| !old.skipped.contains(skipped.path.as_str()))
    };
    let (mut found, mut not_compared) = (Vec::new(), 0);
    // A plugin that is switched off is one change. What it brings has not been removed.
    let switched_off: HashSet<_> = (pairing.pairs.iter())
        .filter(|(before, now)| now.kind == ItemKind::Plugin.as_str() && before.state != now.state)
        .filter(|(_, now)| !may_load(now.state()))
        .map(|(_, now)| (&now.client, &now.account, Some(&now.key)))
        .collect();
    for (before, now) in pairing.pairs {
        let mut fields = compare::changed_fields(before, now);
        if before.file != now.file && now.scope != Scope::Plugin.as_str() {
            fields.push(compare::replaced("file", Some(&before.file), Some(&now.file)));
        }
        let all = fields.len();
        // A part of the item, such as a bundled file, may only seem to be gone.
        fields.retain(|field| field.change != ChangeKind::Removed || !is_hidden(now.as_missing()));
        let mut is_whole = fields.len() == all;
        for (place, field) in changed_states(before, now, old, new) {
            if state_depends_on(now, place).is_some_and(is_hidden) {
                is_whole = false;
            } else {
                fields.push(field);
            }
        }
        not_compared += usize::from(!is_whole);
        if !fields.is_empty() {
            found.push((now, compare::new_change(now, ChangeKind::Changed, fields)));
        }
    }
    for item in pairing.only_new {
        found.push((item, compare::whole(item, ChangeKind::Added)));
    }
    for item in pairing.only_old {
        if is_hidden(item.as_missing())
            || inventory.skipped.iter().any(|it| it.overlaps(&item.file))
        {
            not_compared += 1;
        } else if !switched_off.contains(&(&item.client, &item.account, item.origin.as_ref())) {
            found.push((item, compare::whole(item, ChangeKind::Removed)));
        }
    }
    let found = found.into_iter().filter_map(|(item, change)| Some((item, change?)));
    Changes { found: in_order(found.collect()), not_compared }
}

/// The item's best state, and its state in each project that differs from that.
fn changed_states<'a>(
    before: &'a Item,
    now: &'a Item,
    old: &Record,
    new: &Record,
) -> Vec<(Option<Loads<'a>>, ChangedField)> {
    let mut changed = Vec::new();
    if before.state != now.state {
        changed.push((None, compare::replaced("state", Some(&before.state), Some(&now.state))));
    }
    let projects: BTreeSet<_> = before.other_states.keys().chain(now.other_states.keys()).collect();
    for project in projects {
        let [was, is] = [before, now].map(|it| it.other_states.get(project).unwrap_or(&it.state));
        if was != is && old.projects.contains(project) == new.projects.contains(project) {
            let (loads, name) = match project.as_str() {
                "" => (Loads::OutsideProjects, "state outside projects".into()),
                project => (Loads::InProject(project), format!("state in {project}")),
            };
            changed.push((Some(loads), compare::replaced(&name, Some(was), Some(is))));
        }
    }
    changed
}

/// What must have been read for a new state to count, or `None` if it counts in any case. The
/// reason is known for the item's best state, and not for its state in one `place`.
fn state_depends_on<'a>(item: &'a Item, place: Option<Loads<'a>>) -> Option<Missing<'a>> {
    let Missing { owner, loads, file, .. } = item.as_missing();
    let anything = Missing { owner, loads, file, ..Missing::default() };
    match (place, item.reason) {
        (None, Some(Code::FileUnread | Code::ClientCannotStart)) => Some(anything),
        (None, _) => None,
        // The files that switch plugins are the client's settings.
        (Some(loads), _) => Some(Missing { loads, kind: Some(ItemKind::Plugin), ..anything }),
    }
}

/// Sorts the changes, and makes one of those that several clients or accounts see in one file.
fn in_order(mut changes: Vec<(&Item, Change)>) -> Vec<Change> {
    for (_, change) in &mut changes {
        change.runs_something_new = runs_something_new(change);
    }
    changes.sort_by_cached_key(|(_, it)| {
        let weight = (!it.runs_something_new, it.change == ChangeKind::Removed);
        let is_text = matches!(it.kind, ItemKind::Skill | ItemKind::Agent);
        (weight, is_text, it.kind, it.name.clone(), it.client, it.account.clone(), it.file.clone())
    });
    let mut merged = Vec::<Change>::new();
    let mut index_of = HashMap::<_, Vec<usize>>::new();
    for (item, change) in changes {
        let file = item.file_number.ok_or(&item.file);
        let alike = index_of.entry((change.kind, &item.key, file, change.change)).or_default();
        let seen = AlsoIn {
            client: change.client,
            account: change.account.clone(),
            file: change.file.clone(),
        };
        // Two of one client and account are two items, such as two hooks with the same program.
        let is_same_edit = |first: &Change| {
            first.fields == change.fields
                && (first.client, &first.account) != (seen.client, &seen.account)
                && !first.also_in.contains(&seen)
        };
        let index = alike.iter().find(|index| merged.get(**index).is_some_and(is_same_edit));
        match index.and_then(|index| merged.get_mut(*index)) {
            Some(first) => first.also_in.push(seen),
            None => {
                alike.push(merged.len());
                merged.push(change);
            }
        }
    }
    merged
}

fn runs_something_new(change: &Change) -> bool {
    let loads =
        |state: &Option<String>| state.as_deref().and_then(State::from_word).is_some_and(may_load);
    let counts = |field: &ChangedField| match field.name.split(' ').next().unwrap_or_default() {
        "state" => loads(&field.new) && !loads(&field.old),
        // Any new variable may load code. A new value is mostly a new token.
        "env" => {
            let name = field.name.to_ascii_uppercase();
            field.change == ChangeKind::Added || CHOOSING_CODE.iter().any(|it| name.contains(it))
        }
        "header" | "description" | "enabled" | "disabled" => false,
        name => !name.to_ascii_lowercase().contains("timeout"),
    };
    may_load(change.state)
        && match change.change {
            ChangeKind::Added => true,
            ChangeKind::Changed => change.fields.iter().any(counts),
            _ => false,
        }
}
