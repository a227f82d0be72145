//! A scan's access to the file system. Only this module opens a root folder, and only for the home,
//! a system folder, a project or its parents, or a folder that the user's own settings name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use claude_model::{Holds, Label, Location, Provenance, Reader, Sentence, SkipCode, Skipped, say};
use foldhash::HashMap;
use safe_fs::{Contents, Entry, Kind, Limit, Refusal, Root};

use super::activity::Activity;
use super::folder::{Folder, Noted};
use super::lock::lock;
use super::notes::Notes;
use super::refusal;
use super::seal::{Seal, cost};
use super::searched::{SearchedFile, SearchedFiles};
use crate::facts::{AccountFolder, Found, OwnedFile, OwnedFiles, SkillFile, Sought, Unread};
use crate::format::{Language, Parsed};
use crate::machine::Machine;

/// One job's handle to the file system. All the jobs of a scan share the same caches and notes.
#[derive(Clone)]
pub(crate) struct Disk {
    pub(crate) reach: Reach,
    /// Whether the items of the kind `file` are read, and not only listed.
    pub(crate) opens_files: bool,
    /// Whether scripts, and the files in the folder of a skill or a plugin, are read too.
    pub(crate) opens_scripts: bool,
    /// Whether the scan is for a snapshot or a diff, which hash the files of each item.
    pub(crate) hashes_files: bool,
    /// False for a plugin whose folder has been walked for another plugin or client.
    pub(crate) walks_plugins: bool,
    pub(crate) activity: Arc<Activity>,
    /// The clients for which files are being read. `holds` says what they are looking for. Both are
    /// recorded with every file that is skipped.
    pub(super) readers: Arc<[Reader]>,
    pub(super) holds: Holds,
    /// Whether to record skipped files. It is false while heads looks in places that no client
    /// reads, because an unreadable file there cannot hide an item.
    pub(super) notes_skips: bool,
    pub(super) shared: Arc<Shared>,
    /// The files that have been searched for secrets. `None` unless the scan looks for secrets.
    pub(super) searched: Option<Arc<Mutex<SearchedFiles>>>,
    /// Collects the settings files and folders that a client's reader opens. It is set only inside
    /// [`Self::noting`].
    pub(super) noted: Option<Arc<Mutex<Noted>>>,
}

/// How far to look beyond the files that the clients read. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Clients,
    /// Skills in a layout that the client does not accept.
    Mistakes,
    /// Wherever else a missing name may be: other clients' folders, catalogues and backups.
    Leads,
}

/// The skill folders of all clients. A link to a skill may point into any of them.
#[derive(Default)]
pub(crate) struct SkillFolders {
    pub(crate) in_home: Vec<&'static str>,
    pub(crate) in_project: Vec<&'static str>,
    /// The accounts' folders, each of which may have a `skills` folder.
    pub(crate) accounts: Vec<AccountFolder>,
}

/// The state that all jobs of a scan share. A cache may change how long a scan takes, but never its
/// result. So a cached file is returned only for a folder that contains the file directly, without
/// a link, and therefore could have read the file itself.
pub(super) struct Shared {
    machine: Machine,
    /// If true, only projects are opened, and none of the user's or the system's files.
    pub(super) only_projects: bool,
    /// In a review, the one folder that is opened.
    pub(super) seal: Option<Seal>,
    home: Result<Root, Refusal>,
    home_entries: Option<Arc<[Entry]>>,
    allowed: Vec<Root>,
    /// The home as it was given, and as it really is.
    home_spellings: [String; 2],
    pub(super) skill_folders: SkillFolders,
    application_folders: OnceLock<Vec<Folder>>,
    pub(super) documents: Mutex<HashMap<(OsString, Language), Arc<ParsedFile>>>,
    pub(super) skills: Mutex<HashMap<OsString, Arc<SkillFile>>>,
    /// By its real path, each file of an item that has been hashed or searched, with its size.
    pub(super) owned_files: Mutex<HashMap<OsString, (OwnedFile, usize)>>,
    pub(super) plugin_files: Mutex<HashMap<(Provenance, PathBuf), OwnedFiles>>,
    pub(super) found: Mutex<HashMap<Sought, Found>>,
    /// The start time of each existence check that has not returned yet.
    pub(super) open_questions: Mutex<Vec<Instant>>,
    notes: Notes,
}

pub(super) struct ParsedFile {
    pub(super) real: PathBuf,
    pub(super) size: usize,
    pub(super) parsed: Parsed,
}

impl Disk {
    pub(crate) fn new(machine: &Machine, skill_folders: SkillFolders, only_projects: bool) -> Self {
        let seal = machine.reviewed.as_deref().map(|folder| Seal::new(ambient(folder)));
        let only_projects = only_projects || seal.is_some();
        let (allowed, home): (Vec<_>, _) = match &seal {
            Some(seal) => (seal.root.iter().cloned().collect(), Err(Refusal::Absent)),
            None => {
                let allowed = machine.allow_links_into.iter().flat_map(|it| ambient(it));
                (allowed.collect(), ambient(&machine.home))
            }
        };
        let home = home.map(|root| root.widen(&allowed));
        let real_home = home.as_ref().map_or(machine.home.as_path(), Root::real_path);
        let listed_home = home.as_ref().ok().filter(|_| !only_projects);
        let shared = Shared {
            home_entries: listed_home.and_then(|root| Some(root.entries().ok()?.into())),
            home_spellings: [&machine.home, real_home].map(|it| it.to_string_lossy().into_owned()),
            machine: machine.clone(),
            only_projects,
            seal,
            home,
            allowed,
            skill_folders,
            application_folders: OnceLock::new(),
            documents: Mutex::default(),
            skills: Mutex::default(),
            owned_files: Mutex::default(),
            plugin_files: Mutex::default(),
            found: Mutex::default(),
            open_questions: Mutex::default(),
            notes: Notes::default(),
        };
        Self {
            reach: Reach::Clients,
            opens_files: false,
            opens_scripts: false,
            hashes_files: false,
            walks_plugins: true,
            activity: Arc::default(),
            readers: Arc::default(),
            holds: Holds::Anything,
            notes_skips: true,
            shared: Arc::new(shared),
            searched: None,
            noted: None,
        }
    }

    pub(crate) fn reaching(&self, reach: Reach) -> Self {
        Self { reach, ..self.clone() }
    }

    /// A handle for looking in places that no client reads, or `None` if this scan does not reach
    /// that far. The handle records no skipped files, so every command reports the same skipped
    /// files however far it looks.
    pub(crate) fn beyond_clients(&self, reach: Reach) -> Option<Self> {
        (self.reach >= reach).then(|| Self { notes_skips: false, ..self.clone() })
    }

    pub(crate) fn read_by(&self, readers: impl IntoIterator<Item = Reader>) -> Self {
        Self { readers: readers.into_iter().collect(), ..self.clone() }
    }

    /// Like [`Self::read_by`], for a review, where a client has no separate accounts.
    pub(crate) fn read_by_client(&self, client: claude_model::Client) -> Self {
        self.read_by([Reader { client, account: None, project: None, holds: Holds::Anything }])
    }

    /// A handle for files from which no client currently loads anything, such as those of a
    /// disabled plugin.
    pub(crate) fn for_no_client(&self) -> Self {
        self.read_by([])
    }

    /// A handle for reading an account's own files from inside a project's job, so that skipped
    /// files are not attributed to that project.
    pub(crate) fn outside_projects(&self) -> Self {
        self.read_by(self.readers.iter().map(|reader| Reader { project: None, ..reader.clone() }))
    }

    /// A handle that records `holds` with every skipped file. A handle that is looking for
    /// subagents stays that way, because subagents are read by the same code as commands.
    pub(crate) fn looking_for(&self, holds: Holds) -> Self {
        Self {
            holds: if self.holds == Holds::Subagents { Holds::Subagents } else { holds },
            ..self.clone()
        }
    }

    pub(super) fn looking_for_skill(&self, name: &str) -> Self {
        self.looking_for(Holds::Skill(Label::new(name)))
    }

    pub(crate) fn for_job(&self, activity: Arc<Activity>) -> Self {
        Self { activity, ..self.clone() }
    }

    /// Adds `work` to a review's total, and returns false once the total is over the limit. From
    /// then on every file appears absent, and the review gives no result. Outside a review, it
    /// always returns true.
    pub(crate) fn spend(&self, work: usize) -> bool {
        self.shared.seal.as_ref().is_none_or(|seal| seal.spend(work))
    }

    pub(super) fn presence_in_review(&self, path: &Path) -> Option<safe_fs::Presence> {
        let seal = self.shared.seal.as_ref()?;
        self.spend(cost::OPENING).then(|| self.activity.during(|| seal.presence(path)))
    }

    /// Whether this is a review, and a clone is not meant to have `path` until it is built.
    pub(crate) fn may_be_built(&self, path: &Path) -> bool {
        self.shared.seal.as_ref().is_some_and(|seal| seal.is_generated(path))
    }

    pub(crate) fn notes(&self) -> &Notes {
        &self.shared.notes
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.shared.machine
    }

    pub(crate) fn locate(&self, path: &Path) -> Location {
        match path.to_str() {
            _ if self.shared.seal.is_some() => self.machine().locate(path),
            Some(path) => Location::new(path, &self.shared.home_spellings),
            None => Location::new(&path.to_string_lossy(), &self.shared.home_spellings),
        }
    }

    pub(crate) fn home(&self) -> Folder {
        let home = self.beyond_projects(&self.machine().home, || self.shared.home.clone());
        Folder { entries: self.shared.home_entries.clone(), ..home }
    }

    pub(crate) fn in_home(&self, path: impl AsRef<Path>) -> Folder {
        self.enter(&self.home(), path)
    }

    /// Opens a folder, such as a system folder, as a root: links inside it are followed only if
    /// they stay inside it or lead to an allowed folder.
    pub(crate) fn root(&self, path: &Path) -> Folder {
        self.beyond_projects(path, || self.open_root(path))
    }

    /// Opens a folder that a variable or the list of accounts names. Links in it may also lead into
    /// the home.
    pub(crate) fn named(&self, path: &Path) -> Folder {
        self.beyond_projects(path, || self.open_named(path))
    }

    /// The folder that `variable` names, or else `default` in the home.
    pub(crate) fn movable(&self, variable: &str, default: &str) -> Folder {
        match self.machine().folder_from(variable) {
            Some(path) => self.named(&path),
            None => self.in_home(default),
        }
    }

    pub(crate) fn account(&self, account: &AccountFolder) -> Folder {
        self.beyond_projects(&account.path, || self.open_account(account))
    }

    /// The folders in which applications keep their data. Those of all three platforms are tried,
    /// so that a home copied from another computer can be read.
    pub(crate) fn application_folders(&self) -> Vec<Folder> {
        if let Some(folders) = self.shared.application_folders.get() {
            return folders.clone();
        }
        // Opened without the lock, so that no job waits for another that hangs.
        let disk = self.for_no_client();
        let linux = disk.movable("XDG_CONFIG_HOME", ".config");
        let mac = disk.in_home("Library/Application Support");
        let windows = disk.movable("APPDATA", "AppData/Roaming");
        let folders = [linux, mac, windows].into_iter().filter(Folder::exists).collect();
        self.shared.application_folders.get_or_init(|| folders).clone()
    }

    pub(crate) fn enter(&self, folder: &Folder, path: impl AsRef<Path>) -> Folder {
        let path = path.as_ref();
        if folder.is_among_entries(path) == Some(false) {
            return Folder::absent(folder.join(path));
        }
        match &folder.root {
            Ok(root) => self.open(folder.join(path), || root.enter(path)),
            Err(_) => Folder::new(folder.join(path), folder.root.clone()),
        }
    }

    /// Caches the listing of a folder in which many names will be looked up. If the folder cannot
    /// be listed, each name is looked up in the file system instead.
    pub(super) fn keep_entries(&self, folder: &mut Folder) {
        if let Ok(root) = &folder.root {
            folder.entries = self.activity.during(|| root.entries()).ok().map(Arc::from);
        }
    }

    /// Reopens `folder` as a root, so that links inside it cannot lead to the folders around it.
    pub(crate) fn confine(&self, folder: Folder) -> Folder {
        let Ok(root) = &folder.root else { return folder };
        self.open(folder.path, || self.confine_root(root))
    }

    /// Whether anything exists at `path` in an open folder. A broken link counts, and so does a
    /// path that the file system gives no clear answer for.
    pub(crate) fn has(&self, folder: &Folder, path: impl AsRef<Path>) -> bool {
        let Ok(root) = &folder.root else { return false };
        let ask = || self.activity.during(|| root.kind(&path)) != Err(Refusal::Absent);
        folder.is_among_entries(path.as_ref()).unwrap_or_else(ask)
    }

    /// Like [`Self::has`], but false if the file system does not say.
    pub(crate) fn has_for_certain(&self, folder: &Folder, path: impl AsRef<Path>) -> bool {
        folder.root.as_ref().is_ok_and(|root| self.activity.during(|| root.kind(path)).is_ok())
    }

    /// The names in a folder, sorted.
    pub(crate) fn list(&self, folder: &Folder) -> Result<Vec<String>, Unread> {
        let entries = self.entries(folder)?;
        Ok(entries.into_iter().filter_map(|entry| entry.name.into_string().ok()).collect())
    }

    /// Like [`Self::list`], but empty if the folder cannot be read. Use it only where a missed name
    /// cannot change any row's state.
    pub(crate) fn names(&self, folder: &Folder) -> Vec<String> {
        self.list(folder).unwrap_or_default()
    }

    /// The folders in `folder`, each opened when it is reached.
    pub(crate) fn list_folders(
        &self,
        folder: &Folder,
    ) -> Result<impl Iterator<Item = Folder>, Unread> {
        let others = self.entries(folder)?.into_iter().filter(|entry| entry.kind != Kind::File);
        Ok(others.map(|entry| self.enter(folder, entry.name)).filter(Folder::exists))
    }

    /// Like [`Self::list_folders`], but empty if the folder cannot be read. Use it only where a
    /// missed folder cannot change any row's state.
    pub(crate) fn subfolders(&self, folder: &Folder) -> impl Iterator<Item = Folder> {
        self.list_folders(folder).into_iter().flatten()
    }

    /// Where the folder at `path` really is, if it exists. Nothing in it is read.
    pub(crate) fn real_folder(&self, path: &Path) -> Option<PathBuf> {
        self.activity.during(|| self.open_root(path)).ok().map(|root| root.real_path().into())
    }

    /// Whether it is certain that nothing exists at `path`. A path on a network share is not looked
    /// up, and gives false.
    pub(crate) fn is_missing(&self, path: &Path) -> bool {
        if self.shared.seal.is_some() {
            return self.presence_in_review(path) == Some(safe_fs::Presence::Absent);
        }
        let is_share =
            matches!(path.as_os_str().as_encoded_bytes(), [b'\\' | b'/', b'\\' | b'/', ..]);
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let kind = || ambient(parent)?.kind(name);
        path.is_absolute() && !is_share && self.activity.during(kind) == Err(Refusal::Absent)
    }

    /// Whether someone other than root could replace a file in the folder at `path`.
    pub(crate) fn is_open_to_others(&self, path: &Path) -> bool {
        let Some(real) = self.real_folder(path) else { return false };
        let is_open = |path: &Path| ambient(path).is_ok_and(|root| root.is_writable_by_non_root());
        self.activity.during(|| real.ancestors().any(is_open))
    }

    /// Records that a file or folder was not read, or that its client refuses it.
    pub(crate) fn skip(&self, path: Location, code: SkipCode, reason: Sentence) -> Arc<Skipped> {
        self.note(Skipped::new(path, code, reason).into())
    }

    /// Records a skipped file for this handle's readers.
    pub(super) fn note(&self, skipped: Arc<Skipped>) -> Arc<Skipped> {
        if self.notes_skips {
            let reader = |it: &Reader| Reader { holds: self.holds.clone(), ..it.clone() };
            self.notes().record(&skipped, self.readers.iter().map(reader));
        }
        skipped
    }

    /// Records an unreadable folder again for this handle's readers. Clients share folders, and the
    /// skipped folder must list every client that needs it.
    fn meet(&self, unread: &Option<Unread>) -> Option<Unread> {
        unread.as_ref().map(|Unread(skipped)| Unread(self.note(skipped.clone())))
    }

    /// Records that the folder at `path` is nested too deep to be searched.
    pub(crate) fn too_deep(&self, path: &Path, deepest: usize) -> Unread {
        let reason = say!("It is more than {} folders deep, and was not searched.", deepest);
        Unread(self.skip(self.locate(path), SkipCode::TooMany, reason))
    }

    /// Records why `path` could not be opened. Returns `None` if a client could not read it either,
    /// as with a missing file or a broken link.
    pub(super) fn refuse(&self, path: &Path, refusal: Refusal, limit: Limit) -> Option<Unread> {
        let (code, reason) = refusal::describe(refusal, limit)?;
        let mut skipped = Skipped::new(self.locate(path), code, reason);
        self.activity.during(|| self.describe_link(refusal, path, &mut skipped));
        let skipped = self.note(skipped.into());
        skipped.client_may_read_it().then_some(Unread(skipped))
    }

    /// An absent folder has no entries.
    pub(super) fn entries(&self, folder: &Folder) -> Result<Vec<Entry>, Unread> {
        if let Some(entries) = &folder.entries {
            return Ok(entries.to_vec());
        }
        let unread = match &folder.root {
            Ok(root) => match self.activity.during(|| root.entries()) {
                Ok(entries) if self.spend(entries.len() * cost::ENTRY) => return Ok(entries),
                Ok(_) => None,
                Err(refusal) => self.refuse(&folder.path, refusal, Limit::CONFIG),
            },
            Err(unread) => self.meet(unread),
        };
        unread.map_or(Ok(Vec::new()), Err)
    }

    /// The error is `None` for a file that is not there.
    pub(super) fn read(
        &self,
        folder: &Folder,
        path: &Path,
        limit: Limit,
    ) -> Result<Contents, Option<Unread>> {
        if folder.is_among_entries(path) == Some(false) {
            return Err(None);
        }
        self.read_among(folder, folder.entries.as_deref().unwrap_or_default(), path, limit)
    }

    /// Like [`Self::read`], and quicker if `path` is one of the folder's `entries`.
    pub(super) fn read_among(
        &self,
        folder: &Folder,
        entries: &[Entry],
        path: &Path,
        limit: Limit,
    ) -> Result<Contents, Option<Unread>> {
        let root = folder.root.as_ref().map_err(|unread| self.meet(unread))?;
        if !self.spend(cost::OPENING) {
            return Err(None);
        }
        let read = || match entries.iter().find(|entry| entry.name == path.as_os_str()) {
            Some(entry) => root.read_entry(entry, limit),
            None => root.read(path, limit),
        };
        match self.activity.during(read) {
            Ok(contents) => {
                self.spend(contents.bytes().len().min(cost::MOST_FOR_FILE));
                self.notes().note_read(contents.real_path());
                if self.searched.is_some() {
                    self.search(&contents, &folder.join(path));
                }
                Ok(contents)
            }
            Err(Refusal::Absent) => Err(None),
            Err(refusal) => Err(self.refuse(&folder.join(path), refusal, limit)),
        }
    }

    /// In a scan for secrets, searches the file that was read at `path`.
    pub(super) fn search(&self, contents: &Contents, path: &Path) {
        if let Some(searched) = &self.searched {
            let mut file =
                SearchedFile::of(contents, self.machine().in_reviewed(path).unwrap_or(path));
            file.paths = [path.into()].into();
            // A file's mode is that of one checkout, and no fault of the folder.
            file.readable_by_others &= self.shared.seal.is_none();
            lock(searched).add(contents.real_path(), file);
        }
    }

    /// Calls `open`, and records the reason if it fails.
    pub(super) fn open(
        &self,
        path: PathBuf,
        open: impl FnOnce() -> Result<Root, Refusal>,
    ) -> Folder {
        if !self.spend(cost::OPENING) {
            return Folder::absent(path);
        }
        let root = self.activity.during(open);
        let root = root.map_err(|refusal| self.refuse(&path, refusal, Limit::CONFIG));
        Folder::new(path, root)
    }

    pub(super) fn open_home(&self) -> Option<&Root> {
        self.shared.home.as_ref().ok().filter(|_| !self.shared.only_projects)
    }

    pub(super) fn open_root(&self, path: &Path) -> Result<Root, Refusal> {
        let root = match &self.shared.seal {
            Some(seal) => seal.root.as_ref().map_err(|refusal| *refusal)?.narrow(path),
            None => ambient(path),
        };
        Ok(root?.widen(&self.shared.allowed))
    }

    pub(super) fn confine_root(&self, root: &Root) -> Result<Root, Refusal> {
        Ok(root.narrow("")?.widen(&self.shared.allowed))
    }

    /// Opens an account's folder. A folder that heads discovered must be in the home, but a folder
    /// that the user configured may be anywhere.
    pub(super) fn open_account(&self, account: &AccountFolder) -> Result<Root, Refusal> {
        if account.configured {
            return self.open_named(&account.path);
        }
        let home = self.open_home().ok_or(Refusal::Absent)?;
        home.enter(account.path.file_name().ok_or(Refusal::Absent)?)
    }

    pub(super) fn open_named(&self, path: &Path) -> Result<Root, Refusal> {
        Ok(self.open_root(path)?.widen(self.open_home().cloned().as_slice()))
    }

    fn beyond_projects(&self, path: &Path, open: impl FnOnce() -> Result<Root, Refusal>) -> Folder {
        if self.shared.only_projects {
            return Folder::absent(path.into());
        }
        self.open(path.into(), open)
    }
}

/// Where the folder at `path` really is, or `None` if there is no folder that can be opened.
pub fn existing_folder(path: &Path) -> Option<PathBuf> {
    ambient(path).ok().map(|root| root.real_path().into())
}

#[expect(clippy::disallowed_methods, reason = "the scanner's one way in")]
fn ambient(path: &Path) -> Result<Root, Refusal> {
    Root::open_ambient(path)
}
