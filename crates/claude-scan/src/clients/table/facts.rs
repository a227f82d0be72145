//! What is read for a client of the table.

use std::sync::Arc;

use claude_model::Location;

use super::paths::Paths;
use crate::decide::{Layer, Misplaced};
use crate::facts::ItemsByName;

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}

pub(super) struct AccountFiles {
    pub(super) paths: &'static Paths,
    pub(super) is_in_use: bool,
    /// Its folders in the home.
    pub(super) folders: Vec<Location>,
    pub(super) layers: Vec<Layer>,
}

pub(crate) struct Project {
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}
