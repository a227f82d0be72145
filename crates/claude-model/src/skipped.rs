//! The files that a scan could not read, and who would have read them.

use alloc::vec::Vec;

use crate::word::words;
use crate::{Client, Label, Location, Sentence, say};

/// A file or folder that was not read, or that its client refuses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// Where the client looks for it.
    pub path: Location,
    /// The kind of trouble.
    pub code: SkipCode,
    /// The trouble, in heads' own words. A parser's message quotes its input, and is never kept.
    pub reason: Sentence,
    /// Where a parser gave up.
    pub position: Option<Position>,
    /// For a link that heads did not follow, how to have it followed. Links that one setting
    /// covers have the same fix. Any other `reason` says what to do.
    pub fix: Option<Sentence>,
    /// Who would have read it. No client reads heads' own configuration, the files of a plugin
    /// that is off, or a file that was only searched for secrets.
    pub readers: Vec<Reader>,
}

/// A client that met a skipped file, and what it was looking for there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reader {
    /// The client.
    pub client: Client,
    /// The account's name, for a client that has accounts.
    pub account: Option<Label>,
    /// The folder in which the client was started. `None` means that it reads the file in any.
    pub project: Option<Location>,
    /// What the file can hold for this client. A path does not tell that.
    pub holds: Holds,
}

/// What a file or folder can hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    /// One skill or command, with the name that its path gives it, and its hooks.
    Skill(Label),
    /// Any skills or commands, and their hooks.
    Skills,
    /// Any subagents, and their servers and hooks.
    Subagents,
    /// Hooks and the switches of plugins, but no server.
    Settings,
    /// Servers, hooks and the switches of plugins.
    Configuration,
    /// The list of projects, in which heads looks for the files of every client.
    Projects,
    /// Items of any kind.
    Anything,
}

/// A place in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

words! {
    /// Why a file or folder was skipped.
    SkipCode {
        /// A link leads out of its root, or to a kind of file that heads never opens.
        LinkLeaves = "link_leaves",
        /// A link leads nowhere.
        BrokenLink = "broken_link",
        /// It is a pipe, a device or a folder.
        NotRegular = "not_regular",
        /// It is over the size limit.
        TooLarge = "too_large",
        /// It holds too many entries, or is nested too deep.
        TooMany = "too_many",
        /// The operating system refused, or did not answer.
        Unreadable = "unreadable",
        /// It is not in the format that its client reads.
        Invalid = "invalid",
        /// macOS's privacy settings keep heads out of it.
        Protected = "protected",
    }
}

impl SkipCode {
    /// Whether something is wrong. A refused link is heads' own caution, and a protected folder
    /// the user's choice.
    pub const fn is_fault(self) -> bool {
        !matches!(self, Self::LinkLeaves | Self::Protected)
    }
}

impl Skipped {
    /// A skipped file without a position, a fix or a reader.
    pub fn new(path: Location, code: SkipCode, reason: Sentence) -> Self {
        Self { path, code, reason, position: None, fix: None, readers: Vec::new() }
    }

    /// Whether the client may read what heads did not. Nobody reads a link to nothing, or a file
    /// that is invalid.
    pub const fn client_may_read_it(&self) -> bool {
        !matches!(self.code, SkipCode::BrokenLink | SkipCode::Invalid)
    }

    /// The reason, followed by the fix if there is one.
    pub fn explanation(&self) -> Sentence {
        match &self.fix {
            Some(fix) => say!("{} {}", self.reason, fix),
            None => self.reason.clone(),
        }
    }

    /// Whether `path` is this file, lies in this folder, or is a folder around it.
    pub fn overlaps(&self, path: &str) -> bool {
        Location::is_within(self.path.as_str(), path)
            || Location::is_within(path, self.path.as_str())
    }
}
