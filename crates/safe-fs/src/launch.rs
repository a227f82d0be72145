//! What starting a program needs from the file system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::{Kind, Refusal, Root};

/// The type of the entry `name` in `folder`, for a caller that must not read it.
pub fn kind_ambient(folder: &Path, name: &str) -> Result<Kind, Refusal> {
    Root::open_ambient(folder)?.kind(name)
}

/// The program `name` in the folders of `search_path`, which has the form of `PATH`.
///
/// Relative folders are passed over: they would let a cloned project supply its own `claude`.
pub fn find_program_ambient(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    const ENDINGS: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    std::env::split_paths(search_path)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| ENDINGS.iter().map(move |end| folder.join(format!("{name}{end}"))))
        .find(|path| path.metadata().is_ok_and(|found| found.is_file() && may_run(&found)))
}

#[cfg(unix)]
pub(crate) fn may_run(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
pub(crate) fn may_run(_: &std::fs::Metadata) -> bool {
    true
}

/// A new, empty folder for its owner alone. It is removed, with what is in it, when dropped.
#[derive(Debug)]
pub struct Scratch {
    real: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    /// Makes one in `parent`, or else in the system's folder for temporary files.
    pub fn create_ambient(parent: Option<&Path>) -> Result<Self, Refusal> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("heads-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = parent.map_or_else(|| builder.tempdir(), |parent| builder.tempdir_in(parent));
        let folder = folder.map_err(|error| Refusal::Unreadable(error.kind()))?;
        Ok(Self { real: crate::resolve::real_path(folder.path())?, _folder: folder })
    }

    /// Writes a file in it, and gives that file's path.
    pub fn write(&self, name: &'static str, text: &str) -> Result<PathBuf, Refusal> {
        let path = self.real.join(name);
        std::fs::write(&path, text).map_err(|error| Refusal::Unreadable(error.kind()))?;
        Ok(path)
    }

    /// Makes a symbolic link in it to each file of `folder` whose name `is_wanted`.
    #[cfg(unix)]
    pub fn link_files_ambient(
        &self,
        folder: &Path,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Refusal> {
        let root = Root::open_ambient(folder)?;
        for entry in root.entries()?.iter().filter(|it| it.name.to_str().is_some_and(&is_wanted)) {
            let (target, link) = (root.real_path().join(&entry.name), self.real.join(&entry.name));
            std::os::unix::fs::symlink(target, link)
                .map_err(|error| Refusal::Unreadable(error.kind()))?;
        }
        Ok(())
    }

    /// Where it is, without links.
    pub fn path(&self) -> &Path {
        &self.real
    }
}
