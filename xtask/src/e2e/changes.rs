//! What the real clients write as they run is no change.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::world::{self, Case};
use super::{clients, sealed};
use crate::workspace;

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("changes", heads, clients::install()?)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let home = std::env::current_dir()?;
    let project = home.join("app");
    write_files(&home, &project)?;
    let json = |arguments: &[&str]| -> Result<Value> {
        let output =
            Command::new(heads).arg("--json").args(arguments).current_dir(&project).output()?;
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    json(&["snapshot"])?;

    for runner in ["claude", "codex"] {
        let mut client = Command::new(runner);
        workspace::run(client.args(["mcp", "list"]).current_dir(&project).stdout(Stdio::null()))?;
    }
    // A check starts a session of each client, which is when they write the most.
    let check = json(&["check"])?;
    ensure!(check["ok"] == true, "the clients did not start their servers: {check:#}");
    let diff = json(&["diff"])?;
    ensure!(diff["ok"] == true, "starting the clients is reported as a change: {diff:#}");

    fs::write(project.join("CLAUDE.md"), "Answer at length.\n")?;
    let diff = json(&["diff"])?;
    ensure!(diff["changes"][0]["name"] == "CLAUDE.md", "an edit is not reported: {diff:#}");
    Ok(())
}

fn write_files(home: &Path, project: &Path) -> Result<()> {
    let servers = [Case::new("local", world::local(&["tools", "1"])?, world::connected(1))];
    let mut state = world::servers(&servers);
    state["projects"] = json!({project.to_string_lossy(): {"hasTrustDialogAccepted": true}});
    world::write_json(&home.join(".claude.json"), &state)?;
    world::write_account("codex", &home.join(".codex"), &servers)?;
    let settings = json!({"env": {"LEVEL": "1"}, "permissions": {"allow": ["Read"]}});
    for folder in [home, project] {
        world::write_json(&folder.join(".claude/settings.json"), &settings)?;
    }
    Ok(fs::write(project.join("CLAUDE.md"), "Answer briefly.\n")?)
}
