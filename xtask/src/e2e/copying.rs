//! Servers that are copied with the commands of `heads diff A B` connect in the other real client,
//! and then count as the same.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::mock::TOKEN;
use super::{clients, mock, sealed, world};
use crate::workspace;

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("copying", heads, clients::install()?)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let home = std::env::current_dir()?;
    let (script, origin) = (home.join("my server.sh"), mock::serve_http()?);
    // It starts only if it gets the token, in its argument or else in NEEDED.
    let start = format!("exec '{}' mock tools 1", std::env::current_exe()?.display());
    fs::write(&script, format!("#!/bin/sh\n[ \"${{1:-$NEEDED}}\" = {TOKEN} ] && {start}\n"))?;
    workspace::run(Command::new("chmod").arg("+x").arg(&script))?;
    let url = format!("{origin}/guarded");
    let remote = |headers: Value| json!({"type": "http", "url": url, "headers": headers});
    let servers = json!({
        "same-name": {"command": script, "env": {"NEEDED": "${NEEDED}"}},
        "renamed": {"command": "${HOME}/my server.sh", "env": {"NEEDED": "${OTHER_NAME}"}},
        "argument": {"command": script, "args": ["${OTHER_NAME}"]},
        "literal": {"command": script, "env": {"NEEDED": TOKEN}},
        "bearer": remote(json!({"Authorization": "Bearer ${OTHER_NAME}"})),
        "header": remote(json!({"X-Key": "${OTHER_NAME}", "X-Team": "blue"})),
    });
    world::write_json(&home.join(".claude.json"), &json!({"mcpServers": servers}))?;
    fs::create_dir(home.join(".codex"))?;
    copy(heads, "claude", "codex")?;
    world::write_json(&home.join(".claude.json"), &json!({}))?;
    copy(heads, "codex", "claude")
}

fn copy(heads: &Path, from: &str, to: &str) -> Result<()> {
    let with_token = |program: &Path| {
        let mut command = Command::new(program);
        command.envs([("NEEDED", TOKEN), ("OTHER_NAME", TOKEN)]);
        command
    };
    let json = |arguments: &[&str]| -> Result<Value> {
        Ok(serde_json::from_slice(
            &with_token(heads).arg("--json").args(arguments).output()?.stdout,
        )?)
    };
    let servers = || -> Result<Vec<Value>> {
        let diff = json(&["diff", from, to])?;
        let changes = diff["changes"].as_array().context("no changes")?.iter();
        Ok(changes.filter(|change| change["kind"] == "server").cloned().collect())
    };
    let lacking = servers()?;
    ensure!(lacking.len() == 6, "{to} should lack six servers: {lacking:#?}");
    for change in lacking {
        let command = change["add_command"].as_str().context("there is no command")?;
        println!("{command}");
        let filled = command
            .replace("X-Team\" = \"<value>", "X-Team\" = \"blue")
            .replace("X-Team: <value>", "X-Team: blue");
        let filled = filled.replace("<value>", TOKEN).replace("<path>", "guarded");
        workspace::run(with_token("sh".as_ref()).args(["-c", &filled]).stdout(Stdio::null()))?;
    }
    let left = servers()?;
    ensure!(left.is_empty(), "the copies in {to} count as different: {left:#?}");
    let check = json(&["check", "--client", to])?;
    let rows = check["servers"].as_array().context("no servers")?;
    let connected = rows.iter().filter(|row| row["state"] == "connected").count();
    ensure!(connected == 6, "not all copies connect in {to}: {check:#}");
    Ok(())
}
