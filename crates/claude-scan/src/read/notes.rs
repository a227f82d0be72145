//! What the jobs of a scan write down beside their facts: what was read, and what was not.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use claude_model::{Sentence, Skipped};
use foldhash::HashSet;

use super::lock::lock;

#[derive(Default)]
pub(crate) struct Notes {
    leads: Mutex<BTreeSet<Sentence>>,
    skipped: Mutex<BTreeSet<Arc<Skipped>>>,
    read: Mutex<HashSet<OsString>>,
}

impl Notes {
    /// What was skipped so far, once for each path and kind of trouble.
    pub(crate) fn skipped(&self) -> Vec<Skipped> {
        let mut skipped: Vec<_> = lock(&self.skipped).iter().map(|it| Skipped::clone(it)).collect();
        skipped.dedup_by(|next, first| {
            let is_same = next.path == first.path && next.code == first.code;
            if is_same {
                first.holds = first.holds.or(&next.holds);
            }
            is_same
        });
        skipped
    }

    /// Writes down where something that is not found may be.
    pub(crate) fn add_lead(&self, lead: Sentence) {
        lock(&self.leads).insert(lead);
    }

    pub(crate) fn leads(&self) -> Vec<Sentence> {
        lock(&self.leads).iter().cloned().collect()
    }

    pub(crate) fn files_read(&self) -> usize {
        lock(&self.read).len()
    }

    pub(super) fn record(&self, skipped: Skipped) -> Arc<Skipped> {
        let skipped = Arc::new(skipped);
        lock(&self.skipped).insert(skipped.clone());
        skipped
    }

    pub(super) fn note_read(&self, real: &Path) {
        lock(&self.read).insert(real.into());
    }
}
