//! Each released command and option, as a script would use it. `servers.rs` has `serve` and `mcp`.

use super::json::assert_is_document;
use crate::support::{Home, servers};

/// Every run is also given `--system-root`.
const COMMON: &str =
    "--json --home {{HOME}} --allow-links-into . --allow-links-into .. --timeout 2.5";
const FILTERS: &str = "--in . --client claude-code --account claude";

/// No client is on its `PATH`, so a probe starts nothing.
fn home() -> Home {
    Home::new().file(".claude.json", servers(&["db"])).folder("work").variable("PATH", "{{HOME}}")
}

/// Runs `line` with the common options after it, and checks the status and the document.
#[track_caller]
fn check(home: &Home, line: &str, status: i32, document: &str) {
    let run = home.run(&Vec::from_iter(line.split_whitespace().chain(COMMON.split(' '))));
    assert_eq!(run.status, status, "heads {line}: {}{}", run.stdout, run.stderr);
    assert_is_document(document, &run.stdout.parse().unwrap());
}

#[test]
fn scanning_commands_take_each_filter_before_or_after_them() {
    let home = home();
    for (command, document) in [
        ("", "status"),
        ("list", "list"),
        ("why db", "why"),
        ("summary", "summary"),
        ("doctor", "doctor"),
        ("secrets", "secrets"),
        ("status", "status"),
        ("context", "context"),
    ] {
        check(&home, command, 0, document);
        check(&home, &format!("{command} {FILTERS}"), 0, document);
        check(&home, &format!("{FILTERS} {command}"), 0, document);
    }
    check(&home, "why absent", 1, "why");
    for id in
        "claude-code claude-desktop codex cursor vscode windsurf gemini zed opencode copilot cline \
         kiro roo amp antigravity"
            .split(' ')
    {
        check(&home, &format!("list --client {id}"), 0, "list");
    }
}

#[test]
fn commands_keep_their_own_arguments() {
    let home = home().file("work/.mcp.json", servers(&["db"]));
    for kind in ["servers", "skills", "plugins", "hooks", "agents"] {
        check(&home, &format!("list {kind} --state active"), 0, "list");
    }
    for (line, status, document) in [
        ("context --all", 0, "context"),
        ("secrets work/.mcp.json .claude.json", 0, "secrets"),
        ("snapshot", 0, "snapshot"),
        ("snapshot before", 0, "snapshot"),
        ("diff", 0, "diff"),
        ("diff --since before", 0, "diff"),
        ("diff claude cursor", 1, "diff"),
        // Claude Code is not installed.
        ("check", 1, "check"),
        (&format!("check db {FILTERS}"), 1, "check"),
    ] {
        check(&home, line, status, document);
    }
}

#[test]
fn account_commands_keep_their_options() {
    let home = home();
    for (line, status, document) in [
        ("accounts add work --runner claude --dir work", 0, "account"),
        ("accounts remove work", 0, "account"),
        ("accounts add work --runner codex --dir work --token-env WORK_TOKEN", 0, "account"),
        ("accounts", 0, "accounts"),
        ("accounts --mcp", 0, "accounts"),
        ("accounts show work", 0, "account"),
        ("accounts show work --mcp", 0, "account"),
        // The token's variable is not set.
        ("accounts check", 1, "accounts"),
        ("accounts check --mcp", 1, "accounts"),
        ("health", 1, "health"),
        ("health --deep", 1, "health"),
    ] {
        check(&home, line, status, document);
    }
    let program = env!("CARGO_BIN_EXE_heads");
    let run = home.run(&["accounts", "exec", "claude", "--", program, "--version"]);
    assert!(run.status == 0 && run.stdout.starts_with("heads "), "{}", run.stderr);
}

#[test]
fn commands_about_heads_itself_still_answer() {
    let home = home();
    for line in [
        "--help",
        "-h",
        "help",
        "help accounts add",
        "--version",
        "-V",
        "man",
        "completions bash",
        "completions elvish",
        "completions fish",
        "completions powershell",
        "completions zsh",
    ] {
        let run = home.run(&Vec::from_iter(line.split(' ')));
        assert!(run.status == 0 && run.stdout.contains("heads"), "heads {line}: {}", run.stderr);
    }
}
