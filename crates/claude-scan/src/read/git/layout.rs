//! Where a checkout keeps its repository.

use std::path::{Path, PathBuf};

use safe_fs::{Kind, Limit, Root};

use crate::read::disk::{Disk, existing_folder};

/// The checkout that the linked worktree at `checkout` was made from.
pub(crate) fn main_checkout(disk: &Disk, checkout: &Root) -> Option<PathBuf> {
    if checkout.kind(".git") != Ok(Kind::File) {
        return None;
    }
    let own = git_folder(disk, checkout)?;
    // The main checkout becomes a root, so it must know this worktree: any folder can claim one.
    let back = own.real_path().join(line(&own, "gitdir")?);
    if existing_folder(back.parent()?)? != checkout.real_path() {
        return None;
    }
    let common = existing_folder(&own.real_path().join(line(&own, "commondir")?))?;
    if own.real_path().parent() != Some(&common.join("worktrees")) {
        return None;
    }
    // A bare repository has no checkout, and stands for itself.
    if common.ends_with(".git") { common.parent().map(Path::to_path_buf) } else { Some(common) }
}

/// `.git` itself, or in a worktree or a submodule the folder that it names.
pub(super) fn git_folder(disk: &Disk, checkout: &Root) -> Option<Root> {
    if let Ok(folder) = checkout.enter(".git") {
        return Some(folder);
    }
    let named = line(checkout, ".git")?;
    disk.open_root(&checkout.real_path().join(named.strip_prefix("gitdir:")?.trim())).ok()
}

pub(super) fn line(folder: &Root, name: &str) -> Option<String> {
    let contents = folder.read(name, Limit::CONFIG).ok()?;
    Some(String::from_utf8_lossy(contents.bytes()).lines().next()?.trim().into())
}
