//! The private readers, for the targets in `fuzz/`. It exists only under `--cfg fuzzing`.

use claude_model::{Label, ProbedServer};

use crate::claude::control::{self, Answer};
use crate::codex::app_server;
use crate::codex::servers::ServerTable;
use crate::wire::Object;
use crate::{Environment, classify, claude, codex};

/// Reads `text` as each answer of Claude Code.
pub fn claude(text: &str) -> Vec<ProbedServer> {
    let environment: Environment = [("HOST", "mcp.example.com")].into_iter().collect();
    let _ = (claude::plugins(text), claude::login(text), classify::complaint(text));
    let mut servers = claude::list::read(text, &[], &environment).unwrap_or_default();
    servers.extend(claude::check::read_answer(&Label::new("db"), text).map(|it| it.server));
    let stderr = crate::stderr::Stderr::read(text.as_bytes());
    servers.iter_mut().for_each(|server| stderr.explain(server));
    for message in text.lines().flat_map(Object::parse) {
        let id = message.object("response").and_then(|it| it.text("request_id"));
        let answer = control::answer(&message, &id.unwrap_or_default(), &environment);
        if let Some(Answer::Status(Ok(status))) = answer {
            servers.extend(status.servers);
        }
    }
    servers
}

/// Reads `text` as each answer of Codex.
pub fn codex(text: &str) -> Vec<ProbedServer> {
    let _ = codex::plugins(text);
    for message in text.lines().flat_map(Object::parse) {
        codex::check::read_status(&message, &mut ProbedServer::named(Label::new("db")));
    }
    let mut table = ServerTable::default();
    if let Ok(listing) = ServerTable::from_listing(text) {
        table.add_configured(&listing);
    }
    for result in text.lines().flat_map(Object::parse).flat_map(|it| app_server::result(&it)) {
        let _ = (app_server::logged_in(&result), table.add_statuses(&result));
        table.add_configured(&ServerTable::from_config(&result));
    }
    table.into_servers(true)
}
