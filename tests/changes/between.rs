//! How two accounts or clients differ.

use serde_json::{Value, json};

use super::changes;
use crate::support::{CANARY, Home, servers, skill};

fn home(entries: Value) -> Home {
    Home::new()
        .file(".claude.json", json!({"mcpServers": entries}))
        .file(".claude-work/.claude.json", servers(&[]))
        .file(".codex/config.toml", "")
}

#[test]
fn same_server_in_two_dialects_is_no_difference() {
    let config = "[mcp_servers.db]\ncommand = 'db-mcp'\nargs = ['a']\nenv = { KEY = 'one' }\n\
        [mcp_servers.docs]\nurl = 'https://docs.test/v1'\nhttp_headers = { X-Key = 'k' }\n";
    let home = home(json!({
        "db": {"type": "stdio", "command": "db-mcp", "args": ["a"], "env": {"KEY": "one"}},
        "docs": {"type": "http", "url": "https://docs.test/v1", "headers": {"X-Key": "k"}},
    }));
    let home = home.file(".codex/config.toml", config);
    home.heads(&["diff", "claude-code", "codex"]).assert().success();

    let home = home
        .edit(".codex/config.toml", "one", "two")
        .file(".codex/skills/tidy/SKILL.md", skill("tidy"));
    let diff = home.json(&["diff", "claude", "codex"]);
    assert_eq!(changes(&diff), ["server db changed: env KEY", "skill tidy added"]);
    home.heads(&["diff", "claude", "codex"]).assert().code(1);
    assert!(!home.path.join(".local").exists());
}

#[test]
fn lacking_server_comes_with_its_command() {
    let home = home(json!({
        "a": {"command": "npx", "args": ["-y", "@a/x@1.0.0", CANARY], "env": {"KEY": CANARY}},
        "b": {"type": "http", "url": format!("https://b.test/{CANARY}"), "headers": {"Authorization": format!("Bearer {CANARY}"), "X-Team": "t"}},
        "c; rm": {"command": "/opt/bin/tool", "timeout": 5000},
        "d": {"type": "sse", "url": "https://d.test"},
    }));
    let lines = |to: &str, key: &str| -> Vec<Value> {
        let diff = home.json(&["diff", "claude", to]);
        assert!(!diff.to_string().contains("CANARY"));
        // Windows gets double quotes.
        let line = |it: &Value| json!(it[key].as_str().map(|line| line.replace('"', "'")));
        diff["changes"].as_array().unwrap().iter().map(line).collect()
    };
    let add = "heads accounts exec claude-work -- claude mcp add --scope user";
    assert_eq!(
        lines("claude-work", "add_command"),
        [
            format!("{add} a --env 'KEY=<value>' -- npx -y @a/x@1.0.0 '<argument 3>'"),
            format!(
                "{add} b --transport http 'https://b.test/<path>' --header 'Authorization: Bearer <token>' --header 'X-Team: <value>'"
            ),
            format!("{add} c--rm -- '<path to tool>'"),
            format!("{add} d --transport sse 'https://d.test'"),
        ]
    );
    let (commands, notes) = (lines("codex", "add_command"), lines("codex", "add_note"));
    let remote = "--url 'https://b.test/<path>' --bearer-token-env-var '<variable with the token>'";
    assert!(commands[1].as_str().unwrap().starts_with(&format!("codex mcp add b {remote}")));
    assert!(format!("{} {}", commands[1], notes[1]).contains("[mcp_servers.b.http_headers]"));
    assert_eq!(commands[3], Value::Null);
    for (note, word) in notes[2..].iter().zip(["timeout", "no sse server"]) {
        assert!(note.as_str().unwrap().contains(word), "{note}");
    }
    let home = home.file(".codex/config.toml", "[mcp_servers.c--rm]\ncommand = '/opt/bin/tool'");
    assert_eq!(
        changes(&home.json(&["diff", "claude", "codex"]))[2],
        "server c--rm changed: timeout"
    );
}

/// The fields in which `entry` in Claude Code differs from `table` in Codex.
fn differing(entry: Value, table: &str) -> Vec<String> {
    let home =
        home(json!({"a": entry})).file(".codex/config.toml", format!("[mcp_servers.a]\n{table}"));
    changes(&home.variable("SET", "one").json(&["diff", "claude", "codex"]))
}

#[test]
fn entries_are_compared_by_what_they_mean() {
    let local = |env: Value| json!({"command": "demo", "env": env});
    let remote =
        |headers: Value| json!({"type": "http", "url": "https://a.test", "headers": headers});
    let shell = |line: &str| format!("command = 'sh'\nargs = ['-c', '{line}']\n");
    let (demo, url) = ("command = 'demo'\n", "url = 'https://a.test'\n");
    for (entry, table) in [
        (local(json!({"KEY": "${KEY}"})), format!("{demo}env_vars = ['KEY']\nenabled = true")),
        (local(json!({})), format!("{demo}env_vars = [{{ name = 'KEY' }}]")),
        (
            json!({"command": "sh", "args": ["-c", "cd / && demo ${KEY}"]}),
            shell("cd / && demo ${KEY}") + "env_vars = ['KEY']",
        ),
        (
            remote(json!({"X-API-Key": "a"})),
            "url = 'https://a.test/'\nhttp_headers = { x-api-key = 'a' }".into(),
        ),
        (
            json!({"command": "demo", "args": ["a:${OWN}"], "env": {"OWN": "b"}}),
            format!("{demo}args = ['a:${{OWN}}']\nenv = {{ OWN = 'b' }}"),
        ),
        (
            local(json!({"A": "x${SET}", "B": "${UNSET:-two}"})),
            format!("{demo}env = {{ A = 'xone', B = 'two' }}"),
        ),
        (
            local(json!({"KEY": "${MINE}"})),
            shell(r#"KEY="$MINE" exec demo"#) + "env_vars = ['MINE']",
        ),
        (
            remote(json!({"authorization": "Bearer ${KEY}"})),
            format!("{url}bearer_token_env_var = 'KEY'"),
        ),
        (
            remote(json!({"X-Key": "${KEY}"})),
            format!("{url}env_http_headers = {{ X-Key = 'KEY' }}"),
        ),
    ] {
        assert_eq!(differing(entry, &table), [""; 0], "{table}");
    }
    for (entry, table, field) in [
        (local(json!({"KEY": "${KEY}"})), format!("{demo}env = {{ KEY = '${{KEY}}' }}"), "env KEY"),
        (local(json!({"SET": "${SET}"})), format!("{demo}env = {{ SET = '${{SET}}' }}"), "env SET"),
        (local(json!({"KEY": "${KEY}"})), demo.into(), "env KEY"),
        (
            json!({"command": "docker", "args": ["run", "-e", "KEY"]}),
            "command = 'docker'\nargs = ['run', '-e', 'KEY']".into(),
            "env KEY",
        ),
        (
            json!({"command": "sh", "args": ["-c", "cd / && demo $KEY"]}),
            shell("cd / && demo $KEY"),
            "env KEY",
        ),
        (local(json!({"KEY": "${MINE}"})), shell(r#"KEY="$MINE" exec demo"#), "command"),
        (
            remote(json!({"Authorization": "Bearer ${KEY}"})),
            format!("{url}bearer_token_env_var = 'OTHER'"),
            "header Authorization",
        ),
    ] {
        assert!(differing(entry, &table).concat().contains(field), "{table}");
    }
}

#[cfg(unix)]
#[test]
fn references_are_written_in_the_words_of_the_other_client() {
    let home = home(json!({
        "a": {"command": "demo", "env": {"KEY": "${KEY}"}},
        "b": {"command": "node", "args": ["${HOME}/b.js", "--key=${MINE}"], "env": {"KEY": "${MINE}"}},
    }));
    let config = "[mcp_servers.c]\nurl = 'https://c.test'\nbearer_token_env_var = 'KEY'\n\
        [mcp_servers.d]\ncommand = 'demo'\nenv_vars = ['KEY']";
    let home = home.file("b.js", "").file(".codex/config.toml", config);
    let diff = home.json(&["diff", "claude", "codex"]);
    let commands =
        diff["changes"].as_array().unwrap().iter().map(|it| it["add_command"].as_str().unwrap());
    let passing = |server: &str, name: &str| {
        format!(
            r#"&& printf '%s\n' '[[mcp_servers.{server}.env_vars]]' 'name = "{name}"' >> ~/.codex/config.toml"#
        )
    };
    assert_eq!(
        Vec::from_iter(commands),
        [
            format!("codex mcp add a -- demo {}", passing("a", "KEY")),
            format!(
                r#"codex mcp add b -- sh -c 'KEY="${{MINE}}" exec node ~/b.js "<argument 2, with ${{MINE}}>"' {}"#,
                passing("b", "MINE")
            ),
            "claude mcp add --scope user c --transport http 'https://c.test' --header 'Authorization: Bearer ${KEY}'".into(),
            "claude mcp add --scope user d --env 'KEY=${KEY}' -- demo".into(),
        ]
    );
}

#[test]
fn blank_that_was_left_in_gets_a_warning() {
    let has_warning = |entry: &Value| {
        let listing = home(json!({"a": entry})).json(&["list"]);
        listing["servers"][0]["warnings"].to_string().contains("placeholder")
    };
    for entry in [
        json!({"command": "sh", "env": {"KEY": "<value>"}}),
        json!({"command": "sh", "args": ["<argument 2, with ${MINE}>"]}),
        json!({"command": "sh", "args": ["-c", "exec demo \"<argument 1>\" a"]}),
        json!({"type": "http", "url": "https://a.test/<path>"}),
        json!({"type": "http", "url": "https://a.test", "headers": {"Authorization": "Bearer <token>"}}),
    ] {
        assert!(has_warning(&entry), "{entry}");
    }
    for entry in [
        json!({"command": "sh", "env": {"AUTHOR": "Jo <jo@a.test>", "FORM": "<b>bold</b>"}}),
        json!({"command": "sh", "args": ["-c", "demo <in >out"]}),
    ] {
        assert!(!has_warning(&entry), "{entry}");
    }
}

#[test]
fn side_that_cannot_be_read_lacks_nothing() {
    let home = home(json!({"db": {"command": "db-mcp"}})).file(".codex/config.toml", "[");
    let diff = home.json(&["diff", "claude", "codex"]);
    assert_eq!(json!([diff["changes"], diff["not_compared"], diff["ok"]]), json!([[], 1, false]));
}

#[test]
fn name_of_the_folder_does_not_say_what_a_broken_file_holds() {
    for folder in ["app", "agents", "commands", "skills/app"] {
        let home = home(json!({}))
            .file(".codex/config.toml", "[mcp_servers.db]\ncommand = 'db-mcp'")
            .file(&format!("{folder}/.mcp.json"), "{");
        let diff = home.json(&["diff", "claude", "codex", "--in", folder]);
        assert_eq!(json!([diff["changes"], diff["not_compared"]]), json!([[], 1]), "{folder}");
    }
}

#[cfg(unix)]
#[test]
fn unread_path_hides_only_what_its_client_looks_for_in_it() {
    let (server, a, b) = ("server db removed", "skill a removed", "skill b removed");
    for (other, path, expected) in [
        ("claude-work", ".claude-work/skills", vec![server]),
        ("claude-work", ".claude-work/skills/a", vec![server, b]),
        ("claude-work", ".claude-work/skills/a/SKILL.md", vec![server, b]),
        ("claude-work", ".claude-work/commands/a.md", vec![server, b]),
        ("claude-work", ".claude-work/skills/own/a", vec![server, a, b]),
        // A subagent can bring a server.
        ("claude-work", ".claude-work/agents", vec![a, b]),
        ("claude-work", ".claude-work/agents/a.md", vec![a, b]),
        // Codex looks for skills at any depth.
        ("codex", ".codex/skills/group", vec![server]),
        ("codex", ".codex/skills/a/SKILL.md", vec![server, b]),
    ] {
        let mut home = home(json!({"db": {"command": "db-mcp"}}))
            .file(".claude/skills/a/SKILL.md", skill("a"))
            .file(".claude/skills/b/SKILL.md", skill("b"))
            .file("../store/a.md", skill("a"));
        if path.contains("/own/") {
            home = home
                .file(".claude/skills/own/SKILL.md", skill("own"))
                .file(".claude-work/skills/own/SKILL.md", skill("own"));
        }
        let target = if path.ends_with(".md") { "store/a.md" } else { "store" };
        let home = home.link(path, &format!("{{{{HOME}}}}/../{target}"));
        let diff = home.json(&["diff", "claude", other]);
        assert_eq!(diff["skipped"][0]["path"], format!("~/{path}"));
        let mut removed = changes(&diff);
        removed.retain(|it| it.ends_with("removed"));
        assert_eq!(removed, expected, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn link_to_nothing_hides_nothing() {
    let home = home(json!({"db": {"command": "db-mcp"}}))
        .file(".claude/skills/a/SKILL.md", skill("a"))
        .link(".codex/skills/gone", "{{HOME}}/gone")
        .link(".codex/agents/old.toml", "{{HOME}}/gone");
    let diff = home.json(&["diff", "claude", "codex"]);
    assert_eq!(changes(&diff), ["server db removed", "skill a removed"]);
    assert_eq!(
        home.json(&["status"])["grid"]["columns"].to_string().matches("\"complete\":true").count(),
        3
    );
    assert_eq!(home.json(&["why", "other"])["skipped"], json!([]));
}

#[cfg(unix)]
#[test]
fn unread_skill_hides_neither_another_name_nor_a_hook_in_the_settings() {
    let hook = json!({"hooks": [{"type": "command", "command": "demo"}]});
    let home = home(json!({}))
        .file(".claude/settings.json", json!({"hooks": {"Stop": [hook]}}))
        .file(".claude/skills/翻译/SKILL.md", skill("翻译"))
        .folder("../store")
        .link(".claude-work/skills/日本語", "{{HOME}}/../store");
    let diff = home.folder("app").json(&["diff", "claude", "claude-work", "--in", "app"]);
    assert_eq!(changes(&diff), ["skill 翻译 removed", "hook Stop removed"]);
}

#[test]
fn broken_subagent_hides_no_skill() {
    let home = home(json!({}))
        .file(".claude/skills/a/SKILL.md", skill("a"))
        .file(".codex/agents/review.toml", "name = ");
    let diff = home.json(&["diff", "claude", "codex"]);
    assert_eq!(diff["skipped"][0]["path"], "~/.codex/agents/review.toml");
    assert_eq!(changes(&diff), ["skill a removed"]);
}

#[test]
fn folder_adds_what_a_project_gives() {
    let home = home(json!({})).file("app/.mcp.json", servers(&["cart"]));
    assert_eq!(changes(&home.json(&["diff", "claude", "codex"])), [""; 0]);
    let diff = home.json(&["diff", "claude", "codex", "--in", "app"]);
    assert_eq!(changes(&diff), ["server cart removed"]);
}

#[test]
fn unknown_side_is_an_error_that_names_the_accounts() {
    let run = home(json!({})).run(&["diff", "claude", "emacs"]);
    assert!(run.status == 2 && run.stderr.contains("claude-work"), "{}", run.stderr);
}
