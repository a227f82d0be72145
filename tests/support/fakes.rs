//! Installing the fake `claude` and `codex`. `fake_cli/main.rs` says how they are scripted.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// Puts both in `folder`, for use as the `PATH`.
pub(crate) fn install(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for name in ["claude", "codex"] {
        let path = folder.join(format!("{name}{EXE_SUFFIX}"));
        #[cfg(unix)]
        std::os::unix::fs::symlink(program(), path).unwrap();
        #[cfg(not(unix))]
        fs::copy(program(), path).unwrap();
    }
}

/// `cargo test` builds it with the other examples, unless it is given `--test` or `--all-targets`.
fn program() -> &'static Path {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    PROGRAM.get_or_init(|| {
        let built = Path::new(env!("CARGO_BIN_EXE_heads")).parent().unwrap();
        let name = format!("examples/fake-cli{EXE_SUFFIX}");
        if built.join(&name).exists() {
            return built.join(name);
        }
        let target = built.parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--example", "fake-cli", "--target-dir"]).arg(target);
        assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
        target.join("debug").join(name)
    })
}
