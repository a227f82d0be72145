//! The places that no recorded case has. `cases.rs` follows the locator of every server in those.

use std::collections::BTreeSet;

use heads::Client;
use serde_json::{Value, json};

use super::rows::follow;
use crate::support::{CANARY, Home, row, with_plugin};

/// An entry that its argument tells from every other. No listing shows that argument.
fn entry(name: &str) -> Value {
    json!({"command": "demo-mcp", "args": [format!("{CANARY}-{name}")]})
}

fn under(key: &str, name: &str) -> Value {
    json!({key: {name: entry(name)}})
}

#[track_caller]
fn assert_leads_to_entry(home: &Home, server: &Value) {
    let found =
        follow(home, &server["locator"]).unwrap_or_else(|error| panic!("{server}: {error}"));
    let marker = format!("\"{CANARY}-{}\"", server["name"].as_str().unwrap());
    let words = found["args"].as_array().or(found["command"].as_array()).unwrap();
    assert_eq!(words.last().unwrap().to_string(), marker);
    assert!(!server.to_string().contains(CANARY));
}

#[test]
fn every_client_has_locators() {
    let opencode = json!({"type": "local", "command": ["demo-mcp", format!("{CANARY}-opencode")]});
    let codex = format!("[mcp_servers.'a.b']\ncommand = 'demo-mcp'\nargs = ['{CANARY}-a.b']");
    let extension = json!({"name": "extension", "server": {"mcp_config": entry("extension")}});
    let mut home = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": under("mcpServers", "local")}}))
        .file(".config/Claude/Claude Extensions/a/manifest.json", extension)
        .file(".codex/config.toml", codex)
        .file(".config/opencode/opencode.json", json!({"mcp": {"opencode": opencode}}))
        .file(".config/Code/User/mcp.json", format!("// Mine\n{}", under("servers", "vscode")))
        .file(".config/Code/User/settings.json", json!({"mcp": under("servers", "nested")}))
        .file(".config/zed/settings.json", under("context_servers", "zed"))
        .file(".config/amp/settings.json", under("amp.mcpServers", "amp"))
        .file(
            "app/.devcontainer/devcontainer.json",
            json!({"customizations": {"vscode": {"mcp": under("servers", "container")}}}),
        );
    let usual = [
        ".config/Claude/claude_desktop_config.json",
        ".cursor/mcp.json",
        ".codeium/windsurf/mcp_config.json",
        ".gemini/settings.json",
        ".gemini/antigravity/mcp_config.json",
        ".copilot/mcp-config.json",
        ".cline/data/settings/cline_mcp_settings.json",
        ".kiro/settings/mcp.json",
        ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
    ];
    for (number, file) in usual.iter().enumerate() {
        home = home.file(file, under("mcpServers", &format!("usual-{number}")));
    }
    let listing = home.json(&["list"]);
    let mut clients = BTreeSet::new();
    for server in listing["servers"].as_array().unwrap() {
        assert_leads_to_entry(&home, server);
        clients.insert(server["client"].as_str().unwrap().parse::<Client>().unwrap());
    }
    assert_eq!(Vec::from_iter(clients), Client::ALL);
    // VS Code also reads Copilot CLI's file.
    assert_eq!(listing["servers"].as_array().unwrap().len(), usual.len() + 10);
}

#[test]
fn place_in_a_list_is_a_number() {
    let kit =
        json!({"name": "kit", "source": "./kit", "mcpServers": {"offered": entry("offered")}});
    let catalogue = json!({"plugins": [{"name": "a"}, {"name": "a"}, "nameless", kit]});
    let agent = json!({"name": "helper", "description": "Helps.", "mcpServers": ["db", {"inline": entry("inline")}]});
    let mut listed = entry("listed");
    listed["name"] = "listed".into();
    let home = with_plugin(Home::new(), true)
        .file(".claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json", catalogue)
        .file(
            ".claude/agents/helper.md",
            format!("---\n{}---\n", serde_yaml::to_string(&agent).unwrap()),
        )
        .file(".cursor/mcp.json", json!({"mcp_servers": [{}, listed]}));
    for (name, keys) in [
        ("offered", json!(["plugins", 3, "mcpServers", "offered"])),
        ("inline", json!(["mcpServers", 1, "inline"])),
        ("listed", json!(["mcp_servers", 1])),
    ] {
        let server = &home.json(&["why", name])["servers"][0];
        assert_eq!(server["locator"]["keys"], keys);
        assert_leads_to_entry(&home, server);
    }
}

#[test]
fn merged_server_has_each_part_weakest_first() {
    let user =
        "[projects.'{{HOME}}/app']\ntrust_level = 'trusted'\n[mcp_servers.db]\ncommand = 'db'";
    let home = Home::new()
        .file(".codex/config.toml", user)
        .file("app/.codex/config.toml", "[mcp_servers.db]\nargs = ['--here']");
    let listing = home.json(&["list", "--in", "app"]);
    let parts = row(&listing["servers"], "db")["merged_from"].as_array().unwrap().iter();
    let parts: Vec<_> = parts.map(|part| follow(&home, part).unwrap()).collect();
    assert_eq!(parts, [json!({"command": "db"}), json!({"args": ["--here"]})]);
}

#[test]
fn link_is_resolved() {
    let home = Home::new()
        .file("dotfiles/cursor.json", under("mcpServers", "db"))
        .link(".cursor/mcp.json", "../dotfiles/cursor.json");
    let server = &home.json(&["list"])["servers"][0];
    assert_eq!(server["locator"]["file"], "~/dotfiles/cursor.json");
    assert_leads_to_entry(&home, server);
}

#[test]
fn what_cannot_be_shown_as_it_is_has_no_locator() {
    let token = format!("{}{}", "ghp_", "zq7CANARY01x9KpW3mTb8RcY5vLd2NhJ6sFg");
    // Once cleaned, the second would lead to the first.
    let names = ["plain", "pla\u{200b}in", &token, &"long".repeat(40)];
    let servers = serde_json::Map::from_iter(names.map(|name| (name.into(), entry("any"))));
    let project = format!("{{{{HOME}}}}/{token}");
    let home = Home::new()
        .file(".cursor/mcp.json", json!({"mcpServers": servers}))
        .file(".claude.json", json!({"projects": {&project: under("mcpServers", "local")}}))
        .file(&format!("{token}/.mcp.json"), under("mcpServers", "project"))
        .file(".kiro/settings/mcp.json", under("mcpServers=7", "stray"));
    let (listing, why) = (home.json(&["list"]), home.json(&["why", "stray", "--client", "kiro"]));
    let servers = listing["servers"].as_array().unwrap();
    for name in ["local", "project"] {
        assert!(servers.iter().any(|server| server["name"] == name));
    }
    assert_eq!(servers.iter().filter(|server| server["client"] == "cursor").count(), names.len());
    let located: Vec<_> = servers.iter().filter(|it| !it["locator"].is_null()).collect();
    assert_eq!(Vec::from_iter(located.iter().map(|it| &it["locator"]["keys"][1])), ["plain"]);
    assert_eq!(row(&why["servers"], "stray")["locator"], Value::Null);
    assert!(!format!("{listing}{why}").contains("CANARY") && !why.to_string().contains("=7"));
}

#[test]
fn locator_of_a_plugins_server_says_where_the_plugin_is() {
    let home =
        with_plugin(Home::new(), true).file(".claude.json", crate::support::servers(&["own"]));
    let listing = home.json(&["list"]);
    let root = |name| row(&listing["servers"], name)["locator"]["plugin_root"].clone();
    assert_eq!(
        root("plugin:kit:db").as_str().unwrap().replace('\\', "/"),
        "~/.claude/plugins/cache/shop/kit/1.0.0"
    );
    assert_eq!(root("own"), Value::Null);
}
