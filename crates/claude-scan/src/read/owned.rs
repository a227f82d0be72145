//! Reading the [files that belong to an item](crate::facts::OwnedFile). A snapshot or a diff hashes
//! them, a search for secrets searches them, and no other scan opens them.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::Ordering;

use claude_model::{Provenance, SkillKind, SkipCode, say};
use foldhash::{HashMap, HashSet};
use safe_fs::{Contents, Entry, Kind, Limit, Refusal};
use sha2::{Digest, Sha256};

use super::disk::Disk;
use super::folder::Folder;
use super::lock::lock;
use super::seal::cost;
use crate::facts::{self, Content, OwnedFile, OwnedFiles, Skill};
use crate::format::json::Keep;
use crate::format::{Language, Node};
use crate::secrets::is_binary;

/// What git, Python's tools, the Finder and Explorer write into a folder by themselves.
const CACHES: [&str; 7] = [
    ".git",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".DS_Store",
    "Thumbs.db",
];

/// What Claude Code writes at the top of a plugin's folder as it runs.
const MARKERS: [&str; 6] =
    [".in_use", ".in_use-links", ".orphaned_at", ".links_materialized", ".gcs-sha", ".mcpb-cache"];

/// The folders in which package managers put other people's code.
const DEPENDENCIES: [&str; 5] = ["node_modules", ".venv", "venv", "site-packages", "vendor"];

/// The files of a plugin that describe it, or usually hold its servers and hooks.
const MANIFESTS: [&str; 9] = [
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
    "plugin.json",
    "gemini-extension.json",
    "manifest.json",
    ".mcp.json",
    "mcp.json",
    "hooks/hooks.json",
];

/// In a skill or a plugin, a review searches only the top-level files and these folders for
/// secrets. The other folders hold documents and data, which make up most of the bytes in public
/// plugins.
const FOLDERS_OF_CODE: [&str; 3] = ["scripts", "hooks", "bin"];

/// The files that a client loads from these folders are already searched when they are read as
/// items.
const FOLDERS_OF_ITEMS: [&str; 5] = ["skills", "commands", "agents", "monitors", "workflows"];

/// The limits for one item: `files` limits the number of files and also the number of folders, and
/// `file` limits the size of each file.
#[derive(Clone, Copy)]
struct Limits {
    files: usize,
    file: Limit,
}

const OF_SKILL: Limits = Limits { files: 2_000, file: Limit::CONFIG };
/// A plugin may bring a compiled server, or a server with all of its dependencies.
const OF_PLUGIN: Limits = Limits { files: 20_000, file: Limit::PROGRAM };
/// The most that is read from one item's folder. Reading this much takes about a second.
const MOST_GIB: usize = 1;

/// This many bytes at the start of a file show whether it is text.
const START_OF_FILE: usize = 1024;

/// The items that were found in a plugin's folder. Their files and entries belong to them, and not
/// to the plugin.
#[derive(Default)]
pub(crate) struct PluginItems<'a> {
    pub(crate) skills: &'a [Skill],
    pub(crate) agents: &'a [facts::Entry],
    /// Its servers and hooks.
    pub(crate) entries: Vec<&'a facts::Entry>,
}

/// Whether a path from an item's folder leads to something that is never read or compared.
pub fn is_cache_or_marker(path: &str) -> bool {
    let mut names = path.split('/').peekable();
    names.peek().is_some_and(|first| MARKERS.contains(first))
        || names.any(|it| CACHES.contains(&it))
}

/// Whether a path from an item's folder leads into a package manager's folder.
pub fn is_in_dependencies(path: &str) -> bool {
    path.split('/').any(|name| DEPENDENCIES.contains(&name))
}

impl Disk {
    /// Every file in and below the folder `skill`, except `own_file`. `entries` is the folder's
    /// listing.
    pub(super) fn files_of_skill(
        &self,
        skill: &Folder,
        entries: &[Entry],
        own_file: &OsStr,
        provenance: &Provenance,
    ) -> OwnedFiles {
        if !self.opens_scripts {
            return OwnedFiles::default();
        }
        let mut walk = Walk::new(self, skill, OF_SKILL);
        walk.of_other_items.extend(skill.real_path().map(|real| real.join(own_file)));
        let files = walk.run(entries);
        self.note_owner(&skill.path, &files, provenance);
        files
    }

    /// Every file in and below `plugin` that does not belong to one of its `items`. `provenance` is
    /// that of the plugin's contents. Links are followed anywhere inside the folder's root, so the
    /// caller must confine the folder first.
    pub(crate) fn files_of_plugin(
        &self,
        plugin: impl FnOnce() -> Folder,
        items: &PluginItems<'_>,
        provenance: &Provenance,
    ) -> OwnedFiles {
        // A plugin that no client has loaded yet is only read to say why it is missing.
        if !self.opens_scripts || !self.notes_skips || !self.walks_plugins {
            return OwnedFiles::default();
        }
        // The result is cached, because every project that enables the plugin asks for it.
        let plugin = plugin();
        let key = (provenance.clone(), plugin.path.clone());
        if let Some(files) = lock(&self.shared.plugin_files).get(&key) {
            return files.clone();
        }
        let mut walk = Walk::new(self, &plugin, OF_PLUGIN);
        for Skill { file, kind, .. } in items.skills {
            let folder = file.real.parent().filter(|_| *kind == SkillKind::Skill);
            walk.of_other_items
                .extend([Some(&*file.real), folder].into_iter().flatten().map(PathBuf::from));
        }
        walk.of_other_items.extend(items.agents.iter().map(|agent| agent.file.real.clone()));
        if let Some(real) = plugin.real_path() {
            walk.manifests.extend(MANIFESTS.map(|name| (real.join(name), Vec::new())));
        }
        for entry in &items.entries {
            if entry.file.format == claude_model::FileFormat::Json {
                walk.manifests.entry(entry.file.real.clone()).or_default().push(entry.node.clone());
            }
        }
        let files = match walk.disk.entries(&plugin) {
            Ok(entries) => walk.run(&entries),
            Err(_) => [OwnedFile::new(".".into(), Content::Incomplete)].into(),
        };
        self.note_owner(&plugin.path, &files, provenance);
        lock(&self.shared.plugin_files).insert(key, files.clone());
        files
    }

    /// Tells a search for secrets which client has the files of `folder`, and for which plugin.
    pub(super) fn note_owner(&self, folder: &Path, files: &[OwnedFile], provenance: &Provenance) {
        for file in files.iter().filter(|file| !file.real.as_os_str().is_empty()) {
            let place = || (folder.join(&file.name), provenance.within.clone());
            self.note_reader(&file.real, provenance.source.client, place);
        }
    }

    pub(super) fn link_target(&self, link: &Path) -> Option<PathBuf> {
        self.activity.during(|| match &self.shared.seal {
            Some(seal) => seal.link_text(link),
            None => Some(safe_fs::link_target_ambient(link)?.path),
        })
    }

    /// Hashes or searches the file `entry` in `folder`, unless the result is cached. Also returns
    /// the file's size.
    pub(super) fn owned_file(
        &self,
        folder: &Folder,
        entry: &Entry,
        limit: Limit,
    ) -> (OwnedFile, usize) {
        let real = folder.real_path().map(|real| real.join(&entry.name)).unwrap_or_default();
        if let Some((file, size)) = lock(&self.shared.owned_files).get(real.as_os_str())
            && *size as u64 <= limit.bytes()
        {
            return (file.clone(), *size);
        }
        if !self.hashes_files && crate::secrets::is_media(&real) {
            return (OwnedFile::new(String::new(), Content::NotKept), 0);
        }
        let contents = match self.read_owned(folder, entry, limit) {
            Ok(contents) => contents,
            Err(content) => return (OwnedFile::new(String::new(), content), 0),
        };
        let (real, bytes) = (contents.real_path(), contents.bytes());
        let mut file = OwnedFile::new(String::new(), Content::NotKept);
        (file.real, file.is_executable) = (real.into(), contents.is_executable());
        if self.hashes_files {
            file.content = Content::Hash(Sha256::digest(bytes).into());
        } else if !is_binary(bytes) && !self.has_searched(real) {
            self.notes().note_read(real);
            self.search(&contents, &folder.join(&entry.name));
        }
        lock(&self.shared.owned_files).insert(real.into(), (file.clone(), bytes.len()));
        (file, bytes.len())
    }

    /// Reads a file of an item. On failure, the error is the `Content` to use in the file's place.
    /// The failure is recorded as a skipped file if it could hide a change or a secret.
    fn read_owned(
        &self,
        folder: &Folder,
        entry: &Entry,
        limit: Limit,
    ) -> Result<Contents, Content> {
        let root = folder.root.as_ref().map_err(|_| Content::Unread)?;
        if !self.spend(cost::OPENING) {
            return Err(Content::Unread);
        }
        // Use a lower limit in a search for secrets, which would read large programs only to ignore
        // them.
        let limit = if self.hashes_files { limit } else { Limit::CONFIG };
        let refusal = match self.activity.during(|| root.read_entry(entry, limit)) {
            Ok(contents) => {
                self.spend(contents.bytes().len().min(cost::MOST_FOR_FILE));
                return Ok(contents);
            }
            Err(refusal) => refusal,
        };
        let starts_as_binary = || {
            let start = || root.read_part(entry.name.as_ref(), 0, START_OF_FILE);
            self.activity.during(start).is_ok_and(|start| is_binary(&start))
        };
        let is_by_design = matches!(
            refusal,
            Refusal::Absent | Refusal::BrokenLink | Refusal::NotRegular | Refusal::Forbidden
        );
        let is_noted = match refusal {
            _ if self.hashes_files => refusal != Refusal::NotRegular,
            Refusal::TooLarge => !starts_as_binary(),
            _ => !is_by_design,
        };
        if is_noted {
            self.refuse(&folder.join(&entry.name), refusal, limit);
        }
        Err(if is_by_design { Content::NotKept } else { Content::Unread })
    }
}

/// A breadth-first walk through one item's folder, with dependencies last. If a limit is reached,
/// it then cuts off `node_modules` and not the item's own scripts.
struct Walk<'a> {
    disk: Disk,
    top: &'a Folder,
    limits: Limits,
    /// The real paths of the files and folders to leave out.
    of_other_items: HashSet<PathBuf>,
    /// The files to compare key by key, by their real paths, each with the entries in it.
    manifests: HashMap<PathBuf, Vec<Node>>,
    files: Vec<OwnedFile>,
    bytes: usize,
    /// The folders that are still to be read, by their paths from the top.
    own_folders: VecDeque<PathBuf>,
    dependencies: VecDeque<PathBuf>,
}

impl<'a> Walk<'a> {
    fn new(disk: &Disk, top: &'a Folder, limits: Limits) -> Self {
        Self {
            // No client loads an item from these files.
            disk: disk.for_no_client(),
            top,
            limits,
            of_other_items: HashSet::default(),
            manifests: HashMap::default(),
            files: Vec::new(),
            bytes: 0,
            own_folders: VecDeque::new(),
            dependencies: VecDeque::new(),
        }
    }

    /// `entries` are those of the top folder.
    fn run(mut self, entries: &[Entry]) -> OwnedFiles {
        let mut seen: HashSet<_> = self.top.real_path().map(PathBuf::from).into_iter().collect();
        let mut is_within_limits = self.folder(self.top, Path::new(""), entries);
        while let Some(path) =
            self.own_folders.pop_front().or_else(|| self.dependencies.pop_front())
        {
            is_within_limits &= seen.len() <= self.limits.files;
            if !is_within_limits {
                self.note_incomplete(&path);
                continue;
            }
            let folder = self.disk.enter(self.top, &path);
            if folder.real_path().is_some_and(|real| !seen.insert(real.into())) {
                continue;
            }
            match self.disk.entries(&folder) {
                Ok(entries) => is_within_limits = self.folder(&folder, &path, &entries),
                Err(_) => self.note_incomplete(&path),
            }
        }
        if !is_within_limits {
            let reason = say!(
                "It holds more than {} files or folders, or more than {} GiB. The rest were not read.",
                self.limits.files,
                MOST_GIB
            );
            self.disk.skip(self.disk.locate(&self.top.path), SkipCode::TooMany, reason);
        }
        self.files.into()
    }

    /// Reads the files of the folder at `path` from the top. False if it stopped at a limit.
    fn folder(&mut self, folder: &Folder, path: &Path, entries: &[Entry]) -> bool {
        for entry in entries {
            let inner = path.join(&entry.name);
            let name = name_of(&inner);
            let real = folder.real_path().map(|real| real.join(&entry.name)).unwrap_or_default();
            let is_dependency = is_in_dependencies(&name);
            // A search for secrets skips dependencies: they are full of example keys, and hold none
            // of the user's.
            if is_cache_or_marker(&name)
                || self.of_other_items.contains(&real)
                || (is_dependency && !self.disk.hashes_files)
            {
                continue;
            }
            let is_at_top = path.as_os_str().is_empty() && entry.kind == Kind::Folder;
            let searches_less = self.disk.shared.seal.is_some() && !self.disk.hashes_files;
            if searches_less && is_at_top && !FOLDERS_OF_CODE.contains(&name.as_str()) {
                if !FOLDERS_OF_ITEMS.contains(&name.as_str()) && !name.starts_with('.') {
                    self.disk.notes().passed_over_a_folder.store(true, Ordering::Relaxed);
                }
                continue;
            }
            if self.files.len() >= self.limits.files || self.bytes >= MOST_GIB << 30 {
                self.note_incomplete(path);
                return false;
            }
            let link = if entry.kind == Kind::Link { self.link_target(&real) } else { None };
            let leads_to_folder = || {
                let enter = |root: &safe_fs::Root| root.enter(&entry.name).is_ok();
                self.disk.activity.during(|| folder.root.as_ref().is_ok_and(enter))
            };
            let file = if entry.kind == Kind::Folder || (link.is_some() && leads_to_folder()) {
                let queue =
                    if is_dependency { &mut self.dependencies } else { &mut self.own_folders };
                queue.push_back(inner);
                if link.is_none() {
                    continue;
                }
                OwnedFile::new(String::new(), Content::Folder)
            } else if is_dependency && link.is_some() {
                // Such a link leads to a file that is read anyway, or to the system's interpreter.
                OwnedFile::new(String::new(), Content::NotKept)
            } else if let Some(entries) =
                self.manifests.get(&real).filter(|_| self.disk.hashes_files)
            {
                self.manifest(folder, entry, entries)
            } else {
                let (file, size) = self.disk.owned_file(folder, entry, self.limits.file);
                self.bytes += size;
                file
            };
            self.files.push(OwnedFile { name, link, ..file });
        }
        true
    }

    fn manifest(&self, folder: &Folder, entry: &Entry, entries: &[Node]) -> OwnedFile {
        let contents = match self.disk.read_owned(folder, entry, Limit::CONFIG) {
            Ok(contents) => contents,
            Err(Content::Unread) => return OwnedFile::new(String::new(), Content::Incomplete),
            Err(content) => return OwnedFile::new(String::new(), content),
        };
        let hash = || Sha256::digest(contents.bytes()).into();
        let content = match Language::Json(Keep::All).parse(contents.bytes()).root {
            Some(root @ (Node::Map(_) | Node::Null)) => {
                Content::Json { root, entries: entries.into() }
            }
            Some(Node::Unread) | None => Content::Invalid(hash()),
            Some(_) => Content::Hash(hash()),
        };
        OwnedFile { real: contents.real_path().into(), ..OwnedFile::new(String::new(), content) }
    }

    /// The link's target, relative to the top folder if it is inside that folder. A plugin's folder
    /// is named after its version, so an absolute path would change with every update.
    fn link_target(&self, link: &Path) -> Option<PathBuf> {
        let target = self.disk.link_target(link)?;
        let inside = self.top.real_path().and_then(|top| target.strip_prefix(top).ok());
        Some(inside.map(PathBuf::from).unwrap_or(target))
    }

    fn note_incomplete(&mut self, folder: &Path) {
        let name = if folder.as_os_str().is_empty() { ".".into() } else { name_of(folder) };
        self.files.push(OwnedFile::new(name, Content::Incomplete));
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
