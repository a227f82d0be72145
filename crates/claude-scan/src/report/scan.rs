//! Which clients, accounts and folders a scan covers. The accounts are read first, each in a job
//! of its own, and then the folders.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Client, ClientInUse, Code, Inventory, Item, Note, Scope, SkipCode, say};
use foldhash::HashSet;

use super::findings::Findings;
use super::loader::{ClientLoader, Loader};
use super::records::{Records, Wanted};
pub(super) use super::request::Request;
use super::{jobs, merge, search};
use crate::clients::{self, Visitor};
use crate::decide::{Row, Rows, Server};
use crate::facts::{AccountFolder, Pattern, Unread};
use crate::machine::Machine;
use crate::read::{Disk, Projects, Reach, Workspace};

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
    /// False for an account that only lends its list of projects.
    is_wanted: bool,
    /// Whether a client that is started in a folder would use this account.
    is_selected: bool,
    loader: Box<dyn Loader>,
    known_projects: HashSet<OsString>,
}

/// What the jobs for folders share.
struct Plan {
    targets: Vec<Target>,
    /// Each is [`comparable`].
    known_to_claude: HashSet<OsString>,
    projects: Projects,
    /// The files to read in each project only for their secrets.
    searched: Vec<(Client, Pattern)>,
    wanted: Wanted,
}

#[derive(Clone)]
enum Job {
    /// The rows of one target that need no project.
    Account(usize),
    /// The rows of all targets for one project, which is not opened if it did not answer before.
    Project(PathBuf, Option<Unread>),
}

impl<'a> Scan<'a> {
    pub(super) fn new(
        machine: &Machine,
        accounts: &'a [AccountFolder],
        request: &'a Request,
        reach: Reach,
        wanted: Wanted,
    ) -> Self {
        let only_projects = wanted == Wanted::ListedAndFindings && request.folder.is_some();
        let disk = Disk::new(machine, clients::skill_folders(accounts), only_projects);
        let disk = if wanted == Wanted::ListedAndFindings { disk.searching() } else { disk };
        // Accounts are found by listing the home, so it counts as skipped if that fails.
        disk.names(&disk.home());
        Self { disk: disk.reaching(reach), accounts, request, wanted }
    }

    /// Every row that a client meets when it is started in `folder`.
    pub(super) fn in_folder(&self, folder: &Path, with_nested_skills: bool) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let has_claude = plan.targets.iter().any(|target| target.client == Client::ClaudeCode);
        let marks = if with_nested_skills && has_claude { vec![".claude"] } else { Vec::new() };
        inventory.looked_in.push(self.disk.locate(folder));
        self.finish(inventory, self.start_in(plan, folder, marks, self.wanted))
    }

    /// [`Self::everywhere`], and the items of [`Self::in_folder`]. No account is read twice.
    pub(super) fn everywhere_and_in(&self, folder: &Path) -> (Inventory, Vec<Item>) {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let mut inventory = self.all_projects(plan.clone(), inventory, None);
        let here = merge::items(self.start_in(plan, folder, Vec::new(), Wanted::Listed));
        inventory.skipped = self.disk.notes().skipped();
        (inventory, here)
    }

    /// The servers that a client meets in `folder`, and those that it meets outside any project.
    pub(super) fn servers_in_and_outside(&self, folder: &Path) -> Vec<Row<Server>> {
        let plan = self.read_accounts(&mut Inventory::default());
        let at = Arc::new(Workspace { is_asked_about: true, ..self.open(folder, Vec::new()) });
        let results = jobs::run(&self.disk, vec![Some(at), None], move |disk, at| {
            let wanted = plan.targets.iter().filter(|target| target.is_wanted);
            let rows = wanted.map(|target| target.loader.all_rows(disk, at.as_deref()));
            rows.flat_map(|rows| rows.servers).collect::<Vec<_>>()
        });
        if results.iter().any(Option::is_none) {
            self.did_not_answer(folder);
        }
        results.into_iter().flatten().flatten().collect()
    }

    /// The rows of each client that is started in `folder`.
    fn start_in(
        &self,
        plan: Arc<Plan>,
        folder: &Path,
        marks: Vec<&'static str>,
        wanted: Wanted,
    ) -> Vec<Records> {
        let at = Arc::new(Workspace { is_asked_about: true, ..self.open(folder, marks) });
        let results =
            jobs::run(&self.disk, (0..plan.targets.len()).collect(), move |disk, number| {
                let mut records = Records::default();
                let target = plan.targets.get(number);
                if let Some(target) = target.filter(|it| it.is_wanted && it.is_selected) {
                    records.add(target.loader.all_rows(disk, Some(&at)), wanted, disk.machine());
                }
                records
            });
        if results.iter().any(Option::is_none) {
            self.did_not_answer(folder);
        }
        results.into_iter().flatten().collect()
    }

    /// The rows of each account and of each known project. `also` and the projects below it count
    /// as known.
    pub(super) fn everywhere(&self, also: Option<&Path>) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        self.all_projects(plan, inventory, also)
    }

    fn all_projects(
        &self,
        plan: Arc<Plan>,
        mut inventory: Inventory,
        also: Option<&Path>,
    ) -> Inventory {
        let mut known: BTreeSet<OsString> =
            plan.targets.iter().flat_map(|target| target.known_projects.iter().cloned()).collect();
        if let Some(folder) = also {
            let at = self.open(folder, clients::project_marks());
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
        self.finish(inventory, results)
    }

    /// The rows of the files in `folder`, in its parents up to the repository's root, and in the
    /// projects below it.
    pub(super) fn project_files(&self, folder: &Path) -> Inventory {
        let mut inventory = Inventory::default();
        let plan = self.read_accounts(&mut inventory);
        let mut marks = clients::project_marks();
        marks.extend(plan.searched.iter().filter_map(|(_, pattern)| pattern.0.split('/').next()));
        let at = self.open(folder, marks);
        let open = at.dirs.iter().filter_map(|dir| dir.folder.real_path().map(PathBuf::from));
        let jobs = open.chain(at.below.clone()).map(|path| Job::Project(path, None)).collect();
        self.finish(inventory, self.run(plan, jobs))
    }

    fn read_accounts(&self, inventory: &mut Inventory) -> Arc<Plan> {
        let mut targets = Targets { request: self.request, found: Vec::new() };
        clients::visit_all(self.accounts, &mut targets);
        let mut targets = targets.found;
        // Any client's projects are where to look for another's files, except that a second
        // account keeps to its own and Claude Desktop has none.
        let needs_projects = self.request.folder.is_none();
        let borrows_projects = needs_projects
            && targets
                .iter()
                .any(|it| it.is_wanted && it.is_default && it.client != Client::ClaudeDesktop);
        targets.retain(|it| it.is_wanted || (borrows_projects && it.account.is_some()));

        let folders: Vec<_> =
            targets.iter().map(|it| it.account.as_ref().map(|it| it.path.clone())).collect();
        let results = jobs::run(&self.disk, targets, move |disk, mut target| {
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
            searched: match self.wanted {
                Wanted::ListedAndFindings => clients::files::in_project(),
                _ => Vec::new(),
            },
            wanted: self.wanted,
        };
        for (result, folder) in results.into_iter().zip(folders) {
            let Some((target, overview)) = result else {
                self.did_not_answer(folder.as_ref().unwrap_or(&self.disk.machine().home));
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
                        places: overview.looked_in.clone(),
                    });
                }
                inventory.looked_in.extend(overview.looked_in);
                inventory.connectors += overview.connectors;
            }
            plan.targets.push(target);
        }
        Arc::new(plan)
    }

    /// Opens `folder`, and finds the folders below it that hold one of `marks`.
    fn open(&self, folder: &Path, marks: Vec<&'static str>) -> Workspace {
        let opened = jobs::run(&self.disk, vec![folder.to_owned()], move |disk, folder| {
            let mut at = Projects::default().open(disk, &folder);
            if !marks.is_empty() {
                at.search_below(disk, &marks);
            }
            at
        });
        let opened = opened.into_iter().flatten().next();
        opened.unwrap_or_else(|| Workspace::unread(&self.disk, folder, self.did_not_answer(folder)))
    }

    /// A project that does not answer is run again unopened, for the rows that its account holds.
    fn run(&self, plan: Arc<Plan>, jobs: Vec<Job>) -> Vec<Records> {
        let shared = plan.clone();
        let work = move |disk: &Disk, job| shared.run(disk, job);
        let results = jobs::run(&self.disk, jobs.clone(), work.clone());
        let mut again = Vec::new();
        for (job, result) in jobs.into_iter().zip(&results) {
            match job {
                _ if result.is_some() => {}
                Job::Project(path, _) => {
                    again.push(Job::Project(path.clone(), Some(self.did_not_answer(&path))))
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

    fn did_not_answer(&self, folder: &Path) -> Unread {
        let reason = say!(
            "It, or a folder that it leads to, did not answer within {} seconds. A network mount may be down.",
            jobs::SECONDS_TO_ANSWER
        );
        Unread(self.disk.skip(self.disk.locate(folder), SkipCode::Unreadable, reason))
    }

    fn finish(&self, mut inventory: Inventory, mut results: Vec<Records>) -> Inventory {
        inventory.contexts = results.iter_mut().flat_map(|it| it.contexts.drain(..)).collect();
        let entries = results.iter_mut().flat_map(|it| std::mem::take(&mut it.entries)).collect();
        let Self { disk, accounts, request, .. } = self;
        Findings { disk, accounts, request, entries, staged: None }
            .add_to(&mut inventory, &disk.take_searched());
        inventory.items = merge::items(results);
        inventory.skipped = self.disk.notes().skipped();
        inventory.leads = self.disk.notes().leads();
        inventory.folder = self.request.folder.as_ref().map(|folder| self.disk.locate(folder));
        inventory.files_read = self.disk.notes().files_read();
        inventory
    }
}

impl Plan {
    fn run(&self, disk: &Disk, job: Job) -> Records {
        let mut records = Records::default();
        match job {
            Job::Account(number) => {
                if let Some(target) = self.targets.get(number).filter(|target| target.is_wanted) {
                    records.add(target.loader.all_rows(disk, None), self.wanted, disk.machine());
                    if let Some(account) = &target.account {
                        search::read_account(disk, account, &self.searched);
                    }
                }
            }
            Job::Project(path, unread) => {
                let at = match unread {
                    Some(unread) => Workspace::unread(disk, &path, unread),
                    None => self.projects.open(disk, &path),
                };
                records.folder = Some(at.here.location.clone());
                records.folder_exists = at.here.folder.exists();
                for target in self.targets.iter().filter(|target| self.is_for(target, &path)) {
                    let rows = target.loader.project_rows(disk, &at);
                    records.add(
                        if at.here.folder.real_path().is_some() {
                            rows
                        } else {
                            only_local(rows, &at)
                        },
                        self.wanted,
                        disk.machine(),
                    );
                }
                if self.wanted == Wanted::ListedAndFindings
                    && self.targets.iter().any(|it| self.is_for(it, &path))
                {
                    search::read_project(disk, &at.here, &self.searched);
                }
            }
        }
        records
    }

    /// An account gets the projects that it knows. The default account stands in for the rest.
    fn is_for(&self, target: &Target, project: &Path) -> bool {
        let is_taken = target.client == Client::ClaudeCode
            && self.known_to_claude.contains(&*comparable(project));
        let is_known = target.known_projects.contains(project.as_os_str());
        target.is_wanted && (is_known || (target.is_default && !is_taken))
    }
}

/// On Windows, Claude Code's `C:/Users/Jo/app` is Codex's `c:\users\jo\app`.
fn comparable(project: &Path) -> Cow<'_, OsStr> {
    if cfg!(windows) {
        Cow::Owned(project.to_string_lossy().replace('/', "\\").to_lowercase().into())
    } else {
        Cow::Borrowed(project.as_os_str())
    }
}

/// Of a project that cannot be opened, only the servers that its account holds for it are left.
fn only_local(mut rows: Rows, at: &Workspace) -> Rows {
    rows.servers.retain(|row| row.scope() == Scope::Local);
    // A path of another system was not looked for.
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
