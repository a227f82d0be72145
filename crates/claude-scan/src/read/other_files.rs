//! Finding the files of a client that belong to no known item. A listing only names them. A
//! snapshot or a search for secrets also reads them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Effect, Location, Provenance, Scope, SkipCode, say};
use foldhash::HashSet;
use indexmap::IndexSet;
use safe_fs::{Entry, Kind, Limit};

use super::disk::Disk;
use super::documents::Format;
use super::folder::Folder;
use super::instructions::Measurer;
use super::owned::{is_cache_or_marker, is_in_dependencies, name_of};
use super::skills;
use super::workspace::ProjectDir;
use crate::decide::{effect, glob, misspelt};
use crate::facts::{Document, OtherFile, OwnedFile, OwnedFiles, Places};

/// The limit on depth. Each level keeps a folder open, which uses a file handle.
const DEEPEST: usize = 16;
/// The limit on files and folders for one client in one project or account.
const MOST: usize = 10_000;

/// The names that are listed in every account's folder. That folder is mostly history, so only the
/// names that could also be in a project's folder are taken.
const IN_ANY_ACCOUNT: [&str; 18] = [
    "AGENTS.md",
    "agent",
    "agents",
    "bin",
    "command",
    "commands",
    "hooks",
    "hooks.json",
    "instructions",
    "modes",
    "output-styles",
    "policies",
    "prompts",
    "rules",
    "scripts",
    "skills",
    "steering",
    "workflows",
];

/// What the clients write into any folder as they run.
const RECORDS: [&str; 5] = ["*.lock", "*.log", "*.sqlite", "*.sqlite-*", "*.sqlite3"];

/// A link in one of these folders may lead only into it, or into another folder of skills.
const CONFINED: [&str; 4] = ["skills", "skill", "commands", "agents"];

/// The files in which Claude Code follows `@` imports.
const IMPORTING: [&str; 3] = ["*CLAUDE.md", "CLAUDE.local.md", "*rules/*.md"];

/// The files and folders that belong to an item.
#[derive(Default)]
pub(crate) struct Taken<'a> {
    pub(crate) locations: HashSet<&'a Location>,
    /// A client may reach a skill through a link, so skills are also known by their real paths.
    pub(crate) real_paths: HashSet<&'a Path>,
}

/// Finds one client's files in one project or account.
pub(crate) struct Finder<'a> {
    disk: &'a Disk,
    places: &'a Places,
    taken: &'a Taken<'a>,
    provenance: &'a Arc<Provenance>,
    seen: HashSet<PathBuf>,
    found: Vec<OtherFile>,
    /// If the file or folder that is being walked has a misspelt name, the name that was probably
    /// meant.
    meant: Option<&'static str>,
}

/// Whether the file or folder at `path` in a project or an account is passed over.
pub(crate) fn is_left_out(path: &str, places: &Places) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    is_cache_or_marker(name)
        // `vendor` is not left out, because among rules or hooks it may well be the user's own
        // folder.
        || (is_in_dependencies(name) && name != "vendor")
        || RECORDS.iter().any(|pattern| glob(pattern, name))
        || places.left_out.iter().any(|pattern| glob(pattern, path))
}

fn is_script(path: &str) -> bool {
    effect::of_file(path) == Effect::Runs && !path.ends_with(".json")
}

impl<'a> Finder<'a> {
    /// No client loads an item from these files, so `disk` should have no reader.
    pub(crate) fn new(
        disk: &'a Disk,
        places: &'a Places,
        taken: &'a Taken<'a>,
        provenance: &'a Arc<Provenance>,
    ) -> Self {
        Self {
            disk,
            places,
            taken,
            provenance,
            seen: HashSet::default(),
            found: Vec::new(),
            meant: None,
        }
    }

    pub(crate) fn in_account(mut self, folder: &Folder) -> Vec<OtherFile> {
        self.account(folder.clone());
        self.imports(folder, &self.disk.home());
        self.found
    }

    fn account(&mut self, mut folder: Folder) {
        self.disk.keep_entries(&mut folder);
        // An administrator's folder has no history, so all of it is configuration.
        let is_whole = self.provenance.source.scope == Scope::Managed;
        let is_configuration = |Entry { name, kind }: &&Entry| {
            let name = name.to_string_lossy();
            let does_something = name.ends_with(".md")
                || name == ".env"
                || matches!(effect::of_file(&name), Effect::Runs | Effect::Allows);
            is_whole || (*kind != Kind::Folder && does_something)
        };
        let entries = folder.entries.as_deref().unwrap_or_default().iter();
        let like = misspelt::folder_of(self.provenance.source.client).unwrap_or_default();
        let is_misspelt =
            |it: &Entry| self.meant_by(&it.name.to_string_lossy(), &folder, like).is_some();
        let at_top = entries.filter(|it| is_configuration(it) || is_misspelt(it));
        let at_top = at_top.filter_map(|entry| entry.name.to_str());
        let known = IN_ANY_ACCOUNT.iter().chain(self.places.in_account).copied();
        for path in at_top.chain(known).collect::<IndexSet<_>>() {
            let is_in_whole = is_whole && path.contains('/');
            if !is_in_whole && folder.is_among_entries(path.as_ref()) != Some(false) {
                self.meant = self.meant_by(path, &folder, like);
                self.start_at(&folder, path);
            }
        }
        self.meant = None;
    }

    /// The files at and below `paths`.
    pub(crate) fn in_project(mut self, dir: &ProjectDir, paths: &[&'static str]) -> Vec<OtherFile> {
        let accounts = &self.disk.shared.skill_folders.accounts;
        for path in paths {
            let first = path.split('/').next().unwrap_or(path);
            // In the home, a hidden folder is the user's own, with its history.
            let is_users = || {
                (dir.is_home && first.starts_with('.'))
                    || accounts.iter().any(|account| account.path == dir.path().join(first))
            };
            match dir.nearest(path) {
                // A search of one project has no job for the account, so list the account's files
                // here.
                _ if is_users() && self.disk.shared.only_projects => {
                    self.account(self.disk.enter(&dir.folder, first));
                }
                _ if is_users() => {}
                (open, "") => self.folder(open, path),
                _ => self.start_at(&dir.folder, path),
            }
        }
        self.imports(&dir.folder, &dir.folder);
        self.found
    }

    /// For a comparison, adds the files in `bound` that Claude Code's instructions import with `@`.
    /// `top` is the folder from which the names of the files found so far start.
    fn imports(&mut self, top: &Folder, bound: &Folder) {
        if !self.disk.hashes_files || self.provenance.source.client != Client::ClaudeCode {
            return;
        }
        let mut measurer = Measurer::new(&Disk { notes_skips: false, ..self.disk.clone() });
        for OtherFile { name, .. } in &self.found {
            if IMPORTING.iter().any(|pattern| glob(pattern, name)) {
                measurer.with_imports(top, name.as_ref(), bound, 0);
            }
        }
        let known: HashSet<_> = self.found.iter().map(|it| it.location.clone()).collect();
        let first_new = self.found.len();
        for path in measurer.imported {
            if !known.contains(&self.disk.locate(&bound.join(&path))) {
                self.start_at(bound, &name_of(&path));
            }
        }
        self.found.iter_mut().skip(first_new).for_each(|it| it.is_imported = true);
    }

    /// The name that was probably meant, if `name` is misspelt. `folder` is a client's folder that
    /// holds the same names as the project folder `like`. A file does not count as misspelt if the
    /// correctly named file is there too, since it is then probably a copy.
    fn meant_by(&self, name: &str, folder: &Folder, like: &str) -> Option<&'static str> {
        misspelt::meant(like, name).filter(|it| !it.contains('.') || !self.disk.has(folder, it))
    }

    fn start_at(&mut self, base: &Folder, path: &str) {
        if let Ok(root) = &base.root
            && let Ok(kind) = self.disk.activity.during(|| root.kind(path))
        {
            self.entry(base, path.as_ref(), kind, path);
        }
    }

    /// `name` is the folder's path from the project's or the account's.
    fn folder(&mut self, folder: &Folder, name: &str) {
        let Some(real) = folder.real_path() else { return };
        if self.taken.real_paths.contains(real) || !self.seen.insert(real.into()) {
            return;
        }
        if name.matches('/').count() > DEEPEST {
            self.disk.too_deep(&folder.path, DEEPEST);
            return;
        }
        for entry in self.disk.entries(folder).unwrap_or_default() {
            if self.found.len() + self.seen.len() > MOST {
                let reason = say!(
                    "The client has more than {} files and folders here. The rest were not listed.",
                    MOST
                );
                self.disk.skip(self.disk.locate(&folder.path), SkipCode::TooMany, reason);
                return;
            }
            let (last, outer) = (entry.name.to_string_lossy(), self.meant);
            self.meant = outer.or_else(|| self.meant_by(&last, folder, name));
            self.entry(folder, entry.name.as_ref(), entry.kind, &[name, "/", &last].concat());
            self.meant = outer;
        }
    }

    /// Adds the file or folder at `path` in `parent`.
    fn entry(&mut self, parent: &Folder, path: &Path, kind: Kind, name: &str) {
        let Some(real) = parent.real_path().map(|real| real.join(path)) else { return };
        if kind == Kind::Other
            || self.taken.real_paths.contains(&*real)
            || is_left_out(name, self.places)
        {
            return;
        }
        let location = self.disk.locate(&parent.join(path));
        if self.taken.locations.contains(&location) {
            return;
        }
        if kind != Kind::File {
            let inner = self.enter(parent, path, kind);
            // A link to the project itself, or to a folder above, would bring all its other files.
            let leads_up = inner.real_path().is_some_and(|it| it != real && real.starts_with(it));
            if (kind == Kind::Folder || inner.real_path().is_some()) && !leads_up {
                return self.folder(&inner, name);
            }
        }
        self.found.push(OtherFile {
            read: self.read(parent, path, kind, name),
            commands: self.commands(parent, path, name),
            meant: self.meant,
            ..OtherFile::new(name.into(), location, self.provenance.clone())
        });
    }

    /// Parses a JSON file that may hold commands. An invalid file is not recorded as skipped,
    /// because it is still compared and searched as a whole.
    fn commands(&self, parent: &Folder, path: &Path, name: &str) -> Option<Document> {
        let is_wanted = self.disk.opens_scripts && effect::holds_settings(name);
        let quiet = is_wanted.then(|| Disk { notes_skips: false, ..self.disk.clone() })?;
        let format = Format::commented_json(self.provenance.source.client);
        quiet.load(parent, path.to_str()?, format).document().cloned()
    }

    /// Opens a subfolder. A link that does not open as a folder is not recorded as skipped here,
    /// because it is then listed as a file.
    fn enter(&self, parent: &Folder, path: &Path, kind: Kind) -> Folder {
        let disk = &Disk { notes_skips: kind == Kind::Folder, ..self.disk.clone() };
        match path.to_str().filter(|_| CONFINED.iter().any(|name| path.ends_with(name))) {
            Some(path) => skills::open(disk, parent, path),
            None => disk.enter(parent, path),
        }
    }

    /// Hashes or searches the file, if the scan opens files.
    fn read(&self, parent: &Folder, path: &Path, kind: Kind, name: &str) -> OwnedFiles {
        let (disk, Some(last)) = (self.disk, path.file_name()) else { return [].into() };
        if !disk.opens_files || (!disk.opens_scripts && is_script(name)) {
            return [].into();
        }
        let folder = match path.parent().filter(|above| !above.as_os_str().is_empty()) {
            Some(above) => &disk.enter(parent, above),
            None => parent,
        };
        let (file, _) = disk.owned_file(folder, &Entry { name: last.into(), kind }, Limit::PROGRAM);
        if !file.real.as_os_str().is_empty() {
            let Provenance { source, within, .. } = &**self.provenance;
            disk.note_reader(&file.real, source.client, || (parent.join(path), within.clone()));
        }
        let real = folder.real_path().filter(|_| kind == Kind::Link).map(|it| it.join(last));
        let link = real.and_then(|real| disk.link_target(&real));
        [OwnedFile { name: name.into(), link, ..file }].into()
    }
}
