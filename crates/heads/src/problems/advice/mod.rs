//! What to change, and in which file, when a server does not connect or a CLI does not answer.
//! `check`, `accounts` and `health` all take their advice from here.

mod start;

use claude_model::{
    Account, Cause, Client, Code, Connection, Detail, Details, Item, Label, Location, ProbeError,
    ProbedServer, Quoted, Runner, Scope, Sentence, Server, ServerSource, Shape, Transport, command,
    say, shell,
};

/// How a CLI was asked, for the commands in a fix.
pub(crate) struct Asking<'a> {
    pub(crate) runner: Runner,
    /// `None` for the servers of Claude Desktop or an editor, which Claude Code tries.
    pub(crate) account: Option<&'a Account>,
    /// The command that starts the CLI as this account.
    pub(crate) cli: Sentence,
    /// The folder in which the servers ran, unless that was an empty one.
    pub(crate) folder: Option<&'a Location>,
    /// The command that asks again, and waits longer.
    pub(crate) for_longer: Sentence,
    /// The command that checks all the servers of the folder.
    pub(crate) check_all: Sentence,
}

/// The command that starts the account's CLI from any shell.
pub(crate) fn exec(account: &Account) -> Sentence {
    command!("heads accounts exec {} -- {}", Quoted(&account.name), account.runner.as_str())
}

impl Asking<'_> {
    /// For a CLI that gave no answer, or only a part of one.
    pub(crate) fn for_cli(&self, error: ProbeError) -> Sentence {
        let token_variable = self.account.and_then(|account| account.token_variable.as_ref());
        match (error, self.account, token_variable) {
            (ProbeError::FolderObstructed, Some(account), _) => {
                say!(
                    "move away what is in the way of {}, or register the account with another folder",
                    account.dir
                )
            }
            (ProbeError::FolderMissing, Some(account), _) if cfg!(windows) => {
                say!("create the folder {}", account.dir)
            }
            (ProbeError::FolderMissing, Some(account), _) => {
                command!("mkdir -p {}", Quoted(&account.dir))
            }
            (ProbeError::MissingToken, _, Some(name)) => {
                say!("give it the token: {}", shell::set_variable(&say!("{}", name)))
            }
            (ProbeError::NotInstalled | ProbeError::Unsupported, ..) => match self.runner {
                Runner::Codex => command!("npm install -g @openai/codex"),
                _ => command!("npm install -g @anthropic-ai/claude-code"),
            },
            (ProbeError::NoScratchFolder | ProbeError::ProjectAboveScratch, ..) => say!(
                "set {} to a folder of your own, outside any project",
                if cfg!(windows) { "TEMP" } else { "TMPDIR" }
            ),
            (ProbeError::WouldSaveEnvironment, ..) => say!(
                "Ask your administrator to remove that setting. Until then, `{}` checks the servers \
                 outside projects, and saves no variable.",
                command!("heads accounts --mcp")
            ),
            (ProbeError::InvalidConfiguration, None, _) => say!(
                "Claude Code tries this server, and reads its file only as plain JSON. Remove any \
                 comments and trailing commas, or look at the server in its own client."
            ),
            (ProbeError::NotAlone(_), ..) => {
                say!("Check it together with the others: `{}`", self.check_all)
            }
            (
                ProbeError::Timeout
                | ProbeError::ListingLate
                | ProbeError::ConnectorsLate
                | ProbeError::Cancelled,
                ..,
            ) => say!("give it longer: {}", self.for_longer),
            _ => say!("for its own message: {}", command!("{} mcp list", self.cli)),
        }
    }
}

/// One server that a CLI was asked about.
pub(crate) struct Tried<'a> {
    pub(crate) asking: &'a Asking<'a>,
    pub(crate) name: &'a Label,
    /// `None` for a server that only the CLI knows of.
    pub(crate) row: Option<&'a Item>,
    /// What the CLI said of it, if anything.
    pub(crate) said: Option<&'a ProbedServer>,
}

impl Tried<'_> {
    /// The fix for this server, if it needs one. For a failure, a fault that the files show is the
    /// likelier cause, so it is put before the general advice.
    pub(crate) fn fix(&self, state: Connection, detail: Option<&Detail>) -> Option<Sentence> {
        let advice = self.advice(state, detail)?;
        let warnings = self.row.iter().flat_map(|row| &row.warnings);
        let faults: Vec<_> = warnings.filter(|warning| warning.code.may_stop_server()).collect();
        let is_elsewhere =
            matches!(detail, Some(Detail::Diagnosed(it)) if !start::may_be_in_entry(it));
        if state != Connection::Failed || faults.is_empty() || is_elsewhere {
            return Some(advice);
        }
        let start = say!("Correct {}:", self.entry());
        let fix = faults.iter().fold(start, |all, fault| say!("{} {}", all, fault.message));
        // If the failure is about a path and the files show a fault too, that fault is the exact
        // cause, so the general advice is left out. A misnamed key does not count.
        let is_about_a_path = match detail {
            Some(Detail::Diagnosed(diagnosis)) => diagnosis.cause == Cause::FileMissing,
            _ => matches!(detail, Some(Detail::ProgramNotFound | Detail::PermissionDenied)),
        };
        let is_explained =
            is_about_a_path && faults.iter().any(|fault| fault.code != Code::MisnamedField);
        Some(if is_explained { fix } else { say!("{} If it still fails: {}", fix, advice) })
    }

    fn advice(&self, state: Connection, detail: Option<&Detail>) -> Option<Sentence> {
        let cli = &self.asking.cli;
        match (state, detail) {
            (Connection::Connected | Connection::Disabled, _) => None,
            (Connection::NeedsAuth, _) => Some(self.sign_in()),
            (Connection::Failed, _) if self.is_from(ServerSource::Connector) && self.is_codex() => {
                Some(self.sign_in())
            }
            (Connection::Failed, _)
                if self.is_from(ServerSource::Connector)
                    || detail == Some(&Detail::RememberedFailure) =>
            {
                Some(say!("Start `{}`, and reconnect it with /mcp.", cli))
            }
            (Connection::Failed, _) => Some(self.for_failure(detail)),
            (_, Some(Detail::Diagnosed(diagnosis))) => Some(self.for_diagnosis(diagnosis)),
            (_, Some(Detail::StillPending)) => Some(self.for_silence()),
            (_, Some(Detail::NotApproved)) => Some(say!(
                "heads' own reading of the files differs, and the client decides. Start `{}` in this \
                 folder, and approve it.",
                cli
            )),
            (_, Some(Detail::FolderUntrusted)) => {
                Some(say!("Start `{}` in this folder, and accept the question about trust.", cli))
            }
            (_, Some(Detail::TrustCannotBeAsked)) => {
                Some(self.asking.for_cli(ProbeError::Unsupported))
            }
            _ if self.asking.account.is_none() => Some(say!(
                "Claude Code did not accept {}; a name that it reserves or its policy can be the \
                 cause. Look at the server in {}.",
                self.entry(),
                self.client().title()
            )),
            _ => Some(say!("Start `{}` in this folder, and look at /mcp.", cli)),
        }
    }

    fn for_failure(&self, detail: Option<&Detail>) -> Sentence {
        let (entry, fields) = (self.entry(), self.fields());
        let fix = match detail {
            Some(Detail::MissingVariable(Some(variable))) => say!(
                "Set {} before you start the client, since {} uses it: {}",
                variable,
                entry,
                shell::set_variable(&say!("{}", variable))
            ),
            Some(Detail::MissingVariable(None)) => say!("Set the variable that {} uses.", entry),
            Some(Detail::WithheldVariable(variable)) => say!(
                "{} could sign the account in as somebody else. Use another variable in {}, and \
                 set that: {}",
                variable,
                entry,
                shell::set_variable(&say!("MCP_{}", variable))
            ),
            Some(Detail::ProgramNotFound) => say!(
                "If {} is a script, correct the interpreter in its first line. Otherwise install \
                 it, or put its full path in `command` of {}.",
                self.target(),
                entry
            ),
            Some(Detail::Timeout) => self.for_silence(),
            Some(Detail::Diagnosed(diagnosis)) => self.for_diagnosis(diagnosis),
            Some(Detail::NoCredential) if self.is_codex() => say!(
                "In {}, set `bearer_token_env_var` to the name of a variable that holds your token, \
                 or add the header that the server documents to `env_http_headers`.",
                entry
            ),
            Some(Detail::NoCredential) => say!(
                "Add the header that the server documents to `headers` of {}. Most take \
                 `\"Authorization\": \"Bearer TOKEN\"`.",
                entry
            ),
            Some(Detail::HeadersHelperFailed) => say!(
                "Run the command in `{}` of {} in a terminal. It must exit 0, and print a JSON \
                 object of headers.",
                if self.is_codex() { "http_headers_helper" } else { "headersHelper" },
                entry
            ),
            Some(Detail::HandshakeRefused | Detail::Http(Some(404 | 405))) if !self.is_local() => {
                say!("Check {}. An MCP address often ends in `/mcp`.", fields)
            }
            Some(Detail::PermissionDenied) if cfg!(unix) => say!(
                "Make {} executable with `chmod +x`, or correct `command` of {}.",
                self.target(),
                entry
            ),
            Some(Detail::ConnectionRefused | Detail::Unreachable) => {
                say!("Start the server at {}, or correct `url` of {}.", self.target(), entry)
            }
            Some(Detail::HostNotFound) => {
                say!("Check your network or VPN, or correct the host in `url` of {}.", entry)
            }
            Some(Detail::Certificate) => say!(
                "Correct the host in `url` of {}, or add the certificate's issuer to those that \
                 the client trusts.",
                entry
            ),
            Some(Detail::TokenRejected | Detail::Http(Some(403))) if !self.is_local() => {
                let place = if self.is_codex() {
                    "`http_headers` or `bearer_token_env_var`"
                } else {
                    "`headers`"
                };
                say!("Give a valid token through {} of {}.", place, entry)
            }
            Some(Detail::InvalidUrl) => say!("Correct `url` of {}.", entry),
            Some(Detail::Http(Some(500..))) => {
                say!("The fault is on the server's side. Try later, or check {}.", fields)
            }
            _ if self.is_local() => say!(
                "Run `command` with `args` of {} in a terminal, since it may print its error on \
                 stdout. That may hold secrets.{}",
                entry,
                match self.asking.runner {
                    Runner::Codex => " Codex passes on only the variables in `env` and `env_vars`.",
                    _ => "",
                }
            ),
            _ => say!("Check {} against the server's documentation.", fields),
        };
        let is_plugins =
            self.row.is_some_and(|row| row.key.provenance.source.scope == Scope::Plugin)
                || self.is_from(ServerSource::Plugin);
        if is_plugins && self.is_local() && !self.is_codex() {
            return say!("{} Claude Code then skips it for 15 minutes; /mcp reconnects it.", fix);
        }
        fix
    }

    fn sign_in(&self) -> Sentence {
        let cli = &self.asking.cli;
        match self.row {
            Some(row) if self.asking.account.is_none() => {
                say!("Sign in to it from {}.", row.client().title())
            }
            _ if !self.is_codex() => say!("Start `{}` in this folder, and sign in with /mcp.", cli),
            _ if self.is_from(ServerSource::Connector) => {
                say!("Sign in: `{}`", command!("{} login", cli))
            }
            _ => say!(
                "Sign in, from this folder: `{}`",
                command!("{} mcp login {}", cli, argument(self.name))
            ),
        }
    }

    /// The entry's name and file, such as `db in ~/.claude.json`.
    fn entry(&self) -> Sentence {
        match self.row {
            Some(row) => say!("{} in {}", row.name, row.key.file),
            None => say!("{}", self.name),
        }
    }

    /// The fields that say how the server is reached.
    fn fields(&self) -> Sentence {
        let fields = match self.asking.runner {
            _ if self.is_local() => "`command`, `args` and `env`",
            Runner::Codex => "`url`",
            _ => "`url` and `type`",
        };
        say!("{} of {}", fields, self.entry())
    }

    /// The program's name or the server's address, as the listing shows it.
    fn target(&self) -> Sentence {
        match self.shape() {
            Some(Shape { program: Some(program), .. }) => say!("{}", program),
            Some(Shape { origin: Some(origin), .. }) => say!("{}", origin),
            _ if self.is_local() => say!("its program"),
            _ => say!("its address"),
        }
    }

    fn server(&self) -> Option<&Server> {
        match &self.row?.details {
            Details::Server(server) => Some(server),
            _ => None,
        }
    }

    fn shape(&self) -> Option<&Shape> {
        self.server().map(|server| &server.shape)
    }

    /// The client whose server it is.
    fn client(&self) -> Client {
        self.row.map_or(self.asking.runner.client(), Item::client)
    }

    fn is_local(&self) -> bool {
        let transport = self.shape().map(|shape| shape.transport);
        transport.or(self.said.and_then(|said| said.transport)) == Some(Transport::Stdio)
    }

    fn is_from(&self, source: ServerSource) -> bool {
        self.said.is_some_and(|said| said.source == Some(source))
    }

    fn is_codex(&self) -> bool {
        self.asking.runner == Runner::Codex
    }
}

/// A server's name as the last word of a command, where it must not be taken for an option.
pub(crate) fn argument(name: &Label) -> Sentence {
    say!("{}{}", if name.as_str().starts_with('-') { "-- " } else { "" }, Quoted(name))
}
