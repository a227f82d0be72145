//! Accounts for the real CLIs, and what a probe must say of each of their servers.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::workspace;

/// One server: its entry in Claude Code's spelling, and the fields that its row must have.
pub(super) struct Case {
    pub(super) name: String,
    pub(super) entry: Value,
    pub(super) row: Value,
}

impl Case {
    pub(super) fn new(name: &str, entry: Value, row: Value) -> Self {
        Self { name: name.into(), entry, row }
    }
}

/// An entry for `xtask mock`, with made-up secrets in an argument and in a variable.
pub(super) fn local(mock: &[&str]) -> Result<Value> {
    let arguments = [&["mock"], mock, &["--key=CANARY-argument"]].concat();
    let program = std::env::current_exe()?;
    Ok(json!({"command": program, "args": arguments, "env": {"API_KEY": "CANARY-variable"}}))
}

pub(super) fn connected(tools: usize) -> Value {
    json!({"state": "connected", "tools": tools})
}

/// Every way to connect and to fail, two of which take until the deadline.
pub(super) fn every_state(runner: &str, origin: &str) -> Result<Vec<Case>> {
    let remote = |origin: &str, route: &str| {
        let url = format!("{origin}/{route}/CANARY-path?key=CANARY-query");
        json!({"type": "http", "url": url, "headers": {"Authorization": "Bearer CANARY-header"}})
    };
    let failed = |claude: &str, codex: &str| json!({"state": "failed", "detail": if runner == "claude" { claude } else { codex }});
    let both = |detail| failed(detail, detail);
    let oauth = json!({"type": "http", "url": format!("{origin}/oauth/mcp")});
    // The seal has a network of its own, in which nothing listens there.
    let closed = remote("http://CANARY-user:CANARY-password@127.0.0.1:18732", "ok");
    let refused = failed("connection refused", "connection refused or host unreachable");
    let handshake = failed("server refused the handshake", "server refused the handshake");
    let unset = both("variable E2E_UNSET not set");
    let mut cases = vec![
        Case::new("local", local(&["tools", "3"])?, connected(3)),
        Case::new("no-tools", local(&["tools", "0"])?, connected(0)),
        Case::new("wrapped", local(&["wrapper"])?, connected(1)),
        Case::new("remote", remote(origin, "ok"), connected(2)),
        Case::new("oauth", oauth, json!({"state": "needs_auth"})),
        Case::new("rejected", remote(origin, "reject"), both("token rejected")),
        Case::new("broken", remote(origin, "broken"), failed("HTTP error", "HTTP 500")),
        Case::new("closed", closed, refused),
        Case::new("absent", json!({"command": "/absent/server"}), both("program not found")),
        Case::new(
            "crash",
            local(&["crash"])?,
            both("server exited with a message that heads does not know"),
        ),
        Case::new("refuse", local(&["refuse"])?, handshake),
        Case::new("silent-remote", remote(origin, "silent"), json!({"state": "unknown"})),
    ];
    // By default three silent servers keep Claude Code from trying any later one.
    for name in ["a-silent", "b-silent", "c-silent"] {
        cases.insert(0, Case::new(name, local(&["silent"])?, json!({"state": "unknown"})));
    }
    if runner == "claude" {
        cases.push(Case::new("unset", remote("${E2E_UNSET}", "ok"), unset));
    } else {
        let entry = json!({"url": format!("{origin}/ok"), "bearer_token_env_var": "E2E_UNSET"});
        let off = json!({"command": "server", "enabled": false});
        cases.push(Case::new("unset", entry, unset));
        cases.push(Case::new("off", off, json!({"state": "disabled"})));
    }
    Ok(cases)
}

/// Writes the configuration of an account that has these servers.
pub(super) fn write_account(runner: &str, folder: &Path, cases: &[Case]) -> Result<()> {
    if runner == "claude" {
        return write_json(&folder.join(".claude.json"), &servers(cases));
    }
    let mut text = String::new();
    for Case { name, entry, .. } in cases {
        text += &format!("[mcp_servers.{name}]\n");
        for (key, value) in entry.as_object().into_iter().flatten().filter(|it| it.0 != "type") {
            // With one key a table and no such pair in a value, JSON differs from TOML only here.
            let value = value.to_string().replace("\":", "\"=");
            text += &format!("{} = {value}\n", if key == "headers" { "http_headers" } else { key });
        }
    }
    fs::create_dir_all(folder)?;
    Ok(fs::write(folder.join("config.toml"), text)?)
}

/// Has the CLI itself install the plugin `kit@shop`, which brings these servers.
pub(super) fn install_plugin(runner: &str, folder: &Path, cases: &[Case]) -> Result<()> {
    let shop = folder.with_extension("shop");
    let manifest = json!({"name": "kit", "version": "1.0.0"});
    write_json(&shop.join(format!("kit/.{runner}-plugin/plugin.json")), &manifest)?;
    write_json(&shop.join("kit/.mcp.json"), &servers(cases))?;
    let plugins = json!([{"name": "kit", "source": "./kit"}]);
    let catalogue = json!({"name": "shop", "owner": {"name": "shop"}, "plugins": plugins});
    write_json(&shop.join(".claude-plugin/marketplace.json"), &catalogue)?;
    let cli = || {
        let mut cli = client(runner, folder);
        cli.arg("plugin").stdout(Stdio::null());
        cli
    };
    workspace::run(cli().args(["marketplace", "add"]).arg(&shop))?;
    workspace::run(cli().args([if runner == "claude" { "install" } else { "add" }, "kit@shop"]))
}

/// The real CLI, as the account in `folder`.
pub(super) fn client(runner: &str, folder: &Path) -> Command {
    let mut command = Command::new(runner);
    command.env(if runner == "claude" { "CLAUDE_CONFIG_DIR" } else { "CODEX_HOME" }, folder);
    command
}

pub(super) fn servers(cases: &[Case]) -> Value {
    let entries: Map<_, _> = cases.iter().map(|it| (it.name.clone(), it.entry.clone())).collect();
    json!({"mcpServers": entries})
}

pub(super) fn write_json(path: &Path, value: &Value) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, value.to_string())?)
}
