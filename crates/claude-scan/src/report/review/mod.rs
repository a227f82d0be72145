//! The scan behind `heads review`: one folder, read as if the computer had no other configuration.
//!
//! It uses the same readers and rules as any scan, but plans its jobs differently: there is a job
//! for the folder, for each plugin that the folder offers, and for each project below it.
//! [`settings`] then adds what only a reviewer needs, such as a skill's shell commands. [`states`]
//! removes the problems that arise only because the simulated computer is empty.

mod settings;
mod states;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use claude_model::{Account, Client, FolderKind, Inventory, Label, Location, Runner};
use foldhash::HashSet;
use indexmap::IndexMap;

use super::digest::DigestKey;
use super::loader::{ClientLoader, Loader};
use super::records::{self, Records, Wanted};
use super::request::Request;
use super::scan::{Scan, did_not_answer};
use super::{jobs, others, owned, search};
use crate::clients::{self, Visitor, files};
use crate::facts::{AccountFolder, ClientAccount, Document, Offer, Supply};
use crate::machine::Machine;
use crate::read::{self, Disk, Folder, Projects, Workspace, offers};
use settings::Collector;

/// What a folder holds. Its paths start from that folder.
#[derive(Clone, Debug)]
pub struct Reviewed {
    /// What the folder is.
    pub kind: FolderKind,
    /// Its items, with those that a listing leaves out.
    pub inventory: Inventory,
    /// The projects and plugins in its subfolders, other than those that its catalogue lists. If a
    /// plugin's folder is also a project, this has the project's own files and folders in it.
    pub below: Vec<Location>,
    /// The folders in it that look like a client's, and were not read.
    pub unknown_folders: Vec<Location>,
    /// Whether the search for secrets passed over a folder of a skill or a plugin.
    pub bundled_not_searched: bool,
}

/// The error for a folder that exceeds the limits on a review's work.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// Reviews the folder at the real path `folder`. With a `key`, each item has its fields. Without
/// one, the files are searched for secrets.
pub fn review(folder: &Path, key: Option<DigestKey>) -> Result<Reviewed, TooLarge> {
    let machine = Machine::for_review(folder.into());
    let accounts = Vec::from_iter(Runner::ALL.iter().map(|it| empty_account(&machine, *it)));
    let request = Request { folder: Some(folder.into()), ..Request::default() };
    let wanted = key.map_or(Wanted::Secrets, Wanted::WithFields);
    let scan = Scan::new(&machine, &accounts, &request, wanted);
    let disk = &scan.disk;

    let plans =
        jobs::run(disk, vec![(folder.to_owned(), accounts.clone())], |disk, (top, accounts)| {
            Plan::new(disk, &top, &accounts)
        });
    let Plan { kind, clients, jobs, below, unknown_folders } =
        plans.into_iter().flatten().next().ok_or(TooLarge)?;
    let paths: Vec<_> = jobs.keys().cloned().collect();
    let results = jobs::run(disk, jobs.into_iter().collect(), move |disk, (path, job)| {
        job.run(disk, path.as_deref(), &clients, wanted)
    });
    for (path, _) in paths.iter().zip(&results).filter(|(_, result)| result.is_none()) {
        did_not_answer(&disk.read_by_client(Client::ClaudeCode), path.as_deref().unwrap_or(folder));
    }
    if !disk.spend(0) {
        return Err(TooLarge);
    }
    let mut inventory = scan.finish(Inventory::default(), results.into_iter().flatten().collect());
    inventory.skipped_links = key.map(|key| owned::skipped_links(disk, key)).unwrap_or_default();
    inventory.items.iter_mut().for_each(states::without_the_computer);
    let bundled_not_searched = disk.notes().passed_over_a_folder.load(Ordering::Relaxed);
    Ok(Reviewed { kind, inventory, below, unknown_folders, bundled_not_searched })
}

/// Whether `folder` is a plugin, a marketplace or a project, going by its manifest or catalogue.
pub fn folder_kind(folder: &Path) -> FolderKind {
    let Some(folder) = read::existing_folder(folder) else { return FolderKind::Project };
    let disk = &Disk::new(&Machine::for_review(folder.clone()), Default::default(), true);
    let dir = Projects::default().open(disk, &folder).here;
    if !offers::by_manifest(disk, &dir).is_empty() {
        FolderKind::Plugin
    } else if offers::has_catalogue(disk, &dir) {
        FolderKind::Marketplace
    } else {
        FolderKind::Project
    }
}

fn empty_account(machine: &Machine, runner: Runner) -> AccountFolder {
    let path = machine.home.join(format!(".{runner}"));
    let (name, dir) = (Label::new(runner.as_str()), machine.locate(&path));
    AccountFolder {
        account: Arc::new(Account { name, runner, dir, token_variable: None, own: true }),
        path,
        needs_variable: false,
        selected: true,
        configured: false,
        exists: false,
    }
}

struct Plan {
    kind: FolderKind,
    clients: Clients,
    /// The jobs, by the real path of their folder. Plugins without a local folder share the job
    /// under `None`.
    jobs: IndexMap<Option<PathBuf>, Job>,
    below: Vec<Location>,
    unknown_folders: Vec<Location>,
}

type Clients = Vec<(ClientAccount, Box<dyn Loader>)>;

/// What there is to read in one folder.
#[derive(Default)]
struct Job {
    is_project: bool,
    catalogues: Vec<(Client, Document)>,
    offers: Vec<Offer>,
}

impl Plan {
    fn new(disk: &Disk, folder: &Path, accounts: &[AccountFolder]) -> Self {
        let mut top = Projects::default().open(disk, folder);
        let mut clients = EachClient { disk, top: &top, found: Vec::new() };
        clients::visit_all(accounts, &mut clients);
        let marks = Vec::from_iter(clients::marks_of_any_file().into_iter().chain(offers::marks()));
        let mut plan = Self {
            kind: FolderKind::Project,
            clients: clients.found,
            jobs: IndexMap::new(),
            below: Vec::new(),
            unknown_folders: Vec::new(),
        };
        plan.add(disk, &top);
        let has_only_itself = plan.jobs.len() == 1;
        let job = plan.jobs.entry(Some(folder.into())).or_default();
        job.is_project = true;
        if job.offers.is_empty() && job.catalogues.is_empty() {
            let has_manifest = !offers::by_manifest(disk, &top.here).is_empty();
            job.offers.extend(offers::by_contents(disk, &top.here).filter(|_| !has_manifest));
        }
        let names: HashSet<_> = job.offers.iter().map(|offer| &offer.name).collect();
        if has_only_itself && names.len() == 1 || job.catalogues.is_empty() && !names.is_empty() {
            plan.kind = FolderKind::Plugin;
        } else if offers::has_catalogue(disk, &top.here) {
            plan.kind = FolderKind::Marketplace;
        }

        let listed: HashSet<_> = plan.jobs.keys().flatten().cloned().collect();
        top.search_below(&disk.for_no_client(), &marks, |path| listed.contains(path));
        plan.unknown_folders = offers::unknown_folders(disk, &top.here, &top.below, &marks);
        let hidden = offers::in_hidden_folders(&disk.for_no_client(), &top.here, &marks);
        plan.unknown_folders.retain(|folder| hidden.iter().all(|it| disk.locate(it) != *folder));
        for path in top.below.iter().chain(hidden.iter().filter(|it| !listed.contains(*it))) {
            // Everything in a plugin's folder belongs to the plugin, so it gets no job of its own.
            let mut above = path.ancestors().skip(1).take_while(|it| *it != folder);
            let is_plugin =
                |it: &Path| plan.jobs.get(&Some(it.into())).is_some_and(|it| !it.offers.is_empty());
            if !above.any(is_plugin) {
                plan.add(disk, &Projects::default().open(disk, path));
                plan.below.push(disk.locate(path));
            }
        }
        // Someone may also start a client in a plugin's folder.
        let of_projects = marks.iter().copied().filter(|it| !offers::is_usual_in_plugins(it));
        let of_projects = BTreeSet::from_iter(of_projects);
        for (path, job) in plan.jobs.iter_mut().filter(|(_, job)| !job.is_project) {
            let Some(path) = path else { continue };
            let dir = Projects::default().open(disk, path).here;
            for name in of_projects.iter().filter(|name| dir.has(disk, name)) {
                job.is_project = true;
                plan.below.push(disk.locate(&path.join(name)));
            }
        }
        plan
    }

    /// Adds the jobs for the folder of `at`, and for the plugins that its catalogues list.
    fn add(&mut self, disk: &Disk, at: &Workspace) {
        let own_key = Some(at.here.path().to_owned());
        self.jobs.entry(own_key.clone()).or_default();
        let catalogues = offers::catalogues(disk, &at.here);
        for offer in catalogues.iter().flat_map(|it| offers::listed(disk, &at.here, it)) {
            let key =
                if let Supply::Folder(path) = &offer.supply { Some(path.clone()) } else { None };
            self.jobs.entry(key).or_default().offers.push(offer);
        }
        let job = self.jobs.entry(own_key).or_default();
        job.catalogues = catalogues;
        job.add_own_plugins(disk, at);
        job.is_project = job.offers.is_empty();
    }
}

impl Job {
    /// If the folder is itself a plugin, adds that plugin for each client whose catalogue does not
    /// already list it.
    fn add_own_plugins(&mut self, disk: &Disk, at: &Workspace) {
        let mut own = offers::by_manifest(disk, &at.here);
        own.retain(|own| self.offers.iter().all(|listed| listed.client != own.client));
        self.offers.append(&mut own);
        self.offers.sort_by_key(|offer| offer.client);
    }

    fn run(
        mut self,
        disk: &Disk,
        path: Option<&Path>,
        clients: &Clients,
        wanted: Wanted,
    ) -> Records {
        let mut records = Records::default();
        let at = path.map(|path| Projects::default().open(disk, path));
        if let Some(at) = &at {
            self.add_own_plugins(disk, at);
        }
        let nowhere = Folder::absent(PathBuf::new());
        let folder = at.as_ref().map_or(&nowhere, |at| &at.here.folder);
        let mut of_plugins = HashSet::default();
        for (index, offer) in self.offers.iter().enumerate().take_while(|_| disk.spend(0)) {
            let Some((owner, loader)) = clients.iter().find(|it| it.0.client == offer.client)
            else {
                continue;
            };
            let mut disk = disk.read_by_client(offer.client);
            // A repository that only looks like a plugin has code that no client loads, and a
            // change of that code must not count.
            disk.walks_plugins =
                index == 0 && at.is_some() && !(offer.is_guess && disk.hashes_files);
            let mut rows = loader.offered_rows(&disk, offer, folder);
            states::of_offer(&mut rows, offer);
            of_plugins.extend(rows.servers.iter().map(|row| row.item.entry.file.real.clone()));
            let mut collector =
                Collector { disk: &disk, at: None, plugin: None, wanted, records: &mut records };
            collector.plugin(
                owner,
                &offer.id,
                at.as_ref().map(|at| &*at.here),
                offer.entry.as_ref(),
            );
            let line = offer.entry.as_ref().and_then(|entry| entry.root.first_line());
            collector.rows(rows, owner, line.unwrap_or(1));
        }
        if let Some(at) = at.as_ref() {
            for (client, catalogue) in &self.catalogues {
                let mut collector =
                    Collector { disk, at: Some(at), plugin: None, wanted, records: &mut records };
                collector.catalogue(&ClientAccount::of(*client), catalogue);
            }
            if self.is_project {
                add_project(disk, at, clients, &of_plugins, wanted, &mut records);
            }
        }
        records::number_namesakes(&mut records.items);
        records
    }
}

/// Adds the folder's items as a project. If the folder is also a plugin, `of_plugins` are the files
/// that define that plugin's servers.
fn add_project(
    disk: &Disk,
    at: &Workspace,
    clients: &Clients,
    of_plugins: &HashSet<PathBuf>,
    wanted: Wanted,
    records: &mut Records,
) {
    for (owner, loader) in clients {
        let disk = &disk.read_by_client(owner.client);
        let mut rows = loader.all_rows(disk, Some(at));
        states::of_project(&mut rows, owner.client, of_plugins);
        Collector { disk, at: Some(at), plugin: None, wanted, records }.rows(rows, owner, 1);
    }
    let owners = clients.iter().map(|(owner, _)| owner.clone());
    let mut found = others::in_workspace(disk, owners, at, &others::taken([&*records]));
    found.retain(|file| !offers::describes_plugins(&file.name));
    Collector { disk, at: Some(at), plugin: None, wanted, records }.files(&at.here.folder, found);
    if wanted.has_findings() {
        search::read_project(disk, &at.here, files::WITH_COPIES);
    }
}

struct EachClient<'a> {
    disk: &'a Disk,
    top: &'a Workspace,
    found: Clients,
}

impl Visitor for EachClient<'_> {
    fn visit(&mut self, id: Client, account: Option<&AccountFolder>, client: impl clients::Client) {
        // A client that has no file of its own here would only repeat the skills of another.
        let has_files =
            files::places_of(id).in_project.iter().any(|it| self.top.here.has(self.disk, it));
        let owner = account.map_or(ClientAccount::of(id), AccountFolder::client_account);
        self.found
            .push((owner, Box::new(ClientLoader::new(client, has_files || account.is_some()))));
    }
}
