//! Where things are in the workspace, and building them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Also builds the fake client. An example turns on the features that only the tests ask of shared
/// dependencies, so cargo reuses the libraries of `cargo test` and does not compile a second set.
pub(crate) const AS_FOR_TESTS: [&str; 2] = ["--example", "fake-cli"];

/// For a debug build that is run only a few times. The profile `dev` optimises the scanner for the
/// tests, which makes it much slower to compile.
pub(crate) const UNOPTIMISED: &str = "--config=profile.dev.package.claude-scan.opt-level=0";

/// The workspace's top folder.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Cargo's folder for what is built, wherever it has been moved to.
pub(crate) fn target() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program.ancestors().nth(2).context("xtask is not in a target folder")?.into())
}

/// The cargo that started this program.
pub(crate) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Replaces `tree` with a copy of what cargo needs to build the workspace.
pub(crate) fn copy_sources(tree: &Path) -> Result<()> {
    if tree.exists() {
        fs::remove_dir_all(tree)?;
    }
    fs::create_dir_all(tree)?;
    for name in ["Cargo.lock", "Cargo.toml", "README.md", "crates", "tests", "xtask"] {
        for entry in walkdir::WalkDir::new(root().join(name)) {
            let entry = entry?;
            let copy = tree.join(entry.path().strip_prefix(root())?);
            if entry.file_type().is_dir() {
                fs::create_dir(copy)?;
            } else if entry.file_type().is_file() {
                // `fs::copy` keeps the old time on some systems, and cargo would not rebuild.
                fs::write(copy, fs::read(entry.path())?)?;
            }
        }
    }
    Ok(())
}

/// Builds the `heads` program with these options of cargo, and gives its path.
pub(crate) fn build(options: &[&str]) -> Result<PathBuf> {
    let output = cargo()
        .args(["build", "--quiet", "--package", "heads", "--bin", "heads"])
        .args(options)
        .arg("--message-format=json-render-diagnostics")
        .current_dir(root())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cargo could not build heads");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut about_heads = messages.flatten().filter(|it| it["target"]["name"] == "heads");
    let program = about_heads.find_map(|it| it["executable"].as_str().map(PathBuf::from));
    program.context("cargo built no program")
}

/// Runs `command` with this process's output, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("{name} could not be started"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}
