//! From error text to a fixed reason. The text quotes tokens, and goes no further than here.

use claude_model::{Detail, KeyName, ProbeError};

use crate::Environment;

/// A client puts its own words before what it quotes from a server, so the earliest sign wins.
const SIGNS: &[(Detail, &[&str])] = &[
    (Detail::RememberedFailure, &["recent failure cached"]),
    (Detail::ProgramNotFound, &["enoent", "executable not found", "no such file", "(os error 2)"]),
    (Detail::PermissionDenied, &["eacces", "(os error 13)"]),
    (Detail::TokenRejected, &["rejected the configured", "registration rejected", "auth required"]),
    (Detail::Http(Some(404)), &["endpoint not found"]),
    (Detail::Http(None), &["sdkhttperror"]),
    (Detail::ConnectionRefused, &["econnrefused", "connectionrefused", "connection refused"]),
    (Detail::HostNotFound, &["enotfound", "eai_again", "getaddrinfo", "dns error"]),
    (Detail::Certificate, &["certificate", "self_signed", "cert_"]),
    (Detail::InvalidUrl, &["not a valid url", "invalid url", "relative url without a base"]),
    (Detail::Timeout, &["timed out", "connect_timeout", "etimedout"]),
    (Detail::HandshakeRefused, &["legacy initialize both failed", "mcp error -", "-32"]),
    (Detail::Closed, &["connection closed", "connection_closed", "broken pipe", "econnreset"]),
    (Detail::Unreachable, &["error sending request", "network_unreachable", "unable to connect"]),
];

/// Why a server failed.
pub(crate) fn failure(text: &str) -> Detail {
    if let Some(rest) = text.trim_start_matches("MCP startup failed: ").strip_prefix(UNSET)
        && let Some((name, rest)) = rest.split_once(" for MCP server ")
        && (rest.ends_with("is not set") || rest.ends_with("is empty"))
    {
        return Detail::MissingVariable(KeyName::variable(name));
    }
    // A path or a port may spell a sign by chance.
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    let text = words.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    let found = SIGNS.iter().flat_map(|(detail, signs)| {
        signs.iter().filter_map(|sign| Some((find_word(&text, sign)?, detail.clone())))
    });
    let earliest = found.chain(http_status(&text)).min_by_key(|(at, _)| *at);
    match earliest.map(|(_, detail)| detail) {
        Some(Detail::Http(None)) => http_status(&text).map_or(Detail::Http(None), |(_, it)| it),
        // An old Claude Code words a server that exits as `MCP error -32000: Connection closed`.
        Some(Detail::HandshakeRefused) if text.ends_with("connection closed") => Detail::Closed,
        detail => detail.unwrap_or(Detail::Unrecognized),
    }
}

const UNSET: &str = "Environment variable ";

fn find_word(text: &str, sign: &str) -> Option<usize> {
    let inside_word = |at| text.get(..at).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    text.match_indices(sign).map(|(at, _)| at).find(|&at| !inside_word(at))
}

fn http_status(text: &str) -> Option<(usize, Detail)> {
    text.match_indices("http ").find_map(|(at, sign)| {
        let rest = text.get(at + sign.len()..)?;
        match rest.split(|it: char| !it.is_ascii_alphanumeric()).next()?.parse().ok()? {
            401 => Some((at, Detail::TokenRejected)),
            status @ 300..=599 => Some((at, Detail::Http(Some(status)))),
            _ => None,
        }
    })
}

/// The first `${NAME}` that Claude Code left in an entry because the variable is not set.
pub(crate) fn unset_variable(entry: &str, environment: &Environment) -> Option<Detail> {
    let names = entry.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let plain = |name: &&str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let name = names.filter(plain).find(|name| environment.value(name).is_none())?;
    // A password may hold `${…}` by chance, so the name is shown only where a scan would show it.
    let is_shown = !name.contains(char::is_lowercase);
    Some(Detail::MissingVariable(KeyName::variable(name).filter(|_| is_shown)))
}

/// What a CLI's own complaint is about, if it is one that heads knows.
pub(crate) fn complaint(text: &str) -> Option<ProbeError> {
    const CONFIGURATION: [&str; 5] = [
        "configuration error",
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
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let configuration = has(&CONFIGURATION).then_some(ProbeError::InvalidConfiguration);
    configuration.or_else(|| has(&USAGE).then_some(ProbeError::Unsupported))
}

/// A listing's error, as it is told beside the rows that were read.
pub(crate) fn beside_rows(error: ProbeError) -> ProbeError {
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
