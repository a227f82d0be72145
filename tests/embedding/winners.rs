//! `cases.rs` checks that each shadowed row of a recorded case names a row. These check which.

use serde_json::{Value, json};

use crate::support::{Home, servers, skill, with_plugin};

fn winners(rows: &Value) -> Vec<String> {
    let shadowed = rows.as_array().unwrap().iter().filter(|row| row["state"] == "shadowed");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    shadowed.map(|row| format!("{} by {}", text(&row["id"]), text(&row["shadowed_by"]))).collect()
}

#[test]
fn winner_is_of_the_same_account_and_folder() {
    let mut state = servers(&["db"]);
    state["projects"] = json!({"{{HOME}}/app": servers(&["db"])});
    let home = Home::new()
        .file(".claude.json", &state)
        .file(".claude-work/.claude.json", &state)
        .file(".claude-work/skills/tidy/SKILL.md", skill("tidy"))
        .file("app/.claude/skills/tidy/SKILL.md", skill("tidy"));
    let listing = home.json(&["list", "--in", "app", "--account", "claude-work"]);
    assert_eq!(
        winners(&listing["servers"]),
        ["claude-work/code-user:db by claude-work/code-local:~/app:db"]
    );
    assert_eq!(
        winners(&listing["skills"]),
        ["claude-work/code-project:~/app:tidy by claude-work/code-user:tidy"]
    );
}

#[test]
fn why_names_a_winner_that_has_another_name() {
    let home = with_plugin(Home::new(), true)
        .file(".claude.json", json!({"mcpServers": {"mine": {"command": "kit-mcp"}}}));
    for command in [&["list"][..], &["why", "db"]] {
        let found = home.json(command);
        assert_eq!(winners(&found["servers"]), ["code-plugin:kit@shop:db by code-user:mine"]);
    }
}

#[test]
fn winner_in_the_same_file_is_told_by_its_number() {
    let entry = |program: &str| json!({"type": "local", "command": [program]});
    let config = json!({"mcp": {"db": entry("direct"), "servers": {"db": entry("nested")}}});
    let listing = Home::new().file(".config/opencode/opencode.json", config).json(&["list"]);
    let rows = listing["servers"].as_array().unwrap();
    let running = |program: &str| rows.iter().find(|row| row["command"] == program).unwrap();
    assert_eq!(running("nested")["shadowed_by"], running("direct")["id"]);
}
