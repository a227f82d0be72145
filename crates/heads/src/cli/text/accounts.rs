use heads::view::{Account, Accounts, Attention, Mcp, McpServer};
use heads::{AccountKind, AttentionCode, Connection, Level, ServerSource, Via};
use textwrap::core::display_width;

use super::doctor;
use crate::cli::page::{DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::counted;

const PROJECT_HINT: &str =
    "A project's servers were not started. `heads check --in DIR` does that.";

pub(crate) fn accounts(page: &mut Page, Accounts { accounts, skipped, .. }: &Accounts) {
    let probed = accounts.iter().any(|account| account.mcp.is_some());
    if !accounts.is_empty() {
        let header = ["NAME", "CLIENT", "KIND", if probed { "MCP" } else { "FOLDER" }];
        let row = |it: &Account| {
            let last = it.mcp.as_ref().map_or_else(|| it.dir.clone(), Mcp::to_string);
            let client = it.runner.client().title().into();
            let cells = vec![it.name.clone(), client, it.kind.to_string(), last];
            Row::new(if it.level().is_problem() { mark(it.level()) } else { Mark::Good }, cells)
        };
        page.table(&header, &accounts.iter().map(row).collect::<Vec<_>>(), Overflow::Wrap);
    }
    for account in accounts.iter().filter(|it| !it.attention.is_empty() || is_listing_only(it)) {
        page.title(&account.name);
        attention(page, account);
    }
    doctor::skipped(page, skipped);
    page.gap();
    if accounts.is_empty() && skipped.is_empty() {
        page.paragraph(
            "No account of Claude Code or Codex was found. To register a folder: \
             `heads accounts add NAME --runner claude --dir DIR`",
        );
    } else if accounts.iter().any(has_project_servers) {
        page.wrapped(0, DIM, PROJECT_HINT);
    } else if !probed && !accounts.is_empty() {
        page.wrapped(
            0,
            DIM,
            "`heads accounts --mcp` checks the logins, and starts the servers to try them.",
        );
    }
}

pub(crate) fn account(page: &mut Page, account: &Account) {
    page.title(&format!("{}: {}", account.name, description(account)));
    if let Some(mcp) =
        account.mcp.as_ref().filter(|it| it.error.is_none() || !it.servers.is_empty())
    {
        page.title(&format!("MCP servers connected: {mcp}"));
        if !mcp.servers.is_empty() {
            let rows: Vec<_> = mcp.servers.iter().map(server).collect();
            page.table(&["NAME", "STATE", "TOOLS", "TARGET"], &rows, Overflow::Wrap);
        }
    }
    if let Some(plugins) = account.mcp.iter().flat_map(|mcp| &mcp.plugins).find(|it| !it.is_empty())
    {
        page.title("Plugins");
        let rows = plugins.iter().map(|it| {
            let (mark, state) =
                if it.enabled { (Mark::Good, "enabled") } else { (Mark::Off, "disabled") };
            Row::new(
                mark,
                vec![it.id.clone(), state.into(), it.version.clone().unwrap_or_default()],
            )
        });
        page.table(&["NAME", "STATE", "VERSION"], &rows.collect::<Vec<_>>(), Overflow::Wrap);
    }
    if !account.attention.is_empty() {
        page.title("Attention");
    } else if account.skipped.is_empty() {
        page.gap();
        let unchecked = "Its folder and its CLI are there. Its login was not checked.";
        page.item(
            Mark::Good,
            if account.mcp.is_some() { "Nothing needs attention." } else { unchecked },
        );
    }
    attention(page, account);
    doctor::skipped(page, &account.skipped);
    if account.mcp.is_none() {
        page.gap();
        page.wrapped(0, DIM, "With --mcp, heads starts its servers, to see which connect.");
    } else if has_project_servers(account) {
        page.gap();
        page.wrapped(0, DIM, PROJECT_HINT);
    }
}

fn has_project_servers(account: &Account) -> bool {
    account.mcp.as_ref().is_some_and(|mcp| mcp.project_servers > 0)
}

pub(crate) fn added(page: &mut Page, account: &Account) {
    page.item(Mark::Good, &format!("Added {}: {}.", account.name, description(account)));
    attention(page, account);
}

pub(crate) fn removed(page: &mut Page, Account { name, dir, .. }: &Account) {
    page.item(Mark::Good, &format!("Removed the account {name}. {dir} was not touched."));
}

fn description(Account { runner, kind, dir, .. }: &Account) -> String {
    let kind = if *kind == AccountKind::Token { "token account" } else { "login" };
    format!("a {} {kind} in {dir}", runner.client().title())
}

pub(super) fn connection(state: Connection) -> (Mark, &'static str) {
    match state {
        Connection::Connected => (Mark::Good, "connected"),
        Connection::NeedsAuth => (Mark::Warn, "needs auth"),
        Connection::Failed => (Mark::Bad, "failed"),
        Connection::Disabled => (Mark::Off, "disabled"),
        state => (Mark::Unknown, state.as_str()),
    }
}

fn server(server: &McpServer) -> Row {
    let (mark, state) = connection(server.state);
    let tools = server.tools.map(|tools| tools.to_string()).unwrap_or_default();
    let source = server.source.filter(|source| *source != ServerSource::User);
    let target = server.target.iter().cloned().chain(source.map(|source| format!("({source})")));
    let target = target.collect::<Vec<_>>().join(" ");
    Row::new(mark, vec![server.name.clone(), state.into(), tools, target])
}

fn attention(page: &mut Page, account: &Account) {
    // A fix that several items share, as Claude Code's sign-ins do, is printed once.
    for alike in account.attention.chunk_by(|left, right| left.fix == right.fix) {
        for Attention { level, code, message, .. } in alike {
            let no_answer = *code == AttentionCode::McpNoAnswer;
            page.item(if no_answer { Mark::Unknown } else { mark(*level) }, message);
        }
        if let Some(text) = alike.first().and_then(|it| it.fix.as_ref()) {
            fix(page, text);
        }
    }
    if let Some(mcp) = &account.mcp
        && is_listing_only(account)
    {
        let unknown = mcp.servers.iter().filter(|it| it.state == Connection::Unknown).count();
        let (runner, unknown) = (account.runner, counted(unknown, "server"));
        let note = format!(
            "This {runner} gives only its listing: no tool counts, and {unknown} not checked. \
             A newer version says more."
        );
        page.item(Mark::Off, &note);
    }
}

fn is_listing_only(account: &Account) -> bool {
    account.mcp.as_ref().is_some_and(|mcp| mcp.via == Some(Via::List) && mcp.error.is_none())
}

pub(super) fn mark(level: Level) -> Mark {
    match level {
        Level::Ok => Mark::Good,
        Level::Warn => Mark::Warn,
        Level::Fail => Mark::Bad,
        _ => Mark::Off,
    }
}

/// Prints a fix. A command at its end stays whole, or is continued with `\`, so it can be pasted.
pub(super) fn fix(page: &mut Page, fix: &str) {
    const INDENT: usize = 4;
    let room = page.width() - INDENT;
    let (words, command) = split_command(fix);
    if command.is_empty() || display_width(fix) <= room {
        return page.wrapped(INDENT, DIM, fix);
    }
    if !words.is_empty() {
        page.wrapped(INDENT, DIM, words);
    }
    let lines = match command.split_once(" -- ") {
        Some((head, tail)) if display_width(command) > room => {
            vec![format!("{head} -- \\"), format!("  {tail}")]
        }
        _ => vec![command.into()],
    };
    for line in lines {
        page.line(&format!("{:INDENT$}{DIM}{line}{DIM:#}", ""));
    }
}

/// The words of a fix, and the command that ends it. Either may be empty.
fn split_command(fix: &str) -> (&str, &str) {
    let start = ["heads accounts ", "heads check ", "heads list ", "mkdir -p "]
        .iter()
        .filter_map(|it| fix.find(it))
        .min();
    match start.and_then(|start| fix.split_at_checked(start)) {
        Some((words, command)) if words.is_empty() || words.ends_with(": ") => (words, command),
        _ => (fix, ""),
    }
}
