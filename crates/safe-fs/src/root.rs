use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::{Refusal, resolve};

/// An open folder, and the folders in which a link below it may end.
#[derive(Clone)]
pub struct Root {
    pub(crate) here: Arc<Anchor>,
    pub(crate) bounds: Arc<[Arc<Anchor>]>,
    pub(crate) find_bound: Option<Arc<FindBound>>,
    /// The folder outside which nothing is asked of the file system, if it is [sealed](Self::sealed).
    pub(crate) seal: Option<Arc<Anchor>>,
}

/// Given the real path at which a link ends, opens the allowed folder that holds it.
type FindBound = dyn Fn(&Path) -> Option<Root> + Send + Sync;

/// A folder's handle and the path, free of links, at which it was opened.
pub(crate) struct Anchor {
    pub(crate) dir: Dir,
    pub(crate) real: PathBuf,
    /// Whether the handle can itself be listed. That moves its position, so it serves once.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux lists a handle"))]
    pub(crate) is_listable: AtomicBool,
}

impl Anchor {
    pub(crate) fn new(dir: Dir, real: PathBuf, is_listable: bool) -> Arc<Self> {
        Arc::new(Self { dir, real, is_listable: is_listable.into() })
    }
}

impl Root {
    /// Opens any folder that the process can reach, following links. Links below it stay in it.
    pub fn open_ambient(path: &Path) -> Result<Self, Refusal> {
        let real = resolve::real_path(path)?;
        let dir = Dir::open_ambient_dir(&real, ambient_authority())?;
        Ok(Self::bounded_by(Anchor::new(dir, real, false)))
    }

    /// Opens a folder within the bounds, and keeps the bounds. A file is [`Refusal::Absent`].
    pub fn enter(&self, path: impl AsRef<Path>) -> Result<Self, Refusal> {
        Ok(Self { here: self.resolve_folder(path.as_ref())?, ..self.clone() })
    }

    /// Opens a folder within the bounds, and makes it the only bound.
    pub fn narrow(&self, path: impl AsRef<Path>) -> Result<Self, Refusal> {
        let here = self.resolve_folder(path.as_ref())?;
        Ok(Self { seal: self.seal.clone(), ..Self::bounded_by(here) })
    }

    /// The same folder, from which links may also end in the folders of `others`.
    #[must_use]
    pub fn widen(&self, others: &[Self]) -> Self {
        if others.is_empty() {
            return self.clone();
        }
        let bounds = self.bounds.iter().chain(others.iter().map(|other| &other.here));
        Self { bounds: bounds.cloned().collect(), ..self.clone() }
    }

    /// Like [`Self::widen`], for folders that are too many to keep open. `find` is called only
    /// when a link leaves the other bounds, with the real path at which it ends.
    #[must_use]
    pub fn widen_on_demand(
        &self,
        find: impl Fn(&Path) -> Option<Self> + Send + Sync + 'static,
    ) -> Self {
        Self { find_bound: Some(Arc::new(find)), ..self.clone() }
    }

    /// Where the folder really is. Two roots are the same folder when these are equal.
    pub fn real_path(&self) -> &Path {
        &self.here.real
    }

    /// Whether the folder's owner or mode lets anyone but root write to it. Always false on Windows.
    pub fn is_writable_by_non_root(&self) -> bool {
        #[cfg(unix)]
        if let Ok(metadata) = self.here.dir.dir_metadata() {
            use cap_std::fs::MetadataExt;
            return metadata.uid() != 0 || metadata.mode() & 0o022 != 0;
        }
        false
    }

    fn bounded_by(here: Arc<Anchor>) -> Self {
        Self { bounds: Arc::new([here.clone()]), find_bound: None, seal: None, here }
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Root").finish_non_exhaustive()
    }
}
