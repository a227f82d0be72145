//! What is read for Copilot CLI.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Location, Skipped};

use crate::decide::{Layer, Misplaced};
use crate::facts::{Entry, ItemsByName, Loaded};
use crate::format::Node;

pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Its skills are strongest first, and its plugins weakest first.
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}

pub(super) struct AccountFiles {
    pub(super) is_in_use: bool,
    pub(super) folder: Location,
    /// `mcp-config.json`, and the fault in it with which no session starts.
    pub(super) servers: Option<Layer>,
    pub(super) fault: Option<Arc<Skipped>>,
    pub(super) settings: Option<Layer>,
    /// Of `config.json`, only the trusted folders and the installed plugins.
    pub(super) state: Loaded,
    /// As they really are.
    pub(super) trusted_folders: Vec<PathBuf>,
    /// The skills folders that the user has named by a path from the working folder.
    pub(super) relative_skill_folders: Vec<PathBuf>,
}

pub(crate) struct Project {
    /// The repository's root, or else the working folder. The settings are there.
    pub(super) root: Dir,
    pub(super) settings: Vec<Layer>,
    /// The folders that have a file of servers, nearest first.
    pub(super) folders: Vec<ServerFolder>,
    /// Its skills are strongest first. Its plugins are those that only its settings name.
    pub(super) items: ItemsByName,
    pub(super) misplaced: Vec<Misplaced>,
}

pub(super) struct Dir {
    pub(super) path: PathBuf,
    pub(super) location: Location,
}

pub(super) struct ServerFolder {
    pub(super) dir: Dir,
    pub(super) file: Vec<Layer>,
    pub(super) servers: Vec<Entry>,
    /// The entries of a `.github/mcp.json` that has a `.mcp.json` beside it.
    pub(super) passed_over: Vec<Entry>,
}

/// The id in a record of `installedPlugins`: `name@marketplace`, or the name alone.
pub(super) fn id_of(record: &Node) -> Option<String> {
    let name = record.text_of("name")?;
    Some(match record.text_of("marketplace") {
        Some(marketplace) if !marketplace.is_empty() => format!("{name}@{marketplace}"),
        _ => name.into(),
    })
}
