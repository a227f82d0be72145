//! What starting a program needs from the file system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::Refusal;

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
fn may_run(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn may_run(_: &std::fs::Metadata) -> bool {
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

    /// Where it is, without links.
    pub fn path(&self) -> &Path {
        &self.real
    }
}

/// What Linux shows everybody of a process. Its arguments and variables are not read.
#[cfg(target_os = "linux")]
#[derive(Debug)]
pub struct ListedProcess {
    /// Its number.
    pub id: i32,
    /// The line of `/proc/ID/stat`.
    pub stat: String,
    /// Its working folder, if the process is this user's.
    pub folder: Option<PathBuf>,
}

/// The processes that exist now, so that a caller can find those that it is responsible for.
#[cfg(target_os = "linux")]
pub fn list_processes_ambient() -> Vec<ListedProcess> {
    let listed = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = String::from_utf8_lossy(&std::fs::read(entry.path().join("stat")).ok()?).into();
        Some(ListedProcess { id, stat, folder: entry.path().join("cwd").read_link().ok() })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(listed).collect()
}
