use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use claude_model::{
    Checkup, Client, Code, Details, Inventory, Item, ItemKind, Level, Location, Quoted, Sentence,
    State, Within, say,
};

use super::rows::{Rows, account_of};
use super::{Grid, GridColumn, SCHEMA_VERSION, Skipped, Summary, health};
use crate::Owner;

named! {
    /// An overview of the computer, and of one folder. No server was started for it.
    pub struct Overview {
        /// The version of this document's format.
        pub schema_version: u32,
        /// How much there is, in any state.
        pub totals: Totals,
        /// Who has which server.
        pub grid: Grid,
        /// What needs attention, apart from `skipped`. The worst come first, then those in `folder`.
        pub attention: Vec<Problem>,
        /// The folder that `here` describes.
        pub folder: String,
        /// What each client that is started in `folder` gets, if anything.
        pub here: Vec<Loaded>,
        /// What was left alone.
        pub skipped: Vec<Skipped>,
        /// Hints on what to do next.
        pub next: Vec<String>,
    }

    /// The rows of the listing, counted.
    pub struct Totals {
        /// The number of servers.
        pub servers: usize,
        /// The number of skills. A file counts once, however many clients and accounts see it.
        pub skills: usize,
        /// The number of plugins.
        pub plugins: usize,
        /// The number of hooks.
        pub hooks: usize,
        /// The number of subagents.
        pub agents: usize,
        /// The number of claude.ai connectors, which files cannot describe.
        pub connectors: usize,
        /// The number of known projects whose folder exists.
        pub projects: usize,
        /// The number of places in which a plain-text secret seems to sit.
        pub secrets: usize,
        /// The number of files that were read.
        pub files_read: usize,
    }

    /// One thing to correct. A fault that several clients or accounts share is one problem.
    pub struct Problem {
        /// `warn` or `fail`.
        #[schemars(with = "String")]
        pub level: Level,
        /// What it is about, such as `server db`, `account work` or `secrets`.
        pub name: String,
        /// What is wrong; may be reworded.
        pub message: String,
        /// The command that says more, and how to fix it.
        pub command: String,
    }

    /// What one client gets in a folder.
    pub struct Loaded {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account that it would use, for a client that has accounts.
        pub account: Option<String>,
        /// Whether it has files outside projects.
        pub in_use: bool,
        /// The number of active servers.
        pub servers: usize,
        /// The number of active skills.
        pub skills: usize,
        /// The number of active plugins.
        pub plugins: usize,
        /// The number of active hooks.
        pub hooks: usize,
        /// The number of active subagents.
        pub agents: usize,
        /// The number of rows that wait for approval or trust.
        pub pending: usize,
        /// The number of rows of which the files do not show whether they load.
        pub unknown: usize,
    }
}

/// The folder that was asked about, and what a client meets there.
pub(crate) struct Here {
    pub(crate) folder: Location,
    /// False for the working folder, which a suggested command need not name.
    pub(crate) is_named: bool,
    pub(crate) items: Vec<Item>,
}

impl Here {
    /// `command`, for this folder.
    fn command(&self, command: Sentence) -> Sentence {
        if self.is_named { say!("{} --in {}", command, Quoted(&self.folder)) } else { command }
    }
}

impl Overview {
    pub(crate) fn new(_: &Owner, inventory: Inventory, here: Here, checkups: &[Checkup]) -> Self {
        let summary = Summary::new(&inventory);
        let totals = Totals {
            servers: summary.servers.total(),
            skills: summary.distinct_skills,
            plugins: summary.plugins,
            hooks: inventory.of_kind(ItemKind::Hook).count(),
            agents: inventory.of_kind(ItemKind::Agent).count(),
            connectors: summary.connectors,
            projects: inventory.projects.len(),
            secrets: summary.secrets,
            files_read: inventory.files_read,
        };
        let mut attention = secrets(&inventory, totals.secrets, &here);
        attention.extend(accounts(checkups));
        attention.extend(
            inventory
                .leads
                .iter()
                .map(|lead| Problem::new(Level::Warn, "files", lead, say!("heads health"))),
        );
        attention.extend(skill_budget(&here));
        attention.extend(entries(&inventory, &here));
        attention.sort_by_key(|problem| Reverse(problem.level));

        let (columns, skipped) = (GridColumn::all(&inventory), Skipped::all(&inventory.skipped));
        let next = hints(&inventory, &here, !attention.is_empty());
        let (here, folder) = (loaded(&here.items, &inventory), here.folder.into());
        let servers = inventory.items.into_iter().filter(|it| it.key.kind == ItemKind::Server);
        let grid = Grid::new(columns, &Rows::new(servers.collect()).servers);
        Self {
            schema_version: SCHEMA_VERSION,
            totals,
            grid,
            attention,
            folder,
            here,
            skipped,
            next,
        }
    }
}

impl Problem {
    fn new(level: Level, name: impl ToString, message: impl ToString, command: Sentence) -> Self {
        let (name, message) = (name.to_string(), message.to_string());
        Self { level, name, message, command: command.as_str().into() }
    }
}

/// One problem for all findings, and one for a folder that is no known project and so has none.
fn secrets(inventory: &Inventory, count: usize, here: &Here) -> Vec<Problem> {
    let mut problems = Vec::new();
    let files: BTreeSet<_> = inventory.findings.iter().map(|it| &it.file).collect();
    let tracked = inventory.findings.iter().filter(|it| it.git_tracked == Some(true));
    let tracked = tracked.map(|it| &it.file).collect::<BTreeSet<_>>().len();
    if count > 0 {
        let seem = if count == 1 { "seems" } else { "seem" };
        let place = match files.first() {
            Some(file) if files.len() == 1 => file.to_string(),
            _ => format!("{} files", files.len()),
        };
        let (level, git) = match (tracked, files.len()) {
            (0, _) => (Level::Warn, String::new()),
            (_, 1) => (Level::Fail, ", which git tracks".into()),
            _ => (Level::Fail, format!(", of which git tracks {tracked}")),
        };
        let message = format!("{count} {seem} to be in plain text, in {place}{git}.");
        problems.push(Problem::new(level, "secrets", message, say!("heads secrets")));
    }
    let accepted: BTreeSet<_> = inventory.accepted.iter().map(|it| &it.file).collect();
    let is_new = |item: &&Item| {
        let has_secret = match &item.details {
            Details::Server(server) => !server.secrets.is_empty(),
            Details::Hook(hook) => !hook.secrets.is_empty(),
            _ => false,
        };
        has_secret && !files.contains(&item.key.file) && !accepted.contains(&item.key.file)
    };
    if let Some(item) = here.items.iter().find(is_new) {
        let message = format!("{} seems to hold one in plain text.", item.key.file);
        let command = say!("heads secrets --in {}", Quoted(&here.folder));
        problems.push(Problem::new(Level::Warn, "secrets", message, command));
    }
    problems
}

fn accounts(checkups: &[Checkup]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Checkup { account, attention, .. } in checkups {
        for it in attention.iter().filter(|it| it.code.level().is_problem()) {
            let command = say!("heads accounts show {}", Quoted(&account.name));
            let name = format!("account {}", account.name);
            problems.push(Problem::new(it.code.level(), name, &it.message, command));
        }
    }
    problems
}

fn skill_budget(here: &Here) -> Option<Problem> {
    let message = health::dropped_descriptions(&here.items)?.message;
    let command = here.command(say!("heads context"));
    Some(Problem::new(Level::Warn, "skill budget", message, command))
}

/// What `health` warns of, and what waits for approval in this folder.
fn entries(inventory: &Inventory, here: &Here) -> Vec<Problem> {
    let (mut problems, mut seen) = (Vec::new(), BTreeSet::new());
    let items =
        here.items.iter().map(|it| (it, true)).chain(inventory.items.iter().map(|it| (it, false)));
    for (item, is_here) in items {
        let waits = is_here && item.verdict.state == State::Pending;
        let Some(row) = health::entry(item).into_iter().find(|it| waits || it.level.is_problem())
        else {
            continue;
        };
        let within = &item.key.provenance.within;
        if !seen.insert((item.key.kind, &item.name, within, row.message.clone())) {
            continue;
        }
        let mut command = say!("heads why {}", Quoted(&item.name));
        if is_here {
            command = here.command(command);
        } else if let Some(Within::Project(project)) = within
            && inventory.projects.contains(project)
        {
            command = say!("{} --in {}", command, Quoted(project));
        }
        if let Some(account) = item.key.provenance.account.as_ref().filter(|it| !it.own) {
            command = say!("{} --account {}", command, Quoted(&account.name));
        }
        let name = format!("{} {}", health::noun(item), item.name);
        // The reason says the state in its own words.
        let state = format!("{}: ", item.verdict.state);
        let message = row.message.strip_prefix(&state).unwrap_or(&row.message);
        problems.push(Problem::new(Level::Warn, name, message, command));
    }
    problems
}

fn loaded(here: &[Item], inventory: &Inventory) -> Vec<Loaded> {
    let mut clients = BTreeMap::<_, Vec<&Item>>::new();
    for item in here {
        let provenance = &item.key.provenance;
        clients.entry((provenance.source.client, account_of(provenance))).or_default().push(item);
    }
    let mut all = Vec::new();
    for ((client, account), items) in clients {
        let in_state = |state| items.iter().filter(move |it| known_state(it) == state);
        let active = |kind| in_state(State::Active).filter(|it| it.key.kind == kind).count();
        all.push(Loaded {
            client,
            account,
            in_use: inventory.clients.iter().any(|it| it.client == client),
            servers: active(ItemKind::Server),
            skills: active(ItemKind::Skill),
            plugins: active(ItemKind::Plugin),
            hooks: active(ItemKind::Hook),
            agents: active(ItemKind::Agent),
            pending: in_state(State::Pending).count(),
            unknown: in_state(State::Unknown).count(),
        });
    }
    all
}

/// A server whose switch is kept where heads does not look is not known to load.
fn known_state(item: &Item) -> State {
    let is_unread = item.warnings.iter().any(|it| it.code == Code::SwitchNotRead);
    if is_unread { State::Unknown } else { item.verdict.state }
}

fn hints(inventory: &Inventory, here: &Here, has_problems: bool) -> Vec<String> {
    if inventory.items.is_empty() && here.items.is_empty() && inventory.skipped.is_empty() {
        return vec![super::listing::nothing_found(inventory)];
    }
    let mut hints = Vec::new();
    let can_be_checked = |item: &Item| {
        let client = item.key.provenance.source.client;
        item.key.kind == ItemKind::Server
            && item.verdict.is_active()
            && matches!(client, Client::ClaudeCode | Client::ClaudeDesktop | Client::Codex)
    };
    if here.items.iter().any(can_be_checked) {
        let check = here.command(say!("heads check"));
        hints.push(format!("`{check}` starts the servers that load here, to see which connect."));
    }
    if has_problems {
        hints.push("`heads health` has every problem, with its fix.".into());
    }
    hints.push("`heads list` shows everything, and `heads why NAME` explains one name.".into());
    hints
}
