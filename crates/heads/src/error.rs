use claude_model::Sentence;

/// heads could not do what was asked. A bad file is no error: it is listed under `skipped`.
///
/// The message may name a path or an account, and never quotes a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Sentence,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The home, or another folder that was named, is not there.
    NoSuchFolder,
    /// No account has that name.
    NoSuchAccount,
    /// No client has that id.
    NoSuchClient,
    /// A new account's name, folder or token variable is refused, or registered already.
    InvalidAccount,
    /// heads' own configuration is broken, of a newer version, or cannot be written.
    Configuration,
    /// The variable that holds the account's token is not set.
    MissingSecret,
    /// The probe was cancelled.
    Cancelled,
    /// There is no snapshot, or none of that name.
    NoSuchSnapshot,
    /// A snapshot or its key is missing, damaged, of a newer version, or cannot be written.
    Snapshot,
    /// A snapshot's name is refused, or the call does not take a part of the query.
    InvalidArgument,
    /// The folder holds more than a review reads.
    TooLarge,
}

impl ErrorKind {
    /// The stable code in the program's JSON, such as `no_such_folder`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::NoSuchFolder => "no_such_folder",
            Self::NoSuchAccount => "no_such_account",
            Self::NoSuchClient => "no_such_client",
            Self::InvalidAccount => "invalid_account",
            Self::Configuration => "configuration",
            Self::MissingSecret => "missing_secret",
            Self::Cancelled => "cancelled",
            Self::NoSuchSnapshot => "no_such_snapshot",
            Self::Snapshot => "snapshot",
            Self::InvalidArgument => "invalid_argument",
            Self::TooLarge => "too_large",
        }
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: Sentence) -> Self {
        Self { kind, message }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
