//! The output of `claude mcp list`.
//!
//! Each row is `NAME: COMMAND or URL (TRANSPORT) - MARK STATE[ — ERROR]`. Arguments and error text
//! are printed as they are, with their secrets and their line breaks. So a line that looks like a
//! row may be the rest of the row before it, and its "name" a secret. [`Parser`] tells them apart.

use std::collections::BTreeSet;

use claude_model::{
    Connection, Detail, Label, Probe, ProbeError, ProbedServer, Transport, Via, looks_like_token,
};
use safe_fs::{Refusal, kind_ambient};

use crate::child::Child;
use crate::job::Job;
use crate::wire::MAX_ENTRIES;
use crate::{Environment, classify};

const STATES: [(&str, Connection); 9] = [
    ("Connected · tools fetch failed", Connection::Failed),
    ("Connected", Connection::Connected),
    ("Needs authentication", Connection::NeedsAuth),
    ("Failed to connect", Connection::Failed),
    ("Connection error", Connection::Failed),
    ("Disabled", Connection::Disabled),
    ("Rejected", Connection::Disabled),
    ("Pending approval", Connection::Unknown),
    ("Not checked", Connection::Unknown),
];

const TRANSPORTS: [(&str, Transport); 3] =
    [(" (HTTP)", Transport::Http), (" (SSE)", Transport::Sse), (" (WS)", Transport::Ws)];

/// A mark is one symbol, perhaps with a variation selector, and a space.
const LONGEST_MARK: usize = 4;

/// The fallback of a probe, for a version that does not answer `mcp_status`.
pub(super) fn ask(job: &Job<'_>, probe: &mut Probe) -> Result<(), ProbeError> {
    // Such a version starts the servers of any `.mcp.json` above its folder, and anybody can write
    // one into `/tmp`.
    let folder = job.scratch_folder()?;
    for above in folder.path().ancestors() {
        if kind_ambient(above, ".").is_ok()
            && kind_ambient(above, ".mcp.json") != Err(Refusal::Absent)
        {
            return Err(ProbeError::ProjectAboveScratch);
        }
    }
    let mut child = Child::start_in(job, folder, None, &["mcp", "list"], &[])?;
    let configured = (job.listed)();
    let (servers, outcome) = child.listing(|text| read(text, &configured, &job.environment));
    let Some(servers) = servers else { return outcome };
    probe.servers = servers;
    probe.via = Some(Via::List);
    outcome.map_err(classify::partial_listing)
}

/// The rows of a listing. `configured` are the names of the servers in the account's files.
pub(crate) fn read(
    text: &str,
    configured: &[Label],
    environment: &Environment,
) -> Result<Vec<ProbedServer>, ProbeError> {
    let mut parser = Parser {
        environment,
        expected_names: configured.iter().map(Label::as_str).collect(),
        saw_configured_name: false,
        servers: Vec::new(),
    };
    let mut state = State::BetweenRows;
    for line in text.lines() {
        state = parser.read_line(state, line);
        if parser.servers.len() > MAX_ENTRIES {
            return Err(ProbeError::TooMuchOutput);
        }
    }
    parser.keep_unfinished_row(state);
    if parser.servers.is_empty() && !text.contains("No MCP servers") {
        return Err(ProbeError::Garbage);
    }
    Ok(parser.servers)
}

/// What the lines so far say about the next one.
enum State {
    /// The last row has ended, so the next line may begin one.
    BetweenRows,
    /// A row has begun, and its status is still to come. Every line up to then is its command's.
    InCommand {
        server: ProbedServer,
        /// False for a line such as `Warning: …`, which is dropped if no status follows.
        is_surely_a_row: bool,
    },
    /// The last row ended in a status that may really be an argument. Its command may go on.
    AfterUnsureStatus,
    /// The last row ended in error text, which may go on for any number of lines.
    InError,
}

struct Parser<'a> {
    environment: &'a Environment,
    /// The names from the account's files that have had no row yet.
    expected_names: BTreeSet<&'a str>,
    /// If none of the listed names is in the account's files, the CLI read other files. Then a
    /// name that is missing from them proves nothing.
    saw_configured_name: bool,
    servers: Vec<ProbedServer>,
}

impl Parser<'_> {
    fn read_line(&mut self, state: State, line: &str) -> State {
        // A name from the files is safe to show, so it begins a row in every state.
        if let Some((name, target)) = self.take_configured_name(line) {
            self.keep_unfinished_row(state);
            self.saw_configured_name = true;
            let Some((head, status)) = split_status(line) else {
                return State::InCommand {
                    server: self.server(name, target),
                    is_surely_a_row: true,
                };
            };
            let target = head.get(name.len() + ": ".len()..).unwrap_or_default();
            return self.end_row(self.server(name, target), head, &status);
        }
        match (state, split_status(line)) {
            (State::InCommand { server, .. }, Some((head, status))) => {
                self.end_row(server, head, &status)
            }
            (state @ (State::InCommand { .. } | State::InError), None) => state,
            (State::InError, Some((head, status))) => self.read_row_in_error(line, head, &status),
            (State::AfterUnsureStatus, found) if self.files_lack(line) => match found {
                Some((head, status)) if status.has_mark => self.end_row(withheld(), head, &status),
                _ => State::AfterUnsureStatus,
            },
            (state, Some((head, status))) => match self.unconfigured_server(head) {
                Some(server) => self.end_row(server, head, &status),
                None if status.has_mark => self.end_row(withheld(), head, &status),
                None => state,
            },
            (state, None) => match self.unconfigured_server(line) {
                Some(server) => State::InCommand { server, is_surely_a_row: line.contains(" - ") },
                None => state,
            },
        }
    }

    /// A line that ends in a status and follows error text: a new row, or more of that text.
    fn read_row_in_error(&mut self, line: &str, head: &str, status: &Status<'_>) -> State {
        if !status.has_mark {
            return State::InError;
        }
        // A version that gives a reason for one failure gives a reason for every failure. So a
        // failure without a reason is probably just text that the error quotes.
        let lacks_reason = status.state == Connection::Failed && status.error.is_none();
        match (lacks_reason, self.files_lack(line)) {
            (true, true) => return State::InError,
            (false, false) => {
                if let Some(server) = self.unconfigured_server(head) {
                    return self.end_row(server, head, status);
                }
            }
            _ => {}
        }
        // It may be a row, so it is counted. It may be error text, so it gets no name.
        self.end_row(withheld(), head, status);
        State::InError
    }

    fn end_row(&mut self, mut server: ProbedServer, head: &str, status: &Status<'_>) -> State {
        server.state = status.state;
        server.detail = match status.state {
            Connection::Failed => status.error.map(classify::failure),
            Connection::Unknown if status.is_sure => Some(Detail::NotChecked),
            Connection::Unknown => Some(Detail::UnknownState),
            _ => None,
        };
        if server.detail == Some(Detail::InvalidUrl)
            && let Some(unset) = classify::unset_variable(head, self.environment)
        {
            server.detail = Some(unset);
        }
        self.servers.push(server);
        if status.error.is_some() {
            State::InError
        } else if status.is_sure {
            State::BetweenRows
        } else {
            State::AfterUnsureStatus
        }
    }

    fn keep_unfinished_row(&mut self, state: State) {
        if let State::InCommand { server, is_surely_a_row: true } = state {
            self.servers.push(ProbedServer { detail: Some(Detail::UnknownState), ..server });
        }
    }

    /// The longest expected name with which `line` begins, and the rest of the line.
    fn take_configured_name<'l>(&mut self, line: &'l str) -> Option<(&'l str, &'l str)> {
        for (at, separator) in line.rmatch_indices(": ") {
            let name = line.get(..at)?;
            if self.expected_names.remove(name) {
                return Some((name, line.get(at + separator.len()..)?));
            }
        }
        None
    }

    /// Whether the account's files show that `line` is not a row, given that its name is not in
    /// them. That proves nothing for a connector, which is never in the files.
    fn files_lack(&self, line: &str) -> bool {
        self.saw_configured_name && !line.starts_with(super::CONNECTOR_PREFIX)
    }

    /// The server for a row whose name is not in the account's files. The name may be a secret, so
    /// it must at least look like a name.
    fn unconfigured_server(&self, head: &str) -> Option<ProbedServer> {
        let (name, target) = head.split_once(": ")?;
        if looks_like_name(name) { Some(self.server(name, target)) } else { None }
    }

    /// `target` is a command line, or a URL with its transport.
    fn server(&self, name: &str, target: &str) -> ProbedServer {
        let mut server = super::server_named(Label::new(name));
        for (suffix, transport) in TRANSPORTS {
            if let Some(url) = target.strip_suffix(suffix) {
                server.origin = super::origin(url, self.environment);
                server.transport = Some(transport);
                return server;
            }
        }
        let first_word = target.split_whitespace().next().unwrap_or_default();
        if first_word.contains("://") {
            server.origin = super::origin(target, self.environment);
            return server;
        }
        server.transport = Some(Transport::Stdio);
        // Arguments are not quoted, so only the first word is known not to be one.
        if let Some(program) = super::program(target, self.environment)
            && first_word.ends_with(program.as_str())
        {
            server.program = Some(program);
        }
        server
    }
}

fn withheld() -> ProbedServer {
    ProbedServer::named(Label::new("(withheld)"))
}

fn looks_like_name(name: &str) -> bool {
    let fits = |character: char| character.is_alphanumeric() || " ._-:@/()&+".contains(character);
    name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && name.chars().all(fits)
        && (!name.contains(' ') || name.starts_with(super::CONNECTOR_PREFIX))
        && !name.contains("://")
        && !looks_like_token(name)
}

/// The state in a status such as `✔ Connected`.
pub(super) fn state_of(status: &str) -> Option<Connection> {
    known_state(without_mark(status))
}

/// The end of a row: `✘ Failed to connect — ERROR`. It holds secrets, so there is no `Debug`.
struct Status<'a> {
    state: Connection,
    error: Option<&'a str>,
    has_mark: bool,
    /// Whether it is a known state with its mark. Anything else could be an argument.
    is_sure: bool,
}

/// Splits a line into the text before its status, and that status. A known state with its mark is
/// preferred to an earlier phrase that only may be a status.
fn split_status(line: &str) -> Option<(&str, Status<'_>)> {
    let mut unsure = None;
    for (at, dash) in line.match_indices(" - ") {
        let (head, rest) = (line.get(..at)?, line.get(at + dash.len()..)?);
        let words = without_mark(rest);
        if words.len() < rest.len() && known_state(words).is_some() {
            return Some((head, read_status(rest)));
        }
        if unsure.is_none() && may_be_status(head, words) {
            unsure = Some((head, read_status(rest)));
        }
    }
    unsure
}

/// Whatever follows a URL is a status. After a command, only a last, capitalised phrase may be.
fn may_be_status(head: &str, words: &str) -> bool {
    if TRANSPORTS.iter().any(|(suffix, _)| head.ends_with(suffix)) {
        return true;
    }
    let is_last = match words.split_once(" - ") {
        Some((before_dash, _)) => before_dash.contains(" — "),
        None => true,
    };
    is_last && words.starts_with(char::is_uppercase)
}

fn read_status(text: &str) -> Status<'_> {
    let words = without_mark(text);
    let (has_mark, state) = (words.len() < text.len(), known_state(words));
    Status {
        state: state.unwrap_or(Connection::Unknown),
        error: words.split_once(" — ").map(|(_, error)| error),
        has_mark,
        is_sure: has_mark && state.is_some(),
    }
}

fn without_mark(text: &str) -> &str {
    let mark = text.chars().take(LONGEST_MARK).take_while(|it| !it.is_alphanumeric());
    text.get(mark.map(char::len_utf8).sum::<usize>()..).unwrap_or(text)
}

fn known_state(words: &str) -> Option<Connection> {
    STATES.iter().find(|(word, _)| words.starts_with(word)).map(|(_, state)| *state)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        names_with(text, &[])
    }

    fn names_with(text: &str, listed: &[&str]) -> Vec<String> {
        let listed: Vec<_> = listed.iter().copied().map(Label::new).collect();
        let servers = read(text, &listed, &Environment::default()).unwrap();
        assert!(!format!("{servers:?}").contains("CANARY"));
        servers.iter().map(|server| format!("{} {}", server.name, server.state)).collect()
    }

    #[test]
    fn line_break_in_an_argument_or_an_error_makes_no_row() {
        let text = "Warning about: this\na: sh -c x\nCANARY: CANARY - ✓ Connected\n\
            b: x - ✗ Failed to connect — bad\nCANARY: CANARY\nc: /opt/x y/CANARY.exe - ✓ Connected\n";
        assert_eq!(names(text), ["a connected", "b failed", "c connected"]);
    }

    #[test]
    fn unrecognized_state_costs_no_other_row() {
        let text = "d: npx foo - ? Something new\ne: x - ✓ Connected\n\
            f: https://f.example (HTTP) - Connected\ng: x - ✗ Failed to connect\nz: x - ? new\n";
        let expected = ["d unknown", "e connected", "f connected", "g failed", "z unknown"];
        assert_eq!(names(text), expected);
        assert_eq!(names_with(text, &["d", "e", "f", "g", "z"]), expected);
        let text = "a: x\nb: x - ✓ Connected\n";
        assert_eq!(names_with(text, &["a", "b"]), ["a unknown", "b connected"]);
    }

    #[test]
    fn error_that_reads_like_a_row_gives_no_name() {
        let text = "a: x - ✗ Failed to connect — no\nCANARYpw: rejected - ✗ Failed to connect\n\
            b: x - ✓ Connected\n";
        assert_eq!(names_with(text, &["a", "b"]), ["a failed", "b connected"]);
        assert_eq!(names(text), ["a failed", "(withheld) failed", "b connected"]);
        let text = "a: x - ✗ Failed to connect — no\nCANARYpw: x - ✓ Connected\n";
        assert_eq!(names_with(text, &["a"]), ["a failed", "(withheld) connected"]);
        let text = "a: x - ✗ Failed to connect — no\nb: x - ✓ Connected\n";
        assert_eq!(names_with(text, &["other"]), ["a failed", "b connected"]);
    }

    #[test]
    fn argument_that_reads_like_a_status_lets_no_later_line_become_a_name() {
        let text = "a: sh -c x - Run\nCANARY: y\nz - ✓ Connected\nb: x - ✓ Connected\n";
        let expected = ["a unknown", "(withheld) connected", "b connected"];
        assert_eq!(names_with(text, &["a", "b"]), expected);
    }

    #[test]
    fn no_servers_is_told_from_no_answer() {
        assert_eq!(names("No MCP servers configured. Use `claude mcp add`.\n"), [""; 0]);
        assert!(read("Segmentation fault\n", &[], &Environment::default()).is_err());
    }
}
