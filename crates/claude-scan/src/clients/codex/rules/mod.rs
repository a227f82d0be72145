//! Codex's rules: pure functions of the facts.

mod agents;
mod entry;
mod hooks;
mod narrow;
mod plugins;
mod requirements;
mod servers;
mod settings;
mod skill_list;
mod skills;

use claude_model::{Client, Code, Quoted, State, Verdict, command, say};

pub(super) use narrow::narrow;
pub(super) use skill_list::skill_list;

use super::facts::{Account, Plugin, Project};
use crate::decide::{Check, Rows, verdicts};
use crate::machine::Machine;
use settings::Settings;

pub(super) fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
    let settings = Settings::new(&account.files, project);
    let mut rows = plugins::decide(&settings, &account.items.plugins);
    let mut servers = servers::merged(&settings, &account.items.servers);
    let start = check_start(&settings).and_then(|()| servers::check_all_valid(&servers));
    servers.append(&mut rows.servers);
    servers::apply_rules(&mut servers, &settings, machine);
    servers.extend(servers::never_loaded(&settings, account));
    rows.servers = servers;
    rows.skills = skills::decide(&settings, &account.items.skills, rows.skills);
    rows.hooks.extend(hooks::decide(&settings, &account.hooks));
    // Reviewing a hook would not help while Codex does not start.
    for row in rows.hooks.iter_mut().filter(|row| row.may_load_if_approved()) {
        row.overrule(start.clone());
    }
    agents::decide(&settings, &account.items.agents, &mut rows);
    if let Some(plugin) = project.and_then(|project| project.own_plugin.as_ref()) {
        rows.append(plugins::once_installed(&settings, plugin));
    }
    rows.apply(&start);
    // Any file that was not read may be one on which Codex does not start.
    let was_read = settings.layers.were_read().and_then(|()| account.files.requirements.was_read());
    rows.apply(&was_read.map_err(Verdict::from));
    for config in settings.in_force() {
        rows.warn(&config.warnings);
    }
    rows
}

/// The rows of a reviewed plugin.
pub(super) fn offered(account: &Account, plugin: &Plugin) -> Rows {
    plugins::once_installed(&Settings::new(&account.files, None), plugin)
}

fn check_start(settings: &Settings<'_>) -> Check {
    let folder = &settings.account.folder;
    if folder.needs_variable && !folder.exists {
        let dir = &folder.account.dir;
        let reason = say!("Codex does not start while its folder, {}, does not exist.", dir);
        let fix = if cfg!(windows) {
            say!("Create the folder {}.", dir)
        } else {
            say!("Run `{}`.", command!("mkdir -p {}", Quoted(dir)))
        };
        return Err(Verdict::new(State::Blocked, Code::ClientCannotStart, reason).fix(fix));
    }
    let in_config = settings.in_force().find_map(|config| config.fault.as_deref());
    match in_config.or(settings.account.requirements.fault()) {
        Some(fault) => Err(verdicts::cannot_start(Client::Codex, fault)),
        None => Ok(()),
    }
}
