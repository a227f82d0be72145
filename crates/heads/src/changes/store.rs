//! The key and the snapshots on disk: `key`, and `snapshots/NUMBER-NAME.json`.
//!
//! A snapshot's file is written once and never changed. Its number is higher than any before it.

use std::io;
use std::path::{Path, PathBuf};

use claude_model::{Label, Location, Sentence, say};
use claude_scan::{DigestKey, Machine};
use safe_fs::{Limit, Refusal, Root};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::record::Record;
use crate::{Error, ErrorKind};

/// The format of the key's file and of a snapshot's.
const VERSION: u64 = 1;
const KEY: &str = "key";
const SNAPSHOTS: &str = "snapshots";
/// A snapshot that was given no name is called this and its number.
const UNNAMED: &str = "auto-";
/// How many unnamed snapshots are kept. Older ones are removed.
const MOST_UNNAMED: usize = 20;
/// The limit on named snapshots. They are never removed automatically, so a new name beyond the
/// limit is refused.
const MOST_NAMED: usize = 50;
const LONGEST_NAME: usize = 64;

pub(super) struct Store<'a> {
    machine: &'a Machine,
    folder: PathBuf,
}

/// A snapshot's file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    number: u64,
    pub(super) name: Label,
}

/// What saving a snapshot did.
pub(super) struct Saved {
    pub(super) name: Label,
    pub(super) path: Location,
    pub(super) replaced: bool,
    pub(super) removed: Vec<Label>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct KeyFile {
    version: u64,
    key: String,
}

#[derive(Serialize, Deserialize)]
struct SnapshotFile<'a> {
    version: u64,
    /// The digest of an empty input. It identifies the key, so that a wrong key can be told from a
    /// damaged file.
    key_id: &'a str,
    /// A digest of `record`, as it is written.
    checksum: &'a str,
    #[serde(borrow)]
    record: &'a RawValue,
}

impl<'a> Store<'a> {
    pub(super) fn new(machine: &'a Machine) -> Self {
        let moved = machine.folder_from("XDG_STATE_HOME").filter(|folder| folder.is_absolute());
        let state = moved.unwrap_or_else(|| machine.home.join(".local").join("state"));
        Self { machine, folder: state.join("heads") }
    }

    /// The newest snapshot, or the one of that name.
    pub(super) fn find(&self, name: Option<&str>) -> Result<Entry, Error> {
        let mut entries = self.entries()?;
        let is_wanted = |entry: &Entry| name.is_none_or(|name| entry.name.as_str() == name);
        if let Some(index) = entries.iter().rposition(is_wanted) {
            return Ok(entries.swap_remove(index));
        }
        let names: Vec<_> = entries.iter().rev().map(|entry| &entry.name).collect();
        let message = if names.is_empty() {
            let folder = self.machine.locate(&self.folder);
            say!("there is no snapshot in {} yet; take one with `heads snapshot`", folder)
        } else {
            say!("there is no snapshot of that name; from the newest, they are {}", names)
        };
        Err(Error::new(ErrorKind::NoSuchSnapshot, message))
    }

    pub(super) fn open(&self, entry: &Entry, key: &DigestKey) -> Result<Record, Error> {
        let path = self.snapshots().join(entry.file_name());
        let bytes = read(&path).map_err(|refusal| self.unreadable(&path, refusal))?;
        let advice = "Remove it, or name another snapshot";
        let damaged = || self.fault(&path, say!("is damaged or was edited. {}", advice));
        let file = serde_json::from_slice::<SnapshotFile<'_>>(&bytes).ok();
        let Some(file) = file.filter(|file| file.version == VERSION) else {
            return Err(self.newer(&path, &bytes).unwrap_or_else(damaged));
        };
        if file.key_id != key_id(key) {
            let key = self.machine.locate(&self.folder.join(KEY));
            let fault = say!("was taken with another key than {}. {}", key, advice);
            return Err(self.fault(&path, fault));
        }
        if file.checksum != checksum(key, file.record) {
            return Err(damaged());
        }
        let mut record: Record = serde_json::from_str(file.record.get()).map_err(|_| damaged())?;
        record.withhold_secrets();
        Ok(record)
    }

    pub(super) fn key(&self) -> Result<DigestKey, Error> {
        let path = self.folder.join(KEY);
        let snapshots = self.machine.locate(&self.snapshots());
        let advice = say!("Restore it, or start again by removing {}", snapshots);
        let bytes = read(&path).map_err(|refusal| match refusal {
            Refusal::Absent => {
                self.fault(&path, say!("is missing, and the snapshots need that key. {}", advice))
            }
            refusal => self.unreadable(&path, refusal),
        })?;
        let file = serde_json::from_slice::<KeyFile>(&bytes).ok();
        let file = file.filter(|file| file.version == VERSION);
        let key = file.and_then(|file| hex::FromHex::from_hex(file.key).ok());
        key.map(DigestKey::new).ok_or_else(|| {
            let damaged = || self.fault(&path, say!("is damaged. {} and the key", advice));
            self.newer(&path, &bytes).unwrap_or_else(damaged)
        })
    }

    /// Loads the key, or creates it if it is missing and there are no snapshots. Existing snapshots
    /// would be unusable with a new key.
    pub(super) fn key_or_new(&self) -> Result<DigestKey, Error> {
        let path = self.folder.join(KEY);
        let edit = self.edit(&self.folder, KEY)?;
        if matches!(read(&path), Err(Refusal::Absent)) && self.entries()?.is_empty() {
            let file = KeyFile { version: VERSION, key: hex::encode(random_bytes()?) };
            edit.replace(&json(&file)?).map_err(|refusal| self.unwritable(&path, refusal))?;
        }
        self.key()
    }

    /// Saves `record` as a new snapshot. An older snapshot is replaced or removed only if it can be
    /// opened. If a snapshot called `name` exists, `may_replace` can refuse to have it replaced.
    pub(super) fn save(
        &self,
        name: Option<Label>,
        record: &Record,
        key: &DigestKey,
        may_replace: impl Fn(&Label, Record) -> Result<(), Error>,
    ) -> Result<Saved, Error> {
        // This lock keeps two runs from taking the same number.
        let _lock = self.edit(&self.folder, KEY)?;
        let entries = self.entries()?;
        let number = entries.last().map_or(1, |last| last.number.saturating_add(1));
        let (unnamed, named): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.is_unnamed());
        let mut outdated = Vec::new();
        if let Some(name) = &name {
            // Some file systems ignore case, but the numbers keep the files apart.
            for entry in named.iter().filter(|entry| entry.name == *name) {
                may_replace(name, self.open(entry, key)?)?;
                outdated.push(*entry);
            }
            if outdated.is_empty() && named.len() >= MOST_NAMED {
                let fault = say!(
                    "holds {} named snapshots, which is the limit. Remove one, or use its name again",
                    MOST_NAMED
                );
                return Err(self.fault(&self.snapshots(), fault));
            }
        } else {
            let oldest = unnamed.into_iter().rev().skip(MOST_UNNAMED - 1);
            outdated.extend(oldest.filter(|entry| self.open(entry, key).is_ok()));
        }

        let replaced = name.is_some() && !outdated.is_empty();
        let name = name.unwrap_or_else(|| Label::new(&format!("{UNNAMED}{number}")));
        let entry = Entry { number, name };
        let path = self.snapshots().join(entry.file_name());
        let record = serde_json::value::to_raw_value(record).map_err(|_| not_encoded())?;
        let (key_id, checksum) = (&key_id(key), &checksum(key, &record));
        let bytes = json(&SnapshotFile { version: VERSION, key_id, checksum, record: &record })?;
        if bytes.len() as u64 > Limit::STATE.bytes() {
            let most = Limit::STATE.bytes() >> 20;
            return Err(self.fault(&path, say!("would be over the limit of {} MiB", most)));
        }
        let edit = self.edit(&self.snapshots(), &entry.file_name())?;
        edit.replace(&bytes).map_err(|refusal| self.unwritable(&path, refusal))?;

        // The new snapshot is saved, so an old one that cannot be removed is no failure.
        let mut removed = Vec::new();
        for old in outdated {
            let edit = self.edit(&self.snapshots(), &old.file_name());
            if edit.is_ok_and(|edit| edit.remove().is_ok()) && old.is_unnamed() {
                removed.push(old.name.clone());
            }
        }
        Ok(Saved { name: entry.name, path: self.machine.locate(&path), replaced, removed })
    }

    fn snapshots(&self) -> PathBuf {
        self.folder.join(SNAPSHOTS)
    }

    /// From the oldest to the newest.
    fn entries(&self) -> Result<Vec<Entry>, Error> {
        let found = match open_folder(&self.snapshots()).and_then(|folder| folder.entries()) {
            Ok(found) => found,
            Err(Refusal::Absent) => Vec::new(),
            Err(refusal) => return Err(self.unreadable(&self.snapshots(), refusal)),
        };
        let mut entries: Vec<_> =
            found.iter().filter_map(|file| Entry::of_file(file.name.to_str()?)).collect();
        entries.sort();
        Ok(entries)
    }

    #[expect(clippy::disallowed_types, reason = "only `heads snapshot` writes here")]
    fn edit(&self, folder: &Path, name: &str) -> Result<safe_fs::Edit, Error> {
        let edit = safe_fs::StateDir::create_ambient(folder, &[]).and_then(|it| it.edit(name));
        edit.map_err(|refusal| self.unwritable(&folder.join(name), refusal))
    }

    fn newer(&self, path: &Path, bytes: &[u8]) -> Option<Error> {
        let Versioned { version } = serde_json::from_slice(bytes).ok()?;
        let fault =
            say!("has version {}, and this heads reads up to {}. Update heads", version, VERSION);
        (version > VERSION).then(|| self.fault(path, fault))
    }

    fn unreadable(&self, path: &Path, refusal: Refusal) -> Error {
        self.fault(path, say!("cannot be read: {}", cause(refusal)))
    }

    fn unwritable(&self, path: &Path, refusal: Refusal) -> Error {
        self.fault(path, say!("cannot be written: {}", cause(refusal)))
    }

    fn fault(&self, path: &Path, fault: Sentence) -> Error {
        Error::new(ErrorKind::Snapshot, say!("{} {}", self.machine.locate(path), fault))
    }
}

impl Entry {
    fn of_file(file: &str) -> Option<Self> {
        let (number, name) = file.strip_suffix(".json")?.split_once('-')?;
        let entry = Self { number: number.parse().ok()?, name: Label::new(name) };
        (entry.file_name() == file).then_some(entry)
    }

    fn file_name(&self) -> String {
        format!("{}-{}.json", self.number, self.name)
    }

    fn is_unnamed(&self) -> bool {
        self.name.as_str().starts_with(UNNAMED)
    }
}

/// Checks a snapshot's name. The rules are strict because the name goes into a file name and into
/// commands that users paste.
pub(super) fn checked_name(name: &str) -> Result<Label, Error> {
    let label = Label::new(name);
    let fits = name.len() <= LONGEST_NAME
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        && !name.starts_with(UNNAMED)
        && label.as_str() == name;
    if fits {
        return Ok(label);
    }
    let message = say!(
        "a snapshot's name has at most {} of the characters a-z A-Z 0-9 . _ -, and begins with a \
         letter or a digit, but not with {}",
        LONGEST_NAME,
        UNNAMED
    );
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

pub(super) fn random_bytes() -> Result<[u8; 32], Error> {
    let mut bytes = [0; 32];
    let failed = |_| Error::new(ErrorKind::Snapshot, say!("the system gave no random numbers"));
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

fn key_id(key: &DigestKey) -> String {
    hex::encode(key.digest(&[]).0)
}

fn checksum(key: &DigestKey, record: &RawValue) -> String {
    hex::encode(key.digest(&[record.get().as_bytes()]).0)
}

fn json(file: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut bytes = serde_json::to_vec(file).map_err(|_| not_encoded())?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn not_encoded() -> Error {
    Error::new(ErrorKind::Snapshot, say!("the snapshot could not be written as JSON"))
}

fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(Refusal::NotRegular)?;
    Ok(open_folder(folder)?.read(name, Limit::STATE)?.into_bytes())
}

#[expect(clippy::disallowed_methods, reason = "only for the folder of heads' own snapshots")]
fn open_folder(folder: &Path) -> Result<Root, Refusal> {
    Root::open_ambient(folder)
}

fn cause(refusal: Refusal) -> &'static str {
    use io::ErrorKind::*;
    match refusal {
        Refusal::Absent => "it is gone",
        Refusal::LeavesRoot | Refusal::Forbidden => "it is a link out of its folder",
        Refusal::BrokenLink => "it is a link to nothing",
        Refusal::NotRegular => "it is not a regular file",
        Refusal::TooLarge | Refusal::TooMany => "it is too large",
        Refusal::OutOfHandles => "too many files are open",
        Refusal::Protected => "macOS's privacy settings do not allow it",
        Refusal::Unreadable(PermissionDenied) => "permission denied",
        Refusal::Unreadable(ReadOnlyFilesystem) => "the file system is read-only",
        Refusal::Unreadable(StorageFull | QuotaExceeded) => "no space is left",
        Refusal::Unreadable(NotADirectory | AlreadyExists) => {
            "something else stands where its folder should be"
        }
        Refusal::Unreadable(_) => "the operating system refused",
    }
}
