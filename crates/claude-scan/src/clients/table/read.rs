//! Finding and reading the files that a row of the table names.

use std::sync::Arc;

use claude_model::{Label, Provenance, Scope, Within};

use super::facts::{Account, AccountFiles, Files, Project};
use super::paths::{Base, File, Home, Paths};
use crate::decide::Layer;
use crate::facts::{ClientAccount, Items, Loaded, Skill};
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, Format, ProjectDir, Workspace, entries};

pub(super) fn account(disk: &Disk, paths: &'static Paths, assume_in_use: bool) -> Account {
    let owner = ClientAccount::of(paths.client);
    let (mut below, mut above) = (Reader::new(disk, paths), Reader::new(disk, paths));
    let mut is_in_use = assume_in_use;
    if let Some(system) = &paths.system {
        let folder = disk.root(&disk.machine().system_path(system.folder));
        let admin = owner.at(Scope::Managed, None);
        is_in_use |= folder.exists();
        for (reader, files) in [(&mut below, system.defaults), (&mut above, system.overrides)] {
            for file in files {
                reader.add(&folder, file.path, file, &admin);
            }
        }
    }
    let user = owner.at(Scope::User, None);
    let mut folders: Vec<Folder> = Vec::new();
    for home in paths.homes {
        for (folder, only_file) in open(disk, home) {
            // On a file system that ignores case, two spellings reach one folder.
            if only_file.is_none() && folders.iter().any(|it| it.real_path() == folder.real_path())
            {
                continue;
            }
            for file in home.files {
                below.add(&folder, only_file.as_deref().unwrap_or(file.path), file, &user);
            }
            is_in_use |= folder.real_path().is_some();
            folders.push(folder);
        }
    }
    let (mut enablement, mut trust) = (Loaded::Absent, Loaded::Absent);
    if let (Some(lists), Some(folder)) = (&paths.rules.lists, folders.first()) {
        enablement = disk.load(folder, lists.enablement_file, format(paths));
        trust = disk.load(folder, lists.trust_file, format(paths));
    }
    let skills = if is_in_use { skills_in_home(disk, paths, &user) } else { Vec::new() };
    let Files { layers, servers, mut misplaced } = below.found;
    misplaced.append(&mut above.found.misplaced);
    let folders = folders.iter().map(|folder| disk.locate(&folder.path)).collect();
    let files = AccountFiles {
        paths,
        is_in_use,
        folders,
        below: layers,
        above: above.found,
        enablement,
        trust,
    };
    Account { files: Arc::new(files), items: Items::new(servers, skills, Vec::new()), misplaced }
}

pub(super) fn project(disk: &Disk, files: &AccountFiles, at: &Workspace) -> Option<Project> {
    let (paths, owner) = (files.paths, ClientAccount::of(files.paths.client));
    let dirs = at.up_to(at.git_root.as_ref().filter(|_| paths.looks_in_parents));
    let is_marked = |dir: &Arc<ProjectDir>| {
        !dir.is_home && paths.project_marks.iter().any(|mark| dir.has(disk, mark))
    };
    let is_in_use = files.is_in_use || dirs.iter().any(is_marked);
    let mut reader = Reader::new(disk, paths);
    for dir in dirs.iter().rev() {
        for file in paths.project_files.iter().filter(|file| dir.may_have(disk, file.path)) {
            // Claude Code's file is another client's too only where that client is in use.
            let is_claudes = file.path == ".mcp.json" && !is_in_use;
            // In the home, a project's file may be the user's own.
            let location = disk.locate(&dir.folder.join(file.path));
            if !is_claudes && !files.below.iter().any(|layer| layer.location == location) {
                reader.add(&dir.folder, file.path, file, &owner.at(Scope::Project, dir.within()));
            }
        }
    }
    let Files { layers, servers, misplaced } = reader.found;
    // A file that others use too, such as a dev container's, proves the client by its servers.
    if !is_in_use && servers.is_empty() && misplaced.is_empty() {
        return None;
    }
    let mut skills = Vec::new();
    for dir in dirs.iter().rev().filter(|dir| !dir.is_home) {
        for path in paths.project_skills.iter().filter(|path| dir.may_have(disk, path)) {
            let folder = skills::open_in_project(disk, dir, path);
            skills.extend(skills_in(disk, &folder, &owner.at(Scope::Project, dir.within())));
        }
    }
    let items = Items::new(servers, skills, Vec::new());
    Some(Project { path: at.here.path().into(), layers, items, misplaced })
}

/// The folders of a home that exist. Where a variable names a file: its folder, and its name.
fn open(disk: &Disk, home: &Home) -> Vec<(Folder, Option<String>)> {
    let mut only_file = None;
    let bases = match home.base {
        Base::Home => vec![disk.home()],
        Base::Applications => disk.application_folders(),
        Base::Movable(variable, default) => vec![disk.movable(variable, default)],
        Base::Variable(variable) => {
            let Some(mut path) = disk.machine().folder_from(variable) else { return Vec::new() };
            if home.files.iter().all(|file| file.path.is_empty()) {
                only_file = path.file_name().map(|name| name.to_string_lossy().into_owned());
                path.pop();
            }
            vec![disk.named(&path)]
        }
    };
    let folders = bases.iter().map(|base| disk.enter(base, home.folder)).filter(Folder::exists);
    folders.map(|folder| (folder, only_file.clone())).collect()
}

/// Weakest first.
fn skills_in_home(disk: &Disk, paths: &Paths, user: &Arc<Provenance>) -> Vec<Skill> {
    let mut found = Vec::new();
    if let Some(path) = paths.extensions {
        for extension in disk.subfolders(&disk.in_home(path)) {
            let folder = skills::open(disk, &extension, "skills");
            found.extend(skills_in(disk, &folder, &of_extension(paths, &extension)));
        }
    }
    for path in paths.skills {
        found.extend(skills_in(disk, &skills::open(disk, &disk.home(), path), user));
    }
    found
}

fn skills_in(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Skill> {
    skills::one_level(SkillReader { disk, provenance }, folder).skills
}

fn of_extension(paths: &Paths, folder: &Folder) -> Arc<Provenance> {
    let within = Within::Plugin(Label::new(&folder.name()));
    ClientAccount::of(paths.client).at(Scope::Plugin, Some(within))
}

fn format(paths: &Paths) -> Format {
    if paths.comments { Format::commented_json(paths.client) } else { Format::json(paths.client) }
}

struct Reader<'a> {
    disk: &'a Disk,
    paths: &'a Paths,
    found: Files,
}

impl<'a> Reader<'a> {
    fn new(disk: &'a Disk, paths: &'a Paths) -> Self {
        Self { disk, paths, found: Files::default() }
    }

    fn add(&mut self, folder: &Folder, path: &str, file: &File, provenance: &Arc<Provenance>) {
        let disk = self.disk;
        if let Some((before, after)) = path.split_once("/*/") {
            for folder in disk.subfolders(&disk.enter(folder, before)) {
                self.add(&folder, after, file, provenance);
            }
            return;
        }
        let provenance =
            &if file.is_plugin { of_extension(self.paths, folder) } else { provenance.clone() };
        let loaded = disk.load(folder, path, format(self.paths));
        if let Some(document) = loaded.document() {
            let keys: Vec<_> = [file.key].into_iter().chain(file.other_key).collect();
            let mut misplaced = entries::under_other_keys(document, &keys, provenance);
            if file.may_be_bare && document.root.at(file.key).is_none() {
                self.found.servers.extend(entries::at_top(document, provenance));
            } else if path.contains("mcp") {
                misplaced.extend(entries::at_top(document, provenance));
            }
            for key in keys {
                self.found.servers.extend(entries::at(disk, document, key, provenance));
            }
            self.found.misplaced.extend(misplaced.into_iter().map(|entry| (entry, file.key)));
        }
        self.found.layers.extend(Layer::new(loaded, provenance));
    }
}
