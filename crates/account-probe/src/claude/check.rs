//! Checking servers through Claude Code, without starting any that it would not start itself.
//!
//! `claude -p` starts all servers in one run and names their tools, but ignores trust and approval.
//! So an [`Inquiry`] first asks whether Claude Code trusts the folder. If not, nothing runs there.
//! If it does, one session gets the servers that may certainly start, and all others are switched
//! off. A server about which there is any doubt is left to `claude mcp get`, which obeys approval.

use std::path::Path;
use std::thread;

use claude_model::{Connection, Detail, Label, Obstacle, Probe, ProbeError, ProbedServer};

use super::control::{self, Retry};
use super::inquiry::{Inquiry, Settings};
use super::launch::{Launch, WITH_PROJECT};
use super::list;
use crate::check::{Approval, KnownServer, Selection, WorkingFolder};
use crate::classify;
use crate::job::{self, Job};

/// Each `mcp get` takes about 120 MB, and a silent server holds its place until the deadline.
const AT_ONCE: usize = 8;

/// Checks an account's servers for a start in `folder`.
pub(crate) fn in_folder(job: &Job<'_>, folder: &WorkingFolder, selection: &Selection) -> Probe {
    let (mut inquiry, trust) = Inquiry::about(job, folder, selection);
    let project = trust.is_ok().then_some(folder.path.as_path());
    let mut settings = inquiry.settings(project);
    let report = settings.report.take();
    thread::scope(|scope| {
        let servers = scope.spawn(|| match project {
            Some(folder) => in_trusted_folder(job, folder, selection, &settings),
            None => {
                // Leave out the project's servers. Outside the project, the user's server of the
                // same name would be checked in their place.
                let outside_project = selection.only(|server| !server.is_in_project);
                in_empty_folder(job, Launch::session("user"), &outside_project, &settings)
            }
        });
        let tokens = if selection.counts_tokens { inquiry.token_use() } else { None };
        let self_report = report.map(|report| inquiry.complete(report));
        drop(inquiry);
        Probe { folder_avoided: trust.err(), tokens, self_report, ..job::join(servers) }
    })
}

/// Checks the servers in another client's file. Claude Code reads the file itself, so heads does
/// not have to pass on any of its values.
pub(crate) fn in_file(job: &Job<'_>, file: &Path, selection: &Selection) -> Probe {
    let mut settings = Settings::default();
    if selection.is_by_name {
        settings = Inquiry::start(job, Launch::session("user"), selection).settings(None);
    }
    in_empty_folder(job, Launch::session("user").servers_from(Some(file)), selection, &settings)
}

fn in_empty_folder(
    job: &Job<'_>,
    launch: Launch<'_>,
    selection: &Selection,
    settings: &Settings,
) -> Probe {
    let must_be_allowed = selection.is_by_name && selection.may_lack_others;
    if must_be_allowed && !selection.wanted.iter().all(|it| can_be_allowed(it, settings)) {
        return Probe {
            error: Some(ProbeError::NotAlone(Obstacle::UnknownNames)),
            ..Probe::default()
        };
    }
    session(job, launch, selection, selection.is_by_name, settings)
}

fn in_trusted_folder(
    job: &Job<'_>,
    folder: &Path,
    selection: &Selection,
    settings: &Settings,
) -> Probe {
    let must_be_allowed =
        selection.may_lack_project_servers || (selection.is_by_name && selection.may_lack_others);
    let fits_session = |server: &KnownServer| !must_be_allowed || can_be_allowed(server, settings);
    let is_certain = |server: &KnownServer| match server.approval {
        Approval::NotNeeded => fits_session(server),
        Approval::Given => fits_session(server) && settings.approve(&server.name),
        Approval::Unsure => false,
    };
    let in_session = |selection: &Selection| {
        let launch = Launch::session(WITH_PROJECT).in_folder(folder);
        // A `.mcp.json` entry can take any name, even that of a plugin's server, and would then
        // start in its place.
        let not_the_projects =
            selection.wanted.iter().filter(|it| it.approval == Approval::NotNeeded);
        let rejected = not_the_projects.map(|server| &server.name).chain(selection.unwanted());
        let launch = launch.setting("apiKeyHelper", "".into()).reject(rejected);
        session(job, launch, selection, true, settings)
    };

    let (mut probe, (doubtful, for_tools)) = thread::scope(|scope| {
        let doubtful = scope.spawn(|| {
            let doubtful = selection.only(|it| !is_certain(it));
            let (probe, mut connected) = one_by_one(job, folder, &doubtful);
            for server in &mut connected.wanted {
                if is_approved_plugin_server(server, selection, settings) {
                    server.approval = Approval::Given;
                }
            }
            // `mcp get` does not list tools, so start the servers that connected once more, in a
            // session.
            (probe, in_session(&connected.only(fits_session)))
        });
        let certain = selection.only(is_certain);
        let mut probe = in_session(&certain);
        let unlisted = certain.only(|it| probe.servers.iter().all(|said| said.name != it.name));
        if !unlisted.wanted.is_empty() {
            let (more, _) = one_by_one(job, folder, &unlisted);
            probe.error = more.error.or(probe.error);
            probe.servers.extend(more.servers);
        }
        (probe, job::join(doubtful))
    });
    probe.error = probe.error.or(doubtful.error);
    let is_better =
        |it: &ProbedServer| it.state == Connection::Connected || !selection.wants(&it.name);
    for server in for_tools.servers.into_iter().filter(is_better).chain(doubtful.servers) {
        if probe.servers.iter().all(|other| other.name != server.name) {
            probe.servers.push(server);
        }
    }
    probe
}

/// Whether the settings approve this server of a plugin, and no other entry can have its name. A
/// project's plugin is approved and rejected by name, as the entries of its `.mcp.json` are.
fn is_approved_plugin_server(server: &KnownServer, all: &Selection, settings: &Settings) -> bool {
    let mut namesakes = all.wanted.iter().chain(&all.others).filter(|it| it.name == server.name);
    namesakes.all(|it| it.plugin.is_some())
        && settings.approve(&server.name)
        && !all.may_lack_project_servers
}

/// Starts the wanted servers in one session, which starts every server that is not switched off.
///
/// A deny list can name only the servers that heads knows of. An allow list covers the rest, and is
/// added if it is wanted and possible.
fn session(
    job: &Job<'_>,
    mut launch: Launch<'_>,
    selection: &Selection,
    wants_allow_list: bool,
    settings: &Settings,
) -> Probe {
    let mut probe = Probe::default();
    if selection.wanted.is_empty() {
        return probe;
    }
    if wants_allow_list && selection.wanted.iter().all(|it| can_be_allowed(it, settings)) {
        launch = launch.allow(selection.wanted.iter().map(|server| &server.name));
    }
    let launch = launch.deny(selection.unwanted());
    probe.error = control::ask(job, launch, Retry::Remembered, &mut probe).err();
    probe
}

/// Whether an allow list from heads can restrict a session to this server. An allow list accepts
/// only plain names, and would be merged with any other allow list, so there must be no other.
fn can_be_allowed(server: &KnownServer, settings: &Settings) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    settings.has_no_allow_list && server.name.as_str().bytes().all(is_plain)
}

/// Runs `mcp get` for each wanted server. Also gives the selection of those that connected, each
/// with the approval that Claude Code has thereby confirmed.
fn one_by_one(job: &Job<'_>, folder: &Path, selection: &Selection) -> (Probe, Selection) {
    let answers = job::side_by_side(&selection.wanted, AT_ONCE, |it| get(job, folder, &it.name));
    let (mut probe, mut confirmed) = (Probe::default(), selection.clone());
    for (known, answer) in confirmed.wanted.iter_mut().zip(answers) {
        known.approval = Approval::Unsure;
        match answer {
            Ok(Answer { server, is_from_project_file }) => {
                if server.state == Connection::Connected {
                    known.approval =
                        if is_from_project_file { Approval::Given } else { Approval::NotNeeded };
                }
                probe.servers.push(server);
            }
            Err(error) => probe.error = Some(error),
        }
    }
    (probe, confirmed.only(|server| server.approval != Approval::Unsure))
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
    let mut child = launch.with_log().start(job)?;
    match child.finish(job.deadline, |text| read_answer(name, text)) {
        Ok(mut answer) => {
            child.into_stderr().explain(&mut answer.server);
            Ok(answer)
        }
        Err(ProbeError::Timeout) => Ok(unknown(Detail::StillPending)),
        Err(ProbeError::Exited(Some(1))) => Ok(unknown(Detail::NotListed)),
        Err(error) => Err(error),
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
        Some(Connection::Unknown) if status.contains("Pending approval") => {
            (Connection::Unknown, Some(Detail::NotApproved))
        }
        Some(Connection::Unknown) => (Connection::Unknown, Some(Detail::NotChecked)),
        Some(state) => (state, None),
        None => (Connection::Unknown, Some(Detail::UnknownState)),
    };
    Ok(Answer { server, is_from_project_file: scope.starts_with("Project config") })
}
