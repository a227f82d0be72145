//! What a skill's frontmatter must have for Codex, and what switches a skill off.

use claude_model::{Code, State, Verdict, say};

use super::settings::Settings;
use crate::clients::codex::facts::SkillRule;
use crate::decide::shadowing::first_way_wins;
use crate::decide::{Check, NamedSkill, Row, verdicts};
use crate::facts::{Layout, Skill};
use crate::format::Node;
use crate::format::frontmatter::Health;

const LONGEST_NAME: usize = 64;

pub(super) fn decide(
    settings: &Settings<'_>,
    of_account: &[Skill],
    of_plugins: Vec<Row<NamedSkill>>,
) -> Vec<Row<NamedSkill>> {
    let of_project = settings.project.map_or(&[][..], |project| &project.items.skills);
    let mut rows: Vec<_> = of_account.iter().chain(of_project).map(row).collect();
    rows.extend(of_plugins);
    first_way_wins(&mut rows, |_| true);
    for row in &mut rows {
        row.apply(check_switch(&settings.account.skill_rules, row));
    }
    rows
}

/// A row that is named and judged as far as the skill's own file shows.
pub(super) fn row(found: &Skill) -> Row<NamedSkill> {
    let frontmatter = found.file.codex_frontmatter();
    let mut row = Row::skill_read_as(found, frontmatter, "");
    if let Some(name) = frontmatter.text("name") {
        row.rename(name.split_whitespace().collect::<Vec<_>>().join(" ").into());
    }
    if found.layout == Layout::LinkedFile {
        let reason = say!("Codex does not read a SKILL.md that is a link.");
        let fix = say!(
            "Make {} a link to the skill's folder, not its SKILL.md a link to the file.",
            found.location
        );
        row.apply(Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix)));
    }
    if found.file.unread.is_none() {
        row.apply(check_frontmatter(&row.item));
    }
    row
}

fn check_frontmatter(skill: &NamedSkill) -> Check {
    let frontmatter = &skill.frontmatter;
    let is_repeated =
        |key: &str| frontmatter.fields.iter().filter(|(name, _)| **name == *key).count() > 1;
    let has_description = frontmatter.text("description").is_some()
        || frontmatter.get("description") == Some(&Node::Unread);
    let needed = match frontmatter.health {
        Health::TooLarge => {
            let reason = say!(
                "Codex needs a description, and the frontmatter is too large for heads to parse."
            );
            let fix = say!("Shorten the frontmatter of {}.", skill.found.own_file());
            return Err(Verdict::new(State::Unknown, Code::FrontmatterTooLarge, reason).fix(fix));
        }
        Health::Missing => "frontmatter at the very start of the file, without a byte-order mark",
        Health::Broken => "frontmatter that is valid YAML",
        _ if is_repeated("name") || is_repeated("description") => {
            "one `name` and one `description` at most"
        }
        _ if !has_description => "a `description` that is text",
        _ if frontmatter.get("name").is_some_and(Node::is_list) => "a `name` that is text",
        _ if frontmatter
            .get("metadata")
            .is_some_and(|it| it.is_list() || it.printed().is_some()) =>
        {
            "`metadata` that is a map"
        }
        _ if skill.name.chars().count() > LONGEST_NAME => "a name of at most 64 characters",
        _ => return Ok(()),
    };
    let reason = say!("Codex loads a skill only with {}.", needed);
    let fix = say!("Correct {}/SKILL.md.", skill.found.location);
    Err(Verdict::new(State::Invalid, Code::BrokenFrontmatter, reason).fix(fix))
}

/// The last rule that names the skill, or the path of its `SKILL.md`, decides.
fn check_switch(rules: &[SkillRule], row: &Row<NamedSkill>) -> Check {
    let is_about_it = |rule: &&SkillRule| {
        rule.name.as_ref() == Some(&row.listed_as) || rule.paths.contains(&row.item.found.file.real)
    };
    match rules.iter().rfind(is_about_it) {
        Some(rule) if rule.is_off => Err(verdicts::switched_off(
            say!("A `[[skills.config]]` rule in {} switches it off.", rule.file),
            say!("Remove its `[[skills.config]]` rule from {}.", rule.file),
        )),
        _ => Ok(()),
    }
}
