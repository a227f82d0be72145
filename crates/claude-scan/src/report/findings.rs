//! Turns the secrets in the searched files into findings. It works out which client and account
//! each secret belongs to, whether git has it, how to remove it, and whether the user has accepted
//! it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{
    Client, Finding, Inventory, Label, Location, Provenance, Scope, SkipCode, Source, Within, say,
};
use foldhash::{HashMap, HashSet};

use super::order::order;
use super::request::Request;
use crate::clients::files;
use crate::facts::{AccountFolder, Entry};
use crate::read::git::{self, Repository};
use crate::read::{Disk, SearchedFile, SearchedFiles, by_pattern};
use crate::secrets::{self, AcceptLines, Accepted, Hit, Search, Variables};

/// The most findings that are listed for one file. Each finding takes about 1 KiB of memory.
const MOST_IN_A_FILE: usize = 20_000;

/// The list of accepted findings, at the top of a repository.
pub(super) const ACCEPTED: &str = ".heads-accepted";

pub(super) struct Findings<'a> {
    pub(super) disk: &'a Disk,
    pub(super) accounts: &'a [AccountFolder],
    pub(super) request: &'a Request,
    /// The entries of the servers that the scan found. They show which clients and accounts read
    /// each entry of a file.
    pub(super) entries: Vec<Entry>,
    /// The repository whose index was searched, if the working tree was not.
    pub(super) staged: Option<Repository>,
}

/// A client and account that reads a secret: the file's path as that client knows it, the server's
/// name, and the provenance.
type Holder = (Location, Label, Provenance);

impl Findings<'_> {
    /// An inventory that has the findings alone.
    pub(super) fn into_inventory(self, searched: &SearchedFiles) -> Inventory {
        let (disk, mut inventory) = (self.disk, Inventory::default());
        self.add_to(&mut inventory, searched);
        Inventory { skipped: disk.skipped(), files_read: searched.count(), ..inventory }
    }

    /// Fills in the findings, worst first.
    pub(super) fn add_to(mut self, inventory: &mut Inventory, searched: &SearchedFiles) {
        let mut variables =
            Variables::new(searched.0.values().filter_map(|it| it.search.as_deref()));
        let mut by_checkout = BTreeMap::<_, Vec<_>>::new();
        for (real, file) in &searched.0 {
            if let Some(search) = file.search.as_deref().filter(|search| !search.hits.is_empty()) {
                let checkout = match &self.staged {
                    Some(repository) => Some(repository.checkout.clone()),
                    None => real
                        .parent()
                        .and_then(|it| git::checkout_of(self.disk, it))
                        .map(PathBuf::from),
                };
                by_checkout.entry(checkout).or_default().push((real, file, search));
            }
        }
        if by_checkout.is_empty() {
            return;
        }
        let all_entries = std::mem::take(&mut self.entries);
        let mut entries = HashMap::<_, HashMap<_, Vec<_>>>::default();
        for entry in &all_entries {
            let of_file = entries.entry(&entry.file.real).or_default();
            of_file.entry(Label::new(&entry.name)).or_default().push(entry);
        }
        let by_user = self.accepted_by_user();

        // Work through one checkout at a time, so that only one git index is in memory.
        for (checkout, files) in by_checkout {
            let base =
                checkout.clone().or_else(|| self.disk.real_folder(self.request.folder.as_ref()?));
            let is_staged = self.staged.is_some();
            let repository =
                self.staged.take().or_else(|| Repository::at(self.disk, checkout.as_ref()?));
            let list = match &repository {
                Some(repository) if is_staged => {
                    let staged = repository.index.get(ACCEPTED);
                    staged.and_then(|it| repository.object(it.id, by_pattern::limit_for(ACCEPTED)))
                }
                _ => base.as_ref().and_then(|base| by_pattern::own_file(self.disk, base, ACCEPTED)),
            };
            let by_project = Accepted::parse(&list.unwrap_or_default());
            for (real, file, search) in files {
                let relative = base.as_ref().and_then(|base| relative(real, base));
                let git = InGit::of(
                    self.disk,
                    checkout.is_some(),
                    repository.as_ref(),
                    relative.as_deref(),
                    search,
                );
                let reader = self.reader(file);
                if search.hits.len() > MOST_IN_A_FILE {
                    let reason = say!("Only its first {} findings are listed.", MOST_IN_A_FILE);
                    self.disk.skip(self.disk.locate(real), SkipCode::TooMany, reason);
                }
                let in_project = relative.as_ref().map(|it| Location::new(it, &[""]));
                let mut accept_lines = AcceptLines::default();
                for hit in search.hits.iter().take(MOST_IN_A_FILE) {
                    let holders = self.holders(hit, entries.get(real), reader.as_ref());
                    let Some((_, server, _)) = holders.first() else { continue };
                    let variable = variables.name_for(hit, server, search.kind);
                    for (location, server, provenance) in holders {
                        let short = in_project.as_ref().unwrap_or(&location);
                        let lines = accept_lines.of(short, &server, hit);
                        let is_accepted = by_project.has(&lines)
                            || by_user.has(&lines)
                            || by_user.has(&accept_lines.of(&location, &server, hit));
                        let [accept_line, _] = lines;
                        let client = provenance.source.client;
                        let mut fix = secrets::fix(
                            client,
                            files::reference(client),
                            search.kind,
                            hit,
                            &variable,
                        );
                        let committed = git.has_committed(hit);
                        match committed {
                            Some(true) => fix = say!("Revoke it: git keeps it in history. {}", fix),
                            None if git.is_tracked == Some(true) && !hit.is_of_unopened_file() => {
                                fix = say!("Revoke it if it has been committed. {}", fix);
                            }
                            _ => {}
                        }
                        let list = if is_accepted {
                            &mut inventory.accepted
                        } else {
                            &mut inventory.findings
                        };
                        list.push(Finding {
                            file: location,
                            line: hit.line,
                            provenance,
                            server,
                            place: hit.place.clone(),
                            git_tracked: git.is_tracked,
                            committed,
                            readable_by_others: file.readable_by_others,
                            fix,
                            accept_line,
                        });
                    }
                }
            }
        }
        sort(&mut inventory.findings);
        sort(&mut inventory.accepted);
    }

    fn accepted_by_user(&self) -> Accepted {
        let folder = self.disk.machine().configuration_folder();
        Accepted::parse(&by_pattern::own_file(self.disk, &folder, "accepted").unwrap_or_default())
    }

    /// Each client and account that loads the entry with this secret. If there is none, the result
    /// is `reader`, the first client that reads the file.
    fn holders(
        &self,
        hit: &Hit,
        entries: Option<&HashMap<Label, Vec<&Entry>>>,
        reader: Option<&(Location, Provenance)>,
    ) -> Vec<Holder> {
        let project = hit.project.as_ref().map(|it| Within::Project(self.disk.locate(it.as_ref())));
        let found = entries.zip(hit.server.as_ref()).and_then(|(entries, name)| {
            // A bundle's one server has its name elsewhere in the file.
            let is_only = name.as_str().is_empty() && entries.len() == 1;
            if is_only { entries.iter().next() } else { entries.get_key_value(name) }
        });
        let (mut holders, mut seen) = (Vec::new(), HashSet::default());
        if let Some((name, entries)) = found {
            for Entry { file, provenance, .. } in entries {
                let is_local = provenance.source.scope == Scope::Local;
                let fits = if is_local { provenance.within == project } else { project.is_none() };
                if fits && seen.insert((&file.location, provenance)) {
                    holders.push((
                        file.location.clone(),
                        name.clone(),
                        Provenance::clone(provenance),
                    ));
                }
            }
        }
        if let Some((location, provenance)) = reader.filter(|_| holders.is_empty()) {
            let provenance =
                Provenance { within: project.or(provenance.within.clone()), ..provenance.clone() };
            holders.push((
                location.clone(),
                hit.server.clone().unwrap_or_else(|| Label::new("")),
                provenance,
            ));
        }
        holders
    }

    /// The first client that reads `file`, with its path for the file. `None` if the requested
    /// client or account does not read the file.
    fn reader(&self, file: &SearchedFile) -> Option<(Location, Provenance)> {
        let likeliest = file.paths.iter().map(|path| {
            let known_part = self.disk.machine().in_reviewed(path).unwrap_or(path);
            (files::likeliest_client(known_part), path.clone(), None)
        });
        let mut readers =
            file.readers.iter().cloned().chain(likeliest.filter(|_| file.readers.is_empty()));
        readers.find_map(|(client, path, within)| {
            let account = self.account_of(client, &path);
            let name = account.as_ref().map(|account| &account.name);
            if self.request.client.is_some_and(|only| only != client)
                || (self.request.account.is_some() && self.request.account.as_ref() != name)
            {
                return None;
            }
            let source = Source::new(client, Scope::User);
            Some((self.disk.locate(&path), Provenance { source, within, account }))
        })
    }

    /// The account in whose folder the file is, or else the one that would read it.
    fn account_of(&self, client: Client, path: &Path) -> Option<Arc<claude_model::Account>> {
        let accounts = || self.accounts.iter().filter(|it| it.account.runner.client() == client);
        let is_beside_own = path.parent() == Some(&self.disk.machine().home)
            && path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(".claude.json"));
        let holder =
            accounts().find(|it| path.starts_with(&it.path) || (is_beside_own && it.account.own));
        let asked =
            || accounts().find(|it| Some(&it.account.name) == self.request.account.as_ref());
        let found = holder.or_else(asked).or_else(|| accounts().find(|it| it.selected));
        found.map(|it| it.account.clone())
    }
}

/// Whether git tracks one file, and which of its secrets are committed. A field is `None` if git's
/// data could not be read.
struct InGit {
    is_tracked: Option<bool>,
    /// The secrets in the last commit: the hashes of their values, and their places.
    committed: Option<(HashSet<u64>, HashSet<String>)>,
}

impl InGit {
    fn of(
        disk: &Disk,
        is_in_checkout: bool,
        repository: Option<&Repository>,
        path: Option<&str>,
        search: &Search,
    ) -> Self {
        if !is_in_checkout {
            return Self { is_tracked: Some(false), committed: Some(Default::default()) };
        }
        let Some((repository, path)) = repository.zip(path) else {
            return Self { is_tracked: None, committed: None };
        };
        // A file that is a finding by its name is not opened in a commit either.
        let is_unopened = search.hits.iter().any(Hit::is_of_unopened_file);
        let limit = by_pattern::limit_for(path);
        let bytes = if is_unopened { None } else { repository.committed(disk, path, limit) };
        let hits = bytes.map(|bytes| secrets::search(&bytes, search.kind).hits);
        let committed = hits.map(|hits| hits.iter().map(|hit| (hit.value, place_of(hit))).unzip());
        Self { is_tracked: Some(repository.index.contains_key(path)), committed }
    }

    fn has_committed(&self, hit: &Hit) -> Option<bool> {
        let (values, places) = self.committed.as_ref()?;
        if values.contains(&hit.value) {
            return Some(true);
        }
        // If the commit has a different value in the same place, it may contain this secret or an
        // earlier one, so the answer is unknown.
        (!places.contains(&place_of(hit))).then_some(false)
    }
}

/// Identifies where a secret is, without its line, so that a secret that only moved keeps its
/// place.
fn place_of(hit: &Hit) -> String {
    format!("{:?}", (&hit.project, &hit.server, &hit.place))
}

/// `path` relative to `base`, with `/` between the names, as git writes it.
pub(super) fn relative(path: &Path, base: &Path) -> Option<String> {
    let names: Vec<_> =
        path.strip_prefix(base).ok()?.iter().map(|it| it.to_string_lossy()).collect();
    Some(names.join("/"))
}

fn sort(findings: &mut Vec<Finding>) {
    findings.sort_by_cached_key(|it| {
        let danger = (it.git_tracked != Some(true), !it.readable_by_others);
        (
            danger,
            it.file.clone(),
            it.line,
            it.server.clone(),
            it.place.clone(),
            order(&it.provenance, "", ""),
        )
    });
    findings.dedup();
}
