//! The totals at the top of the first page. Each links to its section.

use claude_model::{ItemKind, Mark};
use maud::{Markup, html};

use super::claude::Shown;
use super::rows::is_dropped;
use crate::rows::{KINDS, Kind};

/// `none` is what a tile says when it counts nothing.
pub(super) fn tiles(shown: &Shown<'_>, none: &str) -> Markup {
    let tracked = shown.findings.iter().filter(|it| it.git_tracked == Some(true)).count();
    let in_plain_text = (!shown.findings.is_empty()).then(|| "in plain text".to_owned());
    let of_secrets = warning(tracked, "tracked by git").or(in_plain_text);
    html! {
        ul.tiles data-announce {
            @for kind in KINDS.iter().filter(|it| !it.kind.is_other()) { (of_kind(kind, shown, none)) }
            (tile("secrets", "secret", Some(shown.findings.len()), none, of_secrets))
        }
    }
}

fn of_kind(kind: &Kind, shown: &Shown<'_>, none: &str) -> Markup {
    let entries = shown.of_kind(kind.kind);
    let needs_rules = matches!(kind.kind, ItemKind::Hook | ItemKind::Agent);
    if needs_rules && entries.is_empty() && !shown.knows_all_hooks {
        return tile(kind.word, kind.noun, None, "see settings and files", None);
    }
    let note = match entries.iter().filter(|it| it.best.mark() == Mark::Good).count() {
        _ if entries.is_empty() => none.to_owned(),
        active if active == entries.len() => "all active".to_owned(),
        active => format!("{active} active"),
    };
    let stopped = entries.iter().filter(|it| it.best.may_not_start()).count();
    let dropped = entries.iter().filter(|it| is_dropped(it)).count();
    let warning = warning(stopped, "may not start").or(warning(dropped, "over the budget"));
    tile(kind.word, kind.noun, Some(entries.len()), &note, warning)
}

fn warning(count: usize, words: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {words}"))
}

/// A warning takes the place of the note. A count that is not known is a question mark.
fn tile(
    section: &str,
    noun: &str,
    count: Option<usize>,
    note: &str,
    warning: Option<String>,
) -> Markup {
    html! {
        li {
            a.card.(section).warns[warning.is_some()] href=[(count > Some(0)).then(|| format!("#{section}"))] {
                b { @if let Some(count) = count { (count) } @else { "?" } } " " span { (noun) @if count != Some(1) { "s" } } " "
                small { (warning.as_deref().unwrap_or(note)) } " "
            }
        }
    }
}
