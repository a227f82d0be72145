use claude_model::{
    AccountKind, AttentionCode, Checkup, Connection, DetailCode, Inventory, ItemKind, Level, Probe,
    Runner, Scope, ServerSource, Transport, Via,
};

use super::{HealthRow, SCHEMA_VERSION, Skipped, Tally};
use crate::Owner;
use crate::name_free::counts;
use crate::problems::{Code, Group, Problem};

named! {
    /// The accounts of one computer.
    pub struct Accounts {
        /// The version of this document's format.
        pub schema_version: u32,
        /// By runner, with the machine's own login first.
        pub accounts: Vec<Account>,
        /// What could not be read of heads' configuration, so that accounts may be missing.
        pub skipped: Vec<Skipped>,
    }

    /// One login of one CLI.
    pub struct Account {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The registry's name for it, or else its folder's.
        pub name: String,
        /// The CLI that uses it.
        #[schemars(with = "String")]
        pub runner: Runner,
        /// How it signs in.
        #[schemars(with = "String")]
        pub kind: AccountKind,
        /// Its folder.
        pub dir: String,
        /// What needs attention, worst first.
        pub attention: Vec<Attention>,
        /// What its CLI said, if a probe was asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mcp: Option<Mcp>,
        /// For an account shown alone, what could not be read of heads' configuration.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub skipped: Vec<Skipped>,
        /// The rows of `health` that are `warn` or `fail`, and about its own files and entries.
        pub problems: Vec<HealthRow>,
    }

    /// Something about an account that its owner should know.
    pub struct Attention {
        /// Stable, for programs.
        #[schemars(with = "String")]
        pub code: AttentionCode,
        /// How much it matters.
        #[schemars(with = "String")]
        pub level: Level,
        /// For people; may be reworded.
        pub message: String,
        /// What to do.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fix: Option<String>,
        /// The part of `fix` that can be pasted into a shell.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub command: Option<String>,
        /// The server that it is about, if it is about one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub server: Option<String>,
    }

    /// What an account's own CLI said about its servers.
    pub struct Mcp {
        /// The servers, by name.
        pub servers: Vec<McpServer>,
        /// The installed plugins, if the CLI listed them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub plugins: Option<Vec<McpPlugin>>,
        /// `list` if the CLI gave only its listing, which says less than `status`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub via: Option<Via>,
        /// Why the answer is missing or not whole, as a fixed reason.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
        /// The same as a stable code.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub error_code: Option<DetailCode>,
        /// The number of servers that the account has only inside a project. They are not probed.
        pub project_servers: usize,
        /// When the probe ended, in RFC 3339.
        pub checked_at: String,
    }

    /// One server in a CLI's answer.
    pub struct McpServer {
        /// The name as the client shows it.
        pub name: String,
        /// The program's name or `scheme://host[:port]`; null if it is not told, or withheld.
        pub target: Option<String>,
        /// How it is reached.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub transport: Option<Transport>,
        /// Whether it connects.
        #[schemars(with = "String")]
        pub state: Connection,
        /// Why not, as a fixed reason.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub detail: Option<String>,
        /// The same as a stable code.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub detail_code: Option<DetailCode>,
        /// Who gave it to the account.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub source: Option<ServerSource>,
        /// The plugin that brings it: its id, or its name where the id is not certain.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub plugin: Option<String>,
        /// The number of its tools, if it is connected and the CLI counts them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tools: Option<usize>,
    }

    /// One plugin in a CLI's answer.
    pub struct McpPlugin {
        /// `name@marketplace`.
        pub id: String,
        /// The version that is installed.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub version: Option<String>,
        /// Whether it is switched on.
        pub enabled: bool,
    }
}

counts! {
    /// How many accounts there are and what they need, without a name.
    pub struct AccountCounts {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The number of accounts of each runner.
        pub accounts: Tally<Runner>,
        /// How often each code needs attention.
        pub attention: Tally<AttentionCode>,
        /// After a probe, the number of servers in each state.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mcp: Option<Tally<Connection>>,
        /// The number of faults in heads' configuration, so that accounts may be missing.
        pub skipped: usize,
    }
}

impl Accounts {
    pub(crate) fn new(accounts: Vec<Account>, faults: &[claude_model::Skipped]) -> Self {
        Self { schema_version: SCHEMA_VERSION, accounts, skipped: Skipped::all(faults) }
    }

    /// Whether the whole registry was read, and no account's `attention` is `warn` or `fail`. Its
    /// `problems` are for `health` to fail on.
    pub fn is_ok(&self) -> bool {
        let mut attention = self.accounts.iter().flat_map(|account| &account.attention);
        self.skipped.is_empty() && !attention.any(|it| it.level.is_problem())
    }
}

impl Account {
    pub(crate) fn new(
        _: &Owner,
        Checkup { account, probe, .. }: &Checkup,
        inventory: &Inventory,
        problems: &[Problem],
    ) -> Self {
        let own = || problems.iter().filter(|problem| problem.is_of_account(&account.name));
        let mut attention: Vec<_> = own().filter_map(Attention::new).collect();
        attention.sort_by_key(|it| std::cmp::Reverse(it.level));
        let in_files = own().filter(|it| it.level.is_problem() && it.group <= Group::Entries);
        let in_projects = inventory.of_kind(ItemKind::Server).filter(|server| {
            let provenance = &server.key.provenance;
            provenance.account.as_deref() == Some(account)
                && matches!(provenance.source.scope, Scope::Local | Scope::Project)
        });
        Self {
            schema_version: SCHEMA_VERSION,
            name: account.name.to_string(),
            runner: account.runner,
            kind: account.kind(),
            dir: account.dir.to_string(),
            attention,
            mcp: probe.as_ref().map(|probe| Mcp::new(account.runner, probe, in_projects.count())),
            skipped: Vec::new(),
            problems: in_files.map(HealthRow::new).collect(),
        }
    }

    /// The worst level of what needs attention, and of its problems.
    pub fn level(&self) -> Level {
        let levels = self.attention.iter().map(|attention| attention.level);
        levels.chain(self.problems.iter().map(|row| row.level)).max().unwrap_or(Level::Ok)
    }
}

impl Attention {
    fn new(problem: &Problem) -> Option<Self> {
        let Code::Account(code) = problem.code else { return None };
        let HealthRow { level, message, fix, command, .. } = HealthRow::new(problem);
        let server = problem.subject.called.as_ref().map(ToString::to_string);
        Some(Self { code, level, message, fix, command, server })
    }
}

impl Mcp {
    fn new(runner: Runner, probe: &Probe, project_servers: usize) -> Self {
        let server = |it: &claude_model::ProbedServer| McpServer {
            name: it.name.to_string(),
            target: it.target().map(String::from),
            transport: it.transport,
            state: it.state,
            detail: it.detail.as_ref().map(|detail| detail.sentence().to_string()),
            detail_code: it.detail.as_ref().map(claude_model::Detail::code),
            source: it.source,
            plugin: it.plugin.as_ref().map(ToString::to_string),
            tools: it.tools,
        };
        let plugin = |it: &claude_model::ProbedPlugin| McpPlugin {
            id: it.id.to_string(),
            version: it.version.as_ref().map(ToString::to_string),
            enabled: it.enabled,
        };
        let checked_at = jiff::Timestamp::from_second(probe.checked_at.cast_signed());
        Self {
            servers: probe.servers.iter().map(server).collect(),
            plugins: probe.plugins.as_ref().map(|plugins| plugins.iter().map(plugin).collect()),
            via: probe.via,
            error: probe.error.map(|error| error.sentence(runner).to_string()),
            error_code: probe.error.map(claude_model::ProbeError::code),
            project_servers,
            checked_at: checked_at.unwrap_or_default().to_string(),
        }
    }
}

/// For people: `8/19 (3 need auth, 8 failed)`, where 8 of 19 servers are connected.
impl std::fmt::Display for Mcp {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.error.is_some() && self.servers.is_empty() {
            return formatter.write_str("not checked");
        }
        let states = Tally::of(self.servers.iter().map(|server| server.state));
        write!(formatter, "{}/{}", states.get(Connection::Connected), states.total())?;
        let others = states.iter().filter_map(|(state, count)| match state {
            Connection::Connected => None,
            Connection::NeedsAuth => Some(format!("{count} need auth")),
            state => Some(format!("{count} {state}")),
        });
        let mut others: Vec<_> = others.collect();
        if self.project_servers > 0 {
            others.push(format!("{} more in projects", self.project_servers));
        }
        let others = others.join(", ");
        if others.is_empty() { Ok(()) } else { write!(formatter, " ({others})") }
    }
}

impl AccountCounts {
    pub(crate) fn new(checkups: &[Checkup], probed: bool, skipped: usize) -> Self {
        let servers = checkups.iter().flat_map(|it| &it.probe).flat_map(|probe| &probe.servers);
        let problems =
            checkups.iter().flat_map(|it| crate::problems::accounts::of_account(it, &[]));
        Self {
            schema_version: SCHEMA_VERSION,
            accounts: Tally::of(checkups.iter().map(|it| it.account.runner)),
            attention: Tally::of(problems.filter_map(|it| Some(Attention::new(&it)?.code))),
            mcp: probed.then(|| Tally::of(servers.map(|server| server.state))),
            skipped,
        }
    }
}
