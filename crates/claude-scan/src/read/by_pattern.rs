//! Reading files only to have them searched for secrets: by pattern, or by the user's own paths.

use std::path::{Path, PathBuf};

use claude_model::{SkipCode, say};
use foldhash::HashSet;
use safe_fs::{Kind, Limit, Refusal};

use super::disk::Disk;
use super::folder::Folder;
use super::skills;
use super::workspace::ProjectDir;
use crate::facts::Pattern;

/// As deep as a command may lie.
const DEEPEST: usize = 16;

pub(crate) fn in_project(disk: &Disk, dir: &ProjectDir, pattern: Pattern) {
    let first = pattern.0.split('/').next().unwrap_or_default();
    if !first.ends_with('*') && !dir.has(disk, first) {
        return;
    }
    match pattern.folder() {
        Some(path) => {
            walk(
                disk,
                &skills::open_in_project(disk, dir, path),
                pattern,
                0,
                &mut HashSet::default(),
            );
        }
        None => in_folder(disk, &dir.folder, pattern),
    }
}

pub(crate) fn in_folder(disk: &Disk, base: &Folder, pattern: Pattern) {
    if let Some(path) = pattern.folder() {
        return walk(disk, &skills::open(disk, base, path), pattern, 0, &mut HashSet::default());
    }
    if !pattern.0.ends_with('*') {
        return read(disk, base, pattern.0.as_ref());
    }
    let folder = disk.enter(base, pattern.0.rsplit_once('/').map_or("", |it| it.0));
    for entry in disk.entries(&folder).unwrap_or_default() {
        // Claude Code's lock is a folder beside its file.
        if entry.kind != Kind::Folder && pattern.takes(&entry.name.to_string_lossy()) {
            read(disk, &folder, entry.name.as_ref());
        }
    }
}

/// Reads a file that the user named, and writes down why if it cannot.
pub(crate) fn named(disk: &Disk, path: &Path) {
    let folder = disk.named(path.parent().unwrap_or(path));
    let name = Path::new(path.file_name().unwrap_or_default());
    let found = folder.root.as_ref().map(|root| root.kind(name));
    if matches!(found, Err(None) | Ok(Err(Refusal::Absent))) {
        disk.skip(disk.locate(path), SkipCode::Unreadable, say!("There is no such file."));
    } else if safe_fs::is_credential_store(path) {
        let reason = say!("It is a credential store, which heads never opens. Keep it out of git.");
        disk.skip(disk.locate(path), SkipCode::Unreadable, reason);
    } else {
        read(disk, &folder, name);
    }
}

/// A small file of heads' own in `folder`, which is not searched.
pub(crate) fn own_file(disk: &Disk, folder: &Path, name: &str) -> Option<Vec<u8>> {
    let root = disk.open_root(folder).ok()?.widen(disk.open_home().cloned().as_slice());
    let contents = root.read(name, Limit::TOML);
    Some(contents.map_err(|it| disk.refuse(&folder.join(name), it, Limit::TOML)).ok()?.into_bytes())
}

/// The largest file of that name that is searched.
pub(crate) fn limit_for(name: &str) -> Limit {
    if name.contains("claude.json") { Limit::STATE } else { Limit::CONFIG }
}

pub(super) fn read(disk: &Disk, folder: &Folder, path: &Path) {
    if folder.real_path().is_none_or(|real| !disk.has_searched(&real.join(path))) {
        // The disk searches what is read, and writes down what is not.
        let _ = disk.read(
            folder,
            path,
            limit_for(&path.file_name().unwrap_or_default().to_string_lossy()),
        );
    }
}

fn walk(disk: &Disk, folder: &Folder, pattern: Pattern, depth: usize, seen: &mut HashSet<PathBuf>) {
    if folder.real_path().is_none_or(|real| !seen.insert(real.into())) {
        return;
    }
    if depth > DEEPEST {
        disk.too_deep(&folder.path, DEEPEST);
        return;
    }
    let entries = disk.entries(folder).unwrap_or_default();
    // All else in a skill's folder is bundled.
    if depth > 0 && entries.iter().any(|entry| entry.name == "SKILL.md") {
        return read(disk, folder, "SKILL.md".as_ref());
    }
    for entry in entries {
        if entry.kind != Kind::Folder && pattern.takes(&entry.name.to_string_lossy()) {
            read(disk, folder, entry.name.as_ref());
        } else if entry.kind != Kind::File {
            walk(disk, &disk.enter(folder, &entry.name), pattern, depth + 1, seen);
        }
    }
}
