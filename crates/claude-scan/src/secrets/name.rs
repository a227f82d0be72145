//! What the name of a variable, header, flag or field says about its value.

use claude_model::words_of;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    /// `API_TOKEN`, `--password`: any literal value is a secret.
    Secret,
    /// `KEY`, `--auth`: often a secret, but also a mode or a short identifier.
    Likely,
    /// `CLIENT_ID`, `TOKEN_FILE`: the value may look generated, and is still no secret.
    Public,
    /// `--user`: no secret, unless it is `name:password`.
    Login,
    /// `-p`, `-a`: a password for some programs, and a port or a package for others.
    ShortFlag,
    #[default]
    Neutral,
}

/// Also as the end of a word, as in `PGPASSWORD` and `apikey`.
const SECRET_ENDINGS: [&str; 9] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "mnemonic",
    "apikey",
    "accesskey",
    "privatekey",
];
const SECRET_WORDS: [&str; 7] = ["authorization", "bearer", "cookie", "pass", "pat", "pw", "pwd"];
const LIKELY_WORDS: [&str; 8] =
    ["auth", "credential", "credentials", "jwt", "key", "keys", "sig", "signature"];

/// As a name's last word, these say that the value is about something, as in `TOKEN_FILE`.
const ABOUT: &[&str] = &[
    "address",
    "algorithm",
    "arn",
    "audience",
    "budget",
    "count",
    "dir",
    "directory",
    "domain",
    "email",
    "enabled",
    "endpoint",
    "expiry",
    "file",
    "folder",
    "format",
    "host",
    "hostname",
    "issuer",
    "limit",
    "method",
    "mode",
    "model",
    "name",
    "path",
    "port",
    "prefix",
    "provider",
    "region",
    "scope",
    "scopes",
    "size",
    "timeout",
    "ttl",
    "type",
    "version",
];

/// These name an identifier, as in `CLIENT_ID`, or else say whose secret it is: `PASSWORD_DB`.
const IDENTIFIERS: &[&str] = &[
    "account",
    "bucket",
    "channel",
    "commit",
    "database",
    "db",
    "digest",
    "hash",
    "id",
    "ids",
    "image",
    "org",
    "project",
    "ref",
    "rev",
    "sha",
    "sid",
    "tenant",
    "fingerprint",
    "base",
    "board",
    "calendar",
    "cluster",
    "container",
    "document",
    "extension",
    "organization",
    "page",
    "profile",
    "sheet",
    "site",
    "space",
    "spreadsheet",
    "subscription",
    "table",
    "uuid",
    "workspace",
    "zone",
];

/// A key of these kinds is published, or is no key to a lock.
const OPEN_KEYS: &[&str] = &[
    "cache",
    "partition",
    "project",
    "public",
    "repo",
    "routing",
    "sort",
    "space",
    "team",
    "publishable",
];

/// `--no-auth` and `USE_TOKEN` are switches.
const SWITCHES: [&str; 9] =
    ["allow", "disable", "enable", "max", "no", "require", "skip", "use", "without"];

pub(super) fn meaning(name: &str) -> Meaning {
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> = words_of(name).filter_map(|range| lower.get(range)).collect();
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    match words.as_slice() {
        [] | [.., "var" | "command" | "cmd" | "helper" | "stdin"] => Meaning::Neutral,
        [first, ..] if SWITCHES.contains(first) => Meaning::Neutral,
        ["a" | "k" | "p"] if name.starts_with('-') => Meaning::ShortFlag,
        ["u"] | [.., "user" | "username" | "login"] => Meaning::Login,
        [
            ..,
            "api" | "access" | "secret" | "private" | "encryption" | "signing" | "master",
            "key",
        ]
        | [.., "api", "hash"]
        | [.., "seed", "phrase"] => Meaning::Secret,
        [.., last] if is_secret(last) => Meaning::Secret,
        [.., last] if ABOUT.contains(last) => Meaning::Public,
        [.., kind, "key" | "keys"] if OPEN_KEYS.contains(kind) => Meaning::Public,
        [.., "session", "id"] => Meaning::Likely,
        all if all.iter().any(is_secret) => Meaning::Likely,
        [.., last] if IDENTIFIERS.contains(last) => Meaning::Public,
        all if all.iter().any(|word| LIKELY_WORDS.contains(word)) => Meaning::Likely,
        _ => Meaning::Neutral,
    }
}

/// `GITHUB_TOKEN=github-token`: the value only says the name again.
pub(super) fn is_restated(name: &str, value: &str) -> bool {
    let letters =
        |text| str::bytes(text).filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase());
    letters(name).eq(letters(value))
}

/// `Authorization` or `X-Api-Key`.
pub(super) fn is_header(word: &str) -> bool {
    word == "Authorization" || word.starts_with("X-")
}

/// Whether what follows `word` in a URL's path is an identifier, as after `tenants` or `archive`.
pub(super) fn leads_to_identifier(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    IDENTIFIERS.contains(&word.strip_suffix('s').unwrap_or(&word))
        || matches!(&*word, "archive" | "blob" | "raw" | "tarball" | "tree")
}
