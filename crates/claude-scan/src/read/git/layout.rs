//! Where a checkout keeps its repository. The error `None` means that there is no such thing.

use std::path::{Path, PathBuf};

use safe_fs::{Kind, Limit, Refusal, Root};

use crate::facts::Unread;
use crate::read::disk::{Disk, existing_folder};

/// The checkout that the linked worktree at `checkout` was made from.
pub(crate) fn main_checkout(disk: &Disk, checkout: &Root) -> Result<PathBuf, Option<Unread>> {
    if checkout.kind(".git") != Ok(Kind::File) {
        return Err(None);
    }
    let own = git_folder(disk, checkout)?;
    // The main checkout becomes a root, so it must know this worktree: any folder can claim one.
    let back = own.real_path().join(line(disk, &own, "gitdir")?);
    if back.parent().and_then(existing_folder).as_deref() != Some(checkout.real_path()) {
        return Err(None);
    }
    let common = own.real_path().join(line(disk, &own, "commondir")?);
    let common = existing_folder(&common).ok_or(None)?;
    if own.real_path().parent() != Some(&common.join("worktrees")) {
        return Err(None);
    }
    // A bare repository has no checkout, and stands for itself.
    if common.ends_with(".git") {
        common.parent().map(Path::to_path_buf).ok_or(None)
    } else {
        Ok(common)
    }
}

/// `.git` itself, or in a worktree or a submodule the folder that it names.
pub(super) fn git_folder(disk: &Disk, checkout: &Root) -> Result<Root, Option<Unread>> {
    if let Ok(folder) = checkout.enter(".git") {
        return Ok(folder);
    }
    let named = line(disk, checkout, ".git")?;
    let path = checkout.real_path().join(named.strip_prefix("gitdir:").ok_or(None)?.trim());
    disk.open_root(&path).map_err(|refusal| disk.refuse(&path, refusal, Limit::CONFIG))
}

/// The git folder `own` itself, or in a linked worktree that of the main checkout.
pub(super) fn common_folder(disk: &Disk, own: &Root) -> Result<Root, Option<Unread>> {
    if own.kind("commondir") == Err(Refusal::Absent) {
        return Ok(own.clone());
    }
    let path = own.real_path().join(line(disk, own, "commondir")?);
    disk.open_root(&path).map_err(|refusal| disk.refuse(&path, refusal, Limit::CONFIG))
}

/// The first line of a file.
pub(super) fn line(disk: &Disk, folder: &Root, name: &str) -> Result<String, Option<Unread>> {
    Ok(text(disk, folder, name, Limit::CONFIG)?.lines().next().ok_or(None)?.trim().into())
}

/// A file's text, with a refusal written down.
pub(super) fn text(
    disk: &Disk,
    folder: &Root,
    name: &str,
    limit: Limit,
) -> Result<String, Option<Unread>> {
    match folder.read(name, limit) {
        Ok(contents) => Ok(String::from_utf8_lossy(contents.bytes()).into_owned()),
        Err(refusal) => Err(disk.refuse(&folder.real_path().join(name), refusal, limit)),
    }
}
