//! Gemini CLI's files, for the user and for a working folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Holds, Scope, SkipCode, Skipped, say};
use foldhash::HashMap;

use super::facts::{Account, AccountFiles, Project, TrustRule};
use super::rules::validate_trust_file;
use crate::decide::{AccountLayers, Configs, schema};
use crate::facts::{ClientAccount, Items, Loaded, Places, PluginFolder};
use crate::format::{Node, Oddity};
use crate::read::skills::{self, SkillReader, top_and_one_level};
use crate::read::{Disk, Folder, Format, Workspace, entries};

pub(crate) const PLACES: Places = Places {
    skills: &[".gemini/skills", ".agents/skills"],
    project_skills: &[".gemini/skills", ".agents/skills"],
    // Gemini Code Assist keeps the settings for its reviews in `.gemini` too.
    project_marks: &[
        ".gemini/settings.json",
        ".gemini/skills",
        ".gemini/commands",
        ".gemini/agents",
    ],
    in_project: &[".gemini", ".geminiignore", "gemini-extension.json"],
    instructions: &["GEMINI.md"],
    in_account: &["GEMINI.md", "system.md"],
    // A repository of dotfiles has the user's folder under this name.
    left_out: &[".gemini/history", ".gemini/tmp", ".gemini/antigravity/conversations"],
    left_out_keys: &["skills.disabled", "*.hasSeen*"],
};

const OWNER: ClientAccount = ClientAccount::of(Client::Gemini);
const SERVERS: &[&[&str]] = &[&["mcpServers"]];
const SYSTEM: [&str; 3] =
    ["/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli"];

const JSON: Format = Format::strict_json(Client::Gemini);
const SETTINGS: Format = JSON.accepting(&[Oddity::NotUtf8, Oddity::Comments]).checked_by(|root| {
    schema::require(root.is_map(), "It is empty. Write `{}` into it, or remove it.")
});
const TRUST: Format = SETTINGS.checked_by(validate_trust_file);

pub(super) fn account(disk: &Disk, assume_in_use: bool) -> Account {
    let home = disk.movable("GEMINI_CLI_HOME", "");
    let folder = disk.enter(&home, ".gemini");
    let (user, admin) = (OWNER.at(Scope::User, None), OWNER.at(Scope::Managed, None));
    let [defaults, overrides] = system_files(disk);
    let is_in_use =
        assume_in_use || is_own_folder(disk, &folder) || defaults.exists() || overrides.exists();

    let mut configs = Configs::default();
    disk.add_config(&mut configs, defaults, SERVERS, &admin);
    disk.add_config(&mut configs, disk.load(&folder, "settings.json", SETTINGS), SERVERS, &user);
    let below = std::mem::take(&mut configs.layers);
    disk.add_config(&mut configs, overrides, SERVERS, &admin);

    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    if is_in_use {
        let reader = SkillReader { disk, provenance: &user };
        check_subagents(reader, &folder);
        for path in PLACES.skills {
            items.skills.extend(top_and_one_level(reader, &skills::open(disk, &home, path)));
        }
    }
    let extensions = disk.enter(&folder, "extensions");
    let mut from_git = Vec::new();
    for installed in disk.subfolders(&extensions) {
        let record = disk.load(&installed, ".gemini-extension-install.json", JSON);
        let was_read = record.was_read();
        let record = record.valid().map_or(&Node::Null, |document| &document.root);
        let mut extension = match (record.text_of("type"), record.text_of("source")) {
            (Some("link"), Some(source)) => extension(disk, &disk.root(&installed.join(source))),
            _ => extension(disk, &installed),
        };
        if let Err(unread) = was_read {
            extension.manifest = Loaded::Unread(unread);
        }
        if matches!(record.text_of("type"), Some("git" | "github-release")) {
            from_git.push(extension.id.clone());
        }
        items.plugins.push(Arc::new(extension));
    }

    let trust_file = disk.load_movable(
        "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
        (&folder, "trustedFolders.json"),
        TRUST,
    );
    disk.note_settings(&trust_file, &user);
    disk.note_folder(&folder, &user);
    let files = AccountFiles {
        is_in_use,
        folder: disk.locate(&folder.path),
        settings: AccountLayers { below, above: configs.layers },
        server_switches: disk.load(&folder, "mcp-server-enablement.json", JSON),
        extension_switches: disk.load(&extensions, "extension-enablement.json", JSON),
        extension_clash: extension_clash(disk, &items.plugins),
        from_git,
        trust_rules: trust_rules(disk, &trust_file),
        trust_file,
    };
    Account { files: Arc::new(files), items, misplaced: configs.misplaced }
}

/// Only the working folder counts, not its parents.
pub(super) fn project(disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
    let (files, dir) = (&account.files, &*at.here);
    if !files.is_in_use && !dir.is_marked(disk, &PLACES) {
        return None;
    }
    let (mut configs, mut skills) = (Configs::default(), Vec::new());
    if dir.may_have(disk, ".gemini") && disk.locate(&dir.folder.join(".gemini")) != files.folder {
        let settings = dir.load(disk, ".gemini/settings.json", SETTINGS);
        let provenance = &OWNER.at(Scope::Project, dir.within());
        disk.add_config(&mut configs, settings, SERVERS, provenance);
        check_subagents(SkillReader { disk, provenance }, &dir.enter(disk, ".gemini"));
    }
    for path in PLACES.project_skills {
        skills.extend(skills::in_project(disk, Client::Gemini, (dir, path), top_and_one_level));
    }
    Some(Project {
        path: dir.path().into(),
        location: dir.location.clone(),
        settings: configs.layers,
        items: Items::new(configs.servers, skills, Vec::new()),
        misplaced: configs.misplaced,
    })
}

/// Whether `~/.gemini` exists for Gemini CLI, and not only for Antigravity, which also uses it.
fn is_own_folder(disk: &Disk, folder: &Folder) -> bool {
    let own = ["settings.json", "trustedFolders.json", "extensions", "skills"];
    folder.real_path().is_some()
        && (!["antigravity", "config"].iter().any(|name| disk.has(folder, name))
            || own.iter().any(|name| disk.has(folder, name)))
}

/// The administrator's defaults and overrides. The first follows the second when that is moved.
fn system_files(disk: &Disk) -> [Loaded; 2] {
    let machine = disk.machine();
    let overrides = machine.folder_from("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let beside = overrides.as_ref().map(|path| path.with_file_name("system-defaults.json"));
    let defaults = machine.folder_from("GEMINI_CLI_SYSTEM_DEFAULTS_PATH").or(beside);
    let system = disk.root(&machine.system_path(SYSTEM));
    [(defaults, "system-defaults.json"), (overrides, "settings.json")].map(|(moved, name)| {
        moved.map_or_else(|| disk.load(&system, name, SETTINGS), |it| moved_system_file(disk, &it))
    })
}

fn moved_system_file(disk: &Disk, path: &Path) -> Loaded {
    let loaded = disk.load_named(path, SETTINGS);
    if loaded.exists() && path.parent().is_some_and(|parent| disk.is_open_to_others(parent)) {
        let reason = say!(
            "Gemini CLI passes it over: someone other than root can write to a folder above it."
        );
        disk.skip(disk.locate(path), SkipCode::Invalid, reason);
        return Loaded::Absent;
    }
    loaded
}

fn extension(disk: &Disk, folder: &Folder) -> PluginFolder {
    let manifest = disk.load(folder, "gemini-extension.json", JSON);
    let name = manifest.document().and_then(|document| document.root.text_of("name"));
    let name = name.map_or_else(|| folder.name(), Arc::from);
    let (mut extension, provenance) = disk.plugin_folder(Client::Gemini, &name, folder, manifest);
    if let Some(document) = extension.manifest.document() {
        extension.servers = entries::at(disk, document, &["mcpServers"], &provenance);
    }
    let reader = SkillReader { disk, provenance: &provenance };
    check_subagents(reader, folder);
    extension.skills = top_and_one_level(reader, &skills::open(disk, folder, "skills"));
    disk.with_files(extension, folder, &provenance)
}

/// Notes each file directly in the `agents` of `folder` that has no frontmatter. Gemini CLI refuses
/// that file with an error, and passes over one whose name starts with `_`.
fn check_subagents(reader: SkillReader<'_>, folder: &Folder) {
    let (disk, quiet) = (reader.disk.looking_for(Holds::Subagents), &reader.disk.for_no_client());
    let agents = skills::open(quiet, folder, "agents");
    for found in skills::markdown_files(SkillReader { disk: quiet, ..reader }, &agents) {
        let is_read = !found.path_name.starts_with('_') && !found.path_name.contains(':');
        if is_read && found.file.block.is_none() && found.file.unread.is_none() {
            let reason = say!(
                "Gemini CLI refuses this subagent, which has no frontmatter. Start it with a `name` and a `description` between lines of `---`, or put `_` before the file's name."
            );
            disk.skip(found.location, SkipCode::Invalid, reason);
        }
    }
}

fn extension_clash(disk: &Disk, extensions: &[Arc<PluginFolder>]) -> Option<Arc<Skipped>> {
    let mut first_of_name = HashMap::default();
    for extension in extensions {
        if let Some(manifest) = extension.manifest.valid()
            && ["name", "version"].iter().all(|key| manifest.root.get(key).is_some())
            && let Some(first) = first_of_name.insert(&extension.id, &extension.location)
        {
            return Some(
                disk.reject(manifest, say!("The extension in {} has the same name.", first)),
            );
        }
    }
    None
}

fn trust_rules(disk: &Disk, file: &Loaded) -> Vec<TrustRule> {
    let mut rules = Vec::new();
    for (written, level) in file.fields_at(&[]) {
        let mut folder = PathBuf::from(written);
        if level.text() == Some("TRUST_PARENT") {
            folder.pop();
        }
        rules.push(TrustRule {
            folder: disk.real_folder(&folder).unwrap_or(folder),
            length: written.len(),
            is_trusted: matches!(level.text(), Some("TRUST_FOLDER" | "TRUST_PARENT")),
        });
    }
    rules
}
