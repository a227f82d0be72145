//! The clients that are rows of a table.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row, servers, skill};

fn at(key: &str, name: &str, entry: Value) -> Value {
    json!({key: {name: entry}})
}

fn state_of(listing: &Value, name: &str) -> String {
    row(&listing["servers"], name)["state"].as_str().unwrap().into()
}

#[test]
fn home_with_all_eleven_clients_lists_every_server() {
    let local = json!({"command": "demo", "args": ["a"], "env": {"TOKEN": CANARY}});
    let plain = |name| at("mcpServers", name, local.clone());
    let home = Home::new()
        .file(".claude.json", plain("claude-code"))
        .file(".config/Claude/claude_desktop_config.json", plain("claude-desktop"))
        .file(".codex/config.toml", format!("[mcp_servers.codex]\ncommand = 'demo'\nargs = ['a']\nenv.TOKEN = '{CANARY}'"))
        .file(".cursor/mcp.json", plain("cursor"))
        .file("Library/Application Support/Code/User/profiles/p/mcp.json", format!("// note\n{{\"servers\": {{\"vscode\": {local},}},}}"))
        .file(".codeium/windsurf/mcp_config.json", plain("windsurf"))
        .file(".gemini/settings.json", plain("gemini"))
        .file("AppData/Roaming/Zed/settings.json", at("context_servers", "zed", json!({"command": {"path": "demo", "args": ["a"], "env": {"TOKEN": CANARY}}})))
        .file(".config/opencode/opencode.jsonc", at("mcp", "opencode", json!({"type": "local", "command": ["demo", "a"], "environment": {"TOKEN": CANARY}})))
        .file(".copilot/mcp-config.json", plain("copilot"))
        .file(".cline/data/settings/cline_mcp_settings.json", plain("cline"));
    let (listing, found) = (home.json(&["list"]), home.json(&["secrets"]));
    assert_eq!(
        (names(&listing["servers"]).len(), found["findings"].as_array().unwrap().len()),
        (11, 11)
    );
    for server in listing["servers"].as_array().unwrap() {
        let shape =
            json!([server["client"], server["command"], server["arguments"], server["env_keys"]]);
        assert_eq!(shape, json!([server["name"], "demo", 1, ["TOKEN"]]));
    }
    for (client, syntax) in [
        ("cursor", "${env:TOKEN}"),
        ("opencode", " {env:TOKEN}"),
        ("codex", "env_vars = [\"TOKEN\"]"),
    ] {
        let finding =
            found["findings"].as_array().unwrap().iter().find(|it| it["client"] == client).unwrap();
        assert!(finding["fix"].as_str().unwrap().contains(syntax), "{finding}");
    }
    assert!(!format!("{listing}{found}").contains(CANARY));
}

#[test]
fn shared_files_prove_no_other_client() {
    let home = Home::new()
        .file("app/.mcp.json", servers(&["db"]))
        .file("app/.agents/skills/x/SKILL.md", skill("x"));
    let listing = home.json(&["list", "--in", "app"]);
    assert_eq!(
        (&row(&listing["servers"], "db")["client"], &listing["skills"]),
        (&json!("claude-code"), &json!([]))
    );
    assert_eq!(
        home.json(&["list", "--in", "app", "--client", "copilot"])["servers"][0]["source"],
        "copilot-project"
    );
    assert_eq!(names(&home.folder("app/.zed").json(&["list", "--in", "app"])["skills"]), ["x"]);
}

#[test]
fn known_projects_are_searched_for_every_clients_files() {
    let listing = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}}))
        .file(
            "app/.vscode/mcp.json",
            at("servers", "code", json!({"type": "sse", "url": "https://a.test/sse"})),
        )
        .file("app/.github/mcp.json", json!({"bare": {"type": "local", "command": "demo"}}))
        .file(
            "app/.gemini/settings.json",
            at("mcpServers", "gem", json!({"httpUrl": "https://g.test/mcp"})),
        )
        .json(&["list"]);
    assert_eq!(names(&listing["servers"]), ["bare", "code", "gem"]);
    assert_eq!(row(&listing["servers"], "gem")["host"], "https://g.test");
}

#[test]
fn state_is_reported_only_where_the_rules_are_established() {
    let entry = |key: &str, value| json!({"command": "demo", key: value});
    let listing = Home::new()
        .file(".cursor/mcp.json", at("mcpServers", "cursor", entry("disabled", true)))
        .file(".cline/data/settings/cline_mcp_settings.json", json!({"mcpServers": {"cline-off": entry("disabled", true), "cline": entry("disabled", false)}}))
        .file(".config/zed/settings.json", json!({"context_servers": {"zed-off": entry("enabled", false), "zed": {"settings": {}}, "empty": {"command": ""}}}))
        .json(&["list"]);
    let states = ["cursor", "cline-off", "cline", "zed-off", "zed", "empty"]
        .map(|name| state_of(&listing, name));
    assert_eq!(states, ["unknown", "disabled", "unknown", "disabled", "active", "invalid"]);
}

#[test]
fn gemini_obeys_its_lists_its_layers_and_its_trust() {
    let mut settings = servers(&["on", "excluded", "off", "both"]);
    settings["mcp"] = json!({"excluded": ["excluded"]});
    let home = Home::new()
        .file(".gemini/settings.json", settings)
        .file(".gemini/extensions/ext/gemini-extension.json", servers(&["both"]))
        .file(".gemini/extensions/ext/skills/x/SKILL.md", skill("x"))
        .file(".gemini/mcp-server-enablement.json", json!({"off": {"enabled": false}}))
        .file(
            ".gemini/trustedFolders.json",
            json!({"{{HOME}}": "TRUST_FOLDER", "{{HOME}}/app": "DO_NOT_TRUST"}),
        )
        .folder("app");
    let listing = home.json(&["list", "--in", "."]);
    assert_eq!(
        ["on", "excluded", "off"].map(|name| state_of(&listing, name)),
        ["active", "blocked", "disabled"]
    );
    assert_eq!(
        json!([listing["servers"][0]["id"], listing["servers"][0]["state"]]),
        json!(["gemini-plugin:ext:both", "shadowed"])
    );
    assert_eq!(listing["skills"][0]["id"], "gemini-plugin:ext:x");
    assert_eq!(state_of(&home.json(&["list", "--in", "app"]), "on"), "pending");
}

#[test]
fn opencode_merges_a_projects_switch_into_the_persons_entry() {
    let home = Home::new()
        .file(
            "moved/opencode/opencode.json",
            at("mcp", "db", json!({"type": "remote", "url": "https://a.test"})),
        )
        .file("app/opencode.json", at("mcp", "db", json!({"enabled": false})))
        .variable("XDG_CONFIG_HOME", "{{HOME}}/moved");
    let server = &home.json(&["list", "--in", "app"])["servers"][0];
    assert_eq!(
        json!([server["source"], server["state"], server["host"]]),
        json!(["opencode-project", "disabled", "https://a.test"])
    );
}

#[cfg(unix)]
#[test]
fn skill_that_several_clients_see_is_one_line() {
    let home = Home::new()
        .file(".agents/skills/tidy/SKILL.md", skill("tidy"))
        .link(".claude/skills/tidy", "../../.agents/skills/tidy")
        .folder(".codex")
        .folder(".cursor");
    assert_eq!(names(&home.json(&["list"])["skills"]), ["tidy"; 3]);
    let text = home.run(&["list"]).stdout;
    assert!(
        text.matches("tidy").count() == 1 && text.contains("Claude Code, Codex, Cursor"),
        "{text}"
    );
}
