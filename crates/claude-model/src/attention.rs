use alloc::vec::Vec;

use crate::word::words;
use crate::{Account, Label, Probe, ProbeError};

/// The result of checking one account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkup {
    /// The account.
    pub account: Account,
    /// The problems that prevent the account's CLI from being started at all.
    pub obstacles: Vec<ProbeError>,
    /// The answer of the account's CLI, if a probe was requested.
    pub probe: Option<Probe>,
    /// After a probe: the name of the client's default account, and the servers which that account
    /// has and this account lacks.
    pub lacks: Option<(Label, Vec<Label>)>,
}

words! {
    /// What an account needs.
    AttentionCode {
        /// The account's folder does not exist.
        ///
        /// Create the folder by logging in, or remove the account with `heads accounts remove`.
        DirMissing = "dir_missing",
        /// The account's CLI is not on `PATH`.
        ///
        /// Install the CLI, or add its folder to `PATH`.
        NotInstalled = "not_installed",
        /// The variable that holds the account's token is not set.
        ///
        /// Set the variable that the message names.
        MissingSecret = "missing_secret",
        /// The account's CLI gave no answer, or only a part of one.
        ///
        /// Follow the fix, which depends on the cause. It is often to update the CLI, or to pass a
        /// longer `--timeout`.
        ProbeFailed = "probe_failed",
        /// The account has no login, so its connectors do not appear.
        ///
        /// Log in with the command in the fix.
        NotLoggedIn = "not_logged_in",
        /// A server waits for you to sign in.
        ///
        /// Sign in with the command in the fix.
        McpNeedsAuth = "mcp_needs_auth",
        /// A server does not connect.
        ///
        /// Run `heads check NAME`, which gives the cause.
        McpFailed = "mcp_failed",
        /// A server had not answered by the deadline.
        ///
        /// Try again with a longer `--timeout`, or run `heads check NAME`.
        McpNoAnswer = "mcp_no_answer",
        /// The account lacks servers that the client's default account has.
        ///
        /// Run the `heads diff` command in the fix, which prints the commands that add them.
        McpMissing = "mcp_missing",
        /// The account's login has expired, so its connectors do not appear.
        ///
        /// Log in again with the command in the fix.
        LoginExpired = "login_expired",
    }
}

impl AttentionCode {
    /// How serious a problem with this code is.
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
    /// The codes of problems that do not belong to a skipped file, an item or an account.
    HealthCode {
        /// A plain-text secret seems to sit in a file.
        ///
        /// Move it into a variable, as the fix says. If it is no secret, accept it in
        /// `.heads-accepted`.
        PlainTextSecret = "plain_text_secret",
        /// A plain-text secret seems to sit in a file that git tracks.
        ///
        /// Revoke the secret if it has been committed, since git keeps it in history. Then move it
        /// into a variable.
        SecretInGit = "secret_in_git",
        /// Claude Code set its state file aside as corrupted, and the new one has no servers.
        ///
        /// Copy your servers back from the backup that the message names.
        StateFileReset = "state_file_reset",
        /// Files were skipped and none was read, so nothing was checked.
        ///
        /// Follow the fix beside each skipped file.
        NothingRead = "nothing_read",
        /// The CLI is an older one, and gives only its listing of servers, which says less.
        ///
        /// Update the CLI to get tools and causes.
        ListingOnly = "listing_only",
        /// The row is no problem. It says what was checked.
        ///
        /// Nothing needs to be done.
        Checked = "checked",
        /// The client itself says that it refuses a whole file, or a part of its plugins.
        ///
        /// Correct the key that the message names. Nothing in that file applies until you do.
        RefusedByClient = "refused_by_client",
        /// The client itself says that it ignores a key, or objects to something else in a file.
        ///
        /// Correct the key's spelling, or remove it.
        IgnoredByClient = "ignored_by_client",
        /// heads takes a file for invalid, and the client itself says that it has loaded it.
        ///
        /// Believe the client. Other commands of heads leave out what the file holds.
        AcceptedByClient = "accepted_by_client",
    }
}

words! {
    /// How serious a problem is, from least to most.
    Level {
        /// All is well.
        Ok = "ok",
        /// Worth knowing; nothing need be done.
        Info = "info",
        /// A part does not work.
        Warn = "warn",
        /// The thing in question cannot be used, or could not be checked.
        Fail = "fail",
    }
}

impl Level {
    /// Whether a problem of this level makes a check fail.
    pub const fn is_problem(self) -> bool {
        matches!(self, Self::Warn | Self::Fail)
    }
}
