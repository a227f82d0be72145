//! The part of the disk for a review, which opens one folder, asks nothing about what lies outside
//! it, and does a limited amount of work however the folder is built.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use safe_fs::{Presence, Refusal, Root};

/// What a review may do in all, counted as bytes read. Each file and folder has limits of its own,
/// but links and a catalogue can lead to the same large folder thousands of times.
const MOST_WORK: u64 = 1 << 30;

/// What a build or a package manager fills. A clone lacks these, and a working copy has them.
const GENERATED: [&str; 9] =
    ["node_modules", ".venv", "venv", "vendor", "dist", "build", ".build", "out", "target"];

/// What each step counts as, in bytes read.
pub(crate) mod cost {
    pub(crate) const ENTRY: usize = 512;
    pub(crate) const OPENING: usize = 2048;
    pub(crate) const ROW: usize = 8192;
    /// Of a larger file only a hash is taken, which is much quicker than to parse or search it.
    pub(crate) const MOST_FOR_FILE: usize = 32 << 20;
}

pub(super) struct Seal {
    pub(super) root: Result<Root, Refusal>,
    work: AtomicU64,
}

impl Seal {
    pub(super) fn new(root: Result<Root, Refusal>) -> Self {
        Self { root: root.map(|root| root.sealed()), work: AtomicU64::new(0) }
    }

    /// False once the limit is passed.
    pub(super) fn spend(&self, work: usize) -> bool {
        self.work.fetch_add(work as u64, Ordering::Relaxed) + work as u64 <= MOST_WORK
    }

    /// Unknown for a path that leaves the folder, and for what a build would still create.
    pub(super) fn presence(&self, path: &Path) -> Presence {
        let Ok(root) = &self.root else { return Presence::Unknown };
        let inside = path.strip_prefix(root.real_path()).unwrap_or(path);
        let is_generated = inside.iter().any(|name| GENERATED.iter().any(|it| name == *it));
        match root.presence(path) {
            Presence::Absent if is_generated => Presence::Unknown,
            presence => presence,
        }
    }

    /// The text of the link at `path`, or of the first link on the way to it.
    pub(super) fn link_text(&self, path: &Path) -> Option<PathBuf> {
        let root = self.root.as_ref().ok()?;
        let mut inside = path.ancestors().take_while(|it| *it != root.real_path());
        inside.find_map(|it| root.link_text(it))
    }
}
