//! The "From Claude" page: everything that a scan finds.

use std::collections::{BTreeSet, HashSet};

use claude_model::{Client, ItemKind};
use claude_scan::{Depth, Request};
use maud::{Markup, html};

use super::filter::{Filter, query_in};
use super::form::{self, Choices};
use super::layout::{self, Links, Page};
use super::parts::{self, prose};
use super::{grid, problems, rows, secrets, skipped, tiles, why};
use crate::phrases::{counted, grouped};
use crate::problems::{Code, Group, Problem};
use crate::rows::{Entry, KINDS, Row, of_listing, said_once};
use crate::service::Setup;
use crate::view::{Finding, GridColumn, HealthRow, Listing, row_ids};
use crate::{Error, Heads, Owner};

const PROBLEMS_IN_SIGHT: usize = 3;

/// Scans and renders. The error is that of a project or account that is not there; the page then
/// says so, and keeps its form.
pub(super) fn page(
    heads: &Heads,
    owner: &Owner,
    links: &Links,
    filter: &Filter,
) -> Result<Markup, Markup> {
    let setup = heads.setup();
    let everything = Scan::new(&setup, owner, &Request::default());
    let mut choices = Choices::new(&setup, &everything.listing);
    let project = (!filter.project.is_empty()).then(|| in_project(&setup, owner, filter));
    if let Some(Ok(project)) = &project {
        choices.add_clients(&project.listing);
    }
    let form = form::filters(Page::Claude, links, choices.all(filter));
    let frame = |results| layout::page(Page::Claude, links, form.clone(), results);
    let project = project.transpose().map_err(|error| {
        frame(parts::failed("That cannot be shown", &error, show_everything(links)))
    })?;

    let scan = project.as_ref().unwrap_or(&everything);
    let shown = Shown::new(scan, filter);
    let explanation = why::explain(heads, owner, links, filter, &shown, &everything.listing);
    let grid = grid::grid(&scan.columns, &scan.listing, &shown.of_kind(ItemKind::Server), filter);
    Ok(frame(results(&scan.listing, &shown, explanation, grid, links, filter)))
}

struct Scan {
    listing: Listing,
    findings: Vec<Finding>,
    columns: Vec<GridColumn>,
    /// What `heads health` warns of. Skipped files and secrets have sections of their own.
    problems: Vec<Problem>,
    /// The rows that those are about: each one's kind, client, account and id.
    with_problem: HashSet<(ItemKind, Client, Option<String>, String)>,
}

impl Scan {
    fn new(setup: &Setup, owner: &Owner, request: &Request) -> Self {
        let survey = setup.survey(request, None, Depth::Files);
        let mut problems = crate::problems::list(&survey, &[]);
        problems.retain(|it| {
            it.level.is_problem()
                && it.group != Group::Secrets
                && !matches!(it.code, Code::Skipped(_))
        });
        let inventory = survey.inventory;
        let keys: HashSet<_> = problems.iter().flat_map(|it| &it.subject.items).collect();
        let mut with_problem = HashSet::new();
        for (item, (id, _)) in inventory.items.iter().zip(row_ids(&inventory.items)) {
            if keys.contains(&item.key) {
                let account = item.key.provenance.account.as_ref().map(|it| it.name.to_string());
                // A plugin's id is its name.
                let id = if item.key.kind == ItemKind::Plugin { item.name.to_string() } else { id };
                with_problem.insert((item.key.kind, item.client(), account, id));
            }
        }
        let findings = inventory.findings.iter().map(Finding::new).collect();
        let columns = GridColumn::all(&inventory);
        Self { listing: Listing::new(owner, inventory), findings, columns, problems, with_problem }
    }

    fn has_problem(&self, row: &Row<'_>) -> bool {
        let is_its_own = |it: &Finding| Some(it.file.as_str()) == row.file && it.server == row.name;
        let key = (row.kind, row.client, row.account.map(String::from), row.id.to_owned());
        self.with_problem.contains(&key)
            || (!row.secrets.is_empty() && self.findings.iter().any(is_its_own))
    }
}

fn in_project(setup: &Setup, owner: &Owner, filter: &Filter) -> Result<Scan, Error> {
    let request = setup.request(&query_in(&filter.project, "", &filter.account)?)?;
    Ok(Scan::new(setup, owner, &request))
}

/// What the filters let through.
pub(super) struct Shown<'a> {
    entries: Vec<Entry<'a>>,
    pub(super) findings: Vec<&'a Finding>,
    problems: Vec<HealthRow>,
    /// Whether heads has rules for the hooks and subagents of every client that is shown.
    pub(super) knows_all_hooks: bool,
}

impl<'a> Shown<'a> {
    fn new(scan: &'a Scan, filter: &Filter) -> Self {
        let findings = scan.findings.iter().filter(|it| filter.finding(it));
        // A file that several accounts or clients read still holds each secret once.
        let secrets =
            grouped(findings, |it| (&it.file, it.line, &it.origin, &it.server, it.place, &it.name));
        let entries = entries(&scan.listing, |row| filter.row(row, scan.has_problem(row)));
        let mut rows = entries.iter().flat_map(|entry| &entry.rows);
        Self {
            knows_all_hooks: rows.all(|row| row.client.has_rules_for_hooks()),
            entries,
            findings: secrets.iter().filter_map(|alike| alike.first().copied()).collect(),
            problems: scan
                .problems
                .iter()
                .filter(|it| filter.problem(it))
                .map(HealthRow::new)
                .collect(),
        }
    }

    pub(super) fn of_kind(&self, kind: ItemKind) -> Vec<&Entry<'a>> {
        self.entries.iter().filter(|entry| entry.best.kind == kind).collect()
    }

    pub(super) fn names(&self) -> BTreeSet<&'a str> {
        names(&self.entries)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.findings.is_empty() && self.problems.is_empty()
    }
}

/// The listing's entries, with only the rows that are wanted.
pub(super) fn entries(listing: &Listing, is_wanted: impl Fn(&Row<'_>) -> bool) -> Vec<Entry<'_>> {
    let all = of_listing(listing).into_iter();
    all.filter_map(|it| Entry::new(it.rows.into_iter().filter(&is_wanted).collect())).collect()
}

pub(super) fn names<'a>(entries: &[Entry<'a>]) -> BTreeSet<&'a str> {
    entries
        .iter()
        .flat_map(|entry| &entry.rows)
        .filter(|row| !row.kind.is_other())
        .map(|row| row.name)
        .collect()
}

fn results(
    listing: &Listing,
    shown: &Shown<'_>,
    explanation: Option<Markup>,
    grid: Markup,
    links: &Links,
    filter: &Filter,
) -> Markup {
    // "None found" is for a whole search in which every file could be read.
    let none = match (filter.narrows(), listing.skipped.is_empty()) {
        (true, _) => "none match",
        (false, true) => "none found",
        (false, false) => "in what was read",
    };
    let (place, causes) = (filter.place(), problems::causes(&shown.problems));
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
        (parts::section("attention", "Needs attention", causes.len(), parts::short_list(causes, PROBLEMS_IN_SIGHT, "problem")))
        (grid)
        (secrets::secrets(&shown.findings))
        @for kind in KINDS { (rows::section(kind, &shown.of_kind(kind.kind), links, filter)) }
        @for message in said_once(&shown.entries) { p.hint.last { (message) } }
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
        @for hint in &listing.next { p { (prose(hint)) } }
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
