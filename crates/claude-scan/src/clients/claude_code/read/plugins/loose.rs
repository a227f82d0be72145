//! Plugins that come from no marketplace: folders that a variable names, and those among skills.

use std::ffi::OsString;
use std::sync::Arc;

use claude_model::Label;

use super::contents::{self, Declarations, MANIFEST};
use crate::clients::claude_code::facts::{Origin, Plugin};
use crate::clients::claude_code::read::formats::JSON;
use crate::clients::claude_code::settings::Settings;
use crate::format::Node;
use crate::read::{Disk, Folder};

/// What Claude Code writes in place of a marketplace's name.
const BY_VARIABLE: &str = "inline";
const AMONG_SKILLS: &str = "skills-dir";

pub(super) fn is_origin(marketplace: &str) -> bool {
    marketplace == BY_VARIABLE || marketplace == AMONG_SKILLS
}

pub(super) fn named_by_variable(disk: &Disk, settings: &Settings<'_>) -> Vec<Plugin> {
    let machine = disk.machine();
    let list = machine.folder_from("CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let mut plugins = Vec::new();
    for path in std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()) {
        let folder = disk.root(&machine.expand_home(&path));
        if folder.exists() {
            plugins.push(read(disk, settings, &folder, Origin::Variable));
        }
    }
    plugins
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
    let id = format!("{name}@{}", if is_among_skills { AMONG_SKILLS } else { BY_VARIABLE });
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
