//! What is kept of a server's stderr: one fixed cause, and a few names.

use alloc::vec::Vec;

use crate::{DetailCode, KeyName, Sentence, say};

/// Why a server did not start, going by what it wrote on stderr.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// The cause.
    pub cause: Cause,
    /// The variables, option, module or exception that the server's message named.
    pub mentions: Vec<Mention>,
    /// If the message named one of the entry's arguments, that argument's number, counted from 1.
    /// The argument itself is never kept.
    pub argument: Option<usize>,
}

/// A name in a server's message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The name.
    pub name: KeyName,
    /// Whether heads' own environment has a variable of that name.
    pub supply: Supply,
}

/// Whether heads' own environment has a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// It is not set, or empty.
    Unset,
    /// It is set, and the client's CLI was given it.
    InShell,
    /// It is set, but heads did not pass it to the CLI, because it is an account's credential.
    Withheld,
}

/// The causes that heads can tell from stderr. [`DetailCode`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is described at its code")]
pub enum Cause {
    NeedsVariable,
    NeedsArgument,
    NeedsSetting,
    UnknownArgument,
    ValueRejected,
    CredentialRejected,
    ModuleMissing,
    ProgramMissing,
    FileMissing,
    AccessDenied,
    RuntimeTooOld,
    PackageNotFound,
    PackageNotFetched,
    DaemonNotRunning,
    ServiceUnreachable,
    PortInUse,
    ServesHttp,
    Crashed,
    /// The server wrote a message that matches no known cause.
    Unknown,
}

impl Diagnosis {
    /// The names that the server's message mentions.
    pub fn names(&self) -> Vec<&KeyName> {
        self.mentions.iter().map(|mention| &mention.name).collect()
    }

    pub(crate) fn code(&self) -> DetailCode {
        match self.cause {
            Cause::NeedsVariable => DetailCode::NeedsVariable,
            Cause::NeedsArgument => DetailCode::NeedsArgument,
            Cause::NeedsSetting => DetailCode::NeedsSetting,
            Cause::UnknownArgument => DetailCode::UnknownArgument,
            Cause::ValueRejected => DetailCode::ValueRejected,
            Cause::CredentialRejected => DetailCode::CredentialRejected,
            Cause::ModuleMissing => DetailCode::ModuleMissing,
            Cause::ProgramMissing => DetailCode::InnerProgramMissing,
            Cause::FileMissing => DetailCode::FileMissing,
            Cause::AccessDenied => DetailCode::AccessDenied,
            Cause::RuntimeTooOld => DetailCode::RuntimeTooOld,
            Cause::PackageNotFound => DetailCode::PackageNotFound,
            Cause::PackageNotFetched => DetailCode::PackageNotFetched,
            Cause::DaemonNotRunning => DetailCode::DaemonNotRunning,
            Cause::ServiceUnreachable => DetailCode::ServiceUnreachable,
            Cause::PortInUse => DetailCode::PortInUse,
            Cause::ServesHttp => DetailCode::ServesHttp,
            Cause::Crashed => DetailCode::ServerCrashed,
            Cause::Unknown => DetailCode::ConnectionClosed,
        }
    }

    pub(crate) fn sentence(&self) -> Sentence {
        let names = self.names();
        let with_subject = |words: &'static str| match self.argument {
            Some(number) => say!("{} (argument {})", words, number),
            None if names.is_empty() => say!("{}", words),
            None => say!("{}: {}", words, names),
        };
        match self.cause {
            Cause::NeedsVariable => match names.len() {
                0 => say!("it needs a variable, whose name is withheld"),
                1 => say!("it needs the variable {}", names),
                _ => say!("it needs the variables {}", names),
            },
            Cause::NeedsArgument => with_subject("it needs an argument that it was not given"),
            Cause::NeedsSetting => say!("it lacks a key or a setting, and names no variable"),
            Cause::UnknownArgument => match self.argument {
                Some(number) => say!("it does not know the option in argument {}", number),
                None => with_subject("it does not know an option or argument"),
            },
            Cause::ValueRejected => with_subject("it rejects a value as invalid"),
            Cause::CredentialRejected => say!("the service behind it rejects its key or password"),
            Cause::ModuleMissing => with_subject("a module that it imports is missing"),
            Cause::ProgramMissing => with_subject("its command cannot find the program to run"),
            Cause::FileMissing => say!("a file or folder that it needs does not exist"),
            Cause::AccessDenied => say!("it was denied permission to a file or socket"),
            Cause::RuntimeTooOld => say!("its runtime, such as Node.js or Python, is too old"),
            Cause::PackageNotFound => say!("the registry has no such package, image or version"),
            Cause::PackageNotFetched => say!("its package could not be fetched from the registry"),
            Cause::DaemonNotRunning => say!("the Docker daemon is not running"),
            Cause::ServiceUnreachable => say!("it cannot connect to a service that it needs"),
            Cause::PortInUse => say!("a port that it opens is already in use"),
            Cause::ServesHttp => say!("it listens for HTTP, and does not answer on stdio"),
            Cause::Crashed => with_subject("it crashed in its own code"),
            Cause::Unknown => say!("server exited with a message that heads does not know"),
        }
    }
}
