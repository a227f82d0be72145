//! Reads the scripts that a server or a hook names. An entry in a project or a plugin is untrusted,
//! so it can make heads read only files inside that project or plugin.

use std::path::{Path, PathBuf};

use claude_model::{Quoted, Scope, SkipCode, Skipped, say};
use safe_fs::{Limit, Refusal};

use super::disk::Disk;
use super::folder::Folder;
use super::owned::name_of;
use super::workspace::Workspace;
use crate::facts::{Content, Entry, OwnedFile, OwnedFiles, Script};

/// Where the scripts of one entry may lie.
enum Bound<'a> {
    /// The user or the administrator wrote the entry.
    Anywhere,
    Plugin(&'a Path),
    Project(&'a Path),
}

impl Disk {
    /// Those of `scripts` that exist. `plugin` is the folder of the plugin that brings the entry.
    pub(crate) fn read_scripts(
        &self,
        scripts: &[Script],
        entry: &Entry,
        plugin: Option<&Path>,
        at: Option<&Workspace>,
    ) -> OwnedFiles {
        let existing = || scripts.iter().filter(|script| script.exists);
        if !self.opens_scripts || existing().next().is_none() {
            return OwnedFiles::default();
        }
        // No client loads an item from a script.
        let (disk, bound) = (self.for_no_client(), bound_of(entry, plugin, at));
        let read = |script: &Script| {
            let path = &script.path;
            // Name the script relative to the plugin's folder. That folder is named after the
            // plugin's version, and an update must not look like a renamed script.
            let name = match bound {
                Some(Bound::Plugin(folder)) => path.strip_prefix(folder).ok().map(name_of),
                _ => None,
            };
            let name = name.unwrap_or_else(|| disk.locate(path).into());
            let file = disk.read_script(path, bound.as_ref());
            if !file.real.as_os_str().is_empty() {
                let place = || (path.clone(), entry.provenance.within.clone());
                disk.note_reader(&file.real, entry.provenance.source.client, place);
            }
            OwnedFile { name, ..file }
        };
        existing().map(read).collect()
    }

    fn read_script(&self, path: &Path, bound: Option<&Bound<'_>>) -> OwnedFile {
        let unread = OwnedFile::new(String::new(), Content::Unread);
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return unread };
        if safe_fs::is_credential_store(path) {
            return OwnedFile { content: Content::NotKept, ..unread };
        }
        let found = self.activity.during(|| {
            let root = match bound.ok_or(Refusal::LeavesRoot)? {
                Bound::Anywhere => self.open_named(parent)?,
                Bound::Plugin(folder) | Bound::Project(folder) => {
                    self.open_root(folder)?.enter(parent)?
                }
            };
            Ok((safe_fs::Entry { name: name.into(), kind: root.kind(name)? }, root))
        });
        match found {
            Ok((entry, root)) => {
                let folder = Folder::new(PathBuf::from(parent), Ok(root));
                return self.owned_file(&folder, &entry, Limit::PROGRAM).0;
            }
            Err(Refusal::LeavesRoot) => {
                let reason = say!(
                    "A project or a plugin runs this script, which lies outside it. To have it \
                     read, pass `--allow-links-into {}`.",
                    Quoted(&self.locate(&self.real_folder(parent).unwrap_or(parent.into())))
                );
                self.note(Skipped::new(self.locate(path), SkipCode::LinkLeaves, reason).into());
            }
            Err(refusal) => drop(self.refuse(path, refusal, Limit::PROGRAM)),
        }
        unread
    }
}

/// `None` if the entry is of a project or a plugin whose folder is not known.
fn bound_of<'a>(
    entry: &'a Entry,
    plugin: Option<&'a Path>,
    at: Option<&'a Workspace>,
) -> Option<Bound<'a>> {
    match entry.provenance.source.scope {
        Scope::User | Scope::Managed => Some(Bound::Anywhere),
        // Claude Code keeps the user's own servers for one project in its state file.
        Scope::Local if entry.file.location.as_str().ends_with(".claude.json") => {
            Some(Bound::Anywhere)
        }
        Scope::Local | Scope::Project => {
            let at = at?;
            // If the repository is the home, as with dotfiles, do not let the project read the
            // whole home.
            let repository = at.git_root.as_ref().filter(|dir| !dir.is_home);
            Some(Bound::Project(repository.unwrap_or(&at.here).folder.real_path()?))
        }
        Scope::Extension => entry.file.real.parent().map(Bound::Plugin),
        _ => plugin.map(Bound::Plugin),
    }
}
