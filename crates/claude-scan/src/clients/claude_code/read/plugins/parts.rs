//! A plugin's hooks and subagents.

use claude_model::say;

use super::skills::{Declarers, leaves_plugin, paths};
use crate::clients::claude_code::read::agents;
use crate::clients::claude_code::read::formats::PLUGIN_SERVERS;
use crate::facts::{Entry, Hook};
use crate::format::Node;
use crate::read::Folder;
use crate::read::skills::SkillReader;

const HOOKS: &str = "hooks/hooks.json";

/// The manifest's paths replace `agents/`; those of the marketplace's entry are added.
pub(super) fn agents(reader: SkillReader<'_>, plugin: &Folder, by: &Declarers<'_>) -> Vec<Entry> {
    let mut all = paths(by.manifest, "agents");
    if by.manifest.is_none_or(|manifest| manifest.root.get("agents").is_none()) {
        all.push("agents");
    }
    all.extend(paths(by.entry, "agents"));
    all.into_iter().flat_map(|path| agents::in_plugin(reader, plugin, path)).collect()
}

/// `hooks/hooks.json` and what the manifest adds. The hooks of the marketplace's entry replace both.
pub(super) fn hooks(reader: SkillReader<'_>, plugin: &Folder, by: &Declarers<'_>) -> Vec<Hook> {
    let SkillReader { disk, provenance } = reader;
    if let Some(entry) = by.entry
        && let Some(events) = entry.root.get("hooks").filter(|events| events.is_map())
    {
        return entry.hooks(Some(events), provenance);
    }
    let (mut hooks, mut files) = (Vec::new(), vec![HOOKS]);
    if let Some(manifest) = by.manifest {
        for item in manifest.root.get("hooks").into_iter().flat_map(Node::one_or_many) {
            match item.text().map(|path| path.trim_start_matches("./")) {
                Some(path) if leaves_plugin(path) || files.contains(&path) => {}
                Some(path) => files.push(path),
                None => hooks.extend(manifest.hooks(Some(item), provenance)),
            }
        }
    }
    for path in files {
        let loaded = disk.load(plugin, path, PLUGIN_SERVERS);
        let Some(document) = loaded.document() else { continue };
        let events = document.root.get("hooks");
        let has_groups = |value: &Node| value.items().iter().any(|it| it.get("hooks").is_some());
        if events.is_none() && document.root.fields().any(|(_, value)| has_groups(value)) {
            disk.reject(document, say!("Claude Code reads its events only from the key `hooks`."));
        }
        hooks.extend(document.hooks(events, provenance));
    }
    hooks
}
