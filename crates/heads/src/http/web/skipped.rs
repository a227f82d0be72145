//! The files that could not be read. No filter hides them: what was searched for may be in one.

use std::collections::BTreeSet;

use claude_model::{Mark, SkipCode};
use maud::{Markup, html};

use super::parts::{self, prose};
use crate::view::Skipped;

const FAULTS_IN_SIGHT: usize = 3;

pub(super) fn skipped(skipped: &[Skipped]) -> Markup {
    let mut files: Vec<_> = skipped.iter().collect();
    // A skill's file hides one skill, and a client's settings may hide everything.
    files.sort_by_key(|it| (!it.code.is_fault(), it.path.matches(['/', '\\']).count()));
    let faults = files.iter().filter(|it| it.code.is_fault()).count();
    let rows = files.into_iter().map(file).collect();
    let fixes: BTreeSet<_> = skipped.iter().flat_map(|file| &file.fix).collect();
    let list = html! {
        (parts::short_list(rows, faults.clamp(1, FAULTS_IN_SIGHT), "file"))
        @for fix in fixes { div.hint.last { (parts::fix(fix)) } }
    };
    parts::section("skipped", "Files that could not be read", skipped.len(), list)
}

fn file(file: &Skipped) -> Markup {
    let mark = if file.code.is_fault() { Mark::Bad } else { Mark::Unknown };
    html! {
        li {
            div.line.wide {
                span { (parts::badge(mark, &file.code.as_str().replace('_', " "))) }
                span {
                    (parts::name(&file.path))
                    @if let (Some(line), Some(column)) = (file.line, file.column) {
                        " " span.risk { "See line " (line) ", column " (column) "." }
                    }
                }
            }
            div.notes {
                p { (prose(&file.reason)) }
                @if file.code == SkipCode::Invalid {
                    (parts::fix("Correct the file, or restore it from a backup. Then reload this page."))
                }
            }
        }
    }
}
