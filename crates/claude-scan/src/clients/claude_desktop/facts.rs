//! What is read for Claude Desktop.

use std::sync::Arc;

use claude_model::Location;

use crate::decide::Plugin;
use crate::facts::{Entry, Loaded, OwnedFiles, Skill};
use crate::format::Node;

#[derive(Default)]
pub(crate) struct Account {
    /// Where this platform's Claude Desktop has its file.
    pub(super) usual_place: Option<Location>,
    /// Whether any of its folders exists.
    pub(super) is_in_use: bool,
    pub(super) servers: Vec<Entry>,
    /// Servers in `%APPDATA%`, each with the file that the MSIX package reads instead.
    pub(super) hidden: Vec<(Entry, Location)>,
    /// Whether the older Windows installer, whose app reads `%APPDATA%`, has left its folder.
    pub(super) has_classic_install: bool,
    /// Servers outside `mcpServers`.
    pub(super) misplaced: Vec<Entry>,
    pub(super) extensions: Vec<Extension>,
    /// What Cowork keeps of a claude.ai account.
    pub(super) skills: Vec<Skill>,
    pub(super) plugins: Vec<(Arc<str>, Plugin)>,
}

pub(super) struct Extension {
    pub(super) entry: Entry,
    pub(super) manifest: Node,
    /// The file that says whether it is on, and which options are set.
    pub(super) settings: Loaded,
    pub(super) files: OwnedFiles,
}
