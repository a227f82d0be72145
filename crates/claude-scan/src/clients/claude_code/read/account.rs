//! One account's files, and the administrator's: all that does not depend on the working folder.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Location, Provenance, Scope};

use super::formats::{JSON, OUTRANKED_SETTINGS, POLICY, SETTINGS, SETTINGS_IN_STATE};
use super::{agents, misplaced, plugins, skills, state};
use crate::clients::claude_code::facts::{Account, AccountFiles, Misplaced};
use crate::clients::claude_code::hook_entry;
use crate::decide::Layer;
use crate::facts::{AccountFolder, Entry, Items, Loaded};
use crate::read::{Disk, Folder, Reach, entries};

pub(super) const MANAGED: [&str; 3] =
    ["/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode"];

pub(crate) fn account(disk: &Disk, account: &AccountFolder) -> Account {
    let owner = account.client_account();
    let (user, admin) = (owner.at(Scope::User, None), owner.at(Scope::Managed, None));
    let (folder, managed) =
        (disk.account(account), disk.root(&disk.machine().system_path(MANAGED)));
    disk.note_folder(&folder, &user);
    disk.note_folder(&managed, &admin);
    let (files, servers, misplaced) = files(disk, account, &folder, &managed);
    let files = Arc::new(files);
    let mut plugins = plugins::of_account(disk, &files);

    let mut skills = skills::in_folder(disk, &disk.enter(&managed, ".claude"), &admin).skills;
    let own = skills::in_folder(disk, &folder, &user);
    plugins.extend(plugins::among_account_skills(disk, &files, &own.plugins));
    skills.extend(own.skills);
    skills.extend(skills::in_wrong_folders(disk, &disk.home(), &folder.join("skills"), &user));
    let mut items = Items::new(servers, skills, plugins);
    items.agents = agents::in_folder(disk, &disk.enter(&managed, ".claude"), &admin);
    items.agents.extend(agents::in_folder(disk, &folder, &user));
    items.hooks =
        hook_entry::in_settings(files.user_settings.iter().chain(&files.managed_settings));
    items.hooks.extend(misplaced::hooks(disk, &folder, &user));
    Account { files, items, misplaced }
}

/// The state file and the settings, with the servers in them and those that are misplaced.
fn files(
    disk: &Disk,
    account: &AccountFolder,
    folder: &Folder,
    managed: &Folder,
) -> (AccountFiles, Vec<Entry>, Vec<(Entry, Misplaced)>) {
    let owner = account.client_account();
    let (user, admin) = (owner.at(Scope::User, None), owner.at(Scope::Managed, None));
    let (state, unused_states) = state::read(disk, account, folder);
    let managed_settings = managed_settings(disk, managed, folder, &admin);
    let managed_servers = disk.load(managed, "managed-mcp.json", JSON);

    let mut servers = Vec::new();
    if let Some(document) = managed_servers.document() {
        servers.extend(entries::at(disk, document, &["mcpServers"], &admin));
    }
    for document in managed_settings.iter().filter_map(|layer| layer.loaded.valid()) {
        if let Some(map) = document.root.get("managedMcpServers") {
            servers.extend(document.entries(map, &admin));
        }
    }
    if let Some(document) = state.loaded.document() {
        servers.extend(entries::at(disk, document, &["mcpServers"], &user));
    }
    let misplaced = misplaced::in_account(disk, folder, &state.loaded, &unused_states, &user);

    let user_settings = Layer::new(disk.load(folder, "settings.json", SETTINGS), &user);
    disk.note_state(&state.loaded, SETTINGS_IN_STATE, &user);
    disk.note_settings(&managed_servers, &admin);
    for layer in user_settings.iter().chain(&managed_settings) {
        disk.note_settings(&layer.loaded, &layer.provenance);
    }
    let files = AccountFiles {
        folder: account.clone(),
        real_folder: folder.real_path().map(Into::into),
        cli: account.cli(),
        user_settings,
        managed_servers: disk
            .has_for_certain(managed, "managed-mcp.json")
            .then(|| disk.locate(&managed.join("managed-mcp.json"))),
        managed_profile: managed_profile(disk),
        plugin_records: plugins::records(disk, account),
        skill_use: state::skill_use(&state.loaded),
        owner,
        state,
        managed_settings,
    };
    (files, servers, misplaced)
}

/// A profile is for the whole Mac, or is in a folder with its user's name. It is not opened.
fn managed_profile(disk: &Disk) -> Option<Location> {
    const NAME: &str = "com.anthropic.claudecode.plist";
    let quiet = disk.beyond_clients(Reach::Clients)?;
    let folder = quiet.root(&disk.machine().system_path(["/Library/Managed Preferences"; 3]));
    let of_user = Path::new(disk.machine().home.file_name()?).join(NAME);
    let path =
        [Path::new(NAME), &of_user].into_iter().find(|it| quiet.has_for_certain(&folder, it));
    Some(disk.locate(&folder.join(path?)))
}

/// `managed-settings.json`, the drop-in files by name, and then the account's copy of its
/// organisation's settings. While that has any, only the deny lists of the others count.
fn managed_settings(
    disk: &Disk,
    managed: &Folder,
    account: &Folder,
    admin: &Arc<Provenance>,
) -> Vec<Layer> {
    let remote = disk.load(account, "remote-settings.json", JSON);
    let is_outranked = remote.fields_at(&[]).next().is_some();
    let format = if is_outranked { OUTRANKED_SETTINGS } else { POLICY };
    let mut files = vec![disk.load(managed, "managed-settings.json", format)];
    let drop_ins = disk.enter(managed, "managed-settings.d");
    match disk.list(&drop_ins) {
        Ok(names) => {
            for name in names.iter().filter(|it| it.ends_with(".json") && !it.starts_with('.')) {
                files.push(disk.load(&drop_ins, name, format));
            }
        }
        Err(unread) => files.push(Loaded::Unread(unread)),
    }
    // A broken copy is fetched anew.
    if remote.fault().is_none() {
        files.push(remote);
    }
    files.into_iter().filter_map(|loaded| Layer::new(loaded, admin)).collect()
}
