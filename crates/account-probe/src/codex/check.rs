//! Checks servers through Codex. Codex loads a project's servers only in a thread, so a thread is
//! started. It is not saved, and gets no prompt. Codex itself leaves out the servers of an
//! untrusted project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use claude_model::{
    Complaint, Connection, Detail, KeyName, Label, Obstacle, Probe, ProbeError, ProbedServer,
    SelfReport, Tool,
};
use safe_fs::{Refusal, kind_ambient};
use serde_json::{Value, json};

use super::app_server::{self, greeting, result};
use super::overrides::{Overrides, required_features};
use super::reruns::{Reruns, with_reruns};
use super::servers::state;
use super::warnings;
use crate::check::{Selection, WorkingFolder};
use crate::child::Child;
use crate::job::{self, Job};
use crate::wire::{MAX_ENTRIES, Object};

/// From this version on, a status request uses the thread's settings. Before, it starts all of the
/// user's servers.
const OBEYS_THREAD: [u32; 3] = [0, 135, 0];
/// From this version on, a status request is for one server. Before, it starts and lists them all.
const TAKES_SERVER_NAME: [u32; 3] = [0, 159, 0];

/// More complaints than this are a flood, not a report.
const MAX_COMPLAINTS: usize = 200;

/// Checks an account's servers for a start in `folder`.
pub(crate) fn in_folder(job: &Job<'_>, folder: &WorkingFolder, selection: &Selection) -> Probe {
    with_reruns(job, folder, Some(selection), |reruns| run(job, folder, selection, Some(reruns)))
}

/// One run of the app server.
pub(super) fn run(
    job: &Job<'_>,
    folder: &WorkingFolder,
    selection: &Selection,
    reruns: Option<&mut Reruns<'_>>,
) -> Probe {
    let mut probe = Probe::default();
    let (empty, child) = match (job.scratch_folder(), app_server::start(job)) {
        (Ok(empty), Ok(child)) => (empty, child),
        (Err(error), _) | (_, Err(error)) => return Probe { error: Some(error), ..probe },
    };
    let mut codex = Conversation { job, child, heard: Heard::default() };
    probe.error = ask(&mut codex, folder, empty.path(), selection, reruns, &mut probe).err();
    probe.self_report =
        probe.self_report.map(|it| SelfReport { complaints: codex.heard.complaints, ..it });
    if let [only] = probe.servers.as_mut_slice() {
        codex.child.into_stderr().explain_only_server(only);
    }
    probe
}

fn ask(
    codex: &mut Conversation<'_>,
    folder: &WorkingFolder,
    empty: &Path,
    selection: &Selection,
    reruns: Option<&mut Reruns<'_>>,
    probe: &mut Probe,
) -> Result<(), ProbeError> {
    let version = codex.call("initialize", greeting(), |answer| Some(version(answer)))?;
    let is_before = |first: [u32; 3]| !version.is_empty() && version.as_slice() < first.as_slice();
    if selection.is_by_name && is_before(OBEYS_THREAD) {
        return Err(ProbeError::NotAlone(Obstacle::OldVersion));
    }
    // The other servers of the named server's plugin are switched off by the names in the files.
    let is_from_plugin = selection.wanted.iter().any(|server| server.plugin.is_some());
    if is_from_plugin && selection.may_lack_others {
        return Err(ProbeError::NotAlone(Obstacle::UnknownNames));
    }
    codex.child.send(&json!({"method": "initialized"}));

    probe.self_report =
        Some(SelfReport { version: job::version_label(&version), ..SelfReport::default() });
    let mut config = codex.read_config(&folder.path, selection)?;
    // The user's own servers run in the thread's folder, where `npx` or `python -m` could pick up
    // the project's code. An interactive Codex asks for trust first, so use an empty folder if this
    // folder is not trusted.
    let is_trusted = config.is_trusted || folder.is_home;
    let folder = if is_trusted { &folder.path } else { empty };
    if !is_trusted {
        probe.folder_avoided = Some(Detail::FolderUntrusted);
        config = codex.read_config(folder, selection)?;
    }
    config.overrides.require(&codex.read_required_features()?);
    // With a sandbox that can write, `thread/start` marks the folder as trusted in `config.toml`.
    let parameters = json!({
        "cwd": folder.to_string_lossy(),
        "ephemeral": true,
        "sandbox": "read-only",
        "config": config.overrides.into_config()?,
    });
    let thread =
        codex.call("thread/start", parameters, |answer| answer.object("thread")?.text("id"))?;
    let per_request = if is_before(TAKES_SERVER_NAME) { usize::MAX } else { 1 };
    codex.read_statuses(&thread, selection, per_request, reruns, &mut probe.servers)?;
    if probe.servers.is_empty() {
        // A thread's warnings arrive after it has started. With no server to wait for, make one
        // more request to collect them.
        codex.read_required_features()?;
    }
    Ok(())
}

/// The version in the answer to `initialize`, whose `userAgent` begins like `heads/0.157.0 (`.
/// It is empty if the answer has none.
fn version(answer: &Object<'_>) -> Vec<u32> {
    let agent = answer.text("userAgent").unwrap_or_default();
    job::version(agent.split_once('/').unwrap_or_default().1)
}

struct Conversation<'a> {
    job: &'a Job<'a>,
    child: Child<'a>,
    heard: Heard,
}

/// What Codex has said without being asked.
#[derive(Default)]
struct Heard {
    /// The servers that it is starting, as it spells them.
    starting: BTreeSet<String>,
    complaints: Vec<Complaint>,
}

impl Heard {
    /// Records a notification. Returns `Some` if it says that Codex is starting a server. That
    /// server may be in no file, as with ChatGPT's apps.
    fn note(&mut self, job: &Job<'_>, message: &Object<'_>) -> Option<()> {
        for complaint in warnings::complaints(job, message) {
            if self.complaints.len() < MAX_COMPLAINTS && !self.complaints.contains(&complaint) {
                self.complaints.push(complaint);
            }
        }
        if !message.is("method", "mcpServer/startupStatus/updated") {
            return None;
        }
        self.starting.insert(message.object("params")?.text("name")?);
        Some(())
    }
}

/// What Codex's own merged configuration says for a folder.
struct Config {
    overrides: Overrides,
    is_trusted: bool,
}

impl Conversation<'_> {
    fn read_config(&mut self, folder: &Path, selection: &Selection) -> Result<Config, ProbeError> {
        let parameters = json!({"cwd": folder.to_string_lossy(), "includeLayers": true});
        self.call("config/read", parameters, |answer| {
            let config = answer.object("config")?;
            let has_project_layer = answer.list("layers").into_iter().flatten().any(|layer| {
                layer.object("name").is_some_and(|name| name.is("type", "project"))
                    && !layer.has("disabledReason")
            });
            let projects = config.object("projects").unwrap_or_default();
            Some(Config {
                overrides: Overrides::new(answer, selection),
                is_trusted: has_project_layer || is_trusted(&projects, folder),
            })
        })
    }

    fn read_required_features(&mut self) -> Result<Vec<String>, ProbeError> {
        let read = |answer: &Object<'_>| Some(required_features(answer).unwrap_or_default());
        match self.call("configRequirements/read", Value::Null, read) {
            // A version that does not know the request cannot require a feature either.
            Err(ProbeError::Unsupported) => Ok(Vec::new()),
            features => features,
        }
    }

    /// Asks for `per_request` servers at a time. With one, a slow server holds up no other.
    fn read_statuses(
        &mut self,
        thread: &str,
        selection: &Selection,
        per_request: usize,
        mut reruns: Option<&mut Reruns<'_>>,
        servers: &mut Vec<ProbedServer>,
    ) -> Result<(), ProbeError> {
        self.heard.starting.extend(selection.wanted.iter().map(|server| server.name.to_string()));
        let mut asked = BTreeSet::new();
        // For each unanswered request, the range of `servers` that it asks about. The start of the
        // range is the request's id.
        let mut unanswered = BTreeMap::new();
        loop {
            let mut names = Vec::from_iter(std::mem::take(&mut self.heard.starting));
            names.retain(|name| asked.insert(name.clone()));
            for names in names.chunks(per_request) {
                let name = if let [only] = names { Some(only) } else { None };
                let parameters =
                    json!({"threadId": thread, "serverName": name, "detail": "toolsAndAuthOnly"});
                self.send(servers.len().into(), "mcpServerStatus/list", parameters);
                unanswered.insert(servers.len(), servers.len()..servers.len() + names.len());
                servers.extend(names.iter().map(|name| ProbedServer {
                    detail: Some(Detail::StillPending),
                    ..ProbedServer::named(Label::new(name))
                }));
            }
            if servers.len() > MAX_ENTRIES {
                return Err(ProbeError::TooMuchOutput);
            }
            let pending: usize = unanswered.values().map(ExactSizeIterator::len).sum();
            (self.job.progress)(servers.len() - pending, servers.len());
            if unanswered.is_empty() {
                return Ok(());
            }
            if let Some(reruns) = &mut reruns {
                reruns.notice(servers.iter());
            }
            let received = self.child.receive(self.job.deadline, |message| {
                if message.has("method") {
                    return self.heard.note(self.job, message);
                }
                let places = unanswered.remove(&message.integer("id")?.try_into().ok()?)?;
                for server in servers.get_mut(places)? {
                    read_status(message, server);
                }
                Some(())
            })?;
            if received.is_none() {
                return Ok(());
            }
        }
    }

    /// Sends one request and waits for its answer, which `read` reduces.
    fn call<T>(
        &mut self,
        method: &str,
        parameters: Value,
        read: impl Fn(&Object<'_>) -> Option<T>,
    ) -> Result<T, ProbeError> {
        self.send(method.into(), method, parameters);
        let answer = self.child.receive(self.job.deadline, |message| {
            if message.has("method") {
                self.heard.note(self.job, message);
                return None;
            }
            let reduce = |answer| read(&answer).ok_or(ProbeError::Garbage);
            message.is("id", method).then(|| result(message).and_then(reduce))
        })?;
        answer.unwrap_or_else(|| Err(self.child.silence()))
    }

    fn send(&self, id: Value, method: &str, parameters: Value) {
        self.child.send(&json!({"id": id, "method": method, "params": parameters}));
    }
}

/// Trust counts for the folder and for those above it, up to the root of its repository.
fn is_trusted(projects: &Object<'_>, folder: &Path) -> bool {
    for above in folder.ancestors() {
        if let Some(project) = entry_for(projects, above) {
            let in_repository = kind_ambient(above, ".git") != Err(Refusal::Absent);
            return project.is("trust_level", "trusted") && (above == folder || in_repository);
        }
        if kind_ambient(above, ".git") != Err(Refusal::Absent) {
            break;
        }
    }
    false
}

/// On Windows Codex prefers the key in lower case, and accepts it in any.
fn entry_for<'a>(projects: &Object<'a>, folder: &Path) -> Option<Object<'a>> {
    let path = folder.to_string_lossy();
    if !cfg!(windows) {
        return projects.object(&path);
    }
    let in_any_case = projects.keys().filter(|key| key.eq_ignore_ascii_case(&path)).min()?;
    projects.object(&path.to_ascii_lowercase()).or_else(|| projects.object(in_any_case))
}

/// Fills in `server` from the row with its name. The answer may have other servers' rows too.
pub(crate) fn read_status(message: &Object<'_>, server: &mut ProbedServer) {
    let Ok(page) = result(message) else {
        server.detail = Some(Detail::NotChecked);
        return;
    };
    let mut entries = page.list("data").into_iter().flatten();
    let Some(entry) = entries.find(|entry| job::name(entry, "name") == server.name) else {
        server.detail = Some(Detail::NotListed);
        return;
    };
    (server.state, server.detail) = match state(&entry) {
        _ if entry.is("runtimeStatus", "disabled") => (Connection::Disabled, None),
        (Connection::Unknown, None) => (Connection::Unknown, Some(Detail::NotChecked)),
        state => state,
    };
    if server.state != Connection::Connected {
        return;
    }
    server.tools = entry.count("tools");
    if let Some(tools) = entry.object("tools") {
        for name in tools.keys() {
            let hints = tools.object(name).and_then(|tool| tool.object("annotations"));
            let hints = hints.unwrap_or_default();
            server.tool_list.push(Tool {
                name: KeyName::header(name),
                read_only: hints.flag("readOnlyHint"),
                destructive: hints.flag("destructiveHint"),
            });
        }
    }
}
