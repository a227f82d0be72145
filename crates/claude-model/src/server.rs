use alloc::vec::Vec;

use crate::word::words;
use crate::{FindingPlace, KeyName, Locator, Origin, Package, Program, Runs};

/// What an [`Item`](crate::Item) says of an MCP server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// What is left of the entry.
    pub shape: Shape,
    /// The package that a known launcher runs for it.
    pub package: Option<Package>,
    /// The address of a URL in the package's place, or of the one that `mcp-remote` is given.
    pub launcher_origin: Option<Origin>,
    /// All that it would run.
    pub runs: Runs,
    /// How it signs in.
    pub auth: Auth,
    /// Whether it is heads itself.
    pub status: Status,
    /// Where it seems to hold a plain-text secret.
    pub secrets: Vec<FindingPlace>,
    /// Where its entry is written, unless a part of that cannot be shown.
    pub locator: Option<Locator>,
    /// The entries that its client merges into this one, weakest first and with its own among them.
    pub merged_from: Vec<Locator>,
}

/// A server's entry without any value that could be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How it is reached.
    pub transport: Transport,
    /// The program of a local server.
    pub program: Option<Program>,
    /// The number of its arguments.
    pub arguments: usize,
    /// The address of a remote server.
    pub origin: Option<Origin>,
    /// The names of its variables, sorted.
    pub variables: Vec<KeyName>,
    /// The names of its headers, sorted.
    pub headers: Vec<KeyName>,
}

words! {
    /// How a server is reached.
    Transport {
        /// A local process.
        Stdio = "stdio",
        /// Streamable HTTP.
        Http = "http",
        /// Server-sent events.
        Sse = "sse",
        /// A WebSocket.
        Ws = "ws",
        /// The entry does not say.
        Unknown = "unknown",
    }
}

words! {
    /// How a server signs in: the first of these that applies.
    Auth {
        /// It is sent headers.
        Header = "header",
        /// Its URL has a user, a query or a token.
        Url = "url",
        /// Claude Desktop keeps a value for it in the keychain.
        Keychain = "keychain",
        /// It is given variables.
        Env = "env",
        /// It is remote, and open or signed in to by the client.
        NoneOrOauth = "none-or-oauth",
        /// None of these. A secret may still sit in an argument.
        None = "none",
    }
}

words! {
    /// Whether a server is somebody else's.
    Status {
        /// An ordinary server.
        Found = "found",
        /// The server of heads or of hz.
        Itself = "self",
    }
}
