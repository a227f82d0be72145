//! The real CLIs, at the versions whose behaviour heads is written against.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace;

const PACKAGES: [&str; 2] = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3"];

/// Installs them under `target/`, once, and gives the folders to put on `PATH`.
pub(super) fn install() -> Result<Vec<PathBuf>> {
    let prefix = workspace::target()?.join("e2e/clients");
    let (stamp, wanted) = (prefix.join("installed"), PACKAGES.join("\n"));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        println!("  installing {}", PACKAGES.join(" and "));
        fs::create_dir_all(&prefix)?;
        // Without install scripts nothing of either package runs outside the seal.
        let flags = ["install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"];
        workspace::run(Command::new("npm").args(flags).arg(&prefix).args(PACKAGES))?;
        fs::write(stamp, wanted)?;
    }
    // Claude Code's install script would have linked the program of its platform's package.
    let modules = prefix.join("node_modules");
    let packages = fs::read_dir(modules.join("@anthropic-ai"))?.flatten().map(|it| it.path());
    let claude = packages.filter(|package| package.join("claude").is_file()).min();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let node = std::env::split_paths(&search_path).find(|folder| folder.join("node").is_file());
    Ok(vec![
        claude.context("npm installed no Claude Code for this platform")?,
        modules.join(".bin"),
        node.context("node is not on PATH")?,
    ])
}
