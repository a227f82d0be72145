//! What a server needs on this computer in order to start, and whether it is there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Sought {
    /// An absolute path.
    Path(PathBuf),
    /// An absolute path, to which Node.js or its like may add an ending.
    Module(PathBuf),
    /// A program's name, to look for in this `PATH`, or else in the machine's.
    Program(String, Option<String>),
}

#[derive(Clone)]
pub(crate) enum Found {
    Nothing,
    Folder,
    /// A file that nobody may run.
    File,
    /// A file that can be run. If it was sought by name, these folders of `PATH` have it.
    Program(Arc<[PathBuf]>),
    Unknown,
}

impl Sought {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::Path(path) | Self::Module(path) = self { Some(path) } else { None }
    }
}
