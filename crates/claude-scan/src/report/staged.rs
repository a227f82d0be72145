//! The search of git's index, which opens nothing but git's own copies.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Inventory, Place, SkipCode, say};
use safe_fs::Limit;

use super::findings::Findings;
use super::pick::{self, Links, Picked};
use super::request::Request;
use crate::clients::{self, files};
use crate::facts::AccountFolder;
use crate::machine::Machine;
use crate::read::git::Repository;
use crate::read::{Disk, SearchedFile, SearchedFiles, by_pattern};
use crate::secrets::{self, Search};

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
    let searched = search_index(disk, &repository);
    let findings =
        Findings { disk, accounts, request, entries: Vec::new(), staged: Some(repository) };
    Some(findings.into_inventory(&searched))
}

fn search_index(disk: &Disk, repository: &Repository) -> SearchedFiles {
    let peek =
        |name: &str| repository.object(repository.index.get(name)?.id, by_pattern::limit_for(name));
    let (mut names, mut links) = (Vec::new(), Links::new(disk, &repository.checkout));
    for (name, staged) in &repository.index {
        // A link commits nothing but its own text. Its target is searched if that is staged too.
        if staged.is_link {
            links.add(name, &String::from_utf8_lossy(&peek(name).unwrap_or_default()));
        } else {
            names.push(name.as_str());
        }
    }
    let mut searched = SearchedFiles::default();
    for picked in pick::files(&names, &links, &peek) {
        if let Some(file) = search(disk, repository, &picked) {
            // The finding must name the file as git does, whichever link leads to it.
            let real = repository.checkout.join(picked.name);
            searched.add(&real, SearchedFile { paths: [real.clone()].into(), ..file });
            let client = files::likeliest_client(&repository.checkout.join(&picked.known_as));
            searched.add_reader(&real, client, real.clone(), None);
        }
    }
    searched
}

/// `None` if there is no text to search, or if it cannot be read, which is written down.
fn search(disk: &Disk, repository: &Repository, picked: &Picked<'_>) -> Option<SearchedFile> {
    let (staged, limit) = (repository.index.get(picked.name)?, by_pattern::limit_for(picked.name));
    match picked.unopened {
        // Such as a `.gitkeep`.
        Some(Place::History) if staged.id.is_empty_blob() => return None,
        Some(part) => {
            let search = Some(Arc::new(Search::of_unopened_file(part)));
            return Some(SearchedFile { search, ..SearchedFile::default() });
        }
        None if secrets::is_media(picked.name.as_ref()) => return None,
        None => {}
    }
    // Only its contents show that a larger file is a program.
    match repository.object(staged.id, Limit::PROGRAM) {
        Some(bytes) if bytes.len() as u64 <= limit.bytes() => {
            return Some(SearchedFile::of_bytes(
                &bytes,
                &repository.checkout.join(&picked.known_as),
            ));
        }
        Some(bytes) if secrets::is_binary(&bytes) => {}
        _ if staged.is_left_out => {}
        _ => {
            let reason = say!(
                "Git's copy of it is missing, damaged, or over the limit of {} MiB.",
                limit.bytes() >> 20
            );
            disk.skip(
                disk.locate(&repository.checkout.join(picked.name)),
                SkipCode::Unreadable,
                reason,
            );
        }
    }
    None
}
