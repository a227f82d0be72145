//! Where a skill's links may end: in its own skills folder, or in another that heads knows.
//! Installers keep a skill in `.agents/skills` and link to it from each client's folder.

use std::path::Path;

use claude_model::{Client, Holds, Scope};
use safe_fs::Root;

use super::file::SkillReader;
use crate::facts::{ClientAccount, Skill};
use crate::read::disk::Disk;
use crate::read::folder::Folder;
use crate::read::workspace::ProjectDir;

/// The skills or commands folder at `path` below `base`, as a root.
pub(crate) fn open(disk: &Disk, base: &Folder, path: &str) -> Folder {
    open_beside(disk, base, path, None)
}

/// Like [`open`], and links may also end in the project's other skills folders.
pub(crate) fn open_in_project(disk: &Disk, dir: &ProjectDir, path: &'static str) -> Folder {
    if !dir.may_have(disk, path) {
        return Folder::absent(dir.folder.join(path));
    }
    let (base, rest) = dir.nearest(path);
    open_beside(disk, base, rest, dir.folder.root.clone().ok())
}

/// The skills that `find` finds in the folder at `path` in a project. The home is no project.
pub(crate) fn in_project(
    disk: &Disk,
    client: Client,
    (dir, path): (&ProjectDir, &'static str),
    find: impl Fn(SkillReader<'_>, &Folder) -> Vec<Skill>,
) -> Vec<Skill> {
    if dir.is_home || !dir.may_have(disk, path) {
        return Vec::new();
    }
    let provenance = &ClientAccount::of(client).at(Scope::Project, dir.within());
    find(SkillReader { disk, provenance }, &open_in_project(disk, dir, path))
}

/// The skills folder at the absolute `path`, which a setting names. A project must not choose a
/// root, so a folder that depends on the project has to be `inside` it.
pub(crate) fn open_named(disk: &Disk, path: &Path, inside: Option<&ProjectDir>) -> Folder {
    match inside {
        Some(dir) => open_beside(disk, &dir.folder, &path.to_string_lossy(), None),
        None => open(disk, &disk.named(path), ""),
    }
}

fn open_beside(disk: &Disk, base: &Folder, path: &str, project: Option<Root>) -> Folder {
    let Ok(root) = &base.root else { return disk.enter(base, path) };
    let find = {
        let disk = disk.clone();
        move |real: &Path| skills_folder_that_holds(&disk, project.as_ref(), real)
    };
    disk.looking_for(Holds::Skills).open(base.join(path), || {
        let folder = root.widen_on_demand(find.clone()).enter(path)?;
        Ok(disk.confine_root(&folder)?.widen_on_demand(find))
    })
}

fn skills_folder_that_holds(disk: &Disk, project: Option<&Root>, real: &Path) -> Option<Root> {
    let known = &disk.shared.skill_folders;
    let in_project = known.in_project.iter().filter_map(|path| project?.enter(path).ok());
    let in_home = known.in_home.iter().filter_map(|path| disk.open_home()?.enter(path).ok());
    let in_accounts = known
        .accounts
        .iter()
        .filter_map(|account| disk.open_account(account).ok()?.enter("skills").ok());
    in_project.chain(in_home).chain(in_accounts).find(|root| real.starts_with(root.real_path()))
}
