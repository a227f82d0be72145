//! Servers against clients and accounts: who has what, and in which state.

use std::collections::{BTreeMap, BTreeSet};

use claude_model::Scope;
use maud::{Markup, html};

use super::parts;
use crate::phrases::needs_attention;
use crate::view::Server;

/// Each cell links to its server's row, by its place in `servers`.
pub(super) fn grid(servers: &[&Server]) -> Markup {
    let mut columns = BTreeSet::new();
    let mut rows = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (index, server) in servers.iter().enumerate() {
        let column = (server.client, server.account.as_deref());
        columns.insert(column);
        let row = rows.entry((server.name.to_lowercase(), &server.name)).or_default();
        row.entry(column).or_default().push((index, *server));
    }
    let table = html! {
        div.card.scrolls.matrix role="region" aria-label="Servers by client and account" tabindex="0" {
            table {
                thead { tr {
                    th scope="col" { "Server" }
                    @for (client, account) in &columns {
                        th scope="col" { (client.title()) @if let Some(name) = account { " " small { (name) } } }
                    }
                } }
                tbody {
                    @for ((_, name), cells) in &rows { tr {
                        th scope="row" { (name) }
                        @for column in &columns { td { (cell(cells.get(column).map_or(&[], Vec::as_slice))) } }
                    } }
                }
            }
        }
    };
    parts::section("grid", "Who has which server", rows.len(), table)
}

/// One name may be defined in many projects, so a cell has a badge for each state among them.
fn cell(servers: &[(usize, &Server)]) -> Markup {
    let mut states = BTreeMap::new();
    for (index, server) in servers {
        let first = (index, server.source.scope, 0_usize);
        let (_, _, count) =
            states.entry((server.state, needs_attention(&server.warnings))).or_insert(first);
        *count += 1;
    }
    html! {
        @if states.is_empty() { span.absent role="img" aria-label="not configured" { "·" } }
        @for ((state, needs_attention), (index, scope, count)) in states {
            // Not a tab stop: the keyboard reaches the same servers in the rows below.
            a href={ "#server-" (index) } tabindex="-1" {
                (parts::state(state, needs_attention))
                @if count > 1 { small { "×" (count) } } @else if scope != Scope::User { small { (scope) } }
            }
        }
    }
}
