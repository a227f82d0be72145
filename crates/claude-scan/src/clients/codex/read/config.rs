//! One `config.toml`, and the faults in it on which Codex refuses to start.

use std::sync::Arc;

use claude_model::{Client, Provenance, Scope, Sentence, say};

use crate::clients::codex::facts::Config;
use crate::decide::Layer;
use crate::decide::schema::{self, Type};
use crate::facts::Loaded;
use crate::format::Node;
use crate::read::{Disk, Folder, Format};

pub(super) const TOML: Format = Format::toml(Client::Codex);

/// `None` if there is no such file.
pub(super) fn read(
    disk: &Disk,
    folder: &Folder,
    name: &str,
    provenance: &Arc<Provenance>,
) -> Option<Config> {
    let layer = Layer::new(disk.load(folder, name, TOML), provenance)?;
    let (mut fault, mut servers, mut misplaced) = (None, Vec::new(), Vec::new());
    if let Some(document) = layer.loaded.document() {
        let root = &document.root;
        if let Err(complaint) = validate(root, provenance.source.scope) {
            fault = Some(disk.reject(document, say!("Codex refuses it: {}.", complaint)));
        }
        if let Some(map) = root.get("mcp_servers") {
            servers = document.entries(map, provenance);
        }
        let mut maps =
            vec![root.get("mcpServers"), root.get("mcp-servers"), root.at(&["mcp", "servers"])];
        maps.extend(root.fields_of("profiles").map(|(_, profile)| profile.get("mcp_servers")));
        for map in maps.into_iter().flatten() {
            misplaced.extend(document.entries(map, provenance));
        }
    }
    if let Loaded::Invalid(syntax, _) = &layer.loaded {
        fault = Some(syntax.clone());
    }
    Some(Config { layer, fault, servers, misplaced })
}

/// The faults outside the servers' own tables that are known to stop Codex. Its full schema is larger.
fn validate(root: &Node, scope: Scope) -> Result<(), Sentence> {
    for (_, plugin) in root.fields_of("plugins") {
        schema::check(plugin, &[("enabled", Type::Flag)])?;
    }
    let sandboxes = Type::OneOf(&["read-only", "workspace-write", "danger-full-access"]);
    schema::check(
        root,
        &[("mcp_servers", Type::Map), ("model", Type::Text), ("sandbox_mode", sandboxes)],
    )?;
    if !root.get("approval_policy").is_some_and(Node::is_map) {
        let policies = Type::OneOf(&["untrusted", "on-failure", "on-request", "never"]);
        schema::check(root, &[("approval_policy", policies)])?;
    }
    if scope == Scope::Project {
        return Ok(());
    }
    schema::require(root.get("profile").is_none(), "a top-level `profile` is no longer accepted")?;
    for (_, project) in root.fields_of("projects") {
        schema::check(project, &[("trust_level", Type::OneOf(&["trusted", "untrusted"]))])?;
    }
    Ok(())
}
