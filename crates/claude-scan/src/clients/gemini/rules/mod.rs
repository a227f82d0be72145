//! Gemini CLI's rules: pure functions of the facts.

mod extensions;
mod servers;
mod skills;
mod trust;

use claude_model::{Client, Verdict};

pub(super) use trust::validate_trust_file;

use super::facts::{Account, Project};
use crate::decide::{Layers, Row, Rows, verdicts};
use crate::machine::Machine;

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    let layers = Layers::new(&project.settings);
    let mut named = layers.joined(&["mcp", "excluded"]).0;
    named.extend(layers.joined(&["skills", "disabled"]).0);
    let names = named.into_iter().filter_map(|(name, _)| name.text());
    let is_set = |path: &[&str]| matches!(layers.strongest(path), Ok(Some(_)));
    let bears_on_all = layers.iter().any(|layer| layer.loaded.fault().is_some())
        || is_set(&["mcp", "allowed"])
        || is_set(&["skills", "enabled"]);
    let items = if bears_on_all {
        account.items.clone()
    } else {
        account.items.bearing_on(&project.items, names, |_| false)
    };
    Account { files: account.files.clone(), items, misplaced: Vec::new() }
}

pub(super) fn decide(account: &Account, project: Option<&Project>, machine: &Machine) -> Rows {
    let files = &*account.files;
    let of_project = project.map_or(&[][..], |project| &project.settings);
    let trust = project.map_or(Ok(()), |project| trust::check(files, project, machine));
    let settings = files.settings.around(if trust.is_ok() { of_project } else { &[] });

    let (mut rows, mut earlier_were_read) = (Rows::default(), Ok(()));
    for extension in &account.items.plugins {
        let check = extensions::check(extension, files, &settings, project);
        let mut brought =
            extension.rows(&check, |it| Row::server(it, &servers::DIALECT), skills::row);
        brought.apply_to_servers(&earlier_were_read);
        rows.append(brought);
        earlier_were_read = earlier_were_read.and(extension.check_weaker_server(&check));
    }
    rows.servers =
        servers::decide(account, project, rows.servers, &earlier_were_read, &settings, &trust);
    rows.skills = skills::decide(account, project, rows.skills, &settings, &trust);

    // A project's broken file stops it whether or not the project is trusted.
    rows.apply(&files.settings.around(of_project).check_start(Client::Gemini));
    if let Some(fault) = files.trust_file.fault().or(files.extension_clash.as_deref()) {
        rows.apply(&Err(verdicts::cannot_start(Client::Gemini, fault)));
    }
    rows.apply(&files.trust_file.was_read().map_err(Verdict::from));
    rows.warn(&trust::warnings(files));

    let misplaced = account.misplaced.iter().chain(project.iter().flat_map(|it| &it.misplaced));
    rows.servers.extend(misplaced.map(|it| it.row(&servers::DIALECT)));
    rows
}
