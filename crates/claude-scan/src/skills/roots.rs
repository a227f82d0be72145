//! Where a skill's links may end: in its own skills folder, or in another that heads knows.
//! Installers keep a skill in `.agents/skills` and link to it from each client's folder.

use std::sync::LazyLock;

use safe_fs::Root;

use crate::clients::others;
use crate::files::Files;
use crate::locations::Folder;
use crate::workspace::Site;

const PERSONAL: [&str; 3] = [".claude/skills", ".codex/skills", ".agents/skills"];

/// Opens the person's skills folders, as the bounds for every skill of this scan.
pub(crate) fn remember_personal_folders<'a>(
    files: &Files<'_>,
    accounts: impl Iterator<Item = &'a Folder>,
) {
    let paths = distinct(others::personal_skill_folders());
    let in_home =
        files.home().into_iter().flat_map(|home| paths.iter().flat_map(|it| home.root.enter(it)));
    let in_accounts = accounts.flat_map(|account| account.root.enter("skills"));
    files.skills.personal.get_or_init(|| in_home.chain(in_accounts).collect());
}

/// The skills or commands folder at `path` below `base`, as a root.
pub(crate) fn open(files: &Files<'_>, base: &Folder, path: &str) -> Option<Folder> {
    open_beside(files, base, path, &[])
}

/// Like [`open`], and links may also end in the project's other skills folders.
pub(crate) fn open_in_project(
    files: &Files<'_>,
    site: &Site,
    path: &'static str,
) -> Option<Folder> {
    site.folder_once(path, || open_with_siblings(files, site, path))
}

fn open_with_siblings(files: &Files<'_>, site: &Site, path: &'static str) -> Option<Folder> {
    let is_there = |path: &'static str| site.has(path.split('/').next().unwrap_or(path));
    if !is_there(path) || !site.folder.has(path) {
        return None;
    }
    static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| distinct(others::project_skill_folders()));
    let others = KNOWN.iter().filter(|other| **other != path && is_there(other));
    open_beside(
        files,
        &site.folder,
        path,
        &others.flat_map(|it| site.folder.root.enter(it)).collect::<Vec<_>>(),
    )
}

fn open_beside(files: &Files<'_>, base: &Folder, path: &str, siblings: &[Root]) -> Option<Folder> {
    let personal = files.skills.personal.get().map_or(&[][..], Vec::as_slice);
    let base = Folder { root: base.root.widen(personal), path: base.path.clone() };
    let mut folder = files.narrow(&base, path)?;
    folder.root = folder.root.widen(personal).widen(siblings);
    Some(folder)
}

fn distinct(others: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut paths: Vec<_> = others.chain(PERSONAL).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}
