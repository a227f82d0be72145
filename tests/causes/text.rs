//! How a row with a fault is shown.

use serde_json::json;

use super::*;
use crate::support::{servers, skill};

#[test]
fn server_that_cannot_start_stays_active_and_gets_no_plain_tick() {
    let working = with_server(home(), DESKTOP, &json!({"command": "node"}));
    assert_says(&printed(&working, &["list"]), &["✓ x"]);
    assert_eq!(working.run(&["health"]).status, 0);

    let home = with_server(home(), CLAUDE, &json!({"command": "gone"}));
    assert_eq!(home.json(&["list"])["servers"][0]["state"], "active");
    let (list, why) = (printed(&home, &["list"]), home.run(&["why", "x"]).stdout);
    assert!(list.contains("! x") && !list.contains('✓') && !why.contains('✓'), "{list}\n{why}");
    assert_says(why.lines().next().unwrap(), &["may not start"]);
    let health = home.json(&["health"]);
    let row = health["rows"].as_array().unwrap().iter().find(|it| it["level"] == "warn").unwrap();
    assert_says(row["fix"].as_str().unwrap(), &["~/.claude.json"]);
    assert_eq!(health["ok"], false);
}

#[test]
fn suggested_command_reads_the_file_that_was_skipped() {
    let home = Home::new().file("app/.mcp.json", "{");
    assert_says(&printed(&home, &["list", "--in", "app"]), &["`heads doctor --in ~/app`"]);
    let why = printed(&home, &["why", "x", "--in", "app"]);
    assert_says(&why, &["may be in ~/app/.mcp.json", "`heads why x --in ~/app`"]);
}

#[test]
fn one_definition_is_one_block() {
    let home = Home::new().file(".agents/skills/x/SKILL.md", skill("x"));
    let home = home.file(CODEX, "").file(CURSOR, "{}").file(GEMINI, "{}");
    assert!(home.json(&["why", "x"])["skills"].as_array().unwrap().len() >= 3);
    assert_eq!(printed(&home, &["why", "x"]).matches("user skill x").count(), 1);

    let projects: serde_json::Map<_, _> =
        (0..20).map(|number| (format!("{{{{HOME}}}}/p{number}"), servers(&["x"]))).collect();
    let why = Home::new().file(CLAUDE, json!({"projects": projects})).run(&["why", "x"]).stdout;
    assert!(why.lines().count() < 25 && why.contains("18 more definitions"), "{why}");
}
