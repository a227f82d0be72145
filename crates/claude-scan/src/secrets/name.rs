//! What the name of a variable, header, flag or field says about its value.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    /// `API_TOKEN`, `--password`: any literal value is a secret.
    Secret,
    /// `KEY`, `--auth`: often a secret, but also a mode or a short identifier.
    Likely,
    /// `CLIENT_ID`, `TOKEN_FILE`: the value may look generated, and is still no secret.
    Public,
    #[default]
    Neutral,
}

/// Also as the end of a word, as in `PGPASSWORD` and `apikey`.
const SECRET_ENDINGS: [&str; 8] =
    ["token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "privatekey"];
const SECRET_WORDS: [&str; 7] = ["authorization", "bearer", "cookie", "pass", "pat", "pw", "pwd"];
const LIKELY_WORDS: [&str; 8] =
    ["auth", "credential", "credentials", "jwt", "key", "keys", "sig", "signature"];

/// As a name's last word, these say that the value is about something rather than the thing itself.
const PUBLIC_ENDINGS: [&str; 52] = [
    "account",
    "algorithm",
    "arn",
    "audience",
    "bucket",
    "channel",
    "commit",
    "database",
    "db",
    "digest",
    "dir",
    "directory",
    "domain",
    "email",
    "enabled",
    "expiry",
    "file",
    "fingerprint",
    "folder",
    "format",
    "hash",
    "host",
    "hostname",
    "id",
    "ids",
    "image",
    "issuer",
    "limit",
    "method",
    "mode",
    "model",
    "name",
    "org",
    "path",
    "port",
    "prefix",
    "project",
    "provider",
    "ref",
    "region",
    "rev",
    "scope",
    "scopes",
    "sha",
    "sid",
    "tenant",
    "timeout",
    "ttl",
    "type",
    "user",
    "username",
    "version",
];

/// A key of these kinds is published, or is no key to a lock.
const OPEN_KEYS: [&str; 11] = [
    "cache",
    "partition",
    "primary",
    "project",
    "public",
    "publishable",
    "repo",
    "routing",
    "sort",
    "space",
    "team",
];

/// `--no-auth` and `USE_TOKEN` are switches.
const SWITCHES: [&str; 9] =
    ["allow", "disable", "enable", "max", "no", "require", "skip", "use", "without"];

pub(super) fn meaning(name: &str) -> Meaning {
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> = words(name).filter_map(|range| lower.get(range)).collect();
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Meaning::Neutral };
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    if SWITCHES.contains(first) || matches!(*last, "var" | "command" | "cmd" | "stdin") {
        Meaning::Neutral
    } else if matches!(words.as_slice(), [.., "session", "id"]) {
        Meaning::Likely
    } else if PUBLIC_ENDINGS.contains(last)
        || matches!(words.as_slice(), [.., kind, "key"] if OPEN_KEYS.contains(kind))
    {
        Meaning::Public
    } else if is_secret(last)
        || matches!(words.as_slice(), [.., "api" | "access" | "secret" | "private", "key"])
    {
        Meaning::Secret
    } else if words.iter().any(|word| is_secret(word) || LIKELY_WORDS.contains(word)) {
        Meaning::Likely
    } else {
        Meaning::Neutral
    }
}

/// The words of `API_KEY2`, `x-api-key` or `apiKey`.
pub(super) fn words(name: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let bytes = name.as_bytes();
    let mut start = 0;
    std::iter::from_fn(move || {
        start += bytes.get(start..)?.iter().position(u8::is_ascii_alphabetic)?;
        let goes_on = |pair: &&[u8]| match pair {
            [this, next] => {
                next.is_ascii_lowercase()
                    || (next.is_ascii_uppercase() && this.is_ascii_uppercase())
            }
            _ => false,
        };
        let end = start + 1 + bytes.get(start..)?.windows(2).take_while(goes_on).count();
        Some(std::mem::replace(&mut start, end)..end)
    })
}
