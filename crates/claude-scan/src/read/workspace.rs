//! A working folder, its parents and its repository: what every client's project files start from.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use claude_model::{Location, SkipCode, Within, say};
use foldhash::HashMap;
use safe_fs::{Kind, Refusal};

use super::disk::Disk;
use super::documents::Format;
use super::folder::Folder;
use super::lock::lock;
use super::{git, server_files};
use crate::facts::{Loaded, Places, Unread};
use crate::machine::Platform;

/// The search below a working folder stops here, so that it stays quick in any tree.
const DEEPEST: usize = 32;
const MOST_FOLDERS: usize = 20_000;

/// Folders of dependencies and build output, in which nobody keeps their own configuration.
const NOT_SEARCHED: [&str; 6] = ["node_modules", "target", "vendor", "venv", "__pycache__", "dist"];

const CLAUDE: &str = ".claude";

/// How many parent folders stay open. Each uses a file handle, and macOS allows only 256.
const MOST_PARENTS_KEPT: usize = 32;

pub(crate) struct Workspace {
    /// The working folder as it was named, which may be through a link.
    pub(crate) asked_as: PathBuf,
    pub(crate) here: Arc<ProjectDir>,
    /// The working folder and its parents, nearest first.
    pub(crate) dirs: Vec<Arc<ProjectDir>>,
    pub(crate) git_root: Option<Arc<ProjectDir>>,
    /// For a linked worktree, the checkout that it was made from.
    pub(crate) main_checkout: Option<Arc<ProjectDir>>,
    /// Why heads cannot tell whether there is such a checkout.
    pub(crate) unread_worktree: Option<Unread>,
    /// The projects below the working folder, once they have been searched for.
    pub(crate) below: Vec<PathBuf>,
    /// Whether the scan is about this one folder, and not about all known projects.
    pub(crate) is_asked_about: bool,
}

/// A folder in which a client looks for project files. It is opened at its real path, as a root.
pub(crate) struct ProjectDir {
    pub(crate) folder: Folder,
    pub(crate) location: Location,
    /// Whether this folder is the home, where `.claude` and similar folders are the user's and not
    /// a project's.
    pub(crate) is_home: bool,
    /// A cache of which names exist here. Projects share their parent folders, and every client
    /// looks for the same names.
    asked: Mutex<Vec<(&'static str, bool)>>,
    /// A working folder's `.claude`, kept open, since a dozen files are looked for in it.
    claude: Option<Folder>,
}

/// Opens workspaces. It keeps some parents open, since neighbouring projects share them.
#[derive(Default)]
pub(crate) struct Projects {
    parents: Mutex<HashMap<OsString, Arc<ProjectDir>>>,
}

impl Projects {
    /// A working folder that is absent or unread has no parents.
    pub(crate) fn open(&self, disk: &Disk, path: &Path) -> Workspace {
        if !path.is_absolute() {
            return Workspace::of(disk, Folder::absent(path.into()));
        }
        let mut here = self.open_dir(disk, path);
        disk.keep_entries(&mut here.folder);
        if let (Ok(root), Some(entries)) = (&here.folder.root, &here.folder.entries)
            && entries.iter().any(|entry| entry.name == CLAUDE && entry.kind == Kind::Folder)
            // A refusal is written down only when a client asks for the folder.
            && let Ok(root) = disk.activity.during(|| root.enter(CLAUDE))
        {
            let mut claude = Folder::new(here.folder.join(CLAUDE), Ok(root));
            disk.keep_entries(&mut claude);
            here.claude = Some(claude);
        }
        let here = Arc::new(here);
        let mut workspace = Workspace::alone(path, here.clone());
        let Some(real) = here.folder.real_path() else { return workspace };
        // A review reads no parent and none of git's files, so each folder is a repository's top.
        if disk.shared.seal.is_some() {
            return Workspace { git_root: Some(here), ..workspace };
        }
        workspace.dirs.extend(real.ancestors().skip(1).map(|parent| self.parent(disk, parent)));
        workspace.git_root = workspace.dirs.iter().find(|dir| dir.has(disk, ".git")).cloned();
        if disk.shared.only_projects {
            workspace.dirs = workspace.up_to(workspace.git_root.as_ref()).to_vec();
        } else if let Some(Ok(root)) = workspace.git_root.as_ref().map(|dir| &dir.folder.root) {
            match disk.activity.during(|| git::main_checkout(disk, root)) {
                Ok(path) => workspace.main_checkout = Some(self.parent(disk, &path)),
                Err(unread) => workspace.unread_worktree = unread,
            }
        }
        workspace
    }

    /// Closes the cached parent folders. On Windows, an open folder cannot be renamed or deleted.
    pub(crate) fn close_parents(&self) {
        lock(&self.parents).clear();
    }

    fn parent(&self, disk: &Disk, path: &Path) -> Arc<ProjectDir> {
        if let Some(dir) = lock(&self.parents).get(path.as_os_str()) {
            return dir.clone();
        }
        let dir = Arc::new(self.open_dir(disk, path));
        let mut parents = lock(&self.parents);
        if parents.len() == MOST_PARENTS_KEPT {
            parents.clear();
        }
        parents.insert(path.into(), dir.clone());
        dir
    }

    fn open_dir(&self, disk: &Disk, path: &Path) -> ProjectDir {
        let mut has_git = false;
        let mut folder = disk.open(path.into(), || {
            // A project that was a link to a folder that is gone is just gone.
            let root = disk.open_root(path).map_err(|refusal| match refusal {
                Refusal::BrokenLink => Refusal::Absent,
                refusal => refusal,
            })?;
            // This also shows whether names can be looked up in it.
            match root.kind(".git") {
                Ok(_) => has_git = true,
                Err(Refusal::Absent) => {}
                Err(refusal) => return Err(refusal),
            }
            Ok(root)
        });
        if let Some(real) = folder.real_path() {
            folder.path = real.into();
        }
        let dir = ProjectDir::new(disk, folder);
        lock(&dir.asked).push((".git", has_git));
        dir
    }
}

impl Workspace {
    /// A workspace for a working folder that timed out.
    pub(crate) fn unread(disk: &Disk, path: &Path, unread: Unread) -> Self {
        Self::of(disk, Folder::not_read(path.into(), unread))
    }

    fn of(disk: &Disk, folder: Folder) -> Self {
        Self::alone(&folder.path.clone(), Arc::new(ProjectDir::new(disk, folder)))
    }

    fn alone(asked_as: &Path, here: Arc<ProjectDir>) -> Self {
        Self {
            asked_as: asked_as.into(),
            dirs: vec![here.clone()],
            here,
            git_root: None,
            main_checkout: None,
            unread_worktree: None,
            below: Vec::new(),
            is_asked_about: false,
        }
    }

    /// The working folder and its parents up to `last`. If `last` is `None`, only the working
    /// folder.
    pub(crate) fn up_to(&self, last: Option<&Arc<ProjectDir>>) -> &[Arc<ProjectDir>] {
        let index = last.and_then(|last| self.dirs.iter().position(|dir| Arc::ptr_eq(dir, last)));
        self.dirs.get(..=index.unwrap_or(0)).unwrap_or_default()
    }

    /// The paths by which a client may know `dir`: its real one, and on Windows also the one in
    /// [`Self::asked_as`], which may have another case or a mapped drive's letter.
    pub(crate) fn paths_of<'a>(&'a self, disk: &Disk, dir: &'a ProjectDir) -> Vec<&'a Path> {
        let mut paths = vec![dir.path()];
        if disk.machine().platform == Platform::Windows {
            let is_dir = |path: &&Path| disk.real_folder(path).as_deref() == Some(dir.path());
            paths.extend(self.asked_as.ancestors().find(is_dir));
        }
        paths
    }

    /// Finds the folders below the working folder that hold one of `marks`. No link is followed,
    /// and no folder that `is_left_out` is entered.
    /// A scan for secrets also searches the files with servers that it passes.
    pub(crate) fn search_below(
        &mut self,
        disk: &Disk,
        marks: &[&str],
        is_left_out: impl Fn(&Path) -> bool,
    ) {
        // Do not search the home or a folder above it. It is not a project, and on macOS walking
        // through it triggers permission prompts.
        if disk.open_home().is_some_and(|home| home.real_path().starts_with(self.here.path())) {
            return;
        }
        let mut queue = VecDeque::from([(PathBuf::new(), 0)]);
        for _ in 0..MOST_FOLDERS {
            let Some((path, depth)) = queue.pop_front() else { return };
            if depth > DEEPEST {
                disk.too_deep(&self.here.folder.join(path), DEEPEST);
                continue;
            }
            if depth > 0 && is_left_out(&self.here.folder.join(&path)) {
                continue;
            }
            let folder = disk.enter(&self.here.folder, &path);
            let entries = disk.entries(&folder).unwrap_or_default();
            // `secrets --in` picks them from the whole tree, and keeps out of chat history.
            if !disk.shared.only_projects || disk.shared.seal.is_some() {
                server_files::among(disk, &folder, &entries);
            }
            if depth > 0 && entries.iter().any(|entry| marks.iter().any(|it| entry.name == *it)) {
                self.below.push(folder.path);
            }
            for entry in entries.iter().filter(|entry| entry.kind == Kind::Folder) {
                let name = entry.name.to_string_lossy();
                let is_searched = !name.starts_with('.') && !NOT_SEARCHED.contains(&&*name);
                if is_searched && queue.len() <= MOST_FOLDERS {
                    queue.push_back((path.join(&entry.name), depth + 1));
                }
            }
        }
        if !queue.is_empty() {
            let reason = say!("Only its first {} subfolders were searched.", MOST_FOLDERS);
            disk.skip(self.here.location.clone(), SkipCode::TooMany, reason);
        }
    }

    /// One of the projects in [`Self::below`].
    pub(crate) fn open_below(&self, disk: &Disk, path: &Path) -> Arc<ProjectDir> {
        Arc::new(ProjectDir::new(disk, disk.confine(disk.enter(&self.here.folder, path))))
    }
}

impl ProjectDir {
    fn new(disk: &Disk, folder: Folder) -> Self {
        let is_home =
            disk.open_home().is_some_and(|home| folder.real_path() == Some(home.real_path()));
        let location = disk.locate(&folder.path);
        Self { folder, location, is_home, asked: Mutex::default(), claude: None }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.folder.path
    }

    pub(crate) fn within(&self) -> Option<Within> {
        Some(Within::Project(self.location.clone()))
    }

    /// Whether anything exists at `path`. False if this folder could not be read.
    pub(crate) fn has(&self, disk: &Disk, path: &'static str) -> bool {
        let (base, rest) = self.nearest(path);
        if let Some(is_there) = base.is_among_entries(rest.as_ref()) {
            return is_there;
        }
        let asked = lock(&self.asked).iter().find(|(name, _)| *name == path).copied();
        if let Some((_, is_there)) = asked {
            return is_there;
        }
        let may_be_there = path.split_once('/').is_none_or(|(first, _)| self.has(disk, first));
        let is_there = may_be_there && disk.has(base, rest);
        lock(&self.asked).push((path, is_there));
        is_there
    }

    /// Whether this folder is a project that has files which only the client of `places` uses.
    pub(crate) fn is_marked(&self, disk: &Disk, places: &Places) -> bool {
        !self.is_home && places.project_marks.iter().any(|mark| self.has(disk, mark))
    }

    /// Whether anything stands at `path`, or heads cannot tell.
    pub(crate) fn may_have(&self, disk: &Disk, path: &'static str) -> bool {
        self.folder.unread().is_some() || self.has(disk, path)
    }

    pub(crate) fn enter(&self, disk: &Disk, path: &'static str) -> Folder {
        if !self.may_have(disk, path) {
            return Folder::absent(self.folder.join(path));
        }
        match self.nearest(path) {
            (folder, "") => folder.clone(),
            (base, rest) => disk.enter(base, rest),
        }
    }

    pub(crate) fn load(&self, disk: &Disk, path: &'static str, format: Format) -> Loaded {
        if self.may_have(disk, path) {
            let (base, rest) = self.nearest(path);
            disk.load(base, rest, format)
        } else {
            Loaded::Absent
        }
    }

    /// The deepest open folder that contains `path`, and the rest of the path from there.
    pub(super) fn nearest<'a>(&self, path: &'a str) -> (&Folder, &'a str) {
        match (&self.claude, path.split_once('/').unwrap_or((path, ""))) {
            (Some(folder), (CLAUDE, rest)) => (folder, rest),
            _ => (&self.folder, path),
        }
    }
}
