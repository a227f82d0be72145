//! A field of an entry that its client ignores, and the one that was probably meant.

use claude_model::{Client, Code, KeyName, Note, Scope, say};

use super::client::{Cwd, Starter};
use crate::decide::server::Server;
use crate::format::Node;
use crate::format::spelling::letters;

/// What other clients and guides call each field, in lower case and without punctuation.
const COMMAND: &[&str] = &["command", "cmd", "executable"];
const ARGUMENTS: &[&str] = &["args", "arguments", "argv"];
const VARIABLES: &[&str] =
    &["env", "envs", "envvars", "envvariables", "environment", "environmentvariables"];
const FOLDER: &[&str] = &["cwd", "workdir", "workingdir", "workingdirectory"];
const ADDRESS: &[&str] = &["url", "uri", "serverurl", "httpurl", "baseurl", "endpoint"];
const HEADERS: &[&str] = &["headers", "httpheaders", "requestheaders"];

/// Some client reads each of these, and none takes it for another field. Most entries have no other.
const SHARED: [&str; 5] = ["type", "command", "args", "cwd", "timeout"];

pub(crate) fn misnamed_fields(server: &Server) -> Vec<Note> {
    let (entry, source) = (&server.entry.node, server.entry.provenance.source);
    let client = source.client.title();
    let mut warnings = Vec::new();
    if source.client == Client::OpenCode
        && ["command", "args"].iter().all(|key| !entry.items_of(key).is_empty())
    {
        let message =
            say!("{} ignores `args`. Move them to the end of the `command` list.", client);
        warnings.push(Note::new(Code::MisnamedField, message));
    }
    for (key, value) in entry.fields().filter(|(key, _)| !SHARED.contains(key)) {
        if is_read(server, key, source.client, source.scope) {
            let mut names = value.fields().map(|(name, _)| name);
            if names.any(|name| name.trim() != name)
                && let Some(key) = KeyName::header(key)
            {
                let message = say!("A name in `{}` starts or ends with a space. Remove it.", key);
                warnings.push(Note::new(Code::MisnamedField, message));
            }
            continue;
        }
        let Some(meant) = meant(server, key, value) else { continue };
        let message = match KeyName::header(key) {
            Some(key) if meant == "cwd" && Starter::of(source.client).cwd == Cwd::Ignored => say!(
                "{} ignores `{}`, and has no key for a working folder. Remove it, and make each path absolute.",
                client,
                key
            ),
            Some(key) if entry.get(meant).is_some() => {
                say!("{} ignores `{}`. Move what it holds into `{}`.", client, key, meant)
            }
            Some(key) => say!("{} ignores `{}`. Rename it to `{}`.", client, key, meant),
            None => say!(
                "{} ignores a key that has a stray space or other character in it. Retype it as `{}`.",
                client,
                meant
            ),
        };
        warnings.push(Note::new(Code::MisnamedField, message));
    }
    warnings
}

fn is_read(server: &Server, key: &str, client: Client, scope: Scope) -> bool {
    let dialect = server.dialect;
    // Codex takes Claude's spelling only from a plugin.
    if client == Client::Codex && key == "headers" {
        return scope == Scope::Plugin;
    }
    let fields = [dialect.addresses, dialect.variables, dialect.variable_names, dialect.headers];
    fields.iter().any(|names| names.contains(&key))
}

fn meant(server: &Server, key: &str, value: &Node) -> Option<&'static str> {
    let (entry, dialect, key) = (&server.entry.node, server.dialect, letters(key));
    let is_like = |names: &[&str]| {
        let is_typo = |name: &&str| name.len() > 3 && strsim::osa_distance(name, &key) == 1;
        names.contains(&key.as_str()) || names.iter().any(is_typo)
    };
    let (command, address) = (entry.get("command"), dialect.address(entry));
    let is_empty = value.fields().next().is_none() && value.items().is_empty();
    match (command, address) {
        (None, None) if is_like(COMMAND) => Some("command"),
        (None, None) if is_like(ADDRESS) => dialect.addresses.first().copied(),
        (Some(_), _) if value.is_text() && is_like(FOLDER) => Some("cwd"),
        _ if is_empty => None,
        (Some(command), _) if command.is_text() && is_like(ARGUMENTS) => Some("args"),
        (Some(_), _) if is_like(VARIABLES) => {
            let forwarded = dialect.variable_names.first().filter(|_| value.is_list());
            forwarded.or(dialect.variables.first()).copied()
        }
        (None, Some(_)) if is_like(HEADERS) => dialect.headers.first().copied(),
        _ => None,
    }
}
