//! Which of several skills wins, and under which name each is listed.

use std::rc::Rc;

use claude_model::{Code, Label, Note, SkillKind, State, Verdict, say};
use foldhash::{HashMap, HashSet};

use crate::report::SkillRow;

/// The skills and commands that Claude Code 2.1.358 brings. A folder may take one of these
/// names; a `name` in frontmatter may not.
const BUILT_IN: &str = "agents auto-mode-setup autocompact batch claude-api clear code-review color \
    compact config context dataviz debug deep-research doctor effort fast fewer-permission-prompts \
    focus goal heapdump init insights keybindings-help list-agents loop mcp model output-style \
    plugin-authoring recap reload-plugins reload-skills rename run run-skill-generator \
    security-review simplify team-onboarding update-config usage verify workflow-authoring \
    workflow-launch-exec";

/// `rows` are strongest first. A clash is decided on the folder's name, before any renaming.
pub(crate) fn shadow(rows: &mut [SkillRow]) {
    let (mut by_file, mut by_slot) = (HashMap::default(), HashMap::default());
    for row in rows.iter_mut().filter(|row| row.verdict.is_active()) {
        let (file, slot) = (row.found.file.clone(), row.prefixed(&row.found.slot));
        let same_file = by_file.get(file.real.as_os_str()).filter(|_| row.prefix.is_none());
        if let Some(first) = same_file {
            let reason = say!("It is the same file as {}, which is listed.", first);
            row.verdict = Verdict::new(State::Shadowed, Code::SameFile, reason)
                .fix(say!("Remove one of the two ways to it."));
        } else if let Some(first) = by_slot.get(&slot) {
            let reason = say!("{} has the same name, and wins.", first);
            row.verdict = Verdict::new(State::Shadowed, Code::SameName, reason)
                .fix(say!("Rename this one, or remove the other."));
        } else {
            if row.prefix.is_none() {
                by_file.insert(file.real.clone().into_os_string(), row.found.path.clone());
            }
            by_slot.insert(slot, row.found.path.clone());
        }
    }
}

/// Gives each row the name in its frontmatter, if that is usable and free.
pub(crate) fn rename(rows: &mut [SkillRow]) {
    let loaded = rows.iter().filter(|row| row.verdict.is_active());
    let mut taken: HashSet<Rc<str>> = loaded.map(|row| row.prefixed(&row.found.slot)).collect();
    for row in rows {
        if let Some(wanted) = wanted_name(row).filter(|wanted| *wanted != row.found.slot) {
            let listed = row.prefixed(&wanted);
            let obstacle = if !is_usable(&wanted) {
                Some("has a space or an angle bracket")
            } else if BUILT_IN.split(' ').any(|name| name == &*listed) {
                Some("belongs to Claude Code")
            } else {
                (row.verdict.is_active() && !taken.insert(listed))
                    .then_some("belongs to another skill")
            };
            match obstacle {
                None => row.name = wanted,
                Some(obstacle) => row.warnings.push(Note::new(
                    Code::NameNotUsed,
                    say!(
                        "The name {} in its frontmatter {}, so the folder's name is used.",
                        Label::new(&wanted),
                        obstacle
                    ),
                )),
            }
        }
        if !is_usable(&row.name) {
            let reason =
                say!("Claude Code does not list a name with a space or an angle bracket in it.");
            row.settle(Some(
                Verdict::new(State::Invalid, Code::InvalidName, reason)
                    .fix(say!("Rename {}.", row.found.path)),
            ));
        }
    }
}

/// The name that the frontmatter asks for, without the plugin's prefix.
pub(crate) fn wanted_name(row: &SkillRow) -> Option<Rc<str>> {
    let name = row.found.file.for_claude().name.clone()?;
    let Some(prefix) = &row.prefix else {
        return (row.found.kind == SkillKind::Skill).then_some(name);
    };
    let name =
        name.strip_prefix(&**prefix).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&name);
    // A command in a subfolder keeps the folder in front of its name.
    Some(match row.found.slot.rsplit_once(':') {
        Some((folder, _)) => format!("{folder}:{name}").into(),
        None => name.into(),
    })
}

fn is_usable(name: &str) -> bool {
    !name.is_empty() && !name.contains(|it: char| it.is_whitespace() || it == '<' || it == '>')
}
