//! One `config.toml`, and the faults in it on which Codex refuses to start.

use std::sync::Arc;

use claude_model::{Client, Provenance, say};

use super::hooks;
use crate::clients::codex::facts::Config;
use crate::clients::codex::schema;
use crate::decide::Layer;
use crate::facts::Loaded;
use crate::read::{Disk, Folder, Format, entries};

pub(super) const TOML: Format = Format::toml(Client::Codex);

/// `None` if there is no such file.
pub(super) fn read(
    disk: &Disk,
    folder: &Folder,
    name: &str,
    provenance: &Arc<Provenance>,
) -> Option<Config> {
    let layer = Layer::new(disk.load(folder, name, TOML), provenance)?;
    disk.note_settings(&layer.loaded, provenance);
    let (mut fault, mut servers, mut misplaced) = (None, Vec::new(), Vec::new());
    let mut warnings = Vec::new();
    if let Some(document) = layer.loaded.document() {
        let (root, scope) = (&document.root, provenance.source.scope);
        let of_settings = schema::validate(root, scope, &layer.location).map(|it| warnings = it);
        if let Err(complaint) = of_settings.and_then(|()| hooks::validate(root)) {
            fault = Some(disk.reject(document, say!("Codex refuses it: {}.", complaint)));
        }
        if let Some(map) = root.get("mcp_servers") {
            servers = document.entries(map, provenance);
        }
        misplaced = entries::under_other_keys(document, &[&["mcp_servers"]], provenance);
        let maps = root.fields_of("profiles").map(|(_, profile)| profile.get("mcp_servers"));
        for map in maps.flatten() {
            misplaced.extend(document.entries(map, provenance));
        }
    }
    if let Loaded::Invalid(syntax, _) = &layer.loaded {
        fault = Some(syntax.clone());
    }
    Some(Config { layer, fault, warnings, servers, misplaced })
}
