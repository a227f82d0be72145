use std::path::PathBuf;

use claude_model::{Client, Label};

/// What to scan. The default is everything.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Only this client.
    pub client: Option<Client>,
    /// Only this account, and so only its client.
    pub account: Option<Label>,
    /// What a client started in this folder gets, with the selected account of each runner.
    pub folder: Option<PathBuf>,
    /// Whether to leave out what `folder` would add, and so get what loads in every folder. The
    /// home cannot stand for that: to a second account, `~/.claude` is a project's folder.
    pub is_outside_projects: bool,
    /// Without a `folder`, a project to scan beside those that the clients have recorded.
    pub unrecorded_project: Option<PathBuf>,
}
