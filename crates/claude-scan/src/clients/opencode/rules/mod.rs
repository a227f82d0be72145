//! OpenCode's rules: pure functions of the facts.

mod servers;
mod skills;

use claude_model::{Client, Verdict, say};

use super::facts::{Account, LeftOut, Project};
use crate::decide::{Row, Rows, verdicts};
use servers::DIALECT;

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    let bears_on_all = project.fault.is_some()
        || project.replaces_skills_paths.is_some()
        || project.configs.iter().any(|layer| layer.loaded.fault().is_some())
        || project.items.servers.iter().any(servers::may_stop_opencode);
    let items = if bears_on_all {
        account.items.clone()
    } else {
        account.items.bearing_on(&project.items, [], servers::may_stop_opencode)
    };
    Account { files: account.files.clone(), items, left_out: LeftOut::default() }
}

pub(super) fn decide(account: &Account, project: Option<&Project>) -> Rows {
    let files = &*account.files;
    let configs = files.configs.around(project.map_or(&[], |project| &project.configs));
    let of_project = project.map_or(&[][..], |project| &project.items.servers);
    let entries = files.configs.order(&account.items.servers, of_project);
    let (servers, of_entries) = servers::decide(&entries, &configs);
    let skills = skills::decide(account, project, &configs);

    let mut rows = Rows { servers, skills, ..Rows::default() };
    rows.apply(&configs.check_start(Client::OpenCode));
    let in_project = project.and_then(|project| project.fault.as_deref());
    if let Some(fault) = files.fault.as_deref().or(in_project) {
        rows.apply(&Err(verdicts::cannot_start(Client::OpenCode, fault)));
    }
    rows.apply(&of_entries);

    for left_out in [&account.left_out].into_iter().chain(project.map(|it| &it.left_out)) {
        rows.servers.extend(left_out.misplaced.iter().map(|it| it.row(&DIALECT)));
        for (entry, variable) in &left_out.servers {
            rows.servers.push(Row::misplaced(entry, &DIALECT, off_by(variable)));
        }
        for (skill, variable) in &left_out.skills {
            let mut row = skills::row(skill);
            row.overrule(Err(off_by(variable)));
            rows.skills.push(row);
        }
    }
    rows
}

fn off_by(variable: &'static str) -> Verdict {
    let reason = say!("OpenCode passes it over while {} is set.", variable);
    verdicts::switched_off(reason, say!("Start OpenCode without the variable {}.", variable))
}
