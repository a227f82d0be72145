//! The parts that pytest drives: the pages in Chromium, `heads mcp` with real clients, and the wheel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::{clients, sealed};
use crate::workspace;

/// Playwright drives the Chromium on `PATH`, and downloads no browser.
const TOOLS: [&str; 5] = [
    "mcp==2.4.1",
    "mypy==2.5.0",
    "openapi-spec-validator==0.9.0",
    "playwright==1.66.1",
    "pytest==9.2.0",
];
const PRE_COMMIT: [&str; 2] = ["pre-commit==4.7.0", "pytest==9.2.0"];
const HZ: [&str; 2] = ["heinzel==0.7.19", "pytest==9.2.0"];

pub(super) fn web(heads: &Path) -> Result<()> {
    let chromium = on_path("chromium").context("chromium is not on PATH")?;
    sealed::enter("web", heads, vec![environment("tools", "python3".as_ref(), &TOOLS)?, chromium])
}

pub(super) fn mcp(heads: &Path) -> Result<()> {
    let tools = environment("tools", "python3".as_ref(), &TOOLS)?;
    sealed::enter("mcp", heads, [vec![tools], clients::install()?].concat())
}

/// The hook under the real `pre-commit`, and the fixes under the real CLIs.
pub(super) fn secrets(heads: &Path) -> Result<()> {
    let tools = environment("pre-commit", "python3".as_ref(), &PRE_COMMIT)?;
    sealed::enter("secrets", heads, [vec![tools], clients::install()?].concat())
}

/// One wheel is installed three times outside the checkout: alone in a virtual environment, as pipx
/// does it, for its command; beside the tools; and beside hz, which needs a newer Python.
pub(super) fn wheel(heads: &Path) -> Result<()> {
    let tools = environment("tools", "python3".as_ref(), &TOOLS)?;
    let scratch = tempfile::tempdir()?;
    println!("  building the wheel");
    let mut build = pip(&tools, "wheel");
    // Optimising it would take ten minutes, and change nothing that is tested here.
    build.env("MATURIN_PEP517_ARGS", format!("--profile dev {}", workspace::UNOPTIMISED));
    workspace::run(build.arg("--wheel-dir").arg(scratch.path()).arg(package()))?;
    let wheel = fs::read_dir(scratch.path())?.next().context("pip built no wheel")??.path();
    anyhow::ensure!(wheel.to_string_lossy().contains("-abi3-"), "the wheel is not abi3");

    let alone = scratch.path().join("alone");
    workspace::run(Command::new("python3").args(["-m", "venv"]).arg(&alone))?;
    workspace::run(pip(&alone.join("bin"), "install").arg(&wheel))?;
    sealed::enter("command", heads, vec![tools.clone(), alone.join("bin")])?;

    let hz = newer_python().and_then(|python| environment("hz", &python, &HZ));
    let hz =
        hz.inspect_err(|error| println!("  NOT RUN: the check with hz's own model: {error:#}"));
    for (part, programs) in [("python", tools)].into_iter().chain(hz.map(|hz| ("hz", hz))) {
        // `PATH` is all that tells the sealed half where.
        let installed = scratch.path().join(part);
        workspace::run(pip(&programs, "install").arg("--target").arg(&installed).arg(&wheel))?;
        sealed::enter(part, heads, vec![programs, installed])?;
    }
    Ok(())
}

pub(super) fn run_sealed(part: &str, heads: &Path) -> Result<()> {
    let python = |arguments: &[&str]| {
        let mut python = Command::new("python");
        python.args(arguments).env("PYTHONDONTWRITEBYTECODE", "1").env("LANG", "C.UTF-8");
        python.envs(on_path("heads/py.typed").map(|installed| ("PYTHONPATH", installed)));
        python
    };
    let tests = match part {
        "python" | "hz" => package().join("tests"),
        _ => workspace::root().join(format!("xtask/e2e/test_{part}.py")),
    };
    match part {
        "python" => workspace::run(&mut python(&["-m", "mypy.stubtest", "heads"]))?,
        // Its test skips itself without hz, and here must not.
        "hz" => workspace::run(&mut python(&["-c", "import heinzel.modules.system.claude"]))?,
        _ => {}
    }
    workspace::run(
        python(&["-m", "pytest", "--quiet", "--tb=short", "-p", "no:cacheprovider"])
            .arg(tests)
            .env("HEADS_PROGRAM", heads)
            .env("HEADS_SCREENSHOTS", workspace::target()?.join("e2e/screenshots")),
    )
}

fn package() -> PathBuf {
    workspace::root().join("crates/heads/python")
}

/// A virtual environment under `target/`, made once. Gives its folder of programs.
fn environment(name: &str, python: &Path, packages: &[&str]) -> Result<PathBuf> {
    let folder = workspace::target()?.join("e2e").join(name);
    let (stamp, wanted) = (folder.join("installed"), packages.join("\n"));
    let programs = folder.join("bin");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted)
        || !programs.join("python").exists()
    {
        println!("  installing {}", packages.join(", "));
        workspace::run(Command::new(python).args(["-m", "venv", "--clear"]).arg(&folder))?;
        workspace::run(pip(&programs, "install").args(packages))?;
        fs::write(stamp, wanted)?;
    }
    Ok(programs)
}

fn pip(programs: &Path, action: &str) -> Command {
    let mut pip = Command::new(programs.join("python"));
    pip.args(["-m", "pip", action, "--quiet", "--disable-pip-version-check"]);
    pip.env("PIP_ROOT_USER_ACTION", "ignore");
    pip
}

/// Python 3.12 or later: one on `PATH`, or else conda-forge's under `target/`.
fn newer_python() -> Result<PathBuf> {
    let prefix = workspace::target()?.join("e2e/python");
    let own = prefix.join("bin/python");
    let is_new = |python: &PathBuf| {
        let mut check = Command::new(python);
        check.args(["-c", "import sys; sys.exit(sys.version_info < (3, 12))"]);
        check.stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    };
    let names = ["python3", "python3.14", "python3.13", "python3.12"].map(PathBuf::from);
    if let Some(python) = names.into_iter().chain([own.clone()]).find(is_new) {
        return Ok(python);
    }
    let create =
        ["create", "--quiet", "--yes", "--channel", "conda-forge", "python=3.14", "--prefix"];
    workspace::run(Command::new("micromamba").args(create).arg(prefix))
        .context("hz needs Python 3.12 or later")?;
    Ok(own)
}

/// The first folder on `PATH` that holds `file`.
fn on_path(file: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find(|folder| folder.join(file).is_file())
}
