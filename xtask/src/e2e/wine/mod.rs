//! `cargo xtask wine`: the Windows build of heads, and the real Windows Codex, under Wine.

mod build;
mod checks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::sealed;
use crate::workspace;

pub(crate) fn run() -> Result<()> {
    let programs = build::wine_path()?;
    sealed::enter("wine", &build::heads()?, programs.into())
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let wine = Wine::set_up(heads)?;
    for (name, check) in checks::ALL {
        check(&wine).context(*name)?;
        println!("  {name}");
    }
    Ok(())
}

/// A new Windows installation in the scratch home.
struct Wine {
    /// The Windows path of `heads.exe`.
    heads: String,
    /// The Windows path of the user's home, such as `C:\users\jo`.
    home: String,
    /// The same folder as Linux sees it.
    home_on_linux: PathBuf,
}

impl Wine {
    fn set_up(heads: &Path) -> Result<Self> {
        // Wine's server stays until the namespaces end, so that Windows starts only once.
        let prefix = std::env::current_dir()?.join(".wine");
        fs::create_dir(&prefix)?;
        let mut server = wine_program("wineserver");
        workspace::run(server.arg("--persistent")).context("Wine is needed")?;
        workspace::run(
            wine_program("wine").args(["winecfg", "-v", "win10"]).stderr(Stdio::null()),
        )?;
        let home = wine_program("wine").args(["cmd", "/c", "echo", "%USERPROFILE%"]).output()?;
        let home = String::from_utf8(home.stdout)?.trim().to_owned();
        let on_drive = home.strip_prefix(r"C:\").context("Wine gave no home on drive C")?;
        let home_on_linux = prefix.join("drive_c").join(on_drive.replace('\\', "/"));
        fs::create_dir(prefix.join("drive_c/system-root"))?;
        Ok(Self { heads: windows_path(heads), home, home_on_linux })
    }

    /// Writes a file below the home, with the line ends of Windows.
    fn write(&self, path: &str, content: impl ToString) -> Result<()> {
        let path = self.home_on_linux.join(path);
        fs::create_dir_all(path.parent().context("the file has no folder")?)?;
        Ok(fs::write(path, content.to_string().replace('\n', "\r\n"))?)
    }

    /// Makes `drive` lead to `folder`, which is below the home.
    fn map_drive(&self, drive: &str, folder: &str) -> Result<()> {
        let link = std::env::current_dir()?.join(".wine/dosdevices").join(drive);
        workspace::run(Command::new("ln").arg("-s").arg(self.home_on_linux.join(folder)).arg(link))
    }

    /// Runs a Windows program in `folder`, which is below the home.
    fn run(&self, folder: &str, command_line: &[&str]) -> Result<Output> {
        let mut wine = wine_program("wine");
        Ok(wine.args(command_line).current_dir(self.home_on_linux.join(folder)).output()?)
    }

    /// What heads prints in `folder`, once its exit status is checked and no secret is found.
    fn heads(&self, folder: &str, arguments: &[&str], status: i32) -> Result<String> {
        let heads = [&self.heads, "--system-root", r"C:\system-root"];
        let output = self.run(folder, &[&heads, arguments].concat())?;
        let stdout = String::from_utf8(output.stdout)?;
        let printed = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
        ensure!(
            output.status.code() == Some(status),
            "{arguments:?}, {}: {printed}",
            output.status
        );
        ensure!(!printed.to_uppercase().contains("CANARY"), "a secret was printed: {printed}");
        Ok(stdout)
    }

    fn json(&self, folder: &str, arguments: &[&str], status: i32) -> Result<Value> {
        Ok(self.heads(folder, &[&["--json"], arguments].concat(), status)?.parse()?)
    }
}

/// Windows programs get the sealed `PATH`, which has `codex.exe` and the library that Rust needs.
fn wine_program(name: &str) -> Command {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = std::env::split_paths(&search_path).map(|it| windows_path(&it)).collect();
    let mut command = Command::new(name);
    command.env("WINEPATH", folders.join(";")).env("WINEDEBUG", "-all").env("LANG", "C.UTF-8");
    // Otherwise Wine offers to download .NET and a browser engine.
    command.env("WINEDLLOVERRIDES", "mscoree,mshtml=").stdin(Stdio::null());
    command
}

/// Wine shows Linux's files as drive Z.
fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}
