//! The files that belong to an item without defining it: those in a skill's or a plugin's folder,
//! and the scripts that a server or a hook names.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::Node;

/// It is empty unless the scan is for a snapshot, a diff or a search for secrets.
pub(crate) type OwnedFiles = Arc<[OwnedFile]>;

#[derive(Clone)]
pub(crate) struct OwnedFile {
    /// Its path from the item's folder, with `/` between the names.
    pub(crate) name: String,
    /// Where it really is. It is empty unless the file was read.
    pub(crate) real: PathBuf,
    pub(crate) content: Content,
    pub(crate) is_executable: bool,
    /// Where it points, if it is a link. A path inside the item's folder starts from that folder.
    pub(crate) link: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// The file's SHA-256. It is not keyed yet, so it must never leave the crate.
    Hash([u8; 32]),
    /// A plugin's manifest or its like, with the servers and hooks that were found in it.
    Json { root: Node, entries: Vec<Node> },
    /// The SHA-256 of a manifest that is not valid JSON, whose keys are therefore unknown.
    Invalid([u8; 32]),
    /// Only its name is known, and that is by design: it is a credential store, a pipe or a link to
    /// nothing, or it was read only to be searched.
    NotKept,
    /// It is a link to a folder, whose files are listed themselves.
    Folder,
    /// It could not be read.
    Unread,
    /// It is a folder or a manifest of which an unknown part is missing.
    Incomplete,
}

impl OwnedFile {
    /// A file that was not read.
    pub(crate) fn new(name: String, content: Content) -> Self {
        Self { name, real: PathBuf::new(), content, is_executable: false, link: None }
    }
}
