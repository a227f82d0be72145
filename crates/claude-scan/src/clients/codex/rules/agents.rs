//! Codex's subagents. It has no listing of them; the rules are those that its warnings state.

use claude_model::{Code, Label, Sentence, State, Verdict, say};

use super::entry::DIALECT;
use super::settings::{Settings, check_trust};
use crate::decide::recorded::{CODEX_CONFIG, CODEX_SUBAGENT};
use crate::decide::shadowing::first_agent_wins;
use crate::decide::{Row, Rows, schema};
use crate::facts::Entry;
use crate::format::Node;

/// The nearest project's subagents win, then the user's, then the system's.
pub(super) fn decide(settings: &Settings<'_>, of_account: &[Entry], rows: &mut Rows) {
    if let Some(project) = settings.project {
        for folder in &project.folders {
            let trust = check_trust(settings.account, project, &folder.trust_key);
            for agent in &folder.agents {
                let mut row = Row::agent(agent);
                row.apply(trust.clone());
                rows.agents.push(row);
            }
        }
    }
    rows.agents.extend(of_account.iter().map(Row::agent));
    for row in &mut rows.agents {
        let role = settings.layers.strongest(&["agents", &row.item.name]).ok().flatten();
        let role = role.map(|(role, _)| role).filter(|role| role.get("config_file").is_some());
        let check = schema::check_entry(&row.item, |agent| validate(agent, role));
        row.apply(check);
    }
    first_agent_wins(&mut rows.agents);

    for agent in &rows.agents {
        let Some(servers) = agent.item.node.get("mcp_servers") else { continue };
        for (name, node) in servers.fields() {
            let mut row = Row::server(&agent.item.inner(servers, name, node), &DIALECT);
            row.apply(agent.check());
            let reason = say!(
                "It belongs to the subagent {}. Some versions of Codex start it with that, and some ignore it.",
                Label::new(&agent.listed_as)
            );
            let fix = say!(
                "Move it to {}/config.toml to be sure that it loads.",
                settings.account.folder.account.dir
            );
            row.apply(Err(Verdict::new(State::Unknown, Code::InSubagent, reason).fix(fix)));
            rows.servers.push(row);
        }
    }
}

/// `role` is the table of `[agents]` that names the file. With one, the file needs no field.
fn validate(agent: &Node, role: Option<&Node>) -> Result<(), Sentence> {
    schema::require(role != Some(agent), "the file that its `config_file` names does not exist")?;
    let mut faults = CODEX_SUBAGENT.faults(agent).into_iter();
    if let Some(fault) = faults.find(|fault| role.is_none() || !fault.keys.is_empty()) {
        return Err(fault.complaint);
    }
    CODEX_CONFIG.check(agent)?;
    let description =
        agent.text_of("description").or(role.and_then(|it| it.text_of("description")));
    let is_blank = |key: &str| agent.text_of(key).is_some_and(|text| text.trim().is_empty());
    schema::require(description.is_some(), "it needs a `description`")?;
    match ["name", "description", "developer_instructions"].into_iter().find(|key| is_blank(key)) {
        Some(key) => Err(say!("it needs a `{}` that is not empty", key)),
        None => Ok(()),
    }
}
