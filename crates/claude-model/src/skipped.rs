//! The files that a scan could not read, and the clients that would have read them.

use alloc::vec::Vec;

use crate::word::words;
use crate::{Client, Label, Location, Sentence, say};

/// A file or folder that was not read, or that its client refuses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// Where the client looks for it.
    pub path: Location,
    /// Why it was skipped, as a code.
    pub code: SkipCode,
    /// Why it was skipped, in heads' own words. A parser's message may quote secrets from its
    /// input, so it is never kept.
    pub reason: Sentence,
    /// Where a parser gave up.
    pub position: Option<Position>,
    /// For a link that heads did not follow: how to let heads follow it. Links that one setting
    /// would allow share the same fix. For any other skipped file, `reason` already says what to
    /// do.
    pub fix: Option<Sentence>,
    /// The clients that would have read the file. This is empty for heads' own configuration, for
    /// the files of a disabled plugin, and for a file that was only searched for secrets.
    pub readers: Vec<Reader>,
}

/// A client that would read a skipped file, and what the client would look for in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reader {
    /// The client.
    pub client: Client,
    /// The account's name, for a client that has accounts.
    pub account: Option<Label>,
    /// The folder in which the client was started. `None` means that the client reads the file
    /// wherever it starts.
    pub project: Option<Location>,
    /// The kinds of item that this client looks for in the file. The path alone does not show this.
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
    /// Hooks, and settings that enable or disable plugins, but no servers.
    Settings,
    /// Servers, hooks, and settings that enable or disable plugins.
    Configuration,
    /// A client's list of projects. heads searches those projects for the files of every client.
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
        /// A symbolic link leads out of the folder that heads was reading, or to a kind of file
        /// that heads never opens.
        ///
        /// If you trust the target, add the `allow_links_into` line that heads prints to its
        /// `config.toml`.
        LinkLeaves = "link_leaves",
        /// A symbolic link points to something that does not exist.
        ///
        /// Make the link again with the right path, or remove it.
        BrokenLink = "broken_link",
        /// A pipe, a device or a folder stands where a file should be.
        ///
        /// Put the file there, or remove what is in its place.
        NotRegular = "not_regular",
        /// The file is over heads' limit for its kind.
        ///
        /// Make the file smaller. Until then, heads cannot say what is in it.
        TooLarge = "too_large",
        /// The file or folder has too many entries, or is nested too deep.
        ///
        /// Move out what the client does not need. Until then, heads has read only a part.
        TooMany = "too_many",
        /// The operating system refused to open the file, or did not answer.
        ///
        /// Check the file's permissions, and whether its drive is mounted.
        Unreadable = "unreadable",
        /// The file is not in the format that its client reads, so the client ignores it or does
        /// not start.
        ///
        /// Correct it at the line and column that heads gives.
        Invalid = "invalid",
        /// macOS's privacy settings keep heads out of the folder.
        ///
        /// Allow your terminal under System Settings, Privacy & Security, Files and Folders.
        Protected = "protected",
    }
}

impl SkipCode {
    /// Whether this code means that something is broken. A link that heads chose not to follow is
    /// not broken, and neither is a folder that the user's privacy settings protect.
    pub const fn is_fault(self) -> bool {
        !matches!(self, Self::LinkLeaves | Self::Protected)
    }
}

impl Skipped {
    /// A skipped file without a position, a fix or a reader.
    pub fn new(path: Location, code: SkipCode, reason: Sentence) -> Self {
        Self { path, code, reason, position: None, fix: None, readers: Vec::new() }
    }

    /// Whether the client may be able to read this file although heads did not. A client cannot
    /// read a broken link or an invalid file either.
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

    /// Whether `path` is the skipped path, is inside it, or is a folder that contains it.
    pub fn overlaps(&self, path: &str) -> bool {
        Location::is_within(self.path.as_str(), path)
            || Location::is_within(path, self.path.as_str())
    }
}
