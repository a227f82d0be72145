//! The answer to `mcp_status`.

use claude_model::{
    Connection, Detail, KeyName, ProbeError, ProbedServer, ServerSource, Tool, Transport, Word,
};

use crate::wire::Object;
use crate::{Environment, classify, job};

pub(crate) struct Status {
    pub(crate) servers: Vec<ProbedServer>,
    pub(crate) connectors_pending: bool,
}

impl Status {
    pub(super) fn read(body: &Object<'_>, environment: &Environment) -> Result<Self, ProbeError> {
        Ok(Self {
            servers: body.list("mcpServers")?.map(|entry| server(&entry, environment)).collect(),
            connectors_pending: body.flag("connectorsPending") == Some(true),
        })
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.connectors_pending
            || self.servers.iter().any(|server| server.detail == Some(Detail::StillPending))
    }
}

fn server(entry: &Object<'_>, environment: &Environment) -> ProbedServer {
    let config = entry.object("config").unwrap_or_default();
    let mut server = super::server_named(job::name(entry, "name"));
    server.program = config.text("command").and_then(|it| super::program(&it, environment));
    server.origin = config.text("url").and_then(|it| super::origin(&it, environment));
    server.transport = transport(entry, &config);
    server.source = source(entry, &config, server.source);
    (server.state, server.detail) = match entry.text("status").as_deref() {
        Some("connected") => (Connection::Connected, None),
        Some("needs-auth") => (Connection::NeedsAuth, None),
        Some("disabled") => (Connection::Disabled, None),
        Some("failed") => (Connection::Failed, failure(entry, environment)),
        Some("pending") => (Connection::Unknown, Some(Detail::StillPending)),
        _ => (Connection::Unknown, Some(Detail::NotChecked)),
    };
    if server.state == Connection::Connected {
        server.tools = entry.count("tools");
        server.tool_list = entry.list("tools").into_iter().flatten().filter_map(tool).collect();
    }
    server
}

/// Claude Code passes on a hint only if it is true.
fn tool(entry: Object<'_>) -> Option<Tool> {
    let hints = entry.object("annotations").unwrap_or_default();
    Some(Tool {
        name: KeyName::header(&entry.text("name")?),
        read_only: hints.flag("readOnly"),
        destructive: hints.flag("destructive"),
    })
}

fn transport(entry: &Object<'_>, config: &Object<'_>) -> Option<Transport> {
    match entry.text("transport").or_else(|| config.text("type")).as_deref() {
        Some("claudeai-proxy") => Some(Transport::Http),
        Some(word) => Some(Transport::from_word(word).unwrap_or(Transport::Unknown)),
        None => config.has("command").then_some(Transport::Stdio),
    }
}

fn source(
    entry: &Object<'_>,
    config: &Object<'_>,
    by_name: Option<ServerSource>,
) -> Option<ServerSource> {
    match entry.text("source").or_else(|| entry.text("scope")).as_deref() {
        _ if config.is("type", "claudeai-proxy") => Some(ServerSource::Connector),
        Some("claudeai") => Some(ServerSource::Connector),
        Some("enterprise") => Some(ServerSource::Managed),
        Some(word) => ServerSource::from_word(word).or(by_name).or(Some(ServerSource::Other)),
        None => by_name,
    }
}

fn failure(entry: &Object<'_>, environment: &Environment) -> Option<Detail> {
    let mut said = entry.text("error").map(|text| classify::failure(&text));
    if matches!(said, None | Some(Detail::Unrecognized))
        && let Some(code) = entry.text("error_code")
    {
        said = Some(classify::failure(&code));
    }
    let config = entry.object("config").unwrap_or_default();
    let unset = |key| classify::unset_variable(config.raw(key)?, environment);
    let in_program = || {
        classify::unset_variable(config.text("command")?.split_whitespace().next()?, environment)
    };
    // An unset variable is the cause only of a failure that it plainly explains. In an argument it
    // may be a shell's own, and a header may be optional.
    let cause = match said {
        Some(Detail::TokenRejected | Detail::Http(Some(403))) => {
            unset("headers").or_else(|| unset("url"))
        }
        Some(Detail::RememberedFailure) => None,
        _ => unset("url").or_else(in_program),
    };
    cause.or(said)
}
