use heads::view::{Agent, Hook, Listing, Note, Plugin, Server};
use heads::{Auth, Code, ItemKind, Place, Scope, State};

use super::{doctor, skills};
use crate::cli::page::{JOINED, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{
    client_title, counted, heading_of, hook_runs, is_shown_once, runs, shown_once,
};

pub(super) const SECRET_FOOTNOTE: &str =
    "* Seems to be a secret in plain text. `heads secrets` has the fix for each.";

/// `kind` and `state` are what the listing was narrowed to.
pub(crate) fn listing(
    page: &mut Page,
    listing: &Listing,
    kind: Option<ItemKind>,
    state: Option<State>,
) {
    let mut servers: Vec<_> = listing.servers.iter().collect();
    servers.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin, &it.file));
    let (title, header) =
        (("MCP servers", servers.len()), ["NAME", "STATE", "RUNS", "ENV / HEADERS"]);
    section(page, title, &header, servers.into_iter().map(server).collect(), Overflow::Wrap);

    let mut hooks: Vec<_> = listing.hooks.iter().collect();
    hooks.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin, &it.file));
    let (title, header) = (("Hooks", hooks.len()), ["EVENT", "STATE", "RUNS", "MATCHER"]);
    section(page, title, &header, hooks.into_iter().map(hook).collect(), Overflow::Wrap);

    let files = listing.skills.iter().filter(|skill| skill.same_file_as.is_none()).count();
    let folds = kind != Some(ItemKind::Skill);
    let (rows, header) = (skills::rows(listing, folds), ["NAME", "STATE", "DESCRIPTION"]);
    let has_folded = rows.iter().any(|row| row.group.ends_with(skills::FOLDED));
    section(page, ("Skills", files), &header, rows, Overflow::Cut);

    let mut agents: Vec<_> = listing.agents.iter().collect();
    agents.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
    let title = ("Subagents", agents.len());
    section(page, title, &header, agents.into_iter().map(agent).collect(), Overflow::Cut);

    let mut plugins: Vec<_> = listing.plugins.iter().collect();
    plugins.sort_by_key(|it| (it.client, &it.account, &it.origin));
    let (title, header) = (("Plugins", plugins.len()), ["NAME", "STATE", "VERSION"]);
    section(page, title, &header, plugins.into_iter().map(plugin).collect(), Overflow::Wrap);

    if page.height() == 0 && (kind.is_some() || state.is_some()) {
        let noun = kind.map_or("entry".into(), |kind| kind.as_str().replace("agent", "subagent"));
        let state = state.map(|state| format!(" that is {state}")).unwrap_or_default();
        page.paragraph(&format!("Found no {noun}{state}."));
    }
    doctor::skipped(page, &listing.skipped);
    page.gap();
    if listing.connectors > 0 && state.is_none() && kind.is_none_or(|it| it == ItemKind::Server) {
        let connectors = counted(listing.connectors, "claude.ai connector");
        page.paragraph(&format!(
            "{connectors}: files do not describe these. `heads accounts --mcp` asks."
        ));
    }
    let mut reasons = listing
        .servers
        .iter()
        .map(|it| &it.reason)
        .chain(listing.skills.iter().map(|it| &it.reason));
    if reasons.any(|reason| reason.as_ref().is_some_and(is_unknown_rule)) {
        page.item(Mark::Unknown, "The files do not show whether that client loads it.");
    }
    for message in shown_once(&listing.servers) {
        page.paragraph(message);
    }
    let secrets = listing.servers.iter().flat_map(|server| &server.secrets);
    if secrets.chain(listing.hooks.iter().flat_map(|hook| &hook.secrets)).next().is_some() {
        page.paragraph(SECRET_FOOTNOTE);
    }
    if has_folded {
        page.paragraph("`heads list skills` has a line for each skill of a plugin.");
    }
    for hint in &listing.next {
        page.paragraph(hint);
    }
}

fn section(
    page: &mut Page,
    (title, count): (&str, usize),
    header: &[&str],
    mut rows: Vec<Row>,
    overflow: Overflow,
) {
    if rows.is_empty() {
        return;
    }
    // Rows with the same notes go together, and share them.
    for group in rows.chunk_by_mut(|left, right| left.group == right.group) {
        group.sort_by(|left, right| left.notes.cmp(&right.notes));
    }
    page.title(&format!("{title} ({count})"));
    page.table(header, &rows, overflow);
}

fn server(server: &Server) -> Row {
    let place = match (server.source.scope, &server.origin) {
        (Scope::Plugin, Some(plugin)) => format!("plugin {plugin}"),
        (Scope::Local, Some(project)) => format!("local to {project} · {}", server.file),
        (Scope::Extension, _) => "extensions".into(),
        (scope, _) => format!("{scope} · {}", server.file),
    };
    Row {
        group: format!("{} · {place}", client_title(server.client, server.account.as_deref())),
        mark: Mark::of(server.state, &server.warnings),
        cells: vec![
            server.name.clone(),
            server.state.to_string(),
            unbroken(&runs(server)),
            env_and_headers(server).join(", "),
        ],
        notes: notes(server.reason.as_ref(), server.fix.as_deref(), &server.warnings),
    }
}

/// The names of variables and headers, and the places of secrets, which get a star.
pub(super) fn env_and_headers(server: &Server) -> Vec<String> {
    let is_key = |place| matches!(place, Place::Env | Place::Header);
    let is_secret = |name: &String| {
        server.secrets.iter().any(|it| is_key(it.place) && it.name.as_ref() == Some(name))
    };
    let keys: Vec<_> = server.header_keys.iter().chain(&server.env_keys).collect();
    let mut names: Vec<_> = keys
        .iter()
        .map(|name| format!("{name}{}", if is_secret(name) { "*" } else { "" }))
        .collect();
    for spot in server
        .secrets
        .iter()
        .filter(|it| !it.name.as_ref().is_some_and(|name| is_key(it.place) && keys.contains(&name)))
    {
        names.push(match spot.place {
            Place::Argument => format!("arg {}*", spot.name.as_deref().unwrap_or_default()),
            Place::Url => "URL*".into(),
            _ => format!("{spot}*"),
        });
    }
    names.dedup();
    match server.auth {
        Auth::Keychain => names.push("keychain".into()),
        Auth::Url if !names.iter().any(|it| it == "URL*") => names.push("URL query or user".into()),
        _ => {}
    }
    names
}

fn hook(hook: &Hook) -> Row {
    let place = match (hook.source.scope, &hook.origin) {
        (Scope::Plugin, Some(plugin)) => format!("plugin {plugin}"),
        (scope, _) => format!("{scope} · {}", hook.file),
    };
    let star = if hook.secrets.is_empty() { "" } else { "*" };
    Row {
        group: format!("{} · {place}", client_title(hook.client, hook.account.as_deref())),
        mark: Mark::of(hook.state, &hook.warnings),
        cells: vec![
            hook.event.clone(),
            hook.state.to_string(),
            unbroken(&hook_runs(hook)) + star,
            hook.matcher.clone().unwrap_or_default(),
        ],
        notes: notes(hook.reason.as_ref(), hook.fix.as_deref(), &hook.warnings),
    }
}

fn agent(agent: &Agent) -> Row {
    let origin = agent.origin.as_ref().map(|origin| format!(" {origin}")).unwrap_or_default();
    let client = client_title(agent.client, agent.account.as_deref());
    Row {
        group: format!("{client} · {}{origin}", agent.source.scope),
        mark: Mark::of(agent.state, &agent.warnings),
        cells: vec![agent.listed_as.clone(), agent.state.to_string(), agent.description.clone()],
        notes: notes(agent.reason.as_ref(), agent.fix.as_deref(), &agent.warnings),
    }
}

fn plugin(plugin: &Plugin) -> Row {
    let project = plugin.origin.as_ref().map(|project| format!(" · {project}")).unwrap_or_default();
    Row {
        group: client_title(plugin.client, plugin.account.as_deref()) + &project,
        mark: Mark::of(plugin.state, &plugin.warnings),
        cells: vec![
            plugin.id.clone(),
            plugin.state.to_string(),
            plugin.version.clone().unwrap_or_default(),
        ],
        notes: notes(plugin.reason.as_ref(), plugin.fix.as_deref(), &plugin.warnings),
    }
}

pub(super) fn notes(reason: Option<&Note>, fix: Option<&str>, warnings: &[Note]) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(reason) = reason
        && !is_unknown_rule(reason)
    {
        notes.push(reason.message.clone());
        if let Some(fix) = fix {
            notes.push(format!("Fix: {fix}"));
        }
    }
    for warning in warnings.iter().filter(|it| !is_shown_once(it)) {
        notes.push(format!("{}: {}", heading_of(warning), warning.message));
    }
    notes
}

/// Keeps `+2 args` on one line.
fn unbroken(runs: &str) -> String {
    runs.replace(" arg", &format!("{JOINED}arg"))
}

/// Every row of some clients has this reason, so it is printed once, at the end.
pub(super) fn is_unknown_rule(reason: &Note) -> bool {
    reason.code == Code::RulesNotEstablished
}
