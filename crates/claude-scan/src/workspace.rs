//! A working folder, its parents and its repository: what every client's project rules start from.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{SkipCode, Within, say};
use foldhash::HashSet;
use safe_fs::{Kind, Refusal};

use crate::files::{Files, Purpose};
use crate::git;
use crate::locations::Folder;

/// The walk below a working folder stops here, so that it stays quick in any tree.
const DEEPEST: usize = 8;
const MOST_FOLDERS: usize = 20_000;

/// Folders of dependencies and build output, in which nobody keeps their own configuration.
const NOT_WALKED: [&str; 6] = ["node_modules", "target", "vendor", "venv", "__pycache__", "dist"];

/// From where the clients' files are judged, and which rows are wanted.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// In no project: the person's and the administrator's rows.
    Nowhere,
    /// In a known project: only that project's own rows.
    Own(&'a Workspace),
    /// In a folder: every row that a client started there meets.
    In(&'a Workspace),
}

impl<'a> View<'a> {
    pub(crate) fn workspace(self) -> Option<&'a Workspace> {
        match self {
            Self::Nowhere => None,
            Self::Own(workspace) | Self::In(workspace) => Some(workspace),
        }
    }

    /// Whether rows that belong to no project are wanted.
    pub(crate) fn wants_account_rows(self) -> bool {
        !matches!(self, Self::Own(_))
    }
}

/// A folder in which a client looks for project files, as a root of its own.
pub(crate) struct Site {
    pub(crate) folder: Folder,
    pub(crate) is_home: bool,
    /// Neighbouring projects share their parents, and each client asks for the same names.
    asked: RefCell<Vec<(&'static str, bool)>>,
    /// Why names in it cannot be looked up, once that has been tried.
    refusal: Cell<Option<Refusal>>,
    opened: RefCell<Vec<(&'static str, Option<Folder>)>>,
}

impl Site {
    fn new(files: &Files<'_>, mut folder: Folder) -> Rc<Self> {
        folder.path = folder.root.real_path().into();
        let is_home = files.locations.is_home(&folder.path);
        Rc::new(Self {
            folder,
            is_home,
            asked: RefCell::default(),
            refusal: Cell::new(None),
            opened: RefCell::default(),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.folder.path
    }

    pub(crate) fn within(&self, files: &Files<'_>) -> Within {
        Within::Project(files.locate(self.path()))
    }

    /// Whether anything stands at `path`.
    pub(crate) fn has(&self, path: &'static str) -> bool {
        if let Some((first, _)) = path.split_once('/') {
            return self.has(first) && self.folder.has(path);
        }
        let known = self.asked.borrow().iter().find(|it| it.0 == path).map(|it| it.1);
        known.unwrap_or_else(|| {
            let refusal = self.folder.root.kind(path).err();
            self.refusal.update(|first| first.or(refusal.filter(|it| *it != Refusal::Absent)));
            let found = refusal.is_none();
            self.asked.borrow_mut().push((path, found));
            found
        })
    }

    pub(crate) fn enter(&self, files: &Files<'_>, name: &'static str) -> Option<Folder> {
        self.has(name).then(|| self.folder_once(name, || files.enter(&self.folder, name)))?
    }

    /// What `open` gave the first time that it was called for `path`.
    pub(crate) fn folder_once(
        &self,
        path: &'static str,
        open: impl FnOnce() -> Option<Folder>,
    ) -> Option<Folder> {
        let known = self.opened.borrow().iter().find(|it| it.0 == path).map(|it| it.1.clone());
        known.unwrap_or_else(|| {
            let folder = open();
            self.opened.borrow_mut().push((path, folder.clone()));
            folder
        })
    }
}

pub(crate) struct Workspace {
    /// The working folder as it was named, which may be through a link.
    pub(crate) asked_as: PathBuf,
    pub(crate) here: Rc<Site>,
    /// The working folder and its parents, nearest first.
    pub(crate) sites: Vec<Rc<Site>>,
    pub(crate) git_root: Option<Rc<Site>>,
    /// For a linked worktree, the checkout that it was made from.
    pub(crate) main_checkout: Option<Rc<Site>>,
}

impl Workspace {
    /// `None` if the folder is gone. Parents that `neighbour` has open are shared.
    pub(crate) fn open(files: &Files<'_>, path: &Path, neighbour: Option<&Self>) -> Option<Self> {
        let open = |path: &Path| {
            let known =
                |path: &Path| neighbour?.sites.iter().find(|site| site.path().as_os_str() == path);
            if let Some(site) = known(path) {
                return Ok(site.clone());
            }
            // One step from an open parent is quicker than resolving the whole path.
            let near = || {
                files
                    .locations
                    .confine(known(path.parent()?)?.folder.enter(path.file_name()?).ok()?)
                    .ok()
            };
            near()
                .map_or_else(|| files.locations.open_root(path), Ok)
                .map(|folder| Site::new(files, folder))
        };
        let here = match open(path) {
            Err(Refusal::BrokenLink) => return None,
            outcome => files.noted(path, outcome)?,
        };
        let parents = here.path().ancestors().skip(1).flat_map(open);
        let mut sites: Vec<_> = std::iter::once(here.clone()).chain(parents).collect();
        let git_root = sites.iter().position(|site| site.has(".git"));
        if let Some(refusal) = here.refusal.get() {
            files.refuse(here.path(), refusal);
        }
        if files.purpose == Purpose::ProjectSecrets {
            sites.truncate(git_root.unwrap_or(0) + 1);
        }
        let git_root = git_root.and_then(|index| sites.get(index)).cloned();
        let main_checkout = git_root
            .as_ref()
            .filter(|_| files.purpose != Purpose::ProjectSecrets)
            .and_then(|root| open(&git::main_checkout(&files.locations, &root.folder)?).ok());
        Some(Self { asked_as: path.into(), here, sites, git_root, main_checkout })
    }

    /// The working folder and its parents up to `last`; the working folder alone without one.
    pub(crate) fn up_to(&self, last: Option<&Rc<Site>>) -> &[Rc<Site>] {
        let index = last.and_then(|last| self.sites.iter().position(|it| Rc::ptr_eq(it, last)));
        self.sites.get(..=index.unwrap_or(0)).unwrap_or_default()
    }

    /// The folders below the working folder that hold one of `marks`. Links are not followed.
    pub(crate) fn nested(&self, files: &Files<'_>, marks: &[&str]) -> Vec<PathBuf> {
        // A home is no monorepo, and on macOS a walk through it asks for permissions.
        let home = files.locations.home.as_ref().map(|home| home.root.real_path());
        if home.is_ok_and(|home| home.starts_with(self.here.path())) {
            return Vec::new();
        }
        let mut found = Vec::new();
        let mut queue = VecDeque::from([(PathBuf::new(), 0)]);
        for _ in 0..MOST_FOLDERS {
            let Some((path, depth)) = queue.pop_front() else { return found };
            let entries = self.here.folder.enter(&path).and_then(|folder| folder.root.entries());
            let entries = entries.unwrap_or_default();
            if depth > 0 && entries.iter().any(|entry| marks.iter().any(|mark| entry.name == *mark))
            {
                found.push(self.here.folder.join(&path));
            }
            let walked = entries.iter().filter(|entry| {
                let name = entry.name.to_string_lossy();
                entry.kind == Kind::Folder
                    && !name.starts_with('.')
                    && !NOT_WALKED.contains(&&*name)
            });
            if depth < DEEPEST {
                queue.extend(walked.map(|entry| (path.join(&entry.name), depth + 1)));
            }
        }
        if !queue.is_empty() {
            let reason = say!("Only its first {} subfolders were searched.", MOST_FOLDERS);
            files.skip(files.locate(self.here.path()), SkipCode::TooMany, reason, None);
        }
        found
    }
}

/// Gives each project file to one project, so that a listing of everything shows it once: to the
/// folder that holds it if that is a known project, and otherwise to the first that reaches it.
#[derive(Default)]
pub(crate) struct Claims {
    known: HashSet<PathBuf>,
    taken: RefCell<HashSet<(PathBuf, &'static str)>>,
}

impl Claims {
    pub(crate) fn among(projects: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { known: projects.into_iter().collect(), taken: RefCell::default() }
    }

    pub(crate) fn knows(&self, project: &Path) -> bool {
        self.known.contains(project)
    }

    /// Whether the rows of `what`, in the folder `site`, are wanted in this view.
    pub(crate) fn wants(&self, view: View<'_>, site: &Path, what: &'static str) -> bool {
        let View::Own(workspace) = view else { return true };
        (workspace.here.path() == site || !self.knows(site))
            && self.taken.borrow_mut().insert((site.into(), what))
    }
}
