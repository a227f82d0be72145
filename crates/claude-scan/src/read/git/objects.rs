//! Git's objects, loose or packed. gix decodes them, but would map whole packs into memory by their
//! paths. So the bytes come through a root, and of a pack only the entries that are needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use gix_hash::{Kind as Hash, ObjectId};
use gix_pack::data::entry::Header;
use gix_pack::{cache, data, index};
use gix_zlib::Inflate;
use safe_fs::{Limit, Root};

/// Git itself makes no longer chain of deltas.
const MOST_DELTAS: usize = 4095;

/// More than the header of any object or entry.
const HEADER: usize = 64;

/// One `objects` folder.
pub(super) struct Objects {
    folder: Root,
    packs: OnceCell<Vec<Pack>>,
}

struct Pack {
    path: PathBuf,
    index: index::File<Vec<u8>>,
}

impl Objects {
    pub(super) fn new(folder: Root) -> Self {
        Self { folder, packs: OnceCell::new() }
    }

    /// The object's content, if it is here, whole, and within `limit`.
    pub(super) fn read(&self, id: ObjectId, limit: Limit) -> Option<Vec<u8>> {
        let most = usize::try_from(limit.bytes()).ok()?;
        self.loose(id, most).or_else(|| {
            let packs = self.packs.get_or_init(|| self.open_packs(id.kind()));
            packs.iter().find_map(|pack| self.packed(pack, id, most))
        })
    }

    fn loose(&self, id: ObjectId, most: usize) -> Option<Vec<u8>> {
        let hex = id.to_string();
        let (folder, name) = hex.split_at_checked(2)?;
        let packed = self.folder.read(Path::new(folder).join(name), Limit::STATE).ok()?;
        let mut header = [0; HEADER];
        Inflate::default().once(packed.bytes(), &mut header).ok()?;
        let (_, size, start) = gix_object::decode::loose_header(&header).ok()?;
        let mut object = vec![0; start + usize::try_from(size).ok().filter(|size| *size <= most)?];
        let (_, _, written) = Inflate::default().once(packed.bytes(), &mut object).ok()?;
        (written == object.len()).then(|| object.split_off(start))
    }

    fn open_packs(&self, hash: Hash) -> Vec<Pack> {
        let entries = self.folder.enter("pack").and_then(|it| it.entries()).unwrap_or_default();
        let (mut packs, mut bytes_left) = (Vec::new(), Limit::GIT_PACK_INDEXES.bytes());
        for entry in entries {
            let path = Path::new("pack").join(entry.name);
            if path.extension().is_some_and(|it| it == "idx")
                && let Ok(contents) = self.folder.read(&path, Limit::GIT_PACK_INDEXES)
                && let Some(left) = bytes_left.checked_sub(contents.bytes().len() as u64)
                && let Ok(index) =
                    index::File::from_data(contents.into_bytes(), PathBuf::new(), hash)
            {
                bytes_left = left;
                packs.push(Pack { path: path.with_extension("pack"), index });
            }
        }
        packs
    }

    /// Copies the object's entry, and those that it is a delta of, into a small pack for gix.
    fn packed(&self, pack: &Pack, id: ObjectId, most: usize) -> Option<Vec<u8>> {
        let mut small = data::header::encode(data::Version::V2, 0).to_vec();
        let mut last = 0;
        for entry in self.chain(pack, id)?.iter().rev() {
            let offset = small.len() as u64;
            let base_distance = offset - last;
            let header = if entry.header.is_base() {
                entry.header
            } else {
                Header::OfsDelta { base_distance }
            };
            header.write_to(entry.decompressed_size, &mut small).ok()?;
            // A pack does not say where an entry ends. Deflate adds less than this.
            let size =
                usize::try_from(entry.decompressed_size).ok().filter(|size| *size <= most)?;
            small.extend(
                self.folder
                    .read_part(&pack.path, entry.data_offset, size + size / 8 + HEADER)
                    .ok()?,
            );
            if small.len() > 2 * most {
                return None;
            }
            last = offset;
        }
        small.extend(id.kind().null().as_bytes());
        let small = data::File::from_data(small, PathBuf::new(), id.kind()).ok()?;
        let small = small.with_alloc_limit_bytes(Some(4 * most));
        let (entry, mut object) = (small.entry(last).ok()?, Vec::new());
        small
            .decode_entry(
                entry,
                &mut object,
                &mut Inflate::default(),
                &|_, _| Ok(None),
                &mut cache::Never,
            )
            .ok()?;
        (object.len() <= most).then_some(object)
    }

    /// The object's entry first, and the one that is no delta last.
    fn chain(&self, pack: &Pack, id: ObjectId) -> Option<Vec<data::Entry>> {
        let offset_of = |id| Some(pack.index.pack_offset_at_index(pack.index.lookup(id)?));
        let (mut chain, mut offset) = (Vec::new(), offset_of(id)?);
        while chain.len() <= MOST_DELTAS {
            let header = self.folder.read_part(&pack.path, offset, HEADER).ok()?;
            let entry = data::Entry::from_bytes(&header, offset, id.kind()).ok()?;
            let base = match entry.header {
                Header::OfsDelta { base_distance } => {
                    Some(entry.checked_base_pack_offset(base_distance)?)
                }
                Header::RefDelta { base_id } => Some(offset_of(base_id)?),
                _ => None,
            };
            chain.push(entry);
            let Some(base) = base else { return Some(chain) };
            offset = base;
        }
        None
    }
}
