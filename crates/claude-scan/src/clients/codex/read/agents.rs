//! Codex's subagents: each `.toml` file below an `agents` folder.

use std::sync::Arc;

use claude_model::{Provenance, SkipCode, say};

use super::config::TOML;
use crate::facts::Entry;
use crate::read::{Disk, Folder};

/// Each level holds folders open.
const DEEPEST: usize = 4;

/// Those in the `agents` folder of `folder`, each under the name that it gives.
pub(super) fn in_folder(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut seen = Vec::new();
    let mut folders = vec![(disk.enter(folder, "agents"), 0)];
    while let Some((folder, depth)) = folders.pop() {
        let Some(real) = folder.real_path().map(ToOwned::to_owned) else { continue };
        if seen.contains(&real) {
            continue;
        }
        seen.push(real);
        if depth > DEEPEST {
            let reason = say!("It is more than {} folders deep, and was not searched.", DEEPEST);
            disk.skip(disk.locate(&folder.path), SkipCode::TooMany, reason);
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
        folders.extend(disk.subfolders(&folder).map(|inner| (inner, depth + 1)));
    }
    found
}
