//! What one entry shows by itself. [entry-*]

use claude_model::{Code, Note, Scope, Sentence, State, Verdict, say};

use crate::clients::claude_code::facts::{AccountFiles, is_remote};
use crate::decide::schema::{self, Schema, Type};
use crate::decide::{Check, Dialect, Row, Server};
use crate::facts::Entry;
use crate::format::Node;

pub(super) const DIALECT: Dialect = Dialect { reference: Some("${"), ..Dialect::COMMON };

/// Claude Code drops a `.mcp.json` that is larger.
const LARGEST_PROJECT_FILE: usize = 2 * 1024 * 1024;

const COMMON: &Schema = &[("timeout", Type::Count), ("alwaysLoad", Type::Flag)];
const LOCAL: &Schema = &[("args", Type::Texts), ("env", Type::TextMap)];
const REMOTE: &Schema = &[("headers", Type::TextMap), ("headersHelper", Type::Text)];
const OAUTH: &Schema = &[
    ("clientId", Type::Text),
    ("callbackPort", Type::Count),
    ("scopes", Type::Text),
    ("authServerMetadataUrl", Type::Text),
];

/// The names of Claude Code's own servers, after [`normalised`].
const RESERVED: [&str; 6] = [
    "workspace",
    "claude-in-chrome",
    "computer-use",
    "Claude_Preview",
    "Claude_Browser",
    "__proto__",
];

/// The row of an entry that is not a plugin's.
pub(super) fn row(entry: &Entry, account: &AccountFiles) -> Row<Server> {
    let mut row = Row::server(entry, &DIALECT);
    let file = &entry.file.location;
    if row.scope() == Scope::Project && entry.file.size > LARGEST_PROJECT_FILE {
        let reason = say!("Claude Code does not read a .mcp.json of more than 2 MiB.");
        let fix = say!("Make {} smaller.", file);
        row.apply(Err(Verdict::new(State::Invalid, Code::InvalidFile, reason).fix(fix)));
    }
    let name = &entry.name;
    if RESERVED.iter().any(|it| it.len() == name.len() && *it == normalised(name)) {
        let reason = say!("Claude Code keeps this name for a server of its own.");
        let fix = say!("Rename the entry in {}.", file);
        row.apply(Err(Verdict::new(State::Invalid, Code::InvalidName, reason).fix(fix)));
    }
    row.apply(schema::check_entry(entry, validate));
    if row.scope() == Scope::Managed && account.managed_servers.as_ref() != Some(file) {
        row.apply(schema::check_entry(entry, validate_managed_by_setting));
    }
    row
}

pub(super) fn validate(entry: &Node) -> Result<(), Sentence> {
    schema::require(entry.is_map(), "it must be a map")?;
    schema::check(entry, COMMON)?;
    if is_remote(entry) {
        schema::require(entry.text_of("url").is_some(), "it needs a `url` that is a string")?;
        schema::check(entry, REMOTE)?;
        return match entry.get("oauth") {
            Some(oauth) if entry.text_of("type") != Some("ws") => validate_oauth(oauth),
            _ => Ok(()),
        };
    }
    let is_local = entry.get("type").is_none_or(|kind| kind.text() == Some("stdio"));
    schema::require(is_local, "`type` must be \"stdio\", \"http\", \"sse\" or \"ws\"")?;
    let has_address = ["url", "serverUrl", "httpUrl"].iter().any(|key| entry.get(key).is_some());
    let untyped = has_address && entry.get("command").is_none();
    schema::require(!untyped, "a remote server needs `\"type\": \"http\"` beside its `url`")?;
    let has_command = entry.text_of("command").is_some_and(|command| !command.is_empty());
    schema::require(has_command, "it needs a `command` that is a string")?;
    schema::check(entry, LOCAL)
}

fn validate_oauth(oauth: &Node) -> Result<(), Sentence> {
    schema::require(oauth.is_map(), "`oauth` must be a map")?;
    schema::check(oauth, OAUTH)?;
    let secure =
        oauth.text_of("authServerMetadataUrl").is_none_or(|url| url.starts_with("https://"));
    schema::require(secure, "`authServerMetadataUrl` must start with https://")
}

fn validate_managed_by_setting(entry: &Node) -> Result<(), Sentence> {
    let is_https = entry.text_of("url").is_some_and(|url| url.starts_with("https://"));
    let complaint = "`managedMcpServers` takes only servers with an https URL";
    schema::require(is_remote(entry) && is_https, complaint)
}

pub(super) fn check_configured(entry: &Entry) -> Check {
    if is_remote(&entry.node) && entry.node.text_of("url") == Some("") {
        let reason = say!("Its `url` is empty, so Claude Code lists it as not configured.");
        let fix = say!("Fill in the `url` in {}.", entry.file.location);
        return Err(Verdict::new(State::Invalid, Code::NotConfigured, reason).fix(fix));
    }
    Ok(())
}

/// Things that Claude Code accepts, and that do not do what their author expects.
pub(super) fn warnings(entry: &Node) -> Vec<Note> {
    let mut warnings = Vec::new();
    if entry.flag_of("disabled") == Some(true) || entry.flag_of("enabled") == Some(false) {
        let message = say!(
            "`disabled` and `enabled` in an entry switch nothing off in Claude Code. Use `/mcp` to disable it."
        );
        warnings.push(Note::new(Code::IgnoredField, message));
    }
    warnings
}

/// A server's name as it appears in the names of its tools.
pub(super) fn normalised(name: &str) -> String {
    name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_")
}
