//! What Gemini CLI takes for a skill, and what switches one off.

use claude_model::{Code, State, Verdict, say};

use crate::clients::gemini::facts::{Account, Project};
use crate::decide::shadowing::first_skill_wins;
use crate::decide::{Check, Layers, NamedSkill, Names, Row, skill_rules, verdicts};
use crate::facts::Skill;
use crate::format::Node;
use crate::format::frontmatter::{Frontmatter, Health};

const NEEDED: [&str; 2] = ["name", "description"];

pub(super) fn decide(
    account: &Account,
    project: Option<&Project>,
    of_extensions: Vec<Row<NamedSkill>>,
    settings: &Layers<'_>,
    trust: &Check,
) -> Vec<Row<NamedSkill>> {
    let mut rows = of_extensions;
    rows.extend(account.items.skills.iter().map(row));
    for skill in project.iter().flat_map(|project| &project.items.skills) {
        let mut row = row(skill);
        row.apply(trust.clone());
        rows.push(row);
    }
    rows.reverse();
    skill_rules::keep_one_per_file(&mut rows);
    first_skill_wins(&mut rows, |skill| skill.name.clone());
    let disabled = settings.names(&["skills", "disabled"], str::to_lowercase);
    for row in &mut rows {
        row.apply(check_switches(settings, &disabled, &row.listed_as));
    }
    rows
}

pub(super) fn row(found: &Skill) -> Row<NamedSkill> {
    let mut row = skill_rules::row(found, &frontmatter(found), |skill| {
        if skill.frontmatter.health == Health::Missing {
            return Some(skill_rules::FRONTMATTER);
        }
        let lacks_one = NEEDED.iter().any(|key| skill.frontmatter.get(key).is_none());
        lacks_one.then_some("a `name` and a `description`")
    });
    row.rename(row.item.name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-").into());
    if found.path_name.starts_with('.') {
        let reason = say!("Gemini CLI does not look into a folder whose name starts with a dot.");
        let fix = say!("Rename {}.", found.location);
        row.overrule(Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix)));
    }
    row
}

/// Where YAML does not give both fields as text, the lines are read one by one.
fn frontmatter(found: &Skill) -> Frontmatter {
    let parsed = found.file.parsed_block();
    let is_text = |key: &&str| matches!(parsed.get(key), Some(Node::Text(_) | Node::Unread));
    let is_enough = parsed.health == Health::Valid && NEEDED.iter().all(is_text);
    match &found.file.block {
        Some(block) if !is_enough && parsed.health != Health::TooLarge => {
            let health =
                if parsed.health == Health::Valid { Health::Valid } else { Health::Repaired };
            Frontmatter { health, ..Frontmatter::line_by_line(block) }
        }
        _ => parsed.clone(),
    }
}

fn check_switches(settings: &Layers<'_>, disabled: &Names<'_>, name: &str) -> Check {
    if let Some(layer) = settings.setting(&["skills", "enabled"], false)? {
        let reason = say!("`skills.enabled` in {} switches all skills off.", layer.location);
        return Err(verdicts::switched_off(
            reason,
            say!("Set `skills.enabled` to true in {}.", layer.location),
        ));
    }
    match disabled.find(name)? {
        Some(layer) => Err(verdicts::on_disabled_list("skills.disabled", &layer.location)),
        None => Ok(()),
    }
}
