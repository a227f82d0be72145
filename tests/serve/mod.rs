//! `heads serve` and `heads mcp`, through their real socket and pipes.

pub(crate) mod client;
mod load;
mod mcp;
mod probes;
mod rest;
mod web;

use serde_json::json;

use crate::support::{CANARY, Home, servers, skill, with_plugin};

/// Every name and folder holds "acme", and one file is broken.
fn acme() -> Home {
    let db = json!({"command": "db-mcp", "env": {"API_KEY": CANARY}});
    let state = json!({"mcpServers": {"acme-db": db}, "projects": {"{{HOME}}/acme-shop": {}}});
    with_plugin(Home::new(), true)
        .file(".claude.json", state)
        .file("acme-shop/.mcp.json", servers(&["acme-cart"]))
        .file("acme-shop/.claude/settings.json", format!("{{\"acme\": {CANARY}"))
        .file(".claude/skills/acme-tidy/SKILL.md", skill("acme-tidy"))
        .file(".claude-acme/.claude.json", servers(&["acme-work"]))
        .file(".codex/config.toml", "[mcp_servers.acme-docs]\ncommand = \"docs-mcp\"\n")
}

#[track_caller]
fn assert_nameless(text: &str) {
    for word in ["acme", "kit@shop", "canary", "~/", "/home"] {
        assert!(!text.to_lowercase().contains(word), "{word} in {text}");
    }
}
