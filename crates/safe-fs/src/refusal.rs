use std::io;

/// Why a file or folder was not opened. It names no path and quotes no content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Nothing is there. This is ordinary.
    #[error("it does not exist")]
    Absent,
    /// The path ends outside every folder that the root allows.
    #[error("it leads out of its folder")]
    LeavesRoot,
    /// The path ends at a store of credentials, or at another kind of file than was asked for.
    #[error("it leads to a kind of file that is never opened")]
    Forbidden,
    /// A link points at nothing, or at itself.
    #[error("it is a link to nothing")]
    BrokenLink,
    /// A folder, pipe, socket or device stands where a file should be.
    #[error("it is not a regular file")]
    NotRegular,
    /// The file is over its [`Limit`](crate::Limit).
    #[error("it is too large")]
    TooLarge,
    /// The folder holds more than [`Limit::ENTRIES`](crate::Limit::ENTRIES).
    #[error("it holds too many entries")]
    TooMany,
    /// The operating system refused.
    #[error("it cannot be read ({0})")]
    Unreadable(io::ErrorKind),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Absent,
            // cap-std reports an escape as a denial that the operating system did not make.
            io::ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Self::LeavesRoot,
            kind => Self::Unreadable(kind),
        }
    }
}
