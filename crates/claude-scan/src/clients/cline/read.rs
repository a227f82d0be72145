//! Cline's files, for the user and for a working folder.

use std::sync::Arc;

use claude_model::{Client, Scope, say};

use super::facts::{Account, AccountFiles, Project};
use crate::clients::user_folders;
use crate::decide::Configs;
use crate::facts::{ClientAccount, Items, Places, PluginFolder};
use crate::read::skills::{self, SkillReader, top_and_one_level};
use crate::read::{Disk, Folder, Format, Workspace, entries};

pub(crate) const PLACES: Places = Places {
    skills: &[".cline/skills", ".agents/skills"],
    project_skills: &[".clinerules/skills", ".cline/skills", ".agents/skills", ".claude/skills"],
    project_marks: &[".cline", ".clinerules"],
    in_project: &[".cline", ".clinerules", ".clineignore"],
    instructions: &[],
    in_account: &["plugins"],
    // A repository of dotfiles has the user's folder under this name.
    left_out: &[".cline/data", ".cline/tasks", ".cline/worktrees"],
    left_out_keys: &["disabledAgentPlugins"],
};

const JSON: Format = Format::strict_json(Client::Cline);
const SERVERS: &[&[&str]] = &[&["mcpServers"]];
const SERVERS_FILE: &str = "settings/cline_mcp_settings.json";
const OLD_EXTENSION: &str = "Code/User/globalStorage/saoudrizwan.claude-dev";

const PLUGIN_SERVERS: Format = JSON.checked_by(|root| {
    const SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json";
    let has_others = root.fields().any(|(key, _)| key != "$schema" && key != "mcpServers");
    if has_others || root.text_of("$schema") != Some(SCHEMA) {
        return Err(say!(
            "Cline needs `\"$schema\": \"{}\"` and `mcpServers` in it, and nothing else.",
            SCHEMA
        ));
    }
    Ok(())
});

pub(super) fn account(disk: &Disk, assume_in_use: bool) -> Account {
    let user = ClientAccount::of(Client::Cline).at(Scope::User, None);
    let folder = user_folders::CLINE.open(disk);
    let data = match disk.machine().folder_from("CLINE_DATA_DIR") {
        Some(path) => disk.named(&path),
        None => disk.enter(&folder, "data"),
    };
    let (mut configs, mut old) = (Configs::default(), Configs::default());
    let servers = disk.load_movable("CLINE_MCP_SETTINGS_PATH", (&data, SERVERS_FILE), JSON);
    let mut is_in_use =
        assume_in_use || folder.real_path().is_some() || servers.document().is_some();
    disk.add_config(&mut configs, servers, SERVERS, &user);
    for base in disk.application_folders() {
        let extension = disk.enter(&base, OLD_EXTENSION);
        is_in_use |= extension.real_path().is_some();
        disk.add_config(&mut old, disk.load(&extension, SERVERS_FILE, JSON), SERVERS, &user);
    }
    configs.misplaced.append(&mut old.misplaced);

    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    if is_in_use {
        let reader = SkillReader { disk, provenance: &user };
        for (base, path) in [(&folder, "skills"), (&disk.home(), ".agents/skills")] {
            items.skills.extend(top_and_one_level(reader, &skills::open(disk, base, path)));
        }
        let plugins = disk.in_home(".agents/plugins");
        items.plugins.extend(disk.subfolders(&plugins).filter_map(|it| plugin(disk, &it)));
    }
    let settings = (&data, "settings/global-settings.json");
    let files = AccountFiles {
        is_in_use,
        folder: disk.locate(&folder.path),
        settings: disk.load_movable("CLINE_GLOBAL_SETTINGS_PATH", settings, JSON),
    };
    disk.note_settings(&files.settings, &user);
    disk.note_folder(&folder, &user);
    Account {
        files: Arc::new(files),
        items,
        misplaced: configs.misplaced,
        of_old_extension: old.servers,
    }
}

/// Only the repository's root counts, or else the working folder.
pub(super) fn project(disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
    let dir = at.git_root.as_ref().unwrap_or(&at.here);
    if !account.files.is_in_use && !dir.is_marked(disk, &PLACES) {
        return None;
    }
    let mut items = Items::default();
    for path in PLACES.project_skills {
        items.skills.extend(skills::in_project(
            disk,
            Client::Cline,
            (dir, path),
            top_and_one_level,
        ));
    }
    Some(Project { items })
}

/// A folder without a `plugin.json` is no plugin.
fn plugin(disk: &Disk, folder: &Folder) -> Option<Arc<PluginFolder>> {
    let manifest = Some(disk.load(folder, "plugin.json", JSON)).filter(|it| it.exists())?;
    let name = manifest.document().and_then(|document| document.root.text_of("name"));
    let name = name.map_or_else(|| folder.name(), Arc::from);
    let (mut plugin, provenance) = disk.plugin_folder(Client::Cline, &name, folder, manifest);
    if let Some(document) = disk.load(folder, "mcp.json", PLUGIN_SERVERS).document() {
        plugin.servers = entries::at(disk, document, &["mcpServers"], &provenance);
    }
    let reader = SkillReader { disk, provenance: &provenance };
    plugin.skills = skills::one_level(reader, &skills::open(disk, folder, "skills")).skills;
    Some(Arc::new(disk.with_files(plugin, folder, &provenance)))
}
