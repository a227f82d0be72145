use heads::view::{Account, Accounts, Attention, Mcp, McpServer};
use heads::{AccountKind, AttentionCode, Connection, ServerSource, Via};

use super::{doctor, health};
use crate::cli::page::{DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{connection, counted, grouped};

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
            Row::new(if it.level().is_problem() { it.level().into() } else { Mark::Good }, cells)
        };
        page.table(&header, &accounts.iter().map(row).collect::<Vec<_>>(), Overflow::Wrap);
    }
    for account in accounts.iter().filter(|it| it.level() > heads::Level::Ok || is_listing_only(it))
    {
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
    if account.level() > heads::Level::Ok {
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

fn server(server: &McpServer) -> Row {
    let mark = heads::Mark::of_connection(server.state, [].into_iter()).into();
    let tools = server.tools.map(|tools| tools.to_string()).unwrap_or_default();
    let source = server.source.filter(|source| *source != ServerSource::User);
    let target = server.target.iter().cloned().chain(source.map(|source| format!("({source})")));
    let target = target.collect::<Vec<_>>().join(" ");
    Row::new(mark, vec![server.name.clone(), connection(server.state), tools, target])
}

fn attention(page: &mut Page, account: &Account) {
    // A fix that several items share, as Claude Code's sign-ins do, is printed once.
    for alike in account.attention.chunk_by(|left, right| left.fix == right.fix) {
        for Attention { level, code, message, .. } in alike {
            let no_answer = *code == AttentionCode::McpNoAnswer;
            page.item(if no_answer { Mark::Unknown } else { (*level).into() }, message);
        }
        if let Some(Attention { fix: Some(fix), command, .. }) = alike.first() {
            health::fix(page, fix, command.as_deref());
        }
    }
    health::problems(page, &Vec::from_iter(&grouped(&account.problems, |row| row.cause)));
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
