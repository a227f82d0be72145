//! Which clients, accounts and folders a scan covers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use claude_model::{Client, Inventory, Label, Runner};

use crate::clients::others::{self, Other};
use crate::clients::{claude_code, claude_desktop, codex};
use crate::files::{Files, Purpose};
use crate::locations::Folder;
use crate::report::Report;
use crate::workspace::{View, Workspace};
use crate::{AccountFolder, Machine, skills};

/// What to scan. The default is everything.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Only this client.
    pub client: Option<Client>,
    /// Only this account, and so only its client.
    pub account: Option<Label>,
    /// What a client started in this folder gets, with the selected account of each runner.
    pub folder: Option<PathBuf>,
}

/// What is configured, each row with its state.
pub fn list(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> Inventory {
    let files = Files::new(machine, Purpose::List);
    let scan = Scan::read(&files, accounts, request);
    match &request.folder {
        Some(folder) => scan.in_folder(folder),
        None => scan.everywhere(),
    }
}

/// Like [`list`], with [`Inventory::exposures`] and without skills. It also looks into disabled
/// plugins and refused files. With a folder, it opens that project's own files and no others.
pub fn secrets(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> Inventory {
    let purpose = if request.folder.is_some() { Purpose::ProjectSecrets } else { Purpose::Secrets };
    let files = Files::new(machine, purpose);
    let scan = Scan::read(&files, accounts, request);
    let Some(folder) = &request.folder else { return scan.everywhere() };

    let mut report = Report::new(&files);
    if let Some(workspace) = Workspace::open(&files, folder, None) {
        let own = workspace.sites.iter().map(|site| site.path().to_path_buf());
        for path in own.chain(workspace.nested(&files, &project_marks())) {
            Workspace::open(&files, &path, Some(&workspace))
                .inspect(|it| scan.report(View::Own(it), &mut report));
        }
    }
    report.finish()
}

/// The names that show a folder to have some client's project files.
fn project_marks() -> Vec<&'static str> {
    let ours = [
        ".mcp.json",
        "mcp.json",
        ".claude.json",
        ".claude",
        ".claude-plugin",
        ".codex",
        ".codex-plugin",
    ];
    ours.into_iter().chain(others::project_marks()).collect()
}

/// The files that do not depend on a folder, for the clients and accounts that were asked for.
pub(crate) struct Scan<'a> {
    files: &'a Files<'a>,
    claude: Vec<claude_code::Account>,
    codex: Vec<codex::Account>,
    desktop: bool,
    others: Vec<Other>,
    /// Every project that any account lists.
    projects: BTreeSet<PathBuf>,
    /// Those that any account of Claude Code lists.
    known_to_claude: BTreeSet<PathBuf>,
}

impl<'a> Scan<'a> {
    pub(crate) fn read(
        files: &'a Files<'a>,
        accounts: &[AccountFolder],
        request: &Request,
    ) -> Self {
        let wants = |client| request.client.is_none_or(|only| only == client);
        let is_wanted = |it: &AccountFolder| {
            let by_default = it.selected || request.folder.is_none();
            wants(it.account.runner.client())
                && request.account.as_ref().map_or(by_default, |name| *name == it.account.name)
        };
        let quietly = accounts.iter().flat_map(|account| open_account(files, account, false));
        skills::remember_personal_folders(files, quietly.collect::<Vec<_>>().iter());

        // Any client's projects are where to look for another's files, except that a second
        // account keeps to its own and Claude Desktop has none.
        let has_no_accounts = request.account.is_none();
        let shares_projects = request.client != Some(Client::ClaudeDesktop)
            && (has_no_accounts || accounts.iter().any(|it| it.account.own && is_wanted(it)));
        let (mut claude, mut codex) = (Vec::new(), Vec::new());
        let (mut projects, mut known_to_claude) = (BTreeSet::new(), BTreeSet::new());
        for account in accounts {
            let (wanted, is_claude) =
                (is_wanted(account), account.account.runner == Runner::Claude);
            let folder = open_account(files, account, wanted);
            let lends_projects = request.folder.is_none() && (wanted || shares_projects);
            if lends_projects && is_claude {
                known_to_claude.extend(claude_code::projects(files, account, folder.as_ref()));
            } else if lends_projects {
                projects.extend(codex::projects(files, folder.as_ref()));
            }
            if wanted && is_claude {
                claude.push(claude_code::Account::read(files, account, folder));
            } else if wanted {
                let asked_for = request.client.is_some() || request.account.is_some();
                codex.push(codex::Account::read(files, account, folder, asked_for));
            }
        }
        projects.extend(known_to_claude.iter().cloned());
        let listed: Vec<_> = projects.iter().cloned().collect();
        Self {
            files,
            claude,
            codex,
            desktop: has_no_accounts && wants(Client::ClaudeDesktop),
            others: if has_no_accounts {
                Other::read_all(files, request.client, &listed)
            } else {
                Vec::new()
            },
            projects,
            known_to_claude,
        }
    }

    /// Counts `folder`, and the projects below it, among the known ones.
    pub(crate) fn knowing(mut self, folder: &Path) -> Self {
        if let Some(workspace) = Workspace::open(self.files, folder, None) {
            self.projects.extend(workspace.nested(self.files, &project_marks()));
            self.projects.insert(workspace.here.path().into());
        }
        self
    }

    pub(crate) fn in_folder(&self, folder: &Path) -> Inventory {
        let mut report = Report::new(self.files);
        if let Some(workspace) = Workspace::open(self.files, folder, None) {
            self.report(View::In(&workspace), &mut report);
            report.inventory.looked_in.push(self.files.locate(workspace.here.path()));
        }
        report.finish()
    }

    pub(crate) fn everywhere(&self) -> Inventory {
        let mut report = Report::new(self.files);
        self.report(View::Nowhere, &mut report);
        // The home counts as a project, since every folder below it gets its `.mcp.json`.
        let home = &self.files.machine.home;
        let mut previous = None;
        for path in std::iter::once(home)
            .filter(|home| !self.projects.contains(*home))
            .chain(&self.projects)
        {
            let workspace = path
                .is_absolute()
                .then(|| Workspace::open(self.files, path, previous.as_ref()))
                .flatten();
            match &workspace {
                Some(workspace) => self.report(View::Own(workspace), &mut report),
                None => self
                    .claude
                    .iter()
                    .for_each(|account| account.report_gone(self.files, path, &mut report)),
            }
            if workspace.is_some() && self.projects.contains(path) {
                report.inventory.projects.push(self.files.locate(path));
            }
            previous = workspace.or(previous);
        }
        report.finish()
    }

    fn report(&self, view: View<'_>, report: &mut Report<'_>) {
        // An account is shown the projects that it knows. The machine's own stands in for the rest.
        let project =
            view.workspace().filter(|_| !view.wants_account_rows()).map(|it| it.asked_as.as_path());
        let project = project.filter(|_| self.files.purpose != Purpose::ProjectSecrets);
        for account in &self.claude {
            if project.is_none_or(|it| {
                account.knows(it) || (account.is_own() && !self.known_to_claude.contains(it))
            }) {
                account.report(self.files, view, report);
            }
        }
        for account in self
            .codex
            .iter()
            .filter(|account| project.is_none_or(|it| account.knows(it) || account.is_own()))
        {
            account.report(self.files, view, report);
        }
        if self.desktop && view.wants_account_rows() {
            claude_desktop::report(self.files, report);
        }
        self.others.iter().for_each(|other| other.report(self.files, view, report));
    }
}

/// A folder that was only found must be in the home; one that the person named may be anywhere.
fn open_account(files: &Files<'_>, account: &AccountFolder, notes_refusal: bool) -> Option<Folder> {
    let home = files.home();
    let outcome = match account.configured {
        true if files.purpose != Purpose::ProjectSecrets => {
            files.locations.open_named(&account.path)
        }
        _ => home?.enter(account.path.file_name()?),
    };
    if notes_refusal { files.noted(&account.path, outcome) } else { outcome.ok() }
}
