//! Gemini CLI.

mod facts;
mod read;
mod rules;

pub(super) use read::PLACES;

use super::client::{Client, Overview};
use crate::decide::Rows;
use crate::machine::Machine;
use crate::read::{Disk, Workspace};
use facts::{Account, Project};

pub(super) struct Gemini;

impl Client for Gemini {
    type Account = Account;
    type Project = Project;

    fn read_account(&self, disk: &Disk, assume_in_use: bool) -> Account {
        read::account(disk, assume_in_use)
    }

    fn read_project(&self, disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
        read::project(disk, account, at)
    }

    fn overview(account: &Account) -> Overview {
        Overview::of(account.files.is_in_use, &account.files.folder)
    }

    fn narrow(account: &Account, project: &Project, machine: &Machine) -> Account {
        rules::narrow(account, project, machine)
    }

    fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
        rules::decide(account, project, machine)
    }
}
