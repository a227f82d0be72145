use claude_model::{Checkup, Client, Connection, HealthCode, Level, ProbedServer};
use claude_scan::Survey;
use foldhash::HashMap;

use super::SCHEMA_VERSION;
use crate::Owner;
use crate::problems::{Group, Problem};

named! {
    /// Everything that heads can check, in one list.
    pub struct Health {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if any row is `warn` or `fail`.
        pub ok: bool,
        /// By group, in the order `files`, `entries`, `secrets`, `accounts`, `tools`. In each, the
        /// problems of `folder` come first, and then the worst.
        pub rows: Vec<HealthRow>,
        /// The folder that was asked about, or else the working folder.
        pub folder: Option<String>,
        /// False if a file was skipped or none was read, so that `ok` says less than it seems to.
        pub complete: bool,
    }

    /// One problem, or one thing that was checked and has none.
    pub struct HealthRow {
        /// `files`, `entries`, `secrets`, `accounts`, or after a probe `tools`.
        pub group: String,
        /// What was checked, such as a path, `account work` or `account work mcp db`.
        pub name: String,
        /// How much it matters.
        #[schemars(with = "String")]
        pub level: Level,
        /// What was found; may be reworded.
        pub message: String,
        /// What to do.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fix: Option<String>,
        /// `name` for people, such as `server db in Claude Code`; may be reworded.
        pub title: String,
        /// Stable, for programs. It is `checked` for a row that is no problem.
        pub code: String,
        /// The client, if only one has the problem.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub client: Option<Client>,
        /// The account, if only one has the problem.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub account: Option<String>,
        /// The file or folder that it is in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub file: Option<String>,
        /// The line in that file, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub line: Option<usize>,
        /// The part of `fix` that can be pasted into a shell.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub command: Option<String>,
        /// The same number for the rows of this document that have one cause.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cause: Option<usize>,
        /// Whether it is in the own files of `folder`.
        pub here: bool,
    }
}

impl Health {
    pub(crate) fn new(
        _: &Owner,
        survey: &Survey,
        checkups: &[Checkup],
        problems: &[Problem],
    ) -> Self {
        let inventory = &survey.inventory;
        let complete = inventory.is_complete();
        let of_group = |group: Group, message| {
            // A tick is for what is known to be all right.
            let is_fine =
                complete && !problems.iter().any(|it| it.group == group && it.level.is_problem());
            let level = if is_fine { Level::Ok } else { Level::Info };
            checked(group, group.as_str().into(), level, message)
        };
        let listed = survey.here.iter().filter(|item| item.is_listed && !item.key.kind.is_other());
        let all: HashMap<_, _> = listed.chain(&inventory.items).map(|it| (&it.key, it)).collect();
        let active = all.values().filter(|item| item.verdict.is_active()).count();
        let mut rows = vec![
            of_group(Group::Files, format!("{} read", inventory.files_read)),
            of_group(Group::Entries, format!("{active} of {} active", all.len())),
        ];
        if inventory.findings.is_empty() {
            let message = "none in plain text in the files that were read";
            rows.push(match inventory.may_have_scripts() {
                false => of_group(Group::Secrets, message.into()),
                true => {
                    let message = format!(
                        "{message}. `heads secrets` also searches scripts and bundled files."
                    );
                    checked(Group::Secrets, Group::Secrets.as_str().into(), Level::Info, message)
                }
            });
        }
        rows.extend(problems.iter().map(|problem| (problem.group, HealthRow::new(problem))));
        for row in checkups.iter().flat_map(|it| checked_of_account(it, problems)) {
            if problems.iter().all(|problem| problem.subject.name != row.1.name) {
                rows.push(row);
            }
        }
        rows.sort_by_key(|(group, _)| *group);
        Self {
            schema_version: SCHEMA_VERSION,
            ok: !problems.iter().any(|problem| problem.level.is_problem()),
            rows: rows.into_iter().map(|(_, row)| row).collect(),
            folder: survey.folder.clone().map(String::from),
            complete,
        }
    }
}

impl HealthRow {
    pub(crate) fn new(problem: &Problem) -> Self {
        let Problem { subject, at, fix, .. } = problem;
        Self {
            group: problem.group.as_str().into(),
            name: subject.name.clone(),
            level: problem.level,
            message: problem.message.to_string(),
            fix: fix.as_ref().map(ToString::to_string),
            title: subject.title.clone(),
            code: problem.code.as_str().into(),
            client: subject.only_client(),
            account: subject.only_account().map(ToString::to_string),
            file: at.as_ref().map(|at| at.file.to_string()),
            line: at.as_ref().and_then(|at| at.line),
            command: fix.as_ref().and_then(|fix| fix.command()).map(String::from),
            cause: Some(problem.cause),
            here: problem.is_here,
        }
    }
}

/// A row that says what was checked.
fn checked(group: Group, name: String, level: Level, message: String) -> (Group, HealthRow) {
    let row = HealthRow {
        group: group.as_str().into(),
        title: name.clone(),
        name,
        level,
        message,
        fix: None,
        code: HealthCode::Checked.as_str().into(),
        client: None,
        account: None,
        file: None,
        line: None,
        command: None,
        cause: None,
        here: false,
    };
    (group, row)
}

/// The account, and each server that its CLI tried.
fn checked_of_account(
    Checkup { account, probe, .. }: &Checkup,
    problems: &[Problem],
) -> Vec<(Group, HealthRow)> {
    let (name, client) = (format!("account {}", account.name), account.runner.client());
    let server = |server: &ProbedServer| {
        let level = if server.state == Connection::Connected { Level::Ok } else { Level::Info };
        let message = match (server.state, &server.detail, server.tools) {
            (state, Some(detail), _) => format!("{state}: {}", detail.sentence()),
            (state, _, Some(1)) => format!("{state}, 1 tool"),
            (state, _, Some(tools)) => format!("{state}, {tools} tools"),
            (state, ..) => state.to_string(),
        };
        checked(Group::Tools, format!("{name} mcp {}", server.name), level, message)
    };
    let message = format!("{}, in {}", client.title(), account.dir);
    // The problems of its files and entries are rows of their own, and `accounts` shows them too.
    let has_problem =
        problems.iter().any(|it| it.level.is_problem() && it.is_of_account(&account.name));
    let level = if has_problem { Level::Info } else { Level::Ok };
    let mut rows = vec![checked(Group::Accounts, name.clone(), level, message)];
    rows.extend(probe.iter().flat_map(|probe| &probe.servers).map(server));
    for (_, row) in &mut rows {
        (row.client, row.account) = (Some(client), Some(account.name.to_string()));
    }
    rows
}
