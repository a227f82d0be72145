//! Asking what stands at a path. Nothing is opened, so no root is needed.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use crate::launch::may_run;
use crate::resolve::real_path;

/// What stands at a path, with links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Nothing, or a link to nothing.
    Absent,
    /// A folder.
    Folder,
    /// A file that somebody may run.
    Program,
    /// Any other file.
    File,
    /// The operating system did not say.
    Unknown,
}

/// Asks what stands at `path`.
pub fn presence_ambient(path: &Path) -> Presence {
    match path.metadata() {
        Ok(found) if found.is_dir() => Presence::Folder,
        Ok(found) if found.is_file() && may_run(&found) => Presence::Program,
        Ok(_) => Presence::File,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Presence::Absent
        }
        Err(_) => Presence::Unknown,
    }
}

/// Where a link points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkTarget {
    /// The path at which it ends, which may not exist.
    pub path: PathBuf,
    /// What stands there.
    pub presence: Presence,
    /// For a relative link to nothing in a linked folder: what exists where the link would point
    /// if that folder were no link.
    pub meant: Option<PathBuf>,
}

/// Where `path` ends, or else where the link to nothing on the way to it points.
pub fn link_target_ambient(path: &Path) -> Option<LinkTarget> {
    if let Ok(real) = real_path(path) {
        return Some(LinkTarget { presence: presence_ambient(&real), path: real, meant: None });
    }
    let (link, written) = path.ancestors().find_map(|it| Some((it, it.read_link().ok()?)))?;
    let folder = link.parent()?;
    let path = without_dots(&real_path(folder).ok()?.join(&written));
    let meant = Some(without_dots(&folder.join(&written))).filter(|meant| meant.exists());
    Some(LinkTarget { presence: presence_ambient(&path), path, meant })
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
