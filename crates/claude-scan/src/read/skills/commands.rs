//! A `commands` or `agents` folder: each `.md` file below it, named by its path.

use std::path::PathBuf;

use claude_model::{Holds, SkillKind};
use foldhash::HashSet;
use safe_fs::{Entry, Kind};

use super::file::SkillReader;
use crate::facts::Skill;
use crate::read::folder::Folder;

/// Each level holds a folder open, and nobody types a command with more colons.
const DEEPEST: usize = 16;

pub(crate) fn commands(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    let reader = SkillReader { disk: &reader.disk.looking_for(Holds::Skills), ..reader };
    let mut found = Vec::new();
    walk(reader, folder, true, &[], &mut HashSet::default(), &mut found);
    found
}

/// Like [`commands`], except that a `SKILL.md` is a file like any other.
pub(crate) fn markdown_files(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    let mut found = Vec::new();
    walk(reader, folder, false, &[], &mut HashSet::default(), &mut found);
    found
}

fn walk(
    reader: SkillReader<'_>,
    folder: &Folder,
    has_skills: bool,
    names: &[&str],
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<Skill>,
) {
    let disk = reader.disk;
    if folder.real_path().is_some_and(|real| !seen.insert(real.into())) {
        return;
    }
    if names.len() > DEEPEST && folder.exists() {
        disk.too_deep(&folder.path, DEEPEST);
        return;
    }
    let entries = disk.entries(folder).unwrap_or_else(|unread| {
        found.push(reader.unread(folder, &names.join(":"), SkillKind::Command, unread));
        Vec::new()
    });
    // A subfolder with a `SKILL.md` is one command, and its other files belong to that.
    let is_skill =
        |entry: &&Entry| entry.name.eq_ignore_ascii_case("SKILL.md") && !names.is_empty();
    let skill = entries.iter().find(is_skill).filter(|_| has_skills);
    if let Some(entry) = skill {
        found.extend(reader.command(folder, entry.name.as_ref(), &names.join(":")));
    }
    for entry in &entries {
        let name = entry.name.to_string_lossy();
        if let Some(stem) = name.strip_suffix(".md")
            && entry.kind != Kind::Folder
        {
            if skill.is_none() {
                let name = [names, &[stem]].concat().join(":");
                found.extend(reader.command(folder, entry.name.as_ref(), &name));
            }
        } else if entry.kind != Kind::File {
            let inner = disk.enter(folder, &entry.name);
            walk(reader, &inner, has_skills, &[names, &[&name]].concat(), seen, found);
        }
    }
}
