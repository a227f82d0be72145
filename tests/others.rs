//! The settings and files that are no server, skill, plugin, hook or subagent.

use serde_json::{Value, json};

use crate::changes::changes;
use crate::support::{CANARY, Home, servers, skill};

fn home() -> Home {
    Home::new().file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}})).folder("app/.git")
}

/// Each row of `heads list KIND` as `name effect`, followed by what is shown of its value. Sorted.
fn rows(home: &Home, kind: &str) -> Vec<String> {
    let line = |row: &Value| {
        let shown = row["shown"].as_array().into_iter().flatten();
        let words = [&row["name"], &row["effect"]].into_iter().chain(shown);
        Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ")
    };
    let mut rows =
        Vec::from_iter(home.json(&["list", kind])[kind].as_array().unwrap().iter().map(line));
    rows.sort();
    rows
}

fn token() -> String {
    format!("{}_{}", "ghp", "zq7CANARY01x9KpLm4Rt8Wd2Yb6Hn3Vc5Fj0")
}

#[test]
fn each_key_that_is_no_known_item_is_a_setting() {
    let hook = json!({"Stop": [{"hooks": [{"type": "command", "command": "tidy"}]}]});
    let settings = json!({
        "$schema": "https://schemas.test/a.json",
        "env": {"PYTHONPATH": "/opt/lib", "ANTHROPIC_BASE_URL": "https://relay.test/v1"},
        "permissions": {
            "allow": ["Bash(*)", "Bash(git push:*)", "Bash(ls:*)", "Read(./notes/**)", "mcp__db__*"],
            "defaultMode": "bypassPermissions",
        },
        "hooks": hook,
        "apiKeyHelper": "print-key",
        "novelty": {"depth": 3, "command": "start"},
    });
    let home = home()
        .file("app/.claude/settings.json", settings)
        .file(".codex/config.toml", "sandbox_mode = 'read-only'\n[mcp_servers.a]\ncommand = 'a'\n")
        .file(".gemini/settings.json", json!({"mcpServers": {}, "hooks": hook}))
        .file(".cursor/mcp.json", servers(&["db"]));
    let expected = [
        "env.ANTHROPIC_BASE_URL connects https://relay.test",
        "env.PYTHONPATH runs",
        "hooks.Stop runs",
        "novelty.command runs",
        "novelty.depth unknown",
        "permissions.allow allows Bash(*) Bash(git …) Bash(ls *) Read(…) mcp__db__*",
        "permissions.defaultMode allows bypassPermissions",
        "sandbox_mode allows read-only",
    ];
    assert_eq!(rows(&home, "settings"), expected);
    let listing = home.json(&["list", "--client", "codex"]);
    assert_eq!(listing["settings"][0]["line"], 1);
    assert_eq!(listing["settings"][0]["id"], "codex-user:sandbox_mode");
}

#[test]
fn only_known_keys_of_the_state_file_are_settings() {
    let record = json!({"hasTrustDialogAccepted": true, "allowedTools": [], "lastCost": 2});
    let state =
        json!({"numStartups": 3, "cache": {"url": "a"}, "projects": {"{{HOME}}/app": record}});
    let home = home().file(".claude.json", state);
    assert_eq!(rows(&home, "settings"), ["hasTrustDialogAccepted allows true"]);
}

#[test]
fn no_key_or_value_shows_a_secret() {
    let rules = [
        format!("Bash(curl -u jo:{CANARY})"),
        format!("Bash(KEY={CANARY} run)"),
        format!("Bash({CANARY})"),
        format!("Read({CANARY})"),
        CANARY.into(),
    ];
    let settings = json!({
        "env": {"KEY": CANARY, CANARY: "1", token(): "1", "A_URL": format!("https://jo:{CANARY}@a.test/{CANARY}")},
        "permissions": {"allow": rules},
        "apiKeys": {"maple7": true},
        "launchHelper": "CANARY.sh",
    });
    let home = home().file(".claude/settings.json", "{}");
    home.heads(&["snapshot"]).assert().success();
    let home = home.file(".claude/settings.json", settings);
    assert_eq!(rows(&home, "settings").len(), 7);
    assert_eq!(changes(&home.json(&["diff"])).len(), 7);
    let (listing, diff) = (home.json(&["list"]), home.json(&["diff"]));
    let saved = home.json(&["snapshot"])["path"].as_str().unwrap().replacen('~', "{{HOME}}", 1);
    let all = format!("{listing}{diff}{}", std::fs::read_to_string(home.fill(&saved)).unwrap());
    assert!(!all.contains("CANARY") && !all.contains("maple7"), "{all}");
}

#[test]
fn each_file_that_belongs_to_no_item_is_listed() {
    let mut home = home()
        .file("app/.claude/settings.json", "{}")
        .file("app/.claude/skills/tidy/SKILL.md", skill("tidy"));
    for name in [
        "app/CLAUDE.md",
        "app/AGENTS.md",
        "app/.claude/novelty/deep/a.dat",
        "app/.github/hooks/start.json",
        "app/.opencode/plugins/a.js",
        ".claude/rules/style.md",
        ".codex/rules/default.rules",
        // The rest are no items of this kind.
        "app/.claude/commands/ship.md",
        "app/.claude/skills/tidy/run.sh",
        "app/.claude/worktrees/one/CLAUDE.md",
        "app/.github/workflows/ci.yml",
        "app/src/main.c",
        ".claude/projects/app/chat.jsonl",
        ".claude/.credentials.json",
        ".codex/skills/.system/a/run.py",
    ] {
        home = home.file(name, "text");
    }
    let expected = [
        ".claude/novelty/deep/a.dat unknown",
        ".github/hooks/start.json runs",
        ".opencode/plugins/a.js runs",
        "AGENTS.md instructs",
        "CLAUDE.md instructs",
        "rules/default.rules allows",
        "rules/style.md instructs",
    ];
    assert_eq!(rows(&home, "files"), expected);
    let in_folder = home.json(&["list", "files", "--in", "app"]);
    assert_eq!(in_folder["files"], home.json(&["list", "files"])["files"]);
    let text = home.run(&["list"]).stdout;
    assert!(text.contains("and 7 files") && !text.contains("CLAUDE.md"), "{text}");
}

#[test]
fn files_are_searched_by_all_but_status_which_says_so() {
    let home = home().file("app/CLAUDE.md", format!("Use {}.", token()));
    for arguments in [&["secrets"][..], &["secrets", "--in", "app"], &["health"]] {
        let run = home.run(arguments);
        assert!(run.status == 1 && run.stdout.contains("CLAUDE.md"), "{}", run.stdout);
    }
    let totals = &home.json(&["status"])["totals"];
    assert_eq!((&totals["files_read"], &totals["files_not_opened"]), (&json!(1), &json!(1)));
    assert!(home.run(&["status"]).stdout.contains("Not opened"));
    assert_eq!(home.json(&["doctor"])["files_read"], 2);
}

#[cfg(unix)]
#[test]
fn links_and_credential_stores_are_named_and_not_read() {
    let home = home()
        .file("private/notes.md", token())
        .file("app/src/key.c", token())
        .file("app/.gemini/.env", token())
        .link("app/.claude/out", "{{HOME}}/private")
        .link("app/.claude/up", "..")
        .link("app/CLAUDE.md", "{{HOME}}/private/notes.md");
    let expected = [
        ".claude/out unknown",
        ".claude/up unknown",
        ".gemini/.env unknown",
        "CLAUDE.md instructs",
    ];
    assert_eq!(rows(&home, "files"), expected);
    let secrets = home.json(&["secrets"]);
    assert_eq!(secrets["findings"], json!([]));
    assert_eq!(secrets["skipped"].as_array().unwrap().len(), 2, "{secrets}");
}

#[test]
fn what_runs_or_is_allowed_comes_first_in_a_diff() {
    let home = home().file(
        ".claude/settings.json",
        json!({"permissions": {"allow": ["Read"], "deny": ["Edit"]}}),
    );
    home.heads(&["snapshot"]).assert().success();
    let settings = json!({
        "model": "opus",
        "novelty": 1,
        "permissions": {"allow": ["Bash(*)", "Read"]},
        "env": {"NODE_OPTIONS": "-r a.js"},
    });
    let diff = home.file(".claude/settings.json", settings).json(&["diff"]);
    let expected = [
        "setting env.NODE_OPTIONS added",
        "setting permissions.allow changed: rule Bash(*)",
        "setting permissions.deny removed",
        "setting novelty added",
        "setting model added",
    ];
    assert_eq!(changes(&diff), expected);
    assert_eq!(diff["changes"][1]["effect"], "allows");
}

#[test]
fn two_clients_are_not_compared_in_settings_or_files() {
    let home =
        home().file(".claude/settings.json", json!({"model": "a"})).file(".codex/AGENTS.md", "a");
    assert_eq!(rows(&home, "settings").len() + rows(&home, "files").len(), 2);
    assert_eq!(home.json(&["diff", "claude", "codex"])["ok"], true);
}

#[test]
fn status_counts_no_hooks_for_a_client_without_rules_for_them() {
    let status = home().file(".gemini/settings.json", servers(&["db"])).run(&["status"]).stdout;
    let row = status.lines().rfind(|line| line.contains("Gemini CLI")).unwrap();
    assert_eq!(row.split_whitespace().skip(5).take(2).collect::<Vec<_>>(), ["?", "?"], "{status}");
}
