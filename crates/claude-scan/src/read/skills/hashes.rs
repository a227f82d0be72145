//! Hashing a skill's text and its bundled files, which only a snapshot or a diff asks for.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::PathBuf;

use claude_model::{Bundle, SkipCode, say};
use foldhash::HashSet;
use safe_fs::{Entry, Kind, Limit};
use sha2::{Digest, Sha256};

use crate::facts::Hashes;
use crate::format::frontmatter::{self, Frontmatter, Health};
use crate::read::disk::Disk;
use crate::read::folder::Folder;

/// What git, Python, the Finder and Explorer write into a folder by themselves.
const PASSED_OVER: [&str; 4] = [".git", "__pycache__", ".DS_Store", "Thumbs.db"];

pub(super) fn of_text(text: &str, parsed: &Frontmatter) -> Hashes {
    let (block, body) = frontmatter::split_for_claude(text.trim_start_matches('\u{feff}'));
    let is_partly_parsed = matches!(parsed.health, Health::Broken | Health::TooLarge)
        || parsed.fields.iter().any(|(_, value)| value.has_unread_part());
    let frontmatter = block.filter(|_| is_partly_parsed).map(of_lines);
    Hashes { frontmatter, body: of_lines(body), bundled: Vec::new() }
}

/// The kind of line ending makes no difference, and neither does blank space around the text.
fn of_lines(text: &str) -> [u8; 32] {
    let mut hash = Sha256::new();
    for line in text.trim().lines() {
        hash.update(line);
        hash.update("\n");
    }
    hash.finalize().into()
}

/// Every file in and below `skill` but `own_file`. The nearest come first, so that the limit cuts
/// a `node_modules` and not the skill's own scripts.
pub(super) fn of_bundled(
    disk: &Disk,
    skill: &Folder,
    entries: &[Entry],
    own_file: &OsStr,
) -> Vec<(String, Option<[u8; 32]>)> {
    let mut walk = Walk { disk, files: Vec::new(), pending: VecDeque::new() };
    let mut seen: HashSet<_> = skill.real_path().map(PathBuf::from).into_iter().collect();
    let others = entries.iter().filter(|entry| entry.name != own_file);
    let mut is_whole = walk.folder(skill, PathBuf::new(), others);
    while is_whole && let Some(path) = walk.pending.pop_front() {
        let folder = disk.enter(skill, &path);
        if folder.real_path().is_some_and(|real| seen.insert(real.into())) {
            let entries = disk.entries(&folder).unwrap_or_default();
            is_whole = seen.len() <= Bundle::MOST && walk.folder(&folder, path, entries.iter());
        }
    }
    if !is_whole {
        let reason =
            say!("It holds more than {} files or folders. The rest were not read.", Bundle::MOST);
        disk.skip(disk.locate(&skill.path), SkipCode::TooMany, reason);
    }
    walk.files
}

struct Walk<'a> {
    disk: &'a Disk,
    files: Vec<(String, Option<[u8; 32]>)>,
    /// Folders, by their path from the skill's.
    pending: VecDeque<PathBuf>,
}

impl Walk<'_> {
    /// False if it stopped at the limit.
    fn folder<'e>(
        &mut self,
        folder: &Folder,
        path: PathBuf,
        entries: impl Iterator<Item = &'e Entry>,
    ) -> bool {
        for entry in entries.filter(|entry| !PASSED_OVER.iter().any(|name| entry.name == *name)) {
            let path = path.join(&entry.name);
            let leads_to_folder = || self.disk.enter(folder, &entry.name).real_path().is_some();
            if entry.kind == Kind::Folder || (entry.kind == Kind::Link && leads_to_folder()) {
                self.pending.push_back(path);
            } else if self.files.len() == Bundle::MOST {
                return false;
            } else {
                let contents = self.disk.read(folder, entry.name.as_ref(), Limit::CONFIG);
                let hash = contents.ok().map(|contents| Sha256::digest(contents.bytes()).into());
                let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                self.files.push((name, hash));
            }
        }
        true
    }
}
