//! Git's index: the files of the next commit.

use std::collections::BTreeMap;
use std::path::Path;

use claude_model::{SkipCode, say};
use gix_hash::{Kind as Hash, ObjectId};
use gix_index::entry::{Flags, Mode};
use gix_index::{State, decode};
use safe_fs::{Limit, Root};

use crate::read::disk::Disk;

/// A limit on memory. Paths are compressed in an index, so a small index can expand to a huge size.
const MOST_BYTES_DECODED: usize = 128 * 1024 * 1024;

/// By path from the checkout, with `/` between names. Submodules are left out.
pub(crate) type Index = BTreeMap<String, Staged>;

#[derive(Clone, Copy)]
pub(crate) struct Staged {
    pub(crate) id: ObjectId,
    pub(crate) is_link: bool,
    /// Whether a sparse checkout leaves the file out. A partial clone then has no copy of it.
    pub(crate) is_left_out: bool,
}

/// Reads the index in the file `name` of `folder`. If the index is split, its shared part is read
/// from the folder `git`.
pub(super) fn read(
    disk: &Disk,
    folder: &Root,
    name: &Path,
    git: &Root,
    shown: &Path,
) -> Option<Index> {
    let invalid = || {
        let reason = say!("It is not a git index that heads can read.");
        disk.skip(disk.locate(&shown.join(name)), SkipCode::Invalid, reason);
    };
    let read = |folder: &Root, name: &Path| {
        let contents = folder.read(name, Limit::GIT_INDEX);
        let contents = contents.map_err(|it| disk.refuse(&shown.join(name), it, Limit::GIT_INDEX));
        match contents {
            Err(Some(_)) => None,
            _ => contents.ok().and_then(|it| decode_index(it.bytes())).or_else(|| {
                invalid();
                None
            }),
        }
    };
    let own = read(folder, name)?;
    let mut entries = entries_of(&own);
    if let Some(link) = own.link().filter(|link| !link.shared_index_checksum.is_null()) {
        let shared = read(git, format!("sharedindex.{}", link.shared_index_checksum).as_ref())?;
        let joined = join(entries_of(&shared), entries, link);
        if joined.is_none() {
            invalid();
        }
        entries = joined?;
    }
    Some(entries.into_iter().filter_map(|(path, staged)| Some((path, staged?))).collect())
}

type Entries = Vec<(String, Option<Staged>)>;

fn entries_of(state: &State) -> Entries {
    let entries = state.entries().iter().map(|entry| {
        let is_file = !entry.mode.is_submodule() && !entry.mode.is_sparse();
        let staged = Staged {
            id: entry.id,
            is_link: entry.mode == Mode::SYMLINK,
            is_left_out: entry.flags.contains(Flags::SKIP_WORKTREE),
        };
        (String::from_utf8_lossy(entry.path(state)).into_owned(), is_file.then_some(staged))
    });
    entries.collect()
}

/// Applies the changes in a split index to its shared index. gix-index does this itself only for
/// files that it opens.
fn join(mut shared: Entries, own: Entries, link: &gix_index::extension::Link) -> Option<Entries> {
    let mut own = own.into_iter();
    if let Some(bitmaps) = &link.bitmaps {
        bitmaps.replace.for_each_set_bit(|number| {
            shared.get_mut(number)?.1 = own.next()?.1;
            Some(())
        })?;
        bitmaps.delete.for_each_set_bit(|number| {
            shared.get_mut(number)?.1 = None;
            Some(())
        })?;
    }
    shared.extend(own);
    Some(shared)
}

/// Decodes an index. An index does not say whether it uses SHA-1 or SHA-256, so both are tried.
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
