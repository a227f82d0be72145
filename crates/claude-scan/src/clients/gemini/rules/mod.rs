//! Gemini CLI's rules: pure functions of the facts.

mod extensions;
mod servers;
mod skills;
mod trust;

use claude_model::{Client, Verdict};

pub(super) use trust::validate_trust_file;

use super::facts::{Account, Project};
use crate::decide::{Layers, Row, Rows, is_objection, verdicts};
use crate::machine::Machine;

pub(super) fn narrow(account: &Account, project: &Project, machine: &Machine) -> Account {
    let layers = Layers::new(&project.settings);
    let mut named = layers.joined(&["mcp", "excluded"]).0;
    named.extend(layers.joined(&["skills", "disabled"]).0);
    let mut names: Vec<_> = named.into_iter().filter_map(|(name, _)| name.text()).collect();
    let is_set = |path: &[&str]| matches!(layers.strongest(path), Ok(Some(_)));
    // In a folder that is not trusted, the user's own servers do not start either. The home is
    // judged whether or not anybody works in it, so its trust is not worth a note on every server.
    let is_untrusted = project.path != machine.home
        && is_objection(&trust::check(&account.files, project, machine));
    if is_untrusted {
        names.extend(account.items.servers.iter().map(|entry| &*entry.name));
    }
    for extension in &account.items.plugins {
        if (is_untrusted && !extension.servers.is_empty())
            || is_set(&["security"])
            || is_objection(&extensions::check_switch(extension, &account.files, project))
        {
            names.push(&extension.id);
        }
    }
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
    let of_settings = files.settings.around(of_project).check_start(Client::Gemini);
    let fault = files.trust_file.fault().or(files.extension_clash.as_deref());
    for start in
        [of_settings, fault.map_or(Ok(()), |it| Err(verdicts::cannot_start(Client::Gemini, it)))]
    {
        // Trusting the folder would not help while Gemini CLI does not start.
        for row in rows.servers.iter_mut().filter(|row| row.may_load_if_approved()) {
            row.overrule(start.clone());
        }
        rows.apply(&start);
    }
    rows.apply(&files.trust_file.was_read().map_err(Verdict::from));
    rows.warn(&trust::warnings(files));

    let misplaced = account.misplaced.iter().chain(project.iter().flat_map(|it| &it.misplaced));
    rows.servers.extend(misplaced.map(|it| it.row(&servers::DIALECT)));
    rows
}
