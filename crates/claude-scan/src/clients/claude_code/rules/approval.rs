//! Approving, rejecting and disabling servers. [approve-*, disable-*]

use claude_model::{Client, Code, Scope, State, Verdict, say, shell};
use foldhash::HashSet;

use super::entry::normalised;
use crate::clients::claude_code::facts::Project;
use crate::clients::claude_code::settings::Settings;
use crate::decide::{Check, Layers, Names, Row, Server, verdicts};
use crate::facts::Unread;
use crate::format::Node;

const APPROVED: &str = "enabledMcpjsonServers";
const ALL_APPROVED: &str = "enableAllProjectMcpServers";

/// What a project brings must be approved: its `.mcp.json`, and plugins in its skills folder.
pub(super) fn apply(rows: &mut [Row<Server>], settings: &Settings<'_>) {
    let Some(project) = settings.project else { return };
    let is_trusted = settings.is_trusted().unwrap_or(false);
    let in_force = settings.all.only(|layer| {
        is_trusted || !layer.is_in_project() || (project.is_home && layer.scope() == Scope::Local)
    });
    let rules = Rules {
        settings,
        project,
        rejected: settings.all.names(&["disabledMcpjsonServers"], normalised),
        approved: Approvals::new(in_force),
        approved_if_trusted: Approvals::new(settings.all.clone()),
    };
    for row in rows {
        if row.item.is_from_project {
            row.apply(rules.check_rejected(&row.listed_as));
            row.apply(rules.check_approved(&row.listed_as));
        } else if let Some(unread) = &project.unread_servers
            && row.scope() == Scope::User
            && rules.approved.has(&row.listed_as).unwrap_or(true)
        {
            // An approved server of this name, in the file that was not read, would win.
            row.apply(Err(unread.clone().into()));
        }
    }
}

/// `/mcp` switches a server of any scope off, for one project.
pub(super) fn switch_off(rows: &mut [Row<Server>], settings: &Settings<'_>) {
    let state = &settings.account.state;
    let list = match settings.project {
        Some(project) => project.record.at(&["disabledMcpServers"]),
        // If the state file was not read, it may hold a user's server with the same endpoint as a
        // plugin's.
        None => state.loaded.was_read().map(|()| None),
    };
    let names = list.clone().ok().flatten().map_or(&[][..], Node::items);
    let names: HashSet<_> = names.iter().filter_map(Node::text).collect();
    for row in rows {
        if let Err(unread) = &list {
            row.apply(Err(unread.clone().into()));
        } else if let Some(project) = settings.project
            && names.contains(&*row.listed_as)
        {
            row.apply(Err(verdicts::switched_off(
                say!(
                    "It is disabled for this project, by `disabledMcpServers` in {}.",
                    state.location
                ),
                say!(
                    "Run {}, type `/mcp` and enable {}.",
                    shell::in_folder(&project.key, &settings.account.cli),
                    row.label()
                ),
            )));
        }
    }
}

struct Rules<'a> {
    settings: &'a Settings<'a>,
    project: &'a Project,
    rejected: Names<'a>,
    approved: Approvals<'a>,
    approved_if_trusted: Approvals<'a>,
}

impl Rules<'_> {
    fn check_rejected(&self, name: &str) -> Check {
        let Some(layer) = self.rejected.find(name)? else { return Ok(()) };
        let reason =
            say!("It was turned down: `disabledMcpjsonServers` in {} names it.", layer.location);
        let fix = say!(
            "Remove it from `disabledMcpjsonServers` in {}, and approve it when Claude Code asks.",
            layer.location
        );
        Err(Verdict::new(State::Rejected, Code::ApprovalRefused, reason).fix(fix))
    }

    fn check_approved(&self, name: &str) -> Check {
        if self.approved.has(name)? {
            return Ok(());
        }
        // The state file has the project's trust, and may have the approval.
        self.project.record.was_read()?;
        if let Some(fault) = &self.settings.account.state.fatal_fault {
            return Err(verdicts::cannot_start(Client::ClaudeCode, fault));
        }
        let approves = |file: &Node| {
            file.flag_of(ALL_APPROVED) == Some(true) || file.texts_of(APPROVED).any(|it| it == name)
        };
        if let Some(verdict) = self.settings.lost_with_file(State::Pending, approves) {
            return Err(verdict);
        }

        if self.approved_if_trusted.has(name).unwrap_or(false) {
            self.settings.check_trust()?;
        }
        let start = shell::in_folder(&self.project.key, &self.settings.account.cli);
        let reason = say!("A project's server must be approved, and this one has not been.");
        let fix = say!("Run {}, and approve it when asked.", start);
        Err(Verdict::new(State::Pending, Code::NeedsApproval, reason).fix(fix))
    }
}

struct Approvals<'a> {
    layers: Layers<'a>,
    by_name: Names<'a>,
}

impl<'a> Approvals<'a> {
    fn new(layers: Layers<'a>) -> Self {
        Self { by_name: layers.names(&[APPROVED], str::to_owned), layers }
    }

    fn has(&self, name: &str) -> Result<bool, Unread> {
        match (self.by_name.find(name), self.layers.setting(&[ALL_APPROVED], true)) {
            (Ok(Some(_)), _) | (_, Ok(Some(_))) => Ok(true),
            (Err(unread), _) | (_, Err(unread)) => Err(unread),
            _ => Ok(false),
        }
    }
}
