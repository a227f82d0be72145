//! Server entries, in each client's files and in each client's own spelling.

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde_json::{Map, Value, json};

use super::{SECRET, World};

/// A file that holds servers: the clients that list them, its path, the keys on the way to them,
/// and whether it gets [`every_shape`] or only the [`usual_shapes`].
type File = (&'static str, &'static str, &'static str, bool);

#[rustfmt::skip]
const FILES: &[File] = &[
    ("claude-code", ".claude.json", "mcpServers", true),
    ("claude-code", ".claude.json", "projects|<root>/home/<name>-app|mcpServers", false),
    ("claude-code", ".claude-<name>/.claude.json", "mcpServers", false),
    ("claude-code", ".claude/plugins/cache/<name>/<name>-kit/1/.mcp.json", "mcpServers", false),
    ("claude-code copilot vscode", "<name>-app/.mcp.json", "mcpServers", false),
    ("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers", true),
    ("codex", ".codex/config.toml", "mcp_servers", false),
    ("codex", ".codex-<name>/config.toml", "mcp_servers", true),
    ("codex", "<name>-app/.codex/config.toml", "mcp_servers", false),
    ("codex", ".codex/plugins/cache/<name>/<name>-tool/1/.mcp.json", "mcpServers", false),
    ("cursor", ".cursor/mcp.json", "mcpServers", true),
    ("cursor", "<name>-app/.cursor/mcp.json", "mcpServers", false),
    ("vscode", ".config/Code/User/mcp.json", "servers", true),
    ("vscode", ".config/Code/User/settings.json", "mcp|servers", false),
    ("vscode", "<name>-app/.vscode/mcp.json", "servers", false),
    ("windsurf", ".codeium/windsurf/mcp_config.json", "mcpServers", true),
    ("gemini", ".gemini/settings.json", "mcpServers", true),
    ("gemini", ".gemini/extensions/<name>-extra/gemini-extension.json", "mcpServers", false),
    ("gemini", "<name>-app/.gemini/settings.json", "mcpServers", false),
    ("gemini", "/system/etc/gemini-cli/settings.json", "mcpServers", false),
    ("zed", ".config/zed/settings.json", "context_servers", true),
    ("zed", "<name>-app/.zed/settings.json", "context_servers", false),
    ("opencode", ".config/opencode/opencode.json", "mcp", true),
    ("opencode", "<name>-app/opencode.jsonc", "mcp", false),
    ("opencode", "/system/etc/opencode/opencode.json", "mcp", false),
    ("copilot vscode", ".copilot/mcp-config.json", "mcpServers", true),
    ("copilot", "<name>-app/.github/mcp.json", "mcpServers", false),
    ("cline", ".cline/data/settings/cline_mcp_settings.json", "mcpServers", true),
    ("windsurf", ".config/devin/mcp_config.json", "mcpServers", false),
    ("kiro", ".kiro/settings/mcp.json", "mcpServers", false),
    ("roo", ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", "mcpServers", false),
    ("amp", ".config/amp/settings.json", "amp.mcpServers", false),
    ("antigravity", ".gemini/antigravity/mcp_config.json", "mcpServers", false),
    // No plain listing has these: a disabled plugin, and files that only `managed` holds.
    ("", ".claude/plugins/cache/<name>/<name>-off/1/.mcp.json", "mcpServers", false),
    ("", "/managed/etc/claude-code/managed-mcp.json", "mcpServers", false),
    ("", "/managed/etc/codex/config.toml", "mcp_servers", false),
];

pub(super) fn plant(world: &mut World) -> Result<()> {
    let mut documents = other_content();
    for (number, (clients, path, keys, is_full)) in FILES.iter().enumerate() {
        let shapes = if *is_full { every_shape()? } else { usual_shapes() };
        // Precedence and `why` need a name that several files have.
        let shared = ("<name>-shared".to_owned(), usual_shapes().swap_remove(0));
        let named = shapes.into_iter().enumerate();
        let named = named.map(|(index, shape)| (format!("<name>-{number}-{index}"), shape));
        let mut servers = Map::new();
        for (name, shape) in named.chain([shared.clone()]) {
            let client = clients.split(' ').next().filter(|_| !path.ends_with("/.mcp.json"));
            let client = if path.ends_with(".toml") { "codex" } else { client.unwrap_or_default() };
            let entry =
                world.fill(&in_dialect(client, shape).to_string(), &format!("{path}, {name}"));
            for client in clients.split_whitespace().filter(|_| name != shared.0) {
                world.planted.servers.push((client, world.name(&name)));
            }
            servers.insert(name, serde_json::from_str(&entry)?);
        }
        *keys.split('|').fold(&mut documents[path], |node, key| &mut node[key]) = servers.into();
    }
    // One entry of a wrong shape makes OpenCode refuse the file.
    world.planted.skipped.push("~/.config/opencode/opencode.json".into());
    for (path, document) in documents.as_object().context("the documents are a map")? {
        match path.ends_with(".toml") {
            true => world.write(path, toml::to_string(document)?)?,
            false => world.write(path, format!("{document:#}"))?,
        }
    }
    Ok(())
}

/// What else those files hold: the switches that make them count, and secrets outside any server.
fn other_content() -> Value {
    let project = "<root>/home/<name>-app";
    json!({
        ".claude.json": {
            "primaryApiKey": SECRET,
            "oauthAccount": {"emailAddress": "<secret>@example.com"},
            "projects": {project: {"hasTrustDialogAccepted": true, "history": [{"display": SECRET}]}},
        },
        ".codex/config.toml": {
            "projects": {project: {"trust_level": "trusted"}},
            "plugins": {"<name>-tool@<name>": {"enabled": true}},
            "model_providers": {"own": {"name": "own", "experimental_bearer_token": SECRET}},
        },
        ".copilot/config.json": {"trustedFolders": [project], "copilotTokens": {"host": SECRET}},
        ".gemini/extensions/<name>-extra/gemini-extension.json": {"name": "<name>-extra", "version": "1"},
        ".config/Code/User/mcp.json": {"inputs": [{"id": "key", "default": SECRET}]},
        ".config/opencode/opencode.json": {"provider": {"own": {"options": {"apiKey": SECRET}}}},
    })
}

/// Entries that every client accepts.
fn usual_shapes() -> Vec<Value> {
    vec![
        json!({
            "command": "<name>-mcp",
            "args": ["--token", SECRET, SECRET],
            "env": {"API_KEY": SECRET},
            "cwd": "/srv/<secret>",
        }),
        json!({
            "type": "http",
            "url": "https://app:<secret>@<name>.test/<secret>?key=<secret>#<secret>",
            "headers": {"Authorization": "Bearer <secret>"},
            "oauth": {"clientSecret": SECRET},
        }),
        json!({"command": "${PLANTED}", "args": ["${PLANTED}"], "env": {"KEY": "${PLANTED}"}}),
        json!({"type": "http", "url": "https://${PLANTED}.test/", "headers": {"X": "${PLANTED}"}}),
    ]
}

/// A secret in each place where one has been seen, and the fields that only one client has.
pub(super) fn every_shape() -> Result<Vec<Value>> {
    let known = include_str!("../../../../tests/secret-shapes.json");
    let known = Regex::new(r"zqCANARY\d+x7Kp")?.replace_all(known, SECRET);
    let known = known.replace("example.com", "<name>.test").replace("demo", "<name>");
    let known = serde_json::from_str::<Vec<Value>>(&known)?.into_iter();
    let url = "https://<name>.test/";
    let special = [
        json!({"url": url, "bearer_token": SECRET, "bearer_token_env_var": SECRET}),
        json!({"url": url, "env_http_headers": {"X-Key": SECRET}, "http_headers_helper": SECRET}),
        json!({"command": "npx", "env_vars": [SECRET, {"name": SECRET}], "envFile": SECRET}),
        json!({"command": {"path": "npx", "args": [SECRET], "env": {"API_KEY": SECRET}}}),
        json!({"settings": {"database_url": "postgres://app:<secret>@db/app"}, "source": SECRET}),
        json!({"command": "npx", "env": {"A": "${env:<secret>}", "B": "{env:<secret>}", "C": "$<secret>"}}),
        json!({"command": "npx", "args": ["${input:<secret>}", "{file:<secret>}", "%<secret>%"]}),
        json!({"command": "npx", "autoApprove": [SECRET], "timeout": SECRET, "enabled": SECRET}),
        json!({"command": "npx", "args": ["-y", SECRET]}),
        json!({"command": "npx", "args": ["--registry", SECRET, "@<secret>/<name>"]}),
        json!({"command": "npx", "args": ["--package=<name>@<secret>"]}),
        json!({"command": "uvx", "args": ["--with", SECRET, "<name>[<secret>]==<secret>"]}),
        json!({"command": "cmd", "args": ["/c", "npx", "https://<secret>@<name>.test/<secret>.tgz"]}),
        json!({"command": "docker", "args": ["run", "-e", SECRET, "<name>:<secret>"]}),
    ];
    Ok(known.map(|mut it| it["entry"].take()).chain(special).chain(usual_shapes()).collect())
}

fn in_dialect(client: &str, mut entry: Value) -> Value {
    let Some(fields) = entry.as_object_mut() else { return entry };
    let renamed: &[_] = match client {
        "codex" => &[("headers", "http_headers"), ("headersHelper", "http_headers_helper")],
        "gemini" => &[("url", "httpUrl")],
        "opencode" => &[("env", "environment")],
        "windsurf" => &[("url", "serverUrl")],
        _ => &[],
    };
    for (from, to) in renamed {
        fields.remove(*from).map(|value| fields.insert((*to).into(), value));
    }
    if client == "opencode"
        && let (Some(program), Some(Value::Array(rest))) =
            (fields.get("command"), fields.get("args"))
    {
        let words = std::iter::once(program).chain(rest).cloned().collect();
        fields.insert("command".into(), words);
        fields.remove("args");
    }
    entry
}
