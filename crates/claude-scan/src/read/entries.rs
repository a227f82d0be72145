//! Finding the servers' entries in a file.

use std::sync::Arc;

use claude_model::{Provenance, say};

use super::disk::Disk;
use crate::facts::{Document, Entry};
use crate::format::Node;

/// The entries at `path`. Anything there but a map is written down as invalid.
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
    let mut entries = document.entries(&document.root, provenance);
    entries.retain(|entry| entry.node.is_map());
    entries
}

/// The entries at the top of a file, as far as they look like servers.
pub(crate) fn at_top(document: &Document, provenance: &Arc<Provenance>) -> Vec<Entry> {
    like_servers(document, &document.root, provenance)
}

/// The servers under any client's key but those in `used`.
pub(crate) fn under_other_keys(
    document: &Document,
    used: &[&[&str]],
    provenance: &Arc<Provenance>,
) -> Vec<Entry> {
    const KEYS: [&[&str]; 7] = [
        &["mcpServers"],
        &["servers"],
        &["mcp_servers"],
        &["context_servers"],
        &["mcp"],
        &["mcp", "servers"],
        &["mcp.servers"],
    ];
    let mut entries = Vec::new();
    for key in KEYS.iter().filter(|key| !used.contains(key)) {
        if let Some(map) = document.root.at(key) {
            entries.extend(like_servers(document, map, provenance));
        }
    }
    entries
}

fn like_servers(document: &Document, map: &Node, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let servers = map.fields().filter(|(_, node)| looks_like_server(node));
    servers.map(|(name, node)| document.entry(name, node.clone(), provenance)).collect()
}

/// A hook and a status line also have a `command`, with that word as their `type`.
fn looks_like_server(node: &Node) -> bool {
    let mut fields =
        ["command", "url", "serverUrl", "httpUrl"].iter().filter_map(|key| node.get(key));
    fields.any(|field| field.is_text() || field.is_list())
        && node.text_of("type") != Some("command")
}
