use crate::word::words;
use crate::{Client, KeyName, Label, Location};

/// One login of one CLI: a folder with its own servers, skills and plugins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Account {
    /// The registry's name for it, or else its folder's.
    pub name: Label,
    /// The CLI that uses it.
    pub runner: Runner,
    /// Its folder.
    pub dir: Location,
    /// For a token account, the variable that holds the token.
    pub token_variable: Option<KeyName>,
    /// Whether it is the machine's own login: `~/.claude` or `~/.codex`.
    pub own: bool,
}

impl Account {
    /// How the account signs in.
    pub fn kind(&self) -> AccountKind {
        if self.token_variable.is_some() { AccountKind::Token } else { AccountKind::Login }
    }
}

words! {
    /// A CLI that has accounts. The spelling is also its program's name.
    Runner {
        /// Claude Code.
        Claude = "claude",
        /// Codex.
        Codex = "codex",
    }
}

impl Runner {
    /// The client that this CLI is.
    pub const fn client(self) -> Client {
        match self {
            Self::Claude => Client::ClaudeCode,
            Self::Codex => Client::Codex,
        }
    }

    /// The variable that selects an account's folder.
    pub const fn folder_variable(self) -> &'static str {
        match self {
            Self::Claude => "CLAUDE_CONFIG_DIR",
            Self::Codex => "CODEX_HOME",
        }
    }
}

words! {
    /// How an account signs in.
    AccountKind {
        /// With a login that the CLI keeps.
        Login = "login",
        /// With a token from a variable.
        Token = "token",
    }
}
