//! A session of Claude Code without servers. It is asked about trust, settings and tokens.

use std::path::{Path, PathBuf};

use claude_model::{
    Complaint, Detail, Fault, KeyName, Label, ProbeError, Runner, SelfReport, TokenUse, say,
};
use safe_fs::{Refusal, kind_ambient};
use serde_json::{Value, json};

use super::control::{START_SHARE, body};
use super::launch::{Launch, WITH_PROJECT};
use crate::check::{Selection, WorkingFolder};
use crate::child::Child;
use crate::classify;
use crate::job::{self, Job};
use crate::wire::Object;

pub(super) struct Inquiry<'a> {
    job: &'a Job<'a>,
    child: Result<Child<'a>, ProbeError>,
}

/// What Claude Code's own merged settings say. The default value, used if Claude Code does not
/// answer, approves no server.
#[derive(Default)]
pub(super) struct Settings {
    /// Whether an allow list from heads would be the only one, and be obeyed.
    pub(super) has_no_allow_list: bool,
    approves_all: bool,
    approved: Vec<String>,
    /// `None` if Claude Code did not answer.
    pub(super) report: Option<SelfReport>,
}

impl Settings {
    /// Whether they approve the project's server of that name.
    pub(super) fn approve(&self, name: &Label) -> bool {
        self.approves_all || self.approved.iter().any(|approved| approved == name.as_str())
    }
}

impl<'a> Inquiry<'a> {
    /// Starts a session, and finds out whether Claude Code trusts `folder`. The session is in
    /// `folder` if it is trusted. Otherwise it is in an empty folder, and the reason is returned
    /// too.
    ///
    /// Claude Code says whether it trusts a folder when it is asked to move there, so one session
    /// can usually do both jobs. But that session must load project settings from the start, and
    /// after the move, version 2.1.283 starts servers despite `--strict-mcp-config`. So a separate
    /// session without settings asks first if the empty folder is inside a repository, or if heads
    /// cannot deny every server by name.
    pub(super) fn about(
        job: &'a Job<'a>,
        folder: &WorkingFolder,
        selection: &Selection,
    ) -> (Self, Result<(), Detail>) {
        let start = |launch| Self::start(job, launch, selection);
        let in_folder = || start(Launch::session(WITH_PROJECT).in_folder(&folder.path));
        if folder.is_home {
            return (in_folder(), Ok(()));
        }
        if !selection.may_lack_others && is_scratch_outside_repositories(job) {
            let mut inquiry = start(Launch::session(WITH_PROJECT));
            let trust = inquiry.move_to(&folder.path);
            return (inquiry, trust);
        }
        let trust = start(Launch::session("")).move_to(&folder.path);
        (if trust.is_ok() { in_folder() } else { start(Launch::session("user")) }, trust)
    }

    /// Starts a session without servers. Every known server is also denied by name, because an
    /// administrator's servers would otherwise still start.
    pub(super) fn start(job: &'a Job<'a>, launch: Launch<'_>, selection: &Selection) -> Self {
        let known = selection.wanted.iter().chain(&selection.others).map(|server| &server.name);
        let launch = launch.servers_from(None).allow([].into_iter()).deny(known);
        Self { job, child: launch.setting("apiKeyHelper", "".into()).start(job) }
    }

    /// Succeeds if an interactive start in `folder` would not ask for trust.
    fn move_to(&mut self, folder: &Path) -> Result<(), Detail> {
        let path = folder.to_str().ok_or(Detail::TrustUnknown)?;
        let answer = self.ask(json!({"subtype": "set_cwd", "path": path}), |it| it.text("status"));
        match answer.as_ref().map(Option::as_deref) {
            Ok(Some("ok")) => Ok(()),
            Ok(Some("needs_trust")) => Err(Detail::FolderUntrusted),
            Err(ProbeError::Unsupported) => Err(Detail::TrustCannotBeAsked),
            _ => Err(Detail::TrustUnknown),
        }
    }

    /// Asks for the merged settings. `project` is the folder that the session is in, or `None` if
    /// it is in an empty folder.
    pub(super) fn settings(&mut self, project: Option<&Path>) -> Settings {
        let job = self.job;
        let answer = self.ask(json!({"subtype": "get_settings"}), |body| {
            let effective = body.object("effective")?;
            // The session's own allow list is empty, and is in the source `flagSettings`.
            let mut sources = body.list("sources").into_iter().flatten();
            let has_allow_list = effective.count("allowedMcpServers").is_some_and(|it| it > 0)
                || sources.any(|it| {
                    !it.is("source", "flagSettings")
                        && it.object("settings").is_some_and(|it| it.has("allowedMcpServers"))
                });
            Some(Settings {
                has_no_allow_list: !has_allow_list
                    && effective.flag("allowManagedMcpServersOnly") != Some(true),
                approves_all: effective.flag("enableAllProjectMcpServers") == Some(true),
                approved: effective.texts("enabledMcpjsonServers"),
                report: Some(read_report(job, body, project)),
            })
        });
        answer.ok().flatten().unwrap_or_default()
    }

    /// Adds the version, and the number of errors in plugins.
    pub(super) fn complete(&mut self, report: SelfReport) -> SelfReport {
        let version = self.ask(json!({"subtype": "get_binary_version"}), |it| it.text("version"));
        let errors = self.ask(json!({"subtype": "reload_plugins"}), |it| it.count("error_count"));
        SelfReport {
            version: version.ok().flatten().and_then(|it| job::version_label(&job::version(&it))),
            plugin_errors: errors.ok().flatten().unwrap_or_default(),
            ..report
        }
    }

    /// Claude Code's own count of the tokens that it uses at start-up.
    pub(super) fn token_use(&mut self) -> Option<TokenUse> {
        // Without `summary`, it would ask the provider to count.
        let request = json!({"subtype": "get_context_usage", "detail": "summary"});
        self.ask(request, read_token_use).ok()?
    }

    /// Sends one request, and passes the body of the answer to `read`.
    fn ask<T>(&mut self, request: Value, read: impl Fn(&Object<'_>) -> T) -> Result<T, ProbeError> {
        let child = self.child.as_mut().map_err(|error| *error)?;
        let id = request.get("subtype").and_then(Value::as_str).unwrap_or_default();
        child.send(&json!({"type": "control_request", "request_id": id, "request": request}));
        let until = self.job.started + self.job.timeout().mul_f64(START_SHARE);
        let answer = child.receive(until, |message| {
            let body = body(message, id)?;
            Some(match message.object("response")?.text("error") {
                Some(error) if error.starts_with("Unsupported") => Err(ProbeError::Unsupported),
                Some(_) => Err(ProbeError::Refused),
                None => Ok(read(&body)),
            })
        })?;
        answer.unwrap_or_else(|| Err(child.silence()))
    }
}

/// Whether the temporary folder is outside any git repository. This matters because Claude Code
/// reads `settings.local.json` at the root of a repository, and any user can turn `/tmp` into a
/// repository.
fn is_scratch_outside_repositories(job: &Job<'_>) -> bool {
    job.scratch_folder().is_ok_and(|folder| {
        folder.path().ancestors().all(|above| kind_ambient(above, ".git") == Err(Refusal::Absent))
    })
}

/// Reads the answer to `get_settings`. A file that Claude Code ignores is not among its `sources`.
fn read_report(job: &Job<'_>, body: &Object<'_>, project: Option<&Path>) -> SelfReport {
    let account = job.account_folder(Runner::Claude);
    let mut files = vec![("userSettings", account.join("settings.json"))];
    if let Some(folder) = project.map(|project| project.join(".claude")) {
        files.push(("projectSettings", folder.join("settings.json")));
        files.push(("localSettings", folder.join("settings.local.json")));
    }
    let sources: Vec<_> = body.list("sources").into_iter().flatten().collect();
    let is_loaded = |name: &str| sources.iter().any(|source| source.is("source", name));

    let mut report = SelfReport::default();
    for error in body.list("errors").into_iter().flatten() {
        let Some(file) = error.text("file").map(PathBuf::from) else { continue };
        let source = files.iter().find(|(_, known)| *known == file);
        report.complaints.push(Complaint {
            file: job.locate(&file),
            key: error.text("path").as_deref().and_then(classify::key_path),
            fault: fault(&error.text("message").unwrap_or_default()),
            refuses_file: source.is_some_and(|(name, _)| !is_loaded(name)),
        });
    }
    let loaded = files.iter().filter(|(name, _)| is_loaded(name)).map(|(_, file)| job.locate(file));
    let is_faultless = |file: &_| report.complaints.iter().all(|it| it.file != *file);
    report.accepted = loaded.filter(is_faultless).collect();
    report
}

fn fault(message: &str) -> Fault {
    // The choices come from Claude Code's schema, and never from the file.
    if let Some(choices) = message.strip_prefix("Invalid value. Expected one of: ") {
        let choices = choices.split(", ").map(|choice| KeyName::header(choice.trim_matches('"')));
        let choices: Option<Vec<_>> = choices.collect();
        return Fault::WrongValue(choices.map(|choices| say!("one of {}", choices)));
    }
    match classify::file_fault(message) {
        Fault::Other => Fault::WrongValue(None),
        fault => fault,
    }
}

fn read_token_use(body: &Object<'_>) -> Option<TokenUse> {
    let count = |object: &Object<'_>, key| u64::try_from(object.integer(key)?).ok();
    let agents = body.list("agents").into_iter().flatten();
    Some(TokenUse {
        window: count(body, "maxTokens")?,
        skills: body.object("skills").and_then(|it| count(&it, "tokens")).unwrap_or_default(),
        agents: agents.filter_map(|agent| count(&agent, "tokens")).fold(0, u64::saturating_add),
    })
}
