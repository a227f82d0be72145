//! One row for each item, of whatever kind. A reason and a fix are always in sight; the rest opens
//! on demand.

use std::collections::BTreeSet;

use claude_model::{Code, ItemKind, Mark, Scope, State};
use maud::{Markup, html};

use super::filter::{Filter, PROBLEM};
use super::layout::{Links, Page};
use super::parts::{self, fact, prose};
use crate::phrases::{counted, heading_of};
use crate::rows::{Entry, Kind, Row};
use crate::view::Note;

pub(super) fn section(
    kind: &Kind,
    entries: &[&Entry<'_>],
    links: &Links,
    filter: &Filter,
) -> Markup {
    let stopped = entries.iter().filter(|it| it.best.may_not_start()).count();
    let dropped = entries.iter().filter(|it| is_dropped(it)).count();
    let problems = Filter { state: PROBLEM.into(), ..filter.clone() };
    let rows = entries.iter().enumerate().map(|(index, it)| {
        let anchor = format!("{}-{index}", kind.noun);
        entry(it, Some(anchor), check_link(&it.best, links, &filter.project))
    });
    let body = html! {
        @if stopped > 0 && filter.state.is_empty() {
            p.hint {
                (counted(stopped, kind.noun)) " may not start. "
                a href=(problems.link(links)) { "Show only what has a problem" }
            }
        }
        @if dropped > 0 {
            p.hint {
                "The model does not see the description of " (counted(dropped, kind.noun)) ". "
                a href=(links.to(Page::Budget, &filter.place())) { "See what takes the room" }
            }
        }
        (parts::list(rows))
    };
    parts::section(kind.word, kind.title, entries.len(), body)
}

pub(super) fn is_dropped(entry: &Entry<'_>) -> bool {
    entry.rows.iter().any(|row| row.has_warning(Code::DescriptionDropped))
}

/// The row's mark, with its state or with what is wrong in spite of that.
pub(super) fn badge(row: &Row<'_>) -> Markup {
    let word = if row.may_not_start() {
        "may not start"
    } else if row.has_warning(Code::DescriptionDropped) {
        "over budget"
    } else {
        row.state_or_effect()
    };
    parts::badge(row.mark(), word)
}

/// There is none for a server that does not load, or whose client has no CLI that could start it.
fn check_link(row: &Row<'_>, links: &Links, project: &str) -> Option<String> {
    let scope = row.scope.filter(|_| row.kind == ItemKind::Server)?;
    if !crate::commands::check::can_be_started(row.client, scope, row.state) {
        return None;
    }
    let project = match (row.origin, scope) {
        (Some(own), Scope::Local | Scope::Project) if project.is_empty() => own,
        _ => project,
    };
    let fields = [
        ("server", row.listed_as),
        ("project", project),
        ("client", row.client.as_str()),
        ("account", row.account.unwrap_or_default()),
    ];
    Some(links.to(Page::Check, &fields))
}

pub(super) fn entry(
    entry: &Entry<'_>,
    anchor: Option<String>,
    check_link: Option<String>,
) -> Markup {
    let Entry { best, rows } = entry;
    let files: BTreeSet<_> = rows.iter().filter_map(|row| row.file).collect();
    // Hundreds of skills may be over the budget, so their section says that once.
    let (budget, warnings): (Vec<_>, Vec<_>) =
        best.own_warnings().partition(|warning| warning.code == Code::DescriptionDropped);
    html! {
        li id=[anchor] {
            details {
                summary {
                    span { (badge(best)) }
                    (parts::name(best.listed_as))
                    (about(best))
                    (place(entry))
                }
                dl {
                    (fact("File", files))
                    @if best.may_not_start() { (fact("Loads", [best.state.as_str()])) }
                    @for (term, values) in &best.facts { (fact(term, values)) }
                    (fact("Secret in", best.secrets.iter().map(ToString::to_string)))
                    (fact("Id", [best.id]))
                    @if let (Some(reason), None) = (best.reason, best.own_reason()) {
                        dt { "State" } dd { (prose(&reason.message)) }
                    }
                    @for warning in budget { dt { "Budget" } dd { (prose(&warning.message)) } }
                    @if let Some(link) = check_link {
                        dt { "Connects?" } dd { a href=(link) { "Check this server" } }
                    }
                }
            }
            (notes(None, best, &warnings))
            @for other in rows.iter().filter(|row| row.reason != best.reason) {
                (notes(Some(other.client_title()), other, &[]))
            }
        }
    }
}

fn about(row: &Row<'_>) -> Markup {
    html! {
        span.about.cut[row.is_prose] {
            @if row.is_prose { (row.about) } @else if !row.about.is_empty() { code { (row.about) } }
            // A server's variables are among its details.
            @if row.kind != ItemKind::Server && !row.qualifier.1.is_empty() {
                " " (row.qualifier.0) " " code { (row.qualifier.1) }
            }
            @if !row.secrets.is_empty() { " " (parts::badge(Mark::Warn, "plain-text secret")) }
        }
    }
}

fn place(Entry { best, rows }: &Entry<'_>) -> Markup {
    let clients = rows.iter().map(|row| match row.state {
        state if state == best.state => row.client_title(),
        State::Unknown => format!("maybe {}", row.client_title()),
        state => format!("{state} in {}", row.client_title()),
    });
    let scope = best.scope.filter(|scope| *scope != Scope::User).map(Scope::as_str);
    let place = Vec::from_iter(scope.into_iter().chain(best.origin)).join(" · ");
    html! {
        span.place {
            (clients.collect::<Vec<_>>().join(", "))
            @if !place.is_empty() { " " small { (place) } }
        }
    }
}

fn notes(client: Option<String>, row: &Row<'_>, warnings: &[&Note]) -> Markup {
    html! {
        @if row.own_reason().is_some() || !warnings.is_empty() {
            div.notes {
                @if let Some(reason) = row.own_reason() {
                    p { @if let Some(client) = client { (client) ": " } (prose(&reason.message)) }
                    @if let Some(fix) = row.fix { (parts::fix(fix)) }
                }
                @for warning in warnings {
                    div.warns[warning.code.needs_attention()] {
                        (parts::labelled(heading_of(warning), &warning.message))
                    }
                }
            }
        }
    }
}
