//! `claude mcp list`, for a version that does not answer `mcp_status`.
//!
//! Each row is `NAME: COMMAND or URL (TRANSPORT) - MARK STATE[ — ERROR]`, with every argument.

use std::collections::BTreeSet;

use claude_model::{
    Connection, Detail, Label, Probe, ProbeError, ProbedServer, Transport, Via, looks_like_token,
};
use safe_fs::{Refusal, kind_ambient};

use crate::child::Child;
use crate::job::Job;
use crate::{Environment, classify};

const STATES: [(&str, Connection); 8] = [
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

pub(super) fn ask(job: &Job<'_>, probe: &mut Probe) -> Result<(), ProbeError> {
    // An old version has no flag to keep out a project, and anybody can write to `/tmp`.
    let folder = job.scratch_folder()?;
    let mut above = folder.path().ancestors().filter(|it| kind_ambient(it, ".").is_ok());
    if above.any(|folder| kind_ambient(folder, ".mcp.json") != Err(Refusal::Absent)) {
        return Err(ProbeError::ProjectAboveScratch);
    }
    let child = Child::start_in(job, folder, &["mcp", "list"])?;
    let listed = (job.listed)();
    let (servers, outcome) = child.listing(|text| read(text, &listed, &job.environment));
    let Some(servers) = servers else { return outcome };
    (probe.servers, probe.via) = (servers, Some(Via::List));
    outcome.map_err(classify::beside_rows)
}

/// A line break in an argument or an error is printed as it is, and what follows it must not pass
/// for a name. `listed`, the names in the account's files, tell a row from such a line.
pub(crate) fn read(
    text: &str,
    listed: &[Label],
    environment: &Environment,
) -> Option<Vec<ProbedServer>> {
    let mut servers: Vec<ProbedServer> = Vec::new();
    let mut unseen: BTreeSet<_> = listed.iter().map(Label::as_str).collect();
    // A row whose state is still to come, and whether it is a row even if none does.
    let mut open: Option<(ProbedServer, bool)> = None;
    let (mut in_error, mut after_guess) = (false, false);
    // Files that confirm no row are not those that the CLI read, and refute none either.
    let mut files_agree = false;
    for line in text.lines() {
        let mut names = line.rmatch_indices(": ").filter_map(|(at, _)| line.get(..at));
        let confirmed = names.find(|name| unseen.remove(name));
        if confirmed.is_some() {
            servers.extend(open.take().and_then(without_state));
            (in_error, after_guess, files_agree) = (false, false, true);
        }
        let begin = |head| begin(head, confirmed, environment);
        let sure = split_state(line);
        let guess = || guess_state(line).filter(|it| it.is_marked || !in_error);
        let Some(Ending { head, state, error, is_marked }) = sure.or_else(guess) else {
            if open.is_none() && !in_error {
                open = begin(line).map(|it| (it, confirmed.is_some() || line.contains(" - ")));
            }
            continue;
        };
        // A version that gave the reason of one failure gives that of each.
        let quoted = in_error && state == Connection::Failed && error.is_none();
        let unlisted = files_agree && !line.starts_with("claude.ai ");
        let doubtful = quoted || (unlisted && (in_error || after_guess));
        let server = open.take().map(|it| it.0).or_else(|| begin(head).filter(|_| !doubtful));
        if server.is_none() && (!is_marked || (quoted && unlisted)) {
            continue;
        }
        in_error = error.is_some() || (in_error && server.is_none());
        after_guess = sure.is_none();
        let mut server = server.unwrap_or_else(|| ProbedServer::named(Label::new("(withheld)")));
        server.state = state;
        server.detail = match state {
            Connection::Failed => error.map(classify::failure),
            Connection::Unknown if sure.is_none() => Some(Detail::UnknownState),
            Connection::Unknown => Some(Detail::NotChecked),
            _ => None,
        };
        if server.detail == Some(Detail::InvalidUrl) {
            server.detail = classify::unset_variable(head, environment).or(server.detail);
        }
        servers.push(server);
    }
    servers.extend(open.and_then(without_state));
    (!servers.is_empty() || text.contains("No MCP servers")).then_some(servers)
}

fn without_state((server, is_row): (ProbedServer, bool)) -> Option<ProbedServer> {
    is_row.then_some(ProbedServer { detail: Some(Detail::UnknownState), ..server })
}

/// A line that ends a row. It holds secrets, so there is no `Debug`.
#[derive(Clone, Copy)]
struct Ending<'a> {
    /// What stands before the state.
    head: &'a str,
    state: Connection,
    error: Option<&'a str>,
    is_marked: bool,
}

/// Each way to cut the line at a dash, with the words that would be the state.
fn cuts(line: &str) -> impl Iterator<Item = (Ending<'_>, &str)> {
    line.match_indices(" - ").filter_map(|(at, dash)| {
        let (head, rest) = (line.get(..at)?, line.get(at + dash.len()..)?);
        let words = rest.trim_start_matches(|it: char| !it.is_alphanumeric());
        let is_marked = words.len() < rest.len();
        let (words, error) = words.split_once(" — ").map_or((words, None), |it| (it.0, Some(it.1)));
        let known = STATES.iter().find(|(word, _)| words.starts_with(word));
        let state = known.map_or(Connection::Unknown, |it| it.1);
        Some((Ending { head, state, error, is_marked }, words))
    })
}

/// A known state with its mark.
fn split_state(line: &str) -> Option<Ending<'_>> {
    let is_known = |words: &str| STATES.iter().any(|(word, _)| words.starts_with(word));
    cuts(line).find(|(it, words)| it.is_marked && is_known(words)).map(|it| it.0)
}

/// What reads like a state, but lacks its mark or is a new one. It could be an argument.
fn guess_state(line: &str) -> Option<Ending<'_>> {
    let fits = |(it, words): &(Ending<'_>, &str)| {
        let after_url = TRANSPORTS.iter().any(|(mark, _)| it.head.ends_with(mark));
        after_url || (words.starts_with(char::is_uppercase) && !words.contains(" - "))
    };
    cuts(line).find(fits).map(|it| it.0)
}

fn begin(head: &str, confirmed: Option<&str>, environment: &Environment) -> Option<ProbedServer> {
    let (name, target) = match confirmed {
        Some(name) => (name, head.get(name.len() + ": ".len()..).unwrap_or_default()),
        None => head.split_once(": ").filter(|(name, _)| is_name(name))?,
    };
    let mut server = super::server_named(Label::new(name));
    let mut marked =
        TRANSPORTS.iter().filter_map(|(mark, it)| Some((target.strip_suffix(mark)?, *it)));
    let first_word = target.split_whitespace().next().unwrap_or_default();
    match marked.next() {
        Some((url, transport)) => {
            (server.origin, server.transport) = (super::origin(url, environment), Some(transport));
        }
        None if first_word.contains("://") => server.origin = super::origin(target, environment),
        None => {
            // Arguments follow unquoted, so the last of several words is never the program.
            let program = super::program(target, environment);
            server.program = program.filter(|it| first_word.ends_with(it.as_str()));
            server.transport = Some(Transport::Stdio);
        }
    }
    Some(server)
}

fn is_name(name: &str) -> bool {
    let fits = |it: char| it.is_alphanumeric() || " ._-:@/()&+".contains(it);
    name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && name.chars().all(fits)
        && (!name.contains(' ') || name.starts_with("claude.ai "))
        && !name.contains("://")
        && !looks_like_token(name)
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
    fn no_servers_is_told_from_no_answer() {
        assert_eq!(names("No MCP servers configured. Use `claude mcp add`.\n"), [""; 0]);
        assert!(read("Segmentation fault\n", &[], &Environment::default()).is_none());
    }
}
