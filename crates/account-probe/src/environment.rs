//! The variables that an account's CLI is given.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::process::Command;

use claude_model::Runner;

use crate::Target;

/// The variables that would sign Claude Code in as someone other than the folder's login.
const CLAUDE_CREDENTIALS: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_IDENTITY_TOKEN",
    "ANTHROPIC_IDENTITY_TOKEN_FILE",
    "ANTHROPIC_PROFILE",
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
    "CLAUDE_CODE_OAUTH_REFRESH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR",
    "CLAUDE_CODE_SESSION_ACCESS_TOKEN",
    "CLAUDE_SECURESTORAGE_CONFIG_DIR",
];

/// The same for Codex.
const CODEX_CREDENTIALS: &[&str] = &["CODEX_ACCESS_TOKEN", "CODEX_API_KEY", "OPENAI_API_KEY"];

/// A process's variables, as a value. They hold secrets, so `Debug` prints only their number.
#[derive(Clone, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// The value of a variable. An empty one counts as not set.
    pub(crate) fn value(&self, name: &str) -> Option<&OsStr> {
        self.0.get(&key(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(key(name), value.into());
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.remove(&key(name));
    }

    /// `program` with these variables and no others.
    pub(crate) fn command(&self, program: &OsStr) -> Command {
        #[expect(clippy::disallowed_methods, reason = "every command gets its variables here")]
        let mut command = Command::new(program);
        command.env_clear().envs(&self.0);
        command
    }

    /// These variables without any account's folder or token.
    pub(crate) fn without_account(&self, runner: Runner, all: &[Target]) -> Self {
        let mut own = self.clone();
        for name in credentials(runner) {
            own.remove(name);
        }
        // Claude Code hands every variable to its servers. Another runner's usual variable stays
        // unless it is an account's token, since a server may well need `OPENAI_API_KEY`.
        for name in token_variables(all) {
            own.remove(name);
        }
        own.remove(runner.folder_variable());
        own
    }

    /// These variables with `target`'s folder and token, and without anybody else's.
    pub(crate) fn of_account(&self, target: &Target, all: &[Target]) -> Self {
        let runner = target.account.runner;
        let mut own = self.without_account(runner, all);
        if target.sets_folder {
            // macOS's Keychain names Claude Code's login by the variable as it is spelled. So a
            // value that already names the folder keeps its trailing slash.
            let given = self.value(runner.folder_variable()).filter(|it| target.folder == *it);
            own.set(runner.folder_variable(), given.unwrap_or(target.folder.as_os_str()));
        }
        if let Some(name) = target.account.token_variable.as_ref().map(|name| name.as_str())
            && let Some(token) = self.value(name)
        {
            own.set(name, token);
            for variable in cli_token_variables(runner, name, token) {
                own.set(variable, token);
            }
        }
        own
    }

    /// Whether `kept`, a part of `expanded`, may have come out of a variable.
    ///
    /// Claude Code reports commands and URLs with `${NAME}` already replaced, and a scan never
    /// shows what a variable holds.
    pub(crate) fn may_have_supplied(&self, kept: &str, expanded: &str) -> bool {
        /// These hold names and paths that commands have in common with them by chance.
        const ORDINARY: [&str; 7] = ["_", "SHELL", "USER", "LOGNAME", "USERNAME", "NODE", "EDITOR"];
        /// A shorter value is in many a name by chance, and is no token.
        const SHORTEST: usize = 6;
        /// No real command or URL is this long, and the search below is quadratic.
        const LONGEST: usize = 16 * 1024;
        if expanded.len() > LONGEST {
            return true;
        }
        let kept = kept.rsplit("://").next().unwrap_or(kept).to_ascii_lowercase();
        let expanded = expanded.to_ascii_lowercase();
        let places: Vec<_> = expanded.match_indices(&kept).map(|(at, _)| at).collect();
        self.0.iter().filter(|(name, _)| !ORDINARY.iter().any(|it| name == it)).any(|(_, value)| {
            let value = value.to_string_lossy().to_ascii_lowercase();
            let overlaps = |at: usize| {
                places.iter().any(|&place| at < place + kept.len() && place < at + value.len())
            };
            value.len() >= SHORTEST && expanded.match_indices(&value).any(|(at, _)| overlaps(at))
        })
    }
}

/// Whether heads removes `name` from the environment of `runner`'s accounts, unless it is their token.
pub(crate) fn is_withheld(name: &str, runner: Runner, all: &[Target]) -> bool {
    credentials(runner).contains(&name) || token_variables(all).any(|it| it == name)
}

fn token_variables(all: &[Target]) -> impl Iterator<Item = &str> {
    all.iter().filter_map(|target| Some(target.account.token_variable.as_ref()?.as_str()))
}

fn credentials(runner: Runner) -> &'static [&'static str] {
    if runner == Runner::Codex { CODEX_CREDENTIALS } else { CLAUDE_CREDENTIALS }
}

/// The variables in which the CLI expects this kind of token. If the CLI reads `name` itself, that
/// decides the kind.
fn cli_token_variables(runner: Runner, name: &str, token: &OsStr) -> &'static [&'static str] {
    let begins = |prefix: &str| token.as_encoded_bytes().starts_with(prefix.as_bytes());
    match runner {
        Runner::Codex if name == "CODEX_ACCESS_TOKEN" || begins("eyJ") => &["CODEX_ACCESS_TOKEN"],
        Runner::Codex => &["CODEX_API_KEY", "OPENAI_API_KEY"],
        _ if CLAUDE_CREDENTIALS.contains(&name) => &[],
        _ if begins("sk-ant-api") => &["ANTHROPIC_API_KEY"],
        _ => &["CLAUDE_CODE_OAUTH_TOKEN"],
    }
}

/// Windows does not tell `Path` from `PATH`.
fn key(name: impl AsRef<OsStr>) -> OsString {
    if cfg!(windows) { name.as_ref().to_ascii_uppercase() } else { name.as_ref().into() }
}

impl<K: AsRef<OsStr>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (key(name), value.into())).collect())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Environment({} variables)", self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_value_that_overlaps_the_kept_part_counts() {
        let variables = [("TENANT", "Acme-corp"), ("HOME", "/home/user"), ("SHELL", "/bin/bash")];
        let environment = Environment::from_iter(variables);
        let supplied = |kept, expanded| environment.may_have_supplied(kept, expanded);
        assert!(supplied("https://acme-corp.example.com", "https://Acme-corp.example.com/x"));
        assert!(!supplied("https://example.com", "https://example.com/Acme-corp"));
        assert!(!supplied("server", "/home/user/bin/server"));
        assert!(!supplied("bash", "/bin/bash"));
    }
}
