use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use heads::{ErrorKind, Heads, NotProbed, Owner, Probe, ProbePermit};

use super::*;

fn heads(home: &Home) -> Heads {
    let builder = Heads::builder().home(&home.path).system_root(&home.system);
    builder.environment(home.variables.clone()).build().unwrap()
}

#[test]
fn counts_are_probed_only_with_a_permit_and_callers_share_one_probe() {
    let servers = [claude_server("db", "connected"), claude_server("docs", "needs-auth")];
    let home = machine().fake("claude-work", json!({"servers": servers}));
    let counts = heads(&home).counts_only();
    let unprobed =
        json!({"schema_version": 1, "accounts": {"claude": 1}, "attention": {}, "skipped": 0});
    assert_eq!(json!(counts.accounts()), unprobed);
    assert_eq!(counts.probe_accounts(), Err(NotProbed::NotPermitted));
    assert_eq!(home.starts("claude-work", "-p"), 0);

    let counts = counts.allow_probes(ProbePermit::new(&Owner::local_process(), Probe::new()));
    let probed =
        json!({"attention": {"mcp_needs_auth": 1}, "mcp": {"connected": 1, "needs_auth": 1}});
    let expected = with(unprobed, probed);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(json!(counts.clone().probe_accounts().unwrap()), expected));
        }
    });
    assert_eq!(home.starts("claude-work", "-p"), 1);
}

#[test]
fn probe_is_cancelled_from_outside() {
    let silent = with(claude_server("db", "connected"), json!({"hangs": true}));
    let home = machine().fake("claude", json!({"servers": [silent]}));
    let cancel = Arc::new(AtomicBool::new(false));
    let probe = Probe::new().cancel_on(cancel.clone()).on_progress(move |progress| {
        cancel.fetch_or(progress.servers == 1, Ordering::Relaxed);
    });
    let outcome = heads(&home).accounts(&Owner::local_process(), Some(&probe));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn command_holds_the_environment_and_does_not_print_it() {
    let home = machine().variable("SOME_TOKEN", CANARY);
    let command = heads(&home).account_command(&Owner::local_process(), "codex", "codex").unwrap();
    assert!(!format!("{command:?}").contains(CANARY));
    assert!(command.expose_command().get_envs().any(|(_, value)| value.unwrap() == CANARY));
}
