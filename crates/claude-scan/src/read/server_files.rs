//! Finds files that define servers but have no standard name, such as those for `--mcp-config`.
//! heads can only tell what such a file is by reading it. So an unreadable file is ignored, and a
//! file without servers does not count as searched.

use std::path::Path;

use safe_fs::{Entry, Kind, Limit};

use super::disk::Disk;
use super::folder::Folder;
use crate::secrets;

/// The hidden folders in which people keep such files. Most others hold a tool's caches and history.
const HIDDEN_FOLDERS: [&str; 5] = [".ci", ".circleci", ".config", ".devcontainer", ".github"];

/// In a scan for secrets, searches the files with servers that are directly in `folder`.
pub(crate) fn in_folder(disk: &Disk, folder: &Folder) {
    if let (Some(_), Ok(root)) = (&disk.searched, &folder.root) {
        among(disk, folder, &disk.activity.during(|| root.entries()).unwrap_or_default());
    }
}

/// Like [`in_folder`], for a folder whose `entries` are known. No link is followed.
pub(super) fn among(disk: &Disk, folder: &Folder, entries: &[Entry]) {
    let (Some(_), Ok(root)) = (&disk.searched, &folder.root) else { return };
    // The folders inside an account's hold its chat history.
    let mut accounts = disk.shared.skill_folders.accounts.iter();
    if accounts.any(|it| folder.path.parent().is_some_and(|above| above.starts_with(&it.path))) {
        return;
    }
    for entry in entries {
        let name = Path::new(&entry.name);
        if entry.kind == Kind::Folder && HIDDEN_FOLDERS.iter().any(|it| entry.name == *it) {
            in_folder(disk, &Disk { notes_skips: false, ..disk.clone() }.enter(folder, name));
        } else if entry.kind == Kind::File
            // No client loads such a file by itself, so a review reads it only if its name contains
            // `mcp`.
            && (disk.shared.seal.is_none() || name.to_string_lossy().contains("mcp"))
            && secrets::may_define_servers(&folder.join(name))
            && !safe_fs::is_credential_store(name)
            && !disk.has_searched(&root.real_path().join(name))
            && let Ok(contents) = disk.activity.during(|| root.read_entry(entry, Limit::CONFIG))
            && disk.spend(contents.bytes().len())
            && secrets::defines_servers(name, contents.bytes())
        {
            // Reading the file through `disk` also searches it for secrets.
            let _ = disk.read(folder, name, Limit::CONFIG);
        }
    }
}
