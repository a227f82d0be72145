//! Rows of `heads health`, each cause once.

use maud::{Markup, html};

use super::parts::{self, prose};
use crate::phrases::{grouped, subjects};
use crate::view::HealthRow;

/// One list item for each cause.
pub(super) fn causes(rows: &[HealthRow]) -> Vec<Markup> {
    grouped(rows, |row| row.cause).iter().filter_map(|rows| cause(rows)).collect()
}

fn cause(rows: &[&HealthRow]) -> Option<Markup> {
    let first = rows.first()?;
    Some(html! {
        li { div.line.wide {
            span { (parts::level(first.level)) }
            div {
                @for alike in grouped(rows.iter().copied(), |row| &row.message) {
                    @for subject in subjects(&alike) { p { b { (prose(&subject)) } } }
                    @if let Some(row) = alike.first() { p { (prose(&row.message)) } }
                }
                @if let Some(fix) = &first.fix { (parts::fix_with_command(fix, first.command.as_deref())) }
            }
        } }
    })
}
