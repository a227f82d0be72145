//! Checking servers through Claude Code, without starting any that it would not start itself.
//!
//! `claude -p` gives the fullest answer, but ignores trust and approval. `claude mcp get` obeys
//! approval, but starts some of an untrusted folder's servers. So Claude Code is first asked whether
//! it trusts the folder. If it does, each server gets `mcp get` there. If not, nothing runs there.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use claude_model::{Connection, Detail, Label, Obstacle, Probe, ProbeError, ProbedServer};

use super::launch::{Launch, WITH_PROJECT};
use super::{control, list};
use crate::check::{Selection, WorkingFolder};
use crate::classify;
use crate::job::{self, Job};

/// Each `mcp get` takes about 120 MB, and a silent server holds its place until the deadline.
const AT_ONCE: usize = 8;

/// Checks an account's servers for a start in `folder`.
pub(crate) fn in_folder(job: &Job<'_>, folder: &WorkingFolder, selection: &Selection) -> Probe {
    let trust =
        if folder.is_home { Ok(()) } else { control::confirm_trust(job, &folder.path, selection) };
    let launch = if trust.is_ok() {
        Launch::session(WITH_PROJECT).in_folder(&folder.path)
    } else {
        Launch::session("user")
    };
    let tokens = if selection.counts_tokens { control::token_use(job, launch) } else { None };
    if trust.is_ok() {
        return Probe { tokens, ..in_trusted_folder(job, &folder.path, selection) };
    }
    let mut probe = Probe::default();
    // Outside its project, a project's server would be taken for the user's of the same name.
    let outside_project = selection.only(|server| !server.is_in_project);
    if !outside_project.wanted.is_empty() {
        probe = session(job, Launch::session("user"), None, &outside_project);
    }
    Probe { folder_avoided: trust.err(), tokens, ..probe }
}

/// Checks the servers in a file of Claude Desktop. Claude Code reads it, so no value passes heads.
pub(crate) fn desktop(job: &Job<'_>, file: &Path, selection: &Selection) -> Probe {
    session(job, Launch::session("user"), Some(file), selection)
}

/// Starts the wanted servers in a session, from `file` or else from the account.
///
/// A session starts every server that is not switched off. A deny list can name only the servers
/// that heads knows of. An allow list covers the rest, but takes only plain names, and is joined
/// with any other allow list. If neither is enough for a check by name, nothing is started.
fn session(
    job: &Job<'_>,
    mut launch: Launch<'_>,
    file: Option<&Path>,
    selection: &Selection,
) -> Probe {
    let mut probe = Probe::default();
    let wanted = || selection.wanted.iter().map(|server| &server.name);
    let allow_list_is_enough = selection.is_by_name
        && wanted().all(fits_allow_list)
        && control::has_no_allow_list(job, launch.clone());
    if selection.may_lack_others && !allow_list_is_enough {
        return Probe { error: Some(ProbeError::NotAlone(Obstacle::UnknownNames)), ..probe };
    }
    // A project's server gets a session only after `mcp get` has started it. So adding it to
    // another allow list admits nothing new.
    if allow_list_is_enough || launch.reads_project() {
        launch = launch.allow(wanted());
    }
    if file.is_some() {
        launch = launch.servers_from(file);
    }
    probe.error = control::ask(job, launch.deny(selection.unwanted()), &mut probe).err();
    probe
}

fn fits_allow_list(name: &Label) -> bool {
    name.as_str().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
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
                    let listed = list_tools(job, folder, selection, &server, is_from_project_file);
                    for listed in listed {
                        if listed.name == server.name {
                            (server.tools, server.tool_list) = (listed.tools, listed.tool_list);
                        } else {
                            probe.servers.push(listed);
                        }
                    }
                }
                probe.servers.push(server);
            }
            Err(error) => probe.error = Some(error),
        }
    }
    probe
}

/// `mcp get` names no tools, so a server that it connected is started once more, in a session.
/// Returns every server that this session had.
fn list_tools(
    job: &Job<'_>,
    folder: &Path,
    selection: &Selection,
    server: &ProbedServer,
    is_from_project_file: bool,
) -> Vec<ProbedServer> {
    let sources = match (is_from_project_file, fits_allow_list(&server.name)) {
        (false, _) => "user,local",
        (true, true) => WITH_PROJECT,
        // Only an allow list keeps this session from starting the project's unapproved servers.
        (true, false) => return Vec::new(),
    };
    let launch = Launch::session(sources).in_folder(folder).setting("apiKeyHelper", "".into());
    session(job, launch, None, &selection.only(|wanted| wanted.name == server.name)).servers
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
