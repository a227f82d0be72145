//! Copilot CLI's rules: pure functions of the facts.

mod servers;
mod skills;

use claude_model::{Client, Code, Label, Note, Quoted, State, Verdict, command, say};

use super::facts::{Account, AccountFiles, Dir, Project, id_of};
use crate::decide::{Check, Layers, Rows, is_objection, verdicts};
use crate::facts::PluginFolder;
use crate::format::Node;
use crate::machine::Machine;

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    let layers = Layers::new(&project.settings);
    let mut listed = layers.joined(&["disabledMcpServers"]).0;
    listed.extend(layers.joined(&["disabledSkills"]).0);
    let mut names: Vec<_> = listed.into_iter().filter_map(|(name, _)| name.text()).collect();
    if matches!(layers.strongest(&["enabledPlugins"]), Ok(Some(_))) {
        names.extend(account.items.plugins.iter().map(|plugin| &*plugin.id));
    }
    let items = account.items.bearing_on(&project.items, names, |_| false);
    Account { files: account.files.clone(), items, misplaced: Vec::new() }
}

pub(super) fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
    let files = &*account.files;
    let trust = |dir: &Dir| check_trust(files, dir, machine);
    let root_trust = project.map_or(Ok(()), |project| trust(&project.root));
    let of_project = project.filter(|_| root_trust.is_ok()).map_or(&[][..], |it| &it.settings);
    let settings = Layers::new(files.settings.iter().chain(of_project));

    let (mut rows, mut plugins_were_read) = (Rows::default(), Ok(()));
    let of_account = account.items.plugins.iter().map(|plugin| (plugin, Ok(())));
    let of_project =
        project.iter().flat_map(|it| &it.items.plugins).map(|it| (it, root_trust.clone()));
    for (plugin, trust) in of_account.chain(of_project) {
        let check = trust.and_then(|()| check_plugin(plugin, files, &settings));
        if let Err(unknown) = plugin.check_weaker_server(&check) {
            plugins_were_read = Err(unknown);
            rows.apply_to_servers(&plugins_were_read);
        }
        let mut brought = plugin.rows(&check, servers::row, skills::row);
        if is_objection(&check) {
            brought.unlist();
        }
        rows.append(brought);
    }
    rows.servers =
        servers::decide(account, project, rows.servers, plugins_were_read, &settings, trust);
    rows.skills = skills::decide(account, project, rows.skills, &settings);

    // If the project is trusted, its settings may switch anything off.
    if root_trust.as_ref().is_err_and(|verdict| verdict.state == State::Unknown)
        && project.is_some_and(|project| !project.settings.is_empty())
    {
        rows.apply(&root_trust);
    }
    if let Some(fault) = &files.fault {
        rows.apply_to_servers(&Err(verdicts::cannot_start(Client::Copilot, fault)));
        // `copilot skill list` still lists the skills.
        let message = say!("No session of Copilot CLI starts. {}", verdicts::correct(fault));
        rows.warn(&[Note::new(Code::ClientCannotStart, message)]);
    }
    let misplaced = account.misplaced.iter().chain(project.iter().flat_map(|it| &it.misplaced));
    rows.servers.extend(misplaced.map(|it| it.row(&servers::DIALECT)));
    rows
}

/// The servers and settings in a folder count once it or a parent is trusted.
fn check_trust(files: &AccountFiles, dir: &Dir, machine: &Machine) -> Check {
    if machine.variable("COPILOT_ALLOW_ALL").is_some_and(|value| value == "true")
        || files.trusted_folders.iter().any(|folder| dir.path.starts_with(folder))
    {
        return Ok(());
    }
    files.state.at(&["trustedFolders"])?;
    let reason = say!("{} has not been trusted, so Copilot CLI leaves it out.", dir.location);
    Err(verdicts::needs_trust(Client::Copilot, reason, &dir.location))
}

fn check_plugin(plugin: &PluginFolder, files: &AccountFiles, settings: &Layers<'_>) -> Check {
    // Nothing switches off a plugin that was installed without a marketplace.
    if plugin.id.contains('@') {
        check_switch(plugin, files, settings)?;
    }
    if !plugin.exists {
        files.state.at(&["installedPlugins"])?;
        let id = Label::new(&plugin.id);
        let reason = say!("{} is switched on, but is not installed.", id);
        let fix = say!("Run `{}`.", command!("copilot plugin install {}", Quoted(&id)));
        return Err(Verdict::new(State::Invalid, Code::PluginNotInstalled, reason).fix(fix));
    }
    Ok(plugin.manifest.was_read()?)
}

/// Once any file has `enabledPlugins`, only that counts. Until then the plugin's record does.
fn check_switch(plugin: &PluginFolder, files: &AccountFiles, settings: &Layers<'_>) -> Check {
    let id = Label::new(&plugin.id);
    let off =
        |reason, fix| Err(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix));
    if let Some((switch, layer)) = settings.strongest(&["enabledPlugins", &plugin.id])? {
        if switch.flag() == Some(true) {
            return Ok(());
        }
        let reason = say!("`enabledPlugins` in {} switches {} off.", layer.location, id);
        return off(
            reason,
            say!("Set {} to true under `enabledPlugins` in {}.", id, layer.location),
        );
    }
    if let Some((_, layer)) = settings.strongest(&["enabledPlugins"])? {
        let reason = say!("`enabledPlugins` in {} does not name {}.", layer.location, id);
        return off(
            reason,
            say!("Add `\"{}\": true` to `enabledPlugins` in {}.", id, layer.location),
        );
    }
    let records = files.state.at(&["installedPlugins"])?.map_or(&[][..], Node::items);
    let record = records.iter().find(|record| id_of(record).as_deref() == Some(&plugin.id));
    if record.and_then(|record| record.flag_of("enabled")) == Some(false) {
        let reason = say!("The record of {} in {}/config.json switches it off.", id, files.folder);
        return off(reason, say!("Set its `enabled` to true in {}/config.json.", files.folder));
    }
    Ok(())
}
