//! What is read for a client of the table.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::Location;

use super::paths::Paths;
use crate::decide::Layer;
use crate::facts::{Entry, Items, Loaded};

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Weakest first, and weaker than a project's.
    pub(super) items: Items,
    pub(super) misplaced: Vec<Misplaced>,
}

pub(super) struct AccountFiles {
    pub(super) paths: &'static Paths,
    pub(super) is_in_use: bool,
    /// Its folders in the home.
    pub(super) folders: Vec<Location>,
    /// The files that are weaker than a project's, weakest first.
    pub(super) below: Vec<Layer>,
    /// The administrator's files that are stronger.
    pub(super) above: Files,
    pub(super) enablement: Loaded,
    pub(super) trust: Loaded,
}

pub(crate) struct Project {
    /// The working folder.
    pub(super) path: PathBuf,
    pub(super) layers: Vec<Layer>,
    /// Weakest first.
    pub(super) items: Items,
    pub(super) misplaced: Vec<Misplaced>,
}

/// Some files and their servers, weakest first.
#[derive(Default)]
pub(super) struct Files {
    pub(super) layers: Vec<Layer>,
    pub(super) servers: Vec<Entry>,
    pub(super) misplaced: Vec<Misplaced>,
}

/// A server, and the key under which it should stand.
pub(super) type Misplaced = (Entry, &'static [&'static str]);
