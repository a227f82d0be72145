//! The part of [`Disk`] for a scan for secrets: what was searched, and which client reads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Within};

use super::disk::Disk;
use super::lock::lock;
use super::searched::{SearchedFile, SearchedFiles};
use crate::facts::AccountFolder;

impl Disk {
    /// A disk that searches each file for secrets as it is read.
    pub(crate) fn searching(&self) -> Self {
        Self { searched: Some(Arc::default()), ..self.clone() }
    }

    /// Whether nothing of the user's or the system's is read, as in a review.
    pub(crate) fn reads_only_projects(&self) -> bool {
        self.shared.only_projects
    }

    pub(crate) fn accounts(&self) -> &[AccountFolder] {
        &self.shared.skill_folders.accounts
    }

    pub(crate) fn take_searched(&self) -> SearchedFiles {
        self.searched.as_ref().map(|it| std::mem::take(&mut *lock(it))).unwrap_or_default()
    }

    pub(super) fn has_searched(&self, real: &Path) -> bool {
        self.searched.as_ref().is_some_and(|it| lock(it).0.contains_key(real))
    }

    /// Notes that `client` reads a file, at which path, and for which project or plugin.
    pub(super) fn note_reader(
        &self,
        real: &Path,
        client: Client,
        place: impl FnOnce() -> (PathBuf, Option<Within>),
    ) {
        if let Some(searched) = &self.searched {
            let (path, within) = place();
            lock(searched).add_reader(real, client, path, within);
        }
    }

    /// A configuration that a variable holds is searched like a file without a real path.
    pub(super) fn search_variable(&self, variable: &str, text: &str, client: Client) {
        if let Some(searched) = &self.searched {
            let (real, name) = (Path::new(""), PathBuf::from(format!("${variable}")));
            lock(searched).add(real, SearchedFile::of_bytes(text.as_bytes(), &name));
            lock(searched).add_reader(real, client, name, None);
        }
    }
}
