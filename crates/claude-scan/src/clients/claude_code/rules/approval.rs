//! Approving, rejecting and disabling servers.

use claude_model::{Code, Label, Location, Quoted, Scope, State, Verdict, say};
use foldhash::{HashMap, HashSet};

use crate::clients::claude_code::project::Project;
use crate::clients::claude_code::settings::{Layer, Settings, Tier, joined, strongest};
use crate::format::Node;
use crate::report::ServerRow;

/// What a project brings must be approved: its `.mcp.json`, and plugins in its skills folder.
pub(crate) fn apply(rows: &mut [ServerRow], project: &Project<'_>, settings: &Settings<'_>) {
    let is_home = project.workspace.here.is_home;
    let counts = |layer: &&Layer| {
        settings.trusted || !layer.is_in_project() || (is_home && layer.tier == Tier::Local)
    };
    let names =
        |key| joined(settings.all(), key).filter_map(|(name, layer)| Some((name.text()?, layer)));
    let rejected: HashMap<_, _> =
        names("disabledMcpjsonServers").map(|(name, layer)| (normalised(name), layer)).collect();
    let approved: HashSet<_> =
        names("enabledMcpjsonServers").filter(|it| counts(&it.1)).map(|it| it.0).collect();
    let approved_if_trusted: HashSet<_> = names("enabledMcpjsonServers").map(|it| it.0).collect();
    let is_true =
        |found: Option<(&Node, _)>| found.is_some_and(|(value, _)| value.flag() == Some(true));
    let all = is_true(strongest(settings.all().filter(counts), &["enableAllProjectMcpServers"]));
    let all_if_trusted = is_true(strongest(settings.all(), &["enableAllProjectMcpServers"]));

    let start = || say!("cd {} && {}", Quoted(&project.location), settings.cli);
    for row in rows.iter_mut().filter(|row| row.scope() == Scope::Project || row.needs_approval) {
        let name = &*row.listed_as;
        row.settle(if let Some(layer) = rejected.get(&normalised(name)) {
            let reason = say!(
                "It was turned down: `disabledMcpjsonServers` in {} names it.",
                layer.location
            );
            let fix = say!("Remove it from that list, and approve it when Claude Code asks.");
            Some(Verdict::new(State::Rejected, Code::ApprovalRefused, reason).fix(fix))
        } else if all || approved.contains(name) {
            None
        } else if let Some(file) = settings.unread {
            let reason = say!("Its approval may be in {}, which was not read.", file);
            Some(
                Verdict::new(State::Unknown, Code::FileUnread, reason)
                    .fix(say!("`heads doctor` says why.")),
            )
        } else if let Some(verdict) = settings.spoiled(State::Pending, |root| approves(root, name))
        {
            Some(verdict)
        } else if all_if_trusted || approved_if_trusted.contains(name) {
            let reason = say!(
                "The project's own settings approve it, but they count only once {} is trusted.",
                project.location
            );
            Some(
                Verdict::new(State::Pending, Code::NeedsTrust, reason)
                    .fix(say!("Run `{}`, and trust the folder.", start())),
            )
        } else {
            let reason = say!("A project's server must be approved, and this one has not been.");
            Some(
                Verdict::new(State::Pending, Code::NeedsApproval, reason)
                    .fix(say!("Run `{}`, and approve it when asked.", start())),
            )
        });
    }
}

fn approves(settings: &Node, name: &str) -> bool {
    settings.flag_of("enableAllProjectMcpServers") == Some(true)
        || settings.texts_of("enabledMcpjsonServers").any(|it| it == name)
}

/// `/mcp` switches a server of any scope off, for one project.
pub(crate) fn switch_off(rows: &mut [ServerRow], record: &Node, state: &Location) {
    let disabled: HashSet<_> = record.texts_of("disabledMcpServers").collect();
    for row in rows.iter_mut().filter(|row| disabled.contains(&*row.listed_as)) {
        let reason = say!("It is disabled for this project, by `disabledMcpServers` in {}.", state);
        let fix =
            say!("Start Claude Code there, type `/mcp` and enable {}.", Label::new(&row.listed_as));
        row.settle(Some(Verdict::new(State::Disabled, Code::SwitchedOff, reason).fix(fix)));
    }
}

/// A server's name as it appears in the names of its tools.
pub(super) fn normalised(name: &str) -> String {
    name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_")
}
