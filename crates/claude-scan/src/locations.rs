//! The ways into the file system. A root is opened here and nowhere else, and only for the home,
//! a system folder, a project or its parents, or a folder that the person's own settings name.

use std::path::{Path, PathBuf};

use claude_model::Location;
use safe_fs::{Refusal, Root};

use crate::Machine;

/// An open folder, and the path by which a client knows it.
#[derive(Clone)]
pub(crate) struct Folder {
    pub(crate) root: Root,
    pub(crate) path: PathBuf,
}

impl Folder {
    pub(crate) fn enter(&self, path: impl AsRef<Path>) -> Result<Self, Refusal> {
        Ok(Self { root: self.root.enter(&path)?, path: self.join(path) })
    }

    /// Whether anything, a dangling link included, stands at `path`.
    pub(crate) fn has(&self, path: impl AsRef<Path>) -> bool {
        self.root.kind(path) != Err(Refusal::Absent)
    }

    /// Joins without the `./` and the trailing slash that manifests write.
    pub(crate) fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        let mut joined = PathBuf::with_capacity(
            self.path.as_os_str().len() + 1 + path.as_ref().as_os_str().len(),
        );
        joined.push(&self.path);
        joined.extend(path.as_ref().components().filter(|it| *it != std::path::Component::CurDir));
        joined
    }
}

/// The roots that every part of a scan starts from.
pub(crate) struct Locations {
    pub(crate) home: Result<Folder, Refusal>,
    allowed: Vec<Root>,
    /// The home as it was given, and as it really is.
    spellings: [String; 2],
}

impl Locations {
    pub(crate) fn open(machine: &Machine) -> Self {
        let allowed: Vec<_> = machine.allow_links_into.iter().flat_map(|it| ambient(it)).collect();
        let home = ambient(&machine.home)
            .map(|root| Folder { root: root.widen(&allowed), path: machine.home.clone() });
        let real = home.as_ref().map_or(machine.home.as_path(), |home| home.root.real_path());
        let spellings = [machine.home.as_path(), real].map(|it| it.to_string_lossy().into_owned());
        Self { home, allowed, spellings }
    }

    pub(crate) fn locate(&self, path: &Path) -> Location {
        Location::new(
            &path.to_str().map_or_else(|| path.to_string_lossy(), Into::into),
            &self.spellings,
        )
    }

    pub(crate) fn is_home(&self, real: &Path) -> bool {
        self.home.as_ref().is_ok_and(|home| home.root.real_path() == real)
    }

    /// A folder that is a root of its own: links below it stay in it.
    pub(crate) fn open_root(&self, path: &Path) -> Result<Folder, Refusal> {
        Ok(Folder { root: ambient(path)?.widen(&self.allowed), path: path.into() })
    }

    /// A folder that a variable or the registry names. Its files may also be links into the home.
    pub(crate) fn open_named(&self, path: &Path) -> Result<Folder, Refusal> {
        let mut folder = self.open_root(path)?;
        if let Ok(home) = &self.home {
            folder.root = folder.root.widen(std::slice::from_ref(&home.root));
        }
        Ok(folder)
    }

    /// `folder` as a root of its own.
    pub(crate) fn confine(&self, folder: Folder) -> Result<Folder, Refusal> {
        Ok(Folder { root: folder.root.narrow("")?.widen(&self.allowed), path: folder.path })
    }
}

/// Where the folder at `path` really is, or `None` if there is no folder that can be opened.
pub fn existing_folder(path: &Path) -> Option<PathBuf> {
    ambient(path).ok().map(|root| root.real_path().into())
}

#[expect(clippy::disallowed_methods, reason = "the scanner's one way in")]
fn ambient(path: &Path) -> Result<Root, Refusal> {
    Root::open_ambient(path)
}
