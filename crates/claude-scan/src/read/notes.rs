//! What the jobs of a scan record besides their facts: which files were read, and which were
//! skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use claude_model::{Location, Reader, Sentence, Skipped};
use foldhash::HashSet;

use super::lock::lock;

#[derive(Default)]
pub(crate) struct Notes {
    leads: Mutex<BTreeSet<Sentence>>,
    skipped: Mutex<BTreeMap<Arc<Skipped>, BTreeSet<Reader>>>,
    /// For each link that was not followed, the folder that the user would have to allow.
    links: Mutex<BTreeMap<Location, PathBuf>>,
    /// Where each skipped link really points.
    link_targets: Mutex<BTreeMap<Location, PathBuf>>,
    read: Mutex<HashSet<OsString>>,
    /// Whether a review has left a folder of documents or data out of its search for secrets.
    pub(crate) passed_over_a_folder: AtomicBool,
}

impl Notes {
    /// What was skipped so far, once for each path and kind of trouble, with all its readers.
    pub(super) fn skipped(&self) -> Vec<Skipped> {
        let mut all = Vec::<Skipped>::new();
        for (skipped, readers) in lock(&self.skipped).iter() {
            if all.last().is_none_or(|it| (&it.path, it.code) != (&skipped.path, skipped.code)) {
                all.push(Skipped::clone(skipped));
            }
            if let Some(last) = all.last_mut() {
                last.readers.extend(readers.iter().cloned());
            }
        }
        all
    }

    pub(super) fn folders_to_allow(&self) -> BTreeMap<Location, PathBuf> {
        lock(&self.links).clone()
    }

    /// Records a hint about where a missing item may be.
    pub(crate) fn add_lead(&self, lead: Sentence) {
        lock(&self.leads).insert(lead);
    }

    pub(crate) fn leads(&self) -> Vec<Sentence> {
        lock(&self.leads).iter().cloned().collect()
    }

    pub(crate) fn files_read(&self) -> usize {
        lock(&self.read).len()
    }

    pub(super) fn record(&self, skipped: &Arc<Skipped>, readers: impl Iterator<Item = Reader>) {
        lock(&self.skipped).entry(skipped.clone()).or_default().extend(readers);
    }

    pub(super) fn note_link(&self, link: Location, folder_to_allow: PathBuf) {
        lock(&self.links).insert(link, folder_to_allow);
    }

    pub(super) fn note_link_target(&self, link: Location, target: PathBuf) {
        lock(&self.link_targets).insert(link, target);
    }

    pub(crate) fn link_targets(&self) -> BTreeMap<Location, PathBuf> {
        lock(&self.link_targets).clone()
    }

    pub(super) fn note_read(&self, real: &Path) {
        lock(&self.read).insert(real.into());
    }
}
