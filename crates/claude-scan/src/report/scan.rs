//! Which clients, accounts and folders a scan covers. The accounts are read first, each in a job
//! of its own, and then the folders.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{
    Client, ClientInUse, Code, Holds, Inventory, Item, Location, Note, Reader, Scope, SkipCode, say,
};
use foldhash::HashSet;

use super::findings::Findings;
use super::loader::{ClientLoader, Loader};
use super::records::{Record, Records, Wanted};
pub(super) use super::request::Request;
use super::{causes, jobs, merge, others, search};
use crate::clients::{self, Visitor};
use crate::decide::{Row, Rows, Server};
use crate::facts::{AccountFolder, ClientAccount, Pattern, Unread};
use crate::machine::{Machine, Platform};
use crate::read::{Disk, Projects, Workspace};

pub(super) struct Scan<'a> {
    pub(super) disk: Disk,
    pub(super) accounts: &'a [AccountFolder],
    pub(super) request: &'a Request,
    pub(super) wanted: Wanted,
}

/// A client, with one of its accounts if it has any.
struct Target {
    client: Client,
    account: Option<AccountFolder>,
    /// Whether it gets the projects that no account knows.
    is_default: bool,
    /// False for an account that is read only for its list of projects.
    is_wanted: bool,
    /// Whether a client that is started in a folder would use this account.
    is_selected: bool,
    loader: Box<dyn Loader>,
    known_projects: HashSet<OsString>,
}

/// What the jobs for folders share.
struct Plan {
    targets: Vec<Target>,
    /// The projects that any account of Claude Code knows, each normalised by [`comparable`].
    known_to_claude: HashSet<OsString>,
    projects: Projects,
    /// The files to read in each project only for their secrets.
    searched: &'static [(Client, Pattern)],
    wanted: Wanted,
}

#[derive(Clone)]
enum Job {
    /// The rows of one target that need no project.
    Account(usize),
    /// The rows of all targets for one project. With `Some`, the project timed out on an earlier
    /// try and is not opened again.
    Project(PathBuf, Option<Unread>),
}

impl<'a> Scan<'a> {
    pub(super) fn new(
        machine: &Machine,
        accounts: &'a [AccountFolder],
        request: &'a Request,
        wanted: Wanted,
    ) -> Self {
        let only_projects = wanted == Wanted::ProjectFindings;
        let disk = Disk::new(machine, clients::skill_folders(accounts), only_projects);
        let mut disk = if wanted.has_findings() { disk.searching() } else { disk };
        (disk.opens_files, disk.opens_scripts) = (wanted.opens_files(), wanted.opens_scripts());
        disk.hashes_files = wanted.key().is_some();
        // Accounts are found by listing the home, so it counts as skipped if that fails.
        disk.names(&disk.home());
        Self { disk: disk.reaching(wanted.reach()), accounts, request, wanted }
    }

    /// The request's folder, or else everything.
    pub(super) fn as_requested(&self) -> Inventory {
        match &self.request.folder {
            Some(folder) => self.in_folder(folder, true),
            None => self.everywhere(None),
        }
    }

    /// Every row that a client meets when it is started in `folder`.
    pub(super) fn in_folder(&self, folder: &Path, with_nested_skills: bool) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let has_claude = plan.targets.iter().any(|target| target.client == Client::ClaudeCode);
        let mut marks = if with_nested_skills && has_claude { vec![".claude"] } else { Vec::new() };
        marks.extend(plan.marks_of_searched_files());
        inventory.looked_in.push(self.disk.locate(folder));
        self.finish(inventory, self.start_in(plan, folder, marks))
    }

    /// Returns both [`Self::everywhere`] and the items of [`Self::in_folder`], reading each account
    /// only once.
    pub(super) fn everywhere_and_in(&self, folder: Option<&Path>) -> (Inventory, Vec<Item>) {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let mut here =
            folder.map(|it| self.start_in(plan.clone(), it, Vec::new())).unwrap_or_default();
        let mut results = self.all_projects(plan, &mut inventory, None);
        // The folder's files were searched for secrets too. Its entries are needed to tell which
        // server and client each secret belongs to.
        let entries = here.iter_mut().flat_map(|it| std::mem::take(&mut it.entries)).collect();
        let is_other = |record: &mut Record| record.item.key.kind.is_other();
        let items = here.iter_mut().flat_map(|it| it.items.extract_if(.., is_other)).collect();
        results.push(Records { entries, items, ..Records::default() });
        let inventory = self.finish(inventory, results);
        let here = merge::items(here, &inventory.skipped);
        (inventory, here)
    }

    /// The servers that a client meets in `folder`, and those that it meets outside any project.
    pub(super) fn servers_in_and_outside(&self, folder: &Path) -> Vec<Row<Server>> {
        let plan = self.read_accounts(&mut Inventory::default());
        let wanted = plan.targets.iter().filter(|target| target.is_wanted);
        let disk = &self.disk.read_by(wanted.map(|target| target.reader(None)));
        let at = Workspace { is_asked_about: true, ..open(disk, folder, Vec::new()) };
        let results = jobs::run(disk, vec![Some(at), None], move |disk, at| {
            let wanted = plan.targets.iter().filter(|target| target.is_wanted);
            let rows = wanted.map(|target| target.loader.all_rows(disk, at.as_ref()));
            rows.flat_map(|rows| rows.servers).collect::<Vec<_>>()
        });
        if results.iter().any(Option::is_none) {
            did_not_answer(disk, folder);
        }
        results.into_iter().flatten().flatten().collect()
    }

    /// The rows of each client that is started in `folder`.
    fn start_in(&self, plan: Arc<Plan>, folder: &Path, marks: Vec<&'static str>) -> Vec<Records> {
        let location = self.disk.locate(folder);
        let is_started = |target: &&Target| target.is_wanted && target.is_selected;
        let readers = plan.targets.iter().filter(is_started).map(|it| it.reader(Some(&location)));
        let of_all = self.disk.read_by(readers);
        let at = (!self.request.is_outside_projects)
            .then(|| Arc::new(Workspace { is_asked_about: true, ..open(&of_all, folder, marks) }));
        let for_files = at.clone().map(|at| (plan.clone(), at));
        // The job after the last target's searches the folder's other files for secrets.
        let results =
            jobs::run(&self.disk, (0..=plan.targets.len()).collect(), move |disk, number| {
                let mut records = Records::default();
                match (plan.targets.get(number), &at) {
                    (Some(target), _) if is_started(&target) => {
                        let own = disk.read_by([target.reader(Some(&location))]);
                        let mut rows = target.loader.all_rows(&own, at.as_deref());
                        if let (Some(at), Wanted::Context, Some(_)) =
                            (&at, plan.wanted, &rows.skill_list)
                        {
                            rows.instructions = target.loader.instructions(&own, at);
                        }
                        records.add(rows, plan.wanted, disk, at.as_deref());
                        plan.add_account_files(disk, target, &mut records);
                        if let Some(account) = &target.account {
                            search::read_account(disk, account, plan.searched);
                        }
                    }
                    (None, Some(at)) => search::read_workspace(disk, at, plan.searched),
                    _ => {}
                }
                records
            });
        if results.iter().any(Option::is_none) {
            did_not_answer(&of_all, folder);
        }
        let results: Vec<_> = results.into_iter().flatten().collect();
        let Some((plan, at)) = for_files.filter(|_| self.wanted.has_others()) else {
            return results;
        };
        // Which of the folder's files belong to no item is known only once every client has its rows.
        let results = Arc::new(results);
        let found = jobs::run(&self.disk, vec![results.clone()], move |disk, results| {
            let owners = plan.targets.iter().filter(is_started).map(Target::owner);
            let mut files = others::in_workspace(disk, owners, &at, &others::taken(results.iter()));
            causes::add_scripts(disk, Some(&at), &mut files);
            files
        });
        let mut files = Records::default();
        match found.into_iter().flatten().next() {
            Some(found) => files.add_files(found, self.wanted, self.disk.machine()),
            None => drop(did_not_answer(&self.disk, folder)),
        }
        let mut results = Arc::unwrap_or_clone(results);
        results.push(files);
        results
    }

    /// The rows of each account and of each known project. `also` and the projects below it count
    /// as known.
    pub(super) fn everywhere(&self, also: Option<&Path>) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let results = self.all_projects(plan, &mut inventory, also);
        self.finish(inventory, results)
    }

    fn all_projects(
        &self,
        plan: Arc<Plan>,
        inventory: &mut Inventory,
        also: Option<&Path>,
    ) -> Vec<Records> {
        let mut known: BTreeSet<OsString> =
            plan.targets.iter().flat_map(|target| target.known_projects.iter().cloned()).collect();
        known.extend(self.request.unrecorded_project.clone().map(OsString::from));
        if let Some(folder) = also {
            let at = open(&self.disk, folder, clients::project_marks());
            known.extend(at.below.into_iter().chain([folder.into()]).map(OsString::from));
        }
        let mut jobs: Vec<_> = (0..plan.targets.len()).map(Job::Account).collect();
        // The home counts as a project, since every folder below it gets its `.mcp.json`.
        let home = &self.disk.machine().home;
        let adds_home = !known.contains(home.as_os_str());
        let first_known = jobs.len() + usize::from(adds_home);
        if adds_home {
            jobs.push(Job::Project(home.clone(), None));
        }
        let mut known: Vec<PathBuf> = known.into_iter().map(PathBuf::from).collect();
        known.sort();
        jobs.extend(known.iter().map(|path| Job::Project(path.clone(), None)));

        let results = self.run(plan, jobs);
        // A folder is one project, however its clients spell it.
        let mut seen = HashSet::default();
        for records in results.iter().skip(first_known).filter(|records| records.folder_exists) {
            inventory.projects.extend(records.folder.clone().filter(|it| seen.insert(it.clone())));
        }
        results
    }

    /// The rows of the files in `folder`, in its parents up to the repository's root, and in the
    /// projects below it.
    pub(super) fn project_files(&self, folder: &Path) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let at = open(&self.disk, folder, plan.marks_of_searched_files());
        let open = at.dirs.iter().filter_map(|dir| dir.folder.real_path().map(PathBuf::from));
        let jobs = open.chain(at.below.clone()).map(|path| Job::Project(path, None)).collect();
        self.finish(inventory, self.run(plan, jobs))
    }

    fn read_accounts(&self, inventory: &mut Inventory) -> Arc<Plan> {
        let mut targets = Targets { request: self.request, found: Vec::new() };
        clients::visit_all(self.accounts, &mut targets);
        let mut targets = targets.found;
        // The projects that any client knows are searched for every client's files. There are two
        // exceptions: a second account gets only the projects that it knows, and Claude Desktop has
        // no projects.
        let needs_projects = self.request.folder.is_none();
        let borrows_projects = needs_projects
            && targets
                .iter()
                .any(|it| it.is_wanted && it.is_default && it.client != Client::ClaudeDesktop);
        targets.retain(|it| it.is_wanted || (borrows_projects && it.account.is_some()));

        let place_of =
            |it: &Target| (it.reader(None), it.account.as_ref().map(|it| it.path.clone()));
        let places: Vec<_> = targets.iter().map(place_of).collect();
        let results = jobs::run(&self.disk, targets, move |disk, mut target| {
            let disk = &disk.read_by([target.reader(None)]);
            let overview = target.is_wanted.then(|| target.loader.overview(disk));
            if needs_projects {
                target.known_projects =
                    target.loader.known_projects(disk).into_iter().map(OsString::from).collect();
            }
            (target, overview)
        });
        let mut plan = Plan {
            targets: Vec::new(),
            known_to_claude: HashSet::default(),
            projects: Projects::default(),
            searched: if self.wanted.has_findings() { clients::files::WITH_COPIES } else { &[] },
            wanted: self.wanted,
        };
        for (result, (reader, folder)) in results.into_iter().zip(places) {
            let Some((target, overview)) = result else {
                let (disk, home) = (self.disk.read_by([reader]), &self.disk.machine().home);
                did_not_answer(&disk, folder.as_ref().unwrap_or(home));
                did_not_answer(&disk.looking_for(Holds::Projects), folder.as_ref().unwrap_or(home));
                continue;
            };
            if target.client == Client::ClaudeCode {
                let known = target.known_projects.iter().map(|it| comparable(it.as_ref()).into());
                plan.known_to_claude.extend(known);
            }
            if let Some(overview) = overview {
                let account = target.account.as_ref();
                if overview.is_in_use && account.is_none_or(|it| it.exists) {
                    inventory.clients.push(ClientInUse {
                        client: target.client,
                        account: account.map(|it| it.account.clone()),
                    });
                }
                inventory.looked_in.extend(overview.looked_in);
                inventory.connectors += overview.connectors;
            }
            plan.targets.push(target);
        }
        Arc::new(plan)
    }

    /// Runs the jobs. If a project's folder times out, its job is run again without opening the
    /// folder, to get the rows that the account's own files hold for that project.
    fn run(&self, plan: Arc<Plan>, jobs: Vec<Job>) -> Vec<Records> {
        let shared = plan.clone();
        let work = move |disk: &Disk, job| shared.run(disk, job);
        let results = jobs::run(&self.disk, jobs.clone(), work.clone());
        let mut again = Vec::new();
        for (job, result) in jobs.into_iter().zip(&results) {
            match job {
                _ if result.is_some() => {}
                Job::Project(path, _) => {
                    let unread = did_not_answer(&plan.disk_for_project(&self.disk, &path), &path);
                    again.push(Job::Project(path, Some(unread)));
                }
                Job::Account(_) => again.push(job),
            }
        }
        let mut again = jobs::run(&self.disk, again, work).into_iter();
        plan.projects.close_parents();
        results
            .into_iter()
            .map(|it| it.or_else(|| again.next().flatten()).unwrap_or_default())
            .collect()
    }

    pub(super) fn finish(&self, mut inventory: Inventory, mut results: Vec<Records>) -> Inventory {
        inventory.contexts = results.iter_mut().flat_map(|it| it.contexts.drain(..)).collect();
        let entries = results.iter_mut().flat_map(|it| std::mem::take(&mut it.entries)).collect();
        let settings_files =
            Vec::from_iter(results.iter_mut().flat_map(|it| it.settings_files.drain(..)));
        let Self { disk, accounts, request, .. } = self;
        Findings { disk, accounts, request, entries, staged: None }
            .add_to(&mut inventory, &disk.take_searched());
        inventory.skipped = self.disk.skipped();
        inventory.items = merge::items(results, &inventory.skipped);
        let first_other = inventory.items.partition_point(|item| !item.key.kind.is_other());
        inventory.others = inventory.items.split_off(first_other);
        others::drop_accounted_for(&mut inventory, &settings_files);
        inventory.leads = self.disk.notes().leads();
        inventory.folder = self.request.folder.as_ref().map(|folder| self.disk.locate(folder));
        inventory.files_read = self.disk.notes().files_read();
        inventory
    }
}

/// Opens `folder`, and finds the folders below it that hold one of `marks`.
fn open(disk: &Disk, folder: &Path, marks: Vec<&'static str>) -> Workspace {
    let opened = jobs::run(disk, vec![folder.to_owned()], move |disk, folder| {
        let mut at = Projects::default().open(disk, &folder);
        if !marks.is_empty() {
            // Nothing below the working folder loads when a client starts.
            at.search_below(&disk.for_no_client(), &marks, |path| {
                clients::user_folders::is_history(&path.to_string_lossy().replace('\\', "/"))
            });
        }
        at
    });
    let opened = opened.into_iter().flatten().next();
    opened.unwrap_or_else(|| Workspace::unread(disk, folder, did_not_answer(disk, folder)))
}

pub(super) fn did_not_answer(disk: &Disk, folder: &Path) -> Unread {
    // On macOS, a call waits for as long as the system's question about access is unanswered.
    let cause = match disk.machine().platform {
        Platform::MacOs => {
            "macOS may be asking whether this app may read it: answer that, and run heads again. Or a network mount may be down."
        }
        _ => "A network mount may be down.",
    };
    let reason = say!(
        "It, or a folder that it leads to, did not answer within {} seconds. {}",
        jobs::SECONDS_TO_ANSWER,
        cause
    );
    Unread(disk.skip(disk.locate(folder), SkipCode::Unreadable, reason))
}

impl Target {
    fn owner(&self) -> ClientAccount {
        self.account.as_ref().map_or(ClientAccount::of(self.client), AccountFolder::client_account)
    }

    fn reader(&self, project: Option<&Location>) -> Reader {
        Reader {
            client: self.client,
            account: self.account.as_ref().map(|folder| folder.account.name.clone()),
            project: project.cloned(),
            holds: Holds::Anything,
        }
    }
}

impl Plan {
    fn run(&self, disk: &Disk, job: Job) -> Records {
        let mut records = Records::default();
        match job {
            Job::Account(number) => {
                if let Some(target) = self.targets.get(number).filter(|target| target.is_wanted) {
                    let rows = target.loader.all_rows(&disk.read_by([target.reader(None)]), None);
                    records.add(rows, self.wanted, disk, None);
                    self.add_account_files(disk, target, &mut records);
                    if let Some(account) = &target.account {
                        search::read_account(disk, account, self.searched);
                    }
                }
            }
            Job::Project(path, unread) => {
                let at = match unread {
                    Some(unread) => Workspace::unread(disk, &path, unread),
                    None => self.projects.open(&self.disk_for_project(disk, &path), &path),
                };
                records.folder = Some(at.here.location.clone());
                records.folder_exists = at.here.folder.exists();
                for target in self.targets.iter().filter(|target| self.is_for(target, &path)) {
                    let own = disk.read_by([target.reader(Some(&at.here.location))]);
                    let rows = target.loader.project_rows(&own, &at);
                    records.add(
                        if at.here.folder.real_path().is_some() {
                            rows
                        } else {
                            only_local(rows, &at)
                        },
                        self.wanted,
                        disk,
                        Some(&at),
                    );
                }
                if self.wanted.has_others() {
                    let targets = self.targets.iter().filter(|target| self.is_for(target, &path));
                    let taken = others::taken([&records]);
                    let mut files =
                        others::in_workspace(disk, targets.map(Target::owner), &at, &taken);
                    causes::add_scripts(disk, Some(&at), &mut files);
                    records.add_files(files, self.wanted, disk.machine());
                }
                if self.wanted.has_findings()
                    && self.targets.iter().any(|it| self.is_for(it, &path))
                {
                    search::read_project(disk, &at.here, self.searched);
                }
            }
        }
        records
    }

    /// Adds the account's files that belong to no item. `records` must already hold the rows of
    /// `target`.
    fn add_account_files(&self, disk: &Disk, target: &Target, records: &mut Records) {
        let folders = &target.loader.noted(disk).folders;
        if self.wanted.has_others() && !folders.is_empty() {
            let mut files = others::in_account(disk, folders, &others::taken([&*records]));
            causes::add_scripts(disk, None, &mut files);
            records.add_files(files, self.wanted, disk.machine());
        }
    }

    /// The disk with which to open a project, on behalf of all the clients that get it.
    fn disk_for_project(&self, disk: &Disk, project: &Path) -> Disk {
        let location = disk.locate(project);
        let targets = self.targets.iter().filter(|target| self.is_for(target, project));
        disk.read_by(targets.map(|target| target.reader(Some(&location))))
    }

    /// The file and folder names that mark a subfolder as worth searching for secrets. Empty if
    /// this scan does not search for secrets.
    fn marks_of_searched_files(&self) -> Vec<&'static str> {
        if self.searched.is_empty() { Vec::new() } else { clients::marks_of_any_file() }
    }

    /// Whether `target` is scanned in `project`. Each account gets the projects that it knows, and
    /// the default account also gets the remaining projects.
    fn is_for(&self, target: &Target, project: &Path) -> bool {
        let is_taken = target.client == Client::ClaudeCode
            && self.known_to_claude.contains(&*comparable(project));
        let is_known = target.known_projects.contains(project.as_os_str());
        target.is_wanted && (is_known || (target.is_default && !is_taken))
    }
}

/// Normalises a project's path for comparison. On Windows, Claude Code writes `C:/Users/Jo/app`
/// where Codex writes `c:\users\jo\app`.
fn comparable(project: &Path) -> Cow<'_, OsStr> {
    if cfg!(windows) {
        Cow::Owned(project.to_string_lossy().replace('/', "\\").to_lowercase().into())
    } else {
        Cow::Borrowed(project.as_os_str())
    }
}

/// For a project whose folder cannot be opened, keeps only the servers that the account's own file
/// defines for that project.
fn only_local(mut rows: Rows, at: &Workspace) -> Rows {
    rows.servers.retain(|row| row.scope() == Scope::Local);
    // A path that is not absolute here comes from another operating system, and was never looked
    // up.
    if !at.here.folder.exists() && at.asked_as.is_absolute() {
        for row in &mut rows.servers {
            let message = say!("Its project's folder, {}, does not exist.", at.here.location);
            row.warnings.push(Note::new(Code::ProjectGone, message));
        }
    }
    Rows { servers: rows.servers, ..Rows::default() }
}

struct Targets<'a> {
    request: &'a Request,
    found: Vec<Target>,
}

impl Visitor for Targets<'_> {
    fn visit(&mut self, id: Client, account: Option<&AccountFolder>, client: impl clients::Client) {
        let request = self.request;
        let is_account_wanted = match (&request.account, account) {
            (Some(name), account) => account.is_some_and(|folder| folder.account.name == *name),
            (None, Some(folder)) => folder.selected || request.folder.is_none(),
            (None, None) => true,
        };
        let is_asked_for = request.client.is_some() || request.account.is_some();
        self.found.push(Target {
            client: id,
            account: account.cloned(),
            // In one folder there is one account of each client, and it gets all that is there.
            is_default: request.folder.is_some() || account.is_none_or(|it| it.account.own),
            is_selected: request.account.is_some() || account.is_none_or(|folder| folder.selected),
            is_wanted: is_account_wanted && request.client.is_none_or(|only| only == id),
            loader: Box::new(ClientLoader::new(client, is_asked_for)),
            known_projects: HashSet::default(),
        });
    }
}
