//! A plugin that a reviewed folder offers, by its manifest or in its catalogue.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Client, Location, Sentence};

use super::document::{Document, Unread};

pub(crate) struct Offer {
    pub(crate) client: Client,
    pub(crate) name: Arc<str>,
    /// `name@marketplace`, as the client would call it.
    pub(crate) id: Arc<str>,
    /// Its entry in the catalogue, if it is in one.
    pub(crate) entry: Option<Document>,
    /// The folder of that catalogue's marketplace.
    pub(crate) marketplace: Option<PathBuf>,
    /// Its entry's file, or else its manifest or folder.
    pub(crate) location: Location,
    pub(crate) supply: Supply,
    /// What is wrong with its entry in the catalogue.
    pub(crate) flaw: Option<Flaw>,
    /// Whether only a folder such as `skills` suggests a plugin. The rest of the folder may then be
    /// any kind of project.
    pub(crate) is_guess: bool,
}

pub(crate) enum Flaw {
    Invalid(Sentence),
    /// heads does not know the type of its `source`, though a newer client may.
    UnknownSource,
}

/// Where a plugin's files are.
pub(crate) enum Supply {
    /// The real path.
    Folder(PathBuf),
    /// The client fetches them from a repository or a registry.
    Elsewhere,
    /// The entry names no folder, or one that is not there.
    Missing,
    Unread(Unread),
}
