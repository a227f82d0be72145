//! The "Check" page: a form that starts one server or a project's, and the last answer.

use std::collections::BTreeSet;

use claude_model::{Code, Connection, Mark};
use maud::{Markup, html};

use super::form::{self, Choices};
use super::layout::{self, Links, Page};
use super::parts::{self, prose};
use super::probes::{Checked, Last, Subject};
use super::{problems, skipped};
use crate::phrases::{client_title, client_with_version, counted};
use crate::view::{Check, CheckedServer, Listing, Tool};
use crate::{Heads, Owner};

const WHAT_IT_STARTS: &str = "Starts the servers through the client's own CLI, which may write to its folder. It sends no prompt.";

pub(super) fn page(
    heads: &Heads,
    owner: &Owner,
    links: &Links,
    subject: &Subject,
    last: &Last<Checked>,
) -> Markup {
    let setup = heads.setup();
    let listing = Listing::new(owner, setup.list(&claude_scan::Request::default()));
    let choices = Choices::new(&setup, &listing);
    let names: BTreeSet<_> = listing.servers.iter().map(|it| &it.listed_as).collect();
    // An address that asks for nothing gets the last check's form, ready to be sent again.
    let is_blank = subject.fields().iter().all(|(_, value)| value.is_empty());
    let subject = match last {
        Last::Done(last) if is_blank => &last.subject,
        _ => subject,
    };
    let fields = html! {
        label {
            span { "Server" }
            input name="server" value=(subject.server) list="server-names" placeholder="All servers" spellcheck="false";
        }
        datalist #server-names { @for name in names { option value=(name) {} } }
        (choices.project("No project", &subject.project))
        (choices.client(&subject.client))
        (choices.account("Default account", &subject.account))
    };
    let results = match last {
        Last::Running => form::running(),
        Last::Done(last) if !last.is_current(heads) => form::outdated(),
        Last::Done(last) => match &last.answer {
            Ok(check) => answer(&last.subject, &last.at, check),
            Err(error) => parts::failed("Nothing was checked", error, html! {}),
        },
        Last::Never => parts::empty(
            "No check yet",
            html! { p { "Nothing starts until you press the button." } },
        ),
    };
    let form = form::start(Page::Check, links, fields, "Start and check", WHAT_IT_STARTS);
    layout::page(Page::Check, links, form, results)
}

fn answer(subject: &Subject, at: &str, check: &Check) -> Markup {
    let connected = check.servers.iter().filter(|it| it.state == Connection::Connected).count();
    html! {
        section #checked aria-labelledby="checked-title" {
            h2 #checked-title data-announce {
                @if check.servers.is_empty() {
                    "No server was started"
                } @else {
                    (connected) " of " (counted(check.servers.len(), "server")) " connected"
                }
            }
            p.hint {
                "Last check: "
                @if subject.server.is_empty() { "the servers" } @else { code { (subject.server) } }
                @if !subject.account.is_empty() { " of " code { (subject.account) } }
                " in " code { (check.folder) } ", " (parts::time(at)) "."
            }
            @if !check.servers.is_empty() { (parts::list(check.servers.iter().map(server))) }
            @for it in &check.clients {
                @if it.problems.is_empty() {
                    p.hint.last { (client_with_version(it)) " reports no fault in its settings." }
                } @else {
                    p.hint.last { b { "What " (client_with_version(it)) " says of its files" } }
                    ul.rows { @for cause in problems::causes(&it.problems) { (cause) } }
                }
            }
            @for it in &check.context {
                p.hint.last {
                    (client_title(it.client, it.account.as_deref())) " counts " (it.skill_tokens)
                    " tokens for skills and " (it.agent_tokens) " for subagents"
                    @if !it.with_project { ", without this folder's own" } "."
                }
            }
            @for hint in &check.next { p.hint.last { (prose(hint)) } }
        }
        (skipped::skipped(&check.skipped))
    }
}

fn server(server: &CheckedServer) -> Markup {
    let codes = server.warnings.iter().map(|warning| warning.code);
    let is_fine = Mark::of_connection(server.state, codes) == Mark::Good;
    // The row shows no program or host, so it needs no note that one is withheld.
    let warnings = server.warnings.iter().filter(|it| !is_fine && it.code != Code::Withheld);
    let warnings = warnings.filter(|it| !server.fix.iter().any(|fix| fix.contains(&it.message)));
    html! {
        li {
            div.line {
                span { (parts::connection(server.state, &server.warnings)) }
                (parts::name(&server.name))
                span.about {
                    @if let Some(file) = &server.file { code { (file) } }
                    @if let Some(tools) = server.tools { " · " (counted(tools, "tool")) }
                }
                span.place {
                    (client_title(server.client, server.account.as_deref()))
                    @if server.checked_with != server.client { " " small { "tried through " (server.checked_with.title()) } }
                }
            }
            div.notes {
                @if let Some(detail) = &server.detail { (parts::labelled("Cause", detail)) }
                @for warning in warnings { (parts::labelled("In the files", &warning.message)) }
                @if let Some(fix) = &server.fix { (parts::fix_with_command(fix, server.command.as_deref().filter(|it| it.contains(' ')))) }
                @if let Some(tools) = server.tool_list.as_ref().filter(|tools| !tools.is_empty()) {
                    p.fix { b { "Tools" } " " span.names { @for it in tools { (tool(it)) " " } } }
                }
            }
        }
    }
}

fn tool(tool: &Tool) -> Markup {
    html! {
        span {
            code { (tool.name.as_deref().unwrap_or("(withheld)")) }
            @if tool.read_only == Some(true) { " " small { "says it only reads" } }
            @if tool.destructive == Some(true) { " " small { "says it may delete" } }
        }
    }
}
