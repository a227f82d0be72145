//! Codex.

mod facts;
mod read;
mod rules;
mod schema;

use std::path::PathBuf;

use super::client::{Client, Overview};
use crate::decide::budget::SkillList;
use crate::decide::{NamedSkill, Row, Rows};
use crate::facts::AccountFolder;
use crate::machine::Machine;
use crate::read::{Disk, Workspace};
use facts::{Account, Project};

pub(super) struct Codex(pub(super) AccountFolder);

impl Client for Codex {
    type Account = Account;
    type Project = Project;

    fn read_known_projects(&self, disk: &Disk) -> Vec<PathBuf> {
        read::known_projects(disk, &self.0)
    }

    fn read_account(&self, disk: &Disk, assume_in_use: bool) -> Account {
        read::account(disk, &self.0, assume_in_use)
    }

    fn read_project(&self, disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
        read::project(disk, &account.files, at)
    }

    fn overview(account: &Account) -> Overview {
        let looked_in = vec![account.files.folder.account.dir.clone()];
        Overview { is_in_use: account.files.is_in_use, looked_in, connectors: 0 }
    }

    fn narrow(account: &Account, project: &Project, _: &Machine) -> Account {
        rules::narrow(account, project)
    }

    fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
        rules::decide(account, project, machine)
    }

    fn skill_list(
        account: &Account,
        project: Option<&Project>,
        skills: &[Row<NamedSkill>],
        machine: &Machine,
    ) -> Option<SkillList> {
        rules::skill_list(account, project, skills, machine)
    }
}
