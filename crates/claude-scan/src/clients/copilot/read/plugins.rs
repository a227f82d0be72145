//! Plugins: those that `config.json` records, and those of a marketplace that is a folder.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Client, Provenance};
use foldhash::HashSet;

use crate::clients::copilot::facts::id_of;
use crate::decide::Layers;
use crate::facts::{Entry, Loaded, PluginFolder, Skill, Unread};
use crate::format::Node;
use crate::read::skills::{self, Search, SkillReader};
use crate::read::{Disk, Folder, Format, ProjectDir, entries};

const JSON: Format = Format::json(Client::Copilot);

/// Where a plugin has its `plugin.json`, and a marketplace its `marketplace.json`.
const MANIFEST_FOLDERS: [&str; 4] = [".plugin", "", ".github/plugin", ".claude-plugin"];

pub(super) fn of_user(
    disk: &Disk,
    state: &Loaded,
    settings: &Layers<'_>,
) -> Vec<Arc<PluginFolder>> {
    let mut plugins = Vec::new();
    for record in state.valid().into_iter().flat_map(|it| it.root.items_of("installedPlugins")) {
        let (Some(id), Some(path)) = (id_of(record), record.text_of("cache_path")) else {
            continue;
        };
        plugins.push(read(disk, &id, &disk.root(&disk.machine().expand_home(Path::new(path)))));
    }
    plugins.extend(in_marketplaces(disk, &plugins, settings, None));
    plugins
}

pub(super) fn skills_in(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    skills::search(reader, folder, Search::NotHiddenNorInSkills)
}

/// Only the files directly in the folder count.
pub(super) fn commands_in(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    let mut commands = skills::commands(reader, folder);
    commands.retain(|command| !command.path_name.contains(':'));
    commands
}

/// The plugins that `enabledPlugins` switches on, apart from those that are `known`.
pub(super) fn in_marketplaces(
    disk: &Disk,
    known: &[Arc<PluginFolder>],
    settings: &Layers<'_>,
    root: Option<&ProjectDir>,
) -> Vec<Arc<PluginFolder>> {
    let mut seen: HashSet<&str> = known.iter().map(|plugin| &*plugin.id).collect();
    let mut plugins = Vec::new();
    for (id, is_on) in settings.iter().flat_map(|it| it.loaded.fields_at(&["enabledPlugins"])) {
        if is_on.flag() == Some(true) && seen.insert(id) {
            let folder = in_marketplace(disk, id, settings, root);
            plugins.push(read(disk, id, &folder.unwrap_or_else(|| Folder::absent(id.into()))));
        }
    }
    plugins
}

fn in_marketplace(
    disk: &Disk,
    id: &str,
    settings: &Layers<'_>,
    root: Option<&ProjectDir>,
) -> Option<Folder> {
    let (name, marketplace) = id.rsplit_once('@')?;
    let (source, layer) =
        settings.strongest(&["extraKnownMarketplaces", marketplace, "source"]).ok()??;
    let path = Path::new(
        source.text_of("path").filter(|_| source.text_of("source") == Some("directory"))?,
    );
    let folder = match root {
        // A project must not choose a root.
        Some(root) if layer.is_in_project() => disk.enter(&root.folder, path),
        _ => disk.root(Some(path).filter(|path| path.is_absolute())?),
    };
    let catalogue = manifest(disk, &folder, "marketplace.json");
    if let Loaded::Unread(unread) = catalogue {
        return Some(Folder::not_read(folder.path, unread));
    }
    let catalogue = &catalogue.valid()?.root;
    let listed =
        catalogue.items_of("plugins").iter().find(|it| it.text_of("name") == Some(name))?;
    let base = catalogue.at(&["metadata", "pluginRoot"]).and_then(Node::text).unwrap_or_default();
    Some(disk.enter(&folder, Path::new(base).join(listed.text_of("source")?)))
}

fn manifest(disk: &Disk, folder: &Folder, name: &str) -> Loaded {
    let mut found =
        MANIFEST_FOLDERS.iter().map(|it| disk.load(folder, Path::new(it).join(name), JSON));
    found.find(Loaded::exists).unwrap_or_default()
}

/// A plugin loads without a manifest, or with a broken one.
fn read(disk: &Disk, id: &str, folder: &Folder) -> Arc<PluginFolder> {
    let manifest = manifest(disk, folder, "plugin.json");
    let (mut plugin, provenance) = disk.plugin_folder(Client::Copilot, id, folder, manifest);
    match servers(disk, folder, &plugin.manifest, &provenance) {
        Ok(servers) => plugin.servers = servers,
        Err(unread) => plugin.unread_servers = Some(unread),
    }
    let reader = SkillReader { disk, provenance: &provenance };
    for (key, find) in
        [("skills", skills_in as fn(SkillReader<'_>, &Folder) -> _), ("commands", commands_in)]
    {
        // The manifest's paths replace the folder of that name.
        let paths =
            plugin.manifest.at(&[key]).ok().flatten().cloned().unwrap_or(Node::Text(key.into()));
        for path in paths.one_or_many().iter().filter_map(Node::text) {
            plugin.skills.extend(find(reader, &reader.enter(folder, path)));
        }
    }
    Arc::new(disk.with_files(plugin, folder, &provenance))
}

/// The first place that has any: the usual files, and then what the manifest holds or names.
fn servers(
    disk: &Disk,
    folder: &Folder,
    manifest: &Loaded,
    provenance: &Arc<Provenance>,
) -> Result<Vec<Entry>, Unread> {
    let fields = manifest.valid().map_or(&Node::Null, |document| &document.root);
    let is_agent_plugin =
        fields.text_of("$schema").is_some_and(|it| it.contains("agent-plugins.org"));
    let mut paths =
        if is_agent_plugin { vec!["mcp.json"] } else { vec![".mcp.json", ".github/mcp.json"] };
    paths.extend(fields.text_of("mcpServers"));
    let file = paths.into_iter().map(|path| disk.load(folder, path, JSON)).find(Loaded::exists);
    file.as_ref().map_or(Ok(()), Loaded::was_read)?;
    Ok(match (file.as_ref().map(Loaded::document), manifest.valid(), fields.get("mcpServers")) {
        (Some(Some(document)), ..) => entries::wrapped_or_bare(disk, document, provenance),
        (None, Some(manifest), Some(map)) => manifest.entries(map, provenance),
        _ => Vec::new(),
    })
}
