//! What is read for OpenCode.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Location, Skipped};
use foldhash::HashSet;

use crate::decide::{AccountLayers, Layer, Misplaced};
use crate::facts::{Entry, ItemsByName, Skill};

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Weakest first.
    pub(super) items: ItemsByName,
    pub(super) left_out: LeftOut,
}

pub(super) struct AccountFiles {
    pub(super) is_in_use: bool,
    pub(super) folder: Location,
    pub(super) configs: AccountLayers,
    /// What else stops OpenCode: a `{file:…}` whose file does not exist, or a faulty subagent.
    pub(super) fault: Option<Arc<Skipped>>,
    /// The skills that only the account's `skills.paths` leads to.
    pub(super) by_skills_paths: HashSet<Location>,
    /// Those of its `skills.paths` that start from the working folder.
    pub(super) relative_skills_paths: Vec<PathBuf>,
}

pub(crate) struct Project {
    /// Weakest first, as are the items.
    pub(super) configs: Vec<Layer>,
    pub(super) fault: Option<Arc<Skipped>>,
    /// The file whose `skills.paths` replaces the account's.
    pub(super) replaces_skills_paths: Option<Location>,
    pub(super) items: ItemsByName,
    pub(super) left_out: LeftOut,
}

/// What OpenCode passes over. An item comes with the variable that tells it to.
#[derive(Default)]
pub(super) struct LeftOut {
    pub(super) misplaced: Vec<Misplaced>,
    pub(super) servers: Vec<(Entry, &'static str)>,
    pub(super) skills: Vec<(Skill, &'static str)>,
}
