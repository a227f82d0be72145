//! What one plugin's folder holds: its manifest and its servers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Label, Provenance, Scope, Within};
use foldhash::HashSet;

use super::parts;
use super::skills::{self, Declarers, leaves_plugin};
use crate::clients::claude_code::facts::{Contents, ServerOrigin, is_bundle};
use crate::clients::claude_code::read::formats::{JSON, PLUGIN_SERVERS};
use crate::decide::bundled_entry;
use crate::facts::{ClientAccount, Document, Entry, Layout, Loaded, Skill};
use crate::read::skills::SkillReader;
use crate::read::{Disk, Folder, Format, PluginItems, entries};

pub(super) const MANIFEST: &str = ".claude-plugin/plugin.json";

/// What is known of a plugin from outside its folder.
#[derive(Default)]
pub(super) struct Declarations {
    /// Its entry in the marketplace's catalogue.
    pub(super) entry: Option<Document>,
    /// What that entry declared when the plugin was installed.
    pub(super) recorded: Option<Document>,
    /// The folder within which Claude Code follows its links, if that is wider than the plugin.
    pub(super) link_bound: Option<PathBuf>,
    /// Whether a `SKILL.md` at its top is already listed as a plain skill.
    pub(super) is_also_a_skill: bool,
}

pub(super) fn read(
    disk: &Disk,
    owner: &ClientAccount,
    id: &str,
    name: &str,
    folder: &Folder,
    outside: &Declarations,
) -> Contents {
    let provenance = &owner.at(Scope::Plugin, Some(Within::Plugin(Label::new(id))));
    let manifest = disk.load(folder, MANIFEST, JSON);
    let own = manifest.valid().map(|document| document.root.clone()).unwrap_or_default();
    let catalogue_entry = outside.entry.as_ref().map(|it| it.root.clone()).unwrap_or_default();
    let prefix: Arc<str> = own.text_of("name").unwrap_or(name).into();

    let declarers = Declarers {
        manifest: manifest.valid(),
        entry: outside.recorded.as_ref().or(outside.entry.as_ref()),
        is_marketplace_root: matches!(catalogue_entry.text_of("source"), Some("./" | ".")),
        is_also_a_skill: outside.is_also_a_skill,
    };
    let mut skills = skills::read(SkillReader { disk, provenance }, folder, &declarers);
    let bound = outside.link_bound.as_deref().or(folder.real_path()).unwrap_or(Path::new(""));
    for skill in &mut skills {
        skill.prefix = Some(prefix.clone());
        let real = &skill.file.real;
        if skill.layout == Layout::Usual && !real.as_os_str().is_empty() && !real.starts_with(bound)
        {
            skill.layout = Layout::LeavesPlugin;
        }
    }
    let (hooks, refused_hooks) = parts::hooks(SkillReader { disk, provenance }, folder, &declarers);
    let agents = parts::agents(SkillReader { disk, provenance }, folder, &declarers);
    let servers = servers(disk, folder, &manifest, outside, provenance);
    let entries = servers.iter().map(|(entry, _)| entry).chain(hooks.iter().map(|it| &it.entry));
    let items = PluginItems { skills: &skills, agents: &agents, entries: entries.collect() };
    // The plugins of a marketplace that is a folder may share files in it through links.
    let bounded = || match outside.link_bound {
        Some(_) => folder.clone(),
        None => disk.confine(folder.clone()),
    };
    let files = disk.files_of_plugin(bounded, &items, provenance);
    // A workflow is code, so it stays among the plugin's files.
    let workflows = skills::workflows(SkillReader { disk, provenance }, folder, &declarers);
    skills.extend(workflows.into_iter().map(|it| Skill { prefix: Some(prefix.clone()), ..it }));
    Contents {
        path: folder.path.clone(),
        files,
        missing: parts::missing(disk, folder, &declarers),
        refused_hooks,
        hooks,
        agents,
        servers,
        declared: if manifest.exists() { own } else { catalogue_entry.clone() },
        prefix,
        manifest,
        catalogue_entry,
        skills,
    }
}

/// `.mcp.json`, then what the manifest adds, or without one the marketplace's entry.
fn servers(
    disk: &Disk,
    folder: &Folder,
    manifest: &Loaded,
    outside: &Declarations,
    provenance: &Arc<Provenance>,
) -> Vec<(Entry, ServerOrigin)> {
    let from_file = |path: &str| {
        let loaded = disk.load(folder, path, PLUGIN_SERVERS);
        let entries = loaded.document().map(|it| entries::wrapped_or_bare(disk, it, provenance));
        entries.into_iter().flatten().map(|entry| (entry, ServerOrigin::File))
    };
    let mut servers: Vec<_> = from_file(".mcp.json").collect();
    let declarer = match manifest {
        Loaded::Absent => outside.recorded.as_ref().or(outside.entry.as_ref()),
        loaded => loaded.document(),
    };
    let Some(declarer) = declarer else { return servers };

    let mut declared = Vec::new();
    for item in declarer.parts_under(&["mcpServers"]) {
        match item.root.text() {
            Some(path) if path.contains("://") || leaves_plugin(path) => {}
            Some(path) if is_bundle(path) => {
                declared.extend(from_bundle(disk, folder, path, provenance));
            }
            Some(path) if path.ends_with(".json") => declared.extend(from_file(path)),
            _ => {
                for entry in item.entries(&item.root, provenance) {
                    declared.push((entry, ServerOrigin::Inline(declarer.clone())));
                }
            }
        }
    }
    // A server that was recorded at the install counts only while the entry still lists it.
    if !manifest.exists() {
        let listed = outside.entry.as_ref().and_then(|entry| entry.root.get("mcpServers"));
        declared.retain(|(entry, _)| {
            listed.is_some_and(|listed| !listed.is_map() || listed.get(&entry.name).is_some())
        });
    }
    servers.extend(declared);

    // A manifest often names `.mcp.json` itself. The last mention counts.
    let mut seen = HashSet::default();
    servers.reverse();
    servers.retain(|(entry, _)| seen.insert((entry.file.location.clone(), entry.name.clone())));
    servers.reverse();
    servers
}

fn from_bundle(
    disk: &Disk,
    folder: &Folder,
    path: &str,
    provenance: &Arc<Provenance>,
) -> Option<(Entry, ServerOrigin)> {
    let loaded = disk.load(folder, path, Format::bundle(Client::ClaudeCode));
    let document = loaded.valid()?;
    let manifest = &document.root;
    let name = manifest.text_of("name").unwrap_or_default();
    let entry = bundled_entry(document, name, provenance, disk.machine().platform);
    Some((entry, ServerOrigin::Bundle(manifest.get("user_config").cloned().unwrap_or_default())))
}
