//! The real CLIs, at the versions whose behaviour heads is written against.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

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

/// The clients that `cargo xtask record` asks, each by its folder in tests/cases.
const RECORDED: [(&str, &str); 6] = [
    ("claude-code", CLAUDE_CODE),
    ("codex", CODEX),
    ("opencode", "opencode-ai@1.19.5"),
    ("gemini", "@google/gemini-cli@0.72.0"),
    ("copilot", "@github/copilot@1.0.102"),
    ("cline", "cline@3.0.76"),
];

/// It has the types of Claude Code's settings. Its last number is that of Claude Code.
const AGENT_SDK: &str = "@anthropic-ai/claude-agent-sdk@0.3.358";

/// Installs one client of [`RECORDED`], and gives the folder of its program.
pub(super) fn install_recorded(client: &str, is_newest: bool) -> Result<PathBuf> {
    let known = RECORDED.iter().find(|it| it.0 == client);
    let (_, package) = known.with_context(|| format!("{client} is no folder of tests/cases"))?;
    let modules = install_one(client, package, is_newest, &[])?;
    // Install scripts would have linked the program of the platform's own package.
    let (packages, program) = match client {
        "claude-code" => ("@anthropic-ai", "claude"),
        "opencode" => ("", "bin/opencode"),
        "copilot" => ("@github", "copilot"),
        "cline" => ("@cline", "bin/cline"),
        _ => return Ok(modules.join(".bin")),
    };
    let is_for_linux = |path: &PathBuf| {
        path.to_string_lossy().rsplit('/').next().is_some_and(|it| it.contains("linux"))
    };
    let packages = fs::read_dir(modules.join(packages))?.flatten().map(|it| it.path());
    let program =
        packages.filter(is_for_linux).map(|it| it.join(program)).filter(|it| it.is_file()).min();
    let folder = program.and_then(|it| Some(it.parent()?.to_owned()));
    folder.with_context(|| format!("npm installed no {client} for this platform"))
}

/// Gives the file that has the types of Claude Code's settings.
pub(super) fn install_sdk_types(is_newest: bool) -> Result<PathBuf> {
    let modules = install_one("sdk", AGENT_SDK, is_newest, &["--omit=optional", "--omit=peer"])?;
    Ok(modules.join("@anthropic-ai/claude-agent-sdk/sdk.d.ts"))
}

fn install_one(name: &str, package: &str, is_newest: bool, options: &[&str]) -> Result<PathBuf> {
    if !is_newest {
        return npm_install(name, &[package], options);
    }
    let (package, _) = package.rsplit_once('@').context("a package has no version")?;
    let newest = Command::new("npm").args(["view", package, "version"]).output()?;
    ensure!(newest.status.success(), "npm did not tell the newest version of {package}");
    let package = format!("{package}@{}", String::from_utf8(newest.stdout)?.trim());
    npm_install(&format!("newest-{name}"), &[&package], options)
}

pub(super) fn folder_of(program: &str) -> Result<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folder = std::env::split_paths(&search_path).find(|folder| folder.join(program).is_file());
    folder.with_context(|| format!("{program} is not on PATH"))
}

fn search_path(modules: &Path) -> Result<Vec<PathBuf>> {
    // Claude Code's install script would have linked the program of its platform's package.
    let packages = fs::read_dir(modules.join("@anthropic-ai"))?.flatten().map(|it| it.path());
    let claude = packages.filter(|package| package.join("claude").is_file()).min();
    Ok(vec![
        claude.context("npm installed no Claude Code for this platform")?,
        modules.join(".bin"),
        folder_of("node")?,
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
