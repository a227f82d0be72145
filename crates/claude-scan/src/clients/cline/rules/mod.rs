//! Cline's rules: pure functions of the facts.

mod plugins;
mod servers;
mod skills;

use super::facts::{Account, Project};
use crate::decide::shadowing::first_server_wins;
use crate::decide::{Dialect, Row, Rows};

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    Account {
        files: account.files.clone(),
        items: account.items.bearing_on(&project.items, [], servers::costs_its_file),
        misplaced: Vec::new(),
        of_old_extension: Vec::new(),
    }
}

pub(super) fn decide(account: &Account, project: Option<&Project>) -> Rows {
    let mut rows = Rows {
        servers: servers::decide(account),
        skills: skills::decide(account, project),
        ..Rows::default()
    };
    // A plugin's skill is listed beside another of its name.
    rows.append(plugins::decide(account));
    first_server_wins(&mut rows.servers, Row::may_load);
    rows.servers.extend(servers::of_old_extension(account));
    rows.servers.extend(account.misplaced.iter().map(|it| it.row(&Dialect::COMMON)));
    rows
}
