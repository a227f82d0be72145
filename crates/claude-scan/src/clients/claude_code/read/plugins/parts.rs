//! A plugin's hooks and subagents, and the parts that it names and lacks.

use claude_model::{Location, Sentence, say};
use indexmap::IndexSet;

use super::skills::{Declarers, leaves_plugin, paths};
use crate::clients::claude_code::read::agents;
use crate::clients::claude_code::read::formats::PLUGIN_SERVERS;
use crate::decide::recorded::CLAUDE_PLUGIN_HOOKS;
use crate::facts::{Entry, Hook};
use crate::format::Node;
use crate::read::skills::SkillReader;
use crate::read::{Disk, Folder};

const HOOKS: &str = "hooks/hooks.json";

const WITH_PATHS: &str =
    "skills commands agents hooks workflows outputStyles mcpServers lspServers";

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
/// With them comes a file for which Claude Code refuses the plugin, and why.
pub(super) fn hooks(
    reader: SkillReader<'_>,
    plugin: &Folder,
    by: &Declarers<'_>,
) -> (Vec<Hook>, Option<(Location, Sentence)>) {
    let SkillReader { disk, provenance } = reader;
    if let Some(entry) = by.entry
        && let Some(events) = entry.root.get("hooks").filter(|events| events.is_map())
    {
        return (entry.hooks(Some(events), provenance), None);
    }
    let (mut hooks, mut files, mut refused) = (Vec::new(), IndexSet::from([HOOKS]), None);
    if let Some(manifest) = by.manifest {
        for item in manifest.root.get("hooks").into_iter().flat_map(Node::one_or_many) {
            match item.text().map(|path| path.trim_start_matches("./")) {
                Some(path) if leaves_plugin(path) => {}
                Some(path) => _ = files.insert(path),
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
        if let Err(complaint) = CLAUDE_PLUGIN_HOOKS.check(&document.root) {
            refused.get_or_insert((document.file.location.clone(), complaint));
        }
        hooks.extend(document.hooks(events, provenance));
    }
    (hooks, refused)
}

/// The keys of the manifest under which a path is not there.
pub(super) fn missing(disk: &Disk, plugin: &Folder, by: &Declarers<'_>) -> Vec<&'static str> {
    let is_missing = |path: &&str| {
        let path = path.strip_prefix("./").unwrap_or_default().trim_end_matches('/');
        !path.is_empty()
            && !disk.has(plugin, path)
            && plugin.real_path().is_some_and(|real| !disk.may_be_built(&real.join(path)))
    };
    let keys = WITH_PATHS.split(' ');
    keys.filter(|key| paths(by.manifest, key).iter().any(is_missing)).collect()
}
