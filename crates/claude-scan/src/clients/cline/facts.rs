//! What is read for Cline.

use std::sync::Arc;

use claude_model::Location;

use crate::decide::Misplaced;
use crate::facts::{Entry, ItemsByName, Loaded};

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Weakest first, and stronger than a project's.
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
    /// The servers in the file that the editor extension once had to itself.
    pub(super) of_old_extension: Vec<Entry>,
}

pub(super) struct AccountFiles {
    pub(super) is_in_use: bool,
    pub(super) folder: Location,
    /// Of `global-settings.json`, only the plugins that are off.
    pub(super) settings: Loaded,
}

/// A project has only skills, weakest first.
pub(crate) struct Project {
    pub(super) items: ItemsByName,
}
