//! What Copilot CLI takes for a skill, and which of one name counts.

use std::sync::Arc;

use claude_model::{SkillKind, Within};
use foldhash::{HashMap, HashSet};

use crate::clients::copilot::facts::{Account, Project};
use crate::decide::shadowing::first_skill_wins;
use crate::decide::skill_rules::{self, LONGEST_DESCRIPTION, LONGEST_NAME};
use crate::decide::{Layers, NamedSkill, Row, verdicts};
use crate::facts::Skill;
use crate::format::frontmatter::Health;

/// The project's skills beat the user's, and those the plugins'. Any skill beats a command.
pub(super) fn decide(
    account: &Account,
    project: Option<&Project>,
    mut of_plugins: Vec<Row<NamedSkill>>,
    settings: &Layers<'_>,
) -> Vec<Row<NamedSkill>> {
    prefix_shared_names(&mut of_plugins);
    let of_project = project.iter().flat_map(|project| &project.items.skills);
    let mut rows: Vec<_> = of_project.chain(&account.items.skills).map(row).collect();
    rows.append(&mut of_plugins);
    rows.sort_by_key(|row| row.item.found.kind != SkillKind::Skill);
    skill_rules::keep_one_per_file(&mut rows);
    first_skill_wins(&mut rows, |skill| skill.found.prefixed(&skill.name));
    let disabled = settings.names(&["disabledSkills"], str::to_owned);
    for row in &mut rows {
        row.apply(match disabled.find(&row.listed_as) {
            Ok(Some(layer)) => Err(verdicts::on_disabled_list("disabledSkills", &layer.location)),
            Ok(None) => Ok(()),
            Err(unread) => Err(unread.into()),
        });
    }
    rows
}

pub(super) fn row(found: &Skill) -> Row<NamedSkill> {
    let mut row = skill_rules::row(found, found.file.parsed_block(), lacks);
    row.rename(row.item.name.replace(' ', "-").into());
    row
}

fn lacks(skill: &NamedSkill) -> Option<&'static str> {
    let (frontmatter, name) = (&skill.frontmatter, &*skill.name);
    let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.: ".contains(it))
        && name.len() <= LONGEST_NAME;
    if frontmatter.health == Health::Missing {
        (skill.found.kind == SkillKind::Skill).then_some(skill_rules::FRONTMATTER)
    } else if !frontmatter.is_strict_yaml() {
        Some(skill_rules::VALID_YAML)
    } else if ["name", "description", "argument-hint"]
        .iter()
        .any(|it| frontmatter.has_other_than_text(it))
    {
        Some("text as its `name`, `description` and `argument-hint`: put the value in quotes")
    } else if !is_name {
        Some(
            "a name of at most 64 ASCII letters, digits, spaces and `-_.:`, the first a letter or digit",
        )
    } else if skill.description.chars().count() > LONGEST_DESCRIPTION {
        Some("a `description` of at most 1,024 characters")
    } else {
        None
    }
}

/// Where several plugins have a skill of one name, each is listed as `plugin:name`.
fn prefix_shared_names(rows: &mut [Row<NamedSkill>]) {
    let plugin_of = |row: &Row<NamedSkill>| {
        let id = row.item.found.provenance.within.as_ref().map_or("", Within::as_str);
        Arc::<str>::from(id.split('@').next().unwrap_or(id))
    };
    let mut plugins = HashMap::<_, HashSet<_>>::default();
    for row in rows.iter().filter(|row| row.may_load()) {
        plugins.entry(row.item.name.clone()).or_default().insert(plugin_of(row));
    }
    for row in rows {
        if plugins.get(&row.item.name).is_some_and(|plugins| plugins.len() > 1) {
            row.item.found.prefix = Some(plugin_of(row));
            row.rename(row.item.name.clone());
        }
    }
}
