//! OpenCode's files, for the user and for a working folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Holds, Label, Provenance, Scope, SkipCode, Skipped, say};
use foldhash::HashSet;

use super::facts::{Account, AccountFiles, LeftOut, Project};
use crate::clients::user_folders;
use crate::decide::recorded::OPENCODE_SUBAGENT;
use crate::decide::{AccountLayers, Configs, Layer, Layers};
use crate::facts::{ClientAccount, Items, Loaded, Places, Skill};
use crate::format::Node;
use crate::format::frontmatter::Frontmatter;
use crate::machine::Machine;
use crate::read::skills::{self, Search, SkillReader};
use crate::read::{Disk, Folder, Format, ProjectDir, Workspace};

pub(crate) const PLACES: Places = Places {
    skills: &[
        ".config/opencode/skill",
        ".config/opencode/skills",
        ".opencode/skill",
        ".opencode/skills",
    ],
    project_skills: &[".opencode/skill", ".opencode/skills"],
    project_marks: &["opencode.json", "opencode.jsonc", ".opencode"],
    in_project: &[".opencode"],
    instructions: &[],
    in_account: &["mode", "plugin", "plugins", "skill", "tool", "tools", "tui.json"],
    // OpenCode writes these as it starts. The keys of `package.json` are settings.
    left_out: &[".opencode/.gitignore", ".opencode/package.json", ".opencode/package-lock.json"],
    left_out_keys: &["dependencies.@opencode-ai/plugin"],
};

const OWNER: ClientAccount = ClientAccount::of(Client::OpenCode);
/// The configuration can name further folders of skills.
const JSON: Format =
    Format::commented_json(Client::OpenCode).holding(&Holds::Anything).checked_by(|root| {
        let checked = root.fields_of("agent").try_for_each(|(_, it)| OPENCODE_SUBAGENT.check(it));
        checked.map_err(|complaint| say!("In a subagent under `agent`, {}.", complaint))
    });
const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const SYSTEM: [&str; 3] =
    ["/etc/opencode", "/Library/Application Support/opencode", "C:/ProgramData/opencode"];

const NO_PROJECT_CONFIG: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";
const NO_EXTERNAL_SKILLS: &str = "OPENCODE_DISABLE_EXTERNAL_SKILLS";

/// Other clients' skills folders, each with the variables that have it passed over.
const EXTERNAL_SKILLS: [(&str, &[&str]); 2] = [
    (
        ".claude/skills",
        &[
            NO_EXTERNAL_SKILLS,
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
        ],
    ),
    (".agents/skills", &[NO_EXTERNAL_SKILLS]),
];

pub(super) fn account(disk: &Disk, assume_in_use: bool) -> Account {
    let machine = disk.machine();
    let (user, admin) = (OWNER.at(Scope::User, None), OWNER.at(Scope::Managed, None));
    let own = user_folders::OPENCODE.open(disk);
    let mut strong = vec![disk.in_home(".opencode")];
    strong.extend(machine.folder_from("OPENCODE_CONFIG_DIR").map(|path| disk.named(&path)));
    strong.dedup_by(|one, other| one.real_path() == other.real_path());
    let system = disk.root(&machine.system_path(SYSTEM));

    let mut configs = Configs::default();
    for name in ["config.json"].iter().chain(&FILES) {
        add(disk, &mut configs, disk.load(&own, name, JSON), &user);
    }
    if let Some(path) = machine.folder_from("OPENCODE_CONFIG") {
        add(disk, &mut configs, disk.load_named(&path, JSON), &user);
    }
    let below = std::mem::take(&mut configs.layers);
    for folder in &strong {
        for name in FILES {
            add(disk, &mut configs, disk.load(folder, name, JSON), &user);
        }
    }
    add(disk, &mut configs, disk.load_variable("OPENCODE_CONFIG_CONTENT", JSON), &user);
    for name in FILES {
        add(disk, &mut configs, disk.load(&system, name, JSON), &admin);
    }
    let layers = AccountLayers { below, above: configs.layers };
    let folders = || [&own].into_iter().chain(&strong);
    let is_in_use = assume_in_use
        || folders().any(|folder| folder.real_path().is_some())
        || layers.around(&[]).iter().any(|layer| layer.loaded.document().is_some());

    let mut items = Items::new(configs.servers, Vec::new(), Vec::new());
    let mut left_out = LeftOut { misplaced: configs.misplaced, ..LeftOut::default() };
    let reader = SkillReader { disk, provenance: &user };
    if is_in_use {
        for (path, variables) in EXTERNAL_SKILLS {
            let found =
                skills::search(reader, &skills::open(disk, &disk.home(), path), Search::All);
            keep(found, first_set(machine, variables), &mut items.skills, &mut left_out);
        }
    }
    let mut faulty_subagent = None;
    for folder in folders() {
        faulty_subagent = faulty_subagent.or(check_subagents(reader, folder));
        disk.note_folder(folder, &user);
        note_packages(disk, folder, &user);
        for path in ["skill", "skills"] {
            items.skills.extend(not_hidden(reader, &skills::open(disk, folder, path)));
        }
    }
    let (mut by_skills_paths, mut relative_skills_paths) = (HashSet::default(), Vec::new());
    for path in
        skills_paths(&layers.around(&[]), machine).map(|(paths, _)| paths).unwrap_or_default()
    {
        if path.is_relative() {
            relative_skills_paths.push(path);
            continue;
        }
        let found = not_hidden(reader, &skills::open_named(disk, &path, None));
        by_skills_paths.extend(found.iter().map(|skill| skill.location.clone()));
        for skill in &items.skills {
            by_skills_paths.remove(&skill.location);
        }
        items.skills.extend(found);
    }

    let files = AccountFiles {
        is_in_use,
        folder: disk.locate(&own.path),
        fault: missing_file(disk, &layers.around(&[])).or(faulty_subagent),
        configs: layers,
        by_skills_paths,
        relative_skills_paths,
    };
    Account { files: Arc::new(files), items, left_out }
}

pub(super) fn project(disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
    let (files, machine) = (&account.files, disk.machine());
    // Outside a repository, all parents count.
    let dirs = at.up_to(at.git_root.as_ref().or(at.dirs.last()));
    if !files.is_in_use && !dirs.iter().any(|dir| dir.is_marked(disk, &PLACES)) {
        return None;
    }
    let mut configs = project_configs(disk, files, dirs);
    let no_config = first_set(machine, &[NO_PROJECT_CONFIG]);
    let mut left_out = LeftOut { misplaced: configs.misplaced, ..LeftOut::default() };
    if let Some(variable) = no_config {
        left_out.servers.extend(configs.servers.drain(..).map(|entry| (entry, variable)));
        configs.layers.clear();
    }

    let (mut skills, mut faulty_subagent) = (Vec::new(), None);
    for dir in dirs.iter().rev() {
        if !dir.is_home && no_config.is_none() && dir.has(disk, ".opencode") {
            let provenance = &OWNER.at(Scope::Project, dir.within());
            let fault =
                check_subagents(SkillReader { disk, provenance }, &dir.enter(disk, ".opencode"));
            faulty_subagent = faulty_subagent.or(fault);
        }
        if !dir.is_home && dir.has(disk, ".opencode/package.json") {
            let provenance = OWNER.at(Scope::Project, dir.within());
            note_packages(disk, &dir.enter(disk, ".opencode"), &provenance);
        }
        for (path, variables) in EXTERNAL_SKILLS {
            let found =
                skills::in_project(disk, Client::OpenCode, (dir, path), |reader, folder| {
                    skills::search(reader, folder, Search::All)
                });
            keep(found, first_set(machine, variables), &mut skills, &mut left_out);
        }
        for path in PLACES.project_skills {
            let found = skills::in_project(disk, Client::OpenCode, (dir, path), not_hidden);
            keep(found, no_config, &mut skills, &mut left_out);
        }
    }
    let layers = files.configs.around(&configs.layers);
    let own_paths = skills_paths(&layers, machine).filter(|(_, layer)| layer.is_in_project());
    let root = at.git_root.as_ref().unwrap_or(&at.here);
    for path in own_paths.as_ref().map_or(&files.relative_skills_paths, |(paths, _)| paths) {
        let folder = skills::open_named(disk, &at.here.folder.join(path), Some(root));
        let provenance = &OWNER.at(Scope::Project, at.here.within());
        skills.extend(not_hidden(SkillReader { disk, provenance }, &folder));
    }
    Some(Project {
        replaces_skills_paths: own_paths.map(|(_, layer)| layer.location.clone()),
        fault: missing_file(disk, &Layers::new(&configs.layers)).or(faulty_subagent),
        configs: configs.layers,
        items: Items::new(configs.servers, skills, Vec::new()),
        left_out,
    })
}

/// `opencode.json` from the root down, and then the `.opencode` folders from the working folder up.
fn project_configs(disk: &Disk, files: &AccountFiles, dirs: &[Arc<ProjectDir>]) -> Configs {
    let loose = dirs.iter().rev().map(|dir| (dir, FILES));
    let in_folder =
        dirs.iter().map(|dir| (dir, [".opencode/opencode.json", ".opencode/opencode.jsonc"]));
    let mut configs = Configs::default();
    for (dir, paths) in loose.chain(in_folder) {
        for path in paths.into_iter().filter(|path| dir.may_have(disk, path)) {
            let location = disk.locate(&dir.folder.join(path));
            if files.configs.around(&[]).iter().all(|layer| layer.location != location) {
                let provenance = OWNER.at(Scope::Project, dir.within());
                add(disk, &mut configs, dir.load(disk, path, JSON), &provenance);
            }
        }
    }
    configs
}

/// `mcp.servers` holds more servers and `mcp.timeout` a setting, unless they look like a server.
fn add(disk: &Disk, configs: &mut Configs, loaded: Loaded, provenance: &Arc<Provenance>) {
    let is_group = |node: &Node| {
        node.is_map()
            && ["type", "enabled"].iter().all(|key| node.get(key).is_none_or(Node::is_map))
    };
    let servers = loaded.document().and_then(|document| document.root.at(&["mcp", "servers"]));
    let keys: &[&[&str]] =
        if servers.is_some_and(is_group) { &[&["mcp"], &["mcp", "servers"]] } else { &[&["mcp"]] };
    disk.add_config(configs, loaded, keys, provenance);
    configs
        .servers
        .retain(|it| !(["servers", "timeout"].contains(&&*it.name) && is_group(&it.node)));
}

/// Notes each subagent in `folder` on which OpenCode does not start, and gives the first. One that
/// was written for Claude Code often is such, since its `tools` is text. [agent-tools-as-text]
fn check_subagents(reader: SkillReader<'_>, folder: &Folder) -> Option<Arc<Skipped>> {
    let (disk, quiet) = (reader.disk.looking_for(Holds::Subagents), &reader.disk.for_no_client());
    let in_folder = |name| {
        skills::markdown_files(
            SkillReader { disk: quiet, ..reader },
            &skills::open(quiet, folder, name),
        )
    };
    let mut first = None;
    for found in ["agent", "agents"].into_iter().flat_map(in_folder) {
        let frontmatter = Frontmatter::for_opencode(found.file.block.as_deref());
        if let Err(complaint) = OPENCODE_SUBAGENT.check(&frontmatter.to_node()) {
            let reason = say!("OpenCode does not start with this subagent: {}.", complaint);
            first.get_or_insert(disk.skip(found.location, SkipCode::Invalid, reason));
        }
    }
    first
}

/// OpenCode installs the packages that the `package.json` in each of its folders names.
fn note_packages(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) {
    disk.note_settings(&disk.for_no_client().load(folder, "package.json", JSON), provenance);
}

fn not_hidden(reader: SkillReader<'_>, folder: &Folder) -> Vec<Skill> {
    skills::search(reader, folder, Search::NotHidden)
}

fn keep(
    found: Vec<Skill>,
    off_by: Option<&'static str>,
    skills: &mut Vec<Skill>,
    left_out: &mut LeftOut,
) {
    match off_by {
        Some(variable) => left_out.skills.extend(found.into_iter().map(|skill| (skill, variable))),
        None => skills.extend(found),
    }
}

fn first_set(machine: &Machine, variables: &[&'static str]) -> Option<&'static str> {
    let is_true = |value: &str| value == "1" || value.eq_ignore_ascii_case("true");
    variables.iter().copied().find(|name| machine.variable(name).is_some_and(|it| is_true(&it)))
}

/// The strongest `skills.paths`. `skills` may also be the list itself, with addresses among the paths.
fn skills_paths<'a>(layers: &Layers<'a>, machine: &Machine) -> Option<(Vec<PathBuf>, &'a Layer)> {
    layers.iter().rev().find_map(|layer| {
        let skills = layer.loaded.valid()?.root.get("skills")?;
        let list = if skills.is_list() { skills } else { skills.get("paths")? };
        let paths = list.items().iter().filter_map(Node::text).filter(|it| !it.contains("://"));
        Some((paths.map(|path| machine.expand_home(Path::new(path))).collect(), layer))
    })
}

/// The first file with a `{file:path}` that does not exist. The path is a value, and is not shown.
fn missing_file(disk: &Disk, layers: &Layers<'_>) -> Option<Arc<Skipped>> {
    let machine = disk.machine();
    for document in layers.iter().filter_map(|layer| layer.loaded.valid()) {
        let mut folder = machine.path_of(&document.file.location);
        folder.pop();
        let is_missing = |path: &str| {
            let path = folder.join(machine.expand_home(Path::new(path)));
            disk.is_missing(&path)
        };
        if refers_to(&document.root, &is_missing) {
            let mut servers = document.root.fields_of("mcp");
            let place = match servers.find(|(_, entry)| refers_to(entry, &is_missing)) {
                Some((name, _)) => say!("its entry {}", Label::new(name)),
                None => say!("it"),
            };
            let reason = say!("A `{{file:…}}` in {} names a file that does not exist.", place);
            return Some(disk.reject(document, reason));
        }
    }
    None
}

/// Whether any text in `node` has a `{file:path}` that `fits`. One with a variable is passed over.
fn refers_to(node: &Node, fits: &dyn Fn(&str) -> bool) -> bool {
    let references = node.text().unwrap_or_default().split("{file:").skip(1);
    let mut paths = references.filter_map(|rest| Some(rest.split_once('}')?.0));
    paths.any(|path| !path.is_empty() && !path.contains('{') && fits(path))
        || node.items().iter().any(|item| refers_to(item, fits))
        || node.fields().any(|(_, value)| refers_to(value, fits))
}
