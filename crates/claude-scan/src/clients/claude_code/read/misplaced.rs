//! Servers and hooks in places where people put them and Claude Code does not look.

use std::sync::Arc;

use claude_model::{Provenance, Scope};

use super::formats::{MANAGED_SETTINGS, STATE, TOLERANT};
use crate::clients::claude_code::facts::{AccountFiles, Misplaced, is_remote};
use crate::clients::claude_code::hook_entry::STRAY_FILE;
use crate::facts::{Document, Entry, Hook, Loaded};
use crate::read::{Disk, Folder, ProjectDir, entries};

const WRAPPER: &[&str] = &["mcpServers"];

pub(super) fn in_account(
    disk: &Disk,
    folder: &Folder,
    state: &Loaded,
    unused_states: &[Loaded],
    provenance: &Arc<Provenance>,
) -> Vec<(Entry, Misplaced)> {
    let mut search = Search { disk, provenance, found: Vec::new() };
    search.settings(folder);
    for name in ["mcp.json", ".mcp.json", "mcp_servers.json", "claude_desktop_config.json"] {
        search.server_file(&disk.load(folder, name, TOLERANT));
    }
    for unused in unused_states {
        search.unused_state(unused);
    }
    if let Some(document) = state.document() {
        search.add(outside_wrapper_of_state(document, provenance), Misplaced::BesideWrapper);
    }
    search.found
}

pub(super) fn in_project(
    disk: &Disk,
    files: &AccountFiles,
    dir: &ProjectDir,
) -> Vec<(Entry, Misplaced)> {
    let provenance = &files.owner.at(Scope::Project, dir.within());
    let mut search = Search { disk, provenance, found: Vec::new() };
    // A plugin for Cursor, or in the format of Agent Plugins, keeps its servers in that file.
    if ![".cursor-plugin", "plugin.json"].iter().any(|manifest| dir.has(disk, manifest)) {
        search.server_file(&dir.load(disk, "mcp.json", TOLERANT));
    }
    search.plugin_source(dir);
    // In the home, these are an account's files.
    if !dir.is_home && Some(dir.path()) != files.real_folder.as_deref() {
        search.unused_state(&dir.load(disk, ".claude.json", STATE));
        let own = dir.enter(disk, ".claude");
        search.settings(&own);
        for name in ["mcp.json", ".mcp.json"] {
            search.server_file(&disk.load(&own, name, TOLERANT));
        }
    }
    search.found
}

/// The hooks in a file of their own in `folder`, an account's folder or a project's `.claude`.
pub(super) fn hooks(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Hook> {
    let loaded = disk.for_no_client().load(folder, STRAY_FILE, TOLERANT);
    let Some(document) = loaded.valid() else { return Vec::new() };
    let mut hooks = document.hooks(document.root.get("hooks").or(Some(&document.root)), provenance);
    hooks.retain(|hook| hook.entry.node.get("type").is_some());
    hooks
}

/// The servers of a file for servers that stand outside its `mcpServers`.
pub(super) fn outside_wrapper(document: &Document, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let mut found = entries::under_other_keys(document, &[WRAPPER], provenance);
    found.extend(entries::at_top(document, provenance));
    found
}

/// Claude Code keeps caches at the top of a state file, so there a `url` alone proves nothing.
fn outside_wrapper_of_state(document: &Document, provenance: &Arc<Provenance>) -> Vec<Entry> {
    let mut found = entries::at_top(document, provenance);
    found.retain(|entry| entry.node.get("command").is_some() || is_remote(&entry.node));
    found.extend(entries::under_other_keys(document, &[WRAPPER], provenance));
    found
}

struct Search<'a> {
    disk: &'a Disk,
    provenance: &'a Arc<Provenance>,
    found: Vec<(Entry, Misplaced)>,
}

impl Search<'_> {
    fn settings(&mut self, folder: &Folder) {
        for name in ["settings.json", "settings.local.json"] {
            if let Some(document) = self.disk.load(folder, name, MANAGED_SETTINGS).document() {
                let others = entries::under_other_keys(document, &[WRAPPER], self.provenance);
                self.add_with_wrapped(document, others, Misplaced::InSettings);
            }
        }
    }

    fn server_file(&mut self, loaded: &Loaded) {
        if let Some(document) = loaded.document() {
            let others = outside_wrapper(document, self.provenance);
            self.add_with_wrapped(document, others, Misplaced::InFileNotRead);
        }
    }

    fn unused_state(&mut self, loaded: &Loaded) {
        if let Some(document) = loaded.document() {
            let others = outside_wrapper_of_state(document, self.provenance);
            self.add_with_wrapped(document, others, Misplaced::InFileNotRead);
        }
    }

    /// A plugin's own repository has servers that load only once it is installed.
    fn plugin_source(&mut self, dir: &ProjectDir) {
        let disk = &self.disk.for_no_client();
        for name in [
            ".claude-plugin/plugin.json",
            ".claude-plugin/marketplace.json",
            ".codex-plugin/plugin.json",
        ] {
            let Loaded::Valid(document) = dir.load(disk, name, TOLERANT) else { continue };
            for declarer in document.parts_under(&["plugins"]).chain([document.clone()]) {
                for map in declarer.parts_under(&["mcpServers"]) {
                    self.add(map.entries(&map.root, self.provenance), Misplaced::InPluginSource);
                }
            }
        }
    }

    fn add_with_wrapped(&mut self, document: &Document, others: Vec<Entry>, place: Misplaced) {
        if let Some(map) = document.root.at(WRAPPER) {
            self.add(document.entries(map, self.provenance), place);
        }
        self.add(others, place);
    }

    fn add(&mut self, entries: Vec<Entry>, place: Misplaced) {
        self.found.extend(entries.into_iter().map(|entry| (entry, place)));
    }
}
