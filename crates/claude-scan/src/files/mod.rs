//! One scan's access to files: each is read once, and each refusal is written down.

mod document;
mod refusal;

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::path::Path;

use claude_model::{Location, Position, Sentence, SkipCode, Skipped};
use foldhash::HashMap;
use safe_fs::{Contents, Entry, Limit, Refusal};

use crate::locations::{Folder, Locations};
use crate::{Machine, skills};

pub(crate) use document::{Document, File, Format, Loaded};

/// What a scan is for, which decides how far it looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    List,
    /// Also looks where a client does not: disabled plugins, wrong layouts, files that it refuses.
    Why,
    /// Looks as far as `Why` does for servers, and reads no skill.
    Secrets,
    /// Like `Secrets`, but opens nothing of the person's or the system's.
    ProjectSecrets,
}

pub(crate) struct Files<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) purpose: Purpose,
    pub(crate) locations: Locations,
    pub(crate) skills: skills::Memory,
    documents: RefCell<HashMap<OsString, document::Remembered>>,
    skipped: RefCell<Vec<Skipped>>,
    read: Cell<usize>,
}

impl<'a> Files<'a> {
    pub(crate) fn new(machine: &'a Machine, purpose: Purpose) -> Self {
        let files = Self {
            machine,
            purpose,
            locations: Locations::open(machine),
            skills: skills::Memory::default(),
            documents: RefCell::default(),
            skipped: RefCell::default(),
            read: Cell::new(0),
        };
        if let Err(refusal) = files.locations.home {
            files.refuse(&machine.home, refusal);
        }
        files
    }

    pub(crate) fn is_thorough(&self) -> bool {
        self.purpose != Purpose::List
    }

    pub(crate) fn reads_skills(&self) -> bool {
        matches!(self.purpose, Purpose::List | Purpose::Why)
    }

    pub(crate) fn locate(&self, path: &Path) -> Location {
        self.locations.locate(path)
    }

    pub(crate) fn home(&self) -> Option<&Folder> {
        self.locations.home.as_ref().ok().filter(|_| self.looks_beyond_project())
    }

    pub(crate) fn in_home(&self, path: impl AsRef<Path>) -> Option<Folder> {
        self.enter(self.home()?, path)
    }

    /// A folder that a variable or the registry names.
    pub(crate) fn named(&self, path: &Path) -> Option<Folder> {
        self.looks_beyond_project().then(|| self.noted(path, self.locations.open_named(path)))?
    }

    /// A folder that is a root of its own, such as a system folder.
    pub(crate) fn root(&self, path: &Path) -> Option<Folder> {
        self.looks_beyond_project().then(|| self.noted(path, self.locations.open_root(path)))?
    }

    /// The folder that `variable` names, or else `default` in the home.
    pub(crate) fn movable(&self, variable: &str, default: &str) -> Option<Folder> {
        match self.machine.folder_from(variable) {
            Some(path) => self.named(&path),
            None => self.in_home(default),
        }
    }

    /// The folders in which applications keep their data. Those of all three platforms are tried,
    /// so that a home copied from another computer can be read.
    pub(crate) fn application_folders(&self) -> Vec<Folder> {
        let linux = self.movable("XDG_CONFIG_HOME", ".config");
        let mac = self.in_home("Library/Application Support");
        [linux, mac, self.movable("APPDATA", "AppData/Roaming")].into_iter().flatten().collect()
    }

    pub(crate) fn enter(&self, folder: &Folder, path: impl AsRef<Path>) -> Option<Folder> {
        match folder.enter(&path) {
            Err(Refusal::Absent) => None,
            outcome => self.noted(&folder.join(path), outcome),
        }
    }

    /// Enters a folder, and makes it a root of its own.
    pub(crate) fn narrow(&self, folder: &Folder, path: impl AsRef<Path>) -> Option<Folder> {
        self.locations.confine(self.enter(folder, path)?).ok()
    }

    pub(crate) fn entries(&self, folder: &Folder) -> Vec<Entry> {
        self.noted(&folder.path, folder.root.entries()).unwrap_or_default()
    }

    /// The folders in `folder`, each opened when it is reached.
    pub(crate) fn subfolders<'b>(
        &'b self,
        folder: &'b Folder,
    ) -> impl Iterator<Item = Folder> + 'b {
        self.entries(folder).into_iter().filter_map(|entry| self.enter(folder, entry.name))
    }

    pub(crate) fn read(
        &self,
        folder: &Folder,
        path: &Path,
        limit: Limit,
    ) -> Result<Contents, Refusal> {
        let outcome = folder.root.read(path, limit);
        match &outcome {
            Ok(_) => self.read.set(self.read.get() + 1),
            Err(Refusal::Absent) => {}
            Err(refusal) => self.refuse_within(&folder.join(path), *refusal, limit),
        }
        outcome
    }

    /// The value, with anything worse than absence written down.
    pub(crate) fn noted<T>(&self, path: &Path, outcome: Result<T, Refusal>) -> Option<T> {
        outcome.map_err(|refusal| self.refuse(path, refusal)).ok()
    }

    pub(crate) fn refuse(&self, path: &Path, refusal: Refusal) {
        self.refuse_within(path, refusal, Limit::CONFIG);
    }

    pub(crate) fn skip(
        &self,
        path: Location,
        code: SkipCode,
        reason: Sentence,
        at: Option<Position>,
    ) {
        self.skipped.borrow_mut().push(Skipped { path, code, reason, position: at });
    }

    /// What was left alone so far, once for each path and kind of trouble.
    pub(crate) fn skipped(&self) -> Vec<Skipped> {
        let mut skipped = self.skipped.borrow().clone();
        skipped.sort();
        skipped.dedup_by(|next, first| next.path == first.path && next.code == first.code);
        skipped
    }

    pub(crate) fn files_read(&self) -> usize {
        self.read.get()
    }

    fn refuse_within(&self, path: &Path, refusal: Refusal, limit: Limit) {
        if let Some((code, reason)) = refusal::describe(refusal, limit) {
            self.skip(self.locate(path), code, reason, None);
        }
    }

    fn looks_beyond_project(&self) -> bool {
        self.purpose != Purpose::ProjectSecrets
    }
}
