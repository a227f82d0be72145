//! A CLI's stderr, which is its own messages mixed with what its servers wrote on theirs.
//!
//! All of it may hold secrets, so no type here has `Debug`. It is bounded as it is read, and only a
//! [`Diagnosis`] comes out.

mod causes;
mod messages;
mod names;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, BufRead};

use claude_model::{Cause, Connection, Detail, Diagnosis, Label, ProbedServer};

use crate::classify;

/// Enough of the CLI's own text to tell an unknown flag from a broken configuration.
const OWN_BYTES: usize = 16 * 1024;
/// How much is kept from each end of a server's text. The telling line can be the first, above a
/// usage text, or the last, below a stack trace.
const END_BYTES: usize = 8 * 1024;
/// A longer line is minified source code or data, in which any phrase may occur.
const LONGEST_LINE: usize = 2_000;
/// The most servers whose text is kept.
const MAX_SERVERS: usize = 256;

/// What is kept of a CLI's stderr.
#[derive(Default)]
pub(crate) struct Stderr {
    /// The start of the CLI's own messages, without its log.
    pub(crate) own: String,
    /// The text of each server that Claude Code names.
    named: BTreeMap<Label, Excerpt>,
    /// The text of all servers of Codex, which names only their programs.
    unnamed: Excerpt,
    /// The servers whose `headersHelper` failed in Claude Code.
    without_headers: BTreeSet<Label>,
    /// The failures that Claude Code logs, and that its status does not tell.
    only_in_log: BTreeMap<Label, Detail>,
}

impl Stderr {
    /// Reads to the end, since a full pipe would stop the CLI.
    pub(crate) fn read(mut pipe: impl BufRead) -> Self {
        let mut stderr = Self::default();
        while let Ok(Some(line)) = Line::read(&mut pipe) {
            stderr.add(&line);
        }
        stderr
    }

    /// Gives a server of Claude Code the cause that the log shows.
    pub(crate) fn explain(&self, server: &mut ProbedServer) {
        if let Some(detail) = self.only_in_log.get(&server.name) {
            let has_no_tools = server.tools.is_none_or(|count| count == 0);
            if server.state == Connection::Connected && has_no_tools {
                (server.state, server.tools) = (Connection::Failed, None);
            }
            if server.state == Connection::Failed
                && matches!(server.detail, None | Some(Detail::Unrecognized))
            {
                server.detail = Some(detail.clone());
            }
        }
        let was_turned_away = server.state == Connection::NeedsAuth
            || matches!(server.detail, Some(Detail::TokenRejected | Detail::Http(Some(400..500))));
        if was_turned_away && self.without_headers.contains(&server.name) {
            (server.state, server.detail) = (Connection::Failed, Some(Detail::HeadersHelperFailed));
        } else if let Some(excerpt) = self.named.get(&server.name) {
            excerpt.explain(server);
        }
    }

    /// Like [`Self::explain`], for Codex. Use it only if this was the only server that Codex
    /// started, since Codex does not name the server in its log.
    pub(crate) fn explain_only_server(&self, server: &mut ProbedServer) {
        self.unnamed.explain(server);
    }

    fn add(&mut self, line: &Line) {
        let start = without_colours(&String::from_utf8_lossy(&line.start));
        if let Some(message) = claude_message(&start) {
            self.add_from_claude(message, line);
        } else if let Some((_, message)) = start.split_once(" codex_rmcp_client") {
            let text = message.split_once(": MCP server stderr (");
            if let Some((_, text)) = text.and_then(|(_, rest)| rest.split_once("): ")) {
                self.unnamed.add(text.trim_end());
            }
        } else if self.own.len() < OWN_BYTES {
            self.own.push_str(&start);
        }
    }

    /// A message with a line break in it is written as a JSON string.
    fn add_from_claude(&mut self, message: &str, line: &Line) {
        let message = match message.trim_end().strip_prefix('"') {
            Some(quoted) => unescape(quoted),
            None => message.into(),
        };
        let Some(rest) = message.strip_prefix("MCP server \"") else { return };
        if self.named.len() + self.without_headers.len() + self.only_in_log.len() >= MAX_SERVERS {
            return;
        }
        if let Some((name, text)) = rest.split_once("\" Server stderr: ") {
            let excerpt = self.named.entry(Label::new(name)).or_default();
            let end = unescape(String::from_utf8_lossy(&line.end).trim_end());
            let mut lines: Vec<_> = text.lines().collect();
            // The two lines that were cut are dropped: half of a secret could pass for a name.
            if !line.end.is_empty() {
                lines.pop();
                lines.extend(end.lines().skip(1));
            }
            lines.into_iter().for_each(|line| excerpt.add(&without_colours(line)));
        } else if let Some((name, _)) = rest.split_once("\" Error getting headers from ") {
            self.without_headers.insert(Label::new(name));
        } else if let Some((name, error)) = rest.split_once("\" Failed to fetch tools: ") {
            self.only_in_log.insert(Label::new(name), classify::failure(error));
        } else if let Some((name, _)) = rest.split_once("\" Connection failed (-32") {
            // The status has the server's own message, without its JSON-RPC code.
            self.only_in_log.insert(Label::new(name), Detail::HandshakeRefused);
        }
    }
}

/// The first and the last lines that one server wrote.
#[derive(Default)]
struct Excerpt {
    first: Vec<String>,
    first_bytes: usize,
    last: VecDeque<String>,
    last_bytes: usize,
}

impl Excerpt {
    fn add(&mut self, line: &str) {
        if line.trim().is_empty() {
            return;
        }
        let line = if line.len() > LONGEST_LINE { "…" } else { line };
        if self.first_bytes < END_BYTES {
            self.first_bytes += line.len();
            return self.first.push(line.into());
        }
        self.last_bytes += line.len();
        self.last.push_back(line.into());
        while self.last_bytes > END_BYTES {
            self.last_bytes -= self.last.pop_front().map_or(self.last_bytes, |line| line.len());
        }
    }

    fn explain(&self, server: &mut ProbedServer) {
        let has_exited = match (server.state, &server.detail) {
            (Connection::Failed, None | Some(Detail::Closed)) => true,
            (_, Some(Detail::Timeout | Detail::StillPending)) => false,
            _ => return,
        };
        let lines: Vec<_> = self.first.iter().chain(&self.last).map(String::as_str).collect();
        if lines.is_empty() {
            return;
        }
        let unknown = Diagnosis { cause: Cause::Unknown, mentions: Vec::new(), argument: None };
        if let Some(diagnosis) = causes::find(&lines, has_exited).or(has_exited.then_some(unknown))
        {
            server.detail = Some(Detail::Diagnosed(diagnosis.into()));
        }
    }
}

/// One line of the CLI's stderr. Claude Code puts everything that a server wrote on a single line,
/// which can be megabytes long.
#[derive(Default)]
struct Line {
    start: Vec<u8>,
    /// The last bytes, if the line is too long for `start`.
    end: Vec<u8>,
}

impl Line {
    /// How much is kept from each end. Escapes make a line longer than its text.
    const KEPT_BYTES: usize = 2 * END_BYTES;

    fn read(pipe: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut line = Self::default();
        loop {
            let piece = match pipe.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default(),
            };
            let (length, is_last) = (piece.len(), piece.is_empty() || piece.ends_with(b"\n"));
            let (start, end) = piece.split_at(length.min(Self::KEPT_BYTES - line.start.len()));
            line.start.extend_from_slice(start);
            line.end.extend_from_slice(end);
            line.end.drain(..line.end.len().saturating_sub(Self::KEPT_BYTES));
            pipe.consume(length);
            if is_last {
                return Ok(Some(line).filter(|line| !line.start.is_empty()));
            }
        }
    }
}

/// The message in a line of Claude Code's log: `2026-01-01T00:00:00.000Z [ERROR] MESSAGE`.
fn claude_message(line: &str) -> Option<&str> {
    let (time, rest) = line.split_once(" [")?;
    let is_time = time.starts_with(|first: char| first.is_ascii_digit()) && time.ends_with('Z');
    rest.split_once("] ").filter(|_| is_time && !time.contains(' ')).map(|(_, message)| message)
}

/// Decodes the text of a JSON string. A JSON parser cannot be used, because the string may have
/// been cut off.
fn unescape(json: &str) -> String {
    let mut text = String::new();
    let mut characters = json.strip_suffix('"').unwrap_or(json).chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        text.push(match characters.next() {
            Some('n' | 'r') => '\n',
            Some('u') if String::from_iter(characters.by_ref().take(4)) == "001b" => '\x1b',
            Some(escaped @ ('"' | '\\')) => escaped,
            _ => ' ',
        });
    }
    text
}

fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = String::from(pieces.next().unwrap_or_default());
    plain.extend(pieces.map(|piece| {
        piece.split_once(|it: char| it.is_ascii_alphabetic()).map_or("", |(_, rest)| rest)
    }));
    plain
}
