use std::path::PathBuf;

use claude_model::{Client, Label};

/// What to scan. The default is everything.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Only this client.
    pub client: Option<Client>,
    /// Only this account, and so only its client.
    pub account: Option<Label>,
    /// Scan only what a client started in this folder would load, using each client's selected
    /// account.
    pub folder: Option<PathBuf>,
    /// Whether to leave out what `folder` would add, which leaves what loads in every folder.
    /// Scanning the home would not give that, because a second account treats `~/.claude` as a
    /// project's folder.
    pub is_outside_projects: bool,
    /// Without a `folder`, a project to scan beside those that the clients have recorded.
    pub unrecorded_project: Option<PathBuf>,
}
