//! The "From Claude" page: everything that a scan finds.

use std::collections::HashSet;

use claude_model::State;
use maud::{Markup, html};

use super::filter::Filter;
use super::layout::{self, Page};
use super::parts::{self, prose};
use super::{grid, rows, secrets};
use crate::phrases::{counted, shown_once};
use crate::view::{Finding, Listing};
use crate::{Error, Heads, Owner, Query};

const LEDE: &str = "The MCP servers, skills and plugins that Claude, Codex and your other clients \
    have here, and whether each one loads.";

/// Scans and renders. The error is that of a project or account that is not there; the page then
/// says so, and keeps its form.
pub(super) fn page(
    heads: &Heads,
    owner: &Owner,
    token: &str,
    filter: &Filter,
) -> Result<Markup, Markup> {
    let frame = |body| layout::page(Page::Claude, token, LEDE, body);
    let failed = |error: Error| {
        let body =
            html! { p { (error) } p { a href=(Page::Claude.link(token)) { "Show everything" } } };
        html! { div #results { (parts::empty("That cannot be shown", body)) } }
    };
    let everything = scan(heads, owner, &Query::new()).map_err(|error| frame(failed(error)))?;
    let project =
        (!filter.project.is_empty()).then(|| in_project(heads, owner, filter, &everything));
    let project = project.transpose().map_err(|error| {
        let form = filter.form(token, &everything.listing, &everything.listing);
        frame(html! { (form) (failed(error)) })
    })?;
    let shown = project.as_ref().unwrap_or(&everything);
    let Listing { servers, skills, plugins, hooks, agents, projects, .. } = &everything.listing;
    let has_rows =
        servers.len() + skills.len() + plugins.len() + hooks.len() + agents.len() + projects.len()
            > 0;
    Ok(frame(html! {
        @if has_rows || project.is_some() { (filter.form(token, &everything.listing, &shown.listing)) }
        p #announcement .unseen role="status" {}
        div #results { (results(shown, token, filter)) }
    }))
}

struct Scan {
    listing: Listing,
    findings: Vec<Finding>,
}

fn scan(heads: &Heads, owner: &Owner, query: &Query) -> Result<Scan, Error> {
    let setup = heads.setup();
    let inventory = setup.list_with_secrets(&setup.request(query)?);
    let findings = inventory.findings.iter().map(Finding::new).collect();
    Ok(Scan { listing: Listing::new(owner, inventory), findings })
}

fn in_project(heads: &Heads, owner: &Owner, filter: &Filter, all: &Scan) -> Result<Scan, Error> {
    let query = Query::new().folder(&filter.project);
    let query = if filter.account.is_empty() { query } else { query.account(&filter.account) };
    let mut here = scan(heads, owner, &query)?;
    // That searched the project's own files. The servers that it gets from elsewhere count too.
    let servers: HashSet<_> =
        here.listing.servers.iter().map(|it| (&it.file, &it.origin, &it.name)).collect();
    let others =
        all.findings.iter().filter(|it| servers.contains(&(&it.file, &it.origin, &it.server)));
    here.findings.extend(others.cloned());
    here.findings.sort_by_key(|it| (it.git_tracked != Some(true), !it.readable_by_others));
    Ok(here)
}

fn results(Scan { listing, findings }: &Scan, token: &str, filter: &Filter) -> Markup {
    let mut servers: Vec<_> = listing.servers.iter().filter(|it| filter.server(it)).collect();
    servers.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
    let mut skills = listing.skills_by_file();
    skills.retain(|rows| rows.iter().any(|it| filter.skill(it)));
    let plugins: Vec<_> = listing.plugins.iter().filter(|it| filter.plugin(it)).collect();
    let mut hooks: Vec<_> = listing.hooks.iter().filter(|it| filter.hook(it)).collect();
    hooks.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
    let agents: Vec<_> = listing.agents.iter().filter(|it| filter.agent(it)).collect();
    let findings = secrets::distinct(findings.iter().filter(|it| filter.finding(it)));
    let skipped: Vec<_> = listing.skipped.iter().filter(|it| filter.skipped(it)).collect();
    let is_empty =
        servers.len() + skills.len() + plugins.len() + hooks.len() + agents.len() + findings.len()
            == 0;
    // "None found" is for a whole search in which every file could be read.
    let none = match (filter.narrows(), listing.skipped.is_empty()) {
        (true, _) => "none match",
        (false, true) => "none found",
        (false, false) => "in what was read",
    };
    let tracked = findings.iter().filter(|it| it.git_tracked == Some(true)).count();
    let tracked = match (tracked, findings.len()) {
        (_, 0) => none.into(),
        (0, _) => "in plain text".into(),
        _ => format!("{tracked} tracked by git"),
    };
    let unread =
        if listing.skipped.is_empty() { "every file was read" } else { "there may be more" };
    let reasons =
        servers.iter().map(|it| &it.reason).chain(skills.iter().flatten().map(|it| &it.reason));
    let best_states = skills.iter().filter_map(|rows| rows.iter().map(|it| it.state).min());
    html! {
        @if !filter.project.is_empty() {
            p.hint.where {
                "What a client gets when it is started in " code { (filter.project) }
                ". Rows that do not load there stay listed, with the reason."
            }
        }
        @if is_empty {
            (nothing(listing, token, filter))
        } @else {
            ul.tiles data-announce {
                (tile("servers", servers.len(), "server", &active(none, servers.iter().map(|it| it.state))))
                (tile("skills", skills.len(), "skill", &active(none, best_states)))
                (tile("plugins", plugins.len(), "plugin", &active(none, plugins.iter().map(|it| it.state))))
                (tile("hooks", hooks.len(), "hook", &active(none, hooks.iter().map(|it| it.state))))
                (tile("agents", agents.len(), "subagent", &active(none, agents.iter().map(|it| it.state))))
                (tile("secrets", findings.len(), "secret", &tracked))
                (tile("skipped", skipped.len(), "skipped file", unread))
            }
        }
        (grid::grid(&servers))
        (secrets::secrets(&findings))
        (rows::skipped(&skipped))
        (rows::servers(&servers))
        @for message in shown_once(servers.iter().copied()) { p.hint { (message) } }
        (rows::hooks(&hooks))
        (rows::plugins(&plugins))
        (rows::agents(&agents))
        (rows::skills(&skills))
        @if reasons.flatten().any(rows::is_unknown_rule) {
            p.hint.last { "“Unknown” and “maybe” mean that the files do not show whether that client loads it." }
        }
        @if listing.connectors > 0 {
            p.hint.last {
                "Also " (counted(listing.connectors, "claude.ai connector"))
                ", which files do not describe. "
                a href=(Page::Accounts.link(token)) { "Check connections" } " to see more."
            }
        }
    }
}

fn tile(section: &str, count: usize, noun: &str, note: &str) -> Markup {
    html! {
        li {
            a.card.(section) href=[(count > 0).then(|| format!("#{section}"))] {
                b { (count) } " " span { (noun) @if count != 1 { "s" } } " " small { (note) } " "
            }
        }
    }
}

fn active(none: &str, states: impl Iterator<Item = State>) -> String {
    let states: Vec<_> = states.collect();
    match (states.iter().filter(|state| **state == State::Active).count(), states.len()) {
        (_, 0) => none.into(),
        (active, all) if active == all => "all active".into(),
        (active, _) => format!("{active} active"),
    }
}

fn nothing(listing: &Listing, token: &str, filter: &Filter) -> Markup {
    if filter.narrows() {
        let body = html! {
            p { "No row fits the search and the filters." }
            p { a href=(Page::Claude.link(token)) { "Show everything" } }
        };
        return parts::empty("Nothing matches", body);
    }
    if !listing.skipped.is_empty() {
        let body = html! { p { "The files below could not be read, so there may be more." } };
        return parts::empty("Nothing could be listed", body);
    }
    let body = html! {
        @for hint in &listing.next { p { (prose(hint.trim_start_matches("Nothing found. "))) } }
        p { (prose("Add a server with `claude mcp add` or `codex mcp add`, or put a skill in `~/.claude/skills`, and load this page again.")) }
    };
    parts::empty("No servers, skills or plugins yet", body)
}
