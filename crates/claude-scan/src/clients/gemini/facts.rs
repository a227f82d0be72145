//! What is read for Gemini CLI.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Location, Skipped};

use crate::decide::{AccountLayers, Layer, Misplaced};
use crate::facts::{ItemsByName, Loaded};

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Weakest first. Its plugins are the extensions.
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}

pub(super) struct AccountFiles {
    pub(super) is_in_use: bool,
    pub(super) folder: Location,
    pub(super) settings: AccountLayers,
    pub(super) server_switches: Loaded,
    pub(super) extension_switches: Loaded,
    /// Two extensions have one name.
    pub(super) extension_clash: Option<Arc<Skipped>>,
    /// The names of the extensions that were installed from git.
    pub(super) from_git: Vec<Arc<str>>,
    pub(super) trust_file: Loaded,
    pub(super) trust_rules: Vec<TrustRule>,
}

pub(super) struct TrustRule {
    /// The real folder that it covers, with its subfolders.
    pub(super) folder: PathBuf,
    /// The length of its path as it is written. The longest that applies decides.
    pub(super) length: usize,
    pub(super) is_trusted: bool,
}

pub(crate) struct Project {
    pub(super) path: PathBuf,
    pub(super) location: Location,
    pub(super) settings: Vec<Layer>,
    /// Weakest first.
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}
