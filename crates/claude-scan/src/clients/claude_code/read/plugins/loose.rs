//! Plugins that come from no marketplace: folders that a variable names, those among skills, and
//! those of a claude.ai account.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use claude_model::Label;
use indexmap::IndexSet;

use super::contents::{self, Declarations, MANIFEST};
use super::records::plugins_folder;
use crate::clients::claude_code::facts::{AccountFiles, Origin, PLUGIN_DIRS, Plugin};
use crate::clients::claude_code::read::formats::JSON;
use crate::clients::claude_code::settings::Settings;
use crate::facts::Offer;
use crate::format::Node;
use crate::read::{Disk, Folder, ProjectDir};

/// What Claude Code writes in place of a marketplace's name.
const BY_VARIABLE: &str = "inline";
const AMONG_SKILLS: &str = "skills-dir";
const SYNCED: &str = "synced";

/// A folder with one of these is a plugin, even without a manifest.
const PARTS: [&str; 7] =
    [".claude-plugin", ".mcp.json", "SKILL.md", "agents", "commands", "hooks", "skills"];

pub(super) fn is_origin(marketplace: &str) -> bool {
    [BY_VARIABLE, AMONG_SKILLS, SYNCED].contains(&marketplace)
}

pub(super) fn named_by_variable(disk: &Disk, settings: &Settings<'_>) -> Vec<Plugin> {
    let list = folders_in(disk, settings, PLUGIN_DIRS);
    let mut folders = Vec::new();
    for folder in list {
        let is_plugin = PARTS.iter().any(|part| disk.has(&folder, part));
        let before = folders.len();
        if !is_plugin {
            match disk.list_folders(&folder) {
                Ok(inner) => folders.extend(inner.filter(|inner| disk.has(inner, MANIFEST))),
                Err(unread) => folders.push(Folder::not_read(folder.path.clone(), unread)),
            }
        }
        if folders.len() == before {
            folders.push(folder);
        }
    }
    folders.iter().map(|folder| read(disk, settings, folder, Origin::Variable)).collect()
}

/// The folders that a variable lists. A value in settings replaces the environment's.
pub(super) fn folders_in(disk: &Disk, settings: &Settings<'_>, variable: &str) -> Vec<Folder> {
    let machine = disk.machine();
    let list = match settings.own_variable(variable) {
        Ok(Some((value, _))) => value.text().map(PathBuf::from),
        _ => machine.folder_from(variable),
    };
    let list = list.unwrap_or_default();
    let paths = std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty());
    paths.map(|path| disk.root(&machine.expand_home(&path))).filter(Folder::exists).collect()
}

/// Those in `plugins/synced/<account>/<name>`, and those that only one of `ids` tells of.
pub(super) fn synced(disk: &Disk, settings: &Settings<'_>, ids: &IndexSet<&str>) -> Vec<Plugin> {
    let top = disk.enter(&plugins_folder(disk, &settings.account.folder), SYNCED);
    let mut plugins = Vec::new();
    for account in disk.subfolders(&disk.confine(top)) {
        if disk.has(&account, MANIFEST) {
            plugins.push(read(disk, settings, &account, Origin::Synced));
            continue;
        }
        for folder in disk.subfolders(&account) {
            if PARTS.iter().any(|part| disk.has(&folder, part)) {
                plugins.push(read(disk, settings, &folder, Origin::Synced));
            }
        }
    }
    for &id in ids.iter().filter(|id| id.rsplit_once('@').is_some_and(|it| it.1 == SYNCED)) {
        if !plugins.iter().any(|plugin| *plugin.id == *id) {
            plugins.push(Plugin {
                id: id.into(),
                origin: Origin::Synced,
                location: settings.account.plugin_records.location.clone(),
                version: None,
                is_for_projects: false,
                contents: None,
            });
        }
    }
    plugins
}

/// The plugin that `dir` is, as `--plugin-dir` would load it.
pub(crate) fn in_working_folder(
    disk: &Disk,
    files: &AccountFiles,
    dir: &ProjectDir,
) -> Option<Plugin> {
    is_plugin(disk, dir)
        .then(|| read(disk, &Settings::new(files, None), &dir.folder, Origin::Variable))
}

/// A plugin that a reviewed folder offers. Its files are in `folder`.
pub(crate) fn offered(disk: &Disk, files: &AccountFiles, offer: &Offer, folder: &Folder) -> Plugin {
    let declarations = Declarations {
        entry: offer.entry.clone(),
        link_bound: offer.marketplace.clone(),
        ..Declarations::default()
    };
    let contents =
        contents::read(disk, &files.owner, &offer.id, &offer.name, folder, &declarations);
    Plugin {
        id: offer.id.clone(),
        origin: Origin::Variable,
        location: offer.location.clone(),
        version: contents.declared.text_of("version").map(Label::new),
        is_for_projects: false,
        contents: Some(Arc::new(contents)),
    }
}

pub(crate) fn is_plugin(disk: &Disk, dir: &ProjectDir) -> bool {
    dir.has(disk, MANIFEST)
}

/// `names` are the subfolders of the skills folder that have a `.claude-plugin`.
pub(super) fn among_skills(
    disk: &Disk,
    settings: &Settings<'_>,
    skills: &Folder,
    names: &[OsString],
) -> Vec<Plugin> {
    let folders = names.iter().map(|name| disk.enter(skills, name));
    let plugins = folders.filter(|folder| disk.has(folder, MANIFEST));
    plugins.map(|folder| read(disk, settings, &folder, Origin::SkillsFolder)).collect()
}

fn read(disk: &Disk, settings: &Settings<'_>, folder: &Folder, origin: Origin) -> Plugin {
    let manifest = disk.load(folder, MANIFEST, JSON);
    let text = |key| manifest.at(&[key]).ok().flatten().and_then(Node::text);
    let name = text("name").map_or_else(|| folder.name(), Arc::from);
    let is_among_skills = matches!(origin, Origin::SkillsFolder);
    let id = match origin {
        Origin::SkillsFolder => format!("{name}@{AMONG_SKILLS}"),
        Origin::Synced => format!("{name}@{SYNCED}"),
        _ => format!("{name}@{BY_VARIABLE}"),
    };
    let declarations = Declarations { is_also_a_skill: is_among_skills, ..Declarations::default() };
    let contents = contents::read(disk, &settings.account.owner, &id, &name, folder, &declarations);
    Plugin {
        id: id.into(),
        origin,
        location: disk.locate(&folder.path),
        version: text("version").map(Label::new),
        is_for_projects: settings.project.is_some(),
        contents: Some(Arc::new(contents)),
    }
}
