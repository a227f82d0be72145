//! `claude mcp list`, for a version that does not answer `mcp_status`.
//!
//! Each row is `NAME: COMMAND or URL (TRANSPORT) - MARK STATE[ — ERROR]`, with every argument.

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
    probe.servers = child.finish(job.deadline, |text| read(text, &job.environment))?;
    probe.via = Some(Via::List);
    Ok(())
}

pub(crate) fn read(text: &str, environment: &Environment) -> Option<Vec<ProbedServer>> {
    let mut servers: Vec<ProbedServer> = Vec::new();
    // An old version prints a line break in an argument or an error as it is, and what follows
    // it must not pass for a name. `open` is a row whose state is still to come.
    let (mut open, mut in_error) = (None, false);
    for line in text.lines() {
        let Some((head, state, error)) = split_state(line) else {
            if open.is_none() && !in_error {
                open = begin(line, environment);
            }
            continue;
        };
        let server = open.take().or_else(|| begin(head, environment));
        let mut server = server.unwrap_or_else(|| ProbedServer::named(Label::new("(withheld)")));
        server.state = state;
        server.detail = match state {
            Connection::Failed => error.map(classify::failure),
            Connection::Unknown => Some(Detail::NotChecked),
            _ => None,
        };
        if server.detail == Some(Detail::InvalidUrl) {
            server.detail = classify::unset_variable(head, environment).or(server.detail);
        }
        in_error = error.is_some();
        servers.push(server);
    }
    (!servers.is_empty() || text.contains("No MCP servers")).then_some(servers)
}

/// What stands before the state, the state, and the error after it.
fn split_state(line: &str) -> Option<(&str, Connection, Option<&str>)> {
    line.match_indices(" - ").find_map(|(at, dash)| {
        let (head, rest) = (line.get(..at)?, line.get(at + dash.len()..)?);
        let words = rest.trim_start_matches(|it: char| !it.is_alphanumeric());
        let (_, state) = STATES.iter().find(|(word, _)| words.starts_with(word))?;
        // Without its mark, the word is an argument.
        (words.len() < rest.len()).then(|| (head, *state, words.split_once(" — ").map(|it| it.1)))
    })
}

fn begin(head: &str, environment: &Environment) -> Option<ProbedServer> {
    let (name, target) = head.split_once(": ")?;
    let fits = |it: char| it.is_alphanumeric() || " ._-:@/()&+".contains(it);
    let is_name = name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && name.chars().all(fits)
        && (!name.contains(' ') || name.starts_with("claude.ai "))
        && !name.contains("://")
        && !looks_like_token(name);
    let mut server = is_name.then(|| super::server_named(Label::new(name)))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        let servers = read(text, &Environment::default()).unwrap();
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
    fn no_servers_is_told_from_no_answer() {
        assert_eq!(names("No MCP servers configured. Use `claude mcp add`.\n"), [""; 0]);
        assert!(read("Segmentation fault\n", &Environment::default()).is_none());
    }
}
