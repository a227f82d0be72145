//! The facts from which the items of the kinds `setting` and `file` are built.

use std::sync::Arc;

use claude_model::{Location, Provenance};

use super::document::Document;
use super::owned::OwnedFiles;
use super::runs::Runs;

/// A file that a client reads its settings from.
#[derive(Clone)]
pub(crate) struct SettingsFile {
    pub(crate) location: Location,
    /// `None` if heads could not read the file, or if the client refuses it.
    pub(crate) document: Option<Document>,
    pub(crate) provenance: Arc<Provenance>,
    /// For a file that is mostly history and counters, the only keys that are settings.
    pub(crate) known_keys: Option<&'static [&'static str]>,
}

impl SettingsFile {
    /// One in which every key is a setting.
    pub(crate) fn new(
        location: &Location,
        document: Option<Document>,
        provenance: &Arc<Provenance>,
    ) -> Self {
        Self {
            location: location.clone(),
            document,
            provenance: provenance.clone(),
            known_keys: None,
        }
    }
}

/// A file whose text a client gives the model at every start.
pub(crate) struct Instructions {
    pub(crate) location: Location,
    pub(crate) characters: usize,
}

/// A file that belongs to no item of a known kind.
pub(crate) struct OtherFile {
    /// Its path from the project's or the account's folder, with `/`.
    pub(crate) name: String,
    pub(crate) location: Location,
    pub(crate) provenance: Arc<Provenance>,
    /// The name that it, or the folder that it is in, was probably meant to have.
    pub(crate) meant: Option<&'static str>,
    /// Whether it is listed only because an instruction file imports it.
    pub(crate) is_imported: bool,
    /// The file itself, if the scan opens files.
    pub(crate) read: OwnedFiles,
    /// Its contents, if it is JSON with commands in it and the scan opens scripts.
    pub(crate) commands: Option<Document>,
    /// What those would run.
    pub(crate) runs: Option<Box<Runs>>,
}

impl OtherFile {
    /// A file that was not opened.
    pub(crate) fn new(name: String, location: Location, provenance: Arc<Provenance>) -> Self {
        Self {
            name,
            location,
            provenance,
            meant: None,
            is_imported: false,
            read: OwnedFiles::default(),
            commands: None,
            runs: None,
        }
    }
}
