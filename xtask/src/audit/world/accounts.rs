//! The accounts, and what their fake CLIs answer: the real ones repeat whole entries and errors.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::servers::every_shape;
use super::{SECRET, World};

const REGISTRY: &str = r#"version = 1

[accounts.<name>-token]
runner = "claude"
dir = "~/accounts/token"
token_env = "WORK_TOKEN"
"#;

/// What a server writes on stderr for each cause, with a secret wherever a name could be kept.
pub(in crate::audit) const CRASHES: [(&str, &str); 19] = [
    ("needs_variable", "Set APP_KEY=<secret>, APP_<secret> and <secret>: they are required"),
    ("needs_argument", "Missing argument --<secret> <secret>"),
    ("needs_setting", "<secret> is required\n<secret>"),
    ("unknown_argument", "No such option: --<secret>=<secret>"),
    ("value_rejected", "Invalid value for --key=<secret>: <secret>"),
    ("credential_rejected", "401 Unauthorized: <secret>"),
    ("module_missing", "No module named '<secret>'\nCannot find package '@<secret>/<secret>'"),
    ("inner_program_missing", "error: Failed to spawn: `<secret>`"),
    ("file_missing", "ENOENT: no such file or directory, open '/<secret>'"),
    ("access_denied", "EACCES: permission denied, open '/<secret>'"),
    ("runtime_too_old", "<secret> requires Node <secret>"),
    ("package_not_found", "npm error code E404\nnpm error <secret>"),
    ("package_not_fetched", "error: Failed to fetch: https://a:<secret>@example.com/<secret>"),
    ("daemon_not_running", "Cannot connect to the Docker daemon at tcp://<secret>"),
    ("service_unreachable", "connect ECONNREFUSED postgres://a:<secret>@<secret>"),
    ("port_in_use", "listen EADDRINUSE <secret>"),
    ("serves_http", "listening on http://127.0.0.1/<secret>"),
    ("server_crashed", "Traceback (most recent call last):\nA<secret>Error: <secret>"),
    ("connection_closed", "<secret>"),
];

pub(super) fn plant(world: &mut World, fake_cli: &Path) -> Result<()> {
    world.link("/bin/claude", fake_cli)?;
    world.link("/bin/codex", fake_cli)?;
    world.link("/bin/quiet", Path::new("/usr/bin/true"))?;
    world.write(".config/heads/config.toml", REGISTRY)?;
    world.variable("WORK_TOKEN", SECRET);
    let (claude, old_claude, codex) = (claude(world)?, old_claude(world)?, codex(world)?);
    for (name, folder, script) in [
        ("claude", ".claude", claude),
        ("claude-<name>", ".claude-<name>", old_claude),
        (
            "<name>-token",
            "accounts/token",
            json!({"fault": "exit", "stderr": SECRET, "stdout": SECRET}),
        ),
        ("codex", ".codex", codex),
        ("codex-<name>", ".codex-<name>", json!({"stdout": SECRET, "stderr": SECRET})),
        (
            "codex-<name>-broken",
            ".codex-<name>-broken",
            json!({"fault": "exit", "stderr": "Error loading config.toml: <secret>"}),
        ),
    ] {
        world.planted.accounts.push(world.name(name));
        world.write(&format!("{folder}/fake.json"), script)?;
    }
    Ok(())
}

/// Every shape under a name that must be shown.
fn named(world: &mut World, prefix: &str) -> Result<Vec<(String, Value)>> {
    let name = |(index, shape)| (world.name(&format!("<name>-{prefix}-{index}")), shape);
    let named: Vec<_> = every_shape()?.into_iter().enumerate().map(name).collect();
    world.planted.probed.extend(named.iter().map(|(name, _)| name.clone()));
    Ok(named)
}

/// Some errors that are recognised, and some that are not.
fn error(index: usize) -> &'static str {
    const ERRORS: [&str; 5] = [
        SECRET,
        "HTTP 500: <secret>",
        "spawn <secret> ENOENT",
        "Missing environment variables: <secret>",
        "Environment variable <secret> for MCP server 'a' is not set",
    ];
    ERRORS[index % ERRORS.len()]
}

/// A failed server for each cause, under names that the file with this number has too.
fn crashes(world: &mut World, file: usize) -> Vec<Value> {
    let server = |(index, (code, stderr)): (usize, &(&str, &str))| {
        let name = world.name(&format!("<name>-{file}-{}", index + 2));
        world.planted.probed.push(name.clone());
        let error = if *code == "serves_http" { "timed out" } else { "connection closed" };
        json!({"name": name, "status": "failed", "error": error, "toolsError": error, "stderr": stderr})
    };
    CRASHES.iter().enumerate().map(server).collect()
}

fn claude(world: &mut World) -> Result<Value> {
    let server = |(index, (name, config)): (usize, _)| {
        let status = ["connected", "failed", "needs-auth"][index % 3];
        let tools = json!([{"name": SECRET}]);
        json!({"name": name, "status": status, "config": config, "error": error(index), "tools": tools})
    };
    let mut servers = Vec::from_iter(named(world, "status")?.into_iter().enumerate().map(server));
    // The files have this one too, so that `check` lists its tools.
    let tools = json!([{"name": SECRET}, {"name": "<name>-tool", "description": SECRET}]);
    servers.push(json!({"name": "<name>-0-0", "status": "connected", "tools": tools}));
    world.planted.probed.push(world.name("<name>-0-0"));
    servers.extend(crashes(world, 0));
    let file = "<root>/home/.claude/settings.json";
    let got = |status| {
        format!("  Scope: {SECRET}\n  Status: {status}\n  Issue: {SECRET}\n  Args: {SECRET}")
    };
    Ok(json!({
        "servers": servers,
        "errors": [
            {"file": file, "path": "env.<secret>", "message": "Expected <secret>, but received <secret>"},
            {"file": file, "path": SECRET, "message": "Invalid value. Expected one of: \"<secret>\""},
        ],
        "trusted": "<root>/home/<name>-app",
        "get": {"*": got("✘ Failed to connect"), "<name>-0-0": got("✔ Connected")},
        "status": {"sections": [{"rows": [{"label": "Login", "value": SECRET}]}]},
        "plugins": [{"id": "<name>-kit@<name>", "version": "1", "installPath": SECRET, "errors": [SECRET]}],
        "greeting": {"claude_code_version": "2.1.358", "account": {"email": SECRET}},
        "stderr": SECRET,
    }))
}

/// A version that only has `mcp list`, which prints each command line and URL in full.
fn old_claude(world: &mut World) -> Result<Value> {
    let line = |(index, (name, entry)): (usize, (String, Value))| {
        let words = [&entry["command"], &entry["url"]].into_iter();
        let words = words.chain(entry["args"].as_array().into_iter().flatten());
        let target = Vec::from_iter(words.filter_map(Value::as_str)).join(" ");
        format!("{name}: {target} - ✗ Failed to connect — {}\n", error(index))
    };
    let named = named(world, "list")?;
    // A line break in a row that follows an error could be the error's, so its name is withheld.
    let is_split = |entry: &Value| entry["command"].as_str().is_some_and(|it| it.contains('\n'));
    for (name, _) in named.iter().filter(|(_, entry)| is_split(entry)) {
        world.planted.probed.retain(|it| it != name);
        world.planted.probed.push("(withheld)".into());
    }
    let listing: String = named.into_iter().enumerate().map(line).collect();
    let auth = json!({"loggedIn": true, "email": SECRET});
    Ok(json!({"session_fault": "usage", "listing": listing, "auth": auth, "stderr": SECRET}))
}

fn codex(world: &mut World) -> Result<Value> {
    let (mut listing, mut servers) = (Vec::new(), Vec::new());
    for (index, (name, entry)) in named(world, "codex")?.into_iter().enumerate() {
        let error = (index % 2 == 0).then(|| error(index));
        let info = json!({"name": SECRET});
        servers.push(
            json!({"name": name, "httpUrl": entry["url"], "toolsError": error, "serverInfo": info}),
        );
        listing.push(json!({"name": name, "enabled": true, "transport": entry}));
    }
    let login = json!({"account": {"type": "chatgpt", "email": SECRET}});
    // The files have this one too, so that `check` meets a failure.
    servers.push(json!({"name": "<name>-6-1", "toolsError": error(1)}));
    world.planted.probed.push(world.name("<name>-6-1"));
    servers.extend(crashes(world, 6));
    let tools = json!({SECRET: {}, "<name>-tool": {"description": SECRET}});
    Ok(json!({
        "listing": listing,
        "servers": servers,
        "login": login,
        "warnings": [
            "user (<root>/home/.codex/config.toml): `<secret>` is ignored.",
            "failed to parse <root>/home/.codex/config.toml: invalid type: string \"<secret>\"",
            "failed to parse /<secret>.json: unknown field `<secret>`",
        ],
        "stderr": SECRET,
        "config": {"<name>-shared": {"args": [SECRET]}},
        "any_server": {"serverInfo": {"name": SECRET}, "httpUrl": SECRET, "tools": tools},
    }))
}
