//! Where a scan looks for the files that belong to no known item.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Details, Inventory, Item, ItemKind, Location, Provenance, Scope, SkillKind};
use foldhash::HashSet;

use super::records::Records;
use crate::clients::files;
use crate::facts::{ClientAccount, OtherFile};
use crate::read::other_files::{Finder, Taken};
use crate::read::{Disk, Folder, ProjectDir, Workspace};

/// The files and folders that the listed items in `results` already account for.
pub(super) fn taken<'a>(results: impl IntoIterator<Item = &'a Records>) -> Taken<'a> {
    let mut taken = Taken::default();
    for records in results {
        taken.locations.extend(&records.settings_files);
        for record in records.items.iter().filter(|record| accounts_for_its_file(&record.item)) {
            taken.locations.insert(&record.item.key.file);
            if let (Details::Skill(skill), Some(file)) = (&record.item.details, &record.skill_file)
            {
                let real: &Path = &file.real;
                let is_folder = skill.kind == SkillKind::Skill;
                taken.real_paths.extend(if is_folder { real.parent() } else { Some(real) });
            }
        }
    }
    taken
}

/// A workflow's row has only its name and description, so its code stays an item of the kind `file`.
fn accounts_for_its_file(item: &Item) -> bool {
    item.is_listed && !item.key.file.as_str().ends_with(".js")
}

/// Removes the items of the kind `file` that are already reported in another way: as the source of
/// other items, as a settings file, or as a skipped file. This is done after the merge, because a
/// file at the top of a repository may define items when a client starts there, but not when it
/// starts in a subfolder. A skipped `SKILL.md` accounts for its whole folder.
pub(super) fn drop_accounted_for(inventory: &mut Inventory, settings_files: &[Location]) {
    let Inventory { items, others, skipped, .. } = inventory;
    let of_clients = skipped.iter().filter(|skipped| !skipped.readers.is_empty());
    let items = items
        .iter()
        .filter(|item| accounts_for_its_file(item) && item.key.kind != ItemKind::Plugin);
    let files =
        of_clients.map(|it| &it.path).chain(items.map(|it| &it.key.file)).chain(settings_files);
    let paths: HashSet<_> = (files.map(|file| Path::new(file.as_str())))
        .filter_map(|path| if path.ends_with("SKILL.md") { path.parent() } else { Some(path) })
        .collect();
    others.retain(|Item { key, .. }| {
        key.kind != ItemKind::File
            || !Path::new(key.file.as_str()).ancestors().any(|path| paths.contains(path))
    });
}

/// The files that belong to no item, in the folders of the user and the administrator.
pub(super) fn in_account(
    disk: &Disk,
    folders: &[(Folder, Arc<Provenance>)],
    taken: &Taken<'_>,
) -> Vec<OtherFile> {
    let (disk, mut found) = (&disk.for_no_client(), Vec::new());
    for (folder, provenance) in folders {
        let places = files::places_of(provenance.source.client);
        found.extend(Finder::new(disk, places, taken, provenance).in_account(folder));
    }
    found
}

/// The files of each of `owners` in the working folder and its parents in the repository, and the
/// instructions in the folders above those.
pub(super) fn in_workspace(
    disk: &Disk,
    owners: impl Iterator<Item = ClientAccount>,
    at: &Workspace,
    taken: &Taken<'_>,
) -> Vec<OtherFile> {
    let (disk, mut found) = (&disk.for_no_client(), Vec::new());
    for owner in owners {
        for dir in &at.dirs {
            let is_in_repository =
                at.up_to(at.git_root.as_ref()).iter().any(|it| Arc::ptr_eq(it, dir));
            found.extend(in_project(disk, &owner, dir, is_in_repository, taken));
        }
    }
    found
}

/// Reads the clients' files in a project above or below the working folder, only for their secrets.
pub(super) fn search_project(disk: &Disk, dir: &ProjectDir) {
    for (client, _) in files::places().filter(|_| disk.opens_files) {
        in_project(&disk.for_no_client(), &ClientAccount::of(client), dir, true, &Taken::default());
    }
}

/// One client's files in `dir` that belong to no item. If `is_whole` is false, only instruction
/// files are returned.
fn in_project(
    disk: &Disk,
    owner: &ClientAccount,
    dir: &ProjectDir,
    is_whole: bool,
    taken: &Taken<'_>,
) -> Vec<OtherFile> {
    let places = files::places_of(owner.client);
    let folders = if is_whole { places.in_project } else { &[] };
    let is_in_folder =
        |path: &str| folders.iter().any(|folder| Path::new(path).starts_with(folder));
    let instructions = places.instructions.iter().filter(|path| !is_in_folder(path));
    let paths: Vec<_> =
        folders.iter().chain(instructions).copied().filter(|it| dir.has(disk, it)).collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let provenance = &owner.at(Scope::Project, dir.within());
    Finder::new(disk, places, taken, provenance).in_project(dir, &paths)
}
