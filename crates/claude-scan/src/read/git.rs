//! What heads needs from a repository, read from its files. `git` is never run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use claude_model::{SkipCode, say};
use foldhash::{HashMap, HashSet};
use gix_hash::Kind as Hash;
use gix_index::{State, decode};
use safe_fs::{Kind, Limit, Refusal, Root};

use super::disk::{Disk, existing_folder};

/// Paths are compressed in an index, so a small one can ask for much memory.
const MOST_BYTES_DECODED: usize = 128 * 1024 * 1024;

/// The checkout that the linked worktree at `checkout` was made from.
pub(super) fn main_checkout(disk: &Disk, checkout: &Root) -> Option<PathBuf> {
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

/// Whether git tracks each of these real paths. A file is missing from the answer if the index of
/// its repository cannot be read. One index at a time is held, and it is searched once.
pub(crate) fn tracked<'a>(disk: &Disk, files: HashSet<&'a Path>) -> HashMap<&'a Path, bool> {
    let mut answers = HashMap::default();
    let mut by_checkout = BTreeMap::<&Path, Vec<&Path>>::new();
    for file in files {
        let is_checkout =
            |path: &&Path| disk.open_root(path).is_ok_and(|it| it.kind(".git").is_ok());
        match file.ancestors().skip(1).find(is_checkout) {
            Some(checkout) => by_checkout.entry(checkout).or_default().push(file),
            None => answers.extend([(file, false)]),
        }
    }
    for (checkout, files) in by_checkout {
        let Some(parts) = index(disk, checkout) else { continue };
        let mut by_name = HashMap::default();
        for file in files {
            let names = file.strip_prefix(checkout).unwrap_or(file).iter();
            let names: Vec<_> = names.map(|name| name.as_encoded_bytes()).collect();
            by_name.insert(names.join(&b'/'), file);
            answers.insert(file, false);
        }
        for part in &parts {
            for entry in part.entries() {
                answers.extend(by_name.get(&**entry.path(part)).map(|file| (*file, true)));
            }
        }
    }
    answers
}

/// An index that is split has two parts.
fn index(disk: &Disk, checkout: &Path) -> Option<Vec<State>> {
    let folder = git_folder(disk, &disk.open_root(checkout).ok()?)?;
    if folder.kind("index") == Err(Refusal::Absent) {
        return Some(Vec::new());
    }
    let read = |name: &str| {
        let path = checkout.join(".git").join(name);
        let contents = folder.read(name, Limit::GIT_INDEX);
        let contents = contents.map_err(|it| disk.refuse(&path, it, Limit::GIT_INDEX)).ok()?;
        let index = decode_index(contents.bytes());
        if index.is_none() {
            let reason = say!("It is not a git index that heads can read.");
            disk.skip(disk.locate(&path), SkipCode::Invalid, reason);
        }
        index
    };
    let mut parts = vec![read("index")?];
    if let Some(link) = parts.first().and_then(State::link) {
        parts.push(read(&format!("sharedindex.{}", link.shared_index_checksum))?);
    }
    Some(parts)
}

/// The index does not say which hash it uses, and only the right one decodes it.
pub(crate) fn decode_index(bytes: &[u8]) -> Option<State> {
    [Hash::Sha1, Hash::Sha256].into_iter().find_map(|hash| {
        let alloc_limit_bytes = Some(bytes.len().saturating_mul(64).min(MOST_BYTES_DECODED));
        let options =
            decode::Options { thread_limit: Some(1), alloc_limit_bytes, ..Default::default() };
        let (index, _) =
            State::from_bytes(bytes, filetime::FileTime::zero(), hash, options).ok()?;
        Some(index)
    })
}

/// `.git` itself, or in a worktree or a submodule the folder that it names.
fn git_folder(disk: &Disk, checkout: &Root) -> Option<Root> {
    if let Ok(folder) = checkout.enter(".git") {
        return Some(folder);
    }
    let named = line(checkout, ".git")?;
    disk.open_root(&checkout.real_path().join(named.strip_prefix("gitdir:")?.trim())).ok()
}

fn line(folder: &Root, name: &str) -> Option<String> {
    let contents = folder.read(name, Limit::CONFIG).ok()?;
    Some(String::from_utf8_lossy(contents.bytes()).lines().next()?.trim().into())
}
