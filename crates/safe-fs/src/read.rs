use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, Metadata, OpenOptions};

use crate::root::Anchor;
use crate::{Entry, Kind, Limit, Refusal, Root};

/// The bytes of a file. They may hold secrets, so `Debug` prints only their number.
pub struct Contents {
    bytes: Vec<u8>,
    real: PathBuf,
    readable_by_others: bool,
    is_executable: bool,
}

impl Root {
    /// Reads a regular file that ends within the bounds. A pipe is refused before it is opened.
    pub fn read(&self, path: impl AsRef<Path>, limit: Limit) -> Result<Contents, Refusal> {
        let path = path.as_ref();
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Refusal::NotRegular);
        };
        let folder = self.resolve_folder(parent)?;
        self.read_in(&folder, name, Kind::at(&folder.dir, name)?, limit)
    }

    /// Like [`Self::read`], for one of this folder's [`entries`](Self::entries).
    pub fn read_entry(&self, entry: &Entry, limit: Limit) -> Result<Contents, Refusal> {
        self.read_in(&self.here, &entry.name, entry.kind, limit)
    }

    fn read_in(
        &self,
        folder: &Anchor,
        name: &OsStr,
        kind: Kind,
        limit: Limit,
    ) -> Result<Contents, Refusal> {
        let path = folder.real.join(name);
        if kind != Kind::Link {
            return read_regular(&folder.dir, name.as_ref(), kind, path, limit);
        }
        let real = self.without_links(&path)?;
        let (bound, rest) = self.bound_of(&real)?;
        read_regular(&bound.dir, rest, Kind::at(&bound.dir, rest)?, real.clone(), limit)
    }

    /// At most `length` bytes from `start` on, of a regular file that is no link. It is for git's
    /// packs, which are too large to read whole.
    pub fn read_part(&self, path: &Path, start: u64, length: usize) -> Result<Vec<u8>, Refusal> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(Refusal::NotRegular)?;
        if crate::is_credential_store(path) {
            return Err(Refusal::Forbidden);
        }
        let (mut file, _) = open_regular(&self.resolve_folder(parent)?.dir, name.as_ref())?;
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        file.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn read_regular(
    dir: &Dir,
    path: &Path,
    kind: Kind,
    real: PathBuf,
    limit: Limit,
) -> Result<Contents, Refusal> {
    if kind != Kind::File {
        return Err(Refusal::NotRegular);
    }
    if !limit.admits(&real) {
        return Err(Refusal::Forbidden);
    }
    let (file, opened) = open_regular(dir, path)?;
    if opened.len() > limit.bytes() {
        return Err(Refusal::TooLarge);
    }
    let bytes = read_to_end(file, opened.len(), limit)?;
    let mode = mode(&opened);
    Ok(Contents {
        bytes,
        real,
        readable_by_others: mode & 0o044 != 0,
        is_executable: mode & 0o111 != 0,
    })
}

fn open_regular(dir: &Dir, path: &Path) -> Result<(File, Metadata), Refusal> {
    // The file may have been swapped since it was looked at: never follow, never block, look again.
    let file = dir
        .open_with(path, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?;
    let opened = file.metadata()?;
    if !opened.is_file() {
        return Err(Refusal::NotRegular);
    }
    Ok((file, opened))
}

/// Asks for one byte more than expected, so that a single call both reads and sees the end.
fn read_to_end(mut file: impl Read, expected: u64, limit: Limit) -> Result<Vec<u8>, Refusal> {
    let expected = usize::try_from(expected).map_err(|_| Refusal::TooLarge)?;
    let mut bytes = vec![0; expected + 1];
    let got = file.read(&mut bytes)?;
    bytes.truncate(got);
    if got != expected {
        file.take((limit.bytes() + 1).saturating_sub(got as u64)).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > limit.bytes() { Err(Refusal::TooLarge) } else { Ok(bytes) }
}

#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    cap_std::fs::MetadataExt::mode(metadata)
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> u32 {
    0
}

impl Contents {
    /// The file's bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's bytes, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Where the file really is. It may be a link's target.
    pub fn real_path(&self) -> &Path {
        &self.real
    }

    /// Whether the file's mode lets its group or anyone read it. Always false on Windows.
    pub fn readable_by_others(&self) -> bool {
        self.readable_by_others
    }

    /// Whether the file's mode lets somebody run it. Always false on Windows.
    pub fn is_executable(&self) -> bool {
        self.is_executable
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Contents({} bytes)", self.bytes.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_that_changed_size_is_read_whole_or_refused() {
        assert_eq!(read_to_end(&b"grown"[..], 2, Limit::SKILL).unwrap(), b"grown");
        assert_eq!(read_to_end(&b"cut"[..], 9, Limit::SKILL).unwrap(), b"cut");
        assert_eq!(read_to_end(std::io::repeat(0), 2, Limit::SKILL), Err(Refusal::TooLarge));
    }
}
