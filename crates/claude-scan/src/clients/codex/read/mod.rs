//! Codex's files, for an account and for a working folder.

mod agents;
mod config;
mod hooks;
mod plugins;
mod products;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Label, Provenance, Scope};

use super::facts::{
    Account, AccountFiles, Config, Project, ProjectFolder, SkillRule, TrustKey,
    is_of_chatgpt_account,
};
use crate::decide::{Layer, Layers};
use crate::facts::{AccountFolder, Instructions, Items, Skill};
use crate::format::Node;
use crate::machine::Platform;
use crate::read::instructions::Measurer;
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, ProjectDir, Reach, Workspace};
use config::TOML;
pub(super) use plugins::offered_in;

const SYSTEM: [&str; 3] = ["/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"];

/// The projects that the account has a trust entry for.
pub(super) fn known_projects(disk: &Disk, account: &AccountFolder) -> Vec<PathBuf> {
    let config = disk.load(&disk.account(account), "config.toml", TOML);
    config.fields_at(&["projects"]).map(|(key, _)| key.into()).collect()
}

pub(super) fn account(disk: &Disk, account: &AccountFolder, assume_in_use: bool) -> Account {
    let owner = account.client_account();
    let (user, admin) = (owner.at(Scope::User, None), owner.at(Scope::Managed, None));
    let (folder, system) = (disk.account(account), disk.root(&disk.machine().system_path(SYSTEM)));
    let own = config::read(disk, &folder, "config.toml", &user);
    let files = AccountFiles {
        folder: account.clone(),
        real_folder: folder.real_path().map(Into::into),
        is_in_use: assume_in_use || account.exists || system.exists(),
        skill_rules: own
            .as_ref()
            .map(|it| skill_rules(disk, account, &it.layer))
            .unwrap_or_default(),
        below: config::read(disk, &system, "config.toml", &admin).into_iter().chain(own).collect(),
        above: config::read(disk, &system, "managed_config.toml", &admin),
        requirements: disk.load(&system, "requirements.toml", TOML),
        cached: plugins::cached(disk, &folder),
    };

    disk.note_settings(&files.requirements, &admin);
    disk.note_folder(&folder, &user);
    disk.note_folder(&system, &admin);

    let mut items = Items::default();
    let mut misplaced = Vec::new();
    for config in &files.below {
        items.servers.extend_from_slice(&config.servers);
    }
    for config in files.below.iter().chain(&files.above) {
        misplaced.extend_from_slice(&config.misplaced);
    }
    if files.is_in_use {
        for (base, path, provenance) in [
            (&folder, "skills", &user),
            (&disk.home(), ".agents/skills", &user),
            (&system, "skills", &admin),
        ] {
            items.skills.extend(skills_in(disk, &skills::open(disk, base, path), provenance));
        }
    }
    items.agents = agents::in_folder(disk, &folder, &user);
    items.agents.extend(agents::in_folder(disk, &system, &admin));
    let hooks = hooks::of_account(disk, &files, &folder, &system);
    let layers = Layers::new(files.layers());
    let for_offers = disk.beyond_clients(Reach::Leads);
    let offered = for_offers.map(|it| plugins::offered(&it, &files, &folder)).unwrap_or_default();
    let mut ids = plugin_ids(&layers);
    ids.extend(offered.iter().map(String::as_str));
    ids.extend(files.cached.iter().flatten().map(String::as_str));
    for id in ids {
        let has_table = !matches!(layers.strongest(&["plugins", id]), Ok(None));
        let is_off = matches!(layers.setting(&["plugins", id, "enabled"], false), Ok(Some(_)));
        let may_be_on = has_table || is_of_chatgpt_account(id);
        let disk = if may_be_on && !is_off { disk } else { &disk.for_no_client() };
        items.plugins.push(plugins::read(disk, &files, id));
    }
    Account {
        profiles: profiles(disk, &folder, &user),
        files: Arc::new(files),
        items,
        hooks,
        misplaced,
    }
}

pub(super) fn project(disk: &Disk, files: &AccountFiles, at: &Workspace) -> Option<Project> {
    // An empty `.git` ends the search for `.agents/skills`, but is no project's root. [empty-git-*]
    let marked = up_to_root(disk, files, at, at.git_root.as_ref());
    let repository = repository(disk, at);
    let dirs = up_to_root(disk, files, at, repository);
    let folders: Vec<_> = dirs.iter().map(|dir| project_folder(disk, files, dir)).collect();
    let own_plugin =
        at.is_asked_about.then(|| plugins::in_working_folder(disk, files, &at.here)).flatten();
    if !files.is_in_use
        && own_plugin.is_none()
        && !folders.iter().any(|folder| folder.real_path().is_some())
    {
        return None;
    }
    let owner = files.folder.client_account();
    let trust_key = |dir: &ProjectDir| trust_key(disk, files, at, dir);
    let (mut configs, mut items) = (Vec::new(), Items::default());
    let mut project_folders = Vec::new();
    for (number, (dir, folder)) in dirs.iter().zip(&folders).enumerate() {
        let has_shared_skills = !dir.is_home && dir.may_have(disk, ".agents/skills");
        if !folder.exists() && !has_shared_skills {
            continue;
        }
        let provenance = owner.at(Scope::Project, dir.within());
        let config = config::read(disk, folder, "config.toml", &provenance);
        if folder.exists() {
            project_folders.push(ProjectFolder {
                trust_key: trust_key(dir),
                hooks: hooks::in_project(disk, &owner, at, dir, folder),
                agents: agents::in_folder(disk, folder, &provenance),
            });
        }
        if let Some(config) = config {
            configs.insert(0, (config, trust_key(dir)));
        }
        // A project's skills load whether or not it is trusted.
        let mut found = Vec::new();
        for (path, is_read) in
            [(".codex/skills", folder.exists()), (".agents/skills", has_shared_skills)]
        {
            if is_read && (path == ".codex/skills" || number < marked.len()) {
                let folder = skills::open_in_project(disk, dir, path);
                found.extend(skills_in(disk, &folder, &provenance));
            }
        }
        for mut skill in found {
            let above = at.dirs.get(number..).unwrap_or_default();
            skill.prefix = skill.prefix.or_else(|| enclosing_plugin(disk, above));
            items.skills.push(skill);
        }
    }
    for id in plugin_ids(&Layers::new(configs.iter().map(|(config, _)| &config.layer))) {
        items.plugins.push(plugins::read(disk, files, id));
    }
    let main_checkout = at.main_checkout.as_ref().or(repository).map(|dir| trust_key(dir));
    Some(Project {
        configs,
        folders: project_folders,
        own_plugin,
        is_assumed_trusted: disk.machine().reviewed.is_some(),
        root: trust_key(dirs.last()?),
        main_checkout: at.unread_worktree.clone().map_or(Ok(main_checkout), Err),
        items,
    })
}

/// The user's file, and one file of each folder from the project's root down, as far as there is room.
pub(super) fn instructions(disk: &Disk, files: &AccountFiles, at: &Workspace) -> Vec<Instructions> {
    const NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
    const USUAL_ROOM: usize = 32 * 1024;
    let layers = Layers::new(files.layers());
    let setting = |key| layers.strongest(&[key]).ok().flatten().map(|(value, _)| value);
    let others = setting("project_doc_fallback_filenames").map_or(&[][..], Node::items);
    let names = Vec::from_iter(NAMES.into_iter().chain(others.iter().filter_map(Node::text)));
    let mut room = setting("project_doc_max_bytes")
        .and_then(Node::number)
        .map_or(USUAL_ROOM, |it| it as usize);
    let mut measurer = Measurer::new(disk);
    measurer.first_of(&disk.account(&files.folder), &NAMES, usize::MAX);
    for dir in up_to_root(disk, files, at, at.git_root.as_ref()).iter().rev() {
        room -= measurer.first_of(&dir.folder, &names, room);
    }
    measurer.found
}

/// The working folder and its parents up to the project's root; without a root, it alone.
fn up_to_root<'a>(
    disk: &Disk,
    files: &AccountFiles,
    at: &'a Workspace,
    git_root: Option<&Arc<ProjectDir>>,
) -> &'a [Arc<ProjectDir>] {
    let Ok(Some((markers, _))) = Layers::new(files.layers()).strongest(&["project_root_markers"])
    else {
        return at.up_to(git_root);
    };
    let markers = || markers.items().iter().filter_map(Node::text);
    at.up_to(at.dirs.iter().find(|dir| markers().any(|name| disk.has(&dir.folder, name))))
}

/// The nearest folder whose `.git` is a file, or has a `HEAD`. Only where there is a second `.git`
/// above the first is that looked into.
fn repository<'a>(disk: &Disk, at: &'a Workspace) -> Option<&'a Arc<ProjectDir>> {
    let marked: Vec<_> = at.dirs.iter().filter(|dir| dir.has(disk, ".git")).collect();
    let (outermost, inner) = marked.split_last()?;
    let is_real = |dir: &&&Arc<ProjectDir>| {
        dir.has(disk, ".git/HEAD") || disk.real_folder(&dir.folder.join(".git")).is_none()
    };
    Some(inner.iter().find(is_real).unwrap_or(outermost))
}

/// The `.codex` in `dir`, unless that is the account's own folder.
fn project_folder(disk: &Disk, files: &AccountFiles, dir: &ProjectDir) -> Folder {
    if !(dir.is_home && files.folder.account.own) {
        let folder = dir.enter(disk, ".codex");
        if folder.real_path().is_none_or(|real| Some(real) != files.real_folder.as_deref()) {
            return folder;
        }
    }
    Folder::absent(dir.folder.join(".codex"))
}

/// On Windows Codex writes a key in lower case, and finds it in any case. Slashes must match.
fn trust_key(disk: &Disk, files: &AccountFiles, at: &Workspace, dir: &ProjectDir) -> TrustKey {
    let mut key = dir.path().to_string_lossy().into_owned();
    if disk.machine().platform == Platform::Windows {
        let layers = Layers::new(files.layers());
        let tables = layers.iter().flat_map(|layer| layer.loaded.fields_at(&["projects"]));
        let keys: Vec<_> = tables.map(|(key, _)| key).collect();
        for path in at.paths_of(disk, dir) {
            let lower = path.to_string_lossy().to_ascii_lowercase();
            let matching = keys.iter().filter(|key| key.eq_ignore_ascii_case(&lower));
            if let Some(found) = matching.min_by_key(|key| (**key != lower, *key)) {
                key = found.to_string();
                break;
            }
        }
    }
    TrustKey { key, location: dir.location.clone() }
}

fn plugin_ids<'a>(layers: &Layers<'a>) -> BTreeSet<&'a str> {
    layers.iter().flat_map(|layer| layer.loaded.fields_at(&["plugins"])).map(|(id, _)| id).collect()
}

fn profiles(disk: &Disk, folder: &Folder, user: &Arc<Provenance>) -> Vec<(Label, Config)> {
    let mut profiles = Vec::new();
    for name in disk.names(folder) {
        if let Some(profile) = name.strip_suffix(".config.toml")
            && let Some(config) = config::read(disk, folder, &name, user)
        {
            profiles.push((Label::new(profile), config));
        }
    }
    profiles
}

/// A skill inside a folder that has a plugin's manifest is named after that plugin.
fn skills_in(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> Vec<Skill> {
    let reader = SkillReader { disk, provenance };
    let mut found = skills::tree(reader, folder, plugins::name);
    products::apply_policies(reader, folder, &mut found);
    found
}

/// The name of the nearest of `dirs` that is a plugin, such as a plugin's own repository.
fn enclosing_plugin(disk: &Disk, dirs: &[Arc<ProjectDir>]) -> Option<Arc<str>> {
    let is_plugin = |dir: &&Arc<ProjectDir>| plugins::MANIFESTS.iter().any(|it| dir.has(disk, it));
    dirs.iter().filter(is_plugin).find_map(|dir| plugins::name(disk, &dir.folder))
}

fn skill_rules(disk: &Disk, account: &AccountFolder, user: &Layer) -> Vec<SkillRule> {
    let mut rules = Vec::new();
    let list = user.loaded.at(&["skills", "config"]).ok().flatten();
    for rule in list.map_or(&[][..], Node::items) {
        let mut paths = Vec::new();
        if let Some(path) = rule.text_of("path") {
            let path = account.path.join(disk.machine().expand_home(Path::new(path)));
            if let (Some(parent), Some(name)) = (path.parent(), path.file_name()) {
                paths.extend(disk.real_folder(parent).map(|real| real.join(name)));
            }
            paths.push(path);
        }
        let (name, is_off) = (rule.text_of("name"), rule.flag_of("enabled") == Some(false));
        rules.push(SkillRule {
            name: name.map(Arc::from),
            paths,
            is_off,
            file: user.location.clone(),
        });
    }
    rules
}
