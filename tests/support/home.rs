//! A scratch home with a scratch system root beside it, and an environment of its own.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;

pub(crate) struct Home {
    _scratch: tempfile::TempDir,
    pub(crate) path: PathBuf,
    pub(crate) system: PathBuf,
    pub(crate) variables: Vec<(String, String)>,
}

impl Home {
    pub(crate) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        // Without links, and on Windows without the prefix `\\?\`.
        let real = safe_fs::Root::open_ambient(scratch.path()).unwrap().real_path().to_owned();
        let (path, system) = (real.join("home"), real.join("system"));
        [&path, &system].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        Self { _scratch: scratch, path, system, variables: Vec::new() }
    }

    /// `text` with the home's path in place of `{{HOME}}`. Forward slashes need no escape in JSON.
    pub(crate) fn fill(&self, text: &str) -> String {
        text.replace("{{HOME}}", &self.path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    /// Writes text or JSON. `../system/etc/…` reaches the system root.
    pub(crate) fn file(self, name: &str, content: impl ToString) -> Self {
        let content = self.fill(&content.to_string());
        self.bytes(name, content)
    }

    pub(crate) fn bytes(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.with_parents(name), content).unwrap();
        self
    }

    pub(crate) fn folder(self, name: &str) -> Self {
        fs::create_dir_all(self.path.join(name)).unwrap();
        self
    }

    #[cfg(unix)]
    pub(crate) fn link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(self.fill(target), self.with_parents(name)).unwrap();
        self
    }

    pub(crate) fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), self.fill(value)));
        self
    }

    /// `program` in this home, with no other environment than its own.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", &self.path).env("USERPROFILE", &self.path);
        // Windows cannot open a socket without it.
        command.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        command.envs(self.variables.iter().cloned()).current_dir(&self.path);
        command.arg("--system-root").arg(&self.system);
        command
    }

    fn with_parents(&self, name: &str) -> PathBuf {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
