//! What heads needs from a repository, read from its files. `git` is never run.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use gix_hash::Kind as Hash;
use gix_index::{State, decode};
use safe_fs::{Kind, Limit, Refusal};

use crate::locations::{Folder, Locations};

/// The checkout that the linked worktree at `checkout` was made from.
pub(crate) fn main_checkout(locations: &Locations, checkout: &Folder) -> Option<PathBuf> {
    if checkout.root.kind(".git") != Ok(Kind::File) {
        return None;
    }
    let own = git_folder(locations, checkout)?;
    // The main checkout becomes a root, so it must know this worktree: any folder can claim one.
    let back = own.path.join(line(&own, "gitdir")?);
    if crate::existing_folder(back.parent()?)? != checkout.root.real_path() {
        return None;
    }
    let common = crate::existing_folder(&own.path.join(line(&own, "commondir")?))?;
    if own.root.real_path().parent() != Some(&common.join("worktrees")) {
        return None;
    }
    // A bare repository has no checkout, and stands for itself.
    if common.ends_with(".git") { common.parent().map(Path::to_path_buf) } else { Some(common) }
}

/// Answers whether files are tracked, reading each repository's index once.
#[derive(Default)]
pub(crate) struct Indexes {
    /// By checkout. An index that is split has two parts; `None` could not be read.
    read: HashMap<PathBuf, Option<Vec<State>>>,
}

impl Indexes {
    /// `None` if the file is in a repository whose index cannot be read.
    pub(crate) fn tracks(&mut self, locations: &Locations, real: &Path) -> Option<bool> {
        let mut parents = real.ancestors().skip(1).flat_map(|path| locations.open_root(path));
        let Some(checkout) = parents.find(|folder| folder.has(".git")) else { return Some(false) };
        let index =
            self.read.entry(checkout.path.clone()).or_insert_with(|| index(locations, &checkout));
        let parts = real.strip_prefix(&checkout.path).ok()?.iter();
        let path = parts.map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/');
        let has_path =
            |part: &State| part.entries().iter().any(|entry| entry.path(part) == path.as_slice());
        Some(index.as_ref()?.iter().any(has_path))
    }
}

fn index(locations: &Locations, checkout: &Folder) -> Option<Vec<State>> {
    let folder = git_folder(locations, checkout)?;
    let main = match folder.root.read("index", Limit::STATE) {
        Err(Refusal::Absent) => return Some(Vec::new()),
        contents => decode_index(contents.ok()?.bytes())?,
    };
    let shared = match main.link() {
        Some(link) => {
            let name = format!("sharedindex.{}", link.shared_index_checksum);
            Some(decode_index(folder.root.read(name, Limit::STATE).ok()?.bytes())?)
        }
        None => None,
    };
    Some([Some(main), shared].into_iter().flatten().collect())
}

/// The index does not say which hash it uses, and only the right one decodes it.
pub(crate) fn decode_index(bytes: &[u8]) -> Option<State> {
    [Hash::Sha1, Hash::Sha256].into_iter().find_map(|hash| {
        let alloc_limit_bytes = Some(bytes.len().saturating_mul(64));
        let options =
            decode::Options { thread_limit: Some(1), alloc_limit_bytes, ..Default::default() };
        State::from_bytes(bytes, filetime::FileTime::zero(), hash, options).ok().map(|it| it.0)
    })
}

/// `.git` itself, or in a worktree or a submodule the folder that it names.
fn git_folder(locations: &Locations, checkout: &Folder) -> Option<Folder> {
    if let Ok(folder) = checkout.enter(".git") {
        return Some(folder);
    }
    let named = line(checkout, ".git")?;
    locations.open_root(&checkout.path.join(named.strip_prefix("gitdir:")?.trim())).ok()
}

fn line(folder: &Folder, name: &str) -> Option<String> {
    let contents = folder.root.read(name, Limit::CONFIG).ok()?;
    Some(String::from_utf8_lossy(contents.bytes()).lines().next()?.trim().into())
}
