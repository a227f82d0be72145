//! Codex.

mod facts;
mod read;
mod rules;
mod schema;

use std::path::PathBuf;

use super::client::{Client, Overview};
use crate::decide::budget::SkillList;
use crate::decide::{NamedSkill, Row, Rows};
use crate::facts::{AccountFolder, Instructions, Offer, Places};
use crate::machine::Machine;
use crate::read::{Disk, Folder, Workspace};
use facts::{Account, Project};

/// Many clients read `AGENTS.md` and `.agents`. Their files are listed once, as those of Codex.
pub(super) const PLACES: Places = Places {
    skills: &[".agents/skills", ".codex/skills"],
    project_skills: &[".agents/skills", ".codex/skills"],
    project_marks: &[".codex", ".codex-plugin"],
    in_project: &[".codex", ".codex-plugin", ".agents"],
    instructions: &["AGENTS.md", "AGENTS.override.md"],
    in_account: &["AGENTS.override.md", "instructions.md"],
    left_out: &[
        "*skills/.system",
        ".codex/worktrees",
        // A repository of dotfiles has an account's folder under this name.
        ".codex/*sessions",
        ".codex/history.jsonl",
        ".codex/log",
        ".codex/plugins/cache",
        ".codex/shell_snapshots",
        ".codex/*tmp",
    ],
    left_out_keys: &[
        "plugins.*.enabled",
        "skills.config",
        "hooks.state",
        "notice",
        "tui.*_done",
        "tui.*_nux",
        "marketplaces.*.last_updated",
        "marketplaces.*.last_revision",
    ],
};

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

    fn read_instructions(
        &self,
        disk: &Disk,
        account: &Account,
        at: &Workspace,
    ) -> Vec<Instructions> {
        read::instructions(disk, &account.files, at)
    }

    fn offered(&self, disk: &Disk, account: &Account, offer: &Offer, folder: &Folder) -> Rows {
        rules::offered(account, &read::offered_in(disk, &account.files, offer.id.clone(), folder))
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
