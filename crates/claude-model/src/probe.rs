use alloc::vec::Vec;

use crate::word::words;
use crate::{Detail, KeyName, Label, Origin, ProbeError, Program, SelfReport, TokenUse, Transport};

/// What an account's own CLI said about its servers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Probe {
    /// The servers, by name.
    pub servers: Vec<ProbedServer>,
    /// The installed plugins, by id; `None` where the CLI did not list them.
    pub plugins: Option<Vec<ProbedPlugin>>,
    /// How the servers were asked for; `None` where nothing answered.
    pub via: Option<Via>,
    /// Why the answer is missing, or not whole.
    pub error: Option<ProbeError>,
    /// Whether the account has a login; `None` where the CLI did not say.
    pub logged_in: Option<bool>,
    /// Whether the CLI says that this login has expired.
    pub login_expired: bool,
    /// If the servers were started in an empty folder instead of the requested folder, the reason.
    pub folder_avoided: Option<Detail>,
    /// The CLI's own count of the tokens used at start-up, if it was asked for the count and gave
    /// it.
    pub tokens: Option<TokenUse>,
    /// What the CLI reports about its own configuration files, if it was asked and answered.
    pub self_report: Option<SelfReport>,
    /// When the probe ended, in seconds since 1970.
    pub checked_at: u64,
}

/// One server in a CLI's answer. It keeps no more of the entry than a scan does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProbedServer {
    /// The name as the client shows it.
    pub name: Label,
    /// The program of a local server.
    pub program: Option<Program>,
    /// The address of a remote server.
    pub origin: Option<Origin>,
    /// How it is reached, if the CLI says.
    pub transport: Option<Transport>,
    /// Whether it connects.
    pub state: Connection,
    /// Why the server is not connected.
    pub detail: Option<Detail>,
    /// Where the server is configured, if the CLI says.
    pub source: Option<ServerSource>,
    /// The plugin that brings it.
    pub plugin: Option<Label>,
    /// The number of its tools, once it is connected.
    pub tools: Option<usize>,
    /// The server's tools, if the CLI was asked for them and lists them.
    pub tool_list: Vec<Tool>,
}

/// One tool of a server. The hints are the server's own claims.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    /// `None` where it does not look like a name, or looks like a token.
    pub name: Option<KeyName>,
    /// Whether the server says that it changes nothing.
    pub read_only: Option<bool>,
    /// Whether the server says that it may delete or overwrite.
    pub destructive: Option<bool>,
}

impl ProbedServer {
    /// A server of which only the name is known.
    pub fn named(name: Label) -> Self {
        Self {
            name,
            program: None,
            origin: None,
            transport: None,
            state: Connection::Unknown,
            detail: None,
            source: None,
            plugin: None,
            tools: None,
            tool_list: Vec::new(),
        }
    }

    /// The program's name, or `scheme://host[:port]`.
    pub fn target(&self) -> Option<&str> {
        self.program.as_ref().map(Program::as_str).or(self.origin.as_ref().map(Origin::as_str))
    }
}

/// One plugin in a CLI's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProbedPlugin {
    /// `name@marketplace`.
    pub id: Label,
    /// The version that is installed.
    pub version: Option<Label>,
    /// Whether it is switched on.
    pub enabled: bool,
}

words! {
    /// Whether a server connects.
    Connection {
        /// It answered the client.
        Connected = "connected",
        /// It waits for you to sign in.
        NeedsAuth = "needs_auth",
        /// The client tried, and gave up.
        Failed = "failed",
        /// It is switched off, and was not tried.
        Disabled = "disabled",
        /// It had not answered by the deadline, or the CLI does not say.
        Unknown = "unknown",
    }
}

words! {
    /// How a CLI was asked.
    Via {
        /// The CLI was asked for each server's status, over its machine-readable protocol.
        Status = "status",
        /// The CLI is an older version, so it was asked for its list of servers, which has less
        /// detail.
        List = "list",
    }
}

words! {
    /// Who gave a server to an account.
    ServerSource {
        /// The user, for every folder.
        User = "user",
        /// The user, for one project.
        Local = "local",
        /// A project's own files.
        Project = "project",
        /// An administrator.
        Managed = "managed",
        /// A plugin.
        Plugin = "plugin",
        /// The login: a claude.ai connector, or ChatGPT's apps.
        Connector = "connector",
        /// A source that heads does not know.
        Other = "other",
    }
}
