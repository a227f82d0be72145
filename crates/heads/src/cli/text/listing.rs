use heads::view::{Agent, Hook, Listing, Note, Plugin, Server, Skill};
use heads::{Auth, Code, Place, Scope, State};

use super::doctor;
use crate::cli::page::{Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{
    client_title, counted, heading_of, hook_runs, is_shown_once, needs_attention, runs, shown_once,
};

pub(crate) fn listing(page: &mut Page, listing: &Listing, _kind: Option<heads::ItemKind>) {
    let skills = listing.skills_by_file();
    let mut servers: Vec<_> = listing.servers.iter().collect();
    servers.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin, &it.file));
    section(
        page,
        "MCP servers",
        &["NAME", "STATE", "RUNS", "ENV / HEADERS"],
        servers.into_iter().map(server),
        Overflow::Wrap,
    );

    let mut hooks: Vec<_> = listing.hooks.iter().collect();
    hooks.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin, &it.file));
    section(
        page,
        "Hooks",
        &["EVENT", "STATE", "RUNS", "MATCHER"],
        hooks.into_iter().map(hook),
        Overflow::Wrap,
    );

    let mut lines: Vec<_> =
        skills.iter().filter_map(|rows| Some((*rows.first()?, skill(rows)?))).collect();
    lines.sort_by_cached_key(|(it, row)| {
        (it.client, it.account.clone(), it.source.scope, it.origin.clone(), row.group.clone())
    });
    section(
        page,
        "Skills",
        &["NAME", "STATE", "DESCRIPTION"],
        lines.into_iter().map(|(_, row)| row),
        Overflow::Cut,
    );

    let mut agents: Vec<_> = listing.agents.iter().collect();
    agents.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
    section(
        page,
        "Subagents",
        &["NAME", "STATE", "DESCRIPTION"],
        agents.into_iter().map(agent),
        Overflow::Cut,
    );

    let mut plugins: Vec<_> = listing.plugins.iter().collect();
    plugins.sort_by_key(|it| (it.client, &it.account, &it.origin));
    section(
        page,
        "Plugins",
        &["NAME", "STATE", "VERSION"],
        plugins.into_iter().map(plugin),
        Overflow::Cut,
    );

    doctor::skipped(page, &listing.skipped);
    page.gap();
    if listing.connectors > 0 {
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
        page.paragraph(
            "* Seems to be a secret in plain text. `heads secrets` has the fix for each.",
        );
    }
    for hint in &listing.next {
        page.paragraph(hint);
    }
}

fn section(
    page: &mut Page,
    title: &str,
    header: &[&str],
    rows: impl Iterator<Item = Row>,
    overflow: Overflow,
) {
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        page.title(&format!("{title} ({})", rows.len()));
        page.table(header, &rows, overflow);
    }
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
            runs(server),
            given(server).join(", "),
        ],
        notes: notes(server.reason.as_ref(), server.fix.as_deref(), &server.warnings),
    }
}

/// The names of variables and headers, and the places of secrets, which get a star.
pub(super) fn given(server: &Server) -> Vec<String> {
    let is_key = |place| matches!(place, Place::Env | Place::Header);
    let is_secret = |name: &String| {
        server.secrets.iter().any(|it| is_key(it.place) && it.name.as_ref() == Some(name))
    };
    let keys: Vec<_> = server.header_keys.iter().chain(&server.env_keys).collect();
    let mut given: Vec<_> = keys
        .iter()
        .map(|name| format!("{name}{}", if is_secret(name) { "*" } else { "" }))
        .collect();
    for spot in server
        .secrets
        .iter()
        .filter(|it| !it.name.as_ref().is_some_and(|name| is_key(it.place) && keys.contains(&name)))
    {
        given.push(match spot.place {
            Place::Argument => format!("arg {}*", spot.name.as_deref().unwrap_or_default()),
            Place::Url => "URL*".into(),
            _ => format!("{spot}*"),
        });
    }
    given.dedup();
    match server.auth {
        Auth::Keychain => given.push("keychain".into()),
        Auth::Url if !given.iter().any(|it| it == "URL*") => given.push("URL query or user".into()),
        _ => {}
    }
    given
}

/// One line for a file, however many clients see it.
fn skill(rows: &[&Skill]) -> Option<Row> {
    let first = rows.first()?;
    let place = match (first.source.scope, &first.origin) {
        (Scope::Plugin, Some(plugin)) => format!("plugin {plugin}"),
        (scope, _) => {
            format!(
                "{scope} · {}",
                first.path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
            )
        }
    };
    let name_of = |row: &Skill| client_title(row.client, row.account.as_deref());
    let best = rows.iter().min_by_key(|row| (row.state, !needs_attention(&row.warnings)))?;
    let mut notes = notes(best.reason.as_ref(), best.fix.as_deref(), &best.warnings);
    for other in rows.iter().filter(|row| row.state != best.state) {
        let reason = other.reason.as_ref().filter(|reason| !is_unknown_rule(reason));
        notes
            .extend(reason.map(|reason| {
                format!("{} in {}: {}", other.state, name_of(other), reason.message)
            }));
    }
    let names = rows.iter().map(|row| {
        name_of(row) + if row.state == State::Unknown && best.state != row.state { "?" } else { "" }
    });
    Some(Row {
        group: format!("{} · {place}", names.collect::<Vec<_>>().join(", ")),
        mark: Mark::of(best.state, &best.warnings),
        cells: vec![best.listed_as.clone(), best.state.to_string(), best.description.clone()],
        notes,
    })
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
            hook_runs(hook) + star,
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

fn notes(reason: Option<&Note>, fix: Option<&str>, warnings: &[Note]) -> Vec<String> {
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

/// Every row of some clients has this reason, so it is printed once, at the end.
pub(super) fn is_unknown_rule(reason: &Note) -> bool {
    reason.code == Code::RulesNotEstablished
}
