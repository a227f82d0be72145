use alloc::vec::Vec;

use crate::word::words;
use crate::{Account, Label, Probe, ProbeError};

/// How one account is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkup {
    /// The account.
    pub account: Account,
    /// What keeps its CLI from being started at all.
    pub obstacles: Vec<ProbeError>,
    /// What its CLI said, if a probe was asked for.
    pub probe: Option<Probe>,
    /// After a probe, the name of the machine's own login, and those of its servers that this
    /// account does not have.
    pub lacks: Option<(Label, Vec<Label>)>,
}

words! {
    /// What an account needs.
    AttentionCode {
        /// Its folder does not exist.
        DirMissing = "dir_missing",
        /// Its CLI is not on `PATH`.
        NotInstalled = "not_installed",
        /// The variable that holds its token is not set.
        MissingSecret = "missing_secret",
        /// Its CLI gave no answer, or only a part of one.
        ProbeFailed = "probe_failed",
        /// It has no login, so its connectors do not appear.
        NotLoggedIn = "not_logged_in",
        /// A server waits for you to sign in.
        McpNeedsAuth = "mcp_needs_auth",
        /// A server does not connect.
        McpFailed = "mcp_failed",
        /// A server had not answered by the deadline.
        McpNoAnswer = "mcp_no_answer",
        /// It lacks servers that the machine's own login has.
        McpMissing = "mcp_missing",
        /// Its login has expired, so its connectors do not appear.
        LoginExpired = "login_expired",
    }
}

impl AttentionCode {
    /// How much it matters.
    pub const fn level(self) -> Level {
        match self {
            Self::DirMissing | Self::NotInstalled | Self::MissingSecret | Self::ProbeFailed => {
                Level::Fail
            }
            Self::NotLoggedIn
            | Self::LoginExpired
            | Self::McpNeedsAuth
            | Self::McpFailed
            | Self::McpNoAnswer => Level::Warn,
            Self::McpMissing => Level::Info,
        }
    }
}

words! {
    /// The codes of problems that are neither a skipped file's, an item's nor an account's.
    HealthCode {
        /// A plain-text secret seems to sit in a file.
        PlainTextSecret = "plain_text_secret",
        /// The same, in a file that git tracks.
        SecretInGit = "secret_in_git",
        /// Claude Code set its state file aside as corrupted, and the new one has no servers.
        StateFileReset = "state_file_reset",
        /// Files were skipped, and none was read.
        NothingRead = "nothing_read",
        /// The CLI is an older one, and gives only its listing of servers.
        ListingOnly = "listing_only",
        /// No problem: the row says what was checked.
        Checked = "checked",
    }
}

words! {
    /// How much something matters, from least to most.
    Level {
        /// All is well.
        Ok = "ok",
        /// Worth knowing; nothing need be done.
        Info = "info",
        /// A part does not work.
        Warn = "warn",
        /// It cannot be used, or could not be checked.
        Fail = "fail",
    }
}

impl Level {
    /// Whether a check fails on it.
    pub const fn is_problem(self) -> bool {
        matches!(self, Self::Warn | Self::Fail)
    }
}
