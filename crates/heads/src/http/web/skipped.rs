//! The files that could not be read. No filter hides them: what was searched for may be in one.

use claude_model::SkipCode;
use maud::{Markup, html};

use super::parts::{self, Tone, prose};
use crate::view::Skipped;

const FAULTS_IN_SIGHT: usize = 3;

pub(super) fn skipped(skipped: &[Skipped]) -> Markup {
    let mut files: Vec<_> = skipped.iter().collect();
    // A skill's file hides one skill, and a client's settings may hide everything.
    files.sort_by_key(|it| (!it.code.is_fault(), it.path.matches(['/', '\\']).count()));
    let faults = files.iter().filter(|it| it.code.is_fault()).count();
    let rows = files.into_iter().map(file).collect();
    let list = parts::short_list(rows, faults.clamp(1, FAULTS_IN_SIGHT), "file");
    parts::section("skipped", "Files that could not be read", skipped.len(), list)
}

fn file(file: &Skipped) -> Markup {
    let tone = if file.code.is_fault() { Tone::Bad } else { Tone::Warn };
    html! {
        li {
            div.line.wide {
                span { (tone.badge(&file.code.as_str().replace('_', " "))) }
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

/// Whether it is the account's folder, a settings file in it, or the `.claude.json` beside it.
pub(super) fn is_of_account(file: &Skipped, folder: &str) -> bool {
    let is_settings = file.path.ends_with(".json") || file.path.ends_with(".toml");
    let parent = file.path.rsplit_once(['/', '\\']).map(|(parent, _)| parent);
    (is_settings && parent == Some(folder))
        || matches!(file.path.strip_prefix(folder), Some("" | ".json"))
}
