//! `heads check` against `claude mcp list`. It prints the ratio, and never fails on a time.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::world::{self, Case};
use super::{clients, sealed};
use crate::{bench, workspace};

const ROUNDS: usize = 11;

pub(super) fn run(heads: &Path) -> Result<()> {
    let mut programs = clients::install()?;
    programs.push(clients::install_servers()?);
    sealed::enter("check-speed", heads, programs)
}

/// Servers that start at once are the hard case: the CLIs' own starts are then all that is measured.
pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    // This one answers every request of a start without the service behind it.
    let published =
        json!({"command": "mcp-server-brave-search", "env": {"BRAVE_API_KEY": "made-up"}});
    measure(heads, "  check against mcp list, 12 published servers", &published, ROUNDS / 2)?;
    let mock = world::local(&["tools", "2"])?;
    measure(heads, "  check against mcp list, 12 instant servers", &mock, ROUNDS)
}

/// Eight of the user's servers and four approved ones of a trusted project, beside an unapproved one.
fn measure(heads: &Path, title: &str, entry: &Value, rounds: usize) -> Result<()> {
    let home = std::env::current_dir()?;
    let app = home.join("app");
    let cases: Vec<_> = (0..13)
        .map(|number| Case::new(&format!("s{number}"), entry.clone(), Value::Null))
        .collect();
    let mut state = world::servers(&cases[..8]);
    state["projects"] = json!({app.to_string_lossy(): {"hasTrustDialogAccepted": true}});
    world::write_json(&home.join(".claude.json"), &state)?;
    world::write_json(&app.join(".mcp.json"), &world::servers(&cases[8..]))?;
    let approved = json!({"enabledMcpjsonServers": ["s8", "s9", "s10", "s11"]});
    world::write_json(&app.join(".claude/settings.json"), &approved)?;
    workspace::run(Command::new("git").args(["init", "--quiet"]).arg(&app))?;

    let check = || {
        let mut check = Command::new(heads);
        check.args(["check", "--json", "--system-root"]).arg(&home).current_dir(&app);
        check
    };
    let answer: Value = serde_json::from_slice(&check().output()?.stdout)?;
    let rows = answer["servers"].as_array().into_iter().flatten();
    ensure!(rows.filter(|row| row["tool_list"][0].is_object()).count() == 12, "{answer:#}");
    let mut list = Command::new("claude");
    list.args(["mcp", "list"]).current_dir(&app);
    let [check, list] = bench::medians(rounds, [&mut check(), &mut list])?;
    bench::ratio(title, check, list, "at most 1.5");
    Ok(())
}
