//! `.mcpb` bundles: ZIP archives, of which only `manifest.json` is unpacked, in memory.

use std::io::{Cursor, Read};

use safe_fs::Limit;

use super::Parsed;
use super::json::{self, Keep};

pub(crate) fn parse(bytes: Vec<u8>) -> Parsed {
    manifest(bytes).map(|manifest| json::parse(manifest, Keep::All)).unwrap_or_default()
}

fn manifest(bytes: Vec<u8>) -> Option<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut manifest = Vec::new();
    archive
        .by_name("manifest.json")
        .ok()?
        .take(Limit::CONFIG.bytes())
        .read_to_end(&mut manifest)
        .ok()?;
    Some(manifest)
}
