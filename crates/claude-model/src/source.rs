use alloc::string::ToString;
use core::fmt;
use core::marker::PhantomData;
use core::str::FromStr;

use crate::word::{Spelling, words};
use crate::{Account, Label, Location, UnknownValue, say};

words! {
    /// A program that loads MCP servers, skills or plugins.
    Client {
        /// Claude Code.
        ClaudeCode = "claude-code",
        /// Claude Desktop.
        ClaudeDesktop = "claude-desktop",
        /// Codex.
        Codex = "codex",
        /// Cursor.
        Cursor = "cursor",
        /// Visual Studio Code.
        VsCode = "vscode",
        /// Windsurf.
        Windsurf = "windsurf",
        /// Gemini CLI.
        Gemini = "gemini",
        /// Zed.
        Zed = "zed",
        /// OpenCode.
        OpenCode = "opencode",
        /// GitHub Copilot CLI.
        Copilot = "copilot",
        /// Cline, in the editor and on the command line.
        Cline = "cline",
        /// Kiro.
        Kiro = "kiro",
        /// Roo Code.
        Roo = "roo",
        /// Amp.
        Amp = "amp",
        /// Google Antigravity.
        Antigravity = "antigravity",
    }
}

impl Client {
    /// Whether heads has rules for this client's hooks and subagents. For the other clients they
    /// are listed as settings and files, so a count of zero hooks or subagents would be wrong.
    pub const fn has_rules_for_hooks(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex)
    }

    /// The name that people know it by.
    pub const fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Windsurf => "Windsurf",
            Self::Gemini => "Gemini CLI",
            Self::Zed => "Zed",
            Self::OpenCode => "OpenCode",
            Self::Copilot => "Copilot CLI",
            Self::Cline => "Cline",
            Self::Kiro => "Kiro",
            Self::Roo => "Roo Code",
            Self::Amp => "Amp",
            Self::Antigravity => "Antigravity",
        }
    }
}

words! {
    /// For whom, or by whom, something is configured.
    Scope {
        /// For the user, in every folder.
        User = "user",
        /// For the user, in one project.
        Local = "local",
        /// In a project's own files.
        Project = "project",
        /// By a plugin.
        Plugin = "plugin",
        /// By an extension of Claude Desktop.
        Extension = "extension",
        /// By an administrator.
        Managed = "managed",
    }
}

/// A client and a scope, written `code-user`, `desktop` or `codex-project`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Source {
    /// The client that is given the entry.
    pub client: Client,
    /// Where it is given.
    pub scope: Scope,
}

impl Source {
    /// The source of that client and scope.
    pub const fn new(client: Client, scope: Scope) -> Self {
        Self { client, scope }
    }

    /// Each client with each scope, whether or not that client has the scope.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_client = |client| Scope::ALL.iter().map(move |scope| Self::new(client, *scope));
        Client::ALL.iter().copied().flat_map(of_client)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.client, self.scope) {
            (Client::ClaudeDesktop, Scope::User) => formatter.write_str("desktop"),
            (Client::ClaudeDesktop, scope) => write!(formatter, "desktop-{scope}"),
            (Client::ClaudeCode, scope) => write!(formatter, "code-{scope}"),
            (client, scope) => write!(formatter, "{client}-{scope}"),
        }
    }
}

impl FromStr for Source {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        let found = Self::all().find(|source| source.to_string() == text);
        found.ok_or_else(|| UnknownValue::new(say!("a client and a scope, such as code-user")))
    }
}

impl<'de> serde::Deserialize<'de> for Source {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_str(Spelling(PhantomData))
    }
}

impl serde::Serialize for Source {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The project or plugin that a row belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Within {
    /// A project's folder.
    Project(Location),
    /// A plugin's `name@marketplace`.
    Plugin(Label),
}

impl Within {
    /// The path or the plugin's id.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Project(folder) => folder.as_str(),
            Self::Plugin(id) => id.as_str(),
        }
    }
}

/// The client, scope, project and account that a row belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    /// The client and scope.
    pub source: Source,
    /// The project or plugin, if any.
    pub within: Option<Within>,
    /// The account, for a client that has accounts.
    pub account: Option<alloc::sync::Arc<Account>>,
}
