//! A repository's index, its last commit, and the files in them.

use std::path::{Path, PathBuf};

use claude_model::{SkipCode, say};
use gix_hash::ObjectId;
use gix_object::tree::EntryMode;
use gix_object::{CommitRefIter, TreeRefIter};
use safe_fs::{Limit, Refusal, Root};

use super::index::{self, Index};
use super::layout::{common_folder, git_folder, line, text};
use super::objects::Objects;
use crate::read::disk::{Disk, existing_folder};

/// The limit on alternates: other repositories from which this repository borrows objects.
const MOST_ALTERNATES: usize = 8;

pub(crate) struct Repository {
    pub(crate) checkout: PathBuf,
    pub(crate) index: Index,
    own: Root,
    /// In a linked worktree, this is the main checkout's folder, or `None` if that was not found.
    common: Option<Root>,
    objects: Vec<Objects>,
}

/// The nearest folder, from `folder` up, that has a `.git`.
pub(crate) fn checkout_of<'a>(disk: &Disk, folder: &'a Path) -> Option<&'a Path> {
    // A review ignores git's files, because they can name any folder and differ between checkouts.
    if disk.shared.seal.is_some() {
        return None;
    }
    folder.ancestors().find(|path| disk.open_root(path).is_ok_and(|it| it.kind(".git").is_ok()))
}

impl Repository {
    /// `None` if its index cannot be read.
    pub(crate) fn at(disk: &Disk, checkout: &Path) -> Option<Self> {
        let own = git_folder(disk, &disk.open_root(checkout).ok()?).ok()?;
        Self::open(disk, checkout.into(), own, None)
    }

    /// The repository that git would use in `folder`. Git passes `GIT_DIR`, `GIT_WORK_TREE` and
    /// `GIT_INDEX_FILE` to a hook, and they must be honoured: `git commit -a`, for example, uses a
    /// temporary index.
    pub(crate) fn for_hook(disk: &Disk, folder: &Path) -> Option<Self> {
        let variable = |name| {
            disk.machine().variable(name).filter(|it| !it.is_empty()).map(|it| PathBuf::from(&*it))
        };
        let folder = existing_folder(folder)?;
        let found = checkout_of(disk, &folder)
            .and_then(|path| Some((path, git_folder(disk, &disk.open_root(path).ok()?).ok()?)));
        let (checkout, own) = match variable("GIT_DIR") {
            None => found?,
            Some(path) => {
                let own = disk.open_root(&path).ok()?;
                found.filter(|it| it.1.real_path() == own.real_path()).unwrap_or((&folder, own))
            }
        };
        let named = variable("GIT_WORK_TREE").and_then(|path| existing_folder(&path));
        Self::open(disk, named.unwrap_or(checkout.into()), own, variable("GIT_INDEX_FILE"))
    }

    fn open(
        disk: &Disk,
        checkout: PathBuf,
        own: Root,
        index_file: Option<PathBuf>,
    ) -> Option<Self> {
        let index_file = index_file.map(|path| checkout.join(path));
        let (folder, name) = match &index_file {
            Some(path) => (disk.open_root(path.parent()?).ok()?, Path::new(path.file_name()?)),
            None => (own.clone(), Path::new("index")),
        };
        let index = match folder.kind(name) {
            // Nothing has been added yet.
            Err(Refusal::Absent) if name == "index" => Index::new(),
            _ => index::read(disk, &folder, name, &own, &checkout.join(".git"))?,
        };
        let common = common_folder(disk, &own).ok();
        let objects = common.as_ref().map(|common| common.real_path().join("objects"));
        let mut folders = Vec::from_iter(objects.and_then(|path| disk.open_root(&path).ok()));
        if let Some(first) = folders.first().cloned()
            && let Ok(alternates) = first.read("info/alternates", Limit::CONFIG)
        {
            for path in String::from_utf8_lossy(alternates.bytes()).lines().take(MOST_ALTERNATES) {
                folders.extend(disk.open_root(&first.real_path().join(path)).ok());
            }
        }
        let objects = folders.into_iter().map(Objects::new).collect();
        Some(Self { checkout, index, own, common, objects })
    }

    /// `None` if the object is missing, damaged or over `limit`.
    pub(crate) fn object(&self, id: ObjectId, limit: Limit) -> Option<Vec<u8>> {
        // The empty blob may not be stored, as after `git add --intent-to-add`.
        if id.is_empty_blob() {
            return Some(Vec::new());
        }
        self.objects.iter().find_map(|objects| objects.read(id, limit))
    }

    /// The content of the file at `path` in the last commit, which is empty if the commit has no
    /// such file. `None` if the commit could not be read.
    pub(crate) fn committed(&self, disk: &Disk, path: &str, limit: Limit) -> Option<Vec<u8>> {
        let Some(head) = self.head(disk)? else { return Some(Vec::new()) };
        self.file_in(head, path, limit).or_else(|| self.skip_last_commit(disk))
    }

    /// Writes down that the last commit was not read, and gives `None`.
    fn skip_last_commit<T>(&self, disk: &Disk) -> Option<T> {
        let reason = say!("A part of its last commit is missing, damaged or too large.");
        disk.skip(disk.locate(&self.checkout.join(".git")), SkipCode::Unreadable, reason);
        None
    }

    fn file_in(&self, commit: ObjectId, path: &str, limit: Limit) -> Option<Vec<u8>> {
        let bytes = self.object(commit, Limit::CONFIG)?;
        let mut id = CommitRefIter::from_bytes(&bytes, commit.kind()).tree_id().ok()?;
        let mut names = path.split('/').peekable();
        while let Some(name) = names.next() {
            let tree = self.object(id, Limit::CONFIG)?;
            let entries = TreeRefIter::from_bytes(&tree, id.kind()).entries().ok()?;
            let is_last = names.peek().is_none();
            let is_right_kind =
                |mode: EntryMode| if is_last { mode.is_blob() } else { mode.is_tree() };
            match entries.iter().find(|entry| entry.filename == name) {
                Some(entry) if is_right_kind(entry.mode) => id = entry.oid.into(),
                _ => return Some(Vec::new()),
            }
        }
        self.object(id, limit)
    }

    /// The id of the last commit. `Some(None)` means a branch without commits. `None` means that
    /// heads cannot tell, as when the references are in a reftable.
    fn head(&self, disk: &Disk) -> Option<Option<ObjectId>> {
        let common = self.common.as_ref()?;
        let id = |hex: &str| {
            ObjectId::from_hex(hex.as_bytes())
                .ok()
                .or_else(|| self.skip_last_commit(disk))
                .map(Some)
        };
        let head = line(disk, &self.own, "HEAD").ok()?;
        let Some(branch) = head.strip_prefix("ref: ") else { return id(&head) };
        if !branch.starts_with("refs/") || common.kind("reftable").is_ok() {
            return None;
        }
        let is_absent = |name| common.kind(name) == Err(Refusal::Absent);
        if !is_absent(branch) {
            return id(text(disk, common, branch, Limit::CONFIG).ok()?.trim());
        }
        if is_absent("packed-refs") {
            return Some(None);
        }
        let packed = text(disk, common, "packed-refs", Limit::GIT_INDEX).ok()?;
        match packed.lines().find_map(|it| it.strip_suffix(branch)?.strip_suffix(' ')) {
            Some(hex) => id(hex),
            None => Some(None),
        }
    }
}
