//! A place where the real CLIs can reach nothing of this machine's: a scratch home, no variables,
//! no managed settings, loopback only, and a process table of its own.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace;

/// Runs the sealed half of `part`, with `programs` first on its `PATH`. Needs Linux, `unshare`
/// and `ip`, and either root or user namespaces.
pub(super) fn enter(part: &str, heads: &Path, programs: Vec<PathBuf>) -> Result<()> {
    run_again(&["sealed".into(), part.into(), heads.into()], programs)
}

/// Starts this program again inside the seal.
pub(super) fn run_again(arguments: &[OsString], programs: Vec<PathBuf>) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the real CLIs are only run in Linux namespaces");
    let scratch = tempfile::Builder::new().prefix("heads-e2e-").tempdir()?;
    let (home, temporary) = (scratch.path().join("home"), scratch.path().join("tmp"));
    fs::create_dir(&home)?;
    fs::create_dir(&temporary)?;
    let system = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"].map(PathBuf::from);
    let is_root = Command::new("id").arg("-u").output()?.stdout == b"0\n";
    let mut command = Command::new("unshare");
    command
        .args((!is_root).then_some("--map-root-user"))
        .args(["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"])
        .arg(std::env::current_exe()?)
        .args(arguments)
        .current_dir(&home)
        .env_clear()
        .env("HOME", &home)
        .env("PATH", std::env::join_paths(programs.into_iter().chain(system))?)
        .envs(["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, &temporary)))
        .envs([("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"), ("DISABLE_AUTOUPDATER", "1")]);
    workspace::run(&mut command).context("in the sealed namespaces")
}

/// Finishes the seal from inside.
pub(super) fn prepare() -> Result<()> {
    ensure!(std::process::id() == 1, "this is started by `cargo xtask e2e`, in new namespaces");
    workspace::run(Command::new("ip").args(["link", "set", "lo", "up"]))?;
    let managed = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode"];
    for managed in managed.into_iter().filter(|it| Path::new(it).exists()) {
        workspace::run(Command::new("mount").args(["-t", "tmpfs", "none", managed]))?;
    }
    Ok(())
}

/// The command line of each process in the seal but this one. A zombie has none.
pub(super) fn other_processes() -> Result<Vec<String>> {
    let command_line = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok().filter(|id| *id != std::process::id())?;
        let line = fs::read_to_string(entry.path().join("cmdline")).ok()?;
        (!line.is_empty()).then(|| line.replace('\0', " "))
    };
    Ok(fs::read_dir("/proc")?.flatten().filter_map(command_line).collect())
}
