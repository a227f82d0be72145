//! What the two kinds of diff share: pairing items, comparing their fields, and ordering changes.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use claude_model::{ChangeKind, Client, ItemKind, Scope, Source, State, Word};

use super::files;
use super::record::{Field, Item};
use crate::view::{Change, ChangedField};

/// The items of two sides, which are paired up in several passes.
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<(&'a Item, &'a Item)>,
    pub(super) only_old: Vec<&'a Item>,
    pub(super) only_new: Vec<&'a Item>,
}

impl<'a> Pairing<'a> {
    /// Pairs the items that have the same `identity`. If several items share an identity, as the
    /// hooks of one event do, the most similar are paired first. So inserting a hook before the
    /// others is reported as one change.
    pub(super) fn new<K: Eq + Hash>(
        old: Vec<&'a Item>,
        new: Vec<&'a Item>,
        identity: impl Fn(&'a Item) -> K,
    ) -> Self {
        let mut pairing = Self { pairs: Vec::new(), only_old: old, only_new: new };
        pairing.pair_only_ones(&identity);
        pairing.pair_by(|item| (identity(item), &item.file, &item.fields));
        pairing.pair_by(|item| (identity(item), &item.fields));
        pairing.pair_by(|item| (identity(item), &item.file, in_entry(item).collect::<Vec<_>>()));
        pairing.pair_by(|item| (identity(item), &item.file, shown(item).collect::<Vec<_>>()));
        pairing.pair_by(|item| (identity(item), &item.file));
        pairing.pair_by(identity);
        pairing
    }

    /// Pairs the items whose `identity` occurs exactly once on each side. This fast path covers
    /// most items without looking at their fields, of which a plugin can have thousands.
    fn pair_only_ones<K: Eq + Hash>(&mut self, identity: impl Fn(&'a Item) -> K) {
        let mut counts = HashMap::<K, [usize; 2]>::new();
        self.only_old.iter().for_each(|old| counts.entry(identity(old)).or_default()[0] += 1);
        self.only_new.iter().for_each(|new| counts.entry(identity(new)).or_default()[1] += 1);
        self.pair_by(|item| {
            let key = identity(item);
            if counts.get(&key) == Some(&[1, 1]) { Ok(key) } else { Err(std::ptr::from_ref(item)) }
        });
    }

    /// Pairs those of the rest that have the same `key`, in their order.
    pub(super) fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a Item) -> K) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for (index, old) in self.only_old.iter().enumerate() {
            waiting.entry(key(old)).or_default().push_back(index);
        }
        let mut old: Vec<_> = self.only_old.drain(..).map(Some).collect();
        self.only_new.retain(|new| {
            let index = waiting.get_mut(&key(new)).and_then(VecDeque::pop_front);
            let found = index.and_then(|index| old.get_mut(index)?.take());
            self.pairs.extend(found.map(|old| (old, *new)));
            found.is_none()
        });
        self.only_old.extend(old.into_iter().flatten());
    }
}

/// The fields that stay the same when only a script or another of the item's files is edited.
fn in_entry(item: &Item) -> impl Iterator<Item = &Field> {
    item.fields.iter().filter(|field| files::parts(&field.name).is_none())
}

fn shown(item: &Item) -> impl Iterator<Item = (&str, &str)> {
    item.fields.iter().filter_map(|field| Some((field.name.as_str(), field.shown.as_deref()?)))
}

/// The fields that differ between `old` and `new`. A field whose value was not read on one side is
/// not reported as changed. A file that belongs to another item, on every side that has the file,
/// is reported for that other item only.
pub(super) fn changed_fields(old: &Item, new: &Item) -> Vec<ChangedField> {
    if old.fields == new.fields {
        return Vec::new();
    }
    let before: HashMap<_, _> = old.fields.iter().map(|field| (&field.name, field)).collect();
    let names: HashSet<_> = new.fields.iter().map(|field| &field.name).collect();
    let gone: Vec<_> = old.fields.iter().filter(|field| !names.contains(&field.name)).collect();
    let gone_digests: HashSet<_> = gone.iter().filter_map(|field| field.digest.as_ref()).collect();
    let [unread_before, unread_now] =
        [old, new].map(|it| files::unread(it).collect::<HashSet<_>>());
    let (mut changed, mut renamed) = (Vec::new(), HashSet::new());
    for field in &new.fields {
        let unwithheld = new.unwithheld_digests.get(&field.name);
        match before.get(&field.name) {
            // The value is the same, under a name that the snapshot did not withhold.
            None if unwithheld
                .is_some_and(|all| all.iter().all(|it| gone_digests.contains(it))) =>
            {
                renamed.extend(unwithheld.into_iter().flatten());
            }
            None if field.is_of_another_item || files::is_below(field, &unread_before) => {}
            None => changed.push(one_sided(field, ChangeKind::Added)),
            Some(_) if field.name.starts_with("unread ") => {}
            Some(earlier) if earlier.is_of_another_item && field.is_of_another_item => {}
            Some(earlier) if earlier.digest.is_none() || field.digest.is_none() => {}
            Some(earlier) if earlier.digest == field.digest => {}
            Some(earlier) => {
                changed.push(replaced(&field.name, earlier.shown.as_ref(), field.shown.as_ref()));
            }
        }
    }
    let gone =
        gone.into_iter().filter(|it| it.digest.as_ref().is_none_or(|it| !renamed.contains(it)));
    let gone = gone.filter(|it| !it.is_of_another_item && !files::is_below(it, &unread_now));
    changed.extend(gone.map(|field| one_sided(field, ChangeKind::Removed)));
    let mut changed = without_modes_of_whole_files(changed);
    if new.kind == ItemKind::File.as_str() {
        changed.iter_mut().for_each(without_own_path);
    }
    changed
}

/// Shortens a field's name for an item that is a single file, where the path would only repeat the
/// item's name.
fn without_own_path(field: &mut ChangedField) {
    let what = field.name.split(' ').next().filter(|what| *what != "file").unwrap_or("contents");
    (field.name, field.minor) = (what.into(), false);
}

/// Drops the field `executable PATH` when the file itself was added or removed, so that this is
/// reported once.
fn without_modes_of_whole_files(mut changed: Vec<ChangedField>) -> Vec<ChangedField> {
    let one_sided = changed.iter().filter(|field| field.change != ChangeKind::Changed);
    let modes: HashSet<_> = (one_sided.filter_map(|field| files::parts(&field.name)))
        .filter(|(what, _)| matches!(*what, "file" | "script"))
        .map(|(_, path)| format!("executable {path}"))
        .collect();
    changed.retain(|field| !modes.contains(&field.name));
    changed
}

/// A field whose value changed. The old and new texts are left out if they look the same.
pub(super) fn replaced(name: &str, old: Option<&String>, new: Option<&String>) -> ChangedField {
    let (old, new) = if old == new { (None, None) } else { (old.cloned(), new.cloned()) };
    changed_field(name, ChangeKind::Changed, old, new)
}

fn one_sided(field: &Field, change: ChangeKind) -> ChangedField {
    let shown = field.shown.clone();
    let (old, new) = if change == ChangeKind::Added { (None, shown) } else { (shown, None) };
    changed_field(&field.name, change, old, new)
}

fn changed_field(
    name: &str,
    change: ChangeKind,
    old: Option<String>,
    new: Option<String>,
) -> ChangedField {
    let minor = files::is_document(name) || files::is_dependency(name);
    ChangedField { name: name.into(), change, old, new, minor }
}

/// An item that only one side has, with the fields that a listing shows.
pub(super) fn whole(item: &Item, change: ChangeKind) -> Option<Change> {
    let shown = item.fields.iter().filter(|it| it.shown.is_some() || it.name.starts_with("rule "));
    new_change(item, change, shown.map(|field| one_sided(field, change)).collect())
}

/// `None` for a kind, client or scope that only a later release knows.
pub(super) fn new_change(
    item: &Item,
    change: ChangeKind,
    mut fields: Vec<ChangedField>,
) -> Option<Change> {
    // The item's own fields come first, then its code, then its dependencies, then its documents.
    fields.sort_by_cached_key(|ChangedField { name, minor, .. }| {
        (*minor, files::is_document(name), files::parts(name).is_some())
    });
    let client = Client::from_word(&item.client)?;
    Some(Change {
        kind: ItemKind::from_word(&item.kind)?,
        name: item.name.clone(),
        client,
        account: item.account.clone(),
        file: item.file.clone(),
        change,
        fields,
        source: Source::new(client, Scope::from_word(&item.scope)?),
        origin: item.origin.clone(),
        state: item.state(),
        runs_something_new: false,
        also_in: Vec::new(),
        add_command: None,
        add_note: None,
        effect: item.effect(),
        line: item.line,
        grants_more: false,
        id: item.row_id.clone(),
    })
}

/// Whether a client loads an item in this state, or may without being asked again.
pub(super) fn may_load(state: State) -> bool {
    matches!(state, State::Active | State::OnDemand | State::Unknown)
}
