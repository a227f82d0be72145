//! The rules for clients that take a skill's name from its frontmatter, and refuse a skill whose
//! frontmatter lacks what they require.

use claude_model::{Code, State, Verdict, say};
use foldhash::HashSet;

use super::row::Row;
use super::skill::NamedSkill;
use crate::facts::Skill;
use crate::format::Node;
use crate::format::frontmatter::{Frontmatter, Health};

pub(crate) const FRONTMATTER: &str =
    "frontmatter that starts on the first line and ends with `---`";
pub(crate) const VALID_YAML: &str =
    "frontmatter that is valid YAML: each key once, and a value with `: ` in quotes";

/// The most that the Agent Skills specification allows.
pub(crate) const LONGEST_NAME: usize = 64;
pub(crate) const LONGEST_DESCRIPTION: usize = 1024;

/// A row that is named by the `name` in `frontmatter`, or else by the skill's folder. `lacks`
/// returns what the client requires and the skill does not have, such as "a `description`".
pub(crate) fn row(
    found: &Skill,
    frontmatter: &Frontmatter,
    lacks: impl FnOnce(&NamedSkill) -> Option<&'static str>,
) -> Row<NamedSkill> {
    let mut row = Row::skill_read_as(found, frontmatter, "");
    if let Some(name) = frontmatter.text("name") {
        row.rename(name.trim().into());
    }
    if frontmatter.health == Health::TooLarge {
        let reason = say!("Its frontmatter is too large for heads to parse.");
        let unknown = Verdict::new(State::Unknown, Code::FrontmatterTooLarge, reason);
        row.apply(Err(unknown.fix(say!("Shorten the frontmatter of {}.", found.own_file()))));
    } else if found.file.unread.is_none()
        && let Some(needed) = lacks(&row.item)
    {
        let client = found.provenance.source.client.title();
        let reason = say!("{} loads a skill only with {}.", client, needed);
        let fix = say!("Correct {}.", found.own_file());
        row.apply(Err(Verdict::new(State::Invalid, Code::BrokenFrontmatter, reason).fix(fix)));
        // These warnings describe how a client loads the skill, so they do not apply once it is
        // refused.
        row.warnings
            .retain(|it| ![Code::LenientFrontmatter, Code::BrokenFrontmatter].contains(&it.code));
    }
    row
}

/// Keeps the first row for each real file, however many links lead to it. A link that the client
/// ignores must not hide a working link to the same skill.
pub(crate) fn keep_one_per_file(rows: &mut Vec<Row<NamedSkill>>) {
    let mut seen = HashSet::default();
    rows.retain(|row| {
        let real = &row.item.found.file.real;
        if real.as_os_str().is_empty() {
            return true;
        }
        let is_first = !seen.contains(real);
        if row.may_load() {
            seen.insert(real.clone());
        }
        is_first
    });
}

/// What a skill lacks to meet the Agent Skills specification.
pub(crate) fn lacks_for_specification(skill: &NamedSkill) -> Option<&'static str> {
    let (frontmatter, name) = (&skill.frontmatter, &*skill.name);
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() && !it.is_uppercase())
    };
    if frontmatter.health == Health::Missing {
        Some(FRONTMATTER)
    } else if !frontmatter.is_strict_yaml() {
        Some(VALID_YAML)
    } else if frontmatter.get("name").is_none()
        || !name.split('-').all(is_word)
        || name.chars().count() > LONGEST_NAME
    {
        Some("a `name` of at most 64 lower-case letters, digits and hyphens")
    } else if frontmatter.get("description").is_none_or(|it| *it == Node::Null) {
        Some("a `description`")
    } else {
        None
    }
}
