//! Confines a review: it opens only the reviewed folder, looks up nothing outside that folder, and
//! does a limited amount of work whatever the folder contains.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use safe_fs::{Limit, Presence, Refusal, Root};

use crate::decide::glob;

/// The limit on a review's total work, measured as bytes read. Each file and folder has its own
/// limits, but links and catalogues can lead to the same large folder thousands of times.
const MOST_WORK: u64 = 1 << 30;

/// Folders that a build or a package manager creates. A fresh clone lacks them, so a path that is
/// missing there is not a fault.
const GENERATED: [&str; 9] =
    ["node_modules", ".venv", "venv", "vendor", "dist", "build", ".build", "out", "target"];

/// Limits for matching a missing path against `.gitignore`: `MOST_IGNORED` lines are tried, on the
/// first `DEEPEST` components of the path.
const MOST_IGNORED: usize = 1000;
const DEEPEST: usize = 8;

/// What each step counts as, in bytes read.
pub(crate) mod cost {
    pub(crate) const ENTRY: usize = 512;
    pub(crate) const OPENING: usize = 2048;
    pub(crate) const ROW: usize = 8192;
    /// One value of a JSON file, each time that the file is loaded. A few values can make a row.
    pub(crate) const VALUE: usize = ROW / 4;
    /// The most that one file counts for. A larger file is only hashed, which is much quicker than
    /// parsing or searching it.
    pub(crate) const MOST_FOR_FILE: usize = 32 << 20;
}

pub(super) struct Seal {
    pub(super) root: Result<Root, Refusal>,
    work: AtomicU64,
    /// The lines of the `.gitignore` at the top.
    ignored: OnceLock<Vec<String>>,
}

impl Seal {
    pub(super) fn new(root: Result<Root, Refusal>) -> Self {
        Self {
            root: root.map(|root| root.sealed()),
            work: AtomicU64::new(0),
            ignored: OnceLock::new(),
        }
    }

    /// False once the limit is passed.
    pub(super) fn spend(&self, work: usize) -> bool {
        self.work.fetch_add(work as u64, Ordering::Relaxed) + work as u64 <= MOST_WORK
    }

    /// What exists at `path`. The answer is "unknown" for a path outside the reviewed folder, and
    /// for a missing path that a build may create.
    pub(super) fn presence(&self, path: &Path) -> Presence {
        let Ok(root) = &self.root else { return Presence::Unknown };
        match root.presence(path) {
            Presence::Absent if self.is_generated(path) => Presence::Unknown,
            presence => presence,
        }
    }

    /// Whether a clone is not meant to have `path`: it is built or installed, or git ignores it.
    pub(super) fn is_generated(&self, path: &Path) -> bool {
        let Ok(root) = &self.root else { return false };
        let mut names = Vec::new();
        for part in path.strip_prefix(root.real_path()).unwrap_or(path).components() {
            match part {
                Component::ParentDir => drop(names.pop()),
                Component::Normal(name) => names.push(name.to_string_lossy()),
                _ => {}
            }
        }
        let lines = self.ignored.get_or_init(|| {
            let file =
                root.read(".gitignore", Limit::TOML).map(|it| it.into_bytes()).unwrap_or_default();
            let text = String::from_utf8_lossy(&file);
            text.lines().take(MOST_IGNORED).map(|line| line.trim().into()).collect()
        });
        // As in git, the last line that fits decides, and one with a slash starts at the top.
        let is_ignored = |names: &[Cow<'_, str>]| {
            let Some(name) = names.last() else { return false };
            let fits = |line: &&String| {
                let pattern = line.trim_start_matches('!').trim_end_matches('/');
                if pattern.contains('/') { fits_path(pattern, names) } else { glob(pattern, name) }
            };
            GENERATED.contains(&&**name)
                || lines.iter().rfind(fits).is_some_and(|it| !it.starts_with('!'))
        };
        (1..=names.len().min(DEEPEST)).filter_map(|length| names.get(..length)).any(is_ignored)
    }

    /// The text of the link at `path`, or of the first link on the way to it.
    pub(super) fn link_text(&self, path: &Path) -> Option<PathBuf> {
        let root = self.root.as_ref().ok()?;
        let mut inside = path.ancestors().take_while(|it| *it != root.real_path());
        inside.find_map(|it| root.link_text(it))
    }
}

/// Whether a pattern of `.gitignore` fits the whole path that `names` make up. A `*` stays within
/// one name, and `**` stands for any number of names, or at the end for at least one.
fn fits_path(pattern: &str, names: &[Cow<'_, str>]) -> bool {
    // Each number of names that the parts so far can account for, in ascending order.
    let mut ends = vec![0];
    let mut parts = pattern.trim_start_matches('/').split('/').peekable();
    while let Some((part, &first)) = parts.next().zip(ends.first()) {
        ends = if part == "**" {
            (first + usize::from(parts.peek().is_none())..=names.len()).collect()
        } else {
            let fits = |end: &usize| names.get(*end).is_some_and(|name| glob(part, name));
            ends.into_iter().filter(fits).map(|end| end + 1).collect()
        };
    }
    ends.contains(&names.len())
}
