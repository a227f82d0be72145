use std::ffi::OsString;
use std::io;
use std::path::Path;

use cap_std::fs::{Dir, FileType};

use crate::root::Anchor;
use crate::{Limit, Refusal, Root};

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name, without the folder.
    pub name: OsString,
    /// What it is. A link is not followed to find out.
    pub kind: Kind,
}

/// The type of an entry in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, socket or device.
    Other,
}

impl Root {
    /// The folder's entries, sorted by name.
    pub fn entries(&self) -> Result<Vec<Entry>, Refusal> {
        let mut entries = list(&self.here)?;
        if entries.len() > Limit::ENTRIES {
            return Err(Refusal::TooMany);
        }
        // Some file systems leave the type out of a listing.
        for entry in entries.iter_mut().filter(|entry| entry.kind == Kind::Other) {
            entry.kind = self.kind(&entry.name).unwrap_or(Kind::Other);
        }
        entries.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        Ok(entries)
    }

    /// The type of the entry at `path`, without opening it.
    pub fn kind(&self, path: impl AsRef<Path>) -> Result<Kind, Refusal> {
        let path = path.as_ref();
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return self.resolve_folder(path).map(|_| Kind::Folder);
        };
        Ok(Kind::at(&self.resolve_folder(parent)?.dir, name)?)
    }
}

/// At most one entry more than the limit. cap-std opens a folder twice more to list it, and a
/// scan lists two for each skill, so on Linux the handle is read directly.
#[cfg(target_os = "linux")]
fn list(folder: &Anchor) -> io::Result<Vec<Entry>> {
    use std::os::fd::AsFd;
    use std::os::unix::ffi::OsStringExt;
    use std::sync::atomic::Ordering;

    use rustix::fs::{FileType, Mode, OFlags, RawDir};

    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let mut buffer = [std::mem::MaybeUninit::uninit(); 8192];
    let reopened = match folder.is_listable.swap(false, Ordering::Relaxed) {
        true => None,
        false => Some(rustix::fs::openat(&folder.dir, c".", flags, Mode::empty())?),
    };
    let mut listing =
        RawDir::new(reopened.as_ref().map_or(folder.dir.as_fd(), AsFd::as_fd), &mut buffer);
    let mut entries = Vec::new();
    while let Some(entry) = listing.next().filter(|_| entries.len() <= Limit::ENTRIES) {
        let entry = entry?;
        let kind = match entry.file_type() {
            FileType::RegularFile => Kind::File,
            FileType::Directory => Kind::Folder,
            FileType::Symlink => Kind::Link,
            _ => Kind::Other,
        };
        let name = entry.file_name().to_bytes();
        if !matches!(name, b"." | b"..") {
            entries.push(Entry { name: OsString::from_vec(name.into()), kind });
        }
    }
    Ok(entries)
}

/// At most one entry more than the limit.
#[cfg(not(target_os = "linux"))]
fn list(folder: &Anchor) -> io::Result<Vec<Entry>> {
    let entry = |found: cap_std::fs::DirEntry| {
        Ok(Entry { name: found.file_name(), kind: Kind::of(found.file_type()?) })
    };
    folder.dir.entries()?.take(Limit::ENTRIES + 1).map(|found| entry(found?)).collect()
}

impl Kind {
    pub(crate) fn at(dir: &Dir, path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::of(dir.symlink_metadata(path)?.file_type()))
    }

    fn of(file_type: FileType) -> Self {
        if file_type.is_file() {
            Self::File
        } else if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_symlink() {
            Self::Link
        } else {
            Self::Other
        }
    }
}
