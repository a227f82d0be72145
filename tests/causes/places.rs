//! Skills, plugins, links and files that are not what or where they should be.

use serde_json::json;

use super::*;
use crate::support::{servers, skill, with_plugin};

const CATALOGUE: &str = ".claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json";

#[test]
fn folder_without_its_file_is_no_skill() {
    for folder in [".claude/skills", ".codex/skills"] {
        let home = Home::new().file(&format!("{folder}/x/notes.txt"), "");
        assert_says(&printed(&home, &["why", "x"]), &["has no SKILL.md", "x/SKILL.md"]);
    }
    let shared = Home::new().file(CURSOR, "{}").file(".claude/skills/x/notes.txt", "");
    assert_says(&printed(&shared, &["why", "x"]), &["in Claude Code and Cursor"]);
}

#[test]
fn file_of_another_name_is_named_in_the_fix() {
    let home = Home::new().file(".claude/skills/x/README.md", skill("x"));
    assert_says(
        &printed(&home, &["why", "x"]),
        &["Move its README.md to ~/.claude/skills/x/SKILL.md"],
    );
}

#[test]
fn skill_that_a_manifest_lists_as_a_file_is_explained() {
    let root = ".claude/plugins/cache/shop/kit/1.0.0";
    let manifest = json!({"name": "kit", "skills": ["./more/x.md"]});
    let home = with_plugin(Home::new(), true)
        .file(&format!("{root}/.claude-plugin/plugin.json"), manifest)
        .file(&format!("{root}/more/x.md"), skill("x"));
    assert_says(&printed(&home, &["why", "x"]), &["kit@shop", "must be a folder"]);
}

#[test]
fn plugin_that_is_only_in_the_marketplace_can_be_installed() {
    let plugins = ["kit", "extra", "db"].map(|name| json!({"name": name, "source": "./a"}));
    let home = with_plugin(Home::new(), true).file(CATALOGUE, json!({"plugins": plugins}));
    assert_says(
        &printed(&home, &["why", "extra"]),
        &["not installed", "plugin install extra@shop"],
    );
    assert_eq!(home.json(&["list"])["plugins"].as_array().unwrap().len(), 1);
    // A server has this name, and is what was meant.
    assert_eq!(home.json(&["why", "db"])["plugins"], json!([]));
}

#[test]
fn plugin_that_is_only_in_a_marketplace_of_codex_can_be_added() {
    let home = Home::new()
        .file(CODEX, "[marketplaces.shop]\nsource_type = \"local\"\nsource = \"{{HOME}}/shop\"\n")
        .file("shop/.agents/plugins/marketplace.json", json!({"plugins": [{"name": "x"}]}));
    assert_says(&printed(&home, &["why", "x"]), &["not installed", "codex plugin add x@shop"]);
    assert_eq!(home.json(&["list"])["plugins"], json!([]));
}

#[test]
fn newer_version_in_the_marketplace_is_named() {
    let offering = |version: &str| {
        let entry = json!({"name": "kit", "source": "./kit", "version": version});
        with_plugin(Home::new(), true).file(CATALOGUE, json!({"plugins": [entry]}))
    };
    let warnings = |home: &Home| home.json(&["list"])["plugins"][0]["warnings"].take();
    let home = offering("1.10.0");
    assert_eq!(warnings(&home)[0]["code"], "plugin_outdated");
    assert_says(
        &printed(&home, &["why", "kit"]),
        &["but has a warning", "1.10.0", "plugin update kit@shop"],
    );
    assert_says(&printed(&home, &["why", "new-skill"]), &["newer version of kit@shop"]);
    assert_eq!(warnings(&offering("0.9.0")), json!([]));
    // The manifest's version is the one that an update installs.
    let manifest = ".claude/plugins/marketplaces/shop/kit/.claude-plugin/plugin.json";
    assert_eq!(warnings(&home.file(manifest, json!({"version": "1.0.0"}))), json!([]));
}

#[test]
fn reset_state_file_leads_to_its_backups() {
    let copy = ".claude/backups/.claude.json.corrupted.1";
    let home = Home::new().file(CLAUDE, "{}").file(copy, "{");
    for command in [&["why", "x"][..], &["list"], &["health"]] {
        assert_says(&printed(&home, command), &["been reset", "~/.claude/backups"]);
    }
    let restored = printed(&home.file(CLAUDE, servers(&["x"])), &["why", "other"]);
    assert!(restored.contains("No client has") && !restored.contains("backups"), "{restored}");
}

#[test]
fn backup_is_named_only_if_it_has_a_server_that_is_gone() {
    let why = |backup: Value| {
        let home = Home::new().file(CLAUDE, servers(&["kept"]));
        printed(&home.file(".claude/backups/.claude.json.backup.1", backup), &["why", "x"])
    };
    assert_says(&why(servers(&["kept", "x"])), &[".claude.json.backup.1", "lacks: x."]);
    let same = why(servers(&["kept"]));
    assert!(same.contains("No client has") && !same.contains("backup"), "{same}");
}

#[test]
fn skill_in_codexs_folder_gets_codexs_fix() {
    let home = Home::new().file(".codex/skills/x/README.md", skill("x")).file(CODEX, "");
    let why = home.json(&["why", "x"]);
    assert_eq!(why["skills"][0]["client"], "codex");
    assert_eq!(why["next"], json!([why["skills"][0]["fix"]]));
}

#[test]
fn desktops_other_file_is_named_and_not_read() {
    let home = Home::new().file(".config/Claude/config.json", servers(&["x"]));
    assert_says(
        &printed(&home, &["why", "x"]),
        &["only from ~/.config/Claude/claude_desktop_config.json"],
    );
    assert_eq!(home.json(&["doctor"])["files_read"], 0);
}

#[test]
fn refused_link_names_the_option_that_allows_it() {
    let home = Home::new()
        .file("my things/x/SKILL.md", skill("x"))
        .link(".claude/skills/x", "{{HOME}}/my things/x");
    assert_says(
        &printed(&home, &["why", "x"]),
        &["`--allow-links-into ~/'my things/x'`", "allow_links_into"],
    );
    let allowed = home.json(&["why", "x", "--allow-links-into", "{{HOME}}/my things/x"]);
    assert_eq!(allowed["active"], true);
    let note = &allowed["skills"][0]["warnings"][0];
    assert_eq!(note["code"], "linked");
    assert_says(note["message"].as_str().unwrap(), &["~/my things/x/SKILL.md"]);
}

#[test]
fn dangling_link_names_where_it_points_and_what_it_meant() {
    let home = Home::new()
        .file(".agents/skills/x/SKILL.md", skill("x"))
        .link(".claude/skills", "{{HOME}}/dot/claude/skills")
        .link("dot/claude/skills/x", "../../.agents/skills/x");
    let answer = printed(&home, &["why", "x", "--client", "claude-code"]);
    assert_says(&answer, &["points to ~/dot/.agents/skills/x", "meant for ~/.agents/skills/x"]);
}
