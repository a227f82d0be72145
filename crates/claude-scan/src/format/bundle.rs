//! `.mcpb` bundles: ZIP archives, of which only `manifest.json` is unpacked, in memory.

use std::io::{Cursor, Read};

use super::json::{self, Keep};
use super::parsed::{Excess, Parsed};

/// Published manifests are a few KiB, and a tiny archive can unpack to any size.
const LARGEST_MANIFEST: usize = 1024 * 1024;

pub(crate) fn parse(bytes: &[u8]) -> Parsed {
    match manifest(bytes) {
        None => Parsed::default(),
        Some(manifest) if manifest.len() > LARGEST_MANIFEST => {
            Parsed::over(Excess::Manifest(LARGEST_MANIFEST >> 20))
        }
        Some(manifest) => json::parse(&manifest, Keep::All),
    }
}

/// At most one byte more than the limit.
pub(crate) fn manifest(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut packed = archive.by_name("manifest.json").ok()?.take(LARGEST_MANIFEST as u64 + 1);
    let mut manifest = Vec::new();
    packed.read_to_end(&mut manifest).ok()?;
    Some(manifest)
}
