//! Merges the jobs' items. An item that several folders share gets its best state, so neither the
//! names nor the order of the projects can change a state.

use std::collections::BTreeMap;
use std::sync::Arc;

use claude_model::{
    Code, Details, Item, ItemKey, ItemKind, Location, Note, State, Winner, Within, say,
};
use foldhash::HashMap;

use super::order::order;
use super::records::Records;
use crate::facts::SkillFile;

/// A warning names no more projects.
const MOST_NAMED: usize = 3;

struct Merged<'a> {
    best: Item,
    skill_file: Option<Arc<SkillFile>>,
    /// Its state in each folder that was judged with it; `None` stands for no project.
    states: Vec<(State, Option<&'a Location>)>,
}

/// The items that agree in all of their key but its number.
#[derive(Default)]
struct Namesakes {
    /// Their indexes among all items, by number.
    indexes: Vec<usize>,
    last_job: usize,
    seen_in_last_job: usize,
}

pub(super) fn items(mut results: Vec<Records>) -> Vec<Item> {
    let mut merged = Vec::<Merged<'_>>::new();
    let mut by_key = HashMap::<ItemKey, Namesakes>::default();
    for (job, Records { folder, items, .. }) in results.iter_mut().enumerate() {
        let folder = folder.as_ref();
        for (mut item, skill_file) in items.drain(..) {
            let namesakes = by_key.entry(item.key.clone()).or_default();
            if namesakes.last_job != job {
                (namesakes.last_job, namesakes.seen_in_last_job) = (job, 0);
            }
            item.key.number = namesakes.seen_in_last_job;
            namesakes.seen_in_last_job += 1;
            match namesakes.indexes.get(item.key.number).and_then(|index| merged.get_mut(*index)) {
                Some(earlier) => earlier.add(item, folder),
                None => {
                    namesakes.indexes.push(merged.len());
                    merged.push(Merged {
                        states: vec![(item.verdict.state, folder)],
                        best: item,
                        skill_file,
                    });
                }
            }
        }
    }

    let mut file_numbers = HashMap::default();
    let mut items = Vec::with_capacity(merged.len());
    for (number, mut one) in merged.into_iter().enumerate() {
        one.warn_of_other_states();
        if let (Details::Skill(skill), Some(file)) = (&mut one.best.details, &one.skill_file) {
            let real = file.real.as_os_str();
            skill.file_number = if real.is_empty() {
                number
            } else {
                *file_numbers.entry(real.to_owned()).or_insert(number)
            };
        }
        items.push(one.best);
    }
    rename_winners(&mut items);
    items.sort_by_cached_key(|it| {
        (it.key.kind, order(&it.key.provenance, it.name.as_str(), it.key.file.as_str()))
    });
    items
}

/// A skill can win under its folder's name, and then take the one in its frontmatter.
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
    fn add(&mut self, item: Item, folder: Option<&'a Location>) {
        self.states.push((item.verdict.state, folder));
        let is_own_folder = matches!(&item.key.provenance.within, Some(Within::Project(own)) if Some(own) == folder);
        let (new, old) = (rank(item.verdict.state), rank(self.best.verdict.state));
        if new < old || (new == old && is_own_folder) {
            self.best = item;
        }
    }

    fn warn_of_other_states(&mut self) {
        let mut others = BTreeMap::<_, Vec<_>>::new();
        for (state, folder) in &self.states {
            if *state != self.best.verdict.state {
                self.best.other_states.push((folder.cloned(), *state));
            }
            if *state != self.best.verdict.state && *state != State::Unknown {
                others.entry(*state).or_default().push(*folder);
            }
        }
        for (state, mut folders) in others {
            folders.sort();
            folders.dedup();
            let mut places: Vec<_> = folders
                .iter()
                .take(MOST_NAMED)
                .map(|folder| {
                    folder.map_or_else(|| say!("outside projects"), |it| say!("in {}", it))
                })
                .collect();
            if folders.len() > MOST_NAMED {
                places.push(say!("and in {} more", folders.len() - MOST_NAMED));
            }
            let message = say!("It is {} {}.", state.as_str(), places);
            self.best.warnings.push(Note::new(Code::DiffersByProject, message));
        }
    }
}

/// The nearer to loading, the lower.
fn rank(state: State) -> (u8, State) {
    match state {
        State::Active => (0, state),
        State::OnDemand => (1, state),
        State::Unknown => (2, state),
        State::Pending => (3, state),
        _ => (4, state),
    }
}
