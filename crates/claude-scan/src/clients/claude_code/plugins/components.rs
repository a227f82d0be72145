//! A plugin's skills and commands, from its default folders and the paths that it declares.

use std::path::Path;
use std::rc::Rc;

use claude_model::{Code, SkillKind, State, Verdict, say};
use foldhash::HashSet;

use super::contents::{Listing, leaves};
use crate::files::{Document, Files};
use crate::format::Node;
use crate::locations::Folder;
use crate::skills::{self, Found, SkillFile};

pub(super) fn read(
    files: &Files<'_>,
    plugin: &Folder,
    manifest: Option<&Document>,
    listing: &Listing,
) -> Vec<Found> {
    if !files.reads_skills() {
        return Vec::new();
    }
    let entry = listing.recorded.as_ref().or(listing.entry.as_ref());
    let mut found = skills_of(files, plugin, manifest, entry, listing);
    // Of two ways to one skill, the one that is no link counts.
    let is_direct =
        |it: &Found| it.file.real.parent().is_some_and(|folder| folder.ends_with(&*it.slot));
    let direct: HashSet<_> =
        found.iter().filter(|it| is_direct(it)).map(|it| it.file.real.clone()).collect();
    found.retain(|it| is_direct(it) || !direct.contains(&it.file.real));
    for skill in &mut found {
        skill.slot =
            skill.slot.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-").into();
    }
    // The manifest's commands replace the folder; the entry's are added to it.
    if manifest.is_none_or(|manifest| manifest.root.get("commands").is_none()) {
        found.extend(commands_at(files, plugin, "commands"));
    }
    found.extend(
        [manifest, entry].into_iter().flatten().flat_map(|it| declared_commands(files, plugin, it)),
    );

    let mut seen = HashSet::default();
    found.retain(|it| seen.insert((it.path.clone(), it.slot.clone())));
    let bound = listing.bound.as_deref().unwrap_or(plugin.root.real_path());
    let is_inside =
        |it: &Found| it.file.real.starts_with(bound) || it.file.real.as_os_str().is_empty();
    let outside = || {
        let reason =
            say!("It is a link that leaves the plugin, which Claude Code does not follow.");
        Verdict::new(State::Ignored, Code::WrongLayout, reason)
            .fix(say!("Copy it into the plugin."))
    };
    found.into_iter().map(|it| if is_inside(&it) { it } else { it.misplaced(outside()) }).collect()
}

fn skills_of(
    files: &Files<'_>,
    plugin: &Folder,
    manifest: Option<&Document>,
    entry: Option<&Document>,
    listing: &Listing,
) -> Vec<Found> {
    let declared: Vec<_> = paths(manifest, "skills").chain(paths(entry, "skills")).collect();
    // Where several entries share the marketplace's own folder, each picks its skills from it.
    let source = listing.entry.as_ref().and_then(|entry| entry.root.text_of("source"));
    let picks = matches!(source, Some("./" | ".")) && paths(entry, "skills").next().is_some();
    let mut found = if picks { Vec::new() } else { skills_at(files, plugin, "skills") };
    if declared.is_empty() && !listing.skips_root_skill && !plugin.has("skills") {
        found.extend(single(files, plugin));
    }
    found.extend(declared.into_iter().flat_map(|path| skills_at(files, plugin, path)));
    found
}

/// A folder with a `SKILL.md` is one skill, which hides any folders beside that file.
fn skills_at(files: &Files<'_>, plugin: &Folder, path: &str) -> Vec<Found> {
    let Some(folder) = files.enter(plugin, path) else { return Vec::new() };
    single(files, &folder)
        .map_or_else(|| skills::shelf(files, &folder).skills.clone(), |skill| vec![skill])
}

fn single(files: &Files<'_>, folder: &Folder) -> Option<Found> {
    folder
        .has("SKILL.md")
        .then(|| skills::skill(files, folder, &files.entries(folder), "SKILL.md".as_ref()))?
}

fn declared_commands(files: &Files<'_>, plugin: &Folder, declarer: &Document) -> Vec<Found> {
    let by_name = declarer.root.fields_of("commands").filter_map(|(name, command)| {
        match command.text_of("source") {
            Some(path) => {
                (!leaves(path)).then(|| skills::command(files, plugin, Path::new(path), name))?
            }
            None => Some(Found {
                slot: name.into(),
                path: declarer.file.location.clone(),
                kind: SkillKind::Command,
                file: Rc::new(SkillFile::inline(
                    command.text_of("description").or(command.text_of("content"))?,
                )),
                misplaced: None,
            }),
        }
    });
    by_name
        .chain(paths(Some(declarer), "commands").flat_map(|path| commands_at(files, plugin, path)))
        .collect()
}

fn commands_at(files: &Files<'_>, plugin: &Folder, path: &str) -> Vec<Found> {
    match path.strip_suffix(".md").and_then(|stem| stem.rsplit('/').next()) {
        Some(name) => Vec::from_iter(skills::command(files, plugin, Path::new(path), name)),
        None => files
            .enter(plugin, path)
            .map(|folder| skills::commands(files, &folder))
            .unwrap_or_default(),
    }
}

fn paths<'a>(declarer: Option<&'a Document>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let items = declarer.and_then(|it| it.root.get(key)).into_iter().flat_map(Node::one_or_many);
    items.filter_map(Node::text).filter(|path| !leaves(path))
}
