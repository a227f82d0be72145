//! A folder that a reader asks for files, whether or not it could be opened.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use claude_model::Provenance;
use safe_fs::{Entry, Root};

use crate::facts::{SettingsFile, Unread};

/// A folder, under the path by which a client knows it. It is open, absent or unreadable.
/// Everything inside an absent folder is absent, and everything inside an unreadable folder is
/// unreadable.
#[derive(Clone)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(super) root: Result<Root, Option<Unread>>,
    /// The cached listing, for a folder in which many names are looked up. One listing is quicker
    /// than many lookups.
    pub(super) entries: Option<Arc<[Entry]>>,
}

/// The settings files and the user's folders that one client's reader has opened.
#[derive(Default)]
pub(crate) struct Noted {
    pub(crate) settings: Vec<SettingsFile>,
    pub(crate) folders: Vec<(Folder, Arc<Provenance>)>,
}

impl Folder {
    pub(super) fn new(path: PathBuf, root: Result<Root, Option<Unread>>) -> Self {
        Self { path, root, entries: None }
    }

    pub(crate) fn absent(path: PathBuf) -> Self {
        Self::new(path, Err(None))
    }

    pub(crate) fn not_read(path: PathBuf, unread: Unread) -> Self {
        Self::new(path, Err(Some(unread)))
    }

    pub(crate) fn exists(&self) -> bool {
        !matches!(self.root, Err(None))
    }

    pub(crate) fn unread(&self) -> Option<&Unread> {
        self.root.as_ref().err()?.as_ref()
    }

    /// Where it really is, if it is open.
    pub(crate) fn real_path(&self) -> Option<&Path> {
        self.root.as_ref().ok().map(Root::real_path)
    }

    pub(crate) fn name(&self) -> Arc<str> {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Joins without the `./` and the trailing slash that manifests write.
    pub(crate) fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        let mut joined = self.path.clone();
        joined.extend(path.as_ref().components().filter(|part| *part != Component::CurDir));
        joined
    }

    /// Whether anything exists at `path`, according to the cached listing. `None` means that the
    /// listing cannot tell and the file system must be asked. For example, the file system may
    /// ignore case, or match a non-ASCII letter to an ASCII one.
    pub(super) fn is_among_entries(&self, path: &Path) -> Option<bool> {
        let (entries, path) = (self.entries.as_ref()?, path.to_str()?);
        let first = path.split('/').next()?;
        let may_be_it =
            |entry: &&Entry| entry.name.eq_ignore_ascii_case(first) || !entry.name.is_ascii();
        match entries.iter().find(may_be_it) {
            Some(entry) => (entry.name == path).then_some(true),
            None => path.split('/').all(is_plain_name).then_some(false),
        }
    }
}

/// Whether `name` can only refer to an entry with the same spelling. Windows also opens aliases
/// that no listing shows, such as `MARKET~1`, `a.` and `gone/..`.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_');
    !name.is_empty() && !name.ends_with('.') && name.bytes().all(is_plain)
}

#[cfg(test)]
mod tests {
    use safe_fs::Kind;

    use super::*;

    #[test]
    fn entries_answer_only_for_plain_names() {
        let mut folder = Folder::absent("/app".into());
        assert_eq!(folder.is_among_entries("skills".as_ref()), None);
        folder.entries = Some([Entry { name: "skills".into(), kind: Kind::Folder }].into());
        let answer = |path: &str| folder.is_among_entries(path.as_ref());
        assert_eq!(answer("skills"), Some(true));
        for path in ["agents", "agents/a.md"] {
            assert_eq!(answer(path), Some(false), "{path}");
        }
        for path in ["", "Skills", "skills/a", "./agents", "../agents", "/agents", "café"] {
            assert_eq!(answer(path), None, "{path}");
        }
        for path in ["SKILLS~1", "skills.", "skills ", "gone/../skills", "skills\\a", "skills:a"] {
            assert_eq!(answer(path), None, "{path}");
        }
    }

    #[test]
    fn entry_that_is_not_ascii_may_stand_for_any_name() {
        let mut folder = Folder::absent("/app".into());
        folder.entries = Some([Entry { name: "\u{17f}kills".into(), kind: Kind::Folder }].into());
        assert_eq!(folder.is_among_entries("skills".as_ref()), None);
    }
}
