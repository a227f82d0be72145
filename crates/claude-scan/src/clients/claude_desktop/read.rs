//! Claude Desktop's files, in the data folders of all three platforms.

use std::path::PathBuf;

use claude_model::{Client, Scope};

use super::facts::{Account, Extension};
use crate::decide::bundled_entry;
use crate::facts::{ClientAccount, Loaded};
use crate::format::json::Keep;
use crate::machine::{Machine, Platform};
use crate::read::{Disk, Folder, Format, entries};

const OWNER: ClientAccount = ClientAccount::of(Client::ClaudeDesktop);
const JSON: Format = Format::json(Client::ClaudeDesktop);
const CONFIG: &str = "claude_desktop_config.json";

/// The same file holds the user's saved values, which are passed over and never held.
const SWITCH: Format = JSON.keeping(Keep::Fields(&[("isEnabled", Keep::All)]));

pub(super) fn account(disk: &Disk) -> Account {
    let usual_place = Some(disk.locate(&usual_place(disk.machine())));
    let mut account = Account { usual_place, ..Account::default() };
    let user = OWNER.at(Scope::User, None);
    for data in data_folders(disk) {
        if let Some(document) = disk.load(&data, CONFIG, JSON).document() {
            account.servers.extend(entries::at(disk, document, &["mcpServers"], &user));
            account.misplaced.extend(entries::under_other_keys(
                document,
                &[&["mcpServers"]],
                &user,
            ));
            account.misplaced.extend(entries::at_top(document, &user));
        }
        for folder in disk.subfolders(&disk.enter(&data, "Claude Extensions")) {
            account.extensions.extend(extension(disk, &data, &folder));
        }
    }
    account
}

fn usual_place(machine: &Machine) -> PathBuf {
    let (variable, default) = match machine.platform {
        Platform::Linux => ("XDG_CONFIG_HOME", ".config"),
        Platform::MacOs => ("", "Library/Application Support"),
        Platform::Windows => ("APPDATA", "AppData/Roaming"),
    };
    let data = machine.folder_from(variable).unwrap_or_else(|| machine.home.join(default));
    data.join("Claude").join(CONFIG)
}

fn data_folders(disk: &Disk) -> Vec<Folder> {
    let mut parents = disk.application_folders();
    // The Store's build of the Windows app has a roaming folder of its own.
    let packages = disk.enter(&disk.movable("LOCALAPPDATA", "AppData/Local"), "Packages");
    for name in disk.names(&packages).into_iter().filter(|name| name.starts_with("Claude_")) {
        parents.push(disk.enter(&packages, name + "/LocalCache/Roaming"));
    }
    parents
        .iter()
        .flat_map(|parent| ["Claude", "Claude-3p"].map(|name| disk.enter(parent, name)))
        .collect()
}

fn extension(disk: &Disk, data: &Folder, folder: &Folder) -> Option<Extension> {
    let Loaded::Valid(document) = disk.load(folder, "manifest.json", JSON) else { return None };
    let id = folder.name();
    let name = document.root.text_of("name").unwrap_or(&id);
    let node = bundled_entry(&document.root, disk.machine().platform);
    Some(Extension {
        entry: document.entry(name, node, &OWNER.at(Scope::Extension, None)),
        settings: disk.load(data, format!("Claude Extensions Settings/{id}.json"), SWITCH),
        manifest: document.root,
    })
}
