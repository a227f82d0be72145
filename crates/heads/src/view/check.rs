use claude_model::{Client, Connection, DetailCode, Label, Sentence, Source, State, TokenUse};

use super::{HealthRow, Note, SCHEMA_VERSION, Server, Skipped};
use crate::Owner;
use crate::problems::Problem;

named! {
    /// Whether the servers that load in a folder connect.
    pub struct Check {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if a server failed, needs a sign-in or gave no answer. With no server to check, it
        /// is false if one was named or a file could not be read.
        pub ok: bool,
        /// The folder that was asked about.
        pub folder: String,
        /// The servers that load there, by client and account.
        pub servers: Vec<CheckedServer>,
        /// The servers that were found there and not started, each with the reason.
        pub not_checked: Vec<UncheckedServer>,
        /// What each client that was asked says of its own files. It has no bearing on `ok`.
        pub clients: Vec<CheckedClient>,
        /// The clients' own token figures. Only Claude Code gives them.
        pub context: Vec<CheckedContext>,
        /// What was left alone, so that servers may be missing.
        pub skipped: Vec<Skipped>,
        /// What was not started and why, and what limits the answer.
        pub next: Vec<String>,
    }

    /// One server of one client and account, with what that client's CLI said of it.
    pub struct CheckedServer {
        /// The `id` of its row in the listing of that folder; null for a server that no file names.
        pub id: Option<String>,
        /// The name as the client shows it.
        pub name: String,
        /// The client that loads it.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The client whose CLI tried it. For Claude Desktop and the editors that is Claude Code.
        #[schemars(with = "String")]
        pub checked_with: Client,
        /// The client and the scope, such as `code-user`; null for a server that no file names.
        #[schemars(with = "Option<String>")]
        pub source: Option<Source>,
        /// The file that defines it, if one does.
        pub file: Option<String>,
        /// Whether it connects.
        #[schemars(with = "String")]
        pub state: Connection,
        /// Why not, as a fixed reason that may be reworded.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub detail: Option<String>,
        /// Why not, as a stable code.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<String>")]
        pub detail_code: Option<DetailCode>,
        /// The number of its tools, if it is connected and the CLI counts them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tools: Option<usize>,
        /// Those tools by name.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tool_list: Option<Vec<Tool>>,
        /// What the files show: the warnings of its row in the listing.
        pub warnings: Vec<Note>,
        /// What to change, and in which file.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fix: Option<String>,
        /// The part of `fix` that can be pasted into a shell.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub command: Option<String>,
    }

    /// A server that was not started.
    pub struct UncheckedServer {
        /// The `id` of its row in the listing of that folder.
        pub id: String,
        /// The name as the client shows it.
        pub name: String,
        /// The client that has it.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// Whether it loads, as in the listing.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it was not started; may be reworded.
        pub reason: String,
    }

    /// What a client's own CLI says of its files.
    pub struct CheckedClient {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// The CLI's version, if it says.
        pub version: Option<String>,
        /// What it refuses or ignores, and where heads' own reading differs.
        pub problems: Vec<HealthRow>,
    }

    /// A client's own count of what its skills and subagents take at start-up.
    pub struct CheckedContext {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// The model's window, in tokens.
        pub window_tokens: u64,
        /// The list of skills, the built-in ones included.
        pub skill_tokens: u64,
        /// The subagents' descriptions.
        pub agent_tokens: u64,
        /// False where the folder is not trusted, so that the project's own were not counted.
        pub with_project: bool,
    }

    /// One tool of a server. The hints are the server's own claims, and null where none came.
    pub struct Tool {
        /// Null where it does not look like a name, or looks like a token.
        pub name: Option<String>,
        /// Whether the server says that it changes nothing.
        pub read_only: Option<bool>,
        /// Whether the server says that it may delete or overwrite.
        pub destructive: Option<bool>,
    }
}

impl Check {
    pub(crate) fn new(
        _: &Owner,
        folder: String,
        is_whole: bool,
        servers: Vec<CheckedServer>,
        skipped: Vec<Skipped>,
        next: Vec<String>,
    ) -> Self {
        let is_fine =
            |it: &CheckedServer| matches!(it.state, Connection::Connected | Connection::Disabled);
        let ok = is_whole && servers.iter().all(is_fine);
        Self {
            schema_version: SCHEMA_VERSION,
            ok,
            folder,
            servers,
            not_checked: Vec::new(),
            clients: Vec::new(),
            context: Vec::new(),
            skipped,
            next,
        }
    }
}

impl CheckedServer {
    /// A server of which the CLI has said nothing yet.
    pub(crate) fn new(
        name: &Label,
        client: Client,
        checked_with: Client,
        account: Option<&str>,
        row: Option<&Server>,
    ) -> Self {
        Self {
            id: row.map(|row| row.id.clone()),
            name: name.to_string(),
            client,
            account: account.map(String::from),
            checked_with,
            source: row.map(|row| row.source),
            file: row.map(|row| row.file.clone()),
            state: Connection::Unknown,
            detail: None,
            detail_code: None,
            tools: None,
            tool_list: None,
            warnings: row.map(|row| row.warnings.clone()).unwrap_or_default(),
            fix: None,
            command: None,
        }
    }

    pub(crate) fn set_fix(&mut self, fix: Option<Sentence>) {
        self.command = fix.as_ref().and_then(Sentence::command).map(String::from);
        self.fix = fix.map(String::from);
    }
}

impl UncheckedServer {
    pub(crate) fn new(row: &Server, reason: String) -> Self {
        Self {
            id: row.id.clone(),
            name: row.listed_as.clone(),
            client: row.client,
            account: row.account.clone(),
            state: row.state,
            reason,
        }
    }
}

impl CheckedClient {
    pub(crate) fn new(
        client: Client,
        account: Option<&str>,
        version: Option<&Label>,
        problems: &[Problem],
    ) -> Self {
        Self {
            client,
            account: account.map(String::from),
            version: version.map(Label::to_string),
            problems: problems.iter().map(HealthRow::new).collect(),
        }
    }
}

impl CheckedContext {
    pub(crate) fn new(
        client: Client,
        account: Option<&str>,
        tokens: TokenUse,
        with_project: bool,
    ) -> Self {
        Self {
            client,
            account: account.map(String::from),
            window_tokens: tokens.window,
            skill_tokens: tokens.skills,
            agent_tokens: tokens.agents,
            with_project,
        }
    }
}

impl Tool {
    pub(crate) fn all(tools: &[claude_model::Tool]) -> Vec<Self> {
        let view = |tool: &claude_model::Tool| Self {
            name: tool.name.as_ref().map(ToString::to_string),
            read_only: tool.read_only,
            destructive: tool.destructive,
        };
        let mut tools: Vec<_> = tools.iter().map(view).collect();
        tools.sort_by(|left, right| left.name.cmp(&right.name));
        tools
    }
}
