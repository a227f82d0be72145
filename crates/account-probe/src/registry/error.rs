use std::io;

use claude_model::{Label, Location, Position, Sentence, SkipCode, Skipped, say};
use safe_fs::Refusal;

/// Why the configuration, or a part of it, was not used. It quotes nothing from the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub struct ConfigError(Box<Skipped>);

impl ConfigError {
    /// The file, the place and the reason.
    pub fn sentence(&self) -> Sentence {
        let Skipped { path, reason, position, .. } = &*self.0;
        match position {
            Some(at) => say!("{}, line {}, column {}: {}", path, at.line, at.column, reason),
            None => say!("{}: {}", path, reason),
        }
    }

    pub(super) fn invalid(path: Location, reason: Sentence, position: Option<Position>) -> Self {
        Self(Skipped { position, ..Skipped::new(path, SkipCode::Invalid, reason) }.into())
    }

    pub(super) fn refused(path: Location, refusal: Refusal) -> Self {
        let (code, reason) = match refusal {
            Refusal::LeavesRoot => (
                SkipCode::LinkLeaves,
                say!("it is a link out of the home; allow it with --allow-links-into DIR"),
            ),
            Refusal::Forbidden => {
                (SkipCode::LinkLeaves, say!("it is a link to a store of credentials"))
            }
            Refusal::BrokenLink => (SkipCode::BrokenLink, say!("it is a link to nothing")),
            Refusal::NotRegular => (SkipCode::NotRegular, say!("it is not a regular file")),
            Refusal::TooLarge | Refusal::TooMany => {
                (SkipCode::TooLarge, say!("it is larger than 16 MiB"))
            }
            Refusal::OutOfHandles => {
                (SkipCode::Unreadable, say!("it cannot be opened: too many files are open"))
            }
            Refusal::Absent | Refusal::Protected | Refusal::Unreadable(_) => {
                (SkipCode::Unreadable, say!("it cannot be read; check its permissions"))
            }
        };
        Self(Skipped::new(path, code, reason).into())
    }
}

impl From<ConfigError> for Skipped {
    fn from(error: ConfigError) -> Self {
        *error.0
    }
}

/// Why the registry was left as it was. A refused word is never repeated: it may be a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
#[non_exhaustive]
pub enum EditError {
    /// The file is broken, or of a newer version.
    Config(#[from] ConfigError),
    /// The operating system refused the write.
    Unwritable(Location, io::ErrorKind),
    /// The name does not fit the grammar.
    BadName,
    /// The name is that of the machine's own login.
    ReservedName(Label),
    /// The name is in the registry already.
    NameTaken(Label),
    /// The folder is in the registry already, under this name.
    FolderTaken(Label),
    /// The folder's path is relative, or cannot be written in TOML.
    BadFolder,
    /// Something else than a variable's name was given.
    BadVariable,
    /// No account of that name is in the registry.
    NotRegistered,
}

impl EditError {
    /// What is wrong, and what to do.
    pub fn sentence(&self) -> Sentence {
        match self {
            Self::Config(error) => say!("{}. Nothing was changed", error.sentence()),
            Self::Unwritable(path, kind) => {
                let cause = match kind {
                    io::ErrorKind::PermissionDenied => "permission denied",
                    io::ErrorKind::ReadOnlyFilesystem => "read-only file system",
                    io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "no space left",
                    io::ErrorKind::NotADirectory | io::ErrorKind::AlreadyExists => {
                        "something else stands where its folder should be"
                    }
                    _ => "the operating system refused",
                };
                say!("{} cannot be written ({}). Nothing was changed", path, cause)
            }
            Self::BadName => say!(
                "an account's name is one word of at most 64 letters, digits and . _ - @ +, \
                 and begins with a letter or a digit"
            ),
            Self::ReservedName(name) => {
                say!("the name {} is kept for this machine's own login; choose another", name)
            }
            Self::NameTaken(name) => {
                say!("{} is registered already; remove it first, or choose another name", name)
            }
            Self::FolderTaken(name) => {
                say!("that folder is registered already, as {}; a folder is one account", name)
            }
            Self::BadFolder => say!("an account's folder must be an absolute path, in UTF-8"),
            Self::BadVariable => say!(
                "the token variable must be a variable's name, such as WORK_TOKEN, without a $. \
                 What was given may be the token itself, so it was not saved"
            ),
            Self::NotRegistered => say!("no account of that name is registered"),
        }
    }
}
