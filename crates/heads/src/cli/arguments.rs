//! The command line's grammar.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use heads::{Client, Heads, ItemKind, Probe, Query, State};

use crate::rows::KINDS;

/// Shows the MCP servers, skills and plugins of Claude, Codex and other clients: what loads, and
/// why. It changes no client's file and never prints a secret
#[derive(Parser)]
#[command(name = "heads", version, max_term_width = 80)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) filter: Filter,
    #[command(flatten)]
    pub(super) common: Common,
}

// Only the command that is named is built, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// One screen: who has which server, and what needs attention
    Status(Status),
    /// Every server, skill, plugin, hook and subagent, with its state
    ///
    /// `list settings` and `list files` show the rest of the configuration, and what each part does.
    List {
        /// Only this kind
        #[arg(value_parser = kind_parser())]
        kind: Option<ItemKind>,
        /// List only what is in this state
        #[arg(long, value_parser = state_parser())]
        state: Option<State>,
        #[command(flatten)]
        filter: Filter,
    },
    /// Why one name does or does not load here, and the fix
    Why(Why),
    /// Start the servers that load here, and see whether each connects
    ///
    /// This starts servers, through the CLIs of Claude Code and Codex. It starts none that an
    /// interactive start of that client would not. Claude Desktop's are tried through Claude Code,
    /// and so is an editor's if you name it.
    /// It exits 1 when a server fails, needs a sign-in or does not answer.
    Check(Check),
    /// What skills and instructions put into the model's context
    Context(Context),
    /// Counts for each client and scope, without names
    Summary(Filter),
    /// Whether every file can be read
    Doctor(Filter),
    /// Where plain-text secrets sit, never what they are
    Secrets(Secrets),
    /// What a project, plugin or marketplace would run and allow
    ///
    /// It reads nothing outside DIR, so every machine gives the same answer. It exits 1 when the
    /// folder's own files have a mistake. With --base, it exits 1 when DIR adds a mistake, or when
    /// something new can run or is allowed.
    Review(Review),
    /// Save what is configured now, for `heads diff`; no value is stored
    Snapshot {
        /// Keep it under this name, in place of an earlier one of that name
        name: Option<String>,
    },
    /// What changed since a snapshot, or how accounts or clients differ
    ///
    /// It exits 1 when something differs, or can no longer be read.
    Diff(Diff),
    /// The accounts of Claude Code and Codex
    Accounts(super::accounts::Accounts),
    /// Every problem in files, entries, secrets and accounts
    Health {
        /// Also ask each account's CLI which servers connect; this starts them
        #[arg(long)]
        deep: bool,
        /// Leave out every name, path and host, for a public bug report
        #[arg(long)]
        share: bool,
        #[command(flatten)]
        filter: Filter,
    },
    /// Serve the web page, and counts over REST, on 127.0.0.1
    #[cfg(feature = "http")]
    Serve {
        /// The port; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = super::serve::USUAL_PORT)]
        port: u16,
        /// Let REST, which needs no token, ask for a probe; a probe starts every server
        #[arg(long)]
        allow_probe: bool,
    },
    /// Answer an agent, as an MCP server on stdin and stdout
    #[cfg(feature = "mcp")]
    Mcp {
        /// Give the agent names, paths and fixes, and not only counts; it never gets a secret
        #[arg(long)]
        allow_names: bool,
        /// Let the agent ask for a probe, which starts every server
        #[arg(long)]
        allow_probe: bool,
    },
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("Say what loads in DIR [default: the working folder]")))]
pub(super) struct Status {
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("For a client started in DIR [default: the working folder]")))]
pub(super) struct Why {
    /// A server, skill, plugin, hook or subagent, or a package that a server runs
    pub(super) name: String,
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("Check what a client started in DIR gets [default: the working folder]")))]
pub(super) struct Check {
    /// Start only this server, and list its tools
    pub(super) name: Option<String>,
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("For a client started in DIR [default: the working folder]")))]
pub(super) struct Context {
    /// Show every row, and name each skill that is dropped
    #[arg(long)]
    pub(super) all: bool,
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("Read only that project's own files")))]
pub(super) struct Secrets {
    /// Search these files, and no others
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// Search what git would commit, as a pre-commit hook
    #[arg(long, conflicts_with = "files")]
    pub(super) staged: bool,
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
#[command(mut_arg("folder", |it| it.help("Compare what A and B get in DIR [default: outside projects]")))]
pub(super) struct Diff {
    /// An account's name, or else a client's id
    #[arg(value_name = "A", requires = "to", conflicts_with = "since")]
    pub(super) from: Option<String>,
    /// The account or client to compare it with
    #[arg(value_name = "B")]
    pub(super) to: Option<String>,
    /// Compare with this snapshot [default: the newest]
    #[arg(long, value_name = "NAME")]
    pub(super) since: Option<String>,
    #[command(flatten)]
    pub(super) filter: Filter,
}

#[derive(Args)]
pub(super) struct Review {
    /// The folder
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub(super) folder: PathBuf,
    /// Show only how DIR differs from the folder OTHER
    #[arg(long, value_name = "OTHER", value_hint = ValueHint::DirPath)]
    pub(super) base: Option<PathBuf>,
    /// How to print it, unless --json is given
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,
    /// Give every skill, file and setting a line of its own
    #[arg(long)]
    pub(super) all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// As annotations of a GitHub workflow
    Github,
}

#[derive(Args, Clone)]
pub(super) struct Filter {
    /// What a client started in DIR gets
    #[arg(long = "in", value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
    /// Only this client; `claude` is short for claude-code
    #[arg(long, value_name = "ID", value_parser = client_parser())]
    client: Option<Client>,
    /// Only this account
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Common {
    /// Print JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Use this home, and ignore variables that move a folder, such as CLAUDE_CONFIG_DIR
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    home: Option<PathBuf>,
    /// Read DIR/etc in place of /etc
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    system_root: Option<PathBuf>,
    /// Also follow links that end in DIR; may be repeated
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    allow_links_into: Vec<PathBuf>,
    /// How long to wait for one account's servers [default: 30]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Command {
    pub(super) fn takes_filters(&self) -> bool {
        matches!(
            self,
            Self::Status(_)
                | Self::List { .. }
                | Self::Why(_)
                | Self::Check(_)
                | Self::Diff(_)
                | Self::Context(_)
                | Self::Summary(_)
                | Self::Doctor(_)
                | Self::Health { .. }
                | Self::Secrets(_)
        )
    }
}

impl Filter {
    pub(super) fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// The first of these options that was given.
    pub(super) fn first_option(&self) -> Option<&'static str> {
        if self.folder.is_some() {
            Some("--in")
        } else if self.client.is_some() {
            Some("--client")
        } else if self.account.is_some() {
            Some("--account")
        } else {
            None
        }
    }

    /// Filters may stand before the command as well as after it.
    pub(super) fn query(self, before: &Self) -> Query {
        let mut query = Query::new();
        if let Some(folder) = self.folder.or(before.folder.clone()) {
            query = query.folder(folder);
        }
        if let Some(client) = self.client.or(before.client) {
            query = query.client(client);
        }
        if let Some(account) = self.account.or(before.account.clone()) {
            query = query.account(account);
        }
        query
    }
}

impl Common {
    pub(super) fn heads(&self) -> Result<Heads, heads::Error> {
        self.builder().build()
    }

    /// For a hook, which a container or a CI job may run with no home.
    pub(super) fn heads_without_need_of_home(&self) -> Result<Heads, heads::Error> {
        self.builder().home_is_optional().build()
    }

    fn builder(&self) -> heads::Builder {
        let mut builder = Heads::builder();
        if let Some(home) = &self.home {
            builder = builder.home(home);
        }
        if let Some(root) = &self.system_root {
            builder = builder.system_root(root);
        }
        for folder in &self.allow_links_into {
            builder = builder.allow_links_into(folder);
        }
        builder
    }

    pub(super) fn probe(&self) -> Probe {
        match self.timeout {
            Some(timeout) => Probe::new().timeout(timeout),
            None => Probe::new(),
        }
    }
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    one_of(Client::ALL.iter().map(|client| {
        let alias = (*client == Client::ClaudeCode).then_some("claude");
        (PossibleValue::new(client.as_str()).aliases(alias), *client)
    }))
}

fn kind_parser() -> impl TypedValueParser<Value = ItemKind> {
    one_of(KINDS.iter().map(|it| {
        let aliases =
            [it.kind.as_str()].into_iter().chain((it.word == "agents").then_some("subagents"));
        (PossibleValue::new(it.word).aliases(aliases), it.kind)
    }))
}

fn state_parser() -> impl TypedValueParser<Value = State> {
    one_of(State::ALL.iter().map(|state| (PossibleValue::new(state.as_str()), *state)))
}

/// Parses one of these words into the value that stands beside it.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word.clone())).try_map(move |typed| {
        let choice = choices.iter().find(|(word, _)| word.matches(&typed, false));
        choice.map(|(_, value)| *value).ok_or("it is none of the possible values")
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const DAY: f64 = 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= DAY);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number of seconds above 0, and at most 86400")
}
