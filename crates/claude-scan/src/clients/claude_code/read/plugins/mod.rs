//! Finding Claude Code's plugins. Settings say which folders are worth reading, but only facts are
//! kept here: whether a plugin loads is for the rules.

mod contents;
mod loose;
mod marketplace;
mod parts;
mod records;
mod skills;

use std::ffi::OsString;
use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use loose::offered;
pub(super) use loose::{in_working_folder, is_plugin};
pub(super) use records::records;

use crate::clients::claude_code::facts::{
    Account, AccountFiles, DECLARED_MARKETPLACES, Origin, Plugin, Project,
};
use crate::clients::claude_code::read::skills::SKILLS;
use crate::clients::claude_code::settings::Settings;
use crate::read::skills::{open, open_in_project};
use crate::read::{Disk, ProjectDir, Workspace};

/// All but those of [`among_account_skills`].
pub(super) fn of_account(disk: &Disk, files: &AccountFiles) -> Vec<Plugin> {
    let settings = Settings::new(files, None);
    let mut ids = IndexSet::new();
    for layer in settings.all.iter() {
        ids.extend(layer.loaded.fields_at(&["enabledPlugins"]).map(|(id, _)| id));
    }
    ids.extend(files.plugin_records.installs.fields_at(&["plugins"]).map(|(id, _)| id));

    let mut plugins = loose::named_by_variable(disk, &settings);
    plugins.extend(loose::synced(disk, &settings, &ids));
    plugins.extend(marketplace::plugins(disk, files, &settings, None, ids));
    plugins
}

/// The plugins in the folders of these `names`, in the account's skills folder.
pub(super) fn among_account_skills(
    disk: &Disk,
    files: &AccountFiles,
    names: &[OsString],
) -> Vec<Plugin> {
    if names.is_empty() {
        return Vec::new();
    }
    let folder = open(disk, &disk.account(&files.folder), "skills");
    loose::among_skills(disk, &Settings::new(files, None), &folder, names)
}

/// The plugins that the project switches, installs or holds, or whose marketplace it names.
pub(super) fn of_project(
    disk: &Disk,
    account: &Account,
    project: &Project,
    at: &Workspace,
    key_dir: &Arc<ProjectDir>,
    among_skills: &[OsString],
) -> Vec<Plugin> {
    let settings = Settings::new(&account.files, Some(project));
    let records = &account.files.plugin_records;
    let mut ids = IndexSet::new();
    for layer in &project.settings {
        ids.extend(layer.loaded.fields_at(&["enabledPlugins"]).map(|(id, _)| id));
        for (name, _) in DECLARED_MARKETPLACES.iter().flat_map(|it| layer.loaded.fields_at(&[it])) {
            if matches!(records.marketplaces.at(&[name]), Ok(None)) {
                let of_account = account.items.plugins.iter();
                let from_it = of_account.filter(|it| {
                    matches!(it.origin, Origin::Marketplace(_)) && it.marketplace() == name
                });
                ids.extend(from_it.map(|plugin| &*plugin.id));
            }
        }
    }
    for folder in [at.here.path(), key_dir.path()] {
        ids.extend(records.by_project.get(folder).into_iter().flatten().map(|id| &**id));
    }

    let dirs = Some([at.here.clone(), key_dir.clone()]);
    let mut plugins = marketplace::plugins(disk, &account.files, &settings, dirs, ids);
    if !among_skills.is_empty() {
        let folder = open_in_project(disk, &at.here, SKILLS);
        plugins.extend(loose::among_skills(disk, &settings, &folder, among_skills));
    }
    plugins
}
