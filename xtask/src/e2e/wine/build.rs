//! Building heads for Windows on Linux, and installing what it needs under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::e2e::clients;
use crate::workspace;

const TARGET: &str = "x86_64-pc-windows-gnu";
const RUST_VERSION: &str = "1.96.0";

/// Rust's standard library imports this function, which Wine 8 does not have.
const RANDOM_BYTES_LIBRARY: &str = "
#include <windows.h>
#include <bcrypt.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
    return BCryptGenRandom(NULL, buffer, length, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}
";

/// Gives the path of `heads.exe`.
pub(super) fn heads() -> Result<PathBuf> {
    println!("  building for {TARGET}");
    let (programs, output) = (install_rust()?.join("bin"), folder()?.join("target"));
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let search_path = [programs.clone()].into_iter().chain(std::env::split_paths(&inherited));
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.args(["build", "--quiet", "--locked", "--package=heads", "--bin=heads"]);
    cargo.args(["-Zbuild-std=std,panic_unwind", "--target", TARGET, "--target-dir"]).arg(&output);
    cargo.env("PATH", std::env::join_paths(search_path)?).env("RUSTC_BOOTSTRAP", "1");
    cargo.arg(workspace::UNOPTIMISED).env("CARGO_PROFILE_DEV_DEBUG", "false");
    workspace::run(cargo.current_dir(workspace::root()))?;
    Ok(output.join(TARGET).join("debug/heads.exe"))
}

/// Gives the folders to put on Wine's `PATH`: that of the library above, and that of `codex.exe`.
pub(super) fn wine_path() -> Result<[PathBuf; 2]> {
    let libraries = folder()?.join("libraries");
    fs::create_dir_all(&libraries)?;
    fs::write(libraries.join("random.c"), RANDOM_BYTES_LIBRARY)?;
    let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
    compiler.args(["-shared", "-o", "bcryptprimitives.dll", "random.c", "-lbcrypt"]);
    workspace::run(compiler.current_dir(&libraries)).context("MinGW-w64 is needed")?;
    Ok([libraries, clients::install_windows_codex()?])
}

/// conda-forge has no standard library for the target, so this installs Rust with its sources.
fn install_rust() -> Result<PathBuf> {
    let prefix = folder()?.join(format!("rust-{RUST_VERSION}"));
    if prefix.join("installed").exists() {
        return Ok(prefix);
    }
    let host = format!("rust-std-{}-unknown-linux-gnu", std::env::consts::ARCH);
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--quiet", "--yes", "--no-deps", "--channel=conda-forge"]);
    micromamba.args(["rust", "rust-src", &host].map(|name| format!("{name}={RUST_VERSION}")));
    workspace::run(micromamba.arg("--prefix").arg(&prefix))?;
    compile_startup_objects(&prefix)?;
    fs::write(prefix.join("installed"), "")?;
    Ok(prefix)
}

/// The linker needs these for the target, and `-Zbuild-std` does not make them.
fn compile_startup_objects(prefix: &Path) -> Result<()> {
    let sources = prefix.join("lib/rustlib/src/rust/library/rtstartup");
    let objects = prefix.join("lib/rustlib").join(TARGET).join("lib");
    for source in ["rsbegin.rs", "rsend.rs"] {
        let mut rustc = Command::new(prefix.join("bin/rustc"));
        rustc.args(["--emit=obj", "--target", TARGET, "--out-dir"]).arg(&objects);
        workspace::run(rustc.arg(sources.join(source)).env("RUSTC_BOOTSTRAP", "1"))?;
    }
    Ok(())
}

fn folder() -> Result<PathBuf> {
    Ok(workspace::target()?.join("wine"))
}
