//! Counting a skill's bundled files. None is opened, and no link is followed.

use claude_model::{Bundle, BundleKind, Label};
use safe_fs::{Entry, Kind};

use crate::facts::Bundled;
use crate::read::disk::Disk;
use crate::read::folder::Folder;

pub(super) fn count(disk: &Disk, skill: &Folder, entries: &[Entry]) -> Bundled {
    let mut bundled = Bundled::default();
    // Empty folders cost time too.
    let mut folders_left = Bundle::MOST;
    for &kind in BundleKind::ALL {
        if !entries.iter().any(|entry| entry.kind == Kind::Folder && entry.name == kind.as_str()) {
            continue;
        }
        let before = bundled.names.len();
        let mut pending = vec![kind.as_str().to_owned()];
        while let Some(path) = pending.pop() {
            if bundled.names.len() == Bundle::MOST || folders_left == 0 {
                bundled.is_cut = true;
                break;
            }
            folders_left -= 1;
            for entry in disk.entries(&disk.enter(skill, &path)).unwrap_or_default() {
                let name = [&path, "/", &entry.name.to_string_lossy()].concat();
                if entry.kind == Kind::Folder {
                    pending.push(name);
                } else if bundled.names.len() < Bundle::MOST {
                    bundled.names.push(Label::new(&name));
                } else {
                    bundled.is_cut = true;
                }
            }
        }
        if bundled.names.len() > before {
            bundled.counts.counts.push((kind, bundled.names.len() - before));
        }
    }
    bundled.names.sort();
    bundled
}
