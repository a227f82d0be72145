//! Finding the servers' entries in a file.

use std::sync::Arc;

use claude_model::{KeyName, Provenance, say};

use super::disk::Disk;
use crate::facts::{Document, Entry, Stray};
use crate::format::Node;
use crate::format::spelling::{is_key_for_servers, letters};

/// The servers' entries at the key path `path`. If the value there is not a map, the file is
/// recorded as invalid.
pub(crate) fn at(
    disk: &Disk,
    document: &Document,
    path: &[&'static str],
    provenance: &Arc<Provenance>,
) -> Vec<Entry> {
    let map = document.root.at(path).unwrap_or(&Node::Null);
    if !matches!(map, Node::Map(_) | Node::Null | Node::Unread) {
        let key = path.last().copied().unwrap_or_default();
        disk.reject(document, say!("Its `{}` is not a map from names to servers.", key));
    }
    document.entries(map, provenance)
}

/// The entries of a plugin's file, which may leave the `mcpServers` wrapper out.
pub(crate) fn wrapped_or_bare(
    disk: &Disk,
    document: &Document,
    provenance: &Arc<Provenance>,
) -> Vec<Entry> {
    if document.root.get("mcpServers").is_some() {
        return at(disk, document, &["mcpServers"], provenance);
    }
    document.entries_where(&document.root, provenance, Node::is_map)
}

/// The entries at the top of a file, as far as they look like servers.
pub(crate) fn at_top(document: &Document, provenance: &Arc<Provenance>) -> Vec<Entry> {
    like_servers(document, &document.root, provenance)
}

/// The servers that are outside the maps at the key paths `used`, so that the client does not see
/// them. They may be under another client's key or a misspelt key, in a list, nested one level too
/// deep, or in a map that a duplicate key replaces.
pub(crate) fn under_other_keys(
    document: &Document,
    used: &[&[&str]],
    provenance: &Arc<Provenance>,
) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut add = |entries: Vec<Entry>, stray: Option<Stray>| {
        found.extend(entries.into_iter().map(|entry| Entry { stray: stray.clone(), ..entry }));
    };
    let is_used = |path: &[&str]| used.contains(&path);
    for (key, value) in document.root.fields() {
        if is_used(&[key]) {
            continue;
        }
        if let Some(map) = value.get("mcpServers") {
            add(like_servers(document, map, provenance), None);
        }
        if is_key_for_servers(key) {
            let stray = Stray::UnderKey(KeyName::header(key));
            add(like_servers(document, value, provenance), Some(stray));
            add(listed(document, key, value, provenance), Some(Stray::InList));
        }
    }
    if let Some(map) = document.root.at(&["mcp", "servers"])
        && !is_used(&["mcp", "servers"])
    {
        add(like_servers(document, map, provenance), None);
    }
    // Skip the empty path: the top level of the file was handled above.
    for path in used.iter().filter(|path| !path.is_empty()) {
        let Some(map) = document.root.at(path) else { continue };
        for (key, inner) in map.fields().filter(|(key, _)| is_key_for_servers(key)) {
            // The map at `mcp.servers` was handled above.
            if (*path, key) != (&["mcp"][..], "servers") {
                add(like_servers(document, inner, provenance), Some(Stray::Nested));
            }
        }
        for (_, outer) in map.fields().filter(|(_, outer)| looks_like_server(outer)) {
            let inner = outer.fields().filter(|(key, node)| is_second_server(key, node));
            let inner = inner.map(|(name, node)| {
                document.entry_on(outer.line_at(&[name]), name, node.clone(), provenance)
            });
            add(inner.collect(), Some(Stray::InEntry));
        }
        for (_, earlier) in document.file.replaced.iter().filter(|(key, _)| **path == [&**key]) {
            let mut lost = like_servers(document, earlier, provenance);
            lost.retain(|entry| map.get(&entry.name).is_none());
            add(lost, Some(Stray::Replaced));
        }
    }
    found
}

/// The items of a list that have a `name`. Unless `key` starts with `mcp`, the list could hold
/// anything, so an item must also look like a server.
fn listed(document: &Document, key: &str, list: &Node, provenance: &Arc<Provenance>) -> Vec<Entry> {
    if !list.is_list() {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for item in document.parts(list) {
        if let Some(name) = item.root.text_of("name")
            && (letters(key).starts_with("mcp") || looks_like_server(&item.root))
        {
            entries.push(item.entry(name, item.root.clone(), provenance));
        }
    }
    entries
}

fn like_servers(document: &Document, map: &Node, provenance: &Arc<Provenance>) -> Vec<Entry> {
    document.entries_where(map, provenance, looks_like_server)
}

/// Whether a field of a server's entry is itself a server. A `url` alone is not enough, because a
/// map of variables can have one too.
fn is_second_server(key: &str, node: &Node) -> bool {
    let has = |key| node.get(key).is_some();
    looks_like_server(node)
        && (has("command") || has("type"))
        && !matches!(key, "transport" | "env" | "environment" | "settings" | "auth" | "oauth")
}

/// Whether `node` has a command or a URL. Hooks and status lines also have a `command`, but are
/// ruled out by their `"type": "command"`.
fn looks_like_server(node: &Node) -> bool {
    let mut fields =
        ["command", "url", "serverUrl", "httpUrl"].iter().filter_map(|key| node.get(key));
    fields.any(|field| field.is_text() || field.is_list())
        && node.text_of("type") != Some("command")
}
