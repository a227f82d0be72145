//! The conversation with `claude -p`. It is sent control requests, and never a prompt.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use claude_model::{Connection, Detail, Label, Probe, ProbeError, ProbedServer, Via};
use serde_json::{Value, json};

use super::launch::Launch;
use super::status::Status;
use crate::Environment;
use crate::child::Child;
use crate::job::{self, Job};
use crate::wire::Object;

/// The first version that says when it is still fetching connectors.
const TELLS_OF_CONNECTORS: [u32; 3] = [2, 1, 333];
/// How long an earlier version is given to fetch them.
const CONNECTOR_WAIT: Duration = Duration::from_secs(3);
/// The share of the timeout that the first answer may take. Offline and with a token it takes 19 s,
/// which must fit into this share of the default timeout. The rest is left for falling back to `mcp
/// list`.
pub(super) const START_SHARE: f64 = 0.7;
/// If a CLI answers `initialize` and is then silent for this long, it is assumed not to know
/// `mcp_status`.
const STATUS_PATIENCE: Duration = Duration::from_secs(3);
/// The shortest and the longest pause between two status requests. The pause grows with the time
/// spent waiting.
const PAUSES: (Duration, Duration) = (Duration::from_millis(20), Duration::from_millis(250));

const GREETING_ID: &str = "1";

/// Whether to try a server again that Claude Code skips because of an earlier run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Retry {
    /// Do not retry. The answer is then what the user's next session would get.
    Never,
    /// Retry a server whose failure Claude Code remembers. The answer is then whether the server
    /// works now.
    Remembered,
}

/// Asks until nothing is pending or the time is up. `probe` keeps the last answer.
pub(super) fn ask(
    job: &Job<'_>,
    launch: Launch<'_>,
    retry: Retry,
    probe: &mut Probe,
) -> Result<(), ProbeError> {
    let mut child = launch.with_log().start(job)?;
    let outcome = converse(job, &mut child, retry, probe);
    // A server that exits when it is asked for its tools is reported as connected, with none.
    if probe.servers.iter().any(|it| it.state != Connection::Connected || it.tools == Some(0)) {
        let stderr = child.into_stderr();
        probe.servers.iter_mut().for_each(|server| stderr.explain(server));
    }
    outcome
}

fn converse(
    job: &Job<'_>,
    child: &mut Child<'_>,
    retry: Retry,
    probe: &mut Probe,
) -> Result<(), ProbeError> {
    let mut retries = Retries::default();
    child.send(&request(GREETING_ID, "initialize"));
    let mut greeting = Greeting::default();
    let mut patience = job.started + job.timeout().mul_f64(START_SHARE);
    let (mut first_answer, mut fetching) = (None, false);
    for id in (2_u64..).map(|id| id.to_string()) {
        child.send(&request(&id, "mcp_status"));
        let mut status = loop {
            let read = |message: &Object<'_>| {
                retries.note_answer(message);
                answer(message, &id, &job.environment)
            };
            match child.receive(patience, read)? {
                Some(Answer::Greeting(greeted)) => {
                    (probe.logged_in, greeting) = (greeted.logged_in, greeted);
                    if first_answer.is_none() && !greeting.tells_of_connectors {
                        patience = patience.min(Instant::now() + STATUS_PATIENCE);
                    }
                }
                Some(Answer::Status(status)) => break status?,
                None if fetching => return Err(ProbeError::ConnectorsLate),
                None if first_answer.is_some() => return Ok(()),
                None => return Err(child.silence()),
            }
        };
        child.reset_output_limit();
        // This comes before any retry, because it drops every other answer while it waits.
        if first_answer.is_none() && greeting.has_login && greeting.tells_of_connectors {
            probe.login_expired = is_login_expired(child);
        }
        if retry == Retry::Remembered {
            status.servers.iter_mut().for_each(|server| retries.retry(child, server));
        }
        patience = job.deadline;
        fetching = status.connectors_pending;
        greeting.tells_of_connectors |= fetching;
        let waited = first_answer.get_or_insert_with(Instant::now).elapsed();
        let pending = status.is_pending()
            || (waited < CONNECTOR_WAIT && greeting.may_fetch_unseen(&job.environment));
        (probe.servers, probe.via) = (status.servers, Some(Via::Status));
        job.report(probe.servers.iter());
        if !pending {
            break;
        }
        std::thread::sleep((waited / 20).clamp(PAUSES.0, PAUSES.1));
    }
    Ok(())
}

/// The servers that were tried again, and whether Claude Code has answered for each.
#[derive(Default)]
struct Retries(BTreeMap<Label, bool>);

impl Retries {
    const ID_PREFIX: &str = "retry ";

    /// Asks Claude Code to reconnect `server` if its state may be a remembered one. Claude Code
    /// remembers a plugin's server that failed, and any server that needed a sign-in. The server
    /// counts as pending until the retry is answered.
    fn retry(&mut self, child: &Child<'_>, server: &mut ProbedServer) {
        let may_be_remembered = server.state == Connection::NeedsAuth
            || server.detail == Some(Detail::RememberedFailure);
        if may_be_remembered && !self.0.contains_key(&server.name) {
            let id = format!("{}{}", Self::ID_PREFIX, server.name);
            let request = json!({"subtype": "mcp_reconnect", "serverName": server.name.as_str()});
            child.send(&json!({"type": "control_request", "request_id": id, "request": request}));
            self.0.insert(server.name.clone(), false);
        }
        if self.0.get(&server.name) == Some(&false) {
            (server.state, server.detail) = (Connection::Unknown, Some(Detail::StillPending));
        }
    }

    fn note_answer(&mut self, message: &Object<'_>) {
        if !self.0.is_empty()
            && let Some(id) = message.object("response").and_then(|it| it.text("request_id"))
            && let Some(name) = id.strip_prefix(Self::ID_PREFIX)
            && let Some(is_answered) = self.0.get_mut(&Label::new(name))
        {
            *is_answered = true;
        }
    }
}

/// Whether the login has expired. The answer to `initialize` and `claude auth status` both report
/// an expired login as logged in, so this reads the rows of `/status`.
fn is_login_expired(child: &mut Child<'_>) -> bool {
    child.send(&request("login", "get_status"));
    let answer = child.receive(Instant::now() + STATUS_PATIENCE, |message| {
        let sections = body(message, "login")?.list("sections").into_iter().flatten();
        let mut rows = sections.flat_map(|section| section.list("rows")).flatten();
        let login = rows.find(|row| row.is("label", "Login")).and_then(|row| row.text("value"));
        Some(login.is_some_and(|value| value.starts_with("Expired")))
    });
    answer == Ok(Some(true))
}

/// The body of the answer to the request `id`, which is empty for an error.
pub(super) fn body<'a>(message: &Object<'a>, id: &str) -> Option<Object<'a>> {
    let response = message.object("response").filter(|response| response.is("request_id", id))?;
    Some(response.object("response").unwrap_or_default())
}

fn request(id: &str, subtype: &str) -> Value {
    json!({"type": "control_request", "request_id": id, "request": {"subtype": subtype}})
}

pub(crate) enum Answer {
    Greeting(Greeting),
    Status(Result<Status, ProbeError>),
}

/// The greeting, or the answer to the status request `id`. Any other message is `None`.
pub(crate) fn answer(message: &Object<'_>, id: &str, environment: &Environment) -> Option<Answer> {
    if !message.is("type", "control_response") {
        return None;
    }
    let response = message.object("response")?;
    let body = response.object("response").unwrap_or_default();
    if response.is("request_id", GREETING_ID) {
        return Some(Answer::Greeting(Greeting::read(&body)));
    }
    response.is("request_id", id).then(|| {
        Answer::Status(if response.is("subtype", "success") {
            Status::read(&body, environment)
        } else {
            Err(ProbeError::Refused)
        })
    })
}

/// What the answer to `initialize` tells. The email address and the organisation are not kept.
#[derive(Default)]
pub(crate) struct Greeting {
    pub(crate) logged_in: Option<bool>,
    pub(crate) tells_of_connectors: bool,
    /// Whether it has a claude.ai login.
    has_login: bool,
    /// Connectors come only with a claude.ai login: not with a key, a token or a cloud provider.
    has_no_connectors: bool,
}

impl Greeting {
    fn read(body: &Object<'_>) -> Self {
        let account = body.object("account").unwrap_or_default();
        let source = |key| account.text(key).filter(|source| source != "none");
        let has_token = source("apiKeySource").is_some()
            || source("tokenSource").is_some_and(|source| source != "claude.ai")
            || account.text("apiProvider").is_some_and(|provider| provider != "firstParty");
        let has_login = ["email", "subscriptionType"].iter().any(|key| account.has(key))
            || account.is("tokenSource", "claude.ai");
        let logged_in = (has_token || has_login || account.has("tokenSource"))
            .then_some(has_token || has_login);
        let version = job::version(&body.text("claude_code_version").unwrap_or_default());
        Self {
            logged_in,
            tells_of_connectors: version.as_slice() >= TELLS_OF_CONNECTORS.as_slice(),
            has_login,
            has_no_connectors: logged_in.is_some() && !has_login,
        }
    }

    /// Whether connectors may be on their way without the CLI saying so.
    fn may_fetch_unseen(&self, environment: &Environment) -> bool {
        const TOKENS: [&str; 3] =
            ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
        let switch = environment.value("ENABLE_CLAUDEAI_MCP_SERVERS");
        !(self.tells_of_connectors
            || self.has_no_connectors
            || switch.is_some_and(|value| value.eq_ignore_ascii_case("false"))
            || TOKENS.iter().any(|name| environment.value(name).is_some()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_wait_is_only_for_an_old_version_with_a_claude_ai_login() {
        let waits = |version: &str, account: &str, variables: &[(&str, &str)]| {
            let body = format!(r#"{{"claude_code_version": "{version}", "account": {account}}}"#);
            let environment = variables.iter().copied().collect();
            Greeting::read(&Object::parse(&body).unwrap()).may_fetch_unseen(&environment)
        };
        let login = r#"{"email": "someone@example.com"}"#;
        assert!(waits("2.1.332", login, &[]));
        assert!(waits("", "null", &[]));
        assert!(!waits("2.1.333", login, &[]));
        assert!(!waits("2.10.0", login, &[]));
        assert!(!waits("2.1.332", r#"{"tokenSource": "none"}"#, &[]));
        assert!(!waits("2.1.332", r#"{"apiKeySource": "apiKeyHelper"}"#, &[]));
        assert!(!waits("2.1.332", login, &[("CLAUDE_CODE_OAUTH_TOKEN", "made-up")]));
        assert!(!waits("2.1.332", login, &[("ENABLE_CLAUDEAI_MCP_SERVERS", "false")]));
    }
}
