//! Merges the items that the jobs found. An item that several folders share gets the state that is
//! closest to loading, so that the result does not depend on the names or the order of the
//! projects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use claude_model::{
    Code, Details, Item, ItemKey, ItemKind, Location, Note, Sentence, Skipped, State, Winner,
    Within, say,
};
use foldhash::HashMap;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::owned;
use super::records::{Record, Records};

/// How many projects a warning names.
const MOST_NAMED: usize = 3;

struct Merged<'a> {
    best: Record,
    states: Vec<StateIn<'a>>,
}

/// An item's state in one folder for which the item was judged. `None` means outside any project.
type StateIn<'a> = (State, Option<&'a Location>);

pub(super) fn items(mut results: Vec<Records>, skipped: &[Skipped]) -> Vec<Item> {
    let mut merged = IndexMap::<ItemKey, Merged<'_>>::new();
    for Records { folder, items, .. } in &mut results {
        let folder = folder.as_ref();
        for record in items.drain(..) {
            match merged.entry(record.item.key.clone()) {
                Entry::Occupied(earlier) => earlier.into_mut().add(record, folder),
                Entry::Vacant(place) => {
                    let states = vec![(record.item.verdict.state, folder)];
                    place.insert(Merged { best: record, states });
                }
            }
        }
    }

    let mut file_numbers = HashMap::default();
    for (number, one) in merged.values_mut().enumerate() {
        one.warn_of_other_states();
        let Record { item, skill_file, .. } = &mut one.best;
        if let (Details::Skill(skill), Some(file)) = (&mut item.details, &*skill_file) {
            let real = file.real.as_os_str();
            skill.file_number =
                if real.is_empty() { number } else { *file_numbers.entry(real).or_insert(number) };
        }
    }
    let mut best: Vec<_> = merged.into_values().map(|one| one.best).collect();
    add_fields_of_files(&mut best);
    best.sort_by(|left, right| left.order.cmp(&right.order));
    let mut items: Vec<_> = best.into_iter().map(|record| record.item).collect();
    rename_winners(&mut items);
    use_shared_fixes(&mut items, skipped);
    items
}

fn add_fields_of_files(records: &mut [Record]) {
    let items: Vec<_> =
        records.iter().filter_map(|it| Some((&it.item, it.owned.as_ref()?))).collect();
    let fields = owned::fields(&items);
    for (record, fields) in records.iter_mut().filter(|it| it.owned.is_some()).zip(fields) {
        record.item.fields.extend(fields);
    }
}

/// Updates the fix of each item that depends on a skipped link. Several links can share one fix,
/// which is known only after the scan has seen all of them.
fn use_shared_fixes(items: &mut [Item], skipped: &[Skipped]) {
    let links: HashMap<_, _> =
        skipped.iter().filter(|it| it.fix.is_some()).map(|it| (&it.path, it)).collect();
    for Item { verdict, .. } in items {
        if let Some(link) = verdict.skipped_file.as_ref().and_then(|file| links.get(file)) {
            verdict.fix = Some(say!("{}: {}", link.path, link.explanation()));
        }
    }
}

/// Gives each winning skill its final name. A skill can shadow another under its folder's name, and
/// only afterwards take the name in its frontmatter.
fn rename_winners(items: &mut [Item]) {
    let mut renamed = HashMap::default();
    for Item { key, name, .. } in items.iter().filter(|item| item.name != item.key.name) {
        renamed.insert((key.provenance.clone(), key.file.clone()), name.clone());
    }
    for winner in items.iter_mut().filter_map(|item| item.verdict.winner.as_mut()) {
        if let Winner::Other { kind: ItemKind::Skill, provenance, file, name } =
            Arc::make_mut(winner)
            && let Some(settled) = renamed.get(&(provenance.clone(), file.clone()))
        {
            *name = settled.clone();
        }
    }
}

impl<'a> Merged<'a> {
    fn add(&mut self, record: Record, folder: Option<&'a Location>) {
        let item = &record.item;
        // A plugin's contents are listed only where the plugin is enabled, so ignore their state in
        // the folders where it is disabled.
        match (self.best.item.is_listed, item.is_listed) {
            (true, false) => return,
            (false, true) => self.states.clear(),
            _ => {}
        }
        self.states.push((item.verdict.state, folder));
        let is_own_folder = matches!(&item.key.provenance.within, Some(Within::Project(own)) if Some(own) == folder);
        let rank = |item: &Item| (!item.is_listed, item.verdict.state.distance());
        let (new, old) = (rank(item), rank(&self.best.item));
        if new < old || (new == old && is_own_folder) {
            self.best = record;
        }
    }

    fn warn_of_other_states(&mut self) {
        let mut others = BTreeMap::<_, Vec<_>>::new();
        for (state, folder) in &self.states {
            if *state != self.best.item.verdict.state {
                self.best.item.other_states.push((folder.cloned(), *state));
            }
            if *state != self.best.item.verdict.state && *state != State::Unknown {
                others.entry(*state).or_default().push(*folder);
            }
        }
        for (state, folders) in others {
            let message = if folders.contains(&None) {
                // A project that was not judged with the item has the state that it has outside projects.
                let judged = self.states.iter();
                let others =
                    judged.filter(|(own, _)| *own != state).filter_map(|(_, folder)| *folder);
                say!(
                    "It is {} outside projects, and everywhere but {}.",
                    state.as_str(),
                    places(others)
                )
            } else {
                say!("It is {} {}.", state.as_str(), places(folders.into_iter().flatten()))
            };
            self.best.item.warnings.push(Note::new(Code::DiffersByProject, message));
        }
    }
}

/// "in PROJECT" for each of the first few projects in sorted order, then a count of the rest.
fn places<'a>(folders: impl Iterator<Item = &'a Location>) -> Vec<Sentence> {
    let folders: BTreeSet<_> = folders.collect();
    let mut places: Vec<_> = folders.iter().take(MOST_NAMED).map(|it| say!("in {}", it)).collect();
    if folders.len() > MOST_NAMED {
        places.push(say!("and in {} more", folders.len() - MOST_NAMED));
    }
    places
}
