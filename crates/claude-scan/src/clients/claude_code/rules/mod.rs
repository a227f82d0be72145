//! Claude Code's rules: pure functions of the facts, run in the order in which the client does.
//! The names in brackets are the recorded cases that show a rule.

mod agents;
mod approval;
mod entry;
mod firing;
mod hooks;
mod misplaced;
mod modes;
mod narrow;
mod plugins;
mod policy;
mod servers;
mod skill_list;
mod skill_names;
mod skills;
mod url_pattern;
mod variables;

use claude_model::{Client, Quoted, command, say};

pub(super) use narrow::narrow;
pub(super) use skill_list::skill_list;

use super::facts::{Account, Plugin, Project};
use super::settings::Settings;
use crate::decide::{Rows, verdicts};
use crate::facts::Items;
use crate::machine::Machine;

pub(super) fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
    let mut rows = judge(account, project, machine);
    if let Some(plugin) = project.and_then(|project| project.own_plugin.as_ref()) {
        rows.append(once_installed(account, plugin, machine));
    }
    rows
}

/// The rows of a reviewed plugin. What it depends on is taken to be installed with it.
pub(super) fn offered(account: &Account, plugin: &Plugin, machine: &Machine) -> Rows {
    let needed = plugin.contents.as_deref().map(plugins::dependencies).unwrap_or_default();
    let installed = |id: String| Plugin {
        id: id.into(),
        location: account.files.plugin_records.location.clone(),
        ..plugin.clone()
    };
    let items = Items::new(Vec::new(), Vec::new(), needed.into_iter().map(installed).collect());
    once_installed(&Account { items, ..account.clone() }, plugin, machine)
}

/// The rows of the working folder as a plugin, as they would be once it is installed. The plugin is
/// judged separately, so that it shadows nothing that loads now. The account's plugins are included
/// only because it may depend on them.
fn once_installed(account: &Account, plugin: &Plugin, machine: &Machine) -> Rows {
    let others = account.items.plugins.iter().map(|it| Plugin { contents: None, ..it.clone() });
    let plugins = [plugin.clone()].into_iter().chain(others).collect();
    let items = Items::new(Vec::new(), Vec::new(), plugins);
    let alone = Account { files: account.files.clone(), items, misplaced: Vec::new() };
    let mut rows = judge(&alone, None, machine);
    rows.plugins.retain(|row| row.item.location == plugin.location);
    let start = command!("{} --plugin-dir {}", account.files.cli, Quoted(&plugin.location));
    let fix = say!("Run `{}` to try it.", start);
    rows.apply(&Err(verdicts::in_plugin_folder(fix)));
    rows
}

fn judge(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
    let settings = Settings::new(&account.files, project);
    let mut rows = plugins::decide(&settings, &account.items.plugins);
    rows.servers = servers::decide(&settings, &account.items.servers, rows.servers, machine);
    rows.servers.extend(misplaced::rows(&settings, &account.misplaced));
    rows.skills = skills::decide(&settings, &account.items.skills, rows.skills, machine);
    rows.agents = agents::decide(&settings, &account.items.agents, rows.agents);
    agents::add_servers(&settings, &rows.agents, &mut rows.servers, machine);
    let safe_mode = modes::check_safe_mode(&settings, machine);
    rows.apply(&safe_mode);
    hooks::decide(&settings, &account.items.hooks, &safe_mode, &mut rows, machine);

    // [syntax-*]
    let in_managed_settings = settings.managed.iter().find_map(|layer| layer.loaded.fault());
    if let Some(fault) = account.files.state.fatal_fault.as_deref().or(in_managed_settings) {
        rows.apply(&Err(verdicts::cannot_start(Client::ClaudeCode, fault)));
    }
    rows.apply(&policy::check_is_in_files(&settings));
    rows
}
