//! `cargo xtask check-install`: `cargo install` works on a clone of what is committed, and the
//! installed program lists the benchmark's home with the clone gone.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::bench::home::Home;
use crate::workspace;

pub(crate) fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let outside = scratch.path().canonicalize()?;
    let (clone, prefix) = (outside.join("clone"), outside.join("prefix"));
    workspace::run(
        Command::new("git").args(["clone", "--quiet"]).arg(workspace::root()).arg(&clone),
    )?;

    let mut cargo = workspace::cargo();
    // Optimising it would take three times as long, and `dist` already shows that it can be done.
    cargo.args(["install", "--quiet", "--locked", "--debug", workspace::UNOPTIMISED]);
    cargo.args(["--git", &format!("file://{}", clone.display())]);
    // In the workspace's own target folder, cargo would take what is built there for the clone's.
    cargo.arg("heads").arg("--root").arg(&prefix).arg("--target-dir").arg(outside.join("target"));
    workspace::run(cargo.current_dir(&outside))?;
    fs::remove_dir_all(&clone)?;
    let installed = fs::read_dir(prefix.join("bin"))?.count();
    ensure!(installed == 1, "{installed} programs were installed, and not heads alone");

    let home = outside.join("home");
    Home::write(home.clone(), 1, 0)?;
    let mut heads = Command::new(prefix.join("bin/heads"));
    heads.env_clear().current_dir(&outside).args(["list", "--json", "--home"]).arg(&home);
    let listing: Value =
        serde_json::from_slice(&heads.arg("--system-root").arg(&home).output()?.stdout)?;
    let found = ["servers", "skills"].map(|rows| listing[rows].as_array().map_or(0, Vec::len));
    ensure!(found == [51, 100], "the installed heads lists {found:?} servers and skills");
    println!("the installed heads lists {} servers and {} skills", found[0], found[1]);
    Ok(())
}
