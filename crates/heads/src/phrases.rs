//! Phrases that the terminal and the web page have in common.

use std::hash::Hash;

use heads::view::{Change, CheckedClient, HealthRow, Hook, Note, Package, Runs, Server};
use heads::{Client, Code, Connection, HookType, Registry, Transport};
use indexmap::{IndexMap, IndexSet};

const SEPARATORS: [char; 2] = ['/', '\\'];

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

/// `Claude Code 2.1.358`.
pub(crate) fn client_with_version(client: &CheckedClient) -> String {
    let title = client_title(client.client, client.account.as_deref());
    client.version.iter().fold(title, |title, version| format!("{title} {version}"))
}

/// `needs auth`.
pub(crate) fn connection(state: Connection) -> String {
    state.as_str().replace('_', " ")
}

/// `npx demo-mcp@1.2.0`, `node server.js`, `demo +2 args`, or a remote server's host.
pub(crate) fn runs(server: &Server) -> String {
    // A launcher that is given a URL in the place of a package fetches its code from there.
    let is_fetched = server.launcher_host.is_some() && server.package.is_none();
    let link = if is_fetched { "from" } else { "to" };
    let phrase =
        all_that_runs(&server.runs, server.arguments, &server.warnings, &server.file, link);
    if server.transport == Transport::Sse { phrase + " (sse)" } else { phrase }
}

/// `npm package, not pinned`.
pub(crate) fn pinning(server: &Server) -> Option<String> {
    let package = server.package.as_ref()?;
    let pinned = if package.pinned { "pinned" } else { "not pinned" };
    Some(format!("{} package, {pinned}", package.registry))
}

/// `node scripts/guard.js`, `jq +3 args`, a host, or the type of a hook that runs no command.
pub(crate) fn hook_runs(hook: &Hook) -> String {
    match hook.kind {
        HookType::Prompt => "a prompt".into(),
        HookType::Agent => "a subagent".into(),
        HookType::McpTool => "an MCP tool".into(),
        _ => all_that_runs(&hook.runs, hook.arguments, &hook.warnings, &hook.file, "to"),
    }
}

/// The programs, then their packages and scripts, then `link` and the hosts. The `arguments` are
/// counted only if there is one program and nothing more to say. `file` holds the entry.
pub(crate) fn all_that_runs(
    runs: &Runs,
    arguments: usize,
    warnings: &[Note],
    file: &str,
    link: &str,
) -> String {
    let has = |code| warnings.iter().any(|warning| warning.code == code);
    let mut scripts: Vec<_> = runs.scripts.iter().map(|path| seen_from(file, path)).collect();
    // A script that is started as a program is named once, in the program's place.
    let mut programs = Vec::new();
    for program in &runs.programs {
        let script = scripts.iter().position(|it| it.rsplit(SEPARATORS).next() == Some(program));
        programs.push(script.map_or(program.as_str(), |index| scripts.remove(index)));
    }
    if has(Code::CommandNotRead) {
        programs.push("(cannot be read)");
    } else if has(Code::ProgramNotKnown) {
        programs.push("(unknown)");
    } else if has(Code::Withheld) && programs.is_empty() && (arguments > 0 || runs.hosts.is_empty())
    {
        programs.push("(withheld)");
    }

    let given = runs.packages.iter().map(versioned).chain(scripts.into_iter().map(String::from));
    let (given, hosts) = (Vec::from_iter(given).join(", "), runs.hosts.join(", "));
    let mut parts = vec![programs.join(", "), given];
    parts.retain(|part| !part.is_empty());
    match parts.as_slice() {
        [] if hosts.is_empty() => return "-".into(),
        [] => return hosts,
        _ if !hosts.is_empty() => parts.push(format!("{link} {hosts}")),
        [_] if programs.len() == 1 && arguments > 0 => {
            parts.push(format!("+{}", counted(arguments, "arg")))
        }
        _ => {}
    }
    parts.join(" ")
}

/// `script` without the folders that it shares with `file`, unless they share only the home.
fn seen_from<'a>(file: &str, script: &'a str) -> &'a str {
    let folders = script.match_indices(SEPARATORS).map(|(at, _)| script.split_at(at + 1));
    let shared = folders.skip(1).take_while(|(folder, _)| file.starts_with(folder)).last();
    shared.map_or(script, |(_, rest)| rest)
}

/// The clients and accounts that see a change, with commas between them.
pub(crate) fn clients_of(change: &Change) -> String {
    let mut clients = vec![client_title(change.client, change.account.as_deref())];
    clients.extend(change.also_in.iter().map(|it| client_title(it.client, it.account.as_deref())));
    clients.join(", ")
}

/// How many of a change's fields to name. An update can change every file of a plugin, so the minor
/// ones at the end are only counted. No other field is ever left out.
pub(crate) fn fields_to_name(change: &Change) -> usize {
    const ROOM_FOR_MINOR_FIELDS: usize = 8;
    let others = change.fields.iter().filter(|field| !field.minor).count();
    others.max(ROOM_FOR_MINOR_FIELDS).min(change.fields.len())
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
    let subject = |row: &&HealthRow| match (&row.file, row.line) {
        (Some(file), Some(line)) if row.group == "entries" => {
            format!("{} · {file}:{line}", row.title)
        }
        (Some(file), None) if row.group == "entries" => format!("{} · {file}", row.title),
        _ => row.title.clone(),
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
