//! The clients that are described by a row of [`TABLE`], of paths and shapes. None of them was run.

mod facts;
mod paths;
mod read;
mod rules;

pub(super) use paths::{Base, Home, TABLE, file};

use super::client::{Client, Overview};
use crate::decide::Rows;
use crate::machine::Machine;
use crate::read::{Disk, Workspace};
use facts::{Account, Project};

pub(super) struct TableClient(pub(super) &'static paths::Paths);

impl Client for TableClient {
    type Account = Account;
    type Project = Project;

    fn read_account(&self, disk: &Disk, assume_in_use: bool) -> Account {
        read::account(disk, self.0, assume_in_use)
    }

    fn read_project(&self, disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
        read::project(disk, &account.files, at)
    }

    fn overview(account: &Account) -> Overview {
        let files = &account.files;
        Overview { is_in_use: files.is_in_use, looked_in: files.folders.clone(), connectors: 0 }
    }

    fn narrow(account: &Account, project: &Project, _: &Machine) -> Account {
        rules::narrow(account, project)
    }

    fn decide(account: &Account, project: Option<&Project>, _: &Machine) -> Rows {
        rules::decide(account, project)
    }
}
