//! What changed between a snapshot and now.

use std::collections::{BTreeSet, HashMap, HashSet};

use claude_model::{
    ChangeKind, Client, Code, Effect, Inventory, ItemKind, Loads, Location, Missing, Scope,
    Skipped, State, Word,
};

use super::compare::{self, Pairing, may_load};
use super::files;
use super::record::{Item, Record};
use crate::view::{AlsoIn, Change, ChangedField};

/// Parts of the names of variables that decide which code runs, such as `PYTHONPATH` and
/// `NODE_OPTIONS`.
const CHOOSING_CODE: [&str; 5] = ["PATH", "OPTIONS", "PRELOAD", "REGISTRY", "INDEX"];

pub(super) struct Changes<'a> {
    /// The changes. Those that make something new run come first.
    pub(super) found: Vec<Change>,
    /// The number of items that could not be fully compared, because a part was not read for the
    /// snapshot or now.
    pub(super) not_compared: usize,
    /// The skipped files that the snapshot had read.
    pub(super) lost: BTreeSet<&'a Skipped>,
}

/// `new` is the record of `inventory`.
pub(super) fn changes<'a>(
    old: &Record,
    new: &Record,
    inventory: &'a Inventory,
    is_wanted: impl Fn(&Item) -> bool,
) -> Changes<'a> {
    let wanted = |item: &&Item| old.covers(item) && new.covers(item) && is_wanted(item);
    // The file is no part of the identity, since a plugin's path changes with its version.
    let pairing = Pairing::new(
        old.items.iter().filter(wanted).collect(),
        new.items.iter().filter(wanted).collect(),
        |it| (&it.kind, &it.client, &it.account, &it.scope, &it.origin, &it.key),
    );
    // Only newly skipped files can hide an item. If the snapshot skipped a file too, the snapshot's
    // items did not come from it.
    let newly_skipped: HashMap<_, _> = inventory
        .skipped
        .iter()
        .filter(|it| is_newly_skipped(it, old))
        .map(|it| (&it.path, it))
        .collect();
    let mut lost = BTreeSet::new();
    let mut is_hidden = |item: Missing<'_>| {
        let hiding = inventory.may_hide(item).filter_map(|it| newly_skipped.get(&it.path).copied());
        let hiding: Vec<_> = hiding.collect();
        lost.extend(&hiding);
        !hiding.is_empty()
    };
    let mut newly_unread = HashSet::new();
    let (mut found, mut not_compared) = (Vec::new(), 0);
    // Disabling a plugin is reported as one change. Its contents are not also reported as removed.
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
        let mut is_whole = files::are_wholly_compared(before, now)
            // The first release did not tell a credential store from a file that it failed to read.
            || (!old.covers_all_files() && files::unread(now).next().is_none());
        let unread_before: HashSet<_> = files::unread(before).collect();
        newly_unread.extend(files::unread(now).filter(|path| !unread_before.contains(path)));
        // A field may only seem to be removed, because the file that defines it was skipped.
        if fields.iter().any(|it| it.change == ChangeKind::Removed) && is_hidden(now.as_missing()) {
            fields.retain(|field| field.change != ChangeKind::Removed);
            is_whole = false;
        }
        for (place, field) in changed_states(before, now, old, new) {
            if state_depends_on(now, place).is_some_and(&mut is_hidden) {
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
            || inventory.skipped.iter().any(|it| Location::is_within(&item.file, it.path.as_str()))
        {
            not_compared += 1;
        } else if !switched_off.contains(&(&item.client, &item.account, item.origin.as_ref())) {
            found.push((item, compare::whole(item, ChangeKind::Removed)));
        }
    }
    let links: Vec<_> =
        moved_links(old, new, inventory).filter(|(link, _)| is_wanted(link)).collect();
    for (link, field) in &links {
        found.push((link, compare::new_change(link, ChangeKind::Changed, vec![field.clone()])));
    }
    let files_before: HashSet<_> = old.items.iter().map(|item| item.file.as_str()).collect();
    lost.extend(newly_skipped.into_values().filter(|skipped| {
        let path = skipped.path.as_str();
        // The fields name a file by its path from the item's folder.
        let mut ends = path.match_indices(['/', '\\']).filter_map(|(at, _)| path.get(at + 1..));
        files_before.contains(path)
            || newly_unread.contains(path)
            || ends.any(|end| newly_unread.contains(end.replace('\\', "/").as_str()))
    }));
    let found = found.into_iter().filter_map(|(item, change)| Some((item, change?)));
    Changes { found: in_order(found.collect()), not_compared, lost }
}

/// Whether the skipped file may hide a change. It may if it is newly skipped, or if a client may be
/// able to read it although heads did not.
pub(super) fn may_hide_a_change(skipped: &Skipped, old: &Record) -> bool {
    is_newly_skipped(skipped, old) || (skipped.client_may_read_it() && is_covered(skipped, old))
}

fn is_newly_skipped(skipped: &Skipped, old: &Record) -> bool {
    !old.skipped.contains(skipped.path.as_str()) && is_covered(skipped, old)
}

/// Whether the release that took the snapshot would have compared this file. No release opens a
/// credential store, and the first release read almost only the files from which clients load
/// items.
fn is_covered(skipped: &Skipped, old: &Record) -> bool {
    !safe_fs::is_credential_store(skipped.path.as_str().as_ref())
        && (old.covers_all_files() || !skipped.readers.is_empty())
}

/// The links that heads does not follow and whose target has changed. Each is returned as an item,
/// once for each client that reads it. A link among an item's own files is a field of that item
/// instead.
fn moved_links<'a>(
    old: &'a Record,
    new: &'a Record,
    inventory: &'a Inventory,
) -> impl Iterator<Item = (Item, ChangedField)> {
    inventory.skipped.iter().flat_map(|skipped| {
        let path = skipped.path.as_str();
        let both = old.skipped_links.get(path).zip(new.skipped_links.get(path));
        let Some((before, now)) = both.filter(|(before, now)| before.digest != now.digest) else {
            return Vec::new();
        };
        let field = compare::replaced(&now.name, before.shown.as_ref(), now.shown.as_ref());
        let mut readers: Vec<_> = skipped.readers.iter().collect();
        readers.dedup_by_key(|reader| (reader.client, reader.account.clone()));
        let link = |reader: &claude_model::Reader| Item {
            kind: "file".into(),
            client: reader.client.as_str().into(),
            account: reader.account.as_ref().map(|name| name.as_str().into()),
            scope: if reader.project.is_some() { Scope::Project } else { Scope::User }
                .as_str()
                .into(),
            origin: reader.project.as_ref().map(|project| project.as_str().into()),
            file: path.into(),
            key: path.into(),
            name: path.rsplit(['/', '\\']).next().unwrap_or(path).into(),
            state: State::Unknown.as_str().into(),
            ..Item::default()
        };
        readers.into_iter().map(|reader| (link(reader), field.clone())).collect()
    })
}

/// The changes in the item's overall state, and in its state in each project where that differs
/// from the overall state.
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

/// Describes the files that must have been read for a change of state to be real, or returns `None`
/// if the change is real in any case. The item's reason is known only for its overall state, and
/// not for its state in one `place`.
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

/// The changes that are the same edit of the same file.
#[derive(Default)]
struct Alike {
    /// Their places among the merged changes.
    indexes: Vec<usize>,
    /// How many of them each client and account has.
    counts: HashMap<(Client, Option<String>), usize>,
}

/// Sorts the changes. If several clients or accounts see the same change in the same file, it is
/// merged into one.
fn in_order(mut changes: Vec<(&Item, Change)>) -> Vec<Change> {
    for (_, change) in &mut changes {
        change.runs_something_new = runs_something_new(change, may_load);
    }
    changes.sort_by_cached_key(|(_, it)| {
        let is_harmless = it.kind.is_other() && it.effect > Effect::Unknown;
        let is_removed = it.change == ChangeKind::Removed;
        let weight = (!it.runs_something_new, !it.changes_access(), is_harmless, is_removed);
        let is_text = matches!(it.kind, ItemKind::Skill | ItemKind::Agent);
        (weight, is_text, it.kind, it.name.clone(), it.client, it.account.clone(), it.file.clone())
    });
    let mut merged = Vec::<Change>::new();
    let mut index_of = HashMap::<_, Alike>::new();
    for (item, change) in changes {
        let file = item.file_number.ok_or(&item.file);
        // Many hooks share an event and a file, so the edit itself is part of the key.
        let edit: Vec<_> = change
            .fields
            .iter()
            .map(|it| (it.name.clone(), it.change, it.old.clone(), it.new.clone()))
            .collect();
        let alike =
            index_of.entry((change.kind, &item.key, file, change.change, edit)).or_default();
        let seen = AlsoIn {
            client: change.client,
            account: change.account.clone(),
            file: change.file.clone(),
            id: change.id.clone(),
        };
        // Two equal changes of one client and account are separate items, such as two hooks with
        // the same program. So each client's first change is merged with the other clients' first,
        // its second with their second, and so on.
        let count = alike.counts.entry((seen.client, seen.account.clone())).or_default();
        let index = alike.indexes.get(*count);
        *count += 1;
        match index.and_then(|index| merged.get_mut(*index)) {
            Some(first) => first.also_in.push(seen),
            None => {
                alike.indexes.push(merged.len());
                merged.push(change);
            }
        }
    }
    merged
}

/// Whether the change makes a client run something new. `may_load` says in which states an item
/// counts as running.
pub(super) fn runs_something_new(change: &Change, may_load: fn(State) -> bool) -> bool {
    if change.kind.is_other() {
        return change.effect == Effect::Runs && change.change != ChangeKind::Removed;
    }
    let loads =
        |state: &Option<String>| state.as_deref().and_then(State::from_word).is_some_and(may_load);
    let counts = |field: &ChangedField| match field.name.split(' ').next().unwrap_or_default() {
        // The model reads a skill's documents as it reads its body.
        _ if change.kind != ItemKind::Skill && files::is_document(&field.name) => false,
        "file" | "script" | "executable" | "link" => true,
        "state" => loads(&field.new) && !loads(&field.old),
        // Any new variable may load code. A changed value is usually just a new token, unless the
        // variable is known to choose code.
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
