//! The files that a search for secrets reads beyond those that rows come from: by their paths in
//! an account or a project, or as the user names them.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Client, Inventory};

use super::findings::Findings;
use super::others;
use super::request::Request;
use crate::clients::{self, files};
use crate::facts::{AccountFolder, Pattern};
use crate::machine::Machine;
use crate::read::{Disk, ProjectDir, Workspace, by_pattern, server_files};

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

/// The copies that an account's folder holds of its configuration and its environment.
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
    if files::PLUGIN_MANIFESTS.iter().any(|(_, manifest)| dir.has(disk, manifest)) {
        for pattern in files::IN_PLUGIN {
            by_pattern::in_project(disk, dir, pattern);
        }
    }
}
