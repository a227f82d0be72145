//! Codex's answers, which come in any order, merged into one row per server.

use std::collections::BTreeMap;

use claude_model::{
    Connection, Detail, Label, Origin, ProbeError, ProbedServer, Program, ServerSource, Transport,
};

use crate::classify;
use crate::wire::{MAX_ENTRIES, Object};

/// The server through which a ChatGPT login's apps come. No listing names it.
pub(super) const APPS: &str = "codex_apps";

/// One row for each server, keyed by its name as Codex spells it. That spelling is needed to ask
/// Codex for the server.
#[derive(Default)]
pub(crate) struct ServerTable {
    rows: BTreeMap<String, Row>,
    /// Whether the list of configured servers has been read. If so, a server that is not on it must
    /// come from a plugin.
    is_listed: bool,
}

struct Row {
    server: ProbedServer,
    has_status: bool,
}

impl ServerTable {
    /// From `codex mcp list --json`, which has the plugins' servers too, unmarked.
    pub(crate) fn from_listing(json: &str) -> Result<Self, ProbeError> {
        let mut table = Self::default();
        for entry in Object::parse_list(json)? {
            let server = &mut table.row(&entry).server;
            // Old versions have the command beside the name.
            configure(server, &entry, entry.object("transport").as_ref().unwrap_or(&entry));
            if server.state == Connection::Unknown && entry.is("auth_status", "not_logged_in") {
                server.state = Connection::NeedsAuth;
            }
        }
        Ok(table)
    }

    /// From the result of `config/read`.
    pub(crate) fn from_config(result: &Object<'_>) -> Self {
        let entries = result.object("config").and_then(|config| config.object("mcp_servers"));
        let (entries, mut table) = (entries.unwrap_or_default(), Self::default());
        for name in entries.keys() {
            let entry = entries.object(name).unwrap_or_default();
            configure(&mut table.row_named(name).server, &entry, &entry);
        }
        table
    }

    pub(crate) fn add_configured(&mut self, configured: &Self) {
        self.is_listed = true;
        for (name, Row { server: listed, .. }) in &configured.rows {
            let Row { server, has_status } = self.row_named(name);
            server.program = listed.program.clone();
            server.origin = listed.origin.clone().or(server.origin.take());
            server.transport = listed.transport.or(server.transport);
            server.source = server.source.or(listed.source);
            if !*has_status || listed.state == Connection::Disabled {
                (server.state, server.detail, server.tools) = (listed.state, None, None);
            }
        }
    }

    /// Takes in one page of `mcpServerStatus/list`.
    pub(crate) fn add_statuses(&mut self, page: &Object<'_>) -> Result<(), ProbeError> {
        for entry in page.list("data")? {
            let Row { server, has_status } = self.row(&entry);
            // A server that was asked for twice ran twice at once, which may make one copy fail.
            if std::mem::replace(has_status, true) && server.state == Connection::Connected {
                continue;
            }
            if let Some(url) = entry.text("httpUrl").or_else(|| entry.text("httpOrigin")) {
                (server.origin, server.transport) = (Origin::new(&url), Some(Transport::Http));
            }
            server.plugin = entry.text("pluginId").as_deref().map(Label::new);
            if server.plugin.is_some() {
                server.source = Some(ServerSource::Plugin);
            }
            if server.state != Connection::Disabled {
                (server.state, server.detail) = state(&entry);
            }
            if server.state == Connection::Connected {
                server.tools = entry.count("tools");
            }
        }
        if self.rows.len() > MAX_ENTRIES { Err(ProbeError::TooMuchOutput) } else { Ok(()) }
    }

    pub(super) fn has_status(&self) -> bool {
        self.rows.values().any(|row| row.has_status)
    }

    /// The names of the servers whose status is still to come.
    pub(super) fn unsettled(&self) -> impl Iterator<Item = &str> {
        let open = |row: &Row| !row.has_status && row.server.state != Connection::Disabled;
        self.rows.iter().filter(move |(_, row)| open(row)).map(|(name, _)| name.as_str())
    }

    pub(super) fn servers(&self) -> impl ExactSizeIterator<Item = &ProbedServer> + Clone {
        self.rows.values().map(|row| &row.server)
    }

    /// `were_pending`: at the deadline, Codex was still trying the servers that have no status.
    pub(crate) fn into_servers(self, were_pending: bool) -> Vec<ProbedServer> {
        let finish = |(name, Row { mut server, has_status }): (String, Row)| {
            if server.state == Connection::Unknown {
                let pending = were_pending && !has_status;
                server.detail =
                    Some(if pending { Detail::StillPending } else { Detail::NotChecked });
            }
            let unlisted = match name.as_str() {
                APPS => Some(ServerSource::Connector),
                _ => self.is_listed.then_some(ServerSource::Plugin),
            };
            ProbedServer { source: server.source.or(unlisted), ..server }
        };
        self.rows.into_iter().map(finish).collect()
    }

    fn row(&mut self, entry: &Object<'_>) -> &mut Row {
        self.row_named(entry.text("name").as_deref().unwrap_or("(unnamed)"))
    }

    fn row_named(&mut self, name: &str) -> &mut Row {
        let new = || Row { server: ProbedServer::named(Label::new(name)), has_status: false };
        self.rows.entry(name.into()).or_insert_with(new)
    }
}

fn configure(server: &mut ProbedServer, entry: &Object<'_>, transport: &Object<'_>) {
    if let Some(command) = transport.text("command") {
        (server.program, server.transport) = (Program::new(&command), Some(Transport::Stdio));
    } else if let Some(url) = transport.text("url") {
        (server.origin, server.transport) = (Origin::new(&url), Some(Transport::Http));
    }
    server.source = Some(ServerSource::User);
    if entry.flag("enabled") == Some(false) {
        server.state = Connection::Disabled;
    }
}

/// A server's state. Codex has no field for the state, so it is inferred from which other fields
/// are set.
pub(super) fn state(entry: &Object<'_>) -> (Connection, Option<Detail>) {
    let failure = entry.text("toolsError").map(|text| classify::failure(&text));
    let logged_out = entry.is("authStatus", "notLoggedIn");
    match failure {
        Some(Detail::TokenRejected) if entry.is("authStatus", "oAuth") => {
            (Connection::NeedsAuth, None)
        }
        Some(Detail::TokenRejected | Detail::Unrecognized) if logged_out => {
            (Connection::NeedsAuth, None)
        }
        Some(detail) => (Connection::Failed, Some(detail)),
        None if entry.has("serverInfo") || entry.count("tools").is_some_and(|tools| tools > 0) => {
            (Connection::Connected, None)
        }
        None if logged_out => (Connection::NeedsAuth, None),
        // Only the listing can tell a disabled server from one that an old version is silent about.
        None => (Connection::Unknown, None),
    }
}
