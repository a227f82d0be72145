//! The "Skill budget" page: what `heads context` says, as bars.
//!
//! The bars are SVG, since the content security policy allows no `style` attribute.

use claude_model::{Client, ItemKind, Mark};
use maud::{Markup, html};

use super::filter::{Filter, query_in};
use super::form::{self, Choices};
use super::layout::{self, Links, Page};
use super::parts;
use super::skipped;
use crate::phrases::{client_title, counted};
use crate::view::{ClientContext, Context, ContextItem, Listing};
use crate::{Heads, Owner};

const ROWS_IN_SIGHT: usize = 8;

/// The error is that of a project or account that is not there.
pub(super) fn page(
    heads: &Heads,
    owner: &Owner,
    links: &Links,
    filter: &Filter,
) -> Result<Markup, Markup> {
    let setup = heads.setup();
    let listing = Listing::new(owner, setup.list(&claude_scan::Request::default()));
    let choices = Choices::new(&setup, &listing);
    let fields = html! {
        (choices.project("No project", &filter.project))
        (choices.account("Default account", &filter.account))
    };
    let form = form::filters(Page::Budget, links, fields);
    let frame = |results| layout::page(Page::Budget, links, form, results);
    match query_in(&filter.project, "", &filter.account).and_then(|it| heads.context(owner, &it)) {
        Ok(context) => Ok(frame(results(&context))),
        Err(error) => Err(frame(parts::failed("That cannot be shown", &error, html! {}))),
    }
}

fn results(context: &Context) -> Markup {
    html! {
        (skipped::skipped(&context.skipped))
        @for it in &context.clients { (client(it)) }
        @if context.clients.is_empty() {
            (parts::empty("No skills here", html! {
                p { "No skill or subagent of Claude Code or Codex is known to load in " code { (context.folder) } "." }
            }))
        } @else {
            p.hint.last { "Estimates for a start in " code { (context.folder) } ". Servers' tools are not counted." }
        }
    }
}

fn client(context: &ClientContext) -> Markup {
    let ClientContext { needed, budget, unit, basis, items, dropped, duplicates, .. } = context;
    let title = client_title(context.client, context.account.as_deref());
    let used = format!("{}% of the budget", needed.saturating_mul(100) / budget.max(&1));
    let mark = if dropped.is_empty() && needed <= budget { Mark::Good } else { Mark::Warn };
    let largest = items.iter().map(|it| it.tokens).max().unwrap_or_default();
    let loss =
        if context.client == Client::Codex { "is not told of" } else { "sees only the name of" };
    html! {
        section.card.panel.budget aria-label=(title) {
            div.title { h2 { (title) } (parts::badge(mark, &used)) }
            div.picture {
                (bar(context, &used))
                p.about { (needed) " of " (budget) " " (unit) ", " (basis) "." }
                @if let Some(fix) = &context.fix {
                    p { b { "The model " (loss) " " (counted(dropped.len(), "skill")) "." } }
                    (parts::fix(fix))
                }
            }
            (parts::short_list(items.iter().map(|it| item(it, largest)).collect(), ROWS_IN_SIGHT, "row"))
            @if !dropped.is_empty() {
                details.more {
                    summary { "Show the " (counted(dropped.len(), "skill")) " over the budget" }
                    p.names { @for name in dropped { code { (name) } " " } }
                }
            }
            @if !duplicates.is_empty() {
                details.more {
                    summary { "Show the skills that share a name or a description" }
                    @for set in duplicates { p.names { @for name in set { code { (name) } " " } } }
                }
            }
        }
    }
}

/// The whole width is the budget, or what is needed if that is more.
fn bar(ClientContext { needed, budget, built_in, .. }: &ClientContext, label: &str) -> Markup {
    let whole = *needed.max(budget);
    html! {
        svg.bar role="img" aria-label=(label) {
            rect.over width=(share(*needed, whole)) height="100%" {}
            rect.yours width=(share(*needed.min(budget), whole)) height="100%" {}
            rect.built-in width=(share(*built_in.min(budget), whole)) height="100%" {}
        }
        ul.legend {
            li { i.built-in {} " the client's own skills" }
            li { i.yours {} " yours" }
            @if needed > budget { li { i.over {} " over the budget" } } @else { li { i.free {} " free" } }
        }
    }
}

fn item(item: &ContextItem, largest: usize) -> Markup {
    html! {
        li { div.line.cost {
            (parts::name(&item.name))
            svg.bar aria-hidden="true" { rect.yours width=(share(item.tokens, largest)) height="100%" {} }
            span.figure { (counted(item.tokens, "token")) }
            span.about {
                @match item.kind {
                    ItemKind::Plugin => {
                        "plugin"
                        @if item.skills > 0 { ", " (counted(item.skills, "skill")) }
                        @if item.agents > 0 { ", " (counted(item.agents, "subagent")) }
                    },
                    ItemKind::Agent => "subagent",
                    ItemKind::File => "instructions",
                    _ => "skill",
                }
                @match item.dropped {
                    0 => {},
                    _ if item.kind != ItemKind::Plugin => { " " (parts::badge(Mark::Warn, "does not fit")) },
                    count => { " " (parts::badge(Mark::Warn, &format!("{count} over the budget"))) },
                }
            }
        } }
    }
}

fn share(part: usize, whole: usize) -> String {
    let tenths = part.saturating_mul(1000) / whole.max(1);
    format!("{}.{}%", tenths / 10, tenths % 10)
}
