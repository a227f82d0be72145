//! A folder of skills, one level deep: `<name>/SKILL.md`.

use std::ffi::OsString;

use claude_model::{Holds, Location, SkillKind};
use safe_fs::{Entry, Kind};

use super::file::SkillReader;
use crate::facts::{Layout, Skill};
use crate::read::disk::Reach;
use crate::read::folder::Folder;

/// How far below a skills folder a misplaced skill is looked for.
const DEEPEST_MISPLACED: usize = 3;

#[derive(Default)]
pub(crate) struct SkillsDir {
    pub(crate) skills: Vec<Skill>,
    /// The subfolders that have a `.claude-plugin`.
    pub(crate) plugins: Vec<OsString>,
}

pub(crate) fn one_level(reader: SkillReader<'_>, folder: &Folder) -> SkillsDir {
    let mut found = SkillsDir::default();
    let entries = reader.disk.looking_for(Holds::Skills).entries(folder).unwrap_or_else(|unread| {
        found.skills.push(reader.unread(folder, "", SkillKind::Skill, unread));
        Vec::new()
    });
    for entry in entries {
        let (skills, is_plugin) = read_entry(reader, folder, &entry);
        found.skills.extend(skills);
        if is_plugin {
            found.plugins.push(entry.name);
        }
    }
    found
}

/// Like [`one_level`], for a client that also takes a `SKILL.md` in the folder itself.
pub(crate) fn top_and_one_level(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    let mut skills = one_level(reader, folder).skills;
    skills.retain(|it| !(&*it.path_name == "SKILL" && matches!(it.layout, Layout::LooseFile(_))));
    skills.extend(reader.skill(folder));
    skills
}

/// The skills at one entry of the folder, and whether that entry is a plugin.
fn read_entry(reader: SkillReader<'_>, folder: &Folder, entry: &Entry) -> (Vec<Skill>, bool) {
    if let Some(skill) = reader.cached(folder, &entry.name) {
        let is_plugin = skill.file.is_in_plugin_root;
        return (vec![skill], is_plugin);
    }
    let disk = &reader.disk.looking_for_skill(&entry.name.to_string_lossy());
    let reader = SkillReader { disk, ..reader };
    let inner = disk.enter(folder, &entry.name);
    let entries = match disk.entries(&inner) {
        Ok(entries) => entries,
        Err(why) => {
            return (vec![reader.unread(&inner, &inner.name(), SkillKind::Skill, why)], false);
        }
    };
    let is_plugin = entries.iter().any(|entry| entry.name == ".claude-plugin");
    let mut skills = Vec::from_iter(reader.skill_from(&inner, &entries, "SKILL.md".as_ref()));
    if skills.is_empty()
        && !is_plugin
        && let Some(disk) = &disk.beyond_clients(Reach::Mistakes)
    {
        let reader = SkillReader { disk, ..reader };
        skills.extend(loose_file(reader, folder, entry));
        misplaced(reader, &inner, &disk.locate(&folder.path), 1, &mut skills);
        if skills.is_empty() {
            skills.extend(reader.without_file(&inner));
        }
    }
    (skills, is_plugin)
}

fn loose_file(reader: SkillReader<'_>, folder: &Folder, entry: &Entry) -> Option<Skill> {
    let stem = entry.name.to_str()?.strip_suffix(".md").filter(|_| entry.kind != Kind::Folder)?;
    let layout = Layout::LooseFile(reader.disk.locate(&folder.path));
    let command = reader.command(folder, entry.name.as_ref(), stem)?;
    Some(Skill { kind: SkillKind::Skill, layout, ..command })
}

/// Finds misplaced skills in and below `folder`. `right` is the skills folder in which they belong,
/// and `folder` is `depth` levels below it.
fn misplaced(
    reader: SkillReader<'_>,
    folder: &Folder,
    right: &Location,
    depth: usize,
    found: &mut Vec<Skill>,
) {
    let entries = reader.disk.entries(folder).unwrap_or_default();
    let folder_name = folder.name().to_lowercase();
    let is_meant_as_skill = |entry: &&Entry| {
        let name = entry.name.to_string_lossy().to_lowercase();
        name.strip_suffix(".md").is_some_and(|stem| {
            ["skill", "skills", "skill.md", &folder_name].contains(&stem)
                || (stem == "readme" && entries.len() == 1)
        })
    };
    if let Some(entry) = entries.iter().find(is_meant_as_skill) {
        let layout = if depth == 1 { Layout::OtherFileName } else { Layout::TooDeep };
        let disk = &reader.disk.looking_for_skill(&folder.name());
        let skill = SkillReader { disk, ..reader }.skill_from(folder, &entries, &entry.name);
        found.extend(skill.map(|skill| Skill { layout: layout(right.clone()), ..skill }));
    } else if depth < DEEPEST_MISPLACED {
        for entry in entries.iter().filter(|entry| entry.kind == Kind::Folder) {
            misplaced(reader, &reader.disk.enter(folder, &entry.name), right, depth + 1, found);
        }
    }
}
