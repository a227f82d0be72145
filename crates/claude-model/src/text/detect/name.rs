//! What the name of a variable, header, flag or field says about its value.

use alloc::vec::Vec;

use super::placeholder::words_of;

/// What a name says about its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// `API_TOKEN`, `--password`: any literal value is a secret.
    Secret,
    /// `KEY`, `--auth`: often a secret, but also a mode or a short identifier.
    Likely,
    /// `CLIENT_ID`, `TOKEN_FILE`: the value may look generated, and is still no secret.
    Public,
    /// `--user`: no secret, unless it is `name:password`.
    Login,
    /// `-p`, `USE_PASSWORD`: only a value that looks like a password or a token is one.
    Possible,
    /// The name says nothing, so the value is judged by its looks.
    #[default]
    Neutral,
}

/// These words name a secret even at the end of a longer word, as in `PGPASSWORD` and `apikey`.
const SECRET_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "mnemonic",
    "apikey",
    "accesskey",
    "privatekey",
];
const SECRET_WORDS: &[&str] =
    &["authorization", "bearer", "cookie", "pass", "pat", "psk", "psw", "pw", "pwd"];
const LIKELY_WORDS: &[&str] = &["auth", "cred", "credential", "jwt", "key", "sig", "signature"];

/// At the end of a name, these words only name a variant and are ignored, as in `DB_PASSWORD_PROD`.
const VARIANTS: &[&str] = &["dev", "local", "new", "old", "prod", "production", "staging", "test"];

/// At the end of a name, these words mean that the value describes a secret but is not the secret,
/// as in `TOKEN_FILE`.
const ABOUT: &[&str] = &[
    "address",
    "algo",
    "algorithm",
    "arn",
    "audience",
    "backend",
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
    "interval",
    "issuer",
    "lifetime",
    "limit",
    "method",
    "mode",
    "model",
    "name",
    "path",
    "port",
    "prefix",
    "provider",
    "realm",
    "region",
    "scope",
    "scopes",
    "size",
    "store",
    "strategy",
    "timeout",
    "ttl",
    "type",
    "vault",
    "version",
];

/// At the end of a name, these words mean an identifier, as in `CLIENT_ID`, unless the name also
/// has a word for a secret, as in `PASSWORD_DB`.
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
    "appid",
    "assistant",
    "build",
    "checksum",
    "clientid",
    "contract",
    "deployment",
    "design",
    "device",
    "instance",
    "parent",
    "price",
    "revision",
    "serial",
    "thumbprint",
];

/// Before `key`, these words mean a key that is not secret, as in `PUBLIC_KEY` and `CACHE_KEY`.
const OPEN_KEYS: &[&str] = &[
    "cache",
    "file",
    "hot",
    "partition",
    "project",
    "public",
    "repo",
    "routing",
    "site",
    "sort",
    "space",
    "team",
    "publishable",
];

/// A name that starts with one of these words is a switch, such as `--no-auth` or `USE_TOKEN`.
const SWITCHES: &[&str] = &[
    "allow", "ask", "disable", "enable", "max", "no", "prompt", "require", "show", "skip", "use",
    "with", "without",
];

/// What the name of a variable, header, flag or field says about its value.
pub fn meaning(name: &str) -> Meaning {
    let lower = name.to_ascii_lowercase();
    let mut words: Vec<&str> = words_of(name).filter_map(|range| lower.get(range)).collect();
    words.pop_if(|last| VARIANTS.contains(last));
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    // Plurals count too. A name like `DBPASS` is only likely to mean a secret, because it cannot be
    // told from `BYPASS`.
    let is_likely = |word: &&str| {
        let one = singular(word);
        LIKELY_WORDS.contains(&one)
            || is_secret(&one)
            || word.ends_with("pass")
            || word.ends_with("pwd")
    };
    match words.as_slice() {
        [] | [.., "var" | "command" | "cmd" | "helper" | "stdin"] => Meaning::Neutral,
        [first, .., last] if SWITCHES.contains(first) && is_secret(last) => Meaning::Possible,
        [first, ..] if SWITCHES.contains(first) => Meaning::Neutral,
        ["a" | "k" | "p"] if name.starts_with('-') => Meaning::Possible,
        ["u"] | [.., "user" | "username" | "login"] => Meaning::Login,
        [
            ..,
            "api" | "access" | "secret" | "private" | "encryption" | "signing" | "master",
            "key",
        ]
        | [.., "api", "hash"]
        | [.., "basic" | "http", "auth"]
        | [.., "seed", "phrase"] => Meaning::Secret,
        [.., last] if is_secret(last) => Meaning::Secret,
        [.., last] if ABOUT.contains(last) => Meaning::Public,
        [.., kind, "key" | "keys"] if OPEN_KEYS.contains(kind) => Meaning::Public,
        [.., "session", "id"] => Meaning::Likely,
        all if all.iter().any(is_secret) => Meaning::Likely,
        [.., last] if IDENTIFIERS.contains(&singular(last)) => Meaning::Public,
        all if all.iter().any(is_likely) => Meaning::Likely,
        _ => Meaning::Neutral,
    }
}

/// Whether the lower-case `text` starts with a stem such as `auth` or `pass`. Every name that means
/// a secret or a login contains one of these stems.
pub(super) fn starts_with_stem(text: &[u8]) -> bool {
    let stems: &[&str] = match text {
        [b'a', b'u' | b'p', ..] => &["auth", "api"],
        [b'b', b'e', ..] => &["bearer"],
        [b'c', b'o' | b'r', ..] => &["cookie", "cred"],
        [b'j', b'w', ..] => &["jwt"],
        [b'k', b'e', ..] => &["key"],
        [b'l', b'o', ..] => &["login"],
        [b'm', b'n', ..] => &["mnemonic"],
        [b'p', b'a', b't', b'h' | b't', ..] => return false,
        [b'p', b'a' | b'h' | b's' | b'w', ..] => &["pass", "pat", "phrase", "psk", "psw", "pw"],
        [b's', b'e' | b'i', ..] => &["secret", "session", "sig"],
        [b't', b'o', ..] => &["token"],
        [b'u', b's', ..] => &["user"],
        _ => return false,
    };
    stems.iter().any(|stem| text.starts_with(stem.as_bytes()))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether `value` only repeats `name`, as in `GITHUB_TOKEN=github-token` or
/// `API_KEY=process.env.API_KEY`.
pub fn is_restated(name: &str, value: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    letters(value).strip_suffix(&letters(name)).is_some_and(|before| {
        let is_word = before.len() <= 12 && before.chars().all(char::is_alphabetic);
        before.is_empty() || (is_word && words_of(name).count() > 1)
    })
}

/// Whether `word` is the name of an HTTP header, such as `Authorization` or `X-Api-Key`.
pub fn is_header(word: &str) -> bool {
    word == "Authorization" || word.starts_with("X-")
}

/// Whether what follows `word` in a URL's path is an identifier, as after `tenants` or `archive`.
pub(super) fn leads_to_identifier(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    IDENTIFIERS.contains(&singular(&word))
        || matches!(&*word, "archive" | "blob" | "d" | "folders" | "raw" | "tarball" | "tree")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_of_a_secret_has_a_stem() {
        let others = ["api_hash", "seed_phrase", "session_id", "username", "login"];
        for name in [SECRET_ENDINGS, SECRET_WORDS, LIKELY_WORDS, &others].concat() {
            let mut rests = (0..name.len()).filter_map(|at| name.as_bytes().get(at..));
            assert!(rests.any(starts_with_stem), "{name}");
        }
    }
}
