use std::io;

/// Why a file or folder was not opened. It names no path and quotes no content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The file or folder does not exist, which is not an error.
    #[error("it does not exist")]
    Absent,
    /// The path ends outside every folder that the root allows.
    #[error("it leads out of its folder")]
    LeavesRoot,
    /// The path resolves to a credential store, or to a file with the wrong extension.
    #[error("it leads to a kind of file that is never opened")]
    Forbidden,
    /// A link points at nothing, or at itself.
    #[error("it is a link to nothing")]
    BrokenLink,
    /// It is a folder, pipe, socket or device instead of a file.
    #[error("it is not a regular file")]
    NotRegular,
    /// The file is over its [`Limit`](crate::Limit).
    #[error("it is too large")]
    TooLarge,
    /// The folder holds more than [`Limit::ENTRIES`](crate::Limit::ENTRIES).
    #[error("it holds too many entries")]
    TooMany,
    /// The process or the system has as many files open as it may.
    #[error("too many files are open")]
    OutOfHandles,
    /// macOS keeps this program out of the folder until the user allows it.
    #[error("macOS's privacy settings do not allow it")]
    Protected,
    /// The operating system refused.
    #[error("it cannot be read ({0})")]
    Unreadable(io::ErrorKind),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        // `ENFILE` and `EMFILE`, or `ERROR_TOO_MANY_OPEN_FILES`. None has an `ErrorKind`.
        let out_of_handles: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
        if error.raw_os_error().is_some_and(|code| out_of_handles.contains(&code)) {
            return Self::OutOfHandles;
        }
        // `EPERM`. A file's mode gives `EACCES`.
        if cfg!(target_os = "macos") && error.raw_os_error() == Some(1) {
            return Self::Protected;
        }
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Absent,
            // cap-std reports an escape as a denial that the operating system did not make.
            io::ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Self::LeavesRoot,
            kind => Self::Unreadable(kind),
        }
    }
}
