//! heads' own configuration: the registry of accounts, and two settings.

mod edit;
mod error;
mod parse;

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use claude_model::{KeyName, Label, Location, Runner};
use safe_fs::{Limit, Refusal, Root};

pub use error::{ConfigError, EditError};

/// The only version of the format so far.
const VERSION: i64 = 1;

/// What the configuration says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// The registered accounts, in the file's order. No two have the same folder.
    pub accounts: Vec<Registered>,
    /// Further folders in which a link may end.
    pub allow_links_into: Vec<PathBuf>,
    /// How long one account's probe may take.
    pub probe_timeout: Option<Duration>,
    /// The entries and settings that were left out, each with its reason. The rest still counts.
    pub faults: Vec<ConfigError>,
}

/// An account in the registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registered {
    /// Its name.
    pub name: Label,
    /// The CLI that uses it.
    pub runner: Runner,
    /// Its folder: absolute, with `~` expanded and links kept.
    pub dir: PathBuf,
    /// For a token account, the variable that holds the token.
    pub token_variable: Option<KeyName>,
}

/// The place of the configuration, whether or not a file is there.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    path: PathBuf,
    home: PathBuf,
    allowed: Vec<PathBuf>,
}

impl ConfigFile {
    /// The file at `path`. It may be a link that ends in its own folder or in `home`.
    pub fn new(path: &Path, home: &Path) -> Self {
        Self { path: path.into(), home: home.into(), allowed: Vec::new() }
    }

    /// Lets the file be a link into these folders too.
    #[must_use]
    pub fn allow_links_into(self, folders: &[PathBuf]) -> Self {
        Self { allowed: folders.into(), ..self }
    }

    /// Reads it. No file is the default configuration.
    pub fn load(&self) -> Result<Config, ConfigError> {
        let read = self.folder_and_name().and_then(|(folder, name)| {
            open_root(folder)?.widen(&self.allowed_roots()).read(name, Limit::CONFIG)
        });
        match read {
            Ok(contents) => self.parse(contents.bytes()).map(|(config, _)| config),
            Err(Refusal::Absent) => Ok(Config::default()),
            Err(refusal) => Err(ConfigError::refused(self.location(), refusal)),
        }
    }

    /// Where it is, as heads shows paths.
    pub fn location(&self) -> Location {
        Location::new(&self.path.to_string_lossy(), &[self.home.to_string_lossy()])
    }

    fn folder_and_name(&self) -> Result<(&Path, &str), Refusal> {
        let name = self.path.file_name().and_then(|name| name.to_str());
        self.path.parent().zip(name).ok_or(Refusal::NotRegular)
    }

    fn allowed_roots(&self) -> Vec<Root> {
        let folders = self.allowed.iter().chain([&self.home]);
        folders.filter_map(|folder| open_root(folder).ok()).collect()
    }

    /// `None` for a relative path, which would mean another folder wherever heads is started.
    fn expand(&self, path: &Path) -> Option<PathBuf> {
        let path = path.strip_prefix("~").map_or_else(|_| path.into(), |it| self.home.join(it));
        let parts = path.components().filter(|part| *part != Component::CurDir);
        path.is_absolute().then(|| parts.collect())
    }
}

#[expect(clippy::disallowed_methods, reason = "only for folders that the user has named")]
fn open_root(folder: &Path) -> Result<Root, Refusal> {
    Root::open_ambient(folder)
}

/// The folder's real path, so that two spellings of one folder compare equal.
fn identity(folder: &Path) -> PathBuf {
    open_root(folder).map_or_else(|_| folder.into(), |root| root.real_path().into())
}

/// A name stands in ids before a `/`, and in commands to paste, so it is one plain word.
fn account_name(name: &str) -> Option<Label> {
    const LONGEST: usize = 64;
    let fits = name.chars().count() <= LONGEST
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "._-@+".contains(it));
    let label = Label::new(name);
    if fits && label.as_str() == name { Some(label) } else { None }
}

/// Stricter than [`KeyName`]: the likeliest mistake is `--token-env $TOKEN`, and the word is then
/// written to a file. Names of variables are upper-case by custom, and tokens rarely are.
fn token_variable(name: &str) -> Option<KeyName> {
    let fits = name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_');
    let plain_words = name.split('_').all(|word| {
        word.len() < 12
            && word.trim_end_matches(|it: char| it.is_ascii_digit()).chars().all(char::is_lowercase)
    });
    if fits || plain_words { KeyName::variable(name) } else { None }
}
