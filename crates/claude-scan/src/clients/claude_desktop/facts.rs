//! What is read for Claude Desktop.

use claude_model::Location;

use crate::facts::{Entry, Loaded};
use crate::format::Node;

#[derive(Default)]
pub(crate) struct Account {
    /// Where this platform's Claude Desktop has its file.
    pub(super) usual_place: Option<Location>,
    pub(super) servers: Vec<Entry>,
    /// Servers outside `mcpServers`.
    pub(super) misplaced: Vec<Entry>,
    pub(super) extensions: Vec<Extension>,
}

pub(super) struct Extension {
    pub(super) entry: Entry,
    pub(super) manifest: Node,
    /// The file that says whether it is on.
    pub(super) settings: Loaded,
}
