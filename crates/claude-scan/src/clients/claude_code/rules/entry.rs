//! What one entry shows by itself.

use claude_model::{Code, Note, Sentence, State, Verdict, say};

use super::approval::normalised;
use crate::entry::Definition;
use crate::entry::schema::{self, Schema, Type};
use crate::format::Node;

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

pub(crate) fn is_remote(entry: &Node) -> bool {
    matches!(entry.text_of("type"), Some("http" | "streamable-http" | "sse" | "ws"))
}

pub(crate) fn invalid(definition: &Definition) -> Option<Verdict> {
    schema::verdict(validate(&definition.node), &definition.file.location)
}

pub(crate) fn validate(entry: &Node) -> Result<(), Sentence> {
    schema::require(entry.is_map(), "it must be a map")?;
    schema::check(entry, COMMON)?;
    if is_remote(entry) {
        schema::require(entry.text_of("url").is_some(), "it needs a `url` that is a string")?;
        schema::check(entry, REMOTE)?;
        return entry
            .get("oauth")
            .filter(|_| entry.text_of("type") != Some("ws"))
            .map_or(Ok(()), validate_oauth);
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

pub(crate) fn reserved_name(definition: &Definition) -> Option<Verdict> {
    let is_it =
        |name: &&str| name.len() == definition.name.len() && *name == normalised(&definition.name);
    RESERVED.iter().any(is_it).then(|| {
        let reason = say!("Claude Code keeps this name for a server of its own.");
        Verdict::new(State::Invalid, Code::InvalidName, reason)
            .fix(say!("Rename the entry in {}.", definition.file.location))
    })
}

pub(crate) fn not_configured(definition: &Definition) -> Option<Verdict> {
    (is_remote(&definition.node) && definition.node.text_of("url") == Some("")).then(|| {
        let reason = say!("Its `url` is empty, so Claude Code lists it as not configured.");
        Verdict::new(State::Invalid, Code::NotConfigured, reason)
            .fix(say!("Fill in the `url` in {}.", definition.file.location))
    })
}

/// Things that Claude Code accepts, and that do not do what their author expects.
pub(crate) fn warnings(entry: &Node) -> impl Iterator<Item = Note> {
    let switched_off =
        entry.flag_of("disabled") == Some(true) || entry.flag_of("enabled") == Some(false);
    let switch = switched_off.then(|| {
        let message = say!("`disabled` and `enabled` in an entry switch nothing off in Claude Code. Use `/mcp` to disable it.");
        Note::new(Code::IgnoredField, message)
    });
    let command = entry.text_of("command").filter(|_| !is_remote(entry)).unwrap_or_default().trim();
    let is_line = command.split_once(char::is_whitespace).is_some_and(|(first, rest)| {
        !first.contains(['/', '\\']) || rest.starts_with('-') || rest.contains(" -")
    });
    let line = is_line.then(|| {
        let message = say!("`command` is never split on spaces. Keep the program there, and move the rest to `args`.");
        Note::new(Code::CommandHasArguments, message)
    });
    [switch, line].into_iter().flatten()
}
