//! Codex's subagents: each `.toml` file below an `agents` folder, and those that `[agents]` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Holds, Provenance};

use super::config::TOML;
use crate::facts::{Document, Entry, Loaded};
use crate::read::{Disk, Folder};

const DEEPEST: usize = 4;

/// The subagents of `folder`, an account's folder or a project's `.codex`.
pub(super) fn in_folder(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let config = disk.for_no_client().load(folder, "config.toml", TOML);
    let disk = &disk.looking_for(Holds::Subagents);
    let mut found =
        config.valid().map(|it| declared(disk, folder, it, provenance)).unwrap_or_default();
    let mut others = below(disk, folder, provenance);
    others.retain(|other| found.iter().all(|it| it.file.real != other.file.real));
    found.append(&mut others);
    found
}

/// `[agents.x]` gives its name to the file that its `config_file` names. If that file is not there,
/// the table stands for the subagent.
fn declared(
    disk: &Disk,
    folder: &Folder,
    config: &Document,
    provenance: &Arc<Provenance>,
) -> Vec<Entry> {
    let mut found = Vec::new();
    for (name, role) in config.root.fields_of("agents") {
        let Some(path) = role.text_of("config_file") else { continue };
        let path = disk.machine().expand_home(Path::new(path));
        match disk.load(folder, path.strip_prefix(&folder.path).unwrap_or(&path), TOML) {
            Loaded::Absent => {
                let line = config.root.line_at(&["agents", name]);
                found.push(config.entry_on(line, name, role.clone(), provenance));
            }
            loaded => found
                .extend(loaded.document().map(|it| it.entry(name, it.root.clone(), provenance))),
        }
    }
    found
}

/// Those in the `agents` folder of `folder`, each under the name that it gives.
fn below(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut seen = Vec::new();
    let mut paths = vec![(PathBuf::from("agents"), 0)];
    while let Some((path, depth)) = paths.pop() {
        let folder = disk.enter(folder, &path);
        let Some(real) = folder.real_path().map(ToOwned::to_owned) else { continue };
        if seen.contains(&real) {
            continue;
        }
        seen.push(real);
        if depth > DEEPEST {
            disk.too_deep(&folder.path, DEEPEST);
            continue;
        }
        for name in disk.names(&folder) {
            if let Some(stem) = name.strip_suffix(".toml")
                && let Some(document) = disk.load(&folder, &name, TOML).document()
            {
                let name = document.root.text_of("name").unwrap_or(stem);
                found.push(document.entry(name, document.root.clone(), provenance));
            }
        }
        paths.extend(disk.subfolders(&folder).map(|inner| (path.join(&*inner.name()), depth + 1)));
    }
    found
}
