//! The "Changes" page: what `heads diff` says. It never takes a snapshot.

use claude_model::{ChangeKind, Mark, State};
use maud::{Markup, html};

use super::layout::{self, Links, Page};
use super::parts::{self, prose};
use super::skipped;
use crate::phrases::{clients_of, counted, fields_to_name};
use crate::view::{Change, ChangedField, Diff};
use crate::{ErrorKind, Heads, Owner, Query};

pub(super) fn page(heads: &Heads, owner: &Owner, links: &Links) -> Markup {
    let results = match heads.diff(owner, None, &Query::new()) {
        Ok(diff) => results(&diff),
        Err(error) if error.kind() == ErrorKind::NoSuchSnapshot => {
            let how =
                "Run `heads snapshot` in a terminal. From then on, this page shows what changes.";
            parts::empty("No snapshot yet", html! { p { (prose(how)) } })
        }
        Err(error) => parts::failed("The snapshot cannot be used", &error, html! {}),
    };
    layout::page(Page::Changes, links, html! {}, results)
}

fn results(diff: &Diff) -> Markup {
    let (first, others): (Vec<_>, Vec<_>) =
        diff.changes.iter().partition(|it| it.runs_something_new);
    let others_title = if first.is_empty() { "Changes" } else { "Other changes" };
    let since = html! {
        "the snapshot " code { (diff.snapshot.as_deref().unwrap_or_default()) }
        " of " (parts::time(diff.taken_at.as_deref().unwrap_or_default())) "."
    };
    html! {
        @if !diff.changes.is_empty() {
            p.hint.where { (counted(diff.changes.len(), "change")) " since " (since) }
        } @else if diff.skipped.is_empty() && diff.not_compared == 0 {
            (parts::empty("Nothing changed", html! { p { "Compared with " (since) } }))
        } @else {
            (parts::empty("Nothing changed in what could be compared", html! { p { "Compared with " (since) } }))
        }
        (skipped::skipped(&diff.skipped))
        (parts::section("new", "Something new can run", first.len(), parts::list(first.iter().copied().map(change))))
        (parts::section("changes", others_title, others.len(), parts::list(others.iter().copied().map(change))))
        @if diff.not_compared > 0 {
            p.hint.last { (counted(diff.not_compared, "item")) " could not be compared." }
        }
        @for hint in &diff.next { p.hint.last { (prose(hint)) } }
    }
}

fn change(change: &Change) -> Markup {
    let word = change.change.as_str();
    let badge = match change.change {
        _ if change.runs_something_new => parts::badge(Mark::Warn, word),
        ChangeKind::Removed => parts::badge(Mark::Off, word),
        _ => parts::info_badge(word),
    };
    let is_whole = change.change != ChangeKind::Changed;
    let (named, others) = change.fields.split_at(fields_to_name(change));
    html! {
        li {
            div.line {
                span { (badge) }
                (parts::name(&change.name))
                span.about {
                    (crate::rows::noun(change.kind))
                    @if change.state != State::Active { " · " (change.state) }
                    " · " code { (change.file) }
                }
                span.place {
                    (clients_of(change))
                    @if let Some(origin) = &change.origin { " " small { (origin) } }
                }
            }
            div.notes {
                @for it in named { (field(it, is_whole)) }
                @if !others.is_empty() {
                    p.about { "and " (others.len()) " more in documents or dependencies, which " code { "heads diff --json" } " lists" }
                }
            }
        }
    }
}

/// Of an item that was added or removed as a whole, a field only says what it is.
fn field(field: &ChangedField, is_whole: bool) -> Markup {
    html! {
        p {
            span.about { (field.name) } " "
            @match (&field.old, &field.new) {
                (Some(old), Some(new)) => { code { (old) } " → " code { (new) } },
                (Some(value), None) | (None, Some(value)) => {
                    @if !is_whole { (field.change) " " }
                    code { (value) }
                },
                (None, None) => @if !is_whole { (field.change) },
            }
        }
    }
}
