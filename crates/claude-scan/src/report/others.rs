//! Where a scan looks for the files that belong to no known item.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Details, Item, ItemKind, Provenance, Scope, SkillKind, Skipped};
use foldhash::HashSet;

use super::records::Records;
use crate::clients::files;
use crate::facts::{ClientAccount, OtherFile};
use crate::read::other_files::{Finder, Taken};
use crate::read::{Disk, Folder, ProjectDir, Workspace};

/// The files and folders that the listed items of `results` stand for.
pub(super) fn taken<'a>(results: impl IntoIterator<Item = &'a Records>) -> Taken<'a> {
    let mut taken = Taken::default();
    for records in results {
        taken.locations.extend(&records.settings_files);
        for record in records.items.iter().filter(|record| record.item.is_listed) {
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

/// A file from which a client loads items is listed as skipped if it cannot be read. It is then no
/// item of the kind `file`, and neither is what lies beside a skill's unread `SKILL.md`.
pub(super) fn drop_skipped(others: &mut Vec<Item>, skipped: &[Skipped]) {
    let of_clients = skipped.iter().filter(|skipped| !skipped.readers.is_empty());
    let paths: HashSet<_> = (of_clients.map(|skipped| Path::new(skipped.path.as_str())))
        .filter_map(|path| if path.ends_with("SKILL.md") { path.parent() } else { Some(path) })
        .collect();
    others.retain(|Item { key, .. }| {
        key.kind != ItemKind::File
            || !Path::new(key.file.as_str()).ancestors().any(|path| paths.contains(path))
    });
}

/// In the folders of the user and the administrator.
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

/// The files of each of `owners` in the working folder, and the instructions in its parents.
pub(super) fn in_workspace(
    disk: &Disk,
    owners: impl Iterator<Item = ClientAccount>,
    at: &Workspace,
    taken: &Taken<'_>,
) -> Vec<OtherFile> {
    let (disk, mut found) = (&disk.for_no_client(), Vec::new());
    for owner in owners {
        for dir in &at.dirs {
            found.extend(in_project(disk, &owner, dir, Arc::ptr_eq(dir, &at.here), taken));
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

/// Unless `is_whole`, only the instructions.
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
