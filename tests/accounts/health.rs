use super::*;
use crate::support::servers;

fn rows(health: &Value) -> Vec<String> {
    lines(&health["rows"], &["group", "name", "level"])
}

#[test]
fn sound_home_is_healthy_and_nothing_is_started() {
    let state = json!({"mcpServers": {"db": {"command": "claude", "args": ["mcp", "serve"]}}});
    let home = machine().fake("claude", json!({})).file(".claude.json", state);
    let expected = [
        "files | files | ok",
        "entries | entries | ok",
        "secrets | secrets | ok",
        "accounts | account claude | ok",
    ];
    assert_eq!(rows(&home.clean(&["health"])), expected);
    assert_eq!(home.run(&["health"]).status, 0);
    assert_eq!(home.logged("claude", "arguments").len(), 0);
}

#[test]
fn broken_file_misplaced_entry_and_secret_each_have_a_row() {
    let entry = json!({"command": "db", "env": {"API_TOKEN": CANARY}});
    let home = machine()
        .file(".claude.json", json!({"mcpServers": {"db": entry}}))
        .file(".claude/settings.json", servers(&["lost"]))
        .file(".codex/config.toml", format!("key = {CANARY}"));
    let health = home.clean(&["health"]);
    for expected in [
        "files | ~/.codex/config.toml | fail",
        "entries | server lost (code-user) | warn",
        "secrets | server db (~/.claude.json) | warn",
    ] {
        let found = rows(&health).into_iter().filter(|row| row == expected).count();
        assert_eq!(found, 1, "{expected} in {health:#}");
    }
    assert_eq!((&health["ok"], home.run(&["health"]).status), (&json!(false), 1));
}

#[test]
fn deep_adds_a_row_for_each_server_and_probes_each_folder_once() {
    let states = ["connected", "disabled", "failed", "needs-auth"];
    let script = json!({"servers": states.map(|state| claude_server(state, state))});
    let home = machine().fake("claude", script.clone()).fake("claude-work", script);
    let home = home.variable("CLAUDE_CONFIG_DIR", "{{HOME}}/.claude-work");
    home.run(&["accounts", "add", "work", "--runner=claude", "--dir=~/.claude-work"]);
    let rows = rows(&home.clean(&["health", "--deep"]));
    let expected = [
        "tools | account work mcp connected | ok",
        "tools | account work mcp disabled | info",
        "tools | account work mcp failed | warn",
        "tools | account work mcp needs-auth | warn",
    ];
    let mut of_work =
        Vec::from_iter(rows.iter().filter(|row| row.starts_with("tools | account work")));
    of_work.sort();
    assert_eq!(of_work, expected);
    assert_eq!((home.starts("claude", "-p"), home.starts("claude-work", "-p")), (1, 1));
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn text_fits_80_columns_and_keeps_a_command_whole() {
    let account = "claude-with-a-name-that-is-very-long-indeed";
    let home = machine().fake(account, json!({"greeting": {"account": {"tokenSource": "none"}}}));
    let command = format!("heads accounts exec {account} -- \\\n      claude auth login\n");
    for arguments in
        [&["health", "--deep"][..], &["accounts", "--mcp"], &["accounts", "show", account, "--mcp"]]
    {
        let text = home.run(arguments).stdout;
        assert!(text.contains(&command), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}
