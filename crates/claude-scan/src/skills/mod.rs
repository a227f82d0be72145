//! Finding skills on disk, for every client. Which of them load is each client's own business.

mod bundle;
mod commands;
mod file;
mod roots;
mod shelf;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::rc::Rc;

use claude_model::{Location, SkillKind, Verdict};
use foldhash::HashMap;
use safe_fs::Root;

pub(crate) use commands::commands;
pub(crate) use file::{Reading, SkillFile, command, skill};
pub(crate) use roots::{open, open_in_project, remember_personal_folders};
pub(crate) use shelf::{Shelf, shelf};
pub(crate) use tree::tree;

/// A skill or command where it was found.
#[derive(Clone)]
pub(crate) struct Found {
    /// The name that its place gives it: a skill's folder, or a command's `folder:file`.
    pub(crate) slot: Rc<str>,
    pub(crate) path: Location,
    pub(crate) kind: SkillKind,
    pub(crate) file: Rc<SkillFile>,
    /// Why the client does not see it there.
    pub(crate) misplaced: Option<Rc<Verdict>>,
}

impl Found {
    pub(crate) fn misplaced(self, verdict: Verdict) -> Self {
        Self { misplaced: self.misplaced.or(Some(Rc::new(verdict))), ..self }
    }
}

/// Several clients and projects see the same folders, which are read once.
#[derive(Default)]
pub(crate) struct Memory {
    files: RefCell<HashMap<OsString, Rc<SkillFile>>>,
    shelves: RefCell<HashMap<OsString, Rc<Shelf>>>,
    personal: OnceCell<Vec<Root>>,
}
