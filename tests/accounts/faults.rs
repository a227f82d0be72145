use super::*;

/// The faulty account gets `reason`, and a healthy one beside it is still reported.
#[track_caller]
fn check(fault: &str, timeout: &str, reason: &str) {
    let home = machine()
        .fake("claude-bad", json!({"fault": fault}))
        .fake("claude-good", json!({"servers": [claude_server("db", "connected")]}))
        .fake("codex-bad", json!({"fault": fault}));
    let accounts = home.clean(&["accounts", "--mcp", "--timeout", timeout])["accounts"].take();
    assert_eq!(states(&accounts[1]), ["db | connected | 2"]);
    for (account, runner) in [(&accounts[0], "claude"), (&accounts[2], "codex")] {
        assert_eq!(account["mcp"]["error"], format!("{runner} {reason}"));
        assert_eq!(lines(&account["attention"], &["code", "level"]), ["probe_failed | fail"]);
    }
}

#[test]
fn early_exit_is_a_clear_error() {
    check("exit", "60", "exited with status 3 before it answered");
}

#[test]
fn garbage_is_a_clear_error() {
    check("garbage", "60", "answered with output that heads cannot read");
}

#[test]
fn endless_output_is_a_clear_error() {
    check("endless_line", "60", "wrote too much output, and was stopped");
    check("endless_lines", "60", "wrote too much output, and was stopped");
}

#[test]
fn hang_is_a_clear_error() {
    check("hang", "3", "timed out: no answer before the deadline");
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn missing_cli_folder_and_token_are_known_without_starting_anything() {
    let home = machine().fake("claude-work", json!({}));
    home.run(&["accounts", "add", "gone", "--runner", "claude", "--dir", "~/a b"]);
    home.run(&[
        "accounts",
        "add",
        "ci",
        "--runner=claude",
        "--dir=~/.claude-work",
        "--token-env=CI_TOKEN",
    ]);
    for probe in [&[][..], &["--mcp"]] {
        let accounts = home.clean(&[&["accounts"], probe].concat())["accounts"].take();
        let gone = lines(&accounts[0]["attention"], &["code", "fix"]);
        assert_eq!(gone, ["dir_missing | mkdir -p ~/'a b'"]);
        assert_eq!(codes(&accounts[1]), ["missing_secret"]);
        assert_eq!(accounts[1]["mcp"]["error"].is_string(), !probe.is_empty());
    }
    assert!(!home.path.join("a b").exists());
    assert_eq!(home.logged("claude-work", "arguments").len(), 0);
    assert_eq!((home.run(&["accounts"]).status, home.run(&["accounts", "check"]).status), (0, 1));

    let home = Home::new().fake("codex", json!({}));
    assert_eq!(codes(&home.probed("codex")), ["not_installed"]);
}

#[test]
fn listing_that_fails_part_way_is_an_error_beside_its_rows() {
    for (fault, reason) in [("exit", "exited with status 3"), ("hang", "timed out")] {
        let claude = json!({"refuses": "mcp_status", "listing": "db: db - ✓ Connected"});
        let codex = json!({"servers": [codex_server("db")], "listing": ""});
        for (runner, script) in [("claude", claude), ("codex", codex)] {
            let home = machine().fake(runner, with(script, json!({"listing_fault": fault})));
            let account = home.probed_briefly(runner);
            assert_eq!(lines(&account["mcp"]["servers"], &["name", "state"]), ["db | connected"]);
            let error = format!("{runner} mcp list {reason}, so the answer may not be whole");
            assert_eq!(account["mcp"]["error"], error);
            assert_eq!(codes(&account), ["probe_failed"]);
        }
    }
}
