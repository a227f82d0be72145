//! The name under which each skill is listed. [skill-name-*]

use std::sync::Arc;

use claude_model::{Code, Label, Note, SkillKind, State, Verdict, say};
use foldhash::HashSet;

use crate::decide::{NamedSkill, Row};

/// The skills and commands that Claude Code 2.1.358 brings. A folder may take one of these
/// names; a `name` in frontmatter may not.
const BUILT_IN: &str = "agents auto-mode-setup autocompact batch claude-api clear code-review color \
    compact config context dataviz debug deep-research doctor effort fast fewer-permission-prompts \
    focus goal heapdump init insights keybindings-help list-agents loop mcp model output-style \
    plugin-authoring recap reload-plugins reload-skills rename run run-skill-generator \
    security-review simplify team-onboarding update-config usage verify workflow-authoring \
    workflow-launch-exec";

/// Gives each row the name in its frontmatter, if that is usable and free.
pub(super) fn rename(rows: &mut [Row<NamedSkill>]) {
    let loading = rows.iter().filter(|row| row.may_load());
    let mut taken: HashSet<Arc<str>> = loading.map(|row| row.listed_as.clone()).collect();
    for row in rows.iter_mut().filter(|row| !row.item.found.is_unread_folder()) {
        if let Some(wanted) = wanted_name(&row.item).filter(|wanted| *wanted != row.item.name) {
            let listed = row.item.found.prefixed(&wanted);
            let obstacle = if !is_usable(&wanted) {
                Some("has a space or an angle bracket")
            } else if BUILT_IN.split(' ').any(|name| name == &*listed) {
                Some("belongs to Claude Code")
            } else if row.may_load() && !taken.insert(listed) {
                Some("belongs to another skill")
            } else {
                None
            };
            match obstacle {
                None => row.rename(wanted),
                Some(obstacle) => {
                    let message = say!(
                        "The name {} in its frontmatter {}, so the folder's name is used.",
                        Label::new(&wanted),
                        obstacle
                    );
                    row.warnings.push(Note::new(Code::NameNotUsed, message));
                }
            }
        }
        // The frontmatter of an unread file may have a usable name.
        if !is_usable(&row.item.name) && row.item.found.file.unread.is_none() {
            let reason =
                say!("Claude Code does not list a name with a space or an angle bracket in it.");
            let fix = say!("Rename {}.", row.item.found.location);
            row.apply(Err(Verdict::new(State::Invalid, Code::InvalidName, reason).fix(fix)));
        }
    }
}

/// The name that the frontmatter asks for, without the plugin's prefix.
fn wanted_name(skill: &NamedSkill) -> Option<Arc<str>> {
    let name = skill.frontmatter.name()?;
    let Some(prefix) = &skill.found.prefix else {
        return (skill.found.kind == SkillKind::Skill).then_some(name);
    };
    let name =
        name.strip_prefix(&**prefix).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&name);
    // A command in a subfolder keeps the folder in front of its name.
    Some(match skill.found.path_name.rsplit_once(':') {
        Some((folder, _)) => format!("{folder}:{name}").into(),
        None => name.into(),
    })
}

fn is_usable(name: &str) -> bool {
    !name.is_empty() && !name.contains(|it: char| it.is_whitespace() || it == '<' || it == '>')
}
