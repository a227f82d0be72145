//! Checking servers through Claude Code, without starting any that it would not start itself.
//!
//! `claude -p` gives the fullest answer, but ignores trust and approval. `claude mcp get` obeys
//! approval, but starts some of an untrusted folder's servers. So Claude Code is first asked whether
//! it trusts the folder. If it does, each server gets `mcp get` there. If not, nothing runs there.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use claude_model::{Connection, Detail, Label, Probe, ProbeError, ProbedServer};
use serde_json::json;

use super::launch::Launch;
use super::{control, list};
use crate::check::{Selection, WorkingFolder};
use crate::classify;
use crate::job::{self, Job};

/// Each `mcp get` takes about 120 MB, and a silent server holds its place until the deadline.
const AT_ONCE: usize = 8;

/// Checks an account's servers for a start in `folder`.
pub(crate) fn in_folder(job: &Job<'_>, folder: &WorkingFolder, selection: &Selection) -> Probe {
    let is_trusted = folder.is_home || control::trusts(job, &folder.path);
    let launch = if is_trusted {
        Launch::session("user,project,local").in_folder(&folder.path)
    } else {
        Launch::session("user")
    };
    let tokens = if selection.counts_tokens { control::token_use(job, launch) } else { None };
    if is_trusted {
        return Probe { tokens, ..in_trusted_folder(job, &folder.path, selection) };
    }
    let mut probe = Probe::default();
    if selection.wanted.iter().any(|server| !server.is_in_project) {
        probe = session(job, Launch::session("user").deny(selection.unwanted_outside_project()));
    }
    Probe { folder_untrusted: true, tokens, ..probe }
}

/// Checks the servers in a file of Claude Desktop. Claude Code reads it, so no value passes heads.
pub(crate) fn desktop(job: &Job<'_>, file: &Path, selection: &Selection) -> Probe {
    session(job, Launch::session("user").servers_from(Some(file)).deny(selection.unwanted()))
}

fn session(job: &Job<'_>, launch: Launch<'_>) -> Probe {
    let mut probe = Probe::default();
    probe.error = control::ask(job, launch, &mut probe).err();
    probe
}

fn in_trusted_folder(job: &Job<'_>, folder: &Path, selection: &Selection) -> Probe {
    let done = AtomicUsize::new(0);
    let answers = job::side_by_side(&selection.wanted, AT_ONCE, |server| {
        let answer = get(job, folder, &server.name);
        (job.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, selection.wanted.len());
        answer
    });
    let mut probe = Probe::default();
    for answer in answers {
        match answer {
            Ok(Answer { mut server, is_from_project_file }) => {
                if selection.is_by_name && server.state == Connection::Connected {
                    add_tools(job, folder, selection, &mut server, is_from_project_file);
                }
                probe.servers.push(server);
            }
            Err(error) => probe.error = Some(error),
        }
    }
    probe
}

/// `mcp get` names no tools, so a server that it connected is started once more, in a session.
fn add_tools(
    job: &Job<'_>,
    folder: &Path,
    selection: &Selection,
    server: &mut ProbedServer,
    is_from_project_file: bool,
) {
    let name = server.name.as_str();
    let fits_allow_list = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    let sources = match (is_from_project_file, fits_allow_list) {
        (false, _) => "user,local",
        (true, true) => "user,project,local",
        // Only an allow list keeps this session from starting the project's unapproved servers.
        (true, false) => return,
    };
    let mut launch = Launch::session(sources).in_folder(folder).deny(selection.unwanted());
    if fits_allow_list {
        // Allow lists are joined, but this one admits only what `mcp get` has just started.
        launch = launch.setting("allowedMcpServers", json!([{"serverName": name}]));
    }
    let listed = session(job, launch.setting("apiKeyHelper", "".into())).servers;
    if let Some(listed) = listed.into_iter().find(|listed| listed.name == server.name) {
        server.tools = listed.tools;
        server.tool_list = listed.tool_list;
    }
}

pub(crate) struct Answer {
    pub(crate) server: ProbedServer,
    /// Whether the definition that Claude Code used is in a `.mcp.json`.
    is_from_project_file: bool,
}

fn get(job: &Job<'_>, folder: &Path, name: &Label) -> Result<Answer, ProbeError> {
    let unknown = |detail| Answer {
        server: ProbedServer { detail: Some(detail), ..ProbedServer::named(name.clone()) },
        is_from_project_file: false,
    };
    if job.is_overdue() {
        return Ok(unknown(Detail::StillPending));
    }
    let launch = Launch::command(&["mcp", "get", "--", name.as_str()]).in_folder(folder);
    match launch.start(job)?.finish(job.deadline, |text| read_answer(name, text)) {
        Err(ProbeError::Timeout) => Ok(unknown(Detail::StillPending)),
        Err(ProbeError::Exited(Some(1))) => Ok(unknown(Detail::NotListed)),
        answer => answer,
    }
}

/// Reads the output of `mcp get`. The entry's values follow these lines, and are not looked at.
pub(crate) fn read_answer(name: &Label, text: &str) -> Result<Answer, ProbeError> {
    let mut lines = text.lines().map(str::trim_start);
    let scope = lines.find_map(|line| line.strip_prefix("Scope: ")).ok_or(ProbeError::Garbage)?;
    let status = lines.find_map(|line| line.strip_prefix("Status: ")).ok_or(ProbeError::Garbage)?;
    let issue = lines.next().and_then(|line| line.strip_prefix("Issue: "));
    let mut server = ProbedServer::named(name.clone());
    (server.state, server.detail) = match list::state_of(status) {
        Some(Connection::Failed) => (Connection::Failed, issue.map(classify::failure)),
        Some(Connection::Unknown) => (Connection::Unknown, Some(Detail::NotChecked)),
        Some(state) => (state, None),
        None => (Connection::Unknown, Some(Detail::UnknownState)),
    };
    Ok(Answer { server, is_from_project_file: scope.starts_with("Project config") })
}
