//! A root whose links are resolved without a look at anything outside it.
//!
//! Any other root asks the system where a link ends. The answer then depends on the computer: a
//! link that leaves the folder is broken on one, and leads to a dead network mount on another.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use crate::root::Anchor;
use crate::{Presence, Refusal, Root, resolve};

/// Linux follows no more links in one path.
const MOST_LINKS: usize = 40;

impl Root {
    /// The same folder, for which every absolute link, and every path that climbs above it, is
    /// [`Refusal::LeavesRoot`]. So it is for each root that is opened from this one.
    #[must_use]
    pub fn sealed(&self) -> Self {
        Self { seal: Some(self.here.clone()), ..self.clone() }
    }

    /// What stands at `path`, with links followed. It is unknown if the path leaves the bounds.
    pub fn presence(&self, path: &Path) -> Presence {
        let ask = || -> Result<_, Refusal> {
            let real = self.without_links(&self.here.real.join(path))?;
            let (bound, rest) = self.bound_of(&real)?;
            Ok(bound.dir.symlink_metadata(rest)?)
        };
        match ask() {
            Ok(found) if found.is_dir() => Presence::Folder,
            Ok(found) if found.is_file() && may_run(&found) => Presence::Program,
            Ok(_) => Presence::File,
            Err(Refusal::Absent | Refusal::BrokenLink) => Presence::Absent,
            Err(_) => Presence::Unknown,
        }
    }

    /// The text of the link at `path`, which is not followed.
    pub fn link_text(&self, path: &Path) -> Option<PathBuf> {
        let folder = self.resolve_folder(path.parent()?).ok()?;
        folder.dir.read_link_contents(path.file_name()?).ok()
    }

    /// Where the absolute `path` ends.
    pub(crate) fn without_links(&self, path: &Path) -> Result<PathBuf, Refusal> {
        match &self.seal {
            Some(seal) => resolve_inside(seal, path),
            None => resolve::real_path(path),
        }
    }
}

fn resolve_inside(seal: &Anchor, path: &Path) -> Result<PathBuf, Refusal> {
    // The names that are still to be taken, with the next one last.
    let mut names = Vec::new();
    push_names(&mut names, path.strip_prefix(&seal.real).map_err(|_| Refusal::LeavesRoot)?)?;
    let (mut real, mut links, mut ends_in_link) = (PathBuf::new(), 0, false);
    while let Some(name) = names.pop() {
        if name == ".." {
            real.pop().then_some(()).ok_or(Refusal::LeavesRoot)?;
            continue;
        }
        real.push(name);
        match seal.dir.symlink_metadata(&real).map_err(Refusal::from) {
            Ok(found) if found.is_symlink() => {
                links += 1;
                if links > MOST_LINKS {
                    return Err(Refusal::BrokenLink);
                }
                ends_in_link |= names.is_empty();
                push_names(&mut names, &seal.dir.read_link_contents(&real)?)?;
                real.pop();
            }
            Ok(_) => {}
            Err(Refusal::Absent) if ends_in_link => return Err(Refusal::BrokenLink),
            Err(refusal) => return Err(refusal),
        }
    }
    Ok(seal.real.components().chain(real.components()).collect())
}

fn push_names(names: &mut Vec<OsString>, path: &Path) -> Result<(), Refusal> {
    for part in path.components().rev() {
        match part {
            Component::Prefix(_) | Component::RootDir => return Err(Refusal::LeavesRoot),
            Component::CurDir => {}
            _ => names.push(part.as_os_str().into()),
        }
    }
    Ok(())
}

#[cfg(unix)]
fn may_run(file: &cap_std::fs::Metadata) -> bool {
    cap_std::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn may_run(_: &cap_std::fs::Metadata) -> bool {
    true
}
