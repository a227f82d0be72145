//! Servers against clients and accounts: who has what, and in which state.
//!
//! The filters choose the grid's rows. Its columns and cells come from the whole listing, or a
//! server that a filter hides would look like one that is not configured.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use claude_model::{Client, Scope};
use maud::{Markup, html};

use super::filter::Filter;
use super::parts::{self, Tone, may_not_start};
use super::skipped;
use crate::phrases::needs_attention;
use crate::service::Setup;
use crate::view::{Listing, Server};

type Column<'a> = (Client, Option<&'a str>);

/// A cell links to its server's row, by its place in `shown`.
pub(super) fn grid(setup: &Setup, listing: &Listing, shown: &[&Server], filter: &Filter) -> Markup {
    let columns = columns(setup, listing, filter);
    let names = names(listing, shown, &columns, filter);
    let anchors: HashMap<_, _> =
        shown.iter().enumerate().map(|(index, it)| (it.id.as_str(), index)).collect();
    let mut cells = HashMap::<_, Vec<_>>::new();
    for server in &listing.servers {
        cells.entry((server.name.as_str(), column_of(server))).or_default().push(server);
    }
    let table = html! {
        div.card.scrolls.matrix role="region" aria-label="Servers by client and account" tabindex="0" {
            table {
                thead { tr {
                    th scope="col" { "Server" }
                    @for (client, account) in columns.keys() {
                        th scope="col" { (client.title()) @if let Some(name) = account { " " small { (name) } } }
                    }
                } }
                tbody {
                    @for (_, name) in &names { tr {
                        th scope="row" title=(name) { span { (name) } }
                        @for (column, is_read) in &columns { td {
                            @match cells.get(&(*name, *column)) {
                                Some(servers) => (cell(servers, &anchors)),
                                None if *is_read => span.absent role="img" aria-label="not configured" { "·" },
                                None => (Tone::Unknown.badge("not read")),
                            }
                        } }
                    } }
                }
            }
        }
        ul.legend {
            li { span.absent aria-hidden="true" { "·" } " not configured"
                @if !listing.skipped.is_empty() { " in the files that could be read" }
            }
            li { (Tone::Good.badge("")) " loads" }
            li { (Tone::Warn.badge("")) " needs attention" }
            li { (Tone::Bad.badge("")) " refused" }
            li { (Tone::Off.badge("")) " not in use" }
            li { (Tone::Unknown.badge("")) " heads cannot tell" }
        }
    };
    parts::section("grid", "Who has which server", names.len(), table)
}

fn column_of(server: &Server) -> Column<'_> {
    (server.client, server.account.as_deref())
}

/// Each account that was scanned, and each other client that has a server. The value is false for
/// an account whose own settings could not be read.
fn columns<'a>(
    setup: &'a Setup,
    listing: &'a Listing,
    filter: &Filter,
) -> BTreeMap<Column<'a>, bool> {
    let mut columns: BTreeMap<_, _> =
        listing.servers.iter().map(|it| (column_of(it), true)).collect();
    for folder in setup.accounts.iter().filter(|it| it.exists || it.configured) {
        let account = &folder.account;
        let is_scanned = match (filter.project.as_str(), filter.account.as_str()) {
            ("", _) => true,
            (_, "") => folder.selected,
            (_, name) => name == account.name.as_str(),
        };
        if is_scanned {
            let is_unread =
                listing.skipped.iter().any(|it| skipped::is_of_account(it, account.dir.as_str()));
            columns.insert((account.runner.client(), Some(account.name.as_str())), !is_unread);
        }
    }
    columns
}

/// The names of the servers that are shown, sorted. For a chosen account, also those that its
/// client's other accounts have, since that is what it may lack.
fn names<'a>(
    listing: &'a Listing,
    shown: &[&'a Server],
    columns: &BTreeMap<Column<'_>, bool>,
    filter: &Filter,
) -> BTreeSet<(String, &'a str)> {
    let mut servers = shown.to_vec();
    if let Some((client, _)) = columns.keys().find(|(_, name)| *name == Some(&filter.account)) {
        let any_account = Filter { account: String::new(), ..filter.clone() };
        servers.extend(
            listing.servers.iter().filter(|it| it.client == *client && any_account.server(it)),
        );
    }
    servers.iter().map(|it| (it.name.to_lowercase(), it.name.as_str())).collect()
}

/// One name may be defined in many projects, so a cell has a badge for each state among them.
fn cell(servers: &[&Server], anchors: &HashMap<&str, usize>) -> Markup {
    let mut states = BTreeMap::<_, Vec<&Server>>::new();
    for server in servers {
        let look = (server.state, needs_attention(&server.warnings), may_not_start(server));
        states.entry(look).or_default().push(server);
    }
    html! {
        @for alike in states.values() { @if let Some(first) = alike.first() {
            @let anchor = alike.iter().find_map(|it| anchors.get(it.id.as_str()));
            // Not a tab stop: the keyboard reaches the same servers in the rows below.
            a href=[anchor.map(|index| format!("#server-{index}"))] tabindex="-1" {
                (parts::server_state(first))
                @if alike.len() > 1 {
                    small { "×" (alike.len()) }
                } @else if first.source.scope != Scope::User {
                    small { (first.source.scope) }
                }
            }
        } }
    }
}
