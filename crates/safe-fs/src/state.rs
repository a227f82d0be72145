//! Writing heads' own files. No other code can write one.

use std::io::{self, Write};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};

use crate::{Contents, Limit, Refusal, Root, resolve};

/// A folder of heads' own configuration or snapshots, with the right to replace a file in it.
#[derive(Debug)]
pub struct StateDir(Root);

/// A file that nobody else edits until this is dropped.
#[derive(Debug)]
pub struct Edit {
    folder: Root,
    name: std::path::PathBuf,
    _lock: std::fs::File,
}

impl StateDir {
    /// Opens `folder`, and creates it for its owner alone if need be. A file in it may be a link
    /// that ends in one of `others`.
    pub fn create_ambient(folder: &Path, others: &[Root]) -> Result<Self, Refusal> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(unwritable)?;
        Ok(Self(Root::open_ambient(folder)?.widen(others)))
    }

    /// Waits until no other edit of `name` is under way. A link is edited at its end, and stays.
    pub fn edit(&self, name: &str) -> Result<Edit, Refusal> {
        let mut real = self.0.real_path().join(name);
        if real.is_symlink() {
            real = resolve::real_path(&real)?;
        }
        let (Some(parent), Some(name)) = (real.parent(), real.file_name()) else {
            return Err(Refusal::NotRegular);
        };
        let folder = self.0.narrow(parent)?;
        let lock = lock_handle(&folder.here.dir).map_err(unwritable)?.into_std();
        lock.lock().map_err(unwritable)?;
        Ok(Edit { folder, name: name.into(), _lock: lock })
    }
}

impl Edit {
    /// What the file holds now; `None` if there is none yet.
    pub fn current(&self) -> Result<Option<Contents>, Refusal> {
        match self.folder.read(&self.name, Limit::CONFIG) {
            Err(Refusal::Absent) => Ok(None),
            read => read.map(Some),
        }
    }

    /// Puts `bytes` in the file's place, for its owner alone. A reader, even after a crash, sees
    /// all of the old file or all of the new. A file marked read-only is left as it is.
    pub fn replace(self, bytes: &[u8]) -> Result<(), Refusal> {
        let dir = &self.folder.here.dir;
        if dir.metadata(&self.name).is_ok_and(|found| found.permissions().readonly()) {
            return Err(Refusal::Unreadable(io::ErrorKind::PermissionDenied));
        }
        // Under the lock one temporary name is enough. The next edit removes any that is left.
        const DRAFT: &str = ".heads-draft";
        let _ = dir.remove_file(DRAFT);
        let written = dir.open_with(DRAFT, private().create_new(true)).and_then(|mut draft| {
            draft.write_all(bytes)?;
            draft.sync_all()?;
            drop(draft);
            rename(dir, DRAFT, &self.name)
        });
        if written.is_err() {
            let _ = dir.remove_file(DRAFT);
        }
        written.map_err(unwritable)
    }

    /// Removes the file.
    pub fn remove(self) -> Result<(), Refusal> {
        self.folder.here.dir.remove_file(&self.name).map_err(unwritable)
    }
}

/// Windows may refuse to replace a file while another process reads it, so there it tries again
/// for up to two seconds.
fn rename(dir: &Dir, from: &str, to: &Path) -> io::Result<()> {
    let retries = if cfg!(windows) { 40 } else { 0 };
    for _ in 0..retries {
        match dir.rename(from, dir, to) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
            outcome => return outcome,
        }
    }
    dir.rename(from, dir, to)
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// The folder is locked, since the file is replaced, and a lock file would litter dotfiles.
#[cfg(unix)]
fn lock_handle(dir: &Dir) -> io::Result<cap_std::fs::File> {
    dir.open(".")
}

/// Windows cannot lock a folder.
#[cfg(not(unix))]
fn lock_handle(dir: &Dir) -> io::Result<cap_std::fs::File> {
    dir.open_with(".heads-lock", private().create(true))
}

/// For a write, a missing folder is an error.
fn unwritable(error: io::Error) -> Refusal {
    Refusal::Unreadable(error.kind())
}
