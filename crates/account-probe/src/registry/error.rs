use claude_model::{Label, Location, Position, Sentence, SkipCode, Skipped, say};
use safe_fs::Refusal;

/// Why the configuration, or a part of it, was not used. It quotes nothing from the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {}", .0.path, at(.0.position), .0.reason)]
pub struct ConfigError(Skipped);

fn at(position: Option<Position>) -> String {
    position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default()
}

impl ConfigError {
    pub(super) fn invalid(path: Location, reason: Sentence, position: Option<Position>) -> Self {
        Self(Skipped { path, code: SkipCode::Invalid, reason, position })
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
            Refusal::Absent | Refusal::Unreadable(_) => {
                (SkipCode::Unreadable, say!("it cannot be read; check its permissions"))
            }
        };
        Self(Skipped { path, code, reason, position: None })
    }
}

impl From<ConfigError> for Skipped {
    fn from(error: ConfigError) -> Self {
        error.0
    }
}

/// Why the registry was left as it was. A refused word is never repeated: it may be a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The file is broken, or of a newer version.
    #[error("{0}. Nothing was changed")]
    Config(#[from] ConfigError),
    /// The operating system refused the write.
    #[error("{0} cannot be written ({1}). Nothing was changed")]
    Unwritable(Location, std::io::ErrorKind),
    /// The name does not fit the grammar.
    #[error(
        "an account's name is one word of at most 64 letters, digits and . _ - @ +, \
         and begins with a letter or a digit"
    )]
    BadName,
    /// The name is that of the machine's own login.
    #[error("the name {0} is kept for this machine's own login; choose another")]
    ReservedName(Label),
    /// The name is in the registry already.
    #[error("an account named {0} is registered already; remove it first, or choose another name")]
    NameTaken(Label),
    /// The folder is in the registry already, under this name.
    #[error("that folder is registered already, as {0}; a folder is one account")]
    FolderTaken(Label),
    /// The folder's path is relative, or cannot be written in TOML.
    #[error("an account's folder must be an absolute path, in UTF-8")]
    BadFolder,
    /// Something else than a variable's name was given.
    #[error(
        "the token variable must be a variable's name, such as WORK_TOKEN, without a $. \
         What was given may be the token itself, so it was not saved"
    )]
    BadVariable,
    /// No account of that name is in the registry.
    #[error("no account of that name is registered")]
    NotRegistered,
}
