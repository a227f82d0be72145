//! An account's `plugins` folder: its records of marketplaces and installs.

use std::path::{Component, Path};

use foldhash::HashMap;

use crate::clients::claude_code::facts::PluginRecords;
use crate::clients::claude_code::read::formats::JSON;
use crate::facts::AccountFolder;
use crate::format::Node;
use crate::read::{Disk, Folder};

pub(crate) fn records(disk: &Disk, account: &AccountFolder) -> PluginRecords {
    let folder = plugins_folder(disk, account);
    let installs = disk.load(&folder, "installed_plugins.json", JSON);
    let mut by_project = HashMap::<_, Vec<_>>::default();
    for (id, records) in installs.fields_at(&["plugins"]) {
        for project in records.one_or_many().iter().filter_map(project_of) {
            by_project.entry(project.into()).or_default().push(id.into());
        }
    }
    PluginRecords {
        location: disk.locate(&folder.path),
        marketplaces: disk.load(&folder, "known_marketplaces.json", JSON),
        installs,
        by_project,
    }
}

pub(super) fn plugins_folder(disk: &Disk, account: &AccountFolder) -> Folder {
    match disk.machine().folder_from("CLAUDE_CODE_PLUGIN_CACHE_DIR") {
        Some(path) => disk.named(&path),
        None => disk.enter(&disk.account(account), "plugins"),
    }
}

/// Opens a folder that the records name. One in the `plugins` folder must stay in there; any other
/// was chosen by the user, and is a root of its own.
pub(super) fn open_recorded(disk: &Disk, plugins: &Folder, path: &str) -> Folder {
    let path = disk.machine().expand_home(Path::new(path));
    let mut spellings = [Some(plugins.path.as_path()), plugins.real_path()].into_iter().flatten();
    if let Some(rest) = spellings.find_map(|folder| path.strip_prefix(folder).ok()) {
        return disk.enter(plugins, rest);
    }
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if path.is_absolute() && !(climbs && plugins.exists()) {
        return disk.root(&path);
    }
    disk.enter(plugins, &path)
}

/// The one project for which an install was made.
pub(super) fn project_of(record: &Node) -> Option<&Path> {
    let is_scoped = matches!(record.text_of("scope"), Some("project" | "local"));
    is_scoped.then(|| Path::new(record.text_of("projectPath").unwrap_or_default()))
}
