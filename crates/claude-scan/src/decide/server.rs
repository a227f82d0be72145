//! A server's row, and what clients call the parts of its entry.

use std::sync::Arc;

use claude_model::{Label, Location, Provenance, Scope, Verdict};

use super::row::Row;
use crate::facts::{Document, Entry, OwnedFiles};
use crate::format::Node;
use crate::machine::Platform;

#[derive(Clone)]
pub(crate) struct Server {
    pub(crate) entry: Entry,
    pub(crate) dialect: &'static Dialect,
    /// Where the client merges the entry from several files, each file's part as it is written.
    pub(crate) parts: Vec<Entry>,
    /// The variables that only this server has, such as its plugin's folder.
    pub(crate) variables: Arc<[(String, String)]>,
    /// The variables that the client's settings give every server, as a map.
    pub(crate) settings_env: Node,
    /// Every map of variables that the client's files may give it, whichever of them wins.
    pub(crate) inherited_envs: Arc<[Node]>,
    /// Whether it is among a project's own files.
    pub(crate) is_from_project: bool,
    /// The other files in its folder, if it is an extension of Claude Desktop.
    pub(crate) files: OwnedFiles,
}

/// What a client calls the parts of an entry.
pub(crate) struct Dialect {
    /// The fields that may hold a remote server's address.
    pub(crate) addresses: &'static [&'static str],
    /// The maps whose keys are variables.
    pub(crate) variables: &'static [&'static str],
    /// The fields whose values name variables.
    pub(crate) variable_names: &'static [&'static str],
    /// The maps whose keys are headers.
    pub(crate) headers: &'static [&'static str],
    /// The text that opens a reference to a variable, such as `${` or `{env:`. `None` if the client
    /// expands no variables.
    pub(crate) reference: Option<&'static str>,
    /// Whether the client keeps one of the entry's values in the system's keychain.
    pub(crate) keychain: bool,
}

impl Dialect {
    /// Claude's spelling, which most clients share.
    pub(crate) const COMMON: Self = Self {
        addresses: &["url"],
        variables: &["env"],
        variable_names: &[],
        headers: &["headers"],
        reference: None,
        keychain: false,
    };

    pub(crate) fn address<'a>(&self, entry: &'a Node) -> Option<&'a Node> {
        self.addresses.iter().find_map(|key| entry.get(key))
    }
}

impl Row<Server> {
    /// A row for `entry`, with only the faults of the entry's file applied so far.
    pub(crate) fn server(entry: &Entry, dialect: &'static Dialect) -> Self {
        let server = Server {
            entry: entry.clone(),
            dialect,
            parts: Vec::new(),
            variables: Arc::default(),
            settings_env: Node::Null,
            inherited_envs: Arc::default(),
            is_from_project: entry.provenance.source.scope == Scope::Project,
            files: OwnedFiles::default(),
        };
        Self::of_entry(server, entry)
    }

    /// The row for an entry in a place that the client does not read. `verdict` takes priority over
    /// any fault of the entry's file.
    pub(crate) fn misplaced(entry: &Entry, dialect: &'static Dialect, verdict: Verdict) -> Self {
        let mut row = Self::server(entry, dialect);
        row.overrule(Err(verdict));
        row
    }

    pub(crate) fn scope(&self) -> Scope {
        self.item.entry.provenance.source.scope
    }

    pub(crate) fn file(&self) -> &Location {
        &self.item.entry.file.location
    }

    pub(crate) fn label(&self) -> Label {
        Label::new(&self.listed_as)
    }
}

/// The server of an MCP bundle's or a desktop extension's manifest, as it starts on `platform`.
pub(crate) fn bundled_entry(
    manifest: &Document,
    name: &str,
    provenance: &Arc<Provenance>,
    platform: Platform,
) -> Entry {
    let platform = match platform {
        Platform::Linux => "linux",
        Platform::MacOs => "darwin",
        Platform::Windows => "win32",
    };
    let mut entry = Node::map_of(&[("type", "stdio")]);
    let config = manifest.root.at(&["server", "mcp_config"]);
    let for_platform = config.and_then(|config| config.at(&["platform_overrides", platform]));
    for layer in [config, for_platform].into_iter().flatten().filter(|layer| layer.is_map()) {
        entry = entry.overlaid(layer);
    }
    manifest.part(config.unwrap_or(&Node::Null)).entry(name, entry, provenance)
}
