//! Claude Desktop's files, in the data folders of all three platforms.

use std::path::PathBuf;

use claude_model::{Client, Label, Location, Scope, Within, say};

use super::facts::{Account, Extension};
use crate::decide::{Plugin, bundled_entry};
use crate::facts::{ClientAccount, Entry, Layout, Loaded, Skill};
use crate::format::Oddity;
use crate::format::json::Keep;
use crate::machine::{Machine, Platform};
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, Format, PluginItems, Reach, entries};

const OWNER: ClientAccount = ClientAccount::of(Client::ClaudeDesktop);
const JSON: Format = Format::json(Client::ClaudeDesktop);
const CONFIG: &str = "claude_desktop_config.json";
/// Claude Desktop refuses a byte-order mark, which Windows PowerShell writes.
const CONFIG_FORMAT: Format = JSON.accepting(&[Oddity::NotUtf8]);

/// Of the user's saved values, only which are set is held.
const SWITCH: Format = JSON.keeping(Keep::Fields(&[
    ("isEnabled", Keep::All),
    ("userConfig", Keep::Each(&Keep::Presence)),
]));

pub(super) fn account(disk: &Disk) -> Account {
    let usual_place = Some(disk.locate(&usual_place(disk.machine())));
    let mut account = Account { usual_place, ..Account::default() };
    let user = OWNER.at(Scope::User, None);
    let local = disk.movable("LOCALAPPDATA", "AppData/Local");
    let packaged = data_folders(disk, &package_folders(disk, &local));
    let mut folders = data_folders(disk, &disk.application_folders());
    folders.push(disk.enter(&local, "Claude-3p"));
    for data in folders.iter().chain(&packaged) {
        account.is_in_use |= data.exists();
        let config = disk.load(data, CONFIG, CONFIG_FORMAT);
        disk.note_settings(&config, &user);
        if let Some(document) = config.document() {
            let servers = entries::at(disk, document, &["mcpServers"], &user);
            match package_copy(disk, data, &packaged) {
                Some(copy) => {
                    account.hidden.extend(servers.into_iter().map(|it| (it, copy.clone())))
                }
                None => account.servers.extend(servers),
            }
            account.misplaced.extend(entries::under_other_keys(
                document,
                &[&["mcpServers"]],
                &user,
            ));
            account.misplaced.extend(entries::at_top(document, &user));
        }
        // That file is the app's own and may hold its login, so it is not opened.
        if disk.reach >= Reach::Leads
            && account.servers.is_empty()
            && disk.has_for_certain(data, "config.json")
        {
            disk.notes().add_lead(say!(
                "Claude Desktop reads servers only from {}, and not from the config.json beside it.",
                disk.locate(&data.join(CONFIG))
            ));
        }
        for folder in disk.subfolders(&disk.enter(data, "Claude Extensions")) {
            account.extensions.extend(extension(disk, data, &folder));
        }
        cowork(disk, &disk.enter(data, "local-agent-mode-sessions"), &mut account);
    }
    account.has_classic_install =
        !account.hidden.is_empty() && disk.has_for_certain(&local, "AnthropicClaude");
    account
}

fn usual_place(machine: &Machine) -> PathBuf {
    let (variable, default) = match machine.platform {
        Platform::Linux => ("XDG_CONFIG_HOME", ".config"),
        Platform::MacOs => ("", "Library/Application Support"),
        Platform::Windows => ("APPDATA", "AppData/Roaming"),
    };
    let data = machine.folder_from(variable).unwrap_or_else(|| machine.home.join(default));
    // Collecting the parts gives them this platform's separator.
    data.join("Claude").join(CONFIG).components().collect()
}

fn data_folders(disk: &Disk, parents: &[Folder]) -> Vec<Folder> {
    parents
        .iter()
        .flat_map(|parent| ["Claude", "Claude-3p"].map(|name| disk.enter(parent, name)))
        .collect()
}

/// Cowork has a folder for each account, and in it one for each organisation.
fn cowork(disk: &Disk, sessions: &Folder, account: &mut Account) {
    let two_below = |folder: &Folder| -> Vec<Folder> {
        let inner: Vec<_> = disk.subfolders(folder).collect();
        inner.iter().flat_map(|folder| disk.subfolders(folder)).collect()
    };
    let reader = SkillReader { disk, provenance: &OWNER.at(Scope::User, None) };
    for folder in two_below(&disk.enter(sessions, "skills-plugin")) {
        for skill in skills::one_level(reader, &skills::open(disk, &folder, "skills")).skills {
            account.skills.push(Skill { layout: Layout::Synced, ..skill });
        }
    }
    for folder in two_below(sessions) {
        let plugins = disk.enter(&folder, "cowork_plugins");
        let installs = disk.load(&plugins, "installed_plugins.json", JSON);
        for (id, records) in installs.fields_at(&["plugins"]) {
            let version = records.one_or_many().iter().find_map(|it| it.text_of("version"));
            let path = records.one_or_many().iter().find_map(|it| it.text_of("installPath"));
            let own = path.map(|path| {
                let folder = || disk.confine(disk.enter(&disk.confine(plugins.clone()), path));
                let provenance = OWNER.at(Scope::Plugin, Some(Within::Plugin(Label::new(id))));
                disk.files_of_plugin(folder, &PluginItems::default(), &provenance)
            });
            let (location, version) = (disk.locate(&plugins.path), version.map(Label::new));
            let plugin = Plugin::new(
                OWNER.at(Scope::Plugin, None),
                location,
                version,
                own.unwrap_or_default(),
            );
            account.plugins.push((id.into(), plugin));
        }
    }
}

/// The MSIX package, which the ordinary Windows installer installs, has a roaming folder of its own.
fn package_folders(disk: &Disk, local: &Folder) -> Vec<Folder> {
    let packages = disk.enter(local, "Packages");
    let names = disk.names(&packages).into_iter().filter(|name| name.starts_with("Claude_"));
    names.map(|name| disk.enter(&packages, name + "/LocalCache/Roaming")).collect()
}

/// The file that the package reads in place of the one in `data`, if that is in `%APPDATA%`.
fn package_copy(disk: &Disk, data: &Folder, packaged: &[Folder]) -> Option<Location> {
    let copy =
        packaged.iter().find(|it| it.name() == data.name() && disk.has_for_certain(it, CONFIG))?;
    let is_roaming = data.path.parent() == Some(&disk.movable("APPDATA", "AppData/Roaming").path);
    is_roaming.then(|| disk.locate(&copy.join(CONFIG)))
}

fn extension(disk: &Disk, data: &Folder, folder: &Folder) -> Option<Extension> {
    let Loaded::Valid(document) = disk.load(folder, "manifest.json", JSON) else { return None };
    let id = folder.name();
    let name = document.root.text_of("name").unwrap_or(&id);
    let provenance = OWNER.at(Scope::Extension, None);
    let entry = bundled_entry(&document, name, &provenance, disk.machine().platform);
    let node = document.root.at(&["server", "mcp_config"]).cloned().unwrap_or_default();
    let as_written = Entry { node, ..entry.clone() };
    let items = PluginItems { entries: vec![&as_written], ..PluginItems::default() };
    Some(Extension {
        files: disk.files_of_plugin(|| disk.confine(folder.clone()), &items, &provenance),
        entry,
        settings: disk.load(data, format!("Claude Extensions Settings/{id}.json"), SWITCH),
        manifest: document.root,
    })
}
