//! An account's `plugins` folder: its records of marketplaces and installs.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use crate::AccountFolder;
use crate::clients::claude_code::JSON;
use crate::clients::claude_code::project::Project;
use crate::files::{Files, Loaded};
use crate::format::Node;
use crate::locations::Folder;

/// A plugin's id and folder.
type Install = (Rc<str>, PathBuf);

pub(crate) struct Store {
    folder: Option<Folder>,
    path: PathBuf,
    pub(super) marketplaces: Loaded,
    pub(super) installs: Loaded,
    /// The plugins that are installed for each project.
    by_project: HashMap<PathBuf, Vec<Rc<str>>>,
    pub(super) contents: RefCell<HashMap<Install, Rc<Contents>>>,
    pub(super) catalogues: RefCell<HashMap<PathBuf, Option<Rc<super::marketplace::Catalogue>>>>,
    seen: RefCell<HashSet<(PathBuf, Rc<str>, bool)>>,
}

impl Store {
    pub(crate) fn read(
        files: &Files<'_>,
        account: &AccountFolder,
        folder: Option<&Folder>,
    ) -> Self {
        let moved = files.machine.folder_from("CLAUDE_CODE_PLUGIN_CACHE_DIR");
        let (folder, path) = match moved {
            Some(path) => (files.named(&path), path),
            None => {
                (folder.and_then(|it| files.enter(it, "plugins")), account.path.join("plugins"))
            }
        };
        let installs = files.load_in(folder.as_ref(), "installed_plugins.json", JSON);
        let mut by_project = HashMap::<_, Vec<_>>::default();
        for (id, records) in installs.root().fields_of("plugins") {
            for project in records.one_or_many().iter().filter_map(project_of) {
                by_project.entry(project.into()).or_default().push(id.into());
            }
        }
        Self {
            marketplaces: files.load_in(folder.as_ref(), "known_marketplaces.json", JSON),
            folder: folder.and_then(|folder| files.locations.confine(folder).ok()),
            path,
            installs,
            by_project,
            contents: RefCell::default(),
            catalogues: RefCell::default(),
            seen: RefCell::default(),
        }
    }

    /// The plugins that are installed for the person, and if asked those for any project too.
    pub(super) fn installed(&self, with_projects: bool) -> impl Iterator<Item = &str> {
        let all = self.installs.valid().into_iter().flat_map(|it| it.root.fields_of("plugins"));
        let counts = move |records: &Node| {
            with_projects || records.one_or_many().iter().any(|it| project_of(it).is_none())
        };
        all.filter(move |(_, records)| counts(records)).map(|(id, _)| id)
    }

    pub(super) fn installed_for<'a>(
        &'a self,
        project: Option<&'a Project<'_>>,
    ) -> impl Iterator<Item = &'a str> {
        let ids = folders_of(project).filter_map(|folder| self.by_project.get(folder));
        ids.flatten().map(|id| &**id)
    }

    /// Format 1 has one record for each plugin, and format 2 a list.
    pub(super) fn records(&self, id: &str) -> &[Node] {
        self.installs
            .valid()
            .and_then(|it| it.root.at(&["plugins", id]))
            .map_or(&[], Node::one_or_many)
    }

    /// The first record that applies. Neither date, version nor scope ranks them.
    pub(super) fn install(&self, id: &str, project: Option<&Project<'_>>) -> Option<&Node> {
        let applies = |record: &&Node| {
            project_of(record).is_none_or(|own| folders_of(project).any(|it| it == own))
        };
        self.records(id).iter().find(applies)
    }

    /// Opens a folder that the records name. One in the `plugins` folder must stay in there; any
    /// other was chosen by the person, and is a root of its own.
    pub(super) fn open(&self, files: &Files<'_>, path: &str) -> Option<Folder> {
        let path = files.machine.expand_home(Path::new(path));
        let Some(folder) = &self.folder else {
            return path.is_absolute().then(|| files.root(&path))?;
        };
        let inside = path.strip_prefix(&self.path).or(path.strip_prefix(folder.root.real_path()));
        match inside {
            Ok(rest) => files.enter(folder, rest),
            Err(_)
                if path.is_absolute()
                    && !path.components().any(|it| it == Component::ParentDir) =>
            {
                files.root(&path)
            }
            Err(_) => files.enter(folder, &path),
        }
    }

    pub(super) fn first_sight(&self, contents: &Contents, is_active: bool) -> bool {
        self.seen.borrow_mut().insert((contents.path.clone(), contents.prefix.clone(), is_active))
    }
}

/// The one project for which an install was made.
pub(super) fn project_of(record: &Node) -> Option<&Path> {
    let is_scoped = matches!(record.text_of("scope"), Some("project" | "local"));
    is_scoped.then(|| Path::new(record.text_of("projectPath").unwrap_or_default()))
}

fn folders_of<'a>(project: Option<&'a Project<'_>>) -> impl Iterator<Item = &'a Path> {
    project.into_iter().flat_map(|project| [project.workspace.here.path(), project.key_site.path()])
}
