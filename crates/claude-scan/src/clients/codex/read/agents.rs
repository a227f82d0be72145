//! Codex's subagents: each `.toml` file below an `agents` folder.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Holds, Provenance};

use super::config::TOML;
use crate::facts::Entry;
use crate::read::{Disk, Folder};

const DEEPEST: usize = 4;

/// Those in the `agents` folder of `folder`, each under the name that it gives.
pub(super) fn in_folder(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let disk = &disk.looking_for(Holds::Subagents);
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
