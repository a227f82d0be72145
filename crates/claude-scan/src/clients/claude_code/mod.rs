//! Claude Code.

mod facts;
mod hook_entry;
mod read;
mod rules;
mod settings;

use std::path::PathBuf;

use super::client::{Client, Overview};
use crate::decide::budget::SkillList;
use crate::decide::{NamedSkill, Row, Rows};
use crate::facts::{AccountFolder, Instructions, Offer, Places};
use crate::machine::Machine;
use crate::read::{Disk, Folder, Workspace};
use facts::{Account, Project};

pub(super) const PLACES: Places = Places {
    skills: &[".claude/skills"],
    project_skills: &[".claude/skills"],
    project_marks: &[".mcp.json", "mcp.json", ".claude.json", ".claude", ".claude-plugin"],
    in_project: &[".claude", ".claude-plugin"],
    instructions: &["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules"],
    // The last two are the administrator's.
    in_account: &["CLAUDE.md", "keybindings.json", ".claude/CLAUDE.md", ".claude/rules"],
    left_out: &[
        ".claude/worktrees",
        ".claude/agent-memory*",
        "skills/synced",
        // A repository of dotfiles has an account's folder under this name.
        ".claude/.claude.json*",
        ".claude/backups",
        ".claude/debug",
        ".claude/file-history",
        ".claude/history.jsonl",
        ".claude/paste-cache",
        ".claude/plugins/cache",
        ".claude/plugins/marketplaces",
        ".claude/projects",
        ".claude/session-env",
        ".claude/sessions",
        ".claude/shell-snapshots",
        ".claude/todos",
    ],
    left_out_keys: &[
        "enabledPlugins",
        "enabledMcpjsonServers",
        "disabledMcpjsonServers",
        "skillOverrides",
        "feedbackSurveyState",
    ],
};

pub(super) struct ClaudeCode(pub(super) AccountFolder);

impl Client for ClaudeCode {
    type Account = Account;
    type Project = Project;

    fn read_known_projects(&self, disk: &Disk) -> Vec<PathBuf> {
        read::known_projects(disk, &self.0)
    }

    fn read_account(&self, disk: &Disk, _: bool) -> Account {
        read::account(disk, &self.0)
    }

    fn read_project(&self, disk: &Disk, account: &Account, at: &Workspace) -> Option<Project> {
        Some(read::project(disk, account, at))
    }

    fn overview(account: &Account) -> Overview {
        let files = &account.files;
        let connectors = files.state.loaded.at(&["claudeAiMcpEverConnected"]).ok().flatten();
        Overview {
            is_in_use: true,
            looked_in: vec![files.state.location.clone(), files.folder.account.dir.clone()],
            connectors: connectors.map_or(0, |names| names.items().len()),
        }
    }

    fn narrow(account: &Account, project: &Project, machine: &Machine) -> Account {
        rules::narrow(account, project, machine)
    }

    fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
        rules::decide(account, project, machine)
    }

    fn read_instructions(&self, disk: &Disk, _: &Account, at: &Workspace) -> Vec<Instructions> {
        read::instructions(disk, &self.0, at)
    }

    fn offered(&self, disk: &Disk, account: &Account, offer: &Offer, folder: &Folder) -> Rows {
        rules::offered(account, &read::offered(disk, &account.files, offer, folder), disk.machine())
    }

    fn skill_list(
        account: &Account,
        project: Option<&Project>,
        skills: &[Row<NamedSkill>],
        machine: &Machine,
    ) -> Option<SkillList> {
        Some(rules::skill_list(account, project, skills, machine))
    }
}
