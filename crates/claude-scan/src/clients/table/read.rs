//! Finding and reading the files that a row of the table names.

use std::sync::Arc;

use claude_model::{Provenance, Scope};

use super::facts::{Account, AccountFiles, Project};
use super::paths::{Base, File, Home, Paths};
use crate::decide::Configs;
use crate::facts::{ClientAccount, Items, Skill};
use crate::read::skills::{self, Search, SkillReader};
use crate::read::{Disk, Folder, Format, Workspace, entries};

pub(super) fn account(disk: &Disk, paths: &'static Paths, assume_in_use: bool) -> Account {
    let user = ClientAccount::of(paths.client).at(Scope::User, None);
    let (mut configs, mut folders) = (Configs::default(), Vec::<Folder>::new());
    for home in paths.homes {
        for folder in open(disk, home) {
            // On a file system that ignores case, two spellings reach one folder.
            if folders.iter().all(|it| it.real_path() != folder.real_path()) {
                for file in home.files {
                    add(disk, &mut configs, &folder, file, &user);
                }
                disk.note_folder(&folder, &user);
                folders.push(folder);
            }
        }
    }
    let is_in_use = assume_in_use || folders.iter().any(|folder| folder.real_path().is_some());
    for file in paths.borrowed_in_home.iter().filter(|_| is_in_use) {
        borrow(disk, &mut configs, &disk.home(), file, &user);
    }
    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    if is_in_use {
        for path in paths.places.skills {
            let folder = skills::open(disk, &disk.home(), path);
            items.skills.extend(skills_in(paths, SkillReader { disk, provenance: &user }, &folder));
        }
    }
    let folders = folders.iter().map(|folder| disk.locate(&folder.path)).collect();
    let files = AccountFiles { paths, is_in_use, folders, layers: configs.layers };
    Account { files: Arc::new(files), items, misplaced: configs.misplaced }
}

pub(super) fn project(disk: &Disk, files: &AccountFiles, at: &Workspace) -> Option<Project> {
    let (paths, dir) = (files.paths, &*at.here);
    let mut configs = Configs::default();
    for file in paths.project_files.iter().filter(|file| dir.may_have(disk, file.path)) {
        // In the home, a project's file may be the user's own.
        let location = disk.locate(&dir.folder.join(file.path));
        if files.layers.iter().all(|layer| layer.location != location) {
            let provenance = ClientAccount::of(paths.client).at(Scope::Project, dir.within());
            add(disk, &mut configs, &dir.folder, file, &provenance);
        }
    }
    // A file that others use too, such as a dev container's, proves the client by its servers.
    let has_servers = !configs.servers.is_empty() || !configs.misplaced.is_empty();
    if !files.is_in_use && !has_servers && !dir.is_marked(disk, &paths.places) {
        return None;
    }
    for file in paths.borrowed_in_project.iter().filter(|file| dir.may_have(disk, file.path)) {
        let provenance = ClientAccount::of(paths.client).at(Scope::Project, dir.within());
        borrow(disk, &mut configs, &dir.folder, file, &provenance);
    }
    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    for path in paths.places.project_skills {
        let find = |reader: SkillReader<'_>, folder: &Folder| skills_in(paths, reader, folder);
        items.skills.extend(skills::in_project(disk, paths.client, (dir, path), find));
    }
    Some(Project { items, misplaced: configs.misplaced })
}

/// The folders of a home that exist.
fn open(disk: &Disk, home: &Home) -> Vec<Folder> {
    let bases = match home.base {
        Base::Home => vec![disk.home()],
        Base::Applications => disk.application_folders(),
        Base::Movable(variable, default) => vec![disk.movable(variable, default)],
        Base::Variable(variable) => {
            Vec::from_iter(disk.machine().folder_from(variable).map(|path| disk.named(&path)))
        }
    };
    bases.iter().map(|base| disk.enter(base, home.folder)).filter(Folder::exists).collect()
}

fn add(
    disk: &Disk,
    configs: &mut Configs,
    folder: &Folder,
    file: &File,
    provenance: &Arc<Provenance>,
) {
    if let Some((before, path)) = file.path.split_once("/*/") {
        for folder in disk.subfolders(&disk.enter(folder, before)) {
            add(disk, configs, &folder, &File { path, keys: file.keys }, provenance);
        }
        return;
    }
    let loaded = disk.load(folder, file.path, Format::commented_json(provenance.source.client));
    disk.add_config(configs, loaded, file.keys, provenance);
}

/// The rest of another client's file, and any mistake in it, is reported for that client.
fn borrow(
    disk: &Disk,
    configs: &mut Configs,
    folder: &Folder,
    file: &File,
    provenance: &Arc<Provenance>,
) {
    let loaded = disk.load(folder, file.path, Format::commented_json(provenance.source.client));
    for (document, key) in loaded.valid().into_iter().zip(file.keys) {
        configs.servers.extend(entries::at(disk, document, key, provenance));
    }
}

fn skills_in(paths: &Paths, reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    if paths.has_nested_skills {
        return skills::search(reader, folder, Search::NotHiddenNorInSkills);
    }
    skills::one_level(reader, folder).skills
}
