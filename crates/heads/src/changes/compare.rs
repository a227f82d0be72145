//! What the two kinds of diff share: pairing items, comparing their fields, and ordering changes.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use claude_model::{ChangeKind, Client, ItemKind, Scope, Source, State, Word};

use super::record::{Field, Item};
use crate::view::{Change, ChangedField};

/// Items of two sides, of which more are paired step by step.
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<(&'a Item, &'a Item)>,
    pub(super) only_old: Vec<&'a Item>,
    pub(super) only_new: Vec<&'a Item>,
}

impl<'a> Pairing<'a> {
    /// Pairs the items that have the same `identity`. Where several have, as the hooks of one event
    /// do, the most alike go together, so that one more in front of them is one change.
    pub(super) fn new<K: Eq + Hash>(
        old: Vec<&'a Item>,
        new: Vec<&'a Item>,
        identity: impl Fn(&'a Item) -> K,
    ) -> Self {
        let mut pairing = Self { pairs: Vec::new(), only_old: old, only_new: new };
        pairing.pair_by(|item| (identity(item), &item.file, &item.fields));
        pairing.pair_by(|item| (identity(item), &item.fields));
        pairing.pair_by(|item| (identity(item), &item.file, shown(item).collect::<Vec<_>>()));
        pairing.pair_by(|item| (identity(item), &item.file));
        pairing.pair_by(identity);
        pairing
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

fn shown(item: &Item) -> impl Iterator<Item = (&str, &str)> {
    item.fields.iter().filter_map(|field| Some((field.name.as_str(), field.shown.as_deref()?)))
}

/// The fields that differ. One whose value was not read, on either side, is not known to.
pub(super) fn changed_fields(old: &Item, new: &Item) -> Vec<ChangedField> {
    if old.fields == new.fields {
        return Vec::new();
    }
    let before: HashMap<_, _> = old.fields.iter().map(|field| (&field.name, field)).collect();
    let names: HashSet<_> = new.fields.iter().map(|field| &field.name).collect();
    let gone: Vec<_> = old.fields.iter().filter(|field| !names.contains(&field.name)).collect();
    let gone_digests: HashSet<_> = gone.iter().filter_map(|field| field.digest.as_ref()).collect();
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
            None => changed.push(one_sided(field, ChangeKind::Added)),
            Some(earlier) if earlier.digest.is_none() || field.digest.is_none() => {}
            Some(earlier) if earlier.digest == field.digest => {}
            Some(earlier) => {
                changed.push(replaced(&field.name, earlier.shown.as_ref(), field.shown.as_ref()));
            }
        }
    }
    let gone =
        gone.into_iter().filter(|it| it.digest.as_ref().is_none_or(|it| !renamed.contains(it)));
    changed.extend(gone.map(|field| one_sided(field, ChangeKind::Removed)));
    changed
}

/// A field with another value. What is shown of the two is left out if it is the same.
pub(super) fn replaced(name: &str, old: Option<&String>, new: Option<&String>) -> ChangedField {
    let (old, new) = if old == new { (None, None) } else { (old.cloned(), new.cloned()) };
    ChangedField { name: name.into(), change: ChangeKind::Changed, old, new }
}

fn one_sided(field: &Field, change: ChangeKind) -> ChangedField {
    let shown = field.shown.clone();
    let (old, new) = if change == ChangeKind::Added { (None, shown) } else { (shown, None) };
    ChangedField { name: field.name.clone(), change, old, new }
}

/// An item that only one side has, with the fields that a listing shows.
pub(super) fn whole(item: &Item, change: ChangeKind) -> Option<Change> {
    let shown = item.fields.iter().filter(|field| field.shown.is_some());
    new_change(item, change, shown.map(|field| one_sided(field, change)).collect())
}

/// `None` for a kind, client or scope that only a later release knows.
pub(super) fn new_change(
    item: &Item,
    change: ChangeKind,
    fields: Vec<ChangedField>,
) -> Option<Change> {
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
    })
}

/// Whether a client loads an item in this state, or may without being asked again.
pub(super) fn may_load(state: State) -> bool {
    matches!(state, State::Active | State::OnDemand | State::Unknown)
}
