//! The files that a search for secrets reads beyond those that rows come from: by their paths in
//! an account or a project, in git's index, or as the user names them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, Inventory, Place, SkipCode, say};

use super::findings::Findings;
use super::request::Request;
use crate::clients::{self, files};
use crate::facts::{AccountFolder, Pattern};
use crate::machine::Machine;
use crate::read::git::Repository;
use crate::read::{Disk, ProjectDir, SearchedFile, SearchedFiles, Workspace, by_pattern};
use crate::secrets::Hit;

/// The secrets in the clients' files in the index of the repository that holds `folder`. `None` if
/// there is no such repository.
pub fn secrets_in_index(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> Option<Inventory> {
    let disk = &Disk::new(machine, clients::skill_folders(accounts), true);
    let Some(repository) = Repository::for_hook(disk, folder) else {
        let skipped = disk.skipped();
        return (!skipped.is_empty()).then(|| Inventory { skipped, ..Inventory::default() });
    };
    let (patterns, mut searched) = (files::in_project(), SearchedFiles::default());
    for (name, staged) in &repository.index {
        if !is_a_clients(name, &patterns, &repository) {
            continue;
        }
        let path = repository.checkout.join(name);
        let limit = by_pattern::limit_for(name);
        let (mut real, mut id) = (path.clone(), staged.id);
        if staged.is_link {
            // A link to a file that is not in the index commits nothing but its own text.
            let target = repository.object(id, limit).and_then(|it| link_target(name, &it));
            let Some((name, staged)) = target.and_then(|it| repository.index.get_key_value(&it))
            else {
                continue;
            };
            (real, id) = (repository.checkout.join(name), staged.id);
        }
        if safe_fs::is_credential_store(&real) {
            searched.add(&real, credential_store(&real));
        } else if let Some(bytes) = repository.object(id, limit) {
            searched.add(&real, SearchedFile::of_bytes(&bytes, &path));
        } else {
            let reason = say!(
                "Git's copy of it is missing, damaged, or over the limit of {} MiB.",
                limit.bytes() >> 20
            );
            disk.skip(disk.locate(&path), SkipCode::Unreadable, reason);
        }
    }
    let findings =
        Findings { disk, accounts, request, entries: Vec::new(), staged: Some(repository) };
    Some(inventory(findings, &searched))
}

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
    inventory(Findings { disk, accounts, request, entries: Vec::new(), staged: None }, &searched)
}

/// An account's subagents, hooks and backup copies. Its skills have been read for their rows.
pub(super) fn read_account(disk: &Disk, account: &AccountFolder, patterns: &[(Client, Pattern)]) {
    if patterns.is_empty() {
        return;
    }
    let own = format!(".{}/", account.account.runner.as_str());
    let folder = disk.account(account);
    for (_, pattern) in patterns {
        if let Some(below) = pattern.0.strip_prefix(&own).filter(|_| !pattern.is_for_skills()) {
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
    }
    for path in &at.below {
        read_project(disk, &at.open_below(disk, path), patterns);
    }
}

pub(super) fn read_project(disk: &Disk, dir: &ProjectDir, patterns: &[(Client, Pattern)]) {
    for (_, pattern) in patterns {
        // In the home, these are an account's files and the user's skills.
        let is_an_accounts = pattern.0.starts_with(".claude/") || pattern.0.starts_with(".codex/");
        if !(dir.is_home && (is_an_accounts || pattern.is_for_skills())) {
            by_pattern::in_project(disk, dir, *pattern);
        }
    }
    if files::PLUGIN_MANIFESTS.iter().any(|(_, manifest)| dir.has(disk, manifest)) {
        for pattern in files::IN_PLUGIN {
            by_pattern::in_project(disk, dir, pattern);
        }
    }
}

fn inventory(findings: Findings<'_>, searched: &SearchedFiles) -> Inventory {
    let (disk, mut inventory) = (findings.disk, Inventory::default());
    findings.add_to(&mut inventory, searched);
    Inventory { skipped: disk.skipped(), files_read: searched.count(), ..inventory }
}

fn is_a_clients(path: &str, patterns: &[(Client, Pattern)], repository: &Repository) -> bool {
    let is_plugin = |base: &str| {
        files::PLUGIN_MANIFESTS
            .iter()
            .any(|it| repository.index.contains_key(&format!("{base}{}", it.1)))
    };
    let stores = [Pattern(".claude/.credentials.json"), Pattern(".codex/auth.json")];
    files::client_of(path, patterns).is_some()
        || files::client_in_home(path).is_some()
        || Pattern("SKILL.md").base_of(path).is_some()
        || stores.iter().any(|store| store.base_of(path).is_some())
        || files::IN_PLUGIN.iter().any(|pattern| pattern.base_of(path).is_some_and(is_plugin))
}

/// A store holds secrets by its purpose, so it need not be opened.
fn credential_store(path: &Path) -> SearchedFile {
    let mut file = SearchedFile::of_bytes(b"", path);
    if let Some(search) = file.search.as_mut().and_then(Arc::get_mut) {
        search.hits.push(Hit::unnamed(1, Place::CredentialStore, ""));
    }
    file
}

/// The path in the index at which the link at `link` ends.
fn link_target(link: &str, target: &[u8]) -> Option<String> {
    let target = str::from_utf8(target).ok().filter(|target| !target.starts_with('/'))?;
    let mut names: Vec<_> = link.split('/').collect();
    names.pop();
    for name in target.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." {
            names.pop()?;
        } else {
            names.push(name);
        }
    }
    Some(names.join("/"))
}
