use std::ffi::OsString;
use std::path::Path;

use cap_std::fs::FileType;

use crate::{Limit, Refusal, Root};

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name, without the folder.
    pub name: OsString,
    /// What it is. A link is not followed to find out.
    pub kind: Kind,
}

/// What a name in a folder stands for.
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
        let mut entries = Vec::new();
        for entry in self.here.dir.entries()? {
            if entries.len() == Limit::ENTRIES {
                return Err(Refusal::TooMany);
            }
            let entry = entry?;
            let name = entry.file_name();
            // Some file systems leave the type out of a listing.
            let kind = match Kind::of(entry.file_type()?) {
                Kind::Other => self.kind(&name).unwrap_or(Kind::Other),
                kind => kind,
            };
            entries.push(Entry { name, kind });
        }
        entries.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        Ok(entries)
    }

    /// What stands at `path`, without opening it.
    pub fn kind(&self, path: impl AsRef<Path>) -> Result<Kind, Refusal> {
        let path = path.as_ref();
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return self.resolve_folder(path).map(|_| Kind::Folder);
        };
        Ok(Kind::of(self.resolve_folder(parent)?.dir.symlink_metadata(name)?.file_type()))
    }
}

impl Kind {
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
