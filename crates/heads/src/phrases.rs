//! Phrases that the terminal and the web page have in common.

use std::collections::BTreeSet;

use heads::view::{Change, Hook, Note, Package, Server};
use heads::{Client, Code, HookType, Registry, Transport};

/// `1 server`, `2 servers`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `Claude Code`, or `Claude Code (work)` for another account than the usual one.
pub(crate) fn client_title(client: Client, account: Option<&str>) -> String {
    match account.filter(|name| !matches!(*name, "claude" | "codex")) {
        Some(account) => format!("{} ({account})", client.title()),
        None => client.title().into(),
    }
}

/// `npx demo-mcp@1.2.0`, `node +2 args`, or a remote server's host.
pub(crate) fn runs(server: &Server) -> String {
    let is_withheld = server.warnings.iter().any(|warning| warning.code == Code::Withheld);
    let target = server.command.as_deref().or(server.host.as_deref());
    let target = target.unwrap_or(if is_withheld { "(withheld)" } else { "-" });
    if let Some(package) = &server.package {
        let host = server.launcher_host.as_ref().map(|it| format!(" to {it}")).unwrap_or_default();
        return format!("{target} {}{host}", versioned(package));
    }
    if let Some(host) = &server.launcher_host {
        return format!("{target} from {host}");
    }
    match (server.arguments, server.transport) {
        (0, Transport::Sse) => format!("{target} (sse)"),
        (0, _) => target.into(),
        (arguments, _) => format!("{target} +{}", counted(arguments, "arg")),
    }
}

/// `npm package, not pinned`.
pub(crate) fn pinning(server: &Server) -> Option<String> {
    let package = server.package.as_ref()?;
    let pinned = if package.pinned { "pinned" } else { "not pinned" };
    Some(format!("{} package, {pinned}", package.registry))
}

/// `check.sh`, `jq +3 args`, a host, or the type of a hook that runs no command.
pub(crate) fn hook_runs(hook: &Hook) -> String {
    let is_withheld = hook.warnings.iter().any(|warning| warning.code == Code::Withheld);
    let target = hook.command.as_deref().or(hook.host.as_deref());
    let target = target.unwrap_or(if is_withheld { "(withheld)" } else { "-" });
    match (hook.kind, &hook.package, hook.arguments) {
        (HookType::Prompt, ..) => "a prompt".into(),
        (HookType::Agent, ..) => "a subagent".into(),
        (HookType::McpTool, ..) => "an MCP tool".into(),
        (_, Some(package), _) => format!("{target} {}", versioned(package)),
        (_, None, 0) => target.into(),
        (_, None, arguments) => format!("{target} +{}", counted(arguments, "arg")),
    }
}

/// The clients and accounts that see a change, with commas between them.
pub(crate) fn clients_of(change: &Change) -> String {
    let mut clients = vec![client_title(change.client, change.account.as_deref())];
    clients.extend(change.also_in.iter().map(|it| client_title(it.client, it.account.as_deref())));
    clients.join(", ")
}

fn versioned(package: &Package) -> String {
    match (&package.version, package.registry) {
        (Some(tag), Registry::Oci) => format!("{}:{tag}", package.name),
        (Some(version), _) => format!("{}@{version}", package.name),
        (None, _) => package.name.clone(),
    }
}

/// Whether every server of a client has this warning, so that it is shown once, after the rows.
pub(crate) fn is_shown_once(warning: &Note) -> bool {
    warning.code == Code::SwitchNotRead
}

/// The messages of the warnings that are shown once.
pub(crate) fn shown_once<'a>(servers: impl IntoIterator<Item = &'a Server>) -> BTreeSet<&'a str> {
    let warnings = servers.into_iter().flat_map(|server| &server.warnings);
    warnings.filter(|it| is_shown_once(it)).map(|it| it.message.as_str()).collect()
}

/// Whether a row with these warnings must not get a plain ✓.
pub(crate) fn needs_attention(warnings: &[Note]) -> bool {
    warnings.iter().any(|warning| warning.code.needs_attention())
}

/// The word in front of a warning.
pub(crate) fn heading_of(warning: &Note) -> &'static str {
    if warning.code.needs_attention() { "Warning" } else { "Note" }
}
