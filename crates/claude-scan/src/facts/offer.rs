//! A plugin that a reviewed folder offers, by its manifest or in its catalogue.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Client, Location};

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
