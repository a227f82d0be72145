//! What the real clients write as they run is no change, and the guide's hook speaks only of one.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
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

    ensure!(!hook_speaks(heads, &home)?, "the guide's hook speaks although nothing has changed");

    fs::write(project.join("CLAUDE.md"), "Answer at length.\n")?;
    ensure!(hook_speaks(heads, &home)?, "the guide's hook is silent about a change");
    let diff = json(&["diff"])?;
    ensure!(diff["changes"][0]["name"] == "CLAUDE.md", "an edit is not reported: {diff:#}");
    Ok(())
}

/// Has Claude Code run the hooks of its start, and says whether one gave a message for the user.
fn hook_speaks(heads: &Path, home: &Path) -> Result<bool> {
    let (log, search_path) = (tempfile::tempdir()?, std::env::var_os("PATH").unwrap_or_default());
    let folders =
        heads.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&search_path));
    let mut claude = Command::new("claude");
    claude.args(["--init-only", "--debug-file"]).arg(log.path().join("log")).current_dir(home);
    workspace::run(claude.env("PATH", std::env::join_paths(folders)?))?;
    let log = fs::read_to_string(log.path().join("log"))?;
    ensure!(log.contains("finished with status 0"), "the guide's hook did not succeed: {log}");
    Ok(log.contains("validated hook JSON output"))
}

/// The settings in the guide's part on keeping watch.
fn settings_of_the_guide() -> Result<Value> {
    let guide = fs::read_to_string(workspace::root().join("docs/guide.md"))?;
    let blocks = guide.split("```json").filter_map(|rest| Some(rest.split_once("```")?.0));
    let mut blocks = blocks.filter_map(|block| block.parse::<Value>().ok());
    blocks.find(|it| it["hooks"]["SessionStart"].is_array()).context("the guide has no such hook")
}

fn write_files(home: &Path, project: &Path) -> Result<()> {
    let servers = [Case::new("local", world::local(&["tools", "1"])?, world::connected(1))];
    let mut state = world::servers(&servers);
    state["projects"] = json!({project.to_string_lossy(): {"hasTrustDialogAccepted": true}});
    world::write_json(&home.join(".claude.json"), &state)?;
    world::write_account("codex", &home.join(".codex"), &servers)?;
    let mut settings = json!({"env": {"LEVEL": "1"}, "permissions": {"allow": ["Read"]}});
    world::write_json(&project.join(".claude/settings.json"), &settings)?;
    settings["hooks"] = settings_of_the_guide()?["hooks"].take();
    world::write_json(&home.join(".claude/settings.json"), &settings)?;
    Ok(fs::write(project.join("CLAUDE.md"), "Answer briefly.\n")?)
}
