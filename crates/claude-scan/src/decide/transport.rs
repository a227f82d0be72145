//! An entry's `type`, for which every client has its own words.

use claude_model::Sentence;

use super::row::Row;
use super::schema::{self, Type};
use super::server::Server;
use super::verdicts;
use crate::format::Node;

/// The words of all clients. One that a client lacks was copied from another, and is refused.
const WORDS: [&str; 10] = [
    "stdio",
    "local",
    "http",
    "streamable-http",
    "streamableHttp",
    "streamable_http",
    "sse",
    "remote",
    "ws",
    "websocket",
];

/// The words that one client takes.
pub(crate) struct Types {
    pub(crate) known: &'static [&'static str],
    /// The client, and the version of it that was run.
    pub(crate) checked: &'static str,
}

impl Types {
    /// Whether the entry's `type` is a word that a newer version may have added.
    pub(crate) fn is_new_in(&self, entry: &Node) -> bool {
        let is_unknown = entry.text_of("type").is_some_and(|word| !self.known.contains(&word));
        is_unknown && self.validate(entry).is_ok()
    }

    pub(crate) fn validate(&self, entry: &Node) -> Result<(), Sentence> {
        let refused: &[_] = match entry.text_of("type") {
            Some(word) if self.known.contains(&word) => return Ok(()),
            _ => &WORDS,
        };
        schema::check(entry, &[("type", Type::Words { known: self.known, refused })])
    }

    /// Judges the row's entry by `validate`. With a new word as its `type`, nothing is known of it.
    pub(crate) fn judge(
        &self,
        row: &mut Row<Server>,
        validate: impl FnOnce(&Node) -> Result<(), Sentence>,
    ) {
        let entry = row.item.entry.clone();
        if !self.is_new_in(&entry.node) {
            return row.apply(schema::check_entry(&entry, validate));
        }
        let known = [("type", Type::OneOf(self.known))];
        row.warnings.extend(schema::warnings(
            &entry.node,
            &known,
            &entry.file.location,
            self.checked,
        ));
        row.apply(Err(verdicts::not_established(entry.provenance.source.client, "server")));
    }
}

/// Whether JavaScript's `new URL` takes it: it starts with a scheme, and a web address has a host.
pub(crate) fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.trim().split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it));
    let authority = rest.trim_start_matches('/').split(['/', '?', '#']).next().unwrap_or_default();
    let address = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = match address.rsplit_once(':') {
        Some(parts) if !address.ends_with(']') => parts,
        _ => (address, ""),
    };
    let has_host = !host.is_empty()
        && !host.contains([' ', '<', '>'])
        && port.chars().all(|it| it.is_ascii_digit());
    is_scheme && (has_host || !scheme.starts_with("http"))
}
