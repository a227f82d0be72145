//! Subagents, and the servers in their frontmatter. [agent-*]

use claude_model::{Code, Label, Quoted, Scope, Sentence, State, Verdict, command, say};
use foldhash::HashMap;

use super::entry::{self, DIALECT};
use super::variables::Variables;
use super::{approval, policy};
use crate::clients::claude_code::hook_entry;
use crate::clients::claude_code::settings::Settings;
use crate::decide::recorded::CLAUDE_SUBAGENT;
use crate::decide::shadowing::{CanWin, first_agent_wins, same_server_name};
use crate::decide::{Check, Row, Server, schema};
use crate::facts::Entry;
use crate::format::Node;
use crate::machine::Machine;

/// The administrator's subagents win, then the nearest project's, then the user's.
pub(super) fn decide(
    settings: &Settings<'_>,
    of_account: &[Entry],
    of_plugins: Vec<Row<Entry>>,
) -> Vec<Row<Entry>> {
    let managed = of_account.partition_point(|it| it.provenance.source.scope == Scope::Managed);
    let (managed, user) = of_account.split_at(managed);
    let of_project = settings.project.map_or(&[][..], |project| &project.items.agents);
    let mut rows = Vec::new();
    let mut unread = None::<(&Entry, Check)>;
    for agent in managed.iter().chain(of_project).chain(user) {
        let mut row = Row::agent(agent);
        // A Markdown file without frontmatter is documentation, not a subagent.
        row.is_listed &= agent.node != Node::Null;
        if agent.provenance.source.scope != Scope::Managed {
            row.apply(policy::check_plugins_only(settings, "agents"));
        }
        row.apply(schema::check_entry(agent, validate));
        // An unread file may define a subagent of any name, which would shadow those in folders of
        // lower precedence.
        match &unread {
            Some((file, check)) if file.provenance != agent.provenance => row.apply(check.clone()),
            None if agent.node == Node::Unread && row.may_load() => {
                unread = Some((agent, row.check()))
            }
            _ => {}
        }
        rows.push(row);
    }
    rows.extend(of_plugins);
    first_agent_wins(&mut rows);
    rows
}

fn validate(frontmatter: &Node) -> Result<(), Sentence> {
    let complaint = "its frontmatter must be valid YAML, with a `name` and a `description`";
    schema::require(frontmatter.fields().next().is_some(), complaint)?;
    CLAUDE_SUBAGENT.check(frontmatter)?;
    hook_entry::validate_guards(frontmatter)?;
    let name = frontmatter.text_of("name").unwrap_or_default();
    let is_usable = !name.contains(':') && !name.starts_with('-');
    schema::require(is_usable, "its `name` must not have a colon or start with a dash")
}

/// Adds the subagents' servers to `servers`. They need no approval.
pub(super) fn add_servers(
    settings: &Settings<'_>,
    agents: &[Row<Entry>],
    servers: &mut Vec<Row<Server>>,
    machine: &Machine,
) {
    let was_read = check_own_agent_was_read(settings, agents);
    for row in servers.iter_mut().filter(|row| row.scope() != Scope::Managed) {
        row.apply(was_read.clone());
    }
    let (mut rows, mut owners) = (Vec::new(), Vec::new());
    for agent in agents {
        for (server, is_in_place) in agent.item.inline_servers() {
            let mut row = Row::server(&server, &DIALECT);
            row.is_listed &= agent.is_listed;
            row.apply(check_frontmatter_counts(settings, agent, "mcpServers"));
            let shape = "a subagent's `mcpServers` must be a list, with one server in each item";
            row.apply(schema::check_entry(&server, |_| schema::require(is_in_place, shape)));
            row.apply(schema::check_entry(&server, entry::validate));
            row.apply(policy::check_scope(settings, row.scope()));
            rows.push(row);
            owners.push(agent);
        }
    }
    if rows.is_empty() {
        return;
    }
    let variables = Variables::new(machine, settings);
    policy::apply_lists(&mut rows, settings, &variables);
    approval::switch_off(&mut rows, settings);
    for (row, agent) in rows.iter_mut().zip(owners) {
        row.item.inherited_envs = variables.in_each_file();
        row.apply(check_is_running(settings, agent));
    }
    // The servers of the session's own agent replace others of their name.
    let started: HashMap<_, _> =
        rows.iter().filter(|row| row.check().is_ok()).map(|row| (&row.listed_as, row)).collect();
    for row in servers.iter_mut().filter(|row| row.scope() != Scope::Managed) {
        if let Some(winner) = started.get(&row.listed_as) {
            let reason = say!("The server of the same name in {} wins.", winner.file());
            let verdict = same_server_name(reason, &winner.item.entry, &row.item.entry);
            row.apply(Err(verdict.won_by(winner.item.as_winner())));
        }
    }
    servers.extend(rows);
}

/// Gives `unknown` if the setting `agent` may refer to a subagent whose file was not read. That is
/// ruled out only if the setting names a subagent that is known to load.
fn check_own_agent_was_read(settings: &Settings<'_>, agents: &[Row<Entry>]) -> Check {
    let Some(unread) = agents.iter().find(|it| it.item.node == Node::Unread && it.may_load())
    else {
        return Ok(());
    };
    let Some((name, _)) = settings.all.strongest(&["agent"])? else { return Ok(()) };
    let is_known = agents.iter().any(|it| it.loads() && name.text() == Some(&*it.listed_as));
    if is_known { Ok(()) } else { unread.check() }
}

/// Whether Claude Code honours `key` in this subagent's frontmatter. It ignores the key in a
/// plugin's subagent, and needs trust for a project's.
pub(super) fn check_frontmatter_counts(
    settings: &Settings<'_>,
    agent: &Row<Entry>,
    key: &'static str,
) -> Check {
    agent.check()?;
    match agent.item.provenance.source.scope {
        Scope::Plugin => {
            let reason = say!("Claude Code ignores `{}` in a plugin's subagent.", key);
            let fix = say!(
                "Copy {} to {}/agents.",
                agent.item.file.location,
                settings.account.folder.account.dir
            );
            Err(Verdict::new(State::Ignored, Code::IgnoredField, reason).fix(fix))
        }
        Scope::Project => settings.check_trust(),
        _ => Ok(()),
    }
}

/// Whether this subagent runs from the start, because the setting `agent` names it. Any other
/// subagent runs only when it is called.
pub(super) fn check_is_running(settings: &Settings<'_>, agent: &Row<Entry>) -> Check {
    let named = settings.all.strongest(&["agent"])?.and_then(|(name, _)| name.text());
    if named == Some(&*agent.listed_as) {
        return Ok(());
    }
    let name = Label::new(&agent.listed_as);
    let reason = say!("It belongs to the subagent {}, and runs only with that.", name);
    let start = command!("{} --agent {}", settings.account.cli, Quoted(&name));
    let fix = say!("Run `{}` to have it from the start.", start);
    Err(Verdict::new(State::OnDemand, Code::InSubagent, reason).fix(fix))
}
