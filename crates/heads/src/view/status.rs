use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use claude_model::{
    Client, Code, FolderKind, Inventory, Item, ItemKind, Level, Location, Quoted, Sentence, State,
    say,
};
use claude_scan::Survey;
use indexmap::IndexMap;

use super::rows::{Rows, account_of};
use super::{Grid, GridColumn, SCHEMA_VERSION, Skipped, Summary};
use crate::Owner;
use crate::problems::{self, Group};

named! {
    /// An overview of the computer, and of one folder. No server was started for it.
    pub struct Overview {
        /// The version of this document's format.
        pub schema_version: u32,
        /// How much there is, in any state.
        pub totals: Totals,
        /// Who has which server.
        pub grid: Grid,
        /// What needs attention, apart from `skipped`. Those in `folder` come first, then the worst.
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
        /// The number of instruction files and other items of the kind `file`, those in `folder`
        /// included. They were not opened, so `secrets` does not count what they hold.
        pub files_not_opened: usize,
    }

    /// One thing to correct. The rows of `health` that have one cause are one problem here, and so
    /// are all the secrets.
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
        /// The code of its first row in `health`.
        pub code: String,
        /// How many other things than `name` have the problem.
        pub more: usize,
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
        /// False if heads has no rules for this client's hooks and subagents. `hooks` and `agents`
        /// then say nothing, and any that it has are among the listing's settings and files.
        pub hooks_known: bool,
    }
}

/// The folder that was asked about.
struct Here<'a> {
    folder: &'a Location,
    /// False for the working folder, which a suggested command need not name.
    is_named: bool,
}

impl Here<'_> {
    /// `command`, for this folder.
    fn command(&self, command: Sentence) -> Sentence {
        if self.is_named { say!("{} --in {}", command, Quoted(self.folder)) } else { command }
    }
}

impl Overview {
    pub(crate) fn new(
        _: &Owner,
        survey: Survey,
        (folder, is_named): (&Location, bool),
        kind: FolderKind,
        problems: &[problems::Problem],
    ) -> Self {
        let Survey { inventory, here: mut items, .. } = survey;
        items.retain(|item| item.is_listed);
        let (summary, here) = (Summary::new(&inventory), Here { folder, is_named });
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
            files_not_opened: files_not_opened(&inventory),
        };
        let attention = attention(problems, &inventory, &here);
        let (columns, skipped) = (GridColumn::all(&inventory), Skipped::all(&inventory.skipped));
        let (mut next, loaded) =
            (hints(&inventory, &items, &here, problems), loaded(&items, &inventory));
        if kind != FolderKind::Project {
            let review = if is_named {
                say!("heads review {}", Quoted(folder))
            } else {
                say!("heads review")
            };
            next.insert(0, format!("`{review}` shows what this {kind} would run and allow."));
        }
        let servers = inventory.items.into_iter().filter(|it| it.key.kind == ItemKind::Server);
        Self {
            schema_version: SCHEMA_VERSION,
            totals,
            grid: Grid::new(columns, &Rows::new(servers.collect()).servers),
            attention,
            folder: folder.to_string(),
            here: loaded,
            skipped,
            next,
        }
    }
}

/// One entry for each cause, and one for all secrets. Skipped files have a list of their own.
fn attention(all: &[problems::Problem], inventory: &Inventory, here: &Here<'_>) -> Vec<Problem> {
    let mut problems: Vec<_> = all.iter().filter(|it| it.level.is_problem()).collect();
    problems.retain(|it| !matches!(it.code, problems::Code::Skipped(_)));
    problems.sort_by_key(|it| (!it.is_here, Reverse(it.level), it.group == Group::Entries));
    let mut causes = IndexMap::<_, Vec<_>>::new();
    for problem in problems {
        // `heads secrets` covers a folder that was named only if that is named again.
        let key = match problem.group {
            Group::Secrets => (None, problem.is_here && here.is_named),
            _ => (Some(problem.cause), false),
        };
        causes.entry(key).or_default().push(problem);
    }
    let entry = |alike: &Vec<&problems::Problem>| {
        let first = *alike.first()?;
        let names: BTreeSet<_> = alike.iter().map(|it| &it.subject.brief).collect();
        let (name, message, more) = match first.group {
            Group::Secrets => ("secrets".into(), summary_of_secrets(alike), 0),
            _ => (first.subject.brief.clone(), first.message.to_string(), names.len() - 1),
        };
        let level = alike.iter().map(|it| it.level).max()?;
        let command = command_for(first, inventory, here).into();
        Some(Problem { level, name, message, command, code: first.code.as_str().into(), more })
    };
    causes.values().filter_map(entry).collect()
}

fn summary_of_secrets(secrets: &[&problems::Problem]) -> String {
    let files_from = |level| {
        let secrets = secrets.iter().filter(|it| it.level >= level);
        secrets.flat_map(|it| &it.at).map(|at| &at.file).collect::<BTreeSet<_>>()
    };
    let (files, tracked) = (files_from(Level::Warn), files_from(Level::Fail).len());
    let place = match files.first() {
        Some(file) if files.len() == 1 => file.to_string(),
        _ => format!("{} files", files.len()),
    };
    let git = match (tracked, files.len()) {
        (0, _) => String::new(),
        (_, 1) => ", which git tracks".into(),
        _ => format!(", of which git tracks {tracked}"),
    };
    let seem = if secrets.len() == 1 { "seems" } else { "seem" };
    format!("{} {seem} to be in plain text, in {place}{git}.", secrets.len())
}

/// The command of heads that says more about a problem.
fn command_for(problem: &problems::Problem, inventory: &Inventory, here: &Here<'_>) -> Sentence {
    let problems::Subject { called, project, items, owners, .. } = &problem.subject;
    let command = match (problem.group, called, owners.first()) {
        (Group::Secrets, ..) if problem.is_here => return here.command(say!("heads secrets")),
        (Group::Secrets, ..) => return say!("heads secrets"),
        (Group::Accounts, _, Some((_, Some(name)))) => {
            return say!("heads accounts show {}", Quoted(name));
        }
        (Group::Entries, Some(name), _) => say!("heads why {}", Quoted(name)),
        (Group::Entries, None, _) => say!("heads context"),
        _ => return say!("heads health"),
    };
    let command = match project {
        Some(project) if problem.is_here || project == here.folder => here.command(command),
        Some(project) if inventory.projects.contains(project) => {
            say!("{} --in {}", command, Quoted(project))
        }
        Some(_) => command,
        None => here.command(command),
    };
    match items.first().and_then(|key| key.provenance.account.as_ref()).filter(|it| !it.own) {
        Some(account) => say!("{} --account {}", command, Quoted(&account.name)),
        None => command,
    }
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
            hooks_known: client.has_rules_for_hooks(),
        });
    }
    all
}

/// A server whose switch is kept where heads does not look is not known to load.
fn known_state(item: &Item) -> State {
    if item.has_warning(Code::SwitchNotRead) { State::Unknown } else { item.verdict.state }
}

fn files_not_opened(inventory: &Inventory) -> usize {
    let files = inventory.others.iter().filter(|item| item.key.kind == ItemKind::File);
    files.map(|item| &item.key.file).collect::<BTreeSet<_>>().len()
}

fn hints(
    inventory: &Inventory,
    items: &[Item],
    here: &Here<'_>,
    problems: &[problems::Problem],
) -> Vec<String> {
    if inventory.items.is_empty()
        && inventory.others.is_empty()
        && items.is_empty()
        && problems.is_empty()
        && inventory.skipped.is_empty()
    {
        return vec![super::listing::nothing_found(inventory)];
    }
    let mut hints = Vec::new();
    let can_be_checked = |item: &Item| {
        let client = item.key.provenance.source.client;
        item.key.kind == ItemKind::Server
            && item.verdict.is_active()
            && matches!(client, Client::ClaudeCode | Client::ClaudeDesktop | Client::Codex)
    };
    if items.iter().any(can_be_checked) {
        let check = here.command(say!("heads check"));
        hints.push(format!("`{check}` starts the servers that load here, to see which connect."));
    }
    let mut problems = problems.iter().filter(|it| it.level.is_problem());
    if here.is_named && problems.clone().any(|it| it.is_here) {
        let health = here.command(say!("heads health"));
        hints.push(format!("`{health}` has that folder's problems, and `heads health` the rest."));
    } else if problems.next().is_some() {
        hints.push("`heads health` has every problem, with its fix.".into());
    }
    if files_not_opened(inventory) > 0 {
        hints.push(
            "Not opened: the files of `heads list files`. `heads health` searches them.".into(),
        );
    }
    hints.push("`heads list` shows everything, and `heads why NAME` explains one name.".into());
    hints
}
