//! One client and account in one scan: reads its facts once, and has its rules judge them.

use std::path::PathBuf;
use std::sync::OnceLock;

use claude_model::Holds;
use foldhash::HashSet;

use super::causes;
use crate::clients::{Client, Overview};
use crate::decide::Rows;
use crate::decide::budget::{AccountLines, source_of};
use crate::facts::{Instructions, Offer, SettingsFile, Topic};
use crate::read::{Disk, Folder, Noted, Workspace};

/// [`Client`] without its associated types, so that all clients fit in one list of trait objects.
pub(super) trait Loader: Send + Sync {
    fn known_projects(&self, disk: &Disk) -> Vec<PathBuf>;

    fn overview(&self, disk: &Disk) -> Overview;

    /// The settings files and the folders that the account has outside projects.
    fn noted(&self, disk: &Disk) -> &Noted;

    /// Every row that the client meets when it is started in `at`, or in no project.
    fn all_rows(&self, disk: &Disk, at: Option<&Workspace>) -> Rows;

    /// The project's own rows, and the account's rows that affect them or are affected by them.
    fn project_rows(&self, disk: &Disk, at: &Workspace) -> Rows;

    fn instructions(&self, disk: &Disk, at: &Workspace) -> Vec<Instructions>;

    /// The rows that the plugin in `folder` would add if it were installed, in any project.
    fn offered_rows(&self, disk: &Disk, offer: &Offer, folder: &Folder) -> Rows;
}

pub(super) struct ClientLoader<C: Client> {
    client: C,
    is_asked_for: bool,
    account: OnceLock<(C::Account, Noted)>,
    /// The account's facts, read as if the client were in use. They are needed when the client has
    /// files in a project but none in the home.
    account_assumed_in_use: OnceLock<C::Account>,
    /// The account's part of the list of skills, for the projects that have skills of their own.
    lines: OnceLock<AccountLines>,
}

/// The facts of the account and of the project, and the project's settings files.
type Facts<'a, C> = (&'a <C as Client>::Account, Option<<C as Client>::Project>, Vec<SettingsFile>);

impl<C: Client> ClientLoader<C> {
    pub(super) fn new(client: C, is_asked_for: bool) -> Self {
        Self {
            client,
            is_asked_for,
            account: OnceLock::new(),
            account_assumed_in_use: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    fn account(&self, disk: &Disk) -> &(C::Account, Noted) {
        let read = |disk: &Disk| self.client.read_account(disk, self.is_asked_for);
        self.account.get_or_init(|| disk.noting(read))
    }

    /// The facts for `at`. `None` if the client is not in use, either in that project or by the
    /// user.
    fn facts(&self, disk: &Disk, at: Option<&Workspace>) -> Option<Facts<'_, C>> {
        let (account, _) = self.account(disk);
        let (project, Noted { settings, .. }) =
            disk.noting(|disk| self.client.read_project(disk, account, at?));
        if C::overview(account).is_in_use {
            return Some((account, project, settings));
        }
        let project = project?;
        // Read without the lock, so that no job waits for another that hangs.
        if self.account_assumed_in_use.get().is_none() {
            let account = self.client.read_account(&disk.outside_projects(), true);
            self.account_assumed_in_use.get_or_init(|| account);
        }
        Some((self.account_assumed_in_use.get()?, Some(project), settings))
    }
}

impl<C: Client> Loader for ClientLoader<C> {
    fn known_projects(&self, disk: &Disk) -> Vec<PathBuf> {
        self.client.read_known_projects(&disk.looking_for(Holds::Projects))
    }

    fn overview(&self, disk: &Disk) -> Overview {
        C::overview(&self.account(disk).0)
    }

    fn noted(&self, disk: &Disk) -> &Noted {
        &self.account(disk).1
    }

    fn all_rows(&self, disk: &Disk, at: Option<&Workspace>) -> Rows {
        let Some((account, project, settings)) = self.facts(disk, at) else {
            return Rows::default();
        };
        let mut rows = C::decide(account, project.as_ref(), disk.machine());
        rows.settings_files = [self.noted(disk).settings.clone(), settings].concat();
        // The budget depends on the user's model and own skills, which a review does not have.
        if disk.machine().reviewed.is_none()
            && let Some(list) =
                C::skill_list(account, project.as_ref(), &rows.skills, disk.machine())
        {
            let fitted = list.fit(&mut rows.skills, &AccountLines::default(), &HashSet::default());
            rows.skill_list = Some(fitted);
        }
        causes::add(disk, at, rows)
    }

    fn instructions(&self, disk: &Disk, at: &Workspace) -> Vec<Instructions> {
        self.client.read_instructions(disk, &self.account(disk).0, at)
    }

    fn offered_rows(&self, disk: &Disk, offer: &Offer, folder: &Folder) -> Rows {
        causes::add(disk, None, self.client.offered(disk, &self.account(disk).0, offer, folder))
    }

    fn project_rows(&self, disk: &Disk, at: &Workspace) -> Rows {
        let Some((account, Some(project), settings)) = self.facts(disk, Some(at)) else {
            return Rows::default();
        };
        let machine = disk.machine();
        // If only projects show a client to be in use, no other job lists the user's items for it.
        let narrowed = self.overview(disk).is_in_use.then(|| C::narrow(account, &project, machine));
        let mut rows = C::decide(narrowed.as_ref().unwrap_or(account), Some(&project), machine);
        rows.settings_files = settings;
        if !rows.skills.is_empty()
            && let Some(list) = C::skill_list(account, Some(&project), &rows.skills, machine)
        {
            let judge_account = || {
                let all = C::decide(account, None, machine).skills;
                let list = C::skill_list(account, None, &all, machine);
                list.map(|list| AccountLines::new(&list)).unwrap_or_default()
            };
            let others = self.lines.get_or_init(judge_account);
            let mut judged: HashSet<_> = list.lines.iter().map(|line| line.source).collect();
            judged.extend(rows.skills.iter().map(|row| source_of(&row.item)));
            judged.extend(rows.plugins.iter().map(|row| Topic::of(&*row.listed_as)));
            list.fit(&mut rows.skills, others, &judged);
        }
        causes::add(disk, Some(at), rows)
    }
}
