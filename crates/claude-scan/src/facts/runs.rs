//! What a server or a hook would run, before it is reduced. The words may be secrets.

use std::path::PathBuf;

use claude_model::{Origin, Registry};

use super::owned::OwnedFiles;

/// Each list may have repeats, except that of the scripts.
#[derive(Clone, Default)]
pub(crate) struct Runs {
    /// The program and the arguments of the first command, with no wrapper taken off.
    pub(crate) first_command: Vec<String>,
    /// The program of each command, as `Program::new` takes it.
    pub(crate) programs: Vec<String>,
    /// The files that the commands name as scripts, whether or not they exist.
    pub(crate) scripts: Vec<Script>,
    /// What was read of those that exist.
    pub(crate) script_files: OwnedFiles,
    /// The words that stand where a launcher takes a package.
    pub(crate) packages: Vec<(Registry, String)>,
    pub(crate) hosts: Vec<Origin>,
    /// The names of the variables that it refers to.
    pub(crate) variables: Vec<String>,
    /// Whether a command line has a syntax error or is over a limit, so that it may run more.
    pub(crate) has_unread_part: bool,
    /// Whether it starts a program whose name the entry does not show.
    pub(crate) has_unknown_program: bool,
}

#[derive(Clone)]
pub(crate) struct Script {
    /// Absolute, as the client would open it. It may have `..` and links in it, and it may lie
    /// anywhere, so whoever reads the file must do so through the entry's project or plugin. The
    /// path of a script that does not exist is only an argument, and must never be shown.
    pub(crate) path: PathBuf,
    /// Whether it is a file. This is false until `report::causes` has asked the disk.
    pub(crate) exists: bool,
}
