//! What Cline takes for a skill, and which of one name counts.

use claude_model::say;

use crate::clients::cline::facts::{Account, Project};
use crate::decide::shadowing::first_skill_wins;
use crate::decide::{Check, NamedSkill, Row, skill_rules, verdicts};
use crate::format::Node;
use crate::format::frontmatter::Health;

/// The user's skill beats the project's, whatever the case of their names, and even when it is off.
pub(super) fn decide(account: &Account, project: Option<&Project>) -> Vec<Row<NamedSkill>> {
    let of_project = project.iter().flat_map(|project| &project.items.skills);
    let mut rows = Vec::new();
    for found in of_project.chain(&account.items.skills).rev() {
        rows.push(skill_rules::row(found, found.file.parsed_block(), lacks));
    }
    skill_rules::keep_one_per_file(&mut rows);
    first_skill_wins(&mut rows, |skill| skill.name.to_lowercase());
    for row in &mut rows {
        row.apply(check_switch(&row.item));
    }
    rows
}

fn lacks(skill: &NamedSkill) -> Option<&'static str> {
    let frontmatter = &skill.frontmatter;
    let is_no_flag = |key: &&str| {
        frontmatter.get(key).is_some_and(|it| !matches!(it, Node::Bool(_) | Node::Null))
    };
    if frontmatter.health != Health::Missing && !frontmatter.is_strict_yaml() {
        Some(skill_rules::VALID_YAML)
    } else if !skill.found.file.has_body {
        Some("instructions after the frontmatter")
    } else if ["name", "description"].iter().any(|key| frontmatter.has_other_than_text(key)) {
        Some("text as its `name` and `description`: put the value in quotes")
    } else if ["disabled", "enabled"].iter().any(is_no_flag) {
        Some("true or false as its `disabled` and `enabled`")
    } else {
        None
    }
}

fn check_switch(skill: &NamedSkill) -> Check {
    let flag = |key| skill.frontmatter.get(key).and_then(Node::flag);
    let line = match (flag("disabled"), flag("enabled")) {
        (Some(true), _) => "disabled: true",
        (None, Some(false)) => "enabled: false",
        _ => return Ok(()),
    };
    let reason = say!("`{}` in its frontmatter switches it off.", line);
    let fix = say!("Remove that line from {}/SKILL.md.", skill.found.location);
    Err(verdicts::switched_off(reason, fix))
}
