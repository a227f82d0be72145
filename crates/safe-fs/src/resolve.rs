//! Turning a path into a handle.
//!
//! cap-std alone refuses an absolute link whose target is inside, and `../home/file`; both are
//! ordinary in dotfiles. So a link is resolved with the process's own authority, but only as a
//! hint: the hint picks a bound, and the open through that bound's handle is what enforces.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;

use crate::root::Anchor;
use crate::{Refusal, Root};

impl Root {
    /// One step at a time, so that the real path is known and a dangling link is told from nothing.
    pub(crate) fn resolve_folder(&self, path: &Path) -> Result<Arc<Anchor>, Refusal> {
        if path.as_os_str().is_empty() {
            return Ok(self.here.clone());
        }
        let path = if path.is_absolute() {
            path.strip_prefix(&self.here.real).unwrap_or(path)
        } else {
            path
        };
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return self.follow_to_folder(&self.here.real.join(path));
        }
        let mut here = self.here.clone();
        for part in path.components().filter(|part| *part != Component::CurDir) {
            let real = here.real.join(part);
            here = match step(&here.dir, part.as_os_str()) {
                Ok((dir, is_listable)) => Anchor::new(dir, real, is_listable),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(Refusal::Absent);
                }
                Err(error) => match here.dir.symlink_metadata(part)? {
                    found if found.is_symlink() => self.follow_to_folder(&real)?,
                    found if found.is_dir() => return Err(error.into()),
                    _ => return Err(Refusal::Absent),
                },
            };
        }
        Ok(here)
    }

    /// The bound that holds `real`, and the way from that bound to it.
    pub(crate) fn bound_of<'a>(&self, real: &'a Path) -> Result<(Arc<Anchor>, &'a Path), Refusal> {
        let open = self.bounds.iter().find(|bound| real.starts_with(&bound.real)).cloned();
        let bound = open.or_else(|| Some(self.find_bound.as_ref()?(real)?.here));
        let bound = bound.ok_or(Refusal::LeavesRoot)?;
        let rest = real.strip_prefix(&bound.real).map_err(|_| Refusal::LeavesRoot)?;
        Ok((bound, if rest.as_os_str().is_empty() { Path::new(".") } else { rest }))
    }

    fn follow_to_folder(&self, path: &Path) -> Result<Arc<Anchor>, Refusal> {
        let real = self.without_links(path)?;
        if !real.is_dir() {
            return Err(Refusal::Absent);
        }
        let (bound, rest) = self.bound_of(&real)?;
        let dir = bound.dir.open_dir_nofollow(rest)?;
        Ok(Anchor::new(dir, real, false))
    }
}

/// Opens the folder `name` without following a link, and says whether the handle can be listed.
/// Most folders are entered in order to be listed, so on Linux that is tried first.
fn step(dir: &Dir, name: &OsStr) -> io::Result<(Dir, bool)> {
    #[cfg(target_os = "linux")]
    {
        use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt};
        use cap_std::fs::{OpenOptions, OpenOptionsExt};

        let only_folders = rustix::fs::OFlags::DIRECTORY.bits().cast_signed();
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).custom_flags(only_folders);
        match dir.open_with(name, &options) {
            // A folder may let one pass through without letting one list it.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
            opened => return opened.map(|it| (Dir::from_std_file(it.into_std()), true)),
        }
    }
    dir.open_dir_nofollow(name).map(|dir| (dir, false))
}

/// `path` without links, in the spelling that clients use for it.
pub(crate) fn real_path(path: &Path) -> Result<PathBuf, Refusal> {
    match dunce::canonicalize(path) {
        Ok(real) => Ok(real),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(error.into()),
        Err(_) if path.is_symlink() => Err(Refusal::BrokenLink),
        Err(error) => Err(error.into()),
    }
}
