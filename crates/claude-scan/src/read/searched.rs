//! In a scan for secrets, each file is searched as it is read, whichever reader asks for it. So no
//! file is read twice, and other scans do none of this work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Within};
use safe_fs::Contents;

use crate::secrets::{self, FileKind, Search};

/// The searched files, by their real paths.
#[derive(Default)]
pub(crate) struct SearchedFiles(pub(crate) BTreeMap<PathBuf, SearchedFile>);

#[derive(Default)]
pub(crate) struct SearchedFile {
    pub(crate) search: Option<Arc<Search>>,
    pub(crate) readable_by_others: bool,
    /// The paths at which it was read.
    pub(crate) paths: BTreeSet<PathBuf>,
    /// The clients that are known to read it, each with its path and its project or plugin.
    pub(crate) readers: BTreeSet<(Client, PathBuf, Option<Within>)>,
}

impl SearchedFile {
    pub(super) fn of(contents: &Contents, path: &Path) -> Self {
        Self {
            readable_by_others: contents.readable_by_others(),
            ..Self::of_bytes(contents.bytes(), path)
        }
    }

    pub(crate) fn of_bytes(bytes: &[u8], path: &Path) -> Self {
        let search = FileKind::of(path, bytes).map(|kind| {
            let mut search = secrets::search(bytes, kind);
            if secrets::is_sample(path, kind) {
                search.hits.retain(|hit| hit.kinds.keys().any(|kind| kind.has_own_format()));
            }
            Arc::new(search)
        });
        Self { search, paths: [path.into()].into(), ..Self::default() }
    }
}

impl SearchedFiles {
    pub(crate) fn add(&mut self, real: &Path, mut file: SearchedFile) {
        let known = self.0.entry(real.into()).or_default();
        // The path that sorts first decides the kind of file, so that the result does not depend on
        // the order of the threads.
        if known.paths.first().is_none_or(|first| Some(first) > file.paths.first()) {
            (known.search, known.readable_by_others) = (file.search, file.readable_by_others);
        }
        known.paths.append(&mut file.paths);
    }

    pub(crate) fn add_reader(
        &mut self,
        real: &Path,
        client: Client,
        path: PathBuf,
        within: Option<Within>,
    ) {
        self.0.entry(real.into()).or_default().readers.insert((client, path, within));
    }

    pub(crate) fn count(&self) -> usize {
        self.0.values().filter(|file| file.search.is_some()).count()
    }
}
