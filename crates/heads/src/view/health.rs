use std::collections::{BTreeMap, BTreeSet};

use claude_model::{
    Checkup, Code, Connection, Details, Finding, Inventory, Item, Level, ProbedServer, Provenance,
    Skipped, State, Via,
};

use super::{SCHEMA_VERSION, Spot};
use crate::Owner;

named! {
    /// Everything that heads can check, in one list.
    pub struct Health {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if any row is `warn` or `fail`.
        pub ok: bool,
        /// By group, in the order `files`, `entries`, `secrets`, `accounts`, `tools`.
        pub rows: Vec<HealthRow>,
    }

    /// One thing that was checked.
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
    }
}

impl Health {
    pub(crate) fn new(_: &Owner, inventory: &Inventory, checkups: &[Checkup]) -> Self {
        let groups = [
            ("files", files(inventory)),
            ("entries", entries(&inventory.items)),
            ("secrets", secrets(inventory)),
            ("accounts", checkups.iter().flat_map(account).collect()),
            ("tools", checkups.iter().flat_map(tools).collect()),
        ];
        let rows = groups.into_iter().flat_map(|(group, rows)| {
            rows.into_iter().map(move |row| HealthRow { group: group.into(), ..row })
        });
        // A project's file is read once for each account, and is still one file to fix.
        let (mut rows, mut seen): (Vec<_>, _) = (rows.collect(), BTreeSet::new());
        rows.retain(|row| seen.insert((row.name.clone(), row.message.clone(), row.fix.clone())));
        let ok = !rows.iter().any(|row| row.level.is_problem());
        Self { schema_version: SCHEMA_VERSION, ok, rows }
    }
}

impl HealthRow {
    fn new(name: impl ToString, level: Level, message: impl ToString) -> Self {
        let (name, message) = (name.to_string(), message.to_string());
        Self { group: String::new(), title: name.clone(), name, level, message, fix: None }
    }

    fn fix(self, fix: Option<impl ToString>) -> Self {
        Self { fix: fix.map(|fix| fix.to_string()), ..self }
    }
}

fn files(inventory: &Inventory) -> Vec<HealthRow> {
    let row = |it: &Skipped| {
        let at = it.position.map(|at| format!("line {}, column {}: ", at.line, at.column));
        let level = if it.code.is_fault() { Level::Fail } else { Level::Info };
        HealthRow::new(&it.path, level, format!("{}{}", at.unwrap_or_default(), it.reason))
    };
    let read = HealthRow::new("files", Level::Ok, format!("{} read", inventory.files_read));
    let leads = inventory.leads.iter().map(|lead| HealthRow::new("files", Level::Warn, lead));
    std::iter::once(read).chain(inventory.skipped.iter().map(row)).chain(leads).collect()
}

fn entries(items: &[Item]) -> Vec<HealthRow> {
    let active = items.iter().filter(|item| item.verdict.is_active()).count();
    let mut rows: Vec<_> = items.iter().flat_map(entry).collect();
    let mut of_clients = BTreeMap::new();
    for item in items {
        let warning = item.warnings.iter().find(|it| it.code == Code::SwitchNotRead);
        of_clients.extend(warning.map(|it| (item.key.provenance.source.client, &it.message)));
    }
    for (client, message) in of_clients {
        rows.push(HealthRow::new(client.title(), Level::Info, message));
    }
    rows.extend(dropped_descriptions(items));
    rows.sort_by_key(|row| std::cmp::Reverse(row.level));
    rows.insert(
        0,
        HealthRow::new("entries", Level::Ok, format!("{active} of {} active", items.len())),
    );
    rows
}

/// One row for all the skills that do not fit a client's budget.
pub(super) fn dropped_descriptions(items: &[Item]) -> Option<HealthRow> {
    let mut counts = BTreeMap::<_, usize>::new();
    for item in items {
        if item.warnings.iter().any(|warning| warning.code == Code::DescriptionDropped) {
            *counts.entry(item.key.provenance.source.client).or_default() += 1;
        }
    }
    let counts: Vec<_> =
        counts.iter().map(|(it, count)| format!("{count} in {}", it.title())).collect();
    let message = format!(
        "skills over the budget, whose descriptions the model does not see: {}",
        counts.join(", ")
    );
    let row = HealthRow::new("skill budget", Level::Warn, message);
    (!counts.is_empty())
        .then(|| row.fix(Some("Run `heads context` in your project, for what to change.")))
}

/// A mistake is `warn`. What somebody chose, or has yet to choose, is `info`.
pub(super) fn entry(item: &Item) -> Vec<HealthRow> {
    let Item { key, listed_as, verdict, warnings, .. } = item;
    let kind = noun(item);
    let name = format!("{kind} {listed_as} ({})", id_prefix(&key.provenance));
    let level = |is_mistake| if is_mistake { Level::Warn } else { Level::Info };
    let does_not_load = !matches!(verdict.state, State::OnDemand | State::Unknown);
    let reason = verdict.reason.iter().filter(|_| does_not_load).map(|reason| {
        let is_mistake = matches!(verdict.state, State::Invalid | State::Ignored)
            || matches!(reason.code, Code::ClientCannotStart | Code::DependencyMissing);
        let message = format!("{}: {}", verdict.state, reason.message);
        HealthRow::new(&name, level(is_mistake), message).fix(verdict.fix.as_ref())
    });
    let is_on = !matches!(verdict.state, State::Disabled | State::Rejected | State::Shadowed);
    // These have one row for many items.
    let is_shared = |code| matches!(code, Code::SwitchNotRead | Code::DescriptionDropped);
    let warnings = warnings.iter().filter(|it| !is_shared(it.code)).map(|warning| {
        let fix = item.correction().filter(|_| is_on && warning.code.may_stop_server());
        HealthRow::new(&name, level(is_on && warning.code.needs_attention()), &warning.message)
            .fix(fix)
    });
    let mut title = format!("{kind} {} in {}", item.name, key.provenance.source.client.title());
    if let Some(account) = key.provenance.account.as_ref().filter(|account| !account.own) {
        title += &format!(" ({})", account.name);
    }
    if let Some(within) = &key.provenance.within {
        title += &format!(", from {}", within.as_str());
    }
    reason.chain(warnings).map(|row| HealthRow { title: title.clone(), ..row }).collect()
}

pub(super) fn noun(item: &Item) -> &'static str {
    match &item.details {
        Details::Skill(skill) => skill.kind.as_str(),
        _ => item.key.kind.as_str(),
    }
}

/// `code-user`, `work/code-user` or `code-project:~/app`, as in an id.
fn id_prefix(provenance: &Provenance) -> String {
    let account = provenance.account.as_ref().filter(|account| !account.own);
    let account = account.map(|account| format!("{}/", account.name)).unwrap_or_default();
    let within = provenance.within.as_ref().map(|within| format!(":{}", within.as_str()));
    format!("{account}{}{}", provenance.source, within.unwrap_or_default())
}

fn secrets(inventory: &Inventory) -> Vec<HealthRow> {
    let row = |it: &Finding| {
        let (level, exposed) = match (it.git_tracked, it.readable_by_others) {
            (Some(true), _) => (Level::Fail, "; git tracks the file"),
            (_, true) => (Level::Warn, "; other users can read the file"),
            _ => (Level::Warn, ""),
        };
        let message = format!("{} seems to be a plain-text secret{exposed}", Spot::new(&it.place));
        let name = match it.server.as_str() {
            "" => format!("{}:{}", it.file, it.line),
            server => format!("server {server} ({})", it.file),
        };
        HealthRow::new(name, level, message).fix(Some(&it.fix))
    };
    let found: Vec<_> = inventory.findings.iter().map(row).collect();
    let none =
        HealthRow::new("secrets", Level::Ok, "none in plain text in the files that were read");
    if found.is_empty() { vec![none] } else { found }
}

/// What is about one server is left to [`tools`].
fn account(Checkup { account, attention, probe }: &Checkup) -> Vec<HealthRow> {
    let name = format!("account {}", account.name);
    let own = attention.iter().filter(|attention| attention.server.is_none());
    let mut rows: Vec<_> = own
        .map(|it| HealthRow::new(&name, it.code.level(), &it.message).fix(it.fix.as_ref()))
        .collect();
    if probe.as_ref().is_some_and(|probe| probe.via == Some(Via::List) && probe.error.is_none()) {
        let message = format!("this {} gives only its listing, which says less", account.runner);
        rows.push(HealthRow::new(&name, Level::Info, message));
    }
    if rows.is_empty() {
        rows.push(HealthRow::new(
            name,
            Level::Ok,
            format!("{}, in {}", account.runner.client().title(), account.dir),
        ));
    }
    rows
}

fn tools(Checkup { account, attention, probe }: &Checkup) -> Vec<HealthRow> {
    let row = |server: &ProbedServer| {
        let attention = attention.iter().find(|it| it.server.as_ref() == Some(&server.name));
        let calm = if server.state == Connection::Connected { Level::Ok } else { Level::Info };
        let message = match (server.state, &server.detail, server.tools) {
            (Connection::NeedsAuth, ..) => "needs a sign-in".into(),
            (state, Some(detail), _) => format!("{state}: {}", detail.sentence()),
            (state, _, Some(1)) => format!("{state}, 1 tool"),
            (state, _, Some(tools)) => format!("{state}, {tools} tools"),
            (state, ..) => state.to_string(),
        };
        let name = format!("account {} mcp {}", account.name, server.name);
        HealthRow::new(name, attention.map_or(calm, |it| it.code.level()), message)
            .fix(attention.and_then(|it| it.fix.as_ref()))
    };
    probe.iter().flat_map(|probe| &probe.servers).map(row).collect()
}
