//! The tree that is audited: the workspace, or the self-test's copy of it.

use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::drive::{self, Cases, Recording};
use super::world::{Programs, Seeds, World};
use crate::workspace;

/// Builds and runs are made when a check first needs them, and shared with the later ones.
pub(super) struct Subject {
    pub(super) root: PathBuf,
    target: PathBuf,
    /// A command that runs the program, given its path. Empty except in the self-test.
    wrapper: Vec<OsString>,
    scratch: tempfile::TempDir,
    programs: OnceCell<Programs>,
    python_package: OnceCell<PathBuf>,
    recording: OnceCell<Recording>,
}

impl Subject {
    pub(super) fn workspace() -> Result<Self> {
        Self::new(workspace::root(), &workspace::target()?)
    }

    pub(super) fn new(root: &Path, target: &Path) -> Result<Self> {
        Ok(Self {
            root: root.into(),
            target: target.into(),
            wrapper: Vec::new(),
            scratch: tempfile::Builder::new().prefix("heads-audit-").tempdir()?,
            programs: OnceCell::new(),
            python_package: OnceCell::new(),
            recording: OnceCell::new(),
        })
    }

    pub(super) fn with_wrapper(self, wrapper: Vec<OsString>) -> Self {
        Self { wrapper, ..self }
    }

    /// The JSON messages of a cargo command, which must succeed.
    pub(super) fn cargo(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        let output = workspace::cargo()
            .args(arguments)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target)
            // As maturin does, so that the Python module needs no libpython.
            .env("PYO3_BUILD_EXTENSION_MODULE", "1")
            .output()?;
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let messages = messages.collect::<Result<Vec<_>, _>>()?;
        let errors = messages.iter().map(|it| &it["message"]).filter(|it| it["level"] == "error");
        ensure!(
            output.status.success(),
            "cargo {} failed\n{}{}",
            arguments[0],
            errors.filter_map(|it| it["rendered"].as_str()).collect::<String>(),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(messages)
    }

    /// Builds `selection` and the fake client, with the libraries that the tests were built with.
    fn build(&self, selection: &[&str]) -> Result<Vec<Value>> {
        let command = ["build", "--message-format=json", "--package", "heads"];
        self.cargo(&[&command, selection, &workspace::AS_FOR_TESTS].concat())
    }

    pub(super) fn read(&self, path: &str) -> Result<String> {
        fs::read_to_string(self.root.join(path)).with_context(|| format!("reading {path}"))
    }

    /// The Rust files below `folder`, each as its path from the root and its text.
    pub(super) fn sources(&self, folder: &str) -> Result<Vec<(String, String)>> {
        let mut sources = Vec::new();
        for entry in walkdir::WalkDir::new(self.root.join(folder)).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension() == Some(OsStr::new("rs")) {
                let name = path.strip_prefix(&self.root)?.to_string_lossy().replace('\\', "/");
                sources.push((name, fs::read_to_string(path)?));
            }
        }
        ensure!(!sources.is_empty(), "there is no Rust file in {folder}");
        Ok(sources)
    }

    /// A new world. Each takes the place of the last, so that no path differs between two.
    pub(super) fn world(&self, seeds: Seeds) -> Result<World> {
        let programs = once(&self.programs, || {
            let built = self.build(&["--bin", "heads"])?;
            let program = |name: &str| {
                let named = built.iter().filter(|it| it["target"]["name"] == name);
                let path = named.filter_map(|it| it["executable"].as_str()).next();
                path.map(PathBuf::from).with_context(|| format!("cargo did not build {name}"))
            };
            let mut heads = self.wrapper.clone();
            heads.push(program("heads")?.into());
            Ok(Programs { heads, fake_cli: program("fake-cli")? })
        })?;
        World::build(&self.scratch.path().canonicalize()?.join("world"), programs, seeds)
    }

    /// A folder from which Python can import the built module.
    pub(super) fn python_package(&self) -> Result<&PathBuf> {
        once(&self.python_package, || {
            let built = self.build(&["--package", "heads-py", "--lib"])?;
            let is_module = |it: &&Value| it["target"]["kind"][0] == "cdylib";
            let library = built.iter().filter(is_module).find_map(|it| it["filenames"][0].as_str());
            let folder = self.scratch.path().join("python");
            fs::create_dir_all(folder.join("heads"))?;
            fs::copy(
                library.context("cargo did not build the module")?,
                folder.join("heads/_native.so"),
            )?;
            for entry in fs::read_dir(self.root.join("crates/heads/python/python/heads"))? {
                let entry = entry?;
                if entry.path().extension() == Some(OsStr::new("py")) {
                    fs::copy(entry.path(), folder.join("heads").join(entry.file_name()))?;
                }
            }
            Ok(folder)
        })
    }

    /// Every case, run in the first world.
    pub(super) fn recording(&self) -> Result<&Recording> {
        once(&self.recording, || drive::record(self, Seeds::FIRST, Cases::All))
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
