//! What a check asks of one CLI.

use std::path::PathBuf;

use claude_model::Label;

use crate::Target;

/// One client's part of a check.
#[derive(Clone, Debug)]
pub struct Check {
    /// Whose servers they are.
    pub subject: Subject,
    /// Which of them to start.
    pub selection: Selection,
}

/// Whose servers are checked.
#[derive(Clone, Debug)]
pub enum Subject {
    /// An account's.
    Account {
        /// The account.
        target: Target,
        /// Where its CLI would be started.
        folder: WorkingFolder,
    },
    /// Those in this file of Claude Desktop or an editor, which Claude Code tries in their place.
    File(PathBuf),
}

/// The folder that a check is about.
#[derive(Clone, Debug)]
pub struct WorkingFolder {
    /// Absolute, and without links.
    pub path: PathBuf,
    /// Whether the folder is the home. The home needs no trust, because its files are the user's
    /// own.
    pub is_home: bool,
}

/// Which servers to start. It can only narrow what the client would start by itself.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The servers to start.
    pub wanted: Vec<KnownServer>,
    /// The other servers in the files, which are kept from starting.
    pub others: Vec<KnownServer>,
    /// Whether `others` may lack a server, or misspell its name.
    pub may_lack_others: bool,
    /// The same for the servers in the project's own files, which may not be approved.
    pub may_lack_project_servers: bool,
    /// Whether the user named the server. It then starts alone.
    pub is_by_name: bool,
    /// Whether to ask Claude Code what its skills and subagents take of the context.
    pub counts_tokens: bool,
}

/// A server that a scan found.
#[derive(Clone, Debug)]
pub struct KnownServer {
    /// The name as the client shows it.
    pub name: Label,
    /// The id of the plugin that brings it.
    pub plugin: Option<Label>,
    /// Whether it is defined for one project only.
    pub is_in_project: bool,
    /// What the files say of its approval.
    pub approval: Approval,
}

/// Whether Claude Code's user has approved a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approval {
    /// It is in no file of the project.
    NotNeeded,
    /// The files approve it.
    Given,
    /// The files do not settle it.
    Unsure,
}

impl Selection {
    pub(crate) fn wants(&self, name: &Label) -> bool {
        self.wanted.iter().any(|server| server.name == *name)
    }

    /// The names of the servers that must not start. A wanted name is excluded, since a shadowed
    /// definition among `others` shares its name.
    pub(crate) fn unwanted(&self) -> impl Iterator<Item = &Label> {
        self.others.iter().map(|server| &server.name).filter(|name| !self.wants(name))
    }

    /// A copy of this selection in which the wanted servers that fail `stays_wanted` are moved to
    /// `others`, so that they do not start.
    pub(crate) fn only(&self, stays_wanted: impl Fn(&KnownServer) -> bool) -> Self {
        let (wanted, mut others): (Vec<_>, Vec<_>) =
            self.wanted.iter().cloned().partition(stays_wanted);
        others.extend_from_slice(&self.others);
        Self { wanted, others, ..*self }
    }
}
