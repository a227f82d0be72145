//! A server's entry: found in a file, checked against a client's schema, reduced to its shape.

pub(crate) mod schema;
mod shape;

use std::rc::Rc;

use claude_model::{Client, Code, State, Verdict, say};

use crate::files::{Document, File, Files, Loaded};
use crate::format::Node;

pub(crate) use shape::{Dialect, reduce};

/// One named entry, with its values.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) name: Rc<str>,
    pub(crate) node: Node,
    pub(crate) file: Rc<File>,
}

impl Definition {
    /// The entries of a map of servers.
    pub(crate) fn all(map: &Node, file: &Rc<File>) -> Vec<Self> {
        let define = |(name, node): (&str, &Node)| Self {
            name: name.into(),
            node: node.clone(),
            file: file.clone(),
        };
        map.fields().map(define).collect()
    }
}

/// The entries at `path` below `parent`. Anything there but a map is written down as invalid.
pub(crate) fn servers_at(
    files: &Files<'_>,
    document: &Document,
    parent: &Node,
    path: &[&'static str],
) -> Vec<Definition> {
    match parent.at(path) {
        None | Some(Node::Null) => Vec::new(),
        Some(map) if map.is_map() => Definition::all(map, &document.file),
        Some(_) => {
            let key = path.last().copied().unwrap_or_default();
            files.reject(document, say!("Its `{}` is not a map from names to servers.", key));
            Vec::new()
        }
    }
}

/// The entries of a plugin's file, which may leave the `mcpServers` wrapper out.
pub(crate) fn wrapped_or_bare(files: &Files<'_>, document: &Document) -> Vec<Definition> {
    if document.root.get("mcpServers").is_some() {
        return servers_at(files, document, &document.root, &["mcpServers"]);
    }
    let mut entries = Definition::all(&document.root, &document.file);
    entries.retain(|entry| entry.node.is_map());
    entries
}

/// The entries at the top of a file that has no wrapper, as far as they look like servers.
pub(crate) fn bare_servers(document: &Document) -> Vec<Definition> {
    like_servers(&document.root, document)
}

/// The servers under any client's key but those in `used`. In a file that is for servers alone,
/// also those that stand at its top.
pub(crate) fn under_wrong_keys(
    document: &Document,
    used: &[&[&str]],
    is_for_servers: bool,
) -> Vec<Definition> {
    const KEYS: [&[&str]; 7] = [
        &["mcpServers"],
        &["servers"],
        &["mcp_servers"],
        &["context_servers"],
        &["mcp"],
        &["mcp", "servers"],
        &["mcp.servers"],
    ];
    let maps =
        KEYS.iter().filter(|key| !used.contains(key)).filter_map(|key| document.root.at(key));
    maps.chain(is_for_servers.then_some(&document.root))
        .flat_map(|map| like_servers(map, document))
        .collect()
}

/// The verdict on what [`under_wrong_keys`] finds.
pub(crate) fn wrong_key(client: Client, key: &[&'static str], document: &Document) -> Verdict {
    let key = key
        .iter()
        .map(|part| say!("{}", part))
        .reduce(|outer, inner| say!("{}.{}", outer, inner))
        .unwrap_or_else(|| say!(""));
    let reason = say!("{} reads this file's servers only from the key `{}`.", client.title(), key);
    Verdict::new(State::Ignored, Code::WrongKey, reason).fix(say!(
        "In {}, move the entry into `{}`.",
        document.file.location,
        key
    ))
}

fn like_servers(map: &Node, document: &Document) -> Vec<Definition> {
    let says_what_to_run = |node: &Node| {
        let mut fields =
            ["command", "url", "serverUrl", "httpUrl"].iter().filter_map(|key| node.get(key));
        fields.any(|it| it.is_text() || it.is_list()) && node.text_of("type") != Some("command")
    };
    let mut entries = Definition::all(map, &document.file);
    entries.retain(|entry| says_what_to_run(&entry.node));
    entries
}

/// The document to take entries from, and the verdict that they all get because of it. A file that
/// the client refuses is only looked into by a thorough scan.
pub(crate) fn usable<'a>(
    files: &Files<'_>,
    loaded: &'a Loaded,
) -> Option<(&'a Document, Option<Verdict>)> {
    match loaded {
        Loaded::Valid(document) => Some((document, None)),
        Loaded::Invalid(location, Some(document)) if files.is_thorough() => {
            let reason = say!("The client does not accept {}, so nothing in it loads.", location);
            let fix = say!("Mend that file. `heads doctor` says what is wrong with it.");
            Some((document, Some(Verdict::new(State::Invalid, Code::InvalidFile, reason).fix(fix))))
        }
        _ => None,
    }
}
