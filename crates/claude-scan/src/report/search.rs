//! Reads the extra files that are searched for secrets although they define no item. They are found
//! by their paths in an account's or a project's folder, or the user names them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Inventory};

use super::findings::Findings;
use super::pick::{self, Links};
use super::request::Request;
use super::{jobs, others};
use crate::clients::{self, files};
use crate::facts::{AccountFolder, Pattern};
use crate::machine::Machine;
use crate::read::{Disk, ProjectDir, Projects, Tree, Workspace, by_pattern, offers, server_files};

/// The secrets in these files. The request's client, if any, says in whose syntax the fixes are.
pub fn secrets_in_files(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    paths: &[PathBuf],
) -> Inventory {
    let disk = &Disk::new(machine, clients::skill_folders(accounts), false).searching();
    for path in paths {
        by_pattern::named(disk, path);
    }
    let mut searched = disk.take_searched();
    let account = accounts.iter().find(|it| Some(&it.account.name) == request.account.as_ref());
    if let Some(client) = request.client.or(account.map(|it| it.account.runner.client())) {
        for file in searched.0.values_mut() {
            file.readers.extend(file.paths.iter().map(|path| (client, path.clone(), None)));
        }
    }
    // No filter may hide a finding in a file that was named.
    let request = &Request { folder: request.folder.clone(), ..Request::default() };
    Findings { disk, accounts, request, entries: Vec::new(), staged: None }
        .into_inventory(&searched)
}

/// Reads the backups and environment files in an account's folder, which may hold copies of its
/// secrets.
pub(super) fn read_account(disk: &Disk, account: &AccountFolder, patterns: &[(Client, Pattern)]) {
    if patterns.is_empty() {
        return;
    }
    let own = format!(".{}/", account.account.runner.as_str());
    let folder = disk.account(account);
    server_files::in_folder(disk, &folder);
    for (_, pattern) in patterns {
        if let Some(below) = pattern.0.strip_prefix(&own) {
            by_pattern::in_folder(disk, &folder, Pattern(below));
        }
    }
}

/// The working folder, its parents in the repository, and the projects that were found below it.
pub(super) fn read_workspace(disk: &Disk, at: &Workspace, patterns: &[(Client, Pattern)]) {
    if patterns.is_empty() {
        return;
    }
    for dir in at.up_to(at.git_root.as_ref()) {
        read_project(disk, dir, patterns);
        if !Arc::ptr_eq(dir, &at.here) {
            others::search_project(disk, dir);
        }
    }
    for path in &at.below {
        let dir = at.open_below(disk, path);
        read_project(disk, &dir, patterns);
        others::search_project(disk, &dir);
    }
}

pub(super) fn read_project(disk: &Disk, dir: &ProjectDir, patterns: &[(Client, Pattern)]) {
    for (_, pattern) in patterns {
        // In the home, these are an account's files.
        let is_an_accounts = pattern.0.starts_with(".claude/") || pattern.0.starts_with(".codex/");
        if !(dir.is_home && is_an_accounts) {
            by_pattern::in_project(disk, dir, *pattern);
        }
    }
    if !dir.is_home {
        server_files::in_folder(disk, &dir.folder);
    }
    // A review, and a search of one folder, walk through the plugins by themselves.
    let walks = disk.opens_scripts && !disk.reads_only_projects();
    let is_plugin = offers::has_manifest(disk, dir);
    if walks && (is_plugin || offers::has_catalogue(disk, dir)) {
        read_tree(disk, dir);
    } else if is_plugin {
        for pattern in files::ITEMS_OF_PLUGIN {
            by_pattern::in_project(disk, dir, pattern);
        }
    }
}

/// The clients' files in and below `folder`, or in the whole plugin or skill in which that lies.
/// False if the folder did not answer.
pub(super) fn read_folder(disk: &Disk, folder: &Path) -> bool {
    let results = jobs::run(disk, vec![folder.to_owned()], |disk, folder| {
        let at = Projects::default().open(disk, &folder);
        let is_item =
            |dir: &ProjectDir| offers::has_manifest(disk, dir) || dir.has(disk, "SKILL.md");
        read_tree(disk, at.dirs.iter().find(|dir| is_item(dir)).unwrap_or(&at.here));
    });
    results.iter().all(Option::is_some)
}

/// The files that `--staged` would search if all of `dir` were staged.
fn read_tree(disk: &Disk, dir: &ProjectDir) {
    // A home is no project: its hidden folders hold every program's private data.
    if disk.real_folder(&disk.machine().home).is_some_and(|home| home.starts_with(dir.path())) {
        return;
    }
    let disk = &disk.for_no_client();
    let tree = Tree::list(disk, &dir.folder, pick::may_hold_files);
    let links = Links::new(disk, dir.path());
    for file in pick::files(&tree.names(), &links, &|name| tree.peek(name)) {
        if file.unopened.is_none() {
            tree.search(file.name);
        }
    }
}
