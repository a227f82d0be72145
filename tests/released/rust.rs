//! The released Rust API, with its types: this file stops compiling when one changes.
//!
//! cargo-semver-checks (`cargo xtask semver`) finds more kinds of break, but compares no types,
//! and needs the released commit.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use heads::view::*;
use heads::*;
use schemars::JsonSchema;
use serde::Serialize;

macro_rules! fields {
    ($($owner:ident { $($field:ident: $kind:ty,)+ })+) => {$($(
        const _: fn($owner) -> $kind = |value| value.$field;
    )+)+};
}

macro_rules! functions {
    ($($function:expr => $signature:ty;)+) => {$(
        const _: $signature = $function;
    )+};
}

macro_rules! traits {
    ($([$($bounds:tt)+] for $($kind:ty),+;)+) => {$(
        const _: () = {
            const fn check<T: Send + Sync + $($bounds)+>() {}
            $(check::<$kind>();)+
        };
    )+};
}

fields! {
    Account {
        schema_version: u32, name: String, runner: Runner, kind: AccountKind, dir: String,
        attention: Vec<Attention>, mcp: Option<Mcp>, skipped: Vec<Skipped>,
    }
    AccountCounts {
        schema_version: u32, accounts: Tally<Runner>, attention: Tally<AttentionCode>,
        mcp: Option<Tally<Connection>>, skipped: usize,
    }
    Accounts {
        schema_version: u32, accounts: Vec<Account>, skipped: Vec<Skipped>,
    }
    Attention {
        code: AttentionCode, level: Level, message: String, fix: Option<String>,
        server: Option<String>,
    }
    Mcp {
        servers: Vec<McpServer>, plugins: Option<Vec<McpPlugin>>, via: Option<Via>,
        error: Option<String>, checked_at: String,
    }
    McpPlugin {
        id: String, version: Option<String>, enabled: bool,
    }
    McpServer {
        name: String, target: Option<String>, transport: Option<Transport>, state: Connection,
        detail: Option<String>, source: Option<ServerSource>, plugin: Option<String>,
        tools: Option<usize>,
    }
    DoctorCounts {
        schema_version: u32, ok: bool, files_read: usize, skipped: Tally<SkipCode>,
    }
    Summary {
        schema_version: u32, servers: Tally<Source>, skills: Tally<Source>, states: Tally<State>,
        plugins: usize, connectors: usize, skipped: usize, secrets: usize,
    }
    Doctor {
        schema_version: u32, ok: bool, files_read: usize, skipped: Vec<Skipped>,
    }
    Skipped {
        path: String, reason: String, code: SkipCode, line: Option<usize>, column: Option<usize>,
    }
    Health {
        schema_version: u32, ok: bool, rows: Vec<HealthRow>,
    }
    HealthRow {
        group: String, name: String, level: Level, message: String, fix: Option<String>,
    }
    Listing {
        schema_version: u32, servers: Vec<Server>, skills: Vec<Skill>, connectors: usize,
        skipped: Vec<Skipped>, next: Vec<String>, plugins: Vec<Plugin>, projects: Vec<String>,
    }
    Why {
        schema_version: u32, name: String, active: bool, servers: Vec<Server>, skills: Vec<Skill>,
        plugins: Vec<Plugin>, skipped: Vec<Skipped>, next: Vec<String>,
    }
    Note {
        code: Code, message: String,
    }
    Plugin {
        id: String, client: Client, account: Option<String>, version: Option<String>,
        origin: Option<String>, state: State, reason: Option<Note>, fix: Option<String>,
    }
    Server {
        id: String, name: String, source: Source, origin: Option<String>, transport: Transport,
        command: Option<String>, arguments: usize, host: Option<String>, auth: Auth,
        env_keys: Vec<String>, header_keys: Vec<String>, status: Status, file: String,
        fingerprint: String, client: Client, account: Option<String>, listed_as: String,
        state: State, reason: Option<Note>, fix: Option<String>, warnings: Vec<Note>,
        secrets: Vec<Spot>,
    }
    Skill {
        id: String, name: String, description: String, source: Source, origin: Option<String>,
        frontmatter_keys: Vec<String>, files: BTreeMap<BundleKind, usize>, path: String,
        fingerprint: String, client: Client, account: Option<String>, listed_as: String,
        kind: SkillKind, state: State, reason: Option<Note>, fix: Option<String>,
        warnings: Vec<Note>, same_file_as: Option<String>,
    }
    Finding {
        file: String, client: Client, account: Option<String>, server: String,
        origin: Option<String>, place: Place, name: Option<String>, git_tracked: Option<bool>,
        readable_by_others: bool, fix: String,
    }
    Secrets {
        schema_version: u32, files_read: usize, findings: Vec<Finding>, skipped: Vec<Skipped>,
    }
    Spot {
        place: Place, name: Option<String>,
    }
    Progress {
        accounts: usize, accounts_done: usize, servers: usize, servers_done: usize,
    }
    Source {
        client: Client, scope: Scope,
    }
}

type Fallible<T> = Result<T, Error>;

functions! {
    Heads::builder => fn() -> Builder;
    Heads::list => fn(&Heads, &Owner, &Query) -> Fallible<Listing>;
    Heads::why => fn(&Heads, &Owner, &str, &Query) -> Fallible<Why>;
    Heads::doctor => fn(&Heads, &Owner, &Query) -> Fallible<Doctor>;
    Heads::secrets => fn(&Heads, &Owner, &Query) -> Fallible<Secrets>;
    Heads::summary => fn(&Heads, &Owner, &Query) -> Fallible<Summary>;
    Heads::counts_only => fn(&Heads) -> CountsOnly;
    Heads::accounts => fn(&Heads, &Owner, Option<&Probe>) -> Fallible<Accounts>;
    Heads::account => fn(&Heads, &Owner, &str, Option<&Probe>) -> Fallible<Account>;
    Heads::add_account => fn(&Heads, &Owner, &NewAccount) -> Fallible<Account>;
    Heads::remove_account => fn(&Heads, &Owner, &str) -> Fallible<Account>;
    Heads::account_command => fn(&Heads, &Owner, &str, &'static Path) -> Fallible<AccountCommand>;
    Heads::health => fn(&Heads, &Owner, Option<&Probe>) -> Fallible<Health>;
    Builder::home => fn(Builder, String) -> Builder;
    Builder::system_root => fn(Builder, String) -> Builder;
    Builder::allow_links_into => fn(Builder, String) -> Builder;
    Builder::environment => fn(Builder, std::env::VarsOs) -> Builder;
    Builder::build => fn(Builder) -> Fallible<Heads>;
    Owner::local_process => fn() -> Owner;
    Query::new => fn() -> Query;
    Query::client => fn(Query, Client) -> Query;
    Query::client_id => fn(Query, &str) -> Fallible<Query>;
    Query::account => fn(Query, &'static str) -> Query;
    Query::folder => fn(Query, String) -> Query;
    CountsOnly::summary => fn(&CountsOnly) -> Summary;
    CountsOnly::doctor => fn(&CountsOnly) -> DoctorCounts;
    CountsOnly::accounts => fn(&CountsOnly) -> AccountCounts;
    CountsOnly::allow_probes => fn(CountsOnly, ProbePermit) -> CountsOnly;
    CountsOnly::probe_accounts => fn(&CountsOnly) -> Result<AccountCounts, NotProbed>;
    Probe::new => fn() -> Probe;
    Probe::timeout => fn(Probe, Duration) -> Probe;
    Probe::cancel_on => fn(Probe, Arc<AtomicBool>) -> Probe;
    Probe::on_progress => fn(Probe, fn(Progress)) -> Probe;
    ProbePermit::new => fn(&Owner, Probe) -> ProbePermit;
    NewAccount::new => fn(&'static str, Runner, String) -> NewAccount;
    NewAccount::token_variable => fn(NewAccount, &'static str) -> NewAccount;
    AccountCommand::expose_command => fn(AccountCommand) -> Command;
    Error::kind => fn(&Error) -> ErrorKind;
    Account::level => fn(&Account) -> Level;
    Accounts::is_ok => fn(&Accounts) -> bool;
    Listing::skills_by_file => fn(&Listing) -> Vec<Vec<&Skill>>;
    Finding::spot => fn(&Finding) -> Spot;
    Tally::get => fn(&Tally<State>, State) -> usize;
    Tally::total => fn(&Tally<State>) -> usize;
    |tally| tally.iter().collect() => fn(&Tally<State>) -> Vec<(State, usize)>;
    AttentionCode::level => fn(AttentionCode) -> Level;
    Client::title => fn(Client) -> &'static str;
    Level::is_problem => fn(Level) -> bool;
    Runner::client => fn(Runner) -> Client;
    Runner::folder_variable => fn(Runner) -> &'static str;
    SkipCode::is_fault => fn(SkipCode) -> bool;
    Source::new => fn(Client, Scope) -> Source;
}

#[cfg(feature = "http")]
functions! {
    http::Server::bind => fn(Heads, &Owner, u16) -> io::Result<http::Server>;
    http::Server::allow_probes => fn(http::Server, ProbePermit) -> http::Server;
    http::Server::port => fn(&http::Server) -> u16;
    http::Server::url => fn(&http::Server, &Owner) -> String;
    http::Server::run => fn(http::Server, Probe) -> io::Result<()>;
}

#[cfg(feature = "mcp")]
functions! {
    mcp::serve_stdio => fn(CountsOnly, &AtomicBool) -> io::Result<()>;
}

traits! {
    [Clone + Debug + Eq + Serialize + JsonSchema] for Account, Accounts, Attention, Doctor, Finding,
        Health, HealthRow, Listing, Mcp, McpPlugin, McpServer, Note, Plugin, Secrets, Server, Skill,
        Skipped, Spot, Why;
    [Copy + Debug + Eq + Serialize + JsonSchema + NameFree] for AccountCounts, DoctorCounts, Summary,
        Tally<State>;
    [Copy + Debug + Display + Hash + Ord + Serialize] for AccountKind, AttentionCode, Auth,
        BundleKind, Client, Code, Connection, Level, Place, Runner, Scope, ServerSource, SkillKind,
        SkipCode, Source, State, Status, Transport, Via;
    [Display] for Mcp, Spot;
    [Clone + Debug] for CountsOnly, Heads, NewAccount;
    [Clone + Debug + Default] for Builder, Probe, Progress, Query;
    [Debug] for AccountCommand, Owner, ProbePermit;
    [Copy + Debug + Eq] for ErrorKind, NotProbed, Progress;
    [Clone + Eq + std::error::Error] for Error, NotProbed;
    [Eq] for Query;
}

// `spellings.rs` names the values of the other enums.
const _: [NotProbed; 2] = [NotProbed::NotPermitted, NotProbed::Cancelled];
const _: [ErrorKind; 7] = [
    ErrorKind::NoSuchFolder,
    ErrorKind::NoSuchAccount,
    ErrorKind::NoSuchClient,
    ErrorKind::InvalidAccount,
    ErrorKind::Configuration,
    ErrorKind::MissingSecret,
    ErrorKind::Cancelled,
];
