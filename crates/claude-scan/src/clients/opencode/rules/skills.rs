//! What OpenCode takes for a skill, and which it offers to the model.

use claude_model::{Code, Note, State, Verdict, say};
use foldhash::{HashMap, HashSet};

use crate::clients::opencode::facts::{Account, Project};
use crate::decide::shadowing::{doubt_after_unread_folders, first_wins, same_skill_name};
use crate::decide::{Layer, Layers, NamedSkill, Row, glob, skill_rules};
use crate::facts::Skill;
use crate::format::Node;
use crate::format::frontmatter::{Frontmatter, Health};

pub(super) fn decide(
    account: &Account,
    project: Option<&Project>,
    configs: &Layers<'_>,
) -> Vec<Row<NamedSkill>> {
    let mut rows: Vec<_> = account.items.skills.iter().map(row).collect();
    if let Some(file) = project.and_then(|project| project.replaces_skills_paths.as_ref()) {
        for row in &mut rows {
            if account.files.by_skills_paths.contains(&row.item.found.location) {
                let reason =
                    say!("`skills.paths` in {} replaces the list that has its folder.", file);
                let fix = say!("Add its folder to `skills.paths` in {}.", file);
                row.apply(Err(Verdict::new(State::Ignored, Code::WrongFolder, reason).fix(fix)));
            }
        }
    }
    rows.extend(project.iter().flat_map(|project| &project.items.skills).map(row));
    rows.reverse();
    skill_rules::keep_one_per_file(&mut rows);
    keep_one_per_name(&mut rows);
    doubt_after_unread_folders(&mut rows);
    for row in rows.iter_mut().filter(|row| row.may_load()) {
        let cause = match denied_in(configs, &row.listed_as) {
            Some(layer) => say!("`permission.skill` in {} denies it", layer.location),
            None if row.loads() && row.item.frontmatter.get("description").is_none() => {
                say!("It has no description")
            }
            None => continue,
        };
        let message = say!("{}, so OpenCode lists it but does not offer it to the model.", cause);
        row.warnings.push(Note::new(Code::LimitedInvocation, message));
    }
    rows
}

pub(super) fn row(found: &Skill) -> Row<NamedSkill> {
    let mut frontmatter = found.file.parsed_block().clone();
    if frontmatter.health != Health::Valid {
        frontmatter = Frontmatter::for_opencode(found.file.block.as_deref());
    }
    skill_rules::row(found, &frontmatter, |_| {
        let is_text = |value: &Node| matches!(value, Node::Text(_) | Node::Unread);
        if frontmatter.health == Health::Missing {
            Some(skill_rules::FRONTMATTER)
        } else if frontmatter.health == Health::Broken || frontmatter.repeats_a_key() {
            Some(skill_rules::VALID_YAML)
        } else if !frontmatter.get("name").is_some_and(is_text) {
            Some("a `name` that is text")
        } else if !frontmatter.get("description").is_none_or(is_text) {
            Some("a `description` that is text, or none")
        } else {
            None
        }
    })
}

/// The skills are read at the same time, and the last to be read wins. The one that is asked for
/// last stands for the winner here.
fn keep_one_per_name(rows: &mut [Row<NamedSkill>]) {
    const BY_CHANCE: &str = "OpenCode loads one of them, and which can change from run to run";
    let claim = |row: &Row<NamedSkill>| row.may_load().then(|| row.listed_as.clone());
    // Among copies of one skill it makes no difference which is taken.
    let (mut last_of_name, mut contested) = (HashMap::default(), HashSet::default());
    for row in rows.iter().filter(|row| row.may_load()) {
        if let Some(earlier) = last_of_name.insert(&row.listed_as, &row.item.found)
            && !row.item.found.is_copy_of(earlier)
        {
            contested.insert(row.listed_as.clone());
        }
    }
    first_wins(rows, claim, |winner, other| {
        let reason = say!("{} has the same name. {}.", winner.item.found.location, BY_CHANCE);
        Some(same_skill_name(reason, &winner.item.found, &other.item.found))
    });
    for row in rows {
        if row.may_load() && contested.contains(&row.listed_as) {
            let message = say!("Another skill has the same name. {}.", BY_CHANCE);
            row.warnings.push(Note::new(Code::SameName, message));
        }
    }
}

/// `permission.skill` is one action, or a map from patterns to actions of which the last decides.
fn denied_in<'a>(configs: &Layers<'a>, name: &str) -> Option<&'a Layer> {
    for layer in configs.iter().rev() {
        let Ok(Some(rules)) = layer.loaded.at(&["permission", "skill"]) else { continue };
        let fitting = rules.fields().filter(|(pattern, _)| glob(pattern, name)).last();
        if let Some(action) = fitting.map_or(rules, |(_, action)| action).text() {
            return (action == "deny").then_some(layer);
        }
    }
    None
}
