//! The conversation with `codex app-server`. It starts no thread, so no project's server runs.
//!
//! A request for all servers is answered only when the slowest server is done. So if that request
//! is slow, each server is also asked for by name. Asking only by name would miss the servers that
//! are in no listing.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use claude_model::ProbeError;
use serde_json::{Value, json};

use super::reruns::Reruns;
use super::servers::{APPS, ServerTable};
use crate::child::{Child, TICK};
use crate::classify;
use crate::job::Job;
use crate::wire::Object;

/// How long to wait before asking for servers by name. That starts each server a second time, which
/// is not needed if all of them answer within this time.
const HEAD_START: Duration = Duration::from_secs(3);
/// The login is read from a file, but a ChatGPT login is then looked up, which may hang.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(1);
/// The limit on requests. Reaching it means that the pages of an answer never end.
const MAX_REQUESTS: i64 = 50_000;
/// JSON-RPC's codes for an invalid request and an unknown method. Codex uses the first for both.
const UNKNOWN_METHOD: [i64; 2] = [-32600, -32601];

pub(super) struct Session<'a> {
    job: &'a Job<'a>,
    pub(super) table: ServerTable,
    pub(super) logged_in: Option<bool>,
    unanswered: BTreeMap<i64, Question>,
    last_id: i64,
    asked_by_name: BTreeSet<String>,
    cursors: BTreeSet<(Option<String>, String)>,
    greeted: bool,
    complete: Option<Instant>,
}

enum Question {
    Greeting,
    Login,
    Configuration,
    /// The status of the server with this name, or of all.
    Status(Option<String>),
}

impl<'a> Session<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            table: ServerTable::default(),
            logged_in: None,
            unanswered: BTreeMap::new(),
            last_id: 0,
            asked_by_name: BTreeSet::new(),
            cursors: BTreeSet::new(),
            greeted: false,
            complete: None,
        }
    }

    /// Asks until every server has a status or the time is up. `listing` is filled meanwhile.
    pub(super) fn ask(
        &mut self,
        listing: &OnceLock<super::Listing>,
        reruns: &mut Reruns<'_>,
    ) -> Result<(), ProbeError> {
        let mut child = start(self.job)?;
        self.request(&child, Question::Greeting, "initialize", greeting());
        let by_name_from = self.job.started + HEAD_START.min(self.job.timeout() / 4);
        let (mut listed, mut slow) = (false, false);
        while !self.is_done() && !self.job.is_overdue() {
            if !listed && let Some((Some(listing), _)) = listing.get() {
                self.table.add_configured(listing);
                listed = true;
            }
            if self.greeted && self.complete.is_none() && Instant::now() >= by_name_from {
                if !std::mem::replace(&mut slow, true) && !listed {
                    self.request(&child, Question::Configuration, "config/read", json!({}));
                }
                self.ask_by_name(&child);
            }
            let step = child.receive(Instant::now() + TICK, |message| self.take(message));
            match step.and_then(Option::transpose) {
                Ok(Some(next)) => self.follow(&child, next),
                Ok(None) => {}
                Err(_) if self.complete.is_some() => break,
                Err(error) => return Err(error),
            }
            self.job.report(self.table.servers());
            reruns.notice(self.table.servers());
        }
        // Blame slow servers for a missing answer only if the app server itself has answered
        // something.
        let answers = self.complete.is_some() || self.table.has_status() || self.is_alive();
        if answers { Ok(()) } else { Err(child.silence()) }
    }

    /// Whether the answer for all servers has come, so that none is still being tried.
    pub(super) fn is_complete(&self) -> bool {
        self.complete.is_some()
    }

    fn is_done(&self) -> bool {
        let awaits_login = self.unanswered.values().any(|it| matches!(it, Question::Login));
        self.complete.is_some_and(|since| !awaits_login || since.elapsed() > LOGIN_TIMEOUT)
    }

    /// Whether the app server has answered the request for [`APPS`], which is sent whether or not
    /// that server exists.
    fn is_alive(&self) -> bool {
        let awaited = |it: &Question| matches!(it, Question::Status(Some(name)) if name == APPS);
        self.asked_by_name.contains(APPS) && !self.unanswered.values().any(awaited)
    }

    /// Takes in the answer to one of our requests. Any other message is `None`.
    fn take(&mut self, message: &Object<'_>) -> Option<Result<Next, ProbeError>> {
        if message.has("method") {
            return None;
        }
        let id = message.integer("id")?;
        Some(match (self.unanswered.remove(&id)?, result(message)) {
            (Question::Greeting, result) => result.map(|_| Next::Begin),
            (Question::Login, result) => {
                self.logged_in = result.ok().as_ref().and_then(logged_in);
                Ok(Next::Wait)
            }
            (Question::Configuration, result) => {
                if let Ok(result) = result {
                    self.table.add_configured(&ServerTable::from_config(&result));
                }
                Ok(Next::Wait)
            }
            (Question::Status(Some(_)), Err(_)) => Ok(Next::Wait),
            (Question::Status(name), result) => result.and_then(|page| self.take_page(name, &page)),
        })
    }

    fn take_page(&mut self, name: Option<String>, page: &Object<'_>) -> Result<Next, ProbeError> {
        self.table.add_statuses(page)?;
        let Some(cursor) = page.text("nextCursor") else {
            self.complete = self.complete.or(name.is_none().then(Instant::now));
            return Ok(Next::Wait);
        };
        let is_new = self.cursors.insert((name.clone(), cursor.clone()));
        let goes_on = is_new && self.last_id < MAX_REQUESTS;
        if goes_on { Ok(Next::Page(name, cursor)) } else { Err(ProbeError::TooMuchOutput) }
    }

    fn follow(&mut self, child: &Child<'_>, next: Next) {
        match next {
            Next::Begin => {
                self.greeted = true;
                child.send(&json!({"method": "initialized"}));
                self.request(child, Question::Login, "account/read", json!({}));
                self.request_status(child, None, None);
            }
            Next::Page(name, cursor) => self.request_status(child, name, Some(cursor)),
            Next::Wait => {}
        }
    }

    fn ask_by_name(&mut self, child: &Child<'_>) {
        let names = self.table.unsettled().chain([APPS]);
        let names = names.filter(|name| !self.asked_by_name.contains(*name));
        for name in names.map(String::from).collect::<BTreeSet<_>>() {
            self.asked_by_name.insert(name.clone());
            self.request_status(child, Some(name), None);
        }
    }

    fn request_status(&mut self, child: &Child<'_>, name: Option<String>, cursor: Option<String>) {
        let detail = Some("toolsAndAuthOnly".into());
        let params = [("detail", detail), ("serverName", name.clone()), ("cursor", cursor)];
        let params = params.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        self.request(child, Question::Status(name), "mcpServerStatus/list", params);
    }

    fn request(&mut self, child: &Child<'_>, question: Question, method: &str, params: Value) {
        self.last_id += 1;
        self.unanswered.insert(self.last_id, question);
        child.send(&json!({"id": self.last_id, "method": method, "params": params}));
    }
}

/// What an answer calls for.
enum Next {
    Begin,
    Page(Option<String>, String),
    Wait,
}

/// Starts an app server whose databases are in a folder that is removed after the run, because one
/// of them logs each server's stderr. `sqlite_home` in the user's configuration beats the variable,
/// so it is overridden too.
pub(super) fn start<'a>(job: &'a Job<'a>) -> Result<Child<'a>, ProbeError> {
    let databases = job.scratch_folder()?;
    // Without its index of saved sessions, Codex would read all of them again before it answers.
    // That only takes longer, so a failure to link the index is ignored.
    #[cfg(unix)]
    let _ = databases
        .link_files_ambient(&job.account_folder(claude_model::Runner::Codex), |name| {
            name.starts_with("state_") && name.ends_with(".sqlite")
        });
    let mut setting = OsString::from("sqlite_home=");
    setting.push(databases.path());
    let arguments = ["app-server".into(), "-c".into(), setting];
    let variables = [("CODEX_SQLITE_HOME", databases.path().into())];
    let mut child = Child::start_in(job, job.scratch_folder()?, None, &arguments, &variables)?;
    child.keep(databases);
    Ok(child)
}

/// The parameters of `initialize`.
pub(super) fn greeting() -> Value {
    json!({"clientInfo": {"name": "heads", "version": env!("CARGO_PKG_VERSION")}})
}

/// An answer's result, or a fixed reason for its error.
pub(crate) fn result<'a>(message: &Object<'a>) -> Result<Object<'a>, ProbeError> {
    let Some(error) = message.object("error") else {
        return message.object("result").ok_or(ProbeError::Garbage);
    };
    let unknown = error.integer("code").is_some_and(|code| UNKNOWN_METHOD.contains(&code));
    let said = classify::complaint(&error.text("message").unwrap_or_default());
    Err(said.unwrap_or(if unknown { ProbeError::Unsupported } else { ProbeError::Refused }))
}

/// Whether the account is logged in, if the result says. An account with another model provider
/// needs no login, and counts as logged in.
pub(crate) fn logged_in(result: &Object<'_>) -> Option<bool> {
    let logged_in = result.has("account") || result.flag("requiresOpenaiAuth") == Some(false);
    (logged_in || result.is_null("account")).then_some(logged_in)
}
