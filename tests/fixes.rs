//! What the rules advise: a fix names what to change, and one cause has one wording.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Home, row, servers, skill};

#[track_caller]
fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().unwrap().contains(part), "{text} lacks {part}");
}

/// How many different problems the rows are, by their reasons and fixes.
fn count_wordings<'a>(rows: impl IntoIterator<Item = &'a Value>) -> usize {
    let wordings = rows.into_iter().map(|row| format!("{} {}", row["reason"], row["fix"]));
    wordings.collect::<BTreeSet<_>>().len()
}

fn hook(event: &str) -> Value {
    json!({"hooks": {event: [{"hooks": [{"type": "command", "command": "true"}]}]}})
}

fn declaring_team() -> Value {
    json!({
        "extraKnownMarketplaces": {"team": {"source": {"source": "github", "repo": "demo/team"}}},
        "enabledPlugins": {"kit@team": true, "more@team": true},
    })
}

#[test]
fn declared_marketplace_is_fetched_at_the_next_start() {
    let listing = Home::new().file(".claude/settings.json", declaring_team()).json(&["list"]);
    let plugins = listing["plugins"].as_array().unwrap();
    assert_eq!((plugins.len(), count_wordings(plugins)), (2, 1));
    assert_says(&plugins[0]["reason"]["message"], "~/.claude/settings.json declares");
    assert_says(&plugins[0]["fix"], "Run `claude`");
}

#[test]
fn plugins_of_one_missing_marketplace_are_one_problem() {
    let settings = json!({"enabledPlugins": {"kit@team": true, "more@team": true}});
    let listing = Home::new().file(".claude/settings.json", settings).json(&["list"]);
    let plugins = listing["plugins"].as_array().unwrap();
    assert_eq!((plugins.len(), count_wordings(plugins)), (2, 1));
    assert_says(&plugins[0]["fix"], "marketplace add");
}

#[test]
fn all_that_waits_for_trust_is_one_problem() {
    let home = Home::new()
        .file("app/.claude/settings.json", declaring_team())
        .file(
            "app/.claude/settings.local.json",
            json!({"hooks": hook("Stop")["hooks"], "enableAllProjectMcpServers": true}),
        )
        .file("app/.mcp.json", servers(&["db"]));
    let listing = home.json(&["list", "--in", "app"]);
    let rows = ["servers", "plugins", "hooks"].map(|kind| &listing[kind][0]);
    assert_eq!(rows.map(|row| &row["reason"]["code"]), [&json!("needs_trust"); 3]);
    assert_eq!(count_wordings(rows), 1);
}

#[test]
fn files_of_another_product_do_not_show_a_client_to_be_in_use() {
    let clients = |file: &str| {
        let home =
            Home::new().file(file, "{}").file("app/.agents/skills/tidy/SKILL.md", skill("tidy"));
        let listing = home.json(&["list", "--in", "app"]);
        listing["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["client"].clone())
            .collect::<Vec<_>>()
    };
    for (client, other_products, own) in [
        ("gemini", "app/.gemini/config.yaml", "app/.gemini/settings.json"),
        ("gemini", ".gemini/antigravity/mcp_config.json", ".gemini/settings.json"),
        ("cursor", "app/.cursor/BUGBOT.md", "app/.cursor/rules/style.mdc"),
        ("windsurf", "app/.devin/wiki.json", "app/.devin/mcp_config.json"),
    ] {
        assert!(clients(own).contains(&client.into()), "{own}");
        assert!(!clients(other_products).contains(&client.into()), "{other_products}");
    }
}

#[test]
fn copy_of_a_skill_is_not_to_be_removed_but_a_namesake_is() {
    for (client, folders) in [
        ("opencode", ["app/.claude", "app/.agents"]),
        ("copilot", ["app/.claude", "app/.agents"]),
        ("cline", ["app/.claude", "app/.agents"]),
        ("gemini", [".gemini", ".agents"]),
        ("claude-code", [".claude", "app/.claude"]),
    ] {
        for (body, advice) in [("", "Nothing to do"), ("More.\n", "or remove")] {
            let [first, second] = folders.map(|folder| format!("{folder}/skills/tidy"));
            let home = Home::new()
                .folder("app/.git")
                .file(&format!("{first}/SKILL.md"), skill("tidy"))
                .file(&format!("{second}/SKILL.md"), skill("tidy") + body);
            let listing = home.json(&["list", "--in", "app", "--client", client]);
            let skills = listing["skills"].as_array().unwrap();
            let shadowed = skills.iter().find(|row| row["state"] == "shadowed").unwrap();
            for part in [advice, &first, &second] {
                assert_says(&shadowed["fix"], part);
            }
            let is_by_chance = client == "opencode" && !body.is_empty();
            assert_eq!(listing.to_string().contains("from run to run"), is_by_chance, "{client}");
        }
    }
}

#[test]
fn misspelt_event_gets_the_one_that_was_meant() {
    for file in [".claude/settings.json", ".codex/hooks.json"] {
        let fix =
            |event| Home::new().file(file, hook(event)).json(&["list"])["hooks"][0]["fix"].clone();
        for (written, meant) in [
            ("pre_tool_use", "PreToolUse"),
            ("PostToolUsed", "PostToolUse"),
            ("SesionStart", "SessionStart"),
            ("stop", "Stop"),
        ] {
            assert_eq!(fix(written), format!("In ~/{file}, rename the event to `{meant}`."));
        }
        assert_eq!(fix("OnSave"), format!("Correct the entry in ~/{file}."));
    }
}

#[test]
fn status_line_that_a_project_replaces_says_so() {
    let line = json!({"statusLine": {"type": "command", "command": "date"}});
    let home = Home::new()
        .file(
            ".claude.json",
            json!({"projects": {"{{HOME}}/app": {"hasTrustDialogAccepted": true}}}),
        )
        .file(".claude/settings.json", &line)
        .file("app/.claude/settings.json", &line);
    let listing = home.json(&["list"]);
    let own = listing["hooks"].as_array().unwrap().iter().find(|row| row["source"] == "code-user");
    assert_eq!(own.unwrap()["warnings"][0]["message"], "It is shadowed in ~/app.");
}

/// The path in the advice to add something to `client` as well.
fn advised_place(home: &Home, name: &str, client: &str) -> Option<String> {
    let why = home.json(&["why", name, "--client", client]);
    let advice = why["next"][0].as_str()?.strip_prefix("Add it to ~/")?;
    Some(advice.strip_suffix(" as well.")?.into())
}

#[test]
fn each_client_finds_what_is_added_where_heads_says() {
    let entry = servers(&["db"])["mcpServers"].clone();
    for client in [
        "claude-code",
        "claude-desktop",
        "codex",
        "gemini",
        "opencode",
        "copilot",
        "cline",
        "cursor",
        "vscode",
        "zed",
        "windsurf",
        "kiro",
        "amp",
        "antigravity",
    ] {
        let elsewhere = Home::new()
            .file(".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", servers(&["db"]))
            .file(".roo/skills/tidy/SKILL.md", skill("tidy"));
        let file = advised_place(&elsewhere, "db", client).expect(client);
        let content = match client {
            "codex" => "[mcp_servers.db]\ncommand = 'demo'".into(),
            "opencode" => {
                json!({"mcp": {"db": {"type": "local", "command": ["demo"]}}}).to_string()
            }
            "vscode" => json!({"servers": entry}).to_string(),
            "zed" => json!({"context_servers": entry}).to_string(),
            "amp" => json!({"amp.mcpServers": entry}).to_string(),
            _ => servers(&["db"]).to_string(),
        };
        let listing = Home::new().file(&file, content).json(&["list", "--client", client]);
        let state = row(&listing["servers"], "db")["state"].as_str().unwrap();
        assert!(matches!(state, "active" | "unknown"), "{client}: {file} is {state}");

        if !["claude-code", "codex", "claude-desktop", "amp", "antigravity"].contains(&client) {
            let folder = advised_place(&elsewhere, "tidy", client).expect(client);
            let home = Home::new().file(&format!("{folder}/tidy/SKILL.md"), skill("tidy"));
            let listing = home.json(&["list", "--client", client]);
            assert_eq!(row(&listing["skills"], "tidy")["path"], format!("~/{folder}/tidy"));
        }
    }
}
