//! A made-up computer with all fifteen clients, and a different secret in every place for one.

mod accounts;
mod hooks;
mod servers;
mod surroundings;
mod whole_files;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

pub(super) use accounts::CRASHES;

/// A placeholder in a file's text, which is replaced with a new secret.
const SECRET: &str = "<secret>";

/// The folder of the snapshots and their key, from the world's root.
pub(super) const SNAPSHOTS: &str = "home/.local/state/heads";

/// What the secrets and the names of a world are made from. Nothing else differs between two.
#[derive(Clone, Copy)]
pub(super) struct Seeds {
    secrets: u64,
    secret_length: usize,
    /// Every name begins with it.
    pub(super) stem: &'static str,
}

impl Seeds {
    pub(super) const FIRST: Self = Self { secrets: 1, secret_length: 19, stem: "initech" };
    /// From 20 characters on, a word counts as a secret in more places, and that verdict is shown.
    pub(super) const OTHER_SECRETS: Self = Self { secrets: 2, secret_length: 17, ..Self::FIRST };
    pub(super) const OTHER_NAMES: Self = Self { stem: "vandelay", ..Self::FIRST };
}

pub(super) struct Programs {
    /// The program's path, after the words that start a wrapper, if there is one.
    pub(super) heads: Vec<OsString>,
    pub(super) fake_cli: PathBuf,
}

/// What was put there, and so what must and must not come out.
#[derive(Default)]
pub(super) struct Planted {
    /// Each secret, and where it is.
    pub(super) secrets: Vec<(String, String)>,
    /// Each server's client and name, apart from the one name that every file has.
    pub(super) servers: Vec<(&'static str, String)>,
    pub(super) skills: Vec<String>,
    pub(super) plugins: Vec<String>,
    /// Each hook's file.
    pub(super) hooks: Vec<String>,
    pub(super) agents: Vec<String>,
    pub(super) accounts: Vec<String>,
    /// The servers that the fake CLIs tell of.
    pub(super) probed: Vec<String>,
    /// The files that must be listed as skipped.
    pub(super) skipped: Vec<String>,
    /// The lines of the folder `whole` that must be findings, each as `file:line`.
    pub(super) lines: Vec<String>,
    /// The files that must never be opened.
    pub(super) forbidden: Vec<PathBuf>,
    /// The files that only a snapshot, a diff or a search for secrets may open.
    pub(super) bundled: Vec<PathBuf>,
}

pub(super) struct World {
    /// Holds `home`, `system`, `managed`, `outside`, `whole`, `bin` and `tmp`.
    pub(super) root: PathBuf,
    pub(super) seeds: Seeds,
    pub(super) planted: Planted,
    pub(super) heads: Vec<OsString>,
    variables: Vec<(&'static str, String)>,
    random: u64,
}

impl World {
    pub(super) fn build(root: &Path, programs: &Programs, seeds: Seeds) -> Result<Self> {
        if root.exists() {
            fs::remove_dir_all(root)?;
        }
        fs::create_dir_all(root.join("tmp"))?;
        fs::create_dir_all(root.join("home"))?;
        let mut world = Self {
            root: root.into(),
            seeds,
            planted: Planted::default(),
            heads: programs.heads.clone(),
            variables: Vec::new(),
            random: seeds.secrets,
        };
        servers::plant(&mut world)?;
        surroundings::plant(&mut world)?;
        hooks::plant(&mut world)?;
        whole_files::plant(&mut world)?;
        accounts::plant(&mut world, &programs.fake_cli)?;
        Ok(world)
    }

    /// The program under audit, ready for its arguments.
    pub(super) fn heads(&self) -> Command {
        let mut command = self.command(self.heads[0].as_ref());
        command.args(&self.heads[1..]);
        command
    }

    /// `program` in the home, with none of this machine's variables.
    pub(super) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter().cloned()).current_dir(self.path(""));
        command.env("HOME", self.root.join("home")).env("PATH", self.root.join("bin"));
        command.env("TMPDIR", self.root.join("tmp")).env("COLUMNS", "200");
        command.envs([("RUST_BACKTRACE", "full"), ("RUST_LOG", "trace")]);
        command
    }

    /// `text` with `<name>` and `<root>` filled in, and a new secret for each `<secret>`.
    pub(super) fn fill(&mut self, text: &str, place: &str) -> String {
        let text = text.replace("<name>", self.seeds.stem);
        let text = text.replace("<root>", &self.root.to_string_lossy());
        let mut pieces = text.split(SECRET);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |all, piece| all + &self.secret(place) + piece)
    }

    /// Every file's bytes, every link's target and every folder, by path.
    pub(super) fn snapshot(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let mut snapshot = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&self.root) {
            let entry = entry?;
            let content = match entry.file_type() {
                kind if kind.is_file() => fs::read(entry.path())?,
                kind if kind.is_dir() => Vec::new(),
                _ => fs::read_link(entry.path())?.into_os_string().into_encoded_bytes(),
            };
            snapshot.insert(entry.path().strip_prefix(&self.root)?.into(), content);
        }
        Ok(snapshot)
    }

    /// Puts a new secret in the place of each one in the home's files.
    pub(super) fn rotate_secrets(&mut self) -> Result<()> {
        for (old, place) in self.planted.secrets.clone() {
            let path = self.path(&place);
            let text = fs::read_to_string(&path).unwrap_or_default();
            if text.contains(&old) {
                fs::write(path, text.replace(&old, &self.secret(&place)))?;
            }
        }
        Ok(())
    }

    /// Looks generated, as real tokens do, and never like a fingerprint.
    fn secret(&mut self, place: &str) -> String {
        const ALPHABETS: [&[u8]; 3] = [b"ghjkmpqrsvwz", b"23456789", b"GHJKMPQRSVWZ"];
        let character = |index: usize| {
            self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let alphabet = ALPHABETS[index % ALPHABETS.len()];
            char::from(alphabet[(self.random >> 33) as usize % alphabet.len()])
        };
        let secret: String = (0..self.seeds.secret_length).map(character).collect();
        self.planted.secrets.push((secret.clone(), place.into()));
        secret
    }

    fn name(&self, text: &str) -> String {
        text.replace("<name>", self.seeds.stem)
    }

    /// A path from the home, or with a leading `/` from the world's root.
    fn path(&self, path: &str) -> PathBuf {
        match self.name(path).strip_prefix('/') {
            Some(rest) => self.root.join(rest),
            None => self.root.join("home").join(self.name(path)),
        }
    }

    fn write(&mut self, path: &str, content: impl ToString) -> Result<()> {
        let content = self.fill(&content.to_string(), path);
        Ok(fs::write(self.with_parents(path)?, content)?)
    }

    fn link(&self, path: &str, target: &Path) -> Result<()> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_file as symlink;
        Ok(symlink(target, self.with_parents(path)?)?)
    }

    fn variable(&mut self, name: &'static str, value: &str) {
        let value = self.fill(value, name);
        self.variables.push((name, value));
    }

    fn with_parents(&self, path: &str) -> Result<PathBuf> {
        let path = self.path(path);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(path)
    }
}
