//! Finding servers and commands in a file of any client, without a schema.

use std::path::Path;

use super::file_kind::{FileKind, text_of};
use crate::format::outline::{self, Role, Step};

/// The keys under which some client keeps a map of servers.
pub(crate) const SERVER_MAPS: [&str; 9] = [
    "mcpServers",
    "servers",
    "mcp_servers",
    "mcp-servers",
    "context_servers",
    "mcp",
    "mcp.servers",
    "managedMcpServers",
    "amp.mcpServers",
];

const ENTRY_FIELDS: [&str; 9] =
    ["name", "command", "args", "env", "url", "serverUrl", "httpUrl", "headers", "oauth"];

/// Whether the file at `path` has an entry of an MCP server.
pub(crate) fn defines_servers(path: &Path, bytes: &[u8]) -> bool {
    FileKind::of(path, bytes).is_some_and(|kind| has_server(bytes, kind))
}

pub(super) fn has_server(bytes: &[u8], kind: FileKind) -> bool {
    let text = text_of(bytes);
    let names_a_map = || SERVER_MAPS.iter().any(|key| text.contains(key));
    if matches!(kind, FileKind::Data(_)) || (kind != FileKind::Servers && !names_a_map()) {
        return false;
    }
    let (structured, syntax) = kind.structured_part(&text);
    let mut has_server = false;
    outline::read(structured, syntax, &mut |piece| {
        let Some((_, [Step::Key(field), ..])) = entry_at(piece.path, kind) else { return };
        // OpenAPI and many other formats have `servers` with a `url` too.
        let mut keys = piece.path.iter().filter_map(Step::key);
        let is_for_mcp = kind == FileKind::Servers
            || keys.any(|key| key != "servers" && SERVER_MAPS.contains(&key));
        has_server |= match &**field {
            "command" | "headers" => true,
            "type" => matches!(piece.text, "stdio" | "http" | "sse"),
            field => is_for_mcp && field != "name" && ENTRY_FIELDS.contains(&field),
        };
    });
    has_server
}

/// The values for which the keys on the way, outermost first, pass `is_wanted`.
pub(crate) fn values_under(
    is_wanted: impl Fn(&[&str]) -> bool,
    bytes: &[u8],
    kind: FileKind,
) -> Vec<String> {
    let (text, mut values) = (text_of(bytes), Vec::new());
    let (structured, syntax) = kind.structured_part(&text);
    outline::read(structured, syntax, &mut |piece| {
        if piece.role == Role::Value
            && is_wanted(&Vec::from_iter(piece.path.iter().filter_map(Step::key)))
        {
            values.push(piece.text.to_owned());
        }
    });
    values
}

/// The name of the entry that `path` leads into, and the path within it.
pub(super) fn entry_at<'p, 'a>(
    path: &'p [Step<'a>],
    kind: FileKind,
) -> Option<(&'p str, &'p [Step<'a>])> {
    let is_field = |step: &Step<'_>| step.key().is_some_and(|key| ENTRY_FIELDS.contains(&key));
    let mut rest = if matches!(kind, FileKind::Data(_)) { &[] } else { path };
    while let Some((step, below)) = rest.split_first() {
        rest = below;
        match (step.key(), below) {
            // The one server of a bundle or an extension.
            (Some("mcp_config"), _) => return Some(("", below)),
            // Gemini CLI's lists of names, and VS Code's settings.
            (Some("mcp"), [_, Step::Index(_), ..]) => return None,
            (Some("mcp"), [Step::Key(key), ..]) if key == "servers" => {}
            (Some(key), _) if SERVER_MAPS.contains(&key) => {
                return match below {
                    [Step::Index(_), field, ..] if is_field(field) => Some(("", below.get(1..)?)),
                    [Step::Index(_), Step::Key(name), rest @ ..] | [Step::Key(name), rest @ ..] => {
                        Some((name, rest))
                    }
                    _ => None,
                };
            }
            _ => {}
        }
    }
    match (path.split_first()?, kind) {
        ((Step::Key(name), below), FileKind::Servers) if below.first()?.key().is_some() => {
            Some((name, below))
        }
        ((Step::Key(name), below), FileKind::State | FileKind::Backup)
            if is_field(below.first()?) =>
        {
            Some((name, below))
        }
        _ => None,
    }
}
