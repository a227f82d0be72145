//! Hooks and subagents: what is shown of them. Their states are in the recorded cases.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row};

fn on_stop(hooks: Value) -> Value {
    json!({"hooks": {"Stop": [{"hooks": hooks}]}})
}

fn column(rows: &Value, fields: &[&str]) -> Value {
    let pick = |row: &Value| fields.iter().map(|field| row[field].clone()).collect::<Value>();
    rows.as_array().unwrap().iter().map(pick).collect()
}

#[test]
fn hook_is_reduced_to_its_event_and_program_or_host() {
    let hooks = json!([
        {"type": "command", "command": format!("notify --token {CANARY}")},
        {"type": "http", "url": format!("https://hooks.test/{CANARY}")},
        {"type": "prompt", "prompt": CANARY},
    ]);
    let groups = json!([{"matcher": "Edit|mcp__db__.*", "hooks": hooks}, {"matcher": CANARY, "hooks": [hooks[2]]}]);
    let home = Home::new().file(".claude/settings.json", json!({"hooks": {"PostToolUse": groups}}));
    let listing = home.json(&["list"]);
    let expected = json!({
        "id": "code-user:PostToolUse", "event": "PostToolUse", "matcher": "Edit|mcp__db__.*", "type": "command",
        "command": "notify", "arguments": 2, "package": null, "host": null, "file": "~/.claude/settings.json",
        "secrets": [{"place": "command"}], "client": "claude-code", "account": "claude", "source": "code-user",
        "origin": null, "state": "active", "reason": null, "fix": null, "warnings": [], "shadowed_by": null,
        "line": 1, "runs": {"programs": ["notify"], "scripts": [], "packages": [], "hosts": [], "variables": []},
    });
    assert_eq!(listing["hooks"][0], expected);
    assert_eq!(listing["hooks"][1]["host"], "https://hooks.test");
    assert_eq!(listing["hooks"][3]["matcher"], "(withheld)");
    let text = home.run(&["list"]).stdout;
    assert!(text.contains("Hooks (4)") && text.contains("notify +2 args*"), "{text}");
    assert!(!(text + &listing.to_string()).contains(CANARY));
}

#[test]
fn program_is_the_first_word_as_a_shell_reads_it() {
    let cases = [
        (r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/check.sh hunter"#, json!(["check.sh", null])),
        ("'/opt/my tools/check' hunter", json!(["check", null])),
        (r"C:\tools\check.exe hunter", json!(["check.exe", null])),
        ("npx -y prettier@3 hunter", json!(["npx", "prettier"])),
        ("docker run -e KEY=$(pass hunter two) image", json!(["docker", null])),
        ("echo 'hunter", json!([null, null])),
        ("KEY='a hunter' check", json!(["check", null])),
    ];
    let hooks = cases.iter().map(|(line, _)| json!({"type": "command", "command": line}));
    let listing =
        Home::new().file(".claude/settings.json", on_stop(hooks.collect())).json(&["list"]);
    for (number, (line, shown)) in cases.iter().enumerate() {
        let hook = &listing["hooks"][number];
        assert_eq!(json!([hook["command"], hook["package"]["name"]]), *shown, "{line}");
    }
    assert!(!listing.to_string().contains("hunter"));
}

#[test]
fn clone_shows_what_it_would_run_once_trusted() {
    let mut settings = on_stop(json!([{"type": "command", "command": "./report.sh"}]));
    settings["apiKeyHelper"] = json!("./key.sh");
    let hooks = "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: tidy-up}\n";
    let home = Home::new()
        .file(".claude/settings.json", json!({"apiKeyHelper": "own-key"}))
        .file("app/.claude/settings.json", settings)
        .file(
            "app/.claude/skills/tidy/SKILL.md",
            format!("---\ndescription: Tidies.\n{hooks}---\n"),
        )
        .file("app/.codex/config.toml", "notify = [\"ring\"]\n");
    let listing = home.json(&["list", "--in", "app"]);
    let expected = json!([
        ["Stop", "report.sh", "pending", "~/app"],
        ["Stop", "tidy-up", "on-demand", "~/app"],
        ["apiKeyHelper", "key.sh", "pending", "~/app"],
        ["apiKeyHelper", "own-key", "shadowed", null],
        ["notify", "ring", "ignored", "~/app"],
    ]);
    assert_eq!(column(&listing["hooks"], &["event", "command", "state", "origin"]), expected);
    assert_eq!(listing["hooks"][1]["file"], "~/app/.claude/skills/tidy/SKILL.md");

    let why = home.run(&["why", "report.sh", "--in", "app"]);
    assert!(why.status == 1 && why.stdout.contains("pending: project hook Stop"), "{}", why.stdout);
}

#[test]
fn subagents_inline_server_is_a_server_like_any_other() {
    let server = format!(
        "  - pg:\n      command: uvx\n      args: [pg-mcp]\n      env: {{API_KEY: {CANARY}}}\n"
    );
    let agent = format!(
        "---\nname: dba\ndescription: Tunes queries.\nmcpServers:\n{server}---\n{CANARY}\n"
    );
    let home =
        Home::new().file(".claude/agents/db.md", agent).file(".claude/agents/README.md", "Notes.");
    let listing = home.json(&["list"]);
    let fields = ["id", "description", "path", "state"];
    let expected = json!([["code-user:dba", "Tunes queries.", "~/.claude/agents/db.md", "active"]]);
    assert_eq!(column(&listing["agents"], &fields), expected);
    let server = row(&listing["servers"], "pg");
    assert_eq!(
        (&server["state"], &server["package"]["name"]),
        (&json!("on-demand"), &json!("pg-mcp"))
    );
    assert!(!listing.to_string().contains(CANARY));
    assert!(home.run(&["list"]).stdout.contains("Subagents (1)"));
    assert_eq!(names(&home.json(&["why", "dba"])["agents"]), ["dba"]);
    assert_eq!(home.json(&["secrets"])["findings"][0]["server"], "pg");
}

#[test]
fn codexs_subagent_needs_its_fields_and_a_trusted_project() {
    let agent = |name| {
        format!("name = \"{name}\"\ndescription = \"A.\"\ndeveloper_instructions = \"B.\"\n")
    };
    let home = Home::new()
        .file(".codex/agents/a.toml", agent("good"))
        .file(".codex/agents/sub/b.toml", "name = \"short\"\n")
        .file("app/.codex/agents/c.toml", agent("theirs"));
    let agents = &home.json(&["list", "--in", "app"])["agents"];
    let expected = json!([["theirs", "pending"], ["good", "active"], ["short", "invalid"]]);
    assert_eq!(column(agents, &["name", "state"]), expected);
}

#[test]
fn hook_is_unknown_while_a_file_that_could_switch_it_off_is_unread() {
    let home = Home::new()
        .file(".claude/settings.json", on_stop(json!([{"type": "command", "command": "ring"}])))
        .folder("../system/etc/claude-code/managed-settings.json");
    assert_eq!(
        column(&home.json(&["list"])["hooks"], &["command", "state"]),
        json!([["ring", "unknown"]])
    );
}
