use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use claude_model::Location;

/// The computer that is scanned, as a value. It holds the environment, so it has no `Debug`.
#[derive(Clone)]
pub struct Machine {
    /// The user's home folder.
    pub home: PathBuf,
    /// Where `/etc` and its like are read from, if not from the real root.
    pub system_root: Option<PathBuf>,
    /// Folders in which any link may end.
    pub allow_links_into: Vec<PathBuf>,
    /// The environment that a client would be started with.
    pub variables: BTreeMap<OsString, OsString>,
    /// Whether variables such as `CLAUDE_CONFIG_DIR` move folders. This is false if the user named
    /// the home explicitly.
    pub variables_move_folders: bool,
    /// The operating system, which decides where system folders are.
    pub platform: Platform,
    /// In a review, the real path of the reviewed folder. Paths are shown relative to it.
    pub reviewed: Option<PathBuf>,
}

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Linux, and other Unix systems.
    Linux,
    /// macOS.
    MacOs,
    /// Windows.
    Windows,
}

impl Machine {
    /// This platform with that home and an empty environment.
    pub fn new(home: PathBuf) -> Self {
        Self {
            home,
            system_root: None,
            allow_links_into: Vec::new(),
            variables: BTreeMap::new(),
            variables_move_folders: true,
            reviewed: None,
            platform: match std::env::consts::OS {
                "macos" => Platform::MacOs,
                "windows" => Platform::Windows,
                _ => Platform::Linux,
            },
        }
    }

    /// A computer that has `folder` and nothing else: no home, no variable and no program.
    pub(crate) fn for_review(folder: PathBuf) -> Self {
        Self {
            reviewed: Some(folder),
            variables_move_folders: false,
            platform: Platform::Linux,
            ..Self::new("/nonexistent".into())
        }
    }

    /// The folder that a variable names. An empty variable names none.
    pub fn folder_from(&self, variable: &str) -> Option<PathBuf> {
        let value = self.value(variable)?;
        let usable = self.variables_move_folders && !value.is_empty();
        usable.then(|| self.expand_home(Path::new(value)))
    }

    /// The folder of heads' own configuration.
    pub fn configuration_folder(&self) -> PathBuf {
        let moved = self.folder_from("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
        moved.unwrap_or_else(|| self.home.join(".config")).join("heads")
    }

    /// `path` as it is shown, with the home as `~`.
    pub fn locate(&self, path: &Path) -> Location {
        let Some(inside) = self.in_reviewed(path) else {
            return Location::new(&path.to_string_lossy(), &[self.home.to_string_lossy()]);
        };
        let names = Vec::from_iter(inside.iter().map(OsStr::to_string_lossy));
        Location::new(&if names.is_empty() { ".".into() } else { names.join("/") }, &[""])
    }

    /// The path that `location` stands for, unless a part of it was cleaned or withheld.
    pub(crate) fn path_of(&self, location: &Location) -> PathBuf {
        let path = Path::new(location.as_str());
        self.reviewed.as_ref().map_or_else(|| self.expand_home(path), |folder| folder.join(path))
    }

    /// The way to `path` from the reviewed folder, if it starts there.
    pub(crate) fn in_reviewed<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.reviewed.as_ref()?).ok()
    }

    pub(crate) fn variable(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(self.value(name)?.to_string_lossy())
    }

    /// On Windows a variable's name has no case: `PATH` is usually spelled `Path`.
    fn value(&self, name: &str) -> Option<&OsStr> {
        let mut found = self.variables.get(OsStr::new(name));
        if found.is_none() && self.platform == Platform::Windows {
            let mut all = self.variables.iter();
            found = all.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        }
        found.map(OsString::as_os_str)
    }

    /// False for a home that was named by hand and is not the one in the environment.
    pub(crate) fn is_own_home(&self) -> bool {
        let is_home = |name| self.variable(name).is_some_and(|it| Path::new(&*it) == self.home);
        self.variables_move_folders || is_home("HOME") || is_home("USERPROFILE")
    }

    /// `path` with a leading `~` as the home.
    pub fn expand_home(&self, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.into(), |rest| self.home.join(rest))
    }

    /// Picks this platform's path from those for Linux, macOS and Windows.
    pub(crate) fn system_path(&self, [linux, mac, windows]: [&str; 3]) -> PathBuf {
        let path = match self.platform {
            Platform::Linux => linux,
            Platform::MacOs => mac,
            Platform::Windows => windows,
        };
        match &self.system_root {
            Some(root) => root.join(path.trim_start_matches("C:").trim_start_matches('/')),
            None => path.into(),
        }
    }
}
