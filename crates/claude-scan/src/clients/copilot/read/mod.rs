//! Copilot CLI's files, for the user and for a working folder.

mod plugins;

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Client, Holds, Scope, say};

use super::facts::{Account, AccountFiles, Dir, Project, ServerFolder};
use crate::clients::user_folders;
use crate::decide::{Configs, Layer, Layers};
use crate::facts::{ClientAccount, Items, Loaded, Places, Skill};
use crate::format::Node;
use crate::format::json::Keep;
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Format, ProjectDir, Workspace};
use plugins::{commands_in, skills_in};

pub(crate) const PLACES: Places = Places {
    skills: &[".agents/skills", ".copilot/skills"],
    project_skills: &[".claude/skills", ".agents/skills", ".github/skills"],
    project_marks: &[".github/mcp.json", ".github/copilot"],
    in_project: &[
        ".github/mcp.json",
        ".github/lsp.json",
        ".github/agents",
        ".github/chatmodes",
        ".github/copilot",
        ".github/extensions",
        ".github/hooks",
        ".github/instructions",
        ".github/prompts",
        ".github/skills",
    ],
    instructions: &[".github/copilot-instructions.md"],
    in_account: &["copilot-instructions.md", "extensions", "lsp-config.json"],
    left_out: &[],
    left_out_keys: &["enabledPlugins", "disabledMcpServers", "disabledSkills"],
};

const OWNER: ClientAccount = ClientAccount::of(Client::Copilot);
/// The settings can name further folders of skills.
const USERS_JSON: Format = Format::commented_json(Client::Copilot).holding(&Holds::Anything);
const PROJECTS_JSON: Format = Format::strict_json(Client::Copilot);

/// The rest of `config.json` can hold sign-in data.
const STATE: Format = USERS_JSON
    .keeping(Keep::Fields(&[("trustedFolders", Keep::All), ("installedPlugins", Keep::All)]));

pub(super) fn account(disk: &Disk, assume_in_use: bool) -> Account {
    let (folder, user) = (user_folders::COPILOT.open(disk), OWNER.at(Scope::User, None));
    let is_in_use = assume_in_use || folder.real_path().is_some();
    let servers = disk.load(&folder, "mcp-config.json", USERS_JSON);
    let fault = match &servers {
        Loaded::Invalid(fault, _) => Some(fault.clone()),
        Loaded::Valid(document)
            if matches!(document.root.get("mcpServers"), Some(Node::Map(_) | Node::Unread)) =>
        {
            None
        }
        Loaded::Valid(document) => {
            Some(disk.reject(document, say!("It needs the map `mcpServers`.")))
        }
        _ => None,
    };
    let mut configs = Configs::default();
    disk.add_config(&mut configs, servers, &[&["mcpServers"]], &user);
    let settings = Layer::new(disk.load(&folder, "settings.json", USERS_JSON), &user);
    let state = disk.load(&folder, "config.json", STATE);
    disk.note_state(&state, &["trustedFolders"], &user);
    disk.note_folder(&folder, &user);
    if let Some(layer) = &settings {
        disk.note_settings(&layer.loaded, &user);
    }

    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    let (absolute, relative_skill_folders): (Vec<_>, _) =
        named_skill_folders(disk, &Layers::new(&settings))
            .into_iter()
            .partition(|it| it.is_absolute());
    if is_in_use {
        let mut folders = vec![skills::open(disk, &folder, "skills")];
        if disk.machine().folder_from("COPILOT_HOME").is_none() {
            folders.push(skills::open(disk, &disk.home(), ".agents/skills"));
        }
        let named = absolute.iter().map(|path| skills::open_named(disk, path, None));
        for folder in folders.into_iter().chain(named) {
            items.skills.extend(skills_in(SkillReader { disk, provenance: &user }, &folder));
        }
    }
    items.plugins = plugins::of_user(disk, &state, &Layers::new(&settings));

    let trusted = state.valid().into_iter().flat_map(|it| it.root.texts_of("trustedFolders"));
    let files = AccountFiles {
        is_in_use,
        folder: disk.locate(&folder.path),
        servers: configs.layers.pop(),
        fault,
        settings,
        trusted_folders: trusted
            .map(|it| disk.real_folder(it.as_ref()).unwrap_or(it.into()))
            .collect(),
        state,
        relative_skill_folders,
    };
    Account { files: Arc::new(files), items, misplaced: configs.misplaced }
}

pub(super) fn project(disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
    let (files, dirs) = (&account.files, at.up_to(at.git_root.as_ref()));
    if !files.is_in_use && !dirs.iter().any(|dir| dir.is_marked(disk, &PLACES)) {
        return None;
    }
    let root = dirs.last()?;
    let mut settings = Vec::new();
    for (path, scope) in [
        (".github/copilot/settings.json", Scope::Project),
        (".github/copilot/settings.local.json", Scope::Local),
    ] {
        if root.may_have(disk, path) {
            let loaded = root.load(disk, path, PROJECTS_JSON);
            let provenance = OWNER.at(scope, root.within());
            disk.note_settings(&loaded, &provenance);
            settings.extend(Layer::new(loaded, &provenance));
        }
    }

    let mut items = Items::new(Vec::new(), project_skills(disk, files, at, root), Vec::new());
    let (mut folders, mut misplaced) = (Vec::new(), Vec::new());
    for dir in dirs {
        let paths = [".mcp.json", ".github/mcp.json"].into_iter();
        let mut found = paths.filter(|path| dir.may_have(disk, path)).map(|path| {
            let (mut configs, loaded) = (Configs::default(), dir.load(disk, path, PROJECTS_JSON));
            let provenance = OWNER.at(Scope::Project, dir.within());
            disk.add_config(&mut configs, loaded, &[&["mcpServers"], &[]], &provenance);
            misplaced.append(&mut configs.misplaced);
            configs
        });
        if let Some(Configs { layers, servers, .. }) = found.next() {
            items.servers.extend_from_slice(&servers);
            let passed_over = found.flat_map(|configs| configs.servers).collect();
            folders.push(ServerFolder { dir: plain(dir), file: layers, servers, passed_over });
        }
    }
    if !settings.is_empty() {
        let layers = Layers::new(files.settings.iter().chain(&settings));
        items.plugins = plugins::in_marketplaces(disk, &account.items.plugins, &layers, Some(root));
    }
    Some(Project { root: plain(root), settings, folders, items, misplaced })
}

/// Strongest first. Outside a repository, skills are looked for up to the home.
fn project_skills(
    disk: &Disk,
    files: &AccountFiles,
    at: &Workspace,
    root: &ProjectDir,
) -> Vec<Skill> {
    let home = at.dirs.iter().find(|dir| dir.is_home);
    let dirs = at.up_to(at.git_root.as_ref().or(home).or(at.dirs.last()));
    let mut found = Vec::new();
    for path in PLACES.project_skills.iter().rev() {
        for dir in dirs {
            found.extend(skills::in_project(disk, Client::Copilot, (dir, path), skills_in));
        }
    }
    // The home's other skills folders are the user's own, or are not read.
    if let Some(home) = dirs.last().filter(|dir| dir.is_home && dir.has(disk, ".github/skills")) {
        let provenance = &OWNER.at(Scope::Project, home.within());
        let folder = skills::open_in_project(disk, home, ".github/skills");
        found.extend(skills_in(SkillReader { disk, provenance }, &folder));
    }
    for path in &files.relative_skill_folders {
        let provenance = &OWNER.at(Scope::Project, at.here.within());
        let folder = skills::open_named(disk, &at.here.folder.join(path), Some(root));
        found.extend(skills_in(SkillReader { disk, provenance }, &folder));
    }
    for dir in dirs {
        found.extend(skills::in_project(
            disk,
            Client::Copilot,
            (dir, ".claude/commands"),
            commands_in,
        ));
    }
    found
}

/// A `~` in these is not expanded.
fn named_skill_folders(disk: &Disk, settings: &Layers<'_>) -> Vec<PathBuf> {
    let (listed, _) = settings.joined(&["skillDirectories"]);
    let machine = disk.machine();
    let variable =
        machine.variable("COPILOT_SKILLS_DIRS").filter(|_| machine.variables_move_folders);
    let by_variable = variable.iter().flat_map(|list| list.split(',')).map(str::trim);
    let paths = listed.into_iter().filter_map(|(path, _)| path.text()).chain(by_variable);
    paths.filter(|path| !path.is_empty()).map(PathBuf::from).collect()
}

fn plain(dir: &ProjectDir) -> Dir {
    Dir { path: dir.path().into(), location: dir.location.clone() }
}
