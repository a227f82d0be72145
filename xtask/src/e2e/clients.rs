//! The real CLIs, at the versions whose behaviour heads is written against.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace;

const CLAUDE_CODE: &str = "@anthropic-ai/claude-code@2.1.358";
const CODEX: &str = "@openai/codex@0.177.3";
/// It cannot be asked whether it trusts a folder.
const OLD_CLAUDE_CODE: &str = "@anthropic-ai/claude-code@2.1.197";
/// It lists every server when it is asked for one.
const OLD_CODEX: &str = "@openai/codex@0.157.0";

/// Installs them under `target/`, once, and gives the folders to put on `PATH`.
pub(super) fn install() -> Result<Vec<PathBuf>> {
    search_path(&npm_install("clients", &[CLAUDE_CODE, CODEX], &[])?)
}

/// The same for versions that are a few months older.
pub(super) fn install_old() -> Result<Vec<PathBuf>> {
    search_path(&npm_install("old-clients", &[OLD_CLAUDE_CODE, OLD_CODEX], &[])?)
}

/// Published servers that exit when they lack something. Gives the folder of their programs.
pub(super) fn install_servers() -> Result<PathBuf> {
    const SERVERS: [&str; 4] = [
        "@modelcontextprotocol/server-brave-search@0.6.2",
        "@modelcontextprotocol/server-gitlab@2025.4.25",
        "@modelcontextprotocol/server-postgres@0.6.2",
        "@modelcontextprotocol/server-slack@2025.4.25",
    ];
    Ok(npm_install("servers", &SERVERS, &[])?.join(".bin"))
}

fn search_path(modules: &Path) -> Result<Vec<PathBuf>> {
    // Claude Code's install script would have linked the program of its platform's package.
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

/// Gives the folder of `codex.exe`. Claude Code's Windows program does not run under Wine.
pub(super) fn install_windows_codex() -> Result<PathBuf> {
    let modules = npm_install("windows-clients", &[CODEX], &["--os=win32", "--cpu=x64"])?;
    Ok(modules.join("@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin"))
}

/// Gives the `node_modules` folder.
fn npm_install(name: &str, packages: &[&str], options: &[&str]) -> Result<PathBuf> {
    let prefix = workspace::target()?.join("e2e").join(name);
    let (stamp, wanted) = (prefix.join("installed"), packages.join("\n"));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        println!("  installing {}", packages.join(" and "));
        fs::create_dir_all(&prefix)?;
        // Without install scripts nothing of a package runs outside the seal.
        let flags = ["install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"];
        workspace::run(Command::new("npm").args(flags).arg(&prefix).args(options).args(packages))?;
        fs::write(stamp, wanted)?;
    }
    Ok(prefix.join("node_modules"))
}
