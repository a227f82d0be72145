//! What Claude Code reads for one working folder.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Label, Location, Scope, Within, say};

use super::formats::{JSON, SETTINGS, SETTINGS_IN_STATE};
use super::keys::{self, Keys};
use super::{agents, misplaced, plugins, skills, state};
use crate::clients::claude_code::facts::{Account, AccountFiles, Misplaced, Project};
use crate::clients::claude_code::hook_entry;
use crate::clients::claude_code::settings::Settings;
use crate::decide::Layer;
use crate::facts::{Items, Layout, Loaded, Step};
use crate::read::{Disk, ProjectDir, Workspace, entries};

pub(crate) fn project(disk: &Disk, account: &Account, at: &Workspace) -> Project {
    let files = &*account.files;
    let key_dir = at.main_checkout.as_ref().or(at.git_root.as_ref()).unwrap_or(&at.here);
    let keys = keys::of(disk, &files.state, at, key_dir);
    let record =
        at.unread_worktree.clone().map_or_else(|| record(files, &keys.used), Loaded::Unread);
    let mut project = Project {
        key: key_dir.location.clone(),
        key_as_spelled: disk.locate(Path::new(&keys.used)),
        location: at.here.location.clone(),
        is_home: at.here.is_home,
        duplicate_records: duplicate_records(disk, files, &keys.used),
        settings: settings(disk, files, at, key_dir, &record),
        record,
        items: Items::default(),
        own_plugin: None,
        unread_servers: None,
        misplaced: misplaced::in_project(disk, files, &at.here),
    };
    for Layer { location, loaded, provenance } in &project.settings {
        if *location == files.state.location {
            disk.note_state(loaded, SETTINGS_IN_STATE, provenance);
        } else {
            disk.note_settings(loaded, provenance);
        }
    }
    add_local_servers(disk, files, &keys, &mut project);
    for dir in &at.dirs {
        add_shared_servers(disk, files, dir, &mut project);
    }
    project.items.agents = agents::in_project(disk, &files.owner, at);
    project.items.hooks = hook_entry::in_settings(&project.settings);
    if !at.here.is_home && at.here.may_have(disk, ".claude/hooks.json") {
        let provenance = files.owner.at(Scope::Project, at.here.within());
        project.items.hooks.extend(misplaced::hooks(
            disk,
            &at.here.enter(disk, ".claude"),
            &provenance,
        ));
    }
    let found = skills::in_project(disk, &files.owner, at);
    project.items.skills = found.skills;
    project.items.plugins =
        plugins::of_project(disk, account, &project, at, key_dir, &found.plugins);
    if at.is_asked_about {
        add_own_plugin(disk, account, &at.here, &mut project);
    }
    project
}

/// A plugin's `.mcp.json` and `skills` are then in the right place, and not misplaced.
fn add_own_plugin(disk: &Disk, account: &Account, dir: &ProjectDir, project: &mut Project) {
    let Some(plugin) = plugins::in_working_folder(disk, &account.files, dir) else { return };
    project.misplaced.retain(|(_, place)| !matches!(place, Misplaced::InPluginSource));
    let skills = dir.path().join("skills");
    project.items.skills.retain(|skill| {
        !matches!(skill.layout, Layout::WrongFolder(_)) || !skill.file.real.starts_with(&skills)
    });
    let settings = Settings::new(&account.files, Some(project));
    let is_loaded = account.items.plugins.iter().chain(&project.items.plugins).any(|other| {
        let is_off = matches!(settings.plugin_switch(&other.id), Ok(Some((false, _))));
        !is_off && other.contents.as_ref().is_some_and(|it| it.path == dir.path())
    });
    if !is_loaded {
        project.own_plugin = Some(plugin);
    }
}

/// The record under `key`, as a file of its own.
fn record(files: &AccountFiles, key: &str) -> Loaded {
    match (files.state.loaded.at(&["projects", key]), files.state.loaded.valid()) {
        (Ok(Some(record)), Some(document)) => {
            Loaded::Valid(document.part_at("projects", Step::Key(key.into()), record))
        }
        (Err(unread), _) => Loaded::Unread(unread),
        _ => Loaded::Absent,
    }
}

/// Weakest first.
fn settings(
    disk: &Disk,
    files: &AccountFiles,
    at: &Workspace,
    key_dir: &Arc<ProjectDir>,
    record: &Loaded,
) -> Vec<Layer> {
    let own = at.here.enter(disk, ".claude");
    let mut found = Vec::new();
    if own.real_path().is_none_or(|real| Some(real) != files.real_folder.as_deref()) {
        found.push((Scope::Project, &at.here, disk.load(&own, "settings.json", SETTINGS)));
    }
    let mut local = disk.load(&own, "settings.local.json", SETTINGS);
    if !Arc::ptr_eq(&at.here, key_dir) {
        found.push((Scope::Local, &at.here, local));
        local = key_dir.load(disk, ".claude/settings.local.json", SETTINGS);
    }
    // Start-up moves the record's approvals into the key's local settings, where that file wins.
    if record.valid().is_some() {
        found.push((Scope::Local, key_dir, record.clone()));
    }
    found.push((Scope::Local, key_dir, local));
    // It stands for the main checkout's local settings.
    if let Some(unread) = &at.unread_worktree {
        found.push((Scope::Local, key_dir, Loaded::Unread(unread.clone())));
    }
    found.retain(|(.., loaded)| loaded.exists());
    let layer = |(scope, dir, loaded): (_, &Arc<ProjectDir>, _)| {
        Layer::new(loaded, &files.owner.at(scope, dir.within()))
    };
    found.into_iter().filter_map(layer).collect()
}

fn add_local_servers(disk: &Disk, files: &AccountFiles, keys: &Keys<'_>, project: &mut Project) {
    let Some(document) = files.state.loaded.document() else { return };
    // Further records keep their key as their origin, since they may repeat a server's name.
    let has_servers = |key: &&str| {
        files.state.loaded.fields_at(&["projects", key, "mcpServers"]).next().is_some()
    };
    let shown_as_project = keys.working.iter().copied().find(has_servers);
    let folder = project.key.clone();
    let servers = |key: &str| {
        let Some(record) = document.root.at(&["projects", key]) else { return Vec::new() };
        let origin = if Some(key) == shown_as_project {
            folder.clone()
        } else {
            disk.locate(Path::new(key))
        };
        let provenance = files.owner.at(Scope::Local, Some(Within::Project(origin)));
        let record = document.part_at("projects", Step::Key(key.into()), record);
        entries::at(disk, &record, &["mcpServers"], &provenance)
    };
    project.items.servers = servers(&keys.used);
    for key in &keys.others {
        let place = if keys.working.contains(key) {
            Misplaced::ForOtherStart
        } else {
            Misplaced::UnderOtherKey
        };
        project.misplaced.extend(servers(key).into_iter().map(|entry| (entry, place)));
    }
}

fn duplicate_records(disk: &Disk, files: &AccountFiles, key: &str) -> Vec<(Location, Vec<Label>)> {
    let keys = state::spellings_of(&files.state, key);
    let mut records = Vec::new();
    if keys.len() > 1 {
        for key in keys {
            let servers = files.state.loaded.fields_at(&["projects", key, "mcpServers"]);
            let names = servers.map(|(name, _)| Label::new(name)).collect();
            records.push((disk.locate(Path::new(&**key)), names));
        }
    }
    records
}

fn add_shared_servers(disk: &Disk, files: &AccountFiles, dir: &ProjectDir, project: &mut Project) {
    let loaded = dir.load(disk, ".mcp.json", JSON);
    if let Err(unread) = loaded.at(&["mcpServers"]) {
        project.unread_servers.get_or_insert(unread);
    }
    let Some(document) = loaded.document() else { return };
    let provenance = files.owner.at(Scope::Project, dir.within());
    disk.note_settings(&loaded, &provenance);
    let beside = misplaced::outside_wrapper(document, &provenance);
    if loaded.valid().is_some()
        && document.root.is_map()
        && document.root.get("mcpServers").is_none()
        && beside.is_empty()
    {
        let reason = say!("It has no `mcpServers`, which Claude Code reports as an error.");
        disk.reject(document, reason);
    }
    project.items.servers.extend(entries::at(disk, document, &["mcpServers"], &provenance));
    // A plugin's `.mcp.json` needs no `mcpServers` around its entries.
    let is_plugins = !beside.is_empty()
        && document.root.get("mcpServers").is_none()
        && (plugins::is_plugin(disk, dir) || dir.has(disk, ".codex-plugin/plugin.json"));
    let place = if is_plugins { Misplaced::InPluginSource } else { Misplaced::BesideWrapper };
    project.misplaced.extend(beside.into_iter().map(|entry| (entry, place)));
}
