//! The search of git's index. It takes the same files as a search of the working tree, but has
//! only their paths to go by, and opens nothing but git's own copies.

mod links;
mod paths;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Inventory, Place, SkipCode, say};
use foldhash::HashSet;

use super::findings::Findings;
use super::request::Request;
use crate::clients::{self, files};
use crate::facts::AccountFolder;
use crate::machine::Machine;
use crate::read::git::Repository;
use crate::read::{Disk, SearchedFile, SearchedFiles, by_pattern, is_in_dependencies};
use crate::secrets::{self, FileKind, Hit};
use links::Links;
use paths::{joined, split_last, splits};

/// A key with one of these in its name holds a command line, or a part of one.
const KEYS_OF_COMMANDS: [&str; 8] =
    ["args", "bash", "command", "helper", "modules", "notify", "powershell", "script"];

/// `.env.example` shows which variables to set, and is meant to be committed.
const ENDINGS_OF_TEMPLATES: [&str; 4] = ["dist", "example", "sample", "template"];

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
    let links = Links::new(disk, &repository, accounts);
    let searched = IndexSearch::new(disk, &repository, links).run();
    let findings =
        Findings { disk, accounts, request, entries: Vec::new(), staged: Some(repository) };
    Some(findings.into_inventory(&searched))
}

struct IndexSearch<'a> {
    disk: &'a Disk,
    repository: &'a Repository,
    links: Links,
    searched: SearchedFiles,
    /// The paths that the commands in the searched files may mean.
    named: BTreeSet<String>,
}

impl<'a> IndexSearch<'a> {
    fn new(disk: &'a Disk, repository: &'a Repository, links: Links) -> Self {
        Self { disk, repository, links, searched: SearchedFiles::default(), named: BTreeSet::new() }
    }

    fn run(mut self) -> SearchedFiles {
        let folders = self.folders_of_plugins_and_skills();
        let is_a_clients = |path: &&String| {
            let is_owned = |(folder, rest)| folders.contains(folder) && !is_in_dependencies(rest);
            files::client_of(path).is_some()
                || files::client_in_home(path).is_some()
                || splits(path).any(is_owned)
        };
        let mut others = Vec::new();
        // A link commits nothing but its own text. Its target is searched if that is staged too.
        for (name, _) in self.repository.index.iter().filter(|(_, staged)| !staged.is_link) {
            let paths = self.links.paths_of(name);
            match paths.iter().find(is_a_clients) {
                Some(path) => self.search(name, path),
                None if self.defines_servers(name) => self.search(name, name),
                None => others.push((name, paths)),
            }
        }
        let named = std::mem::take(&mut self.named);
        for (name, paths) in others {
            if paths.iter().any(|path| named.contains(path)) {
                self.search(name, name);
            }
        }
        self.searched
    }

    /// Each folder that has a skill's or a plugin's manifest, or that a catalogue names as a plugin.
    fn folders_of_plugins_and_skills(&self) -> HashSet<String> {
        let mut folders = HashSet::default();
        for name in self.repository.index.keys() {
            let (folder, file) = split_last(name);
            let (above, folder_name) = split_last(folder);
            let is_for_plugin = folder_name.starts_with('.') && folder_name.ends_with("-plugin");
            match &*file.to_lowercase() {
                "skill.md" | "gemini-extension.json" => folders.extend([folder.into()]),
                "plugin.json" if is_for_plugin => folders.extend([above.into()]),
                "marketplace.json" if is_for_plugin => {
                    let bytes = self.bytes(name).unwrap_or_default();
                    let sources = secrets::values_under(&["source"], &bytes, FileKind::Servers);
                    let local = sources.iter().filter(|source| source.starts_with('.'));
                    folders.extend(local.filter_map(|source| joined(above, source)));
                }
                _ => {}
            }
        }
        folders
    }

    /// Nothing shows a file that cannot be read to be a client's, so it does not stop the commit.
    fn defines_servers(&self, name: &str) -> bool {
        secrets::may_define_servers(name.as_ref())
            && !is_in_dependencies(name)
            && !safe_fs::is_credential_store(name.as_ref())
            && self.bytes(name).is_some_and(|bytes| secrets::defines_servers(name.as_ref(), &bytes))
    }

    /// Searches the staged file `name`, which a client knows as `known_as`.
    fn search(&mut self, name: &str, known_as: &str) {
        let (real, path) = (self.in_checkout(name), self.in_checkout(known_as));
        if safe_fs::is_credential_store(&real) {
            if !ENDINGS_OF_TEMPLATES.iter().any(|ending| name.ends_with(ending)) {
                self.searched.add(&real, credential_store(&real));
            }
        } else if secrets::is_media(&real) {
            // It is not read, so its size does not matter.
        } else if let Some(bytes) = self.bytes(name) {
            let file = SearchedFile::of_bytes(&bytes, &path);
            if let Some(kind) = file.search.as_ref().map(|search| search.kind) {
                for command in secrets::values_under(&KEYS_OF_COMMANDS, &bytes, kind) {
                    self.note_named_files(known_as, &command);
                }
            }
            // The finding must name the file as git does, whichever link leads to it.
            self.searched.add(&real, SearchedFile { paths: [real.clone()].into(), ..file });
            let client = files::likeliest_client(&path);
            self.searched.add_reader(&real, client, real.clone(), None);
        } else if !self.repository.index.get(name).is_some_and(|staged| staged.is_left_out) {
            let reason = say!(
                "Git's copy of it is missing, damaged, or over the limit of {} MiB.",
                by_pattern::limit_for(name).bytes() >> 20
            );
            self.disk.skip(self.disk.locate(&real), SkipCode::Unreadable, reason);
        }
    }

    /// Notes the paths that a command in `file` may mean. Where a client starts the command, and
    /// what a variable at the start of a path holds, is not known here. So each path counts from
    /// every folder above the file.
    fn note_named_files(&mut self, file: &str, command: &str) {
        let command = command.replace("\\ ", " ").replace('\\', "/");
        let quoted = command.split(['"', '\'']);
        let words = quoted.flat_map(|text| {
            text.split(|it: char| it.is_whitespace() || ";&|()<>=`".contains(it)).chain([text])
        });
        for word in words.filter(|word| word.contains(['/', '.'])) {
            let path = match word.split_once('/') {
                _ if let Some(inside) = self.links.inside_checkout(word.as_ref()) => inside,
                Some((start, rest)) if start.is_empty() || start.contains(['$', '%', '~']) => {
                    rest.into()
                }
                _ => word.into(),
            };
            self.named.extend(splits(file).filter_map(|(folder, _)| joined(folder, &path)));
        }
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        self.repository.object(self.repository.index.get(name)?.id, by_pattern::limit_for(name))
    }

    fn in_checkout(&self, name: &str) -> PathBuf {
        self.repository.checkout.join(name)
    }
}

/// A store holds secrets by its purpose, so it need not be opened.
fn credential_store(path: &Path) -> SearchedFile {
    let mut file = SearchedFile::of_bytes(b"", path);
    if let Some(search) = file.search.as_mut().and_then(Arc::get_mut) {
        search.hits.push(Hit::unnamed(1, Place::CredentialStore, ""));
    }
    file
}
