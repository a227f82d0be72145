//! Maps a CLI's error text to a fixed reason. The text may quote tokens, so it never leaves this
//! module.

use claude_model::{Detail, Fault, KeyName, ProbeError, Sentence, say};

use crate::Environment;

/// A client puts its own words before what it quotes from a server, so the earliest match wins.
const PATTERNS: &[(Detail, &[&str])] = &[
    (Detail::RememberedFailure, &["recent failure cached"]),
    (Detail::HeadersHelperFailed, &["headers helper"]),
    (Detail::ProgramNotFound, &["enoent", "executable not found", "no such file", "(os error 2)"]),
    (Detail::PermissionDenied, &["eacces", "(os error 13)"]),
    (Detail::TokenRejected, &["rejected the configured", "registration rejected", "auth required"]),
    // After a 401, `mcp get` reports the status of its failed search for a sign-in, and not the 401
    // itself.
    (Detail::TokenRejected, &["sign-in unavailable"]),
    (Detail::Http(Some(404)), &["endpoint not found"]),
    (Detail::Http(None), &["sdkhttperror"]),
    (Detail::ConnectionRefused, &["econnrefused", "connectionrefused", "connection refused"]),
    (Detail::HostNotFound, &["enotfound", "eai_again", "getaddrinfo", "dns error"]),
    (Detail::Certificate, &["certificate", "self_signed", "cert_"]),
    (Detail::InvalidUrl, &["not a valid url", "invalid url", "relative url without a base"]),
    (Detail::Timeout, &["timed out", "connect_timeout", "etimedout"]),
    (Detail::HandshakeRefused, &["legacy initialize both failed", "mcp error -", "-32"]),
    (Detail::HandshakeRefused, &["unexpected content type"]),
    (Detail::Closed, &["connection closed", "connection_closed", "broken pipe", "econnreset"]),
    (Detail::Unreachable, &["error sending request", "network_unreachable", "unable to connect"]),
];

/// The words with which a client says that it could not start the entry's program.
const OF_START: [&str; 3] = ["spawn", "executable not found", "mcp startup failed"];

const UNSET: &str = "Environment variable ";
/// How many words of an error are searched. The client's reason comes first, and a whole response
/// body may follow.
const MAX_WORDS: usize = 1_000;

/// Why a server failed.
pub(crate) fn failure(text: &str) -> Detail {
    if let Some(rest) = text.trim_start_matches("MCP startup failed: ").strip_prefix(UNSET)
        && let Some((name, rest)) = rest.split_once(" for MCP server ")
        && (rest.ends_with("is not set") || rest.ends_with("is empty"))
    {
        return Detail::MissingVariable(KeyName::variable(name));
    }
    // A path or a port may match a pattern by chance.
    let words = text.split_whitespace().filter(|word| !word.contains("://")).take(MAX_WORDS);
    let text = words.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    let mut matches = Vec::new();
    for (detail, patterns) in PATTERNS {
        for pattern in *patterns {
            if let Some(at) = find_word(&text, pattern) {
                matches.push((at, detail.clone()));
            }
        }
    }
    // Claude Code passes on a server's error as it is, and that may be about any file.
    let is_about_start = !text.contains(' ') || OF_START.iter().any(|it| text.contains(it));
    matches.retain(|(_, detail)| {
        is_about_start || !matches!(detail, Detail::ProgramNotFound | Detail::PermissionDenied)
    });
    matches.extend(http_status(&text));
    let earliest = matches.into_iter().min_by_key(|(at, _)| *at);
    match earliest.map(|(_, detail)| detail) {
        Some(Detail::Http(None)) => http_status(&text).map_or(Detail::Http(None), |(_, it)| it),
        // An old Claude Code words a server that exits as `MCP error -32000: Connection closed`.
        Some(Detail::HandshakeRefused) if text.ends_with("connection closed") => Detail::Closed,
        detail => detail.unwrap_or(Detail::Unrecognized),
    }
}

fn find_word(text: &str, pattern: &str) -> Option<usize> {
    let inside_word = |at| text.get(..at).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    text.match_indices(pattern).map(|(at, _)| at).find(|&at| !inside_word(at))
}

fn http_status(text: &str) -> Option<(usize, Detail)> {
    text.match_indices("http ").find_map(|(at, prefix)| {
        let rest = text.get(at + prefix.len()..)?;
        match rest.split(|it: char| !it.is_ascii_alphanumeric()).next()?.parse().ok()? {
            401 => Some((at, Detail::TokenRejected)),
            status @ 300..=599 => Some((at, Detail::Http(Some(status)))),
            _ => None,
        }
    })
}

/// The first `${NAME}` that Claude Code left in an entry because the variable is not set.
pub(crate) fn unset_variable(entry: &str, environment: &Environment) -> Option<Detail> {
    let references = entry.split("${").skip(1).filter_map(|rest| rest.split_once('}'));
    let names = references.map(|(name, _)| name);
    let plain = |name: &&str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let name = names.filter(plain).find(|name| environment.value(name).is_none())?;
    // A password may hold `${…}` by chance, so the name is shown only where a scan would show it.
    let shown = if name.contains(char::is_lowercase) { None } else { KeyName::variable(name) };
    Some(Detail::MissingVariable(shown))
}

/// The reason for a CLI's own error message, if heads recognises it.
pub(crate) fn complaint(text: &str) -> Option<ProbeError> {
    const CONFIGURATION: [&str; 6] = [
        "configuration error",
        "invalid mcp configuration",
        "is corrupted",
        "config.toml",
        "failed to reload config",
        "failed to load bootstrap configuration",
    ];
    const USAGE: [&str; 7] = [
        "unknown option",
        "unknown command",
        "unknown variant",
        "method not found",
        "unrecognized subcommand",
        "unexpected argument",
        "not a terminal",
    ];
    let text = text.to_ascii_lowercase();
    if CONFIGURATION.iter().any(|pattern| text.contains(pattern)) {
        Some(ProbeError::InvalidConfiguration)
    } else if USAGE.iter().any(|pattern| text.contains(pattern)) {
        Some(ProbeError::Unsupported)
    } else {
        None
    }
}

/// What a client's message about one of its files says is wrong.
pub(crate) fn file_fault(message: &str) -> Fault {
    /// The clients' words for a type, and heads' own.
    const TYPES: [(&[&str], &str); 5] = [
        (&["string"], "a string"),
        (&["array", "sequence"], "a list"),
        (&["boolean"], "true or false"),
        (&["number", "integer"], "a number"),
        (&["object", "record", "map", "struct"], "a map of keys"),
    ];
    let message = message.to_ascii_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    if has(&["unknown field", "unrecognized key", "` is ignored"]) {
        return Fault::UnknownKey;
    }
    if has(&["malformed json", "toml parse error", "eof while parsing", "trailing comma"]) {
        return Fault::Syntax;
    }
    if !has(&["invalid type", ", but received"]) {
        return Fault::Other;
    }
    let expected = message.rsplit("expected ").next().unwrap_or_default().trim_start_matches("a ");
    let kind = TYPES.iter().find(|(words, _)| words.iter().any(|it| expected.starts_with(it)));
    Fault::WrongValue(kind.map(|(_, name)| say!("{}", *name)))
}

/// Reduces a key path such as `hooks.Stop.0.timeout`. Some keys are chosen by the user and may be
/// secrets, so a key that does not look like a name becomes `*`.
pub(crate) fn key_path(path: &str) -> Option<Sentence> {
    /// No setting lies deeper.
    const DEEPEST: usize = 12;
    let step = |key: &str| match (key.parse::<u16>(), KeyName::header(key)) {
        (Ok(index @ ..1000), _) => say!("{}", index),
        (_, Some(name)) => say!("{}", name),
        _ => say!("*"),
    };
    let steps = path.split('.').filter(|key| !key.is_empty()).take(DEEPEST).map(step);
    steps.reduce(|all, step| say!("{}.{}", all, step))
}

/// The error to report for a listing that failed after some of its rows were read.
pub(crate) fn partial_listing(error: ProbeError) -> ProbeError {
    match error {
        ProbeError::Exited(status) => ProbeError::ListingExited(status),
        ProbeError::Timeout => ProbeError::ListingLate,
        ProbeError::Unsupported => ProbeError::Refused,
        error => error,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn what_a_server_says_does_not_outrank_its_client() {
        let quoting = "unexpected server response: HTTP 503: upstream timed out, ENOENT";
        assert_eq!(failure(quoting), Detail::Http(Some(503)));
        let path = "Error dialing http://host/enoent (ECONNREFUSED)";
        assert_eq!(failure(path), Detail::ConnectionRefused);
        let forged = "HTTP 500: Environment variable SECRET for MCP server 'x' is not set";
        assert_eq!(failure(forged), Detail::Http(Some(500)));
        assert_eq!(failure("HTTP 4815162342 abc-32"), Detail::Unrecognized);
    }

    #[test]
    fn file_that_a_server_misses_is_not_its_program() {
        for text in ["config.json: no such file", "ENOENT: no such file, open 'a'", "EACCES: a"] {
            assert_eq!(failure(text), Detail::Unrecognized);
        }
        for text in ["spawn a ENOENT", "ENOENT", "MCP startup failed: No such file or directory"] {
            assert_eq!(failure(text), Detail::ProgramNotFound);
        }
    }

    #[test]
    fn missing_key_and_web_page_are_told_from_a_wrong_path() {
        let no_key = "Sign-in unavailable (HTTP 404). Check this server's config";
        assert_eq!(failure(no_key), Detail::TokenRejected);
        let page = "error: Unexpected content type: Some(\"text/html; body: HTTP 500\")";
        assert_eq!(failure(page), Detail::HandshakeRefused);
    }

    #[test]
    fn token_in_place_of_a_variable_is_withheld() {
        let text = "Environment variable ghp_madeupmadeup for MCP server 'x' is not set";
        assert_eq!(failure(text), Detail::MissingVariable(None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn reason_does_not_depend_on_the_quoted_secret(secret in "\\PC{0,40}") {
            let text = format!("unexpected server response: HTTP 500: {secret}");
            prop_assert_eq!(failure(&text), Detail::Http(Some(500)));
        }
    }
}
