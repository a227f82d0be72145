//! Subagents: each `.md` file below an `agents` folder.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Holds, Provenance, Scope};

use super::skills::dirs;
use crate::facts::{ClientAccount, Entry, Skill, Unread};
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, Workspace};

const AGENTS: &str = ".claude/agents";

/// The subagents of the user's or the administrator's folder.
pub(super) fn in_folder(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let disk = &disk.looking_for(Holds::Subagents);
    below(SkillReader { disk, provenance }, &skills::open(disk, folder, "agents"))
}

/// Nearest first.
pub(super) fn in_project(disk: &Disk, owner: &ClientAccount, at: &Workspace) -> Vec<Entry> {
    let mut found = Vec::new();
    for dir in dirs(disk, at, AGENTS).filter(|dir| dir.may_have(disk, AGENTS)) {
        let provenance = &owner.at(Scope::Project, dir.within());
        let disk = &disk.looking_for(Holds::Subagents);
        let folder = skills::open_in_project(disk, dir, AGENTS);
        found.extend(below(SkillReader { disk, provenance }, &folder));
    }
    found
}

/// The subagents in the file or the folder at `path` in a plugin.
pub(super) fn in_plugin(reader: SkillReader<'_>, plugin: &Folder, path: &str) -> Vec<Entry> {
    let reader = SkillReader { disk: &reader.disk.looking_for(Holds::Subagents), ..reader };
    match path.strip_suffix(".md").and_then(|stem| stem.rsplit('/').next()) {
        Some(name) => reader
            .command(plugin, Path::new(path), name)
            .iter()
            .map(|it| entry(reader.disk, it))
            .collect(),
        None => below(reader, &reader.disk.enter(plugin, path)),
    }
}

/// The last file comes first, since of two with one name it wins.
fn below(reader: SkillReader<'_>, folder: &Folder) -> Vec<Entry> {
    skills::markdown_files(reader, folder).iter().rev().map(|it| entry(reader.disk, it)).collect()
}

/// The frontmatter, under the name that it gives. In a plugin the folders are part of the name.
fn entry(disk: &Disk, found: &Skill) -> Entry {
    let document = found.frontmatter_document();
    // Frontmatter that was not parsed may hold servers, which then have no row to say so.
    if let (None, Some(Unread(part))) = (&found.file.unread, &document.file.unread_part) {
        disk.skip(part.path.clone(), part.code, part.reason.clone());
    }
    let stem = found.path_name.rsplit(':').next().unwrap_or_default();
    let is_plugins = found.provenance.source.scope == Scope::Plugin;
    let folders = found.path_name.strip_suffix(stem).filter(|_| is_plugins).unwrap_or_default();
    let name = document.root.text_of("name").filter(|name| !name.is_empty()).unwrap_or(stem);
    document.entry(&format!("{folders}{name}"), document.root.clone(), &found.provenance)
}
