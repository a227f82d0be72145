//! The "From Claude" page: everything that a scan finds.

use std::collections::{BTreeSet, HashSet};

use maud::{Markup, html};

use super::filter::{Filter, query_in};
use super::form::{self, Choices};
use super::layout::{self, Links, Page};
use super::parts::{self, prose};
use super::{grid, rows, secrets, skipped, tiles, why};
use crate::phrases::{counted, shown_once};
use crate::service::Setup;
use crate::view::{Agent, Finding, GridColumn, Hook, Listing, Plugin, Server, Skill};
use crate::{Error, Heads, Owner};

/// Scans and renders. The error is that of a project or account that is not there; the page then
/// says so, and keeps its form.
pub(super) fn page(
    heads: &Heads,
    owner: &Owner,
    links: &Links,
    filter: &Filter,
) -> Result<Markup, Markup> {
    let setup = heads.setup();
    let everything = Scan::new(&setup, owner, &claude_scan::Request::default());
    let mut choices = Choices::new(&setup, &everything.listing);
    let project =
        (!filter.project.is_empty()).then(|| in_project(&setup, owner, filter, &everything));
    if let Some(Ok(project)) = &project {
        choices.add_clients(&project.listing);
    }
    let form = html! {
        @if !choices.is_empty() || project.is_some() || filter.narrows() {
            (form::filters(Page::Claude, links, choices.all(filter)))
        }
    };
    let frame = |results| layout::page(Page::Claude, links, form.clone(), results);
    let project = project.transpose().map_err(|error| {
        frame(parts::failed("That cannot be shown", &error, show_everything(links)))
    })?;

    let scan = project.as_ref().unwrap_or(&everything);
    let shown = Shown::new(scan, filter);
    let explanation = why::explain(heads, owner, links, filter, &shown, &everything.listing);
    let grid = grid::grid(&scan.columns, &scan.listing, &shown.servers, filter);
    Ok(frame(results(&scan.listing, &shown, explanation, grid, links, filter)))
}

struct Scan {
    listing: Listing,
    findings: Vec<Finding>,
    columns: Vec<GridColumn>,
}

impl Scan {
    fn new(setup: &Setup, owner: &Owner, request: &claude_scan::Request) -> Self {
        let inventory = setup.list_with_secrets(request);
        let findings = inventory.findings.iter().map(Finding::new).collect();
        let columns = GridColumn::all(&inventory);
        Self { listing: Listing::new(owner, inventory), findings, columns }
    }
}

fn in_project(setup: &Setup, owner: &Owner, filter: &Filter, all: &Scan) -> Result<Scan, Error> {
    let request = setup.request(&query_in(&filter.project, "", &filter.account)?)?;
    let mut here = Scan::new(setup, owner, &request);
    // That searched the project's own files. The servers that it gets from elsewhere count too.
    let servers: HashSet<_> =
        here.listing.servers.iter().map(|it| (&it.file, &it.origin, &it.name)).collect();
    let others =
        all.findings.iter().filter(|it| servers.contains(&(&it.file, &it.origin, &it.server)));
    here.findings.extend(others.cloned());
    here.findings.sort_by_key(|it| (it.git_tracked != Some(true), !it.readable_by_others));
    Ok(here)
}

/// The rows that the filters let through.
pub(super) struct Shown<'a> {
    pub(super) servers: Vec<&'a Server>,
    /// For each file, the rows of the clients that see it.
    pub(super) skills: Vec<Vec<&'a Skill>>,
    pub(super) plugins: Vec<&'a Plugin>,
    pub(super) hooks: Vec<&'a Hook>,
    pub(super) agents: Vec<&'a Agent>,
    pub(super) findings: Vec<&'a Finding>,
}

impl<'a> Shown<'a> {
    fn new(scan: &'a Scan, filter: &Filter) -> Self {
        let findings = secrets::distinct(scan.findings.iter().filter(|it| filter.finding(it)));
        Self { findings, ..Self::of(&scan.listing, filter) }
    }

    pub(super) fn of(listing: &'a Listing, filter: &Filter) -> Self {
        let mut servers: Vec<_> = listing.servers.iter().filter(|it| filter.server(it)).collect();
        servers.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
        let mut skills = listing.skills_by_file();
        skills.retain_mut(|rows| {
            rows.retain(|it| filter.skill(it));
            !rows.is_empty()
        });
        let mut hooks: Vec<_> = listing.hooks.iter().filter(|it| filter.hook(it)).collect();
        hooks.sort_by_key(|it| (it.client, &it.account, it.source.scope, &it.origin));
        let plugins = listing.plugins.iter().filter(|it| filter.plugin(it)).collect();
        let agents = listing.agents.iter().filter(|it| filter.agent(it)).collect();
        Self { servers, skills, plugins, hooks, agents, findings: Vec::new() }
    }

    pub(super) fn names(&self) -> BTreeSet<&'a str> {
        let servers = self.servers.iter().map(|it| it.name.as_str());
        let skills = self.skills.iter().flatten().map(|it| it.name.as_str());
        let plugins = self.plugins.iter().map(|it| it.id.as_str());
        let hooks = self.hooks.iter().map(|it| it.event.as_str());
        let agents = self.agents.iter().map(|it| it.name.as_str());
        servers.chain(skills).chain(plugins).chain(hooks).chain(agents).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.names().is_empty()
    }
}

fn results(
    listing: &Listing,
    shown: &Shown<'_>,
    explanation: Option<Markup>,
    grid: Markup,
    links: &Links,
    filter: &Filter,
) -> Markup {
    let Shown { servers, skills, plugins, hooks, agents, findings } = shown;
    // "None found" is for a whole search in which every file could be read.
    let none = match (filter.narrows(), listing.skipped.is_empty()) {
        (true, _) => "none match",
        (false, true) => "none found",
        (false, false) => "in what was read",
    };
    let reasons =
        servers.iter().map(|it| &it.reason).chain(skills.iter().flatten().map(|it| &it.reason));
    let place = [("project", filter.project.as_str()), ("account", filter.account.as_str())];
    html! {
        @if !filter.project.is_empty() {
            p.hint.where {
                "What a client gets when it is started in " code { (filter.project) } ". "
                a href=(links.to(Page::Check, &place)) { "Check its servers" } " or "
                a href=(links.to(Page::Budget, &place)) { "see its skill budget" } "."
            }
        }
        (skipped::skipped(&listing.skipped))
        @if let Some(explanation) = &explanation { (explanation) }
        @if !shown.is_empty() {
            (tiles::tiles(shown, none))
        } @else if explanation.is_none() {
            (nothing(listing, links, filter))
        }
        (grid)
        (secrets::secrets(findings))
        (rows::servers(servers, links, filter))
        @for message in shown_once(servers.iter().copied()) { p.hint.last { (message) } }
        (parts::section("hooks", "Hooks", hooks.len(), parts::list(hooks.iter().copied().map(rows::hook))))
        (parts::section("plugins", "Plugins", plugins.len(), parts::list(plugins.iter().copied().map(rows::plugin))))
        (parts::section("agents", "Subagents", agents.len(), parts::list(agents.iter().copied().map(rows::agent))))
        (rows::skills(skills, &links.to(Page::Budget, &place)))
        @if reasons.flatten().any(rows::is_unknown_rule) {
            p.hint.last { "“Unknown” and “maybe” mean that the files do not show whether that client loads it." }
        }
        @if listing.connectors > 0 {
            p.hint.last {
                "Also " (counted(listing.connectors, "claude.ai connector"))
                ", which files do not describe. "
                a href=(links.to(Page::Accounts, &[])) { "Check connections" } " to see more."
            }
        }
    }
}

fn nothing(listing: &Listing, links: &Links, filter: &Filter) -> Markup {
    let is_only_account = !Filter { account: String::new(), ..filter.clone() }.narrows();
    if filter.narrows() && is_only_account {
        return html! {
            p.hint.where data-announce {
                "heads found no server, skill or plugin for " code { (filter.account) } "."
            }
        };
    }
    if filter.narrows() {
        let body = html! { p { "No row fits the search and the filters." } };
        return nothing_matches(listing.skipped.is_empty(), body, links);
    }
    if !listing.skipped.is_empty() {
        let body = html! { p { "The files above could not be read, so there may be more." } };
        return parts::empty("Nothing could be listed", body);
    }
    let body = html! {
        @for hint in &listing.next { p { (prose(hint.trim_start_matches("Nothing found. "))) } }
        p { (prose("Add a server with `claude mcp add` or `codex mcp add`, or put a skill in `~/.claude/skills`, and load this page again.")) }
    };
    parts::empty("No servers, skills or plugins yet", body)
}

pub(super) fn nothing_matches(is_all_read: bool, body: Markup, links: &Links) -> Markup {
    let title = if is_all_read {
        "Nothing matches"
    } else {
        "Nothing matches in the files that could be read"
    };
    parts::empty(title, html! { (body) (show_everything(links)) })
}

pub(super) fn show_everything(links: &Links) -> Markup {
    html! { p { a href=(links.to(Page::Claude, &[])) { "Show everything" } } }
}
