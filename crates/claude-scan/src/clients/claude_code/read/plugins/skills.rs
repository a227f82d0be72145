//! A plugin's skills and commands, from its default folders and the paths that it declares.

use std::path::{Component, Path};

use claude_model::SkillKind;
use foldhash::HashSet;

use crate::facts::{Document, Layout, Skill};
use crate::format::Node;
use crate::read::skills::{self, SkillReader};
use crate::read::{Folder, Reach};

/// What says where a plugin's skills are.
pub(super) struct Declarers<'a> {
    pub(super) manifest: Option<&'a Document>,
    /// The marketplace's entry.
    pub(super) entry: Option<&'a Document>,
    /// Whether the plugin's folder is the marketplace's own, which several entries may share.
    pub(super) is_marketplace_root: bool,
    /// Whether a `SKILL.md` at its top is already listed as a plain skill.
    pub(super) is_also_a_skill: bool,
}

pub(super) fn read(reader: SkillReader<'_>, plugin: &Folder, by: &Declarers<'_>) -> Vec<Skill> {
    let mut found = skills_of(reader, plugin, by);
    if by.is_also_a_skill {
        found.retain(|skill| skill.file.real.parent() != plugin.real_path());
    }
    // Of two ways to one skill, the one that is no link counts.
    let is_direct = |skill: &Skill| {
        skill.file.real.parent().is_some_and(|folder| folder.ends_with(&*skill.path_name))
    };
    if !found.iter().all(is_direct) {
        let direct: HashSet<_> =
            found.iter().filter(|it| is_direct(it)).map(|it| it.file.real.clone()).collect();
        found.retain(|skill| is_direct(skill) || !direct.contains(&skill.file.real));
    }
    for skill in &mut found {
        let name =
            skill.path_name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        skill.path_name = name.into();
    }
    // The manifest's commands replace the folder; the entry's are added to it.
    if by.manifest.is_none_or(|manifest| manifest.root.get("commands").is_none()) {
        found.extend(commands_at(reader, plugin, "commands"));
    }
    for declarer in [by.manifest, by.entry].into_iter().flatten() {
        found.extend(declared_commands(reader, plugin, declarer));
    }
    let mut seen = HashSet::default();
    found.retain(|skill| seen.insert((skill.location.clone(), skill.path_name.clone())));
    found
}

/// The manifest's paths replace `workflows/`.
pub(super) fn workflows(
    reader: SkillReader<'_>,
    plugin: &Folder,
    by: &Declarers<'_>,
) -> Vec<Skill> {
    let mut declared = paths(by.manifest, "workflows");
    if declared.is_empty() {
        declared.push("workflows");
    }
    let at = |path: &str| match path.ends_with(".js") {
        true => Vec::from_iter(reader.workflow(plugin, path)),
        false => reader.workflows(&reader.enter(plugin, path)),
    };
    declared.into_iter().flat_map(at).collect()
}

fn skills_of(reader: SkillReader<'_>, plugin: &Folder, by: &Declarers<'_>) -> Vec<Skill> {
    let mut declared = paths(by.manifest, "skills");
    let of_entry = paths(by.entry, "skills");
    // Entries that share the marketplace's own folder each pick their skills from it.
    let picks = by.is_marketplace_root && !of_entry.is_empty();
    declared.extend(of_entry);

    let mut found = if picks { Vec::new() } else { skills_at(reader, plugin, "skills") };
    if declared.is_empty() && !reader.disk.has(plugin, "skills") {
        found.extend(reader.skill(plugin));
    }
    for path in declared {
        found.extend(skills_at(reader, plugin, path));
        if let Some(disk) = &reader.disk.beyond_clients(Reach::Mistakes)
            && let Some(skill) = listed_as_file(SkillReader { disk, ..reader }, plugin, path)
            && found.iter().all(|other| other.file.real != skill.file.real)
        {
            found.push(skill);
        }
    }
    found
}

fn listed_as_file(reader: SkillReader<'_>, plugin: &Folder, path: &str) -> Option<Skill> {
    let stem = path.strip_suffix("/SKILL.md").or(path.strip_suffix(".md"))?;
    let file = reader.command(plugin, Path::new(path), stem.rsplit('/').next()?)?;
    Some(Skill { kind: SkillKind::Skill, layout: Layout::ListedAsFile, ..file })
}

/// A folder with a `SKILL.md` is one skill, which hides any folders beside that file.
fn skills_at(reader: SkillReader<'_>, plugin: &Folder, path: &str) -> Vec<Skill> {
    let folder = reader.enter(plugin, path);
    match reader.skill(&folder) {
        Some(skill) => vec![skill],
        None => skills::one_level(reader, &folder).skills,
    }
}

fn declared_commands(reader: SkillReader<'_>, plugin: &Folder, declarer: &Document) -> Vec<Skill> {
    let mut found = Vec::new();
    for (name, command) in declarer.root.fields_of("commands") {
        if let Some(path) = command.text_of("source") {
            if !leaves_plugin(path) {
                found.extend(reader.command(plugin, Path::new(path), name));
            }
        } else if let Some(text) = command.text_of("description").or(command.text_of("content")) {
            found.push(reader.inline_command(&declarer.file.location, name, text));
        }
    }
    for path in paths(Some(declarer), "commands") {
        found.extend(commands_at(reader, plugin, path));
    }
    found
}

fn commands_at(reader: SkillReader<'_>, plugin: &Folder, path: &str) -> Vec<Skill> {
    match path.strip_suffix(".md").and_then(|stem| stem.rsplit('/').next()) {
        Some(name) => Vec::from_iter(reader.command(plugin, Path::new(path), name)),
        None => skills::commands(reader, &reader.enter(plugin, path)),
    }
}

pub(super) fn paths<'a>(declarer: Option<&'a Document>, key: &str) -> Vec<&'a str> {
    let items = declarer.and_then(|it| it.root.get(key)).into_iter().flat_map(Node::one_or_many);
    items.filter_map(Node::text).filter(|path| !leaves_plugin(path)).collect()
}

/// Claude Code passes over such a path.
pub(super) fn leaves_plugin(path: &str) -> bool {
    let mut depth = 0_usize;
    for part in Path::new(path).components() {
        match part {
            Component::Normal(_) => depth += 1,
            Component::CurDir => {}
            Component::ParentDir if depth > 0 => depth -= 1,
            _ => return true,
        }
    }
    false
}
