//! The line of each server and hook in its file.

use serde_json::{Value, json};

use crate::support::{Home, row};

/// The lines of a listing's hooks, by the program that each runs.
fn hook_lines(listing: &Value) -> Value {
    let hooks = listing["hooks"].as_array().unwrap().iter();
    hooks.map(|hook| (hook["command"].as_str().unwrap(), hook["line"].clone())).collect()
}

#[test]
fn json_entry_has_the_line_of_its_name() {
    let state = r#"{
        "history": ["one\ntwo", {"db": 1}],
        "mcpServers": {
            "db": {"command": "first"},
            "caf\u00e9":
                {"command": "demo"},
            "db": {"command": "second"}
        },
        "projects": {"{{HOME}}/app": {"mcpServers": {
            "local": {"command": "demo"}
        }}}
    }"#;
    let padded = format!("{}{}", "\r\n".repeat(300), state.replace('\n', "\r\n"));
    for (text, above) in [(state, 0), (&padded, 300)] {
        let listing = Home::new().file(".claude.json", text).folder("app").json(&["list"]);
        for (name, line) in [("café", 5), ("db", 7), ("local", 10)] {
            assert_eq!(row(&listing["servers"], name)["line"], above + line, "{name}");
        }
    }
}

#[test]
fn comments_and_a_byte_order_mark_move_no_line() {
    let text =
        "\u{feff}// One\n/* Two\nthré */ {\"servers\": {\n\"db\": {\"command\": \"demo\"},\n}}";
    let listing = Home::new().file(".config/Code/User/mcp.json", text).json(&["list"]);
    assert_eq!(row(&listing["servers"], "db")["line"], 4);
}

#[test]
fn each_hook_has_its_own_line() {
    let settings = r#"{
        "hooks": {"Stop": [{"hooks": [
            {"type": "command", "command": "first"},
            {"type": "command", "command": "second"}
        ]}]},
        "apiKeyHelper": "third"
    }"#;
    let listing = Home::new().file(".claude/settings.json", settings).json(&["list"]);
    assert_eq!(hook_lines(&listing), json!({"first": 3, "second": 4, "third": 6}));
}

#[test]
fn toml_entry_has_the_line_of_its_table() {
    let config = r#"notify = ["first"]
        [mcp_servers.db]
        command = "demo"
        [[hooks.Stop]]
        [[hooks.Stop.hooks]]
        type = "command"
        command = "second"
        [mcp_servers."a.b"]
        command = "demo"
        [mcp_servers.db.env]
        A = "b"
    "#;
    let listing = Home::new().file(".codex/config.toml", config).json(&["list"]);
    assert_eq!(row(&listing["servers"], "db")["line"], 2);
    assert_eq!(row(&listing["servers"], "a.b")["line"], 8);
    assert_eq!(hook_lines(&listing), json!({"first": 1, "second": 6}));
}

#[test]
fn line_in_frontmatter_counts_from_the_top_of_the_file() {
    let hooks = |program| {
        format!(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {program}\n"
        )
    };
    let servers = "mcpServers:\n  - \"db\":\n      command: demo\n";
    let agent = format!("---\nname: a\ndescription: Two * two.\n{servers}{}---\n", hooks("first"));
    let repaired = format!("---\ndescription: Use when: always\n{}---\n", hooks("second"));
    let home =
        Home::new().file(".claude/agents/a.md", agent).file(".claude/skills/s/SKILL.md", repaired);
    let listing = home.json(&["list"]);
    assert_eq!(row(&listing["servers"], "db")["line"], 5);
    assert_eq!(hook_lines(&listing), json!({"first": 10, "second": 6}));
}

#[test]
fn entry_in_a_variable_has_no_line() {
    let config = json!({"mcp": {"db": {"type": "local", "command": ["demo"]}}});
    let home = Home::new().variable("OPENCODE_CONFIG_CONTENT", &config.to_string());
    assert_eq!(row(&home.json(&["list"])["servers"], "db").get("line"), Some(&Value::Null));
}

#[test]
fn entry_that_only_moves_has_not_changed() {
    let state = "{\"mcpServers\": {\"db\": {\"command\": \"demo\"}}}";
    let home = Home::new().file(".claude.json", state);
    home.json(&["snapshot"]);
    let home = home.file(".claude.json", format!("\n\n{state}"));
    assert_eq!(row(&home.json(&["list"])["servers"], "db")["line"], 3);
    assert_eq!(home.json(&["diff"])["changes"], json!([]));
}
