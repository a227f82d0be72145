//! Phrases that the terminal and the web page have in common.

use std::hash::Hash;

use heads::view::{Change, HealthRow, Hook, Note, Package, Server};
use heads::{Client, Code, Connection, HookType, Registry, Transport};
use indexmap::{IndexMap, IndexSet};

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

/// `needs auth`.
pub(crate) fn connection(state: Connection) -> String {
    state.as_str().replace('_', " ")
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

/// The rows that have the same key, in the order of each group's first.
pub(crate) fn grouped<'a, T, K: Eq + Hash>(
    rows: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups = IndexMap::<K, Vec<_>>::new();
    for row in rows {
        groups.entry(key(row)).or_default().push(row);
    }
    groups.into_values().collect()
}

/// The different things that have a problem, each with its line. After a few, the rest is counted.
pub(crate) fn subjects(rows: &[&HealthRow]) -> Vec<String> {
    const MOST_NAMED: usize = 6;
    let subject = |row: &&HealthRow| match row.line.filter(|_| row.group == "entries") {
        Some(line) => format!("{}, line {line}", row.title),
        None => row.title.clone(),
    };
    let mut subjects = Vec::from_iter(rows.iter().map(subject).collect::<IndexSet<_>>());
    if subjects.len() > MOST_NAMED + 1 {
        let more = subjects.split_off(MOST_NAMED).len();
        subjects.push(format!("and {more} more, which `heads health --json` lists"));
    }
    subjects
}

/// The word in front of a warning.
pub(crate) fn heading_of(warning: &Note) -> &'static str {
    if warning.code.needs_attention() { "Warning" } else { "Note" }
}
