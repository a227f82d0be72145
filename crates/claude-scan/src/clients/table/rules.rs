//! The few states that follow from a row of the table. All others are `unknown`.

use claude_model::{Code, Note, Scope, Sentence, say};
use foldhash::HashSet;

use super::facts::{Account, AccountFiles, Project};
use super::paths::Known;
use crate::decide::schema::{self, Type};
use crate::decide::{Check, Dialect, NamedSkill, Row, Rows, Server, skill_rules, verdicts};
use crate::facts::{Entry, File, Skill};
use crate::format::Node;

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    let items = account.items.bearing_on(&project.items, [], |_| false);
    Account { files: account.files.clone(), items, misplaced: Vec::new() }
}

pub(super) fn decide(account: &Account, project: Option<&Project>) -> Rows {
    let (files, paths) = (&*account.files, account.files.paths);
    let items = || project.map(|project| &project.items).into_iter().chain([&account.items]);
    let mut rows = Rows::default();
    rows.servers.extend(items().flat_map(|it| &it.servers).map(|entry| server(files, entry)));
    rows.skills.extend(items().flat_map(|it| it.skills.iter().rev()).map(|it| skill(files, it)));
    skill_rules::keep_one_per_file(&mut rows.skills);

    let unknown = |what| Err(verdicts::not_established(paths.client, what));
    let knows_servers = paths.known != Known::Nothing;
    let knows_skills = paths.known == Known::ServersAndSkills;
    doubt(&mut rows.servers, |row| row.scope(), knows_servers, &unknown("server"));
    doubt(&mut rows.skills, |row| row.scope(), knows_skills, &unknown("skill"));
    if paths.known == Known::ServersButForDatabase {
        let message = say!(
            "{} keeps each server's switch in a database that heads does not open. A server shown as active may be switched off there.",
            paths.client.title()
        );
        for row in rows.servers.iter_mut().filter(|row| row.check().is_ok()) {
            row.warnings.push(Note::new(Code::SwitchNotRead, message.clone()));
        }
    }
    let misplaced = account.misplaced.iter().chain(project.iter().flat_map(|it| &it.misplaced));
    rows.servers.extend(misplaced.map(|it| it.row(&paths.dialect)));
    rows
}

/// A project's item needs a trust or an approval that is kept in a database. With that, it may
/// replace the user's of its name. `rows` start with the project's.
fn doubt<T>(rows: &mut [Row<T>], scope: fn(&Row<T>) -> Scope, knows_users: bool, unknown: &Check) {
    let mut in_project = HashSet::default();
    for row in rows.iter_mut().filter(|row| row.may_load()) {
        if scope(row) == Scope::Project {
            in_project.insert(row.listed_as.to_lowercase());
        }
        if !knows_users || in_project.contains(&row.listed_as.to_lowercase()) {
            row.apply(unknown.clone());
        }
    }
}

fn server(files: &AccountFiles, entry: &Entry) -> Row<Server> {
    let dialect = &files.paths.dialect;
    let mut row = Row::server(entry, dialect);
    if let Some((key, off)) = files.paths.entry_switch {
        row.apply(verdicts::check_switch(entry, key, off));
    }
    row.apply(schema::check_entry(entry, |entry| validate(entry, dialect)));
    if row.scope() == Scope::User {
        row.apply(check_main_switch(files, Some(&entry.file)));
    }
    row
}

fn skill(files: &AccountFiles, found: &Skill) -> Row<NamedSkill> {
    if files.paths.known == Known::ServersAndSkills {
        let lacks = skill_rules::lacks_for_specification;
        let mut row = skill_rules::row(found, found.file.parsed_block(), lacks);
        row.apply(check_main_switch(files, None));
        return row;
    }
    let mut row = Row::skill(found);
    if let Some(name) = found.file.frontmatter.name() {
        row.rename(name);
    }
    row
}

/// An editor can be installed twice, so for a server only the settings `beside` its file count.
fn check_main_switch(files: &AccountFiles, beside: Option<&File>) -> Check {
    let Some((key, off)) = files.paths.main_switch else { return Ok(()) };
    for layer in &files.layers {
        let Some(folder) = layer.location.as_str().strip_suffix("settings.json") else { continue };
        if beside.is_none_or(|file| file.location.as_str().starts_with(folder))
            && layer.loaded.at(&[key])?.and_then(Node::printed).is_some_and(|value| value == off)
        {
            let reason = say!("`{}` is {} in {}, which switches it off.", key, off, layer.location);
            let fix = say!("Remove `{}` from {}.", key, layer.location);
            return Err(verdicts::switched_off(reason, fix));
        }
    }
    Ok(())
}

/// Only what no client could start is called invalid: their schemas were not tried.
fn validate(entry: &Node, dialect: &Dialect) -> Result<(), Sentence> {
    let is_given = |value: &Node| {
        value.text().is_some_and(|text| !text.is_empty())
            || !value.items().is_empty()
            || value.get("path").is_some()
    };
    let says_what_to_run =
        entry.get("command").is_some_and(is_given) || dialect.address(entry).is_some_and(is_given);
    // An extension's server in Zed has only `settings`.
    let is_extension =
        entry.get("settings").is_some() || entry.text_of("source") == Some("extension");
    schema::require(says_what_to_run || is_extension, "it has neither a command nor an address")?;
    schema::check(entry, &[("args", Type::List)])
}
