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
