//! The "Accounts" page: what needs attention and, once asked, which servers connect.

use claude_model::{Connection, Level, Mark};
use maud::{Markup, html};

use super::layout::{self, Links, Page};
use super::parts::{self, prose};
use super::probes::{Last, Probed};
use super::{form, problems, skipped};
use crate::phrases::counted;
use crate::view::{Account, Accounts, Attention, Mcp, McpServer, Skipped};
use crate::{Heads, Owner};

const WHAT_IT_STARTS: &str =
    "Runs each account's CLI, which starts its servers and may write to its folder.";

pub(super) fn page(heads: &Heads, owner: &Owner, links: &Links, last: &Last<Probed>) -> Markup {
    let Accounts { mut accounts, skipped: unread, .. } = match heads.accounts(owner, None) {
        Ok(accounts) => accounts,
        Err(error) => {
            let failed = parts::failed("That cannot be shown", &error, html! {});
            return layout::page(Page::Accounts, links, html! {}, failed);
        }
    };
    let notice = match last {
        Last::Never => html! {},
        Last::Running => form::running(),
        Last::Done(probed) if !probed.is_current(heads) => form::outdated(),
        Last::Done(probed) => {
            accounts.iter_mut().for_each(|account| add_answer(account, &probed.accounts));
            html! {}
        }
    };
    let form = html! {
        @if !accounts.is_empty() {
            (form::start(Page::Accounts, links, html! {}, "Check connections", WHAT_IT_STARTS))
        }
    };
    let results = html! {
        (notice)
        @if accounts.is_empty() { (nothing()) } @else { (overview(&accounts, &unread)) }
        (skipped::skipped(&unread))
        @for it in &accounts { (account(it, links)) }
    };
    layout::page(Page::Accounts, links, form, results)
}

/// Adds what the probe found to what the files show now.
fn add_answer(account: &mut Account, probed: &Accounts) {
    let is_same = |it: &&Account| (&it.name, &it.dir) == (&account.name, &account.dir);
    let Some(earlier) = probed.accounts.iter().find(is_same) else { return };
    account.attention.retain(|it| !earlier.attention.contains(it));
    account.attention.extend(earlier.attention.iter().cloned());
    account.attention.sort_by_key(|it| std::cmp::Reverse(it.level));
    account.mcp.clone_from(&earlier.mcp);
}

fn nothing() -> Markup {
    let body = html! {
        p { (prose("An account appears once `claude` or `codex` has run here, and so does any folder such as `~/.claude-work`.")) }
        p { (prose("To add a folder elsewhere, run `heads accounts add NAME --runner claude --dir DIR`.")) }
    };
    parts::empty("No accounts yet", body)
}

fn overview(accounts: &[Account], unread: &[Skipped]) -> Markup {
    let checked_at = accounts.iter().filter_map(|it| Some(&it.mcp.as_ref()?.checked_at)).max();
    html! {
        p.hint.where data-announce {
            (counted(accounts.len(), "account"))
            @match accounts.iter().filter(|it| it.level().is_problem()).count() {
                0 if !unread.is_empty() => ", and heads could not read everything. ",
                0 if checked_at.is_none() => ". ",
                0 => ", and nothing needs attention. ",
                1 => ", 1 needs attention. ",
                count => { ", " (count) " need attention. " },
            }
            @if let Some(time) = checked_at {
                "Last checked: " (parts::time(time)) "."
            } @else {
                "Logins and connections have not been checked."
            }
        }
    }
}

fn account(account: &Account, links: &Links) -> Markup {
    let verdict = match (account.level(), &account.mcp) {
        (Level::Fail, _) => parts::badge(Mark::Bad, "needs attention"),
        (Level::Warn, _) => parts::badge(Mark::Warn, "needs attention"),
        (_, Some(_)) => parts::badge(Mark::Good, "ok"),
        (_, None) => parts::badge(Mark::Unknown, "not checked"),
    };
    html! {
        section.card.panel.account aria-label=(account.name) {
            div.title {
                h2 { (account.name) }
                span.about { (account.runner.client().title()) " · " (account.kind) " · " code { (account.dir) } }
                (verdict)
            }
            @if account.level() > Level::Ok {
                ul.rows {
                    @for it in &account.attention { (attention(it)) }
                    @for it in problems::causes(&account.problems) { (it) }
                }
            }
            @if let Some(mcp) = &account.mcp { (answer(&account.name, mcp, links)) }
        }
    }
}

fn attention(attention: &Attention) -> Markup {
    html! {
        li {
            div.line.wide {
                span { (parts::level(attention.level)) }
                div {
                    p { (attention.message) }
                    @if let Some(fix) = &attention.fix { (parts::fix_with_command(fix, attention.command.as_deref())) }
                }
            }
        }
    }
}

/// A probe's error is not repeated: it is among what needs attention.
fn answer(account: &str, mcp: &Mcp, links: &Links) -> Markup {
    let Mcp { servers, plugins, error, project_servers, .. } = mcp;
    let connected = servers.iter().filter(|it| it.state == Connection::Connected).count();
    html! {
        @if !servers.is_empty() {
            div.scrolls role="region" aria-label={ "Servers of " (account) } tabindex="0" {
                table {
                    thead { tr {
                        th scope="col" { (connected) "/" (servers.len()) " connected" }
                        @for title in ["Server", "Runs", "Source", "Tools"] { th scope="col" { (title) } }
                    } }
                    tbody { @for it in servers { (server(it)) } }
                }
            }
        } @else if error.is_none() {
            p { "This account has no MCP servers outside a project." }
        }
        @if *project_servers > 0 {
            p {
                "In projects it has " (counted(*project_servers, "server")) ". "
                a href=(links.to(Page::Check, &[("account", account)])) { "Check a project" }
            }
        }
        @if let Some(plugins) = plugins.as_ref().filter(|it| !it.is_empty()) {
            p {
                "Plugins: "
                @for (index, plugin) in plugins.iter().enumerate() {
                    @if index > 0 { ", " }
                    code { (plugin.id) }
                    @if let Some(version) = &plugin.version { " " (version) }
                    @if !plugin.enabled { " (disabled)" }
                }
            }
        }
    }
}

fn server(server: &McpServer) -> Markup {
    html! {
        tr {
            td { (parts::connection(server.state, &[])) }
            th scope="row" { (parts::name(&server.name)) }
            td.about {
                code { (server.target.as_deref().unwrap_or("–")) }
                @if let Some(detail) = &server.detail { " " small { (prose(detail)) } }
            }
            td { @if let Some(source) = server.source { (source) } }
            td { @if let Some(tools) = server.tools { (counted(tools, "tool")) } }
        }
    }
}
