//! Lines the servers up, strongest first, and runs the rules over them.

use claude_model::{Code, Note, Scope, State, Verdict, say};

use super::variables::Variables;
use super::{approval, entry, misplaced, policy};
use crate::clients::claude_code::settings::Settings;
use crate::decide::shadowing::{first_wins, same_server_name};
use crate::decide::{Row, Server};
use crate::facts::Entry;
use crate::machine::Machine;

pub(super) fn decide(
    settings: &Settings<'_>,
    of_account: &[Entry],
    of_plugins: Vec<Row<Server>>,
    machine: &Machine,
) -> Vec<Row<Server>> {
    let managed = of_account.partition_point(|it| it.provenance.source.scope == Scope::Managed);
    let (managed, user) = of_account.split_at(managed);
    let of_project = settings.project.map_or(&[][..], |project| &project.items.servers);
    let written = managed.iter().chain(of_project).chain(user);
    let mut rows: Vec<_> = written.map(|it| entry::row(it, settings.account)).collect();
    rows.extend(of_plugins);
    if rows.is_empty() {
        return rows;
    }

    let variables = Variables::new(machine, settings);
    for row in &mut rows {
        row.apply(policy::check_scope(settings, row.scope()));
    }
    approval::apply(&mut rows, settings);
    shadow_by_name(&mut rows);
    policy::apply_lists(&mut rows, settings, &variables);
    approval::switch_off(&mut rows, settings);
    for row in &mut rows {
        row.apply(entry::check_configured(&row.item.entry));
    }
    shadow_by_endpoint(&mut rows, &variables);

    let duplicate_records: Option<Note> = settings.project.and_then(misplaced::duplicate_records);
    let (settings_env, inherited_envs) = (variables.in_settings(), variables.in_each_file());
    for row in &mut rows {
        row.item.inherited_envs = inherited_envs.clone();
        row.item.settings_env = settings_env.clone();
        if row.scope() == Scope::Local {
            row.warnings.extend(duplicate_records.clone());
        }
        row.warnings.extend(entry::warnings(&row.item.entry.node));
        row.warnings.extend(variables.warnings(&row.item.entry.node));
    }
    rows
}

/// The definition with the highest precedence wins, and is not merged with the others. An invalid,
/// unapproved or rejected definition shadows nothing, with one exception: of two unapproved
/// definitions, only the nearer could ever load. [clash-*]
fn shadow_by_name(rows: &mut [Row<Server>]) {
    let lose = |winner: &Row<Server>, other: &Row<Server>| {
        let scope = winner.scope().as_str();
        let reason = say!("The {} server of the same name in {} wins.", scope, winner.file());
        same_server_name(reason, &winner.item.entry, &other.item.entry)
    };
    first_wins(
        rows,
        |row| row.may_load().then(|| row.listed_as.clone()),
        |winner, other| Some(lose(winner, other)),
    );
    first_wins(
        rows,
        |row| row.may_load_if_approved().then(|| row.listed_as.clone()),
        |winner, other| (!other.may_load()).then(|| lose(winner, other)),
    );
}

/// Claude Code drops a plugin's server if an earlier server has the same command or URL. If the
/// earlier server is also a plugin's, their variables must match too. [dedupe-*]
fn shadow_by_endpoint(rows: &mut [Row<Server>], variables: &Variables<'_>) {
    let is_plugins = |row: &Row<Server>| row.scope() == Scope::Plugin;
    if !rows.iter().any(is_plugins) {
        return;
    }
    let lose = |winner: &Row<Server>| {
        let reason = say!(
            "{} in {} has the same command or URL, so Claude Code drops this one.",
            winner.label(),
            winner.file()
        );
        let fix = say!(
            "Use {}, or remove it from {} to get the plugin's.",
            winner.label(),
            winner.file()
        );
        Verdict::new(State::Shadowed, Code::SameEndpoint, reason).fix(fix)
    };
    let endpoint = |row: &Row<Server>| {
        variables.endpoint(&row.item.entry.node, &row.item.variables).comparable()
    };
    first_wins(
        rows,
        |row| row.may_load().then(|| endpoint(row)),
        |winner, other| (!is_plugins(winner) && is_plugins(other)).then(|| lose(winner)),
    );
    first_wins(
        rows,
        |row| {
            let takes_part = row.may_load() && is_plugins(row);
            takes_part.then(|| (endpoint(row), variables.environment(&row.item)))
        },
        |winner, _| Some(lose(winner)),
    );
}
