//! `list --in` for a folder that is a plugin.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, skill, with_plugin};

/// A plugin in `~/kit`, with its manifest in that folder.
fn plugin(home: Home, folder: &str) -> Home {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ring"}]}]}});
    let db = json!({"command": "npx", "args": ["db-mcp"], "env": {"API_KEY": CANARY}});
    home.file(&format!("kit/{folder}/plugin.json"), json!({"name": "kit", "version": "2.0.0"}))
        .file("kit/.mcp.json", json!({"db": db, "odd": {"command": "odd", "args": 1}}))
        .file("kit/hooks/hooks.json", hooks)
        .file("kit/agents/helper.md", skill("helper"))
        .file("kit/skills/tidy/SKILL.md", skill("tidy"))
}

fn states(listing: &Value) -> Vec<String> {
    let kinds = ["servers", "hooks", "skills", "agents", "plugins"];
    let rows = kinds.iter().flat_map(|kind| listing[kind].as_array().unwrap());
    rows.map(|row| format!("{} {}", row["id"], row["state"]).replace('"', "")).collect()
}

#[test]
fn plugins_folder_shows_what_the_plugin_would_run() {
    let home = plugin(Home::new(), ".claude-plugin");
    let expected = [
        "code-plugin:kit@inline:db on-demand",
        "code-plugin:kit@inline:odd invalid",
        "code-plugin:kit@inline:Stop on-demand",
        "code-plugin:kit@inline:tidy on-demand",
        "code-plugin:kit@inline:helper on-demand",
        "kit@inline on-demand",
    ];
    assert_eq!(states(&home.json(&["list", "--in", "kit"])), expected);
    assert_eq!(states(&home.json(&["why", "db", "--in", "kit"])), expected[..1]);
    assert_eq!(states(&home.json(&["why", "tidy", "--in", "kit"])), expected[3..4]);
    assert_eq!(home.json(&["secrets", "--in", "kit"])["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn codexs_plugin_is_shown_too() {
    let home = plugin(Home::new(), ".codex-plugin");
    let expected = [
        "codex-plugin:kit:db on-demand",
        "codex-plugin:kit:odd invalid",
        "codex-plugin:kit:Stop on-demand",
        "codex-plugin:kit:tidy on-demand",
        "kit on-demand",
    ];
    assert_eq!(states(&home.json(&["list", "--in", "kit"])), expected);
}

#[test]
fn installed_plugin_of_the_same_name_still_loads_there() {
    let home = plugin(with_plugin(Home::new(), true), ".claude-plugin");
    let states = states(&home.json(&["list", "--in", "kit"]));
    for row in ["code-plugin:kit@shop:db active", "code-plugin:kit@inline:db on-demand"] {
        assert!(states.iter().any(|it| it == row), "{row} in {states:?}");
    }
}

#[test]
fn plugin_that_loads_from_its_folder_is_listed_once() {
    let home =
        plugin(Home::new(), ".claude-plugin").variable("CLAUDE_CODE_PLUGIN_DIRS", "{{HOME}}/kit");
    assert_eq!(
        states(&home.json(&["why", "db", "--in", "kit"])),
        ["code-plugin:kit@inline:db active"]
    );
}
