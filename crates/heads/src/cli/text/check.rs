use heads::view::{Check, CheckedServer, Tool};
use heads::{Code, Connection};

use super::{doctor, health};
use crate::cli::page::{DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{client_title, client_with_version, connection, counted, grouped};

/// The tools of all servers would fill many screens, so they are listed only `with_tools`.
pub(crate) fn check(page: &mut Page, check: &Check, with_tools: bool) {
    let connected = check.servers.iter().filter(|it| it.state == Connection::Connected).count();
    if check.servers.is_empty() {
        page.title(&format!("No server was checked in {}.", check.folder));
    } else {
        let all = counted(check.servers.len(), "server");
        page.title(&format!("{connected} of {all} connected in {}.", check.folder));
        let rows: Vec<_> = check.servers.iter().map(server).collect();
        page.table(&["NAME", "STATE", "TOOLS"], &rows, Overflow::Wrap);
    }
    for server in check.servers.iter().filter(|_| with_tools) {
        if let Some(tools) = server.tool_list.as_ref().filter(|tools| !tools.is_empty()) {
            let client = client_title(server.client, server.account.as_deref());
            page.title(&format!("Tools of {} in {client} ({})", server.name, tools.len()));
            let rows: Vec<_> = tools.iter().map(tool).collect();
            page.table(&["NAME", "AS THE SERVER DESCRIBES IT"], &rows, Overflow::Wrap);
        }
    }
    for it in check.clients.iter().filter(|it| !it.problems.is_empty()) {
        page.title(&format!("What {} says of its files", client_with_version(it)));
        health::problems(page, &Vec::from_iter(&grouped(&it.problems, |row| row.cause)));
    }
    for it in &check.context {
        page.gap();
        page.paragraph(&format!(
            "{} counts {} tokens for skills and {} for subagents{}, in a window of {}. `heads context` ranks them.",
            client_title(it.client, it.account.as_deref()),
            it.skill_tokens,
            it.agent_tokens,
            if it.with_project { "" } else { " without this folder's own" },
            it.window_tokens
        ));
    }
    doctor::skipped(page, &check.skipped);
    page.gap();
    for it in check.clients.iter().filter(|it| it.problems.is_empty()) {
        page.wrapped(
            0,
            DIM,
            &format!("{} reports no fault in its settings.", client_with_version(it)),
        );
    }
    for hint in &check.next {
        page.wrapped(0, DIM, hint);
    }
}

fn server(server: &CheckedServer) -> Row {
    let codes = server.warnings.iter().map(|warning| warning.code);
    let mark = heads::Mark::of_connection(server.state, codes).into();
    let mut group = client_title(server.client, server.account.as_deref());
    if server.checked_with != server.client {
        group = format!("{group}, tried through {}", server.checked_with.title());
    }
    let mut notes = Vec::new();
    if let Some(detail) = &server.detail {
        notes.push(format!("Cause: {detail}."));
    }
    if mark != Mark::Good {
        // The table shows no program or host, so it needs no note that one is withheld.
        let warnings = server.warnings.iter().filter(|warning| warning.code != Code::Withheld);
        let warnings =
            warnings.filter(|it| !server.fix.iter().any(|fix| fix.contains(&it.message)));
        notes.extend(warnings.map(|it| format!("In the files: {}", it.message)));
    }
    if let Some(fix) = &server.fix {
        notes.push(format!("Fix: {fix}"));
    }
    let tools = server.tools.map(|tools| tools.to_string()).unwrap_or_default();
    Row { group, mark, cells: vec![server.name.clone(), connection(server.state), tools], notes }
}

fn tool(tool: &Tool) -> Row {
    let hints = match (tool.read_only, tool.destructive) {
        (Some(true), Some(true)) => "read-only, destructive",
        (Some(true), _) => "read-only",
        (_, Some(true)) => "destructive",
        (_, Some(false)) => "not destructive",
        _ => "-",
    };
    let name = tool.name.as_deref().unwrap_or("(withheld)");
    Row::new(Mark::None, vec![name.into(), hints.into()])
}
