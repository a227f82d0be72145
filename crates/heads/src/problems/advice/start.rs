//! What to do about a local server that exits or stays silent.

use claude_model::{
    Cause, Client, Diagnosis, KeyName, Location, Mention, Quoted, Sentence, Supply, command, say,
    shell,
};

use super::{Tried, argument};

/// Whether a mistake in the entry could have this cause.
pub(super) fn may_be_in_entry(diagnosis: &Diagnosis) -> bool {
    !matches!(
        diagnosis.cause,
        Cause::DaemonNotRunning
            | Cause::PackageNotFetched
            | Cause::PortInUse
            | Cause::RuntimeTooOld
    )
}

impl Tried<'_> {
    pub(super) fn for_diagnosis(&self, diagnosis: &Diagnosis) -> Sentence {
        let (entry, names) = (self.entry(), diagnosis.names());
        let argument = diagnosis.argument.map(|number| say!("argument {} in `args`", number));
        let fix = match (diagnosis.cause, argument) {
            (Cause::NeedsVariable, _) if !names.is_empty() => {
                self.for_variables(&diagnosis.mentions)
            }
            (Cause::NeedsArgument, None) if !names.is_empty() => {
                return say!("Add `{}` with its value to `args` of {}.", names, entry);
            }
            (Cause::UnknownArgument, Some(argument)) => {
                return say!(
                    "Correct or remove {} of {}. Its `--help` lists the options of this version.",
                    argument,
                    entry
                );
            }
            (Cause::DaemonNotRunning, _) => {
                return say!(
                    "Start Docker, or Docker Desktop. The entry needs no change for this."
                );
            }
            (Cause::ServesHttp, _) => {
                return say!(
                    "Add its option for stdio, often `--stdio` or `--transport stdio`, to `args` of {}.",
                    entry
                );
            }
            (Cause::RuntimeTooOld, _) => say!(
                "Install a newer version, and put the full path of its {} in `command` of {}. \
                 A client may find an older one than your shell does.",
                self.target(),
                entry
            ),
            (Cause::ModuleMissing, _) if self.is_fetched() => say!(
                "Its package lacks a dependency, or the launcher's copy is damaged. Install it afresh by \
                 clearing the launcher's cache, or name another version in `args` of {}.",
                entry
            ),
            (Cause::ModuleMissing, _) => {
                return say!(
                    "Install the server's dependencies for {}, or put the interpreter that has them, \
                     such as that of its virtual environment, in `command` of {}.",
                    self.target(),
                    entry
                );
            }
            (Cause::ProgramMissing, _) if self.runs_any(&["uv"]) => {
                return say!(
                    "Add its package to that project with `uv add`, or run it with `uvx` in {}.",
                    entry
                );
            }
            (Cause::ProgramMissing, _) => {
                say!("Install that program, or correct its name in `args` of {}.", entry)
            }
            (Cause::NeedsVariable, _) => say!("Add the variable to `env` of {}.", entry),
            (Cause::NeedsArgument, Some(argument)) => {
                say!("Give {} of {} a value.", argument, entry)
            }
            (Cause::NeedsArgument, None) => say!("Add the argument to `args` of {}.", entry),
            (Cause::NeedsSetting, _) => {
                say!("Give it through `env` or `args` of {}, as its documentation says.", entry)
            }
            (Cause::UnknownArgument, None) => say!("Correct `args` of {}.", entry),
            (Cause::ValueRejected, Some(argument)) => {
                say!("Correct the value that goes with {} of {}.", argument, entry)
            }
            (Cause::ValueRejected, None) => say!("Correct it in `args` or `env` of {}.", entry),
            (Cause::CredentialRejected, _) => say!("Give {} a valid one.", entry),
            (Cause::FileMissing, _) => {
                say!("Create it, or write its absolute path in `args` or `env` of {}.", entry)
            }
            (Cause::AccessDenied, _) if self.runs_container() => {
                say!(
                    "Give your user access to Docker's socket, usually through the group `docker`."
                )
            }
            (Cause::AccessDenied, _) => say!("Give your user access to it."),
            (Cause::PackageNotFound, _) => say!(
                "Correct its name or version in `args` of {}, or sign in if it is private.",
                entry
            ),
            (Cause::PackageNotFetched, _) => say!(
                "Check your network, your proxy and your sign-in to the registry, and that {} is \
                 not told to stay offline.",
                self.target()
            ),
            (Cause::ServiceUnreachable, _) => say!(
                "Start that service, or check your network and the address that {} is given.",
                entry
            ),
            (Cause::PortInUse, _) => say!(
                "End the process that has the port, which may be this server in another client, or \
                 give the server another port."
            ),
            (Cause::Crashed, _) => say!(
                "The entry may well be sound. A newer dependency is a common cause, so try another \
                 version of the server, or tell its authors."
            ),
            (Cause::Unknown, _) => return self.own_message(),
        };
        say!("{} {}", fix, self.own_message())
    }

    /// The fix for a server that did not answer before heads' deadline or the client's own timeout.
    pub(super) fn for_silence(&self) -> Sentence {
        let for_longer = &self.asking.for_longer;
        let wait = if self.is_codex() {
            say!("set `startup_timeout_sec = 120` in {}, and run `{}`", self.entry(), for_longer)
        } else if cfg!(windows) {
            say!(
                "set MCP_TIMEOUT to 120000 to lift Claude Code's limit of 30 s, and run `{}`",
                for_longer
            )
        } else {
            let command = command!("MCP_TIMEOUT=120000 {}", for_longer);
            say!("lift Claude Code's own limit of 30 s too: `{}`", command)
        };
        if !self.is_local() {
            say!("Check your network, and {}. If it is only slow, {}.", self.fields(), wait)
        } else if self.is_fetched() {
            say!(
                "A first start may have to download it, so run its command once in a terminal. To \
                 wait longer, {}.",
                wait
            )
        } else {
            say!(
                "Run its command in a terminal. It must print nothing on stdout but MCP messages, \
                 and must serve stdio, not a port. If it is only slow, {}.",
                wait
            )
        }
    }

    /// The fix for missing variables. Some servers list every variable that they need when only one
    /// is missing. So the variables that the server was given are mentioned only if no other is
    /// missing.
    fn for_variables(&self, mentions: &[Mention]) -> Sentence {
        let all: Vec<_> = mentions.iter().map(|it| (self.gap(it), &it.name)).collect();
        let has_real_gap = all.iter().any(|(gap, _)| *gap != Gap::Value);
        let mut gaps: Vec<_> = all.iter().map(|(gap, _)| *gap).collect();
        gaps.retain(|gap| *gap != Gap::Value || !has_real_gap);
        gaps.sort();
        gaps.dedup();
        let fixes = gaps.into_iter().map(|gap| {
            let names = all.iter().filter(|(own, _)| *own == gap).map(|(_, name)| *name);
            self.for_gap(gap, &names.collect())
        });
        let fix = fixes.reduce(|all, fix| say!("{} {}", all, fix)).unwrap_or_else(|| say!(""));
        if !self.runs_container() {
            return fix;
        }
        let options = Vec::from_iter(mentions.iter().map(|it| say!("`-e {}`", it.name)));
        say!("{} A container gets it only with {} in `args`, before the image.", fix, options)
    }

    fn gap(&self, Mention { name, supply }: &Mention) -> Gap {
        let is_named = self.shape().is_some_and(|shape| shape.variables.contains(name));
        let is_referenced = self.server().is_some_and(|it| it.runs.variables.contains(name));
        match (supply, self.client()) {
            (Supply::Unset, _) if is_referenced => Gap::Shell,
            (Supply::Unset, _) if is_named => Gap::Value,
            (_, Client::Codex) if !is_named => Gap::Codex { is_in_shell: *supply != Supply::Unset },
            (Supply::Withheld, _) if is_referenced || !is_named => Gap::Heads,
            (Supply::Unset, _) => Gap::Entry,
            _ => Gap::Value,
        }
    }

    fn for_gap(&self, gap: Gap, names: &Vec<&KeyName>) -> Sentence {
        let (entry, client) = (self.entry(), self.client().title());
        let set = names.iter().map(|name| shell::set_variable(&say!("{}", name)));
        let set = set.reduce(|all, it| say!("{}; {}", all, it)).unwrap_or_else(|| say!(""));
        let set = if cfg!(windows) { set } else { say!("`{}`", set) };
        let quoted = Vec::from_iter(names.iter().map(|name| say!("\"{}\"", name)));
        match gap {
            Gap::Codex { is_in_shell: true } => say!(
                "Your shell has {}, which Codex does not pass on. Add `env_vars = [{}]` to {}.",
                names,
                quoted,
                entry
            ),
            Gap::Codex { is_in_shell: false } => say!(
                "Add `env_vars = [{}]` to {}, and before you start Codex: {}",
                quoted,
                entry,
                set
            ),
            Gap::Shell => say!(
                "The entry takes {} from your shell, which lacks a value. Before you start {}: {}",
                names,
                client,
                set
            ),
            Gap::Entry if self.client() == Client::ClaudeCode => say!(
                "Add {} to `env` of {}. Or keep secrets out of that file, and before you start \
                 Claude Code: {}",
                names,
                entry,
                set
            ),
            Gap::Entry => say!("Add {} to `env` of {}, then restart {}.", names, entry, client),
            Gap::Heads => say!(
                "Your shell has {}, which heads keeps from a check, since it could sign the account \
                 in as somebody else. The entry may work in {} as it is.",
                names,
                client
            ),
            Gap::Value => say!(
                "It is given {}, so check that the value in `env` of {} or in your shell is right, \
                 and not empty.",
                names,
                entry
            ),
        }
    }

    /// Instructions for reading the server's own error message. On Windows they mostly point to a
    /// log, because its shells have no pipeline syntax in common.
    fn own_message(&self) -> Sentence {
        let cli = &self.asking.cli;
        // In an untrusted folder, a client starts no server or would run the folder's code.
        let home = Location::new("~", &[""]);
        let run = |command| shell::in_folder(self.asking.folder.unwrap_or(&home), &command);
        let filtered = |command| run(command!("{} 2>&1 | grep -i 'server stderr'", command));
        let get = command!("{} --debug-to-stderr mcp get {}", cli, argument(self.name));
        // Claude Code's allow list, which keeps a file's other servers off, takes only plain names.
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        let how = match (self.asking.account, self.row) {
            (Some(account), _) if self.is_codex() && cfg!(windows) => say!(
                "Leave Codex open for a minute, and search logs_2.sqlite in {} for \"server stderr\".",
                account.dir
            ),
            (Some(_), _) if self.is_codex() => {
                let requests = say!(
                    r#"'{{"id":1,"method":"initialize","params":{{"clientInfo":{{"name":"sh","version":"1"}}}}}}' '{{"id":2,"method":"thread/start","params":{{"ephemeral":true,"sandbox":"read-only"}}}}'"#
                );
                let command = command!(
                    "(printf '%s\\n' {}; sleep 9) | RUST_LOG=codex_rmcp_client=info {} -c features.shell_snapshot=false app-server",
                    requests,
                    cli
                );
                say!("This starts Codex's servers, and shows it: {}", filtered(command))
            }
            (None, Some(row)) if cfg!(windows) || !self.name.as_str().bytes().all(is_plain) => {
                say!("It is in the server's log in {}.", row.client().title())
            }
            (None, Some(row)) => {
                let settings = say!(
                    r#"'{{"disableAllHooks":true,"allowedMcpServers":[{{"serverName":"{}"}}]}}'"#,
                    self.name
                );
                let command = command!(
                    "sleep 9 | claude -p --debug-to-stderr --verbose --input-format stream-json \
                     --output-format stream-json --setting-sources '' --settings {} \
                     --strict-mcp-config --mcp-config {}",
                    settings,
                    Quoted(&row.key.file)
                );
                say!("This starts only that server, and shows it: {}", filtered(command))
            }
            _ => say!("To read it, run {}", if cfg!(windows) { run(get) } else { filtered(get) }),
        };
        say!("Its own message may hold secrets, so heads does not show it. {}", how)
    }

    /// Whether the server is downloaded by a launcher, such as `npx` or `docker`.
    fn is_fetched(&self) -> bool {
        self.server().is_some_and(|server| !server.runs.packages.is_empty())
            || self.runs_any(&["npx", "bunx", "uvx", "pipx"])
            || self.runs_container()
    }

    fn runs_container(&self) -> bool {
        self.runs_any(&["docker", "podman"])
    }

    fn runs_any(&self, names: &[&str]) -> bool {
        let mut programs = self.server().into_iter().flat_map(|server| &server.runs.programs);
        programs.any(|it| names.contains(&it.as_str().split('.').next().unwrap_or_default()))
    }
}

/// Why a server did not get a variable that it needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    /// heads keeps it from the client.
    Heads,
    /// Neither the entry nor the shell has it.
    Entry,
    /// The entry takes it from the shell, which lacks it.
    Shell,
    /// Codex passes on only the variables that the entry names.
    Codex { is_in_shell: bool },
    /// The variable seems to reach the server, so its value must be empty or wrong.
    Value,
}
