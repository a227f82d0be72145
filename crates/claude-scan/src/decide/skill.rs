//! A skill's row, with what every client makes of its file and its place on disk.

use std::sync::Arc;

use claude_model::{
    Client, Code, Label, Location, Note, Scope, SkillKind, State, Verdict, Within, say,
};

use super::row::{Check, Row};
use super::verdicts;
use crate::facts::{Layout, Skill};
use crate::format::Node;
use crate::format::frontmatter::{Frontmatter, Health};

/// A skill as one client reads it.
#[derive(Clone)]
pub(crate) struct NamedSkill {
    pub(crate) found: Skill,
    /// The name that the client settles on, without the prefix.
    pub(crate) name: Arc<str>,
    pub(crate) frontmatter: Frontmatter,
    /// The whole description that the client has.
    pub(crate) description: Arc<str>,
}

impl Row<NamedSkill> {
    /// A row for a client that reads frontmatter as Claude Code does.
    pub(crate) fn skill(found: &Skill) -> Self {
        let first_line = found.file.first_line.as_deref().unwrap_or("Skill");
        Self::skill_read_as(found, &found.file.frontmatter, first_line)
    }

    /// A row under the name of its path. `fallback` is the description if `frontmatter` has none.
    pub(crate) fn skill_read_as(found: &Skill, frontmatter: &Frontmatter, fallback: &str) -> Self {
        // If heads could not read the description, the client may still have one, so do not use the
        // fallback.
        let is_unread = frontmatter.health == Health::TooLarge
            || frontmatter.get("description") == Some(&Node::Unread)
            || found.file.unread.is_some();
        let description = frontmatter.shared_text("description");
        let skill = NamedSkill {
            found: found.clone(),
            name: found.path_name.clone(),
            frontmatter: frontmatter.clone(),
            description: description
                .unwrap_or_else(|| if is_unread { "" } else { fallback }.into()),
        };
        let mut row = Self::new(skill, found.prefixed(&found.path_name));
        row.warnings = warnings(frontmatter, fallback);
        // Only Claude Code needs this warning. The other clients either find frontmatter that
        // starts late, or refuse the skill with their own reason.
        let is_for_claude = found.provenance.source.client == Client::ClaudeCode;
        if found.file.has_late_frontmatter && is_for_claude && row.warnings.is_empty() {
            let message = say!(
                "Its frontmatter is lost, because other text stands above it. Move that text below the frontmatter, which must start on the first line."
            );
            row.warnings.push(Note::new(Code::BrokenFrontmatter, message));
        }
        if found.file.bundled.is_cut {
            let message = say!("It bundles 2,000 or more files; counting stopped there.");
            row.warnings.push(Note::new(Code::ManyFiles, message));
        }
        if let Some(unread) = &found.file.unread {
            row.is_listed = false;
            row.apply(Err(unread.clone().into()));
        }
        row.is_listed &= !found.layout.is_passed_over();
        row.apply(check_layout(found));
        row
    }

    pub(crate) fn rename(&mut self, name: Arc<str>) {
        self.listed_as = self.item.found.prefixed(&name);
        self.item.name = name;
    }

    pub(crate) fn scope(&self) -> Scope {
        self.item.found.provenance.source.scope
    }
}

fn warnings(frontmatter: &Frontmatter, first_line: &str) -> Vec<Note> {
    let mut warnings = Vec::new();
    let mut warn = |code, message| warnings.push(Note::new(code, message));
    let at = || frontmatter.faulty_line.map_or_else(|| say!(""), |line| say!(" at line {}", line));
    match frontmatter.health {
        Health::Repaired => warn(
            Code::LenientFrontmatter,
            say!(
                "Its frontmatter is not valid YAML{}. This client repairs it, but strict parsers reject it: put the value in quotes.",
                at()
            ),
        ),
        Health::Broken => warn(
            Code::BrokenFrontmatter,
            say!(
                "Its frontmatter is not valid YAML{}, so its name, description and other fields are lost.",
                at()
            ),
        ),
        // In UTF-16 a NUL stands between the dashes.
        Health::Missing if first_line.replace('\0', "").contains("---") => warn(
            Code::BrokenFrontmatter,
            say!(
                "Its frontmatter is lost: it must start on the first line, end with `---`, and be saved as UTF-8."
            ),
        ),
        Health::TooLarge => warn(
            Code::FrontmatterTooLarge,
            say!("Its frontmatter is over 16 KiB or 128 opening brackets, and was not parsed."),
        ),
        Health::Valid | Health::Missing => {}
    }
    if ["name", "description"].iter().any(|key| frontmatter.get(key) == Some(&Node::Unread)) {
        let message = say!("Its name or description is a YAML alias, which heads does not expand.");
        warn(Code::AliasNotExpanded, message);
    }
    warnings
}

fn check_layout(skill: &Skill) -> Check {
    let client = skill.provenance.source.client.title();
    let name = || match skill.file.frontmatter.name() {
        Some(name) if &*skill.path_name == "SKILL" => Label::new(&name),
        _ => Label::new(&skill.path_name),
    };
    let wrong_layout = |fault: &'static str, right: &Location| {
        let file = skill.file.real.file_name().map(|name| Label::new(&name.to_string_lossy()));
        let what = match (&skill.layout, file) {
            (Layout::OtherFileName(_), Some(file)) => say!("its {}", file),
            _ => say!("it"),
        };
        let reason = say!("A skill is read only from `<name>/SKILL.md`, and this one {}.", fault);
        let fix = say!("Move {} to {}/{}/SKILL.md.", what, right, name());
        Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
    };
    match &skill.layout {
        Layout::Usual | Layout::LinkedFile => Ok(()),
        Layout::LooseFile(right) => wrong_layout("is a loose file", right),
        Layout::OtherFileName(right) => wrong_layout("has a file of another name", right),
        Layout::TooDeep(right) => wrong_layout("is nested too deep", right),
        Layout::NoFile => {
            let reason = say!("The folder has no SKILL.md, so it is no skill.");
            let fix = say!(
                "Write {}/SKILL.md, with a `name` and a `description` in its frontmatter.",
                skill.location
            );
            Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
        }
        Layout::ListedAsFile => {
            let reason = say!(
                "The plugin's `skills` lists this file, but each item must be a folder with a SKILL.md."
            );
            let fix = say!(
                "Have the plugin's author save {} as {}/SKILL.md, and list that folder.",
                skill.location,
                name()
            );
            Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
        }
        Layout::WrongFolder(right) => {
            let (kind, location) = (skill.kind.as_str(), &skill.location);
            let reason = say!("{} does not look for a {} in {}.", client, kind, location);
            let fix = match skill.kind {
                SkillKind::Skill => say!("Move or link it to {}/{}.", right, name()),
                _ => say!("Move it into {}.", right),
            };
            Err(Verdict::new(State::Ignored, Code::WrongFolder, reason).fix(fix))
        }
        Layout::Synced => Err(verdicts::of_online_account(skill.provenance.source.client)),
        Layout::ForOtherProduct => {
            let reason = say!("`policy.products` in its agents/openai.yaml does not name Codex.");
            let fix = say!("Add `codex` to that list in {}/agents/openai.yaml.", skill.location);
            Err(Verdict::new(State::Ignored, Code::OtherClient, reason).fix(fix))
        }
        Layout::SettingsUnread(unread) => Err(unread.clone().into()),
        Layout::LeavesPlugin => {
            let reason =
                say!("It is a link that leaves the plugin, which {} does not follow.", client);
            let fix =
                say!("Replace the link at {} with a copy of what it leads to.", skill.location);
            Err(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
        }
        Layout::BelowWorkingFolder => {
            let folder = match &skill.provenance.within {
                Some(Within::Project(folder)) => folder,
                _ => &skill.location,
            };
            let reason = say!(
                "It is below the working folder, and loads once a file in {} is touched.",
                folder
            );
            let fix = say!("Start {} in {} to have it at once.", client, folder);
            Err(Verdict::new(State::OnDemand, Code::NestedSkill, reason).fix(fix))
        }
    }
}
