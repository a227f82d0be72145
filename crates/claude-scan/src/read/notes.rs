//! What the jobs of a scan write down beside their facts: what was read, and what was not.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use claude_model::{Location, Sentence, SkipCode, Skipped, say};
use foldhash::HashSet;
use safe_fs::{Limit, Refusal};

use super::disk::{Disk, lock};
use super::refusal;
use crate::facts::Unread;

#[derive(Default)]
pub(super) struct Notes {
    leads: Mutex<BTreeSet<Sentence>>,
    skipped: Mutex<BTreeSet<Arc<Skipped>>>,
    read: Mutex<HashSet<OsString>>,
}

impl Disk {
    /// Writes down that something was not read, or that its client refuses it.
    pub(crate) fn skip(&self, path: Location, code: SkipCode, reason: Sentence) -> Arc<Skipped> {
        self.record(Skipped { path, code, reason, position: None })
    }

    /// Writes down that the folder at `path` lies below the last level that is searched.
    pub(crate) fn too_deep(&self, path: &Path, deepest: usize) -> Unread {
        let reason = say!("It is more than {} folders deep, and was not searched.", deepest);
        Unread(self.skip(self.locate(path), SkipCode::TooMany, reason))
    }

    /// What was skipped so far, once for each path and kind of trouble.
    pub(crate) fn skipped(&self) -> Vec<Skipped> {
        let mut skipped: Vec<_> =
            lock(&self.shared.notes.skipped).iter().map(|it| Skipped::clone(it)).collect();
        skipped.dedup_by(|next, first| next.path == first.path && next.code == first.code);
        skipped
    }

    /// Writes down where something that is not found may be.
    pub(crate) fn add_lead(&self, lead: Sentence) {
        lock(&self.shared.notes.leads).insert(lead);
    }

    pub(crate) fn leads(&self) -> Vec<Sentence> {
        lock(&self.shared.notes.leads).iter().cloned().collect()
    }

    pub(crate) fn files_read(&self) -> usize {
        lock(&self.shared.notes.read).len()
    }

    pub(super) fn record(&self, skipped: Skipped) -> Arc<Skipped> {
        let skipped = Arc::new(skipped);
        lock(&self.shared.notes.skipped).insert(skipped.clone());
        skipped
    }

    /// Writes a refusal down. `None` means that there is nothing for a client to read either.
    pub(super) fn refuse(&self, path: &Path, refusal: Refusal, limit: Limit) -> Option<Unread> {
        let (code, reason) = refusal::describe(refusal, limit)?;
        let of_link =
            self.activity.during(|| refusal::describe_link(refusal, path, |it| self.locate(it)));
        let skipped = self.skip(self.locate(path), code, of_link.unwrap_or(reason));
        skipped.may_hide_items().then_some(Unread(skipped))
    }

    pub(super) fn note_read(&self, real: &Path) {
        lock(&self.shared.notes.read).insert(real.into());
    }
}
