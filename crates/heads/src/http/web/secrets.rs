//! Where plain-text secrets sit: a row for each file to fix, worst first.

use claude_model::Mark;
use maud::{Markup, html};

use super::parts;
use crate::phrases::{counted, grouped};
use crate::view::Finding;

/// With no more than this many findings, every fix is in sight from the start.
const OPEN_UP_TO: usize = 3;

/// The other files are folded, so that they do not push the servers out of reach.
const FILES_IN_SIGHT: usize = 3;

pub(super) fn secrets(findings: &[&Finding]) -> Markup {
    let files = grouped(findings.iter().copied(), |finding| &finding.file);
    let rows = files.iter().filter_map(|it| file(it, findings.len() <= OPEN_UP_TO));
    let body = html! {
        p.hint { "These places seem to hold a secret. heads shows where, and never the value." }
        (parts::short_list(rows.collect(), FILES_IN_SIGHT, "file"))
    };
    parts::section("secrets", "Plain-text secrets", findings.len(), body)
}

fn file(findings: &[&Finding], open: bool) -> Option<Markup> {
    let first = findings.first()?;
    let mark = if first.git_tracked == Some(true) { Mark::Bad } else { Mark::Warn };
    Some(html! {
        li { details open[open] {
            summary.wide {
                span { (parts::badge(mark, &counted(findings.len(), "secret"))) }
                span {
                    (parts::name(&first.file))
                    @match first.git_tracked {
                        Some(true) => { " " strong.risk { "tracked by git" } },
                        Some(false) => {},
                        None => { " " span.risk { "git's index could not be read" } },
                    }
                    @if first.readable_by_others { " " span.risk { "readable by other users" } }
                }
            }
            @for finding in findings {
                div.notes {
                    p {
                        @if !finding.server.is_empty() { b { (finding.server) } " · " }
                        (finding.spot()) " · line " (finding.line)
                    }
                    (parts::fix(&finding.fix))
                }
            }
        } }
    })
}
