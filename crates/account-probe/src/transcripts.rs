//! The parsers, against answers captured from the real CLIs. Each made-up secret holds `CANARY`.

use claude_model::{ProbeError, ProbedServer};

use crate::claude::control::{Answer, answer};
use crate::claude::status::Status;
use crate::codex::app_server;
use crate::codex::servers::ServerTable;
use crate::wire::Object;
use crate::{Environment, classify, claude, codex};

macro_rules! transcript {
    ($name:literal) => {
        include_str!(concat!("../tests/transcripts/", $name))
    };
}

fn line(transcript: &str, index: usize) -> Object<'_> {
    Object::parse(transcript.lines().nth(index).unwrap()).unwrap()
}

fn status_with(transcript: &str, index: usize, environment: &Environment) -> Status {
    let message = line(transcript, index);
    let id = message.object("response").unwrap().text("request_id").unwrap();
    let Some(Answer::Status(Ok(status))) = answer(&message, &id, environment) else { panic!() };
    status
}

fn status(transcript: &str, index: usize) -> Status {
    status_with(transcript, index, &Environment::default())
}

/// Checks that each of `expected` is a row, and that no row holds a secret.
#[track_caller]
fn check(servers: &[ProbedServer], count: usize, expected: &[&str]) {
    let row = |server: &ProbedServer| {
        let cells = [
            Some(server.name.to_string()),
            server.source.map(|source| source.to_string()),
            server.target().map(String::from),
            Some(server.state.to_string()),
            server.tools.map(|tools| tools.to_string()),
            server.detail.as_ref().map(|detail| detail.sentence().to_string()),
        ];
        cells.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    };
    let rows: Vec<_> = servers.iter().map(row).collect();
    assert_eq!(rows.len(), count, "{rows:#?}");
    for expected in expected {
        assert!(rows.iter().any(|row| row == expected), "{expected} is not in {rows:#?}");
    }
    assert!(!format!("{servers:?}").to_uppercase().contains("CANARY"));
}

#[test]
fn claude_session_goes_from_pending_to_settled() {
    let session = transcript!("claude-session.jsonl");
    let read = |index, id| answer(&line(session, index), id, &Environment::default());
    let Some(Answer::Greeting(greeting)) = read(0, "2") else { panic!() };
    assert_eq!((greeting.logged_in, greeting.tells_of_connectors), (Some(false), true));
    assert!(status(session, 1).is_pending());
    assert!(!status(session, 2).is_pending());
    assert!(read(2, "2").is_none());
    assert!(matches!(read(3, "10"), Some(Answer::Status(Err(ProbeError::Refused)))));
    let rows = [
        "plugin:kit:kit-server | plugin | python3 | connected | 4",
        "no-tools | user | python3 | connected | 0",
        "userinfo | user | http://127.0.0.1:18731 | connected | 2",
        "oauth | user | http://127.0.0.1:18731 | needs_auth",
        "bad-bearer | user | http://127.0.0.1:18731 | failed | token rejected",
        "echo-500 | user | http://127.0.0.1:18731 | failed | HTTP error",
        "closed-port | user | http://127.0.0.1:18732 | failed | connection refused",
        "no-program | user | mcp-server | failed | program not found",
        "crash | user | python3 | failed | server exited or closed the connection",
        "refuse | user | python3 | failed | error text withheld",
        "off | user | python3 | disabled",
        "missing-env | user | failed | variable WORLD_UNSET not set",
    ];
    check(&status(session, 2).servers, 14, &rows);
}

#[test]
fn claude_says_while_it_fetches_connectors() {
    let session = transcript!("claude-connectors-pending.jsonl");
    let read = |index| answer(&line(session, index), "2", &Environment::default());
    assert!(read(0).is_none());
    assert!(matches!(read(1), Some(Answer::Greeting(it)) if it.logged_in == Some(true)));
    assert!(status(session, 2).is_pending());
    assert!(!status(session, 3).is_pending());
}

#[test]
fn claude_failures_have_fixed_reasons() {
    let rows = [
        "mhdr401 | user | http://127.0.0.1:18731 | failed | variable NOPE not set",
        "mcmd | user | x | failed | variable NOPE not set",
        "cmdline | user | srv | failed | program not found",
        "key401 | user | http://127.0.0.1:18731 | failed | token rejected",
        "nf | user | http://127.0.0.1:18731 | failed | HTTP 404",
        "ws | user | failed | connection refused",
        "everything | user | mcp-server-everything | connected | 16",
    ];
    check(&status(transcript!("claude-edge-cases.jsonl"), 0).servers, 13, &rows);
    let silent = "hang | user | sh | failed | timed out";
    check(&status(transcript!("claude-timeout.jsonl"), 0).servers, 3, &[silent]);
    let skipped = "plugin:kit:slow | plugin | sh | failed | failed earlier; the client skips it for 15 minutes";
    check(&status(transcript!("claude-cached-failure.jsonl"), 0).servers, 2, &[skipped]);
}

#[test]
fn target_that_a_variable_may_have_supplied_is_withheld() {
    let variables = [("HOST", "127.0.0.1:18731"), ("PROGRAM", "mcp-server-memory")];
    let status =
        status_with(transcript!("claude-edge-cases.jsonl"), 0, &variables.into_iter().collect());
    check(&status.servers, 13, &["exp | user | connected | 2", "memory | user | connected | 9"]);
}

#[test]
fn old_claude_gives_names_and_states() {
    let rows = ["stdio-ok | connected", "oauth | needs_auth", "crash | failed"];
    check(&status(transcript!("claude-1.0.128-status.jsonl"), 0).servers, 13, &rows);
    let plugin = "plugin:kit:kit-server | plugin | connected";
    check(&status(transcript!("claude-2.0.77-status.jsonl"), 0).servers, 14, &[plugin]);
}

#[test]
fn claude_listing_is_read_in_each_version() {
    let read = |text| claude::list::read(text, &[], &Environment::default()).unwrap();
    let rows = [
        "plugin:kit:kit-server | plugin | python3 | connected",
        "oauth | http://127.0.0.1:18731 | needs_auth",
        "echo-500 | http://127.0.0.1:18731 | failed | HTTP 500",
        "refuse | python3 | failed | server refused the handshake",
        "off | python3 | disabled",
        "missing-env | failed | variable WORLD_UNSET not set",
    ];
    check(&read(transcript!("claude-mcp-list.txt")), 14, &rows);
    let rows = ["stdio-ok | python3 | connected", "userinfo | http://127.0.0.1:18731 | failed"];
    check(&read(transcript!("claude-1.0.128-mcp-list.txt")), 13, &rows);
    let rows = ["u | sh | unknown | listed by the CLI, but not checked", "loc | sh | connected"];
    check(&read(transcript!("claude-mcp-list-untrusted.txt")), 4, &rows);
}

#[test]
fn plugins_and_logins_are_read() {
    let claude = claude::plugins(transcript!("claude-plugin-list.json")).unwrap();
    assert_eq!(codex::plugins(transcript!("codex-plugin-list.json")).unwrap(), claude);
    let [kit] = claude.as_slice() else { panic!() };
    assert_eq!((kit.id.as_str(), kit.version.as_ref().unwrap().as_str()), ("kit@shop", "1.0.0"));
    assert_eq!(claude::login(transcript!("claude-auth-out.json")), Ok(false));
    assert_eq!(claude::login(transcript!("claude-auth-key.json")), Ok(true));
    let account = app_server::result(&line(transcript!("codex-session.jsonl"), 3)).unwrap();
    assert_eq!(app_server::logged_in(&account), Some(false));
}

fn add_pages(table: &mut ServerTable, transcript: &str, indices: &[usize]) {
    for &index in indices {
        table.add_statuses(&app_server::result(&line(transcript, index)).unwrap()).unwrap();
    }
}

#[test]
fn codex_listing_and_statuses_merge_in_either_order() {
    let listing = ServerTable::from_listing(transcript!("codex-mcp-list.json")).unwrap();
    let (mut listed_first, mut listed_last) = (ServerTable::default(), ServerTable::default());
    listed_first.add_configured(&listing);
    add_pages(&mut listed_first, transcript!("codex-session.jsonl"), &[4]);
    add_pages(&mut listed_last, transcript!("codex-session.jsonl"), &[4]);
    listed_last.add_configured(&listing);
    let servers = listed_first.into_servers(true);
    assert_eq!(servers, listed_last.into_servers(true));
    let rows = [
        "kit-server | plugin | python3 | connected | 4",
        "no-tools | user | python3 | connected | 0",
        "oauth | user | http://127.0.0.1:18731 | needs_auth",
        "bad-bearer | user | http://127.0.0.1:18731 | failed | token rejected",
        "echo-500 | user | http://127.0.0.1:18731 | failed | HTTP 500",
        "closed-port | user | http://127.0.0.1:18732 | failed | connection refused or host unreachable",
        "no-program | user | mcp-server | failed | program not found",
        "crash | user | python3 | failed | server exited or closed the connection",
        "refuse | user | python3 | failed | server refused the handshake",
        "off | user | python3 | disabled",
        "missing-env | user | http://127.0.0.1:18731 | failed | variable WORLD_UNSET not set",
    ];
    check(&servers, 14, &rows);
}

#[test]
fn codex_pages_apps_and_timeouts_are_read() {
    let read = |transcript, indices: &[usize]| {
        let mut table = ServerTable::default();
        add_pages(&mut table, transcript, indices);
        table.into_servers(true)
    };
    check(&read(transcript!("codex-paging.jsonl"), &[4, 5, 6, 7, 8]), 5, &["s4 | connected | 1"]);
    let apps = "codex_apps | connector | http://127.0.0.1:18731 | failed | HTTP 404";
    check(&read(transcript!("codex-chatgpt-apps.jsonl"), &[2]), 1, &[apps]);
    let rows = ["ok | connected | 1", "hang | failed | timed out"];
    check(&read(transcript!("codex-timeout.jsonl"), &[1, 2, 3, 4]), 3, &rows);
}

#[test]
fn codex_errors_have_fixed_reasons() {
    let error = |transcript, index| app_server::result(&line(transcript, index)).err();
    let invalid = Some(ProbeError::InvalidConfiguration);
    assert_eq!(error(transcript!("codex-invalid-config.jsonl"), 4), invalid);
    assert_eq!(classify::complaint(transcript!("codex-mcp-list-invalid.txt")), invalid);
    assert_eq!(error(transcript!("codex-session.jsonl"), 8), Some(ProbeError::Unsupported));
    assert_eq!(error(transcript!("codex-chatgpt-apps.jsonl"), 1), Some(ProbeError::Refused));
}
