//! Servers against clients and accounts: who has what, and in which state.
//!
//! The filters choose the grid's rows. Its columns and cells come from the whole listing, or a
//! server that a filter hides would look like one that is not configured.

use std::collections::{HashMap, HashSet};

use claude_model::{Mark, Scope};
use maud::{Markup, html};

use super::filter::Filter;
use super::{parts, rows};
use crate::rows::{Entry, Row};
use crate::view::{Grid, GridCell, GridColumn, Listing, Server};

/// A cell links to its server's row, by its place in `shown`.
pub(super) fn grid(
    columns: &[GridColumn],
    listing: &Listing,
    shown: &[&Entry<'_>],
    filter: &Filter,
) -> Markup {
    let Grid { columns, mut rows } = Grid::new(columns.to_vec(), &listing.servers);
    let names = names(listing, shown, &columns, filter);
    rows.retain(|row| names.contains(row.name.as_str()));
    let servers = listing.servers.iter().map(|it| (&it.id, it)).collect();
    let anchors = shown.iter().enumerate().map(|(index, it)| (it.best.id, index)).collect();
    let table = html! {
        div.card.scrolls.matrix role="region" aria-label="Servers by client and account" tabindex="0" {
            table {
                thead { tr {
                    th scope="col" { "Server" }
                    @for GridColumn { client, account, .. } in &columns {
                        th scope="col" { (client.title()) @if let Some(name) = account { " " small { (name) } } }
                    }
                } }
                tbody {
                    @for row in &rows { tr {
                        th scope="row" title=(row.name) { span { (row.name) } }
                        @for (column, found) in columns.iter().zip(&row.cells) { td {
                            @match found {
                                Some(found) => (cell(found, &servers, &anchors)),
                                None if column.complete => span.absent role="img" aria-label="not configured" { "·" },
                                None => (parts::badge(Mark::Unknown, "not read")),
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
            li { (parts::badge(Mark::Good, "")) " loads" }
            li { (parts::badge(Mark::Warn, "")) " needs attention" }
            li { (parts::badge(Mark::Bad, "")) " refused" }
            li { (parts::badge(Mark::Off, "")) " not in use" }
            li { (parts::badge(Mark::Unknown, "")) " heads cannot tell" }
        }
    };
    parts::section("grid", "Who has which server", rows.len(), table)
}

/// The names of the servers that are shown. For a chosen account, also those that its client's
/// other accounts have, since that is what it may lack.
fn names<'a>(
    listing: &'a Listing,
    shown: &[&Entry<'a>],
    columns: &[GridColumn],
    filter: &Filter,
) -> HashSet<&'a str> {
    let mut names: HashSet<_> = shown.iter().map(|it| it.best.name).collect();
    if let Some(chosen) = columns.iter().find(|it| it.account.as_ref() == Some(&filter.account)) {
        let any_account = Filter { account: String::new(), ..filter.clone() };
        let of_client = listing.servers.iter().filter(|it| it.client == chosen.client);
        let rows = of_client.map(Row::server).filter(|row| any_account.row(row, false));
        names.extend(rows.map(|row| row.name));
    }
    names
}

fn cell(
    cell: &GridCell,
    servers: &HashMap<&String, &Server>,
    anchors: &HashMap<&str, usize>,
) -> Markup {
    let described = cell.ids.first().and_then(|id| servers.get(id));
    let anchor = cell.ids.iter().find_map(|id| anchors.get(id.as_str()));
    html! {
        // Not a tab stop: the keyboard reaches the same servers in the rows below.
        a href=[anchor.map(|index| format!("#server-{index}"))] tabindex="-1" {
            @if let Some(server) = described { (rows::badge(&Row::server(server))) }
            @if cell.ids.len() > 1 {
                small { (cell.ids.len()) " entries" }
            } @else if cell.scope != Scope::User {
                small { (cell.scope) }
            }
        }
    }
}
