//! The rules that no case can record: those of a signed-in account, and Claude Desktop's.

use serde_json::{Value, json};

use crate::support::{Home, row, servers, skill};

const DESKTOP: &str = "AppData/Roaming/Claude";

fn verdict(row: &Value) -> (&str, &str) {
    (row["state"].as_str().unwrap(), row["reason"]["code"].as_str().unwrap_or_default())
}

#[test]
fn what_an_online_account_brings_is_unknown_and_nobody_is_told_to_move_it() {
    let plugin = ".codex/plugins/cache/openai-curated-remote/mail/1.0.0";
    let home = Home::new()
        .file(".claude/skills/synced/account-1/pdf/SKILL.md", skill("pdf"))
        .file(
            ".claude/plugins/synced/account-1/kit/.claude-plugin/plugin.json",
            json!({"name": "kit"}),
        )
        .file(".claude/plugins/synced/account-1/kit/skills/tidy/SKILL.md", skill("tidy"))
        .file(".claude/settings.json", json!({"enabledPlugins": {"sales@synced": true}}))
        .file(&format!("{plugin}/.codex-plugin/plugin.json"), json!({"name": "mail"}))
        .file(&format!("{plugin}/.mcp.json"), servers(&["inbox"]))
        .file(
            &format!("{DESKTOP}/local-agent-mode-sessions/skills-plugin/a/b/skills/docx/SKILL.md"),
            skill("docx"),
        )
        .file(
            &format!(
                "{DESKTOP}/local-agent-mode-sessions/a/b/cowork_plugins/installed_plugins.json"
            ),
            json!({"plugins": {"legal@shop": [{"version": "1.0.0"}]}}),
        );
    let listing = home.json(&["list"]);
    for (kind, count) in [("servers", 1), ("skills", 3), ("plugins", 4)] {
        let verdicts: Vec<_> = listing[kind].as_array().unwrap().iter().map(verdict).collect();
        assert_eq!(verdicts, vec![("unknown", "rules_not_established"); count], "{listing:#}");
    }
    let why = home.json(&["why", "pdf", "--client", "claude-code"]);
    assert_eq!(why["skills"].as_array().unwrap().len(), 1, "{why:#}");
    assert!(why["skills"][0]["fix"].as_str().unwrap().contains("Leave its files"));
}

#[test]
fn a_project_skill_beats_a_synced_one() {
    let listing = Home::new()
        .file(".claude/skills/synced/account-1/pdf/SKILL.md", skill("pdf"))
        .file("app/.claude/skills/pdf/SKILL.md", skill("pdf"))
        .json(&["list", "--in", "app"]);
    let states: Vec<_> = listing["skills"].as_array().unwrap().iter().map(verdict).collect();
    assert_eq!(states, [("active", ""), ("shadowed", "same_name")]);
}

#[test]
fn an_extension_needs_its_required_options_and_takes_its_platforms_env() {
    let own = json!({"env": {"OWN": "1"}});
    let manifest = json!({
        "name": "notes",
        "user_config": {"folder": {"required": true}},
        "server": {"mcp_config": {
            "command": "demo",
            "env": {"BASE": "1"},
            "platform_overrides": {"linux": own, "darwin": own, "win32": own},
        }},
    });
    for (folder, expected) in [("", ("invalid", "not_configured")), ("made-up", ("active", ""))] {
        let settings = json!({"isEnabled": true, "userConfig": {"folder": folder}});
        let listing = Home::new()
            .file(&format!("{DESKTOP}/Claude Extensions/notes/manifest.json"), manifest.clone())
            .file(&format!("{DESKTOP}/Claude Extensions Settings/notes.json"), settings)
            .json(&["list"]);
        let notes = row(&listing["servers"], "notes");
        assert_eq!(verdict(notes), expected);
        let shown = notes.to_string();
        assert!(shown.contains("OWN") && !shown.contains("BASE") && !shown.contains("made-up"));
    }
}
