//! The "Accounts" page: what needs attention and, once asked, which servers connect.

use claude_model::{Connection, Level};
use maud::{Markup, html};

use super::layout::{self, Page};
use super::parts::{self, Tone, prose};
use super::rows;
use crate::phrases::counted;
use crate::view::{Account, Accounts, Attention, Mcp, McpServer};

const LEDE: &str = "Your logins of Claude Code and Codex, and what needs attention.";

pub(super) fn page(accounts: &Accounts, token: &str) -> Markup {
    let body = html! {
        @if !accounts.accounts.is_empty() {
            form #check .card action=(Page::Accounts.path()) {
                input type="hidden" name="token" value=(token);
                input type="hidden" name="mcp" value="1";
                button { "Check connections" }
                progress aria-label="Checking connections" hidden {}
                span #progress role="status" {}
                p { "Runs each account's CLI, which starts its servers and may write to its folder." }
            }
        }
        p #announcement .unseen role="status" {}
        div #results {
            @if accounts.accounts.is_empty() { (nothing()) } @else { (overview(&accounts.accounts)) }
            (rows::skipped(&accounts.skipped.iter().collect::<Vec<_>>()))
            @for it in &accounts.accounts { (account(it)) }
        }
    };
    layout::page(Page::Accounts, token, LEDE, body)
}

fn nothing() -> Markup {
    let body = html! {
        p { (prose("An account appears once `claude` or `codex` has run here, and so does any folder such as `~/.claude-work`.")) }
        p { (prose("To add a folder elsewhere, run `heads accounts add NAME --runner claude --dir DIR`.")) }
    };
    parts::empty("No accounts yet", body)
}

fn overview(accounts: &[Account]) -> Markup {
    let checked_at = accounts.iter().filter_map(|it| Some(&it.mcp.as_ref()?.checked_at)).max();
    html! {
        p.hint.where data-announce {
            (counted(accounts.len(), "account")) ", "
            @match accounts.iter().filter(|it| it.level().is_problem()).count() {
                0 => "and nothing needs attention. ",
                1 => "1 needs attention. ",
                count => { (count) " need attention. " },
            }
            @if let Some(time) = checked_at {
                "Checked at " time datetime=(time) { (time) } "; the answer is reused for 30 seconds."
            } @else {
                "Logins and connections have not been checked."
            }
        }
    }
}

fn account(account: &Account) -> Markup {
    let verdict = match (account.level(), &account.mcp) {
        (Level::Fail, _) => Tone::Bad.badge("needs attention"),
        (Level::Warn, _) => Tone::Warn.badge("needs attention"),
        (_, Some(_)) => Tone::Good.badge("ok"),
        (_, None) => Tone::Unknown.badge("not checked"),
    };
    html! {
        section.card.account aria-label=(account.name) {
            div.title {
                h2 { (account.name) }
                span.about { (account.runner.client().title()) " · " (account.kind) " · " code { (account.dir) } }
                (verdict)
            }
            @if !account.attention.is_empty() {
                ul.rows { @for it in &account.attention { (attention(it)) } }
            }
            @if let Some(mcp) = &account.mcp { (answer(&account.name, mcp)) }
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
                    @if let Some(fix) = &attention.fix { (command_last(fix)) }
                }
            }
        }
    }
}

/// An account's fix ends in its command, if it has one. One click selects that, to be copied.
fn command_last(fix: &str) -> Markup {
    let starts = ["heads accounts ", "export ", "mkdir ", "npm "].map(|start| fix.find(start));
    let (words, command) = fix.split_at(starts.into_iter().flatten().min().unwrap_or(fix.len()));
    html! {
        p.fix { b { "Fix" } " " span { (words) @if !command.is_empty() { code.command { (command) } } } }
    }
}

/// A probe's error is not repeated: it is among what needs attention.
fn answer(account: &str, Mcp { servers, plugins, error, project_servers, .. }: &Mcp) -> Markup {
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
                "In projects it has " (crate::phrases::counted(*project_servers, "server")) ". "
                code { "heads check --in DIR" } " starts those of one project."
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
            td { (parts::connection(server.state)) }
            th scope="row" { (server.name) }
            td.about {
                code { (server.target.as_deref().unwrap_or("–")) }
                @if let Some(detail) = &server.detail { " " small { (prose(detail)) } }
            }
            td { @if let Some(source) = server.source { (source) } }
            td { @if let Some(tools) = server.tools { (tools) } }
        }
    }
}
