//! The files in and below a folder, by their paths, for a search for secrets to pick from.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use claude_model::{SkipCode, say};
use safe_fs::{Entry, Kind, Limit};

use super::by_pattern;
use super::disk::Disk;
use super::folder::Folder;
use super::owned::name_of;

/// The listing stops here, so that it ends soon in any tree.
const MOST_FOLDERS: usize = 50_000;

pub(crate) struct Tree<'a> {
    disk: &'a Disk,
    top: &'a Folder,
    /// By their names as git would write them: the regular files, and the folders that could not
    /// be listed. Such a folder is written down only if it is picked.
    files: BTreeMap<String, (PathBuf, Kind)>,
}

impl<'a> Tree<'a> {
    /// No link is followed, and only the folders whose names pass `is_entered` are listed.
    pub(crate) fn list(disk: &'a Disk, top: &'a Folder, is_entered: fn(&str) -> bool) -> Self {
        let quiet = &Disk { notes_skips: false, ..disk.clone() };
        let (mut files, mut queue) = (BTreeMap::new(), VecDeque::from([PathBuf::new()]));
        for _ in 0..MOST_FOLDERS {
            let Some(path) = queue.pop_front() else { break };
            let Ok(entries) = quiet.entries(&quiet.enter(top, &path)) else {
                files.insert(name_of(&path), (path, Kind::Folder));
                continue;
            };
            if is_cache_or_hidden_checkout(&path, &entries) {
                continue;
            }
            for entry in entries {
                let inner = path.join(&entry.name);
                let name = name_of(&inner);
                if entry.kind == Kind::File {
                    files.insert(name, (inner, Kind::File));
                } else if entry.kind == Kind::Folder && is_entered(&name) {
                    queue.push_back(inner);
                }
            }
        }
        if !queue.is_empty() {
            let reason = say!("Only its first {} subfolders were searched.", MOST_FOLDERS);
            disk.skip(disk.locate(&top.path), SkipCode::TooMany, reason);
        }
        Self { disk, top, files }
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    /// The file's bytes. It does not count as searched, and a refusal is not written down.
    pub(crate) fn peek(&self, name: &str) -> Option<Vec<u8>> {
        let (root, (path, _)) = (self.top.root.as_ref().ok()?, self.files.get(name)?);
        let contents = self.disk.activity.during(|| root.read(path, by_pattern::limit_for(name)));
        Some(contents.ok()?.into_bytes())
    }

    /// Searches the file, or writes down why it cannot.
    pub(crate) fn search(&self, name: &str) {
        let (disk, Some((path, kind))) = (self.disk, self.files.get(name)) else { return };
        let (Some(above), Some(last)) = (path.parent(), path.file_name()) else { return };
        let folder = &disk.enter(self.top, above);
        if *kind == Kind::Folder {
            let _ = disk.entries(&disk.enter(folder, last));
        } else if by_pattern::limit_for(name) == Limit::STATE {
            by_pattern::read(disk, folder, last.as_ref());
        } else {
            disk.owned_file(folder, &Entry { name: last.into(), kind: *kind }, Limit::CONFIG);
        }
    }
}

/// Build tools tag their caches, and other tools keep their clones in hidden folders.
fn is_cache_or_hidden_checkout(path: &Path, entries: &[Entry]) -> bool {
    let has = |name: &str| entries.iter().any(|entry| entry.name == name);
    let is_hidden = path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    (has("CACHEDIR.TAG") && !path.as_os_str().is_empty()) || (is_hidden && has(".git"))
}
