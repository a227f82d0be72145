//! What the skills, subagents and instruction files of one folder cost at start-up, added up by plugin.

use std::cmp::Reverse;

use claude_model::{
    BudgetUnit, Client, Context, Cost, ItemKind, Label, Location, Provenance, Sentence, Within, say,
};
use foldhash::HashSet;
use indexmap::IndexMap;

use crate::decide::Rows;
use crate::decide::budget::Fitted;

/// How many of the largest costs the fix names.
const MOST_NAMED: usize = 3;

/// One skill or subagent that the model is told of.
struct Part<'a> {
    kind: ItemKind,
    listed_as: &'a str,
    description: &'a str,
    path: &'a Location,
    provenance: &'a Provenance,
    characters: usize,
    is_dropped: bool,
}

/// `None` where the model is told of no skill, subagent or instruction file.
pub(super) fn reduce(rows: &Rows) -> Option<Context> {
    let fitted @ Fitted { list, needed, .. } = rows.skill_list.as_ref()?;
    let parts = parts(rows, fitted);
    if parts.is_empty() && rows.instructions.is_empty() {
        return None;
    }
    let dropped = parts.iter().filter(|part| part.is_dropped);
    let mut costs = costs(&parts, list.characters_per_token);
    costs.extend(rows.instructions.iter().map(|file| Cost {
        kind: ItemKind::File,
        name: Label::new(file.location.as_str()),
        path: Some(file.location.clone()),
        tokens: file.characters.div_ceil(list.characters_per_token),
        skills: 0,
        agents: 0,
        dropped: 0,
    }));
    costs.sort_by_cached_key(|cost| (Reverse(cost.tokens), cost.name.clone()));
    Some(Context {
        owner: list.owner.clone(),
        basis: list.basis.clone(),
        unit: list.unit,
        budget: list.budget,
        needed: *needed,
        built_in: list.built_in,
        dropped: dropped.map(|part| Label::new(part.listed_as)).collect(),
        duplicates: duplicates(&parts),
        fix: (!fitted.dropped.is_empty()).then(|| fix(fitted, &costs)),
        costs,
    })
}

fn parts<'a>(rows: &'a Rows, Fitted { list, dropped, .. }: &Fitted) -> Vec<Part<'a>> {
    let dropped: HashSet<_> = dropped.iter().collect();
    let per_unit = if list.unit == BudgetUnit::Tokens { list.characters_per_token } else { 1 };
    let mut parts = Vec::new();
    for line in &list.lines {
        let Some((index, row)) = line.row.and_then(|it| Some((it, rows.skills.get(it)?))) else {
            continue;
        };
        parts.push(Part {
            kind: ItemKind::Skill,
            listed_as: &row.listed_as,
            description: &row.item.description,
            path: &row.item.found.location,
            provenance: &row.item.found.provenance,
            characters: (line.fixed + line.optional) * per_unit,
            is_dropped: dropped.contains(&index),
        });
    }
    for row in rows.agents.iter().filter(|row| row.loads()) {
        let description = row.item.node.text_of("description").unwrap_or_default();
        parts.push(Part {
            kind: ItemKind::Agent,
            listed_as: &row.listed_as,
            description,
            path: &row.item.file.location,
            provenance: &row.item.provenance,
            characters: "- : \n".len() + row.listed_as.len() + description.chars().count(),
            is_dropped: false,
        });
    }
    parts
}

fn costs(parts: &[Part<'_>], characters_per_token: usize) -> Vec<Cost> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for part in parts {
        let key = match &part.provenance.within {
            Some(Within::Plugin(id)) => (ItemKind::Plugin, id.clone(), None),
            _ => (part.kind, Label::new(part.listed_as), Some(part.path.clone())),
        };
        groups.entry(key).or_default().push(part);
    }
    let mut costs = Vec::new();
    for ((kind, name, path), parts) in groups {
        let characters: usize = parts.iter().map(|part| part.characters).sum();
        let skills = parts.iter().filter(|part| part.kind == ItemKind::Skill).count();
        costs.push(Cost {
            kind,
            name,
            path,
            tokens: characters.div_ceil(characters_per_token),
            skills,
            agents: parts.len() - skills,
            dropped: parts.iter().filter(|part| part.is_dropped).count(),
        });
    }
    costs
}

/// The sets of parts that share a name, ignoring a plugin's prefix, followed by the sets that share
/// a description.
fn duplicates(parts: &[Part<'_>]) -> Vec<Vec<Label>> {
    let (mut by_name, mut by_text) = (IndexMap::<_, Vec<_>>::new(), IndexMap::<_, Vec<_>>::new());
    for (index, part) in parts.iter().enumerate() {
        let is_in_plugin = matches!(part.provenance.within, Some(Within::Plugin(_)));
        let name = part.listed_as.split_once(':').filter(|_| is_in_plugin);
        by_name.entry((part.kind, name.map_or(part.listed_as, |it| it.1))).or_default().push(index);
        if !part.description.is_empty() {
            by_text.entry((part.kind, part.description)).or_default().push(index);
        }
    }
    let mut seen = HashSet::default();
    let mut sets = Vec::new();
    for set in by_name.into_values().chain(by_text.into_values()).filter(|set| set.len() > 1) {
        if !set.iter().all(|index| seen.contains(index)) {
            let members = set.iter().filter_map(|index| parts.get(*index));
            sets.push(members.map(|part| Label::new(part.listed_as)).collect());
            seen.extend(set);
        }
    }
    sets
}

fn fix(Fitted { list, needed, .. }: &Fitted, costs: &[Cost]) -> Sentence {
    let largest = costs.iter().filter(|cost| cost.skills > 0).take(MOST_NAMED);
    let largest: Vec<_> = largest.map(|cost| &cost.name).collect();
    // Only Claude Code's list has descriptions.
    let has_text = list.owner.source.client == Client::ClaudeCode;
    let cut = say!(
        "{} about {} {} of skills. The largest: {}.",
        if has_text { " or shorten" } else { "" },
        needed - list.budget,
        list.unit.as_str(),
        largest
    );
    match list.raised_by.raise_to(*needed) {
        Some(raise) => say!("{}. Or switch off{}", raise, cut),
        None => say!("Switch off{}", cut),
    }
}
