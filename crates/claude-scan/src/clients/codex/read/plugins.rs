//! Codex's copies of plugins, in `plugins/cache/<marketplace>/<plugin>/<version>`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use claude_model::{Client, Label, Provenance, Scope, Within};

use super::hooks;
use super::products::apply_policies;
use crate::clients::codex::facts::{AccountFiles, Contents, Plugin, is_portable, paths};
use crate::facts::{Entry, Loaded, OwnedFiles, Skill, Unread};
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, Format, PluginItems, ProjectDir, entries};

const JSON: Format = Format::json(Client::Codex);

/// The first that exists counts, unless there is a portable `plugin.json` at the top.
pub(super) const MANIFESTS: [&str; 3] =
    [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];

/// A marketplace's list of plugins. The first that exists counts.
const CATALOGUES: [&str; 2] =
    [".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json"];

/// Where an install puts the skills that it makes of a plugin's commands.
const MIGRATED_COMMANDS: &str = ".codex-plugin/migrated-command-skills";

/// The ids of the plugins in the cache of the account's `folder`.
pub(super) fn cached(disk: &Disk, folder: &Folder) -> Result<BTreeSet<String>, Unread> {
    let cache = open_cache(disk, folder);
    let mut ids = BTreeSet::new();
    for marketplace in disk.list(&cache)? {
        let plugins = disk.enter(&cache, &marketplace);
        ids.extend(disk.list_folders(&plugins)?.map(|it| format!("{}@{marketplace}", it.name())));
    }
    Ok(ids)
}

/// The ids of the plugins that the configured marketplaces have.
pub(super) fn offered(disk: &Disk, files: &AccountFiles, account: &Folder) -> Vec<String> {
    let mut ids = Vec::new();
    for (name, marketplace) in files.layers().flat_map(|it| it.loaded.fields_at(&["marketplaces"]))
    {
        let folder = match (marketplace.text_of("source_type"), marketplace.text_of("source")) {
            (Some("local"), Some(path)) if Path::new(path).is_absolute() => {
                disk.named(Path::new(path))
            }
            _ => disk.enter(&disk.confine(disk.enter(account, ".tmp/marketplaces")), name),
        };
        let mut catalogues = CATALOGUES.iter().map(|path| disk.load(&folder, path, JSON));
        let catalogue = catalogues.find(Loaded::exists).unwrap_or_default();
        let plugins = catalogue.valid().map_or(&[][..], |it| it.root.items_of("plugins"));
        let plugins = plugins.iter().filter_map(|plugin| plugin.text_of("name"));
        ids.extend(plugins.map(|plugin| format!("{plugin}@{name}")));
    }
    ids
}

pub(super) fn read(disk: &Disk, files: &AccountFiles, id: &str) -> Plugin {
    let copy = cached_copy(disk, files, id);
    let mut plugin = Plugin {
        id: id.into(),
        location: disk.locate(&files.folder.path.join("plugins")),
        version: copy.clone().map(|copy| copy.map(|folder| Label::new(&folder.name()))),
        contents: None,
    };
    if let Ok(Some(folder)) = &copy {
        plugin.contents = Some(contents(disk, files, id, folder));
    }
    plugin
}

/// The plugin that `dir` is, if it has Codex's own manifest.
pub(super) fn in_working_folder(
    disk: &Disk,
    files: &AccountFiles,
    dir: &ProjectDir,
) -> Option<Plugin> {
    if !dir.has(disk, ".codex-plugin/plugin.json") {
        return None;
    }
    let id = name(disk, &dir.folder).unwrap_or_else(|| dir.folder.name());
    Some(offered_in(disk, files, id, &dir.folder))
}

/// The plugin in `folder`, which is not installed.
pub(crate) fn offered_in(
    disk: &Disk,
    files: &AccountFiles,
    id: Arc<str>,
    folder: &Folder,
) -> Plugin {
    let contents = contents(disk, files, &id, folder);
    let version =
        contents.manifest.valid().and_then(|it| it.root.text_of("version")).map(Label::new);
    let location = disk.locate(&folder.path);
    Plugin { id, location, version: Ok(version), contents: Some(contents) }
}

fn contents(disk: &Disk, files: &AccountFiles, id: &str, folder: &Folder) -> Arc<Contents> {
    let within = Within::Plugin(Label::new(id));
    let provenance = files.folder.client_account().at(Scope::Plugin, Some(within));
    let reader = SkillReader { disk, provenance: &provenance };
    let mut contents = portable(reader, folder).unwrap_or_else(|| usual(reader, folder));
    apply_policies(reader, folder, &mut contents.skills);
    for skill in &mut contents.skills {
        skill.prefix = Some(contents.prefix.clone());
    }
    contents.hooks = hooks::in_plugin(disk, folder, id, &contents, &provenance);
    let hooks = contents.hooks.iter().flat_map(|file| &file.hooks).map(|hook| &hook.entry);
    let entries = contents.servers.iter().chain(hooks).collect();
    let items = PluginItems { skills: &contents.skills, agents: &[], entries };
    contents.files = disk.files_of_plugin(|| disk.confine(folder.clone()), &items, &provenance);
    Arc::new(contents)
}

fn usual(reader: SkillReader<'_>, folder: &Folder) -> Contents {
    let manifest = manifest(reader.disk, folder);
    let (servers, server_file) = servers(reader.disk, folder, &manifest, reader.provenance);
    Contents {
        path: folder.path.clone(),
        prefix: name_in(&manifest, folder).unwrap_or_else(|| folder.name()),
        servers,
        server_file,
        is_portable: false,
        skills: skills(reader, folder, &manifest),
        hooks: Vec::new(),
        files: OwnedFiles::default(),
        manifest,
    }
}

/// The layout of Agent Plugins: `plugin.json`, `mcp.json`, and one level of `skills`.
fn portable(reader: SkillReader<'_>, folder: &Folder) -> Option<Contents> {
    let disk = reader.disk;
    let manifest = disk.load(folder, "plugin.json", JSON);
    if manifest.was_read().is_ok() && !is_portable(&manifest.valid()?.root) {
        return None;
    }
    let file = disk.load(folder, "mcp.json", JSON);
    let servers =
        file.document().map(|it| entries::at(disk, it, &["mcpServers"], reader.provenance));
    Some(Contents {
        path: folder.path.clone(),
        prefix: name_in(&manifest, folder).unwrap_or_else(|| folder.name()),
        servers: servers.unwrap_or_default(),
        server_file: file,
        is_portable: true,
        skills: skills::one_level(reader, &reader.enter(folder, "skills")).skills,
        hooks: Vec::new(),
        files: OwnedFiles::default(),
        manifest,
    })
}

/// What the names of the skills in `folder` start with, if it is a plugin.
pub(super) fn name(disk: &Disk, folder: &Folder) -> Option<Arc<str>> {
    name_in(&manifest(disk, folder), folder)
}

fn name_in(manifest: &Loaded, folder: &Folder) -> Option<Arc<str>> {
    let name = manifest.valid()?.root.text_of("name").filter(|name| !name.is_empty());
    Some(name.map_or_else(|| folder.name(), Arc::from))
}

fn open_cache(disk: &Disk, account: &Folder) -> Folder {
    disk.enter(&disk.confine(disk.enter(account, "plugins")), "cache")
}

/// The version named `local`, or else the highest.
fn cached_copy(disk: &Disk, files: &AccountFiles, id: &str) -> Result<Option<Folder>, Unread> {
    let is_cached = files.cached.as_ref().map_err(Unread::clone)?.contains(id);
    let Some((name, marketplace)) = id.rsplit_once('@').filter(|_| is_cached) else {
        return Ok(None);
    };
    let cache = open_cache(disk, &disk.account(&files.folder));
    let versions = disk.enter(&cache, format!("{marketplace}/{name}"));
    Ok(disk.list_folders(&versions)?.max_by_key(|folder| {
        let name = folder.name();
        (&*name == "local", semver::Version::parse(&name).ok(), name)
    }))
}

fn manifest(disk: &Disk, folder: &Folder) -> Loaded {
    let mut found = MANIFESTS.iter().map(|path| disk.load(folder, path, JSON));
    found.find(Loaded::exists).unwrap_or_default()
}

/// The manifest's servers replace `.mcp.json`.
fn servers(
    disk: &Disk,
    folder: &Folder,
    manifest: &Loaded,
    provenance: &Arc<Provenance>,
) -> (Vec<Entry>, Loaded) {
    if let Some(document) = manifest.valid()
        && let Some(map) = document.root.get("mcpServers").filter(|value| value.is_map())
    {
        return (document.entries(map, provenance), Loaded::Absent);
    }
    let path = paths(manifest, &["mcpServers"]).pop().unwrap_or(".mcp.json");
    let file = disk.load(folder, path, JSON);
    let servers = file.document().map(|it| entries::wrapped_or_bare(disk, it, provenance));
    (servers.unwrap_or_default(), file)
}

/// The manifest's paths replace `skills/`.
fn skills(reader: SkillReader<'_>, folder: &Folder, manifest: &Loaded) -> Vec<Skill> {
    let mut paths = paths(manifest, &["skills"]);
    if paths.is_empty() {
        paths.push("skills");
    }
    paths.push(MIGRATED_COMMANDS);
    let in_folder = |path| skills::tree(reader, &reader.enter(folder, path), |_, _| None);
    paths.into_iter().flat_map(in_folder).collect()
}
