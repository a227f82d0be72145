//! What to change, and in which file, when a server does not connect.

use claude_model::{
    Client, Code, Connection, Detail, Label, Location, ProbeError, Quoted, Runner, Scope, Sentence,
    Transport, say,
};
use claude_scan::AccountFolder;

use crate::view::Server;

/// One server that was checked.
pub(super) struct Context<'a> {
    pub(super) name: &'a Label,
    /// `None` for a server that only the CLI knows of.
    pub(super) row: Option<&'a Server>,
    pub(super) runner: Runner,
    /// `None` for Claude Desktop.
    pub(super) account: Option<&'a AccountFolder>,
    pub(super) options: &'a Sentence,
}

impl Context<'_> {
    /// A fault that the files show is the likelier cause of a failure, so it comes first.
    pub(super) fn for_server(&self, state: Connection, detail: Option<&Detail>) -> Option<String> {
        let advice = self.advice(state, detail)?;
        let warnings = self.row.iter().flat_map(|row| &row.warnings);
        let faults: Vec<_> = warnings.filter(|warning| warning.code.may_stop_server()).collect();
        if state != Connection::Failed || faults.is_empty() {
            return Some(advice.into());
        }
        let messages: Vec<_> = faults.iter().map(|fault| fault.message.as_str()).collect();
        let fix = format!("Correct {}: {}", self.entry(), messages.join(" "));
        // Why a program did not run, the files say more exactly. An ignored key is not the reason.
        let is_explained =
            matches!(detail, Some(Detail::ProgramNotFound | Detail::PermissionDenied))
                && faults.iter().any(|fault| fault.code != Code::MisnamedField);
        Some(if is_explained { fix } else { format!("{fix} If it still fails: {advice}") })
    }

    fn advice(&self, state: Connection, detail: Option<&Detail>) -> Option<Sentence> {
        match (state, detail) {
            (Connection::Connected | Connection::Disabled, _) => None,
            (Connection::NeedsAuth, _) => Some(self.sign_in()),
            (Connection::Failed, Some(Detail::RememberedFailure)) => {
                Some(say!("Start `{}`, and reconnect it with /mcp.", self.cli()))
            }
            (Connection::Failed, _) => Some(self.for_failure(detail)),
            (_, Some(Detail::StillPending)) => Some(say!(
                "A first start may have to download it, so give it longer: `{}`. If it stays \
                 silent, check {}.",
                self.check_for_longer(),
                self.fields()
            )),
            (_, Some(Detail::FolderUntrusted)) => Some(say!(
                "Start `{}` in this folder, and accept the question about trust.",
                self.cli()
            )),
            (_, Some(Detail::TrustCannotBeAsked)) => Some(self.for_cli(ProbeError::Unsupported)),
            _ if self.account.is_none() => Some(say!(
                "Claude Code did not accept {}; a name that it reserves or its policy can be the \
                 cause. Look in Claude Desktop under Settings, Developer.",
                self.entry()
            )),
            _ => Some(say!("Start `{}` in this folder, and look at /mcp.", self.cli())),
        }
    }

    /// For a server whose CLI gave no answer.
    pub(super) fn for_cli(&self, error: ProbeError) -> Sentence {
        match error {
            ProbeError::NotInstalled | ProbeError::Unsupported => {
                let is_codex = self.runner == Runner::Codex;
                let package = if is_codex { "@openai/codex" } else { "@anthropic-ai/claude-code" };
                say!("Install the current CLI: `npm install -g {}`", package)
            }
            ProbeError::FolderMissing | ProbeError::MissingToken => {
                say!("`heads accounts` says what the account needs.")
            }
            ProbeError::NoScratchFolder if cfg!(windows) => {
                say!("Set TEMP to a folder of your own.")
            }
            ProbeError::NoScratchFolder => say!("Set TMPDIR to a folder of your own."),
            ProbeError::WouldSaveEnvironment => say!(
                "Ask your administrator to remove that setting. Until then, `heads accounts --mcp` \
                 checks the servers outside projects, and saves no variable."
            ),
            ProbeError::NotAlone(_) => {
                say!("Check it together with the others: `heads check{}`", self.options)
            }
            ProbeError::Timeout => say!("Give it longer: `{}`", self.check_for_longer()),
            _ => say!(
                "`heads doctor{}` checks the files. Start `{}` in this folder for its own message.",
                self.options,
                self.cli()
            ),
        }
    }

    fn for_failure(&self, detail: Option<&Detail>) -> Sentence {
        let (entry, fields) = (self.entry(), self.fields());
        let fix = match detail {
            Some(Detail::MissingVariable(Some(variable))) => {
                say!("Set {} before you start the client; {} uses it.", variable, entry)
            }
            Some(Detail::MissingVariable(None)) => say!("Set the variable that {} uses.", entry),
            Some(Detail::WithheldVariable(variable)) => say!(
                "{} could sign the account in as somebody else. Use another variable in {}.",
                variable,
                entry
            ),
            Some(Detail::ProgramNotFound) => say!(
                "If {} is a script, correct the interpreter in its first line. Otherwise install \
                 it, or put its full path in `command` of {}.",
                self.target(),
                entry
            ),
            Some(Detail::Timeout) if self.runner == Runner::Codex => {
                say!("If it is slow to start, raise `startup_timeout_sec`. Else check {}.", fields)
            }
            Some(Detail::Timeout) => say!(
                "If it is slow to start, set MCP_TIMEOUT to more milliseconds. Else check {}.",
                fields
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
                let is_codex = self.runner == Runner::Codex;
                let place =
                    if is_codex { "`http_headers` or `bearer_token_env_var`" } else { "`headers`" };
                say!("Give a valid token through {} of {}.", place, entry)
            }
            Some(Detail::InvalidUrl) => say!("Correct `url` of {}.", entry),
            Some(Detail::Http(Some(500..))) => {
                say!("The fault is on the server's side. Try later, or check {}.", fields)
            }
            _ if self.is_local() => say!(
                "Correct {}. Run its command in a terminal to see its own error.{}",
                fields,
                match self.runner {
                    Runner::Codex => " Codex passes on only the variables in `env` and `env_vars`.",
                    _ => "",
                }
            ),
            _ => say!("Check {} against the server's documentation.", fields),
        };
        let is_plugins = self.row.is_some_and(|row| row.source.scope == Scope::Plugin);
        if is_plugins && self.is_local() && self.runner == Runner::Claude {
            return say!("{} Claude Code then skips it for 15 minutes; /mcp reconnects it.", fix);
        }
        fix
    }

    fn sign_in(&self) -> Sentence {
        match (self.runner, self.row) {
            (_, Some(row)) if row.client == Client::ClaudeDesktop => {
                say!("Sign in to it from Claude Desktop.")
            }
            (Runner::Codex, None) => say!("Sign in: `{} login`", self.cli()),
            (Runner::Codex, Some(_)) => {
                say!(
                    "Sign in, from this folder: `{} mcp login {}`",
                    self.cli(),
                    argument(self.name)
                )
            }
            _ => say!("Start `{}` in this folder, and sign in with /mcp.", self.cli()),
        }
    }

    /// `db in ~/.claude.json`.
    fn entry(&self) -> Sentence {
        match self.row {
            Some(row) => say!("{} in {}", Label::new(&row.name), Location::new(&row.file, &[""])),
            None => say!("{}", self.name),
        }
    }

    /// The fields that say how the server is reached.
    fn fields(&self) -> Sentence {
        let fields = match self.runner {
            _ if self.is_local() => "`command`, `args` and `env`",
            Runner::Codex => "`url`",
            _ => "`url` and `type`",
        };
        say!("{} of {}", fields, self.entry())
    }

    /// The program's name or the server's address, as the listing shows it.
    fn target(&self) -> Label {
        let shown = self.row.and_then(|row| row.command.as_deref().or(row.host.as_deref()));
        Label::new(shown.unwrap_or(if self.is_local() { "its program" } else { "its address" }))
    }

    fn is_local(&self) -> bool {
        self.row.is_some_and(|row| row.transport == Transport::Stdio)
    }

    /// The command that starts the CLI as this account.
    fn cli(&self) -> Sentence {
        match self.account {
            Some(folder) if !folder.selected || folder.account.token_variable.is_some() => {
                let name = Quoted(&folder.account.name);
                say!("heads accounts exec {} -- {}", name, self.runner.as_str())
            }
            _ => say!("{}", self.runner.as_str()),
        }
    }

    fn check_for_longer(&self) -> Sentence {
        match self.row {
            Some(_) => command("check --timeout 120", self.options, self.name),
            None => say!("heads check --timeout 120{}", self.options),
        }
    }
}

/// A command of heads about one server.
pub(super) fn command(words: &'static str, options: &Sentence, name: &Label) -> Sentence {
    say!("heads {}{} {}", words, options, argument(name))
}

/// A server's name must not be taken for an option.
fn argument(name: &Label) -> Sentence {
    say!("{}{}", if name.as_str().starts_with('-') { "-- " } else { "" }, Quoted(name))
}
