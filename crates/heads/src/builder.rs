use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use claude_model::say;
use claude_scan::Machine;

use crate::{Error, ErrorKind, Heads};

/// Stands in for a home that is not there. By convention, nothing is ever at this path.
const NO_HOME: &str = "/nonexistent";

/// Says which computer [`Heads`] looks at. The default is this process's home and environment.
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    home: Option<PathBuf>,
    is_home_optional: bool,
    system_root: Option<PathBuf>,
    allow_links_into: Vec<PathBuf>,
    variables: Option<BTreeMap<OsString, OsString>>,
}

impl Builder {
    /// Uses this home, and ignores every variable that moves a folder, such as `CLAUDE_CONFIG_DIR`.
    pub fn home(self, home: impl Into<PathBuf>) -> Self {
        Self { home: Some(home.into()), ..self }
    }

    /// Goes on without a home if the environment names none that exists. That is enough for
    /// [`Heads::secrets_staged`] and [`Heads::secrets_in_files`].
    pub fn home_is_optional(self) -> Self {
        Self { is_home_optional: true, ..self }
    }

    /// Reads `root/etc/…` in place of `/etc/…`.
    pub fn system_root(self, root: impl Into<PathBuf>) -> Self {
        Self { system_root: Some(root.into()), ..self }
    }

    /// Also follows links that end in this folder. May be called more than once.
    pub fn allow_links_into(mut self, folder: impl Into<PathBuf>) -> Self {
        self.allow_links_into.push(folder.into());
        self
    }

    /// Uses these variables in place of the process's environment, the one for the home included.
    pub fn environment<K, V>(self, variables: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<OsString>,
        V: Into<OsString>,
    {
        let variables = variables.into_iter().map(|(name, value)| (name.into(), value.into()));
        Self { variables: Some(variables.collect()), ..self }
    }

    /// Fails if the home, or a folder that links may lead into, does not exist.
    pub fn build(self) -> Result<Heads, Error> {
        let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let variables = self.variables.unwrap_or_else(|| std::env::vars_os().collect());
        // The system's table of users is not asked: that may open a socket.
        let found = variables.iter().find(|(name, _)| {
            *name == variable || (cfg!(windows) && name.eq_ignore_ascii_case(variable))
        });
        let found = found.map(|(_, home)| PathBuf::from(home));
        let home = match self.home.clone().or(found).filter(|home| !home.as_os_str().is_empty()) {
            // With no home yet, the message shows its path in full and not as `~`.
            Some(home) => existing(&Machine::new(PathBuf::new()), &home),
            None => Err(Error::new(
                ErrorKind::NoSuchFolder,
                say!("there is no home folder: set {}, or name one with --home", variable),
            )),
        };
        let mut machine = Machine::new(match home {
            Err(_) if self.is_home_optional && self.home.is_none() => absolute(NO_HOME.as_ref()),
            home => home?,
        });
        let allowed = self.allow_links_into.iter().map(|folder| existing(&machine, folder));
        machine.allow_links_into = allowed.collect::<Result<_, _>>()?;
        machine.system_root = self.system_root.as_deref().map(absolute);
        machine.variables = variables;
        machine.variables_move_folders = self.home.is_none();
        Ok(Heads::new(machine))
    }
}

/// The environment may hold secrets, and is left out.
impl fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Builder").finish_non_exhaustive()
    }
}

/// `folder` as an absolute path, if it is there.
pub(crate) fn existing(machine: &Machine, folder: &Path) -> Result<PathBuf, Error> {
    let folder = absolute(&machine.expand_home(folder));
    match claude_scan::existing_folder(&folder) {
        Some(_) => Ok(folder),
        None => {
            let message = say!("{} is not a folder that can be opened", machine.locate(&folder));
            Err(Error::new(ErrorKind::NoSuchFolder, message))
        }
    }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).map_or_else(|_| path.into(), |path| path.components().collect())
}
