use alloc::vec::Vec;

use crate::word::words;
use crate::{FindingPlace, KeyName, Locator, Origin, Package, Program, Runs};

/// The details of an [`Item`](crate::Item) that is an MCP server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// The parts of the entry that are safe to show.
    pub shape: Shape,
    /// The package that a known launcher runs for it.
    pub package: Option<Package>,
    /// The origin of a URL that a launcher is given instead of a package, or that `mcp-remote` is
    /// given.
    pub launcher_origin: Option<Origin>,
    /// The programs, scripts, packages, hosts and variables that the server would use.
    pub runs: Runs,
    /// How it signs in.
    pub auth: Auth,
    /// Whether it is heads itself.
    pub status: Status,
    /// Where it seems to hold a plain-text secret.
    pub secrets: Vec<FindingPlace>,
    /// Where the server's entry is written. `None` if a part of the path or of a key cannot be
    /// shown.
    pub locator: Option<Locator>,
    /// If the client merges several entries into this server: all of them, including the server's
    /// own, from lowest to highest precedence.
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
        /// The server is remote, and either needs no sign-in or uses the client's OAuth sign-in.
        NoneOrOauth = "none-or-oauth",
        /// None of these. A secret may still sit in an argument.
        None = "none",
    }
}

words! {
    /// Whether a server is heads itself or any other server.
    Status {
        /// An ordinary server.
        Found = "found",
        /// The server of heads or of hz.
        Itself = "self",
    }
}
