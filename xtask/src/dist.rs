//! `cargo xtask dist`: the program with its manual page, completions and licences, in one archive.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace;

/// Each file that the program writes itself, under the name by which its reader looks for it.
const GENERATED: [(&str, &[&str]); 6] = [
    ("man/heads.1", &["man"]),
    ("completions/heads.bash", &["completions", "bash"]),
    ("completions/_heads", &["completions", "zsh"]),
    ("completions/heads.fish", &["completions", "fish"]),
    ("completions/heads.elv", &["completions", "elvish"]),
    ("completions/_heads.ps1", &["completions", "powershell"]),
];

pub(crate) fn run() -> Result<()> {
    let heads = workspace::build(&["--locked", "--profile", "dist"])?;
    let name = format!("heads-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join(&name);
    for part in ["man", "completions"] {
        fs::create_dir_all(folder.join(part))?;
    }
    fs::copy(&heads, folder.join(format!("heads{EXE_SUFFIX}")))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(workspace::root().join(licence), folder.join(licence))?;
    }
    for (path, arguments) in GENERATED {
        let output = Command::new(&heads).env_clear().args(arguments).output()?;
        ensure!(output.status.success() && !output.stdout.is_empty(), "heads did not write {path}");
        fs::write(folder.join(path), output.stdout)?;
    }

    let archives = workspace::target()?.join("archives");
    fs::create_dir_all(&archives)?;
    let archive = archives.join(format!("{name}.tar.gz"));
    // GNU tar would take the drive of a Windows path for a host, so it is given a relative one.
    workspace::run(Command::new("tar").args(["-czf", "packed", &name]).current_dir(&scratch))?;
    fs::copy(scratch.path().join("packed"), &archive)?;
    println!("{}", archive.display());
    Ok(())
}
