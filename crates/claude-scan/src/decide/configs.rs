//! Configuration files that hold servers, and their order of strength.

use claude_model::Client;

use super::layers::{Layer, Layers};
use super::row::{Check, Row};
use super::server::{Dialect, Server};
use super::verdicts;
use crate::facts::Entry;

/// Some files and their servers, weakest first.
#[derive(Default)]
pub(crate) struct Configs {
    pub(crate) layers: Vec<Layer>,
    pub(crate) servers: Vec<Entry>,
    pub(crate) misplaced: Vec<Misplaced>,
}

/// A server that the client passes over, and the key under which it should stand.
pub(crate) struct Misplaced {
    pub(crate) entry: Entry,
    pub(crate) key: &'static [&'static str],
}

/// An account's files, weakest first. A project's files come between the two.
pub(crate) struct AccountLayers {
    pub(crate) below: Vec<Layer>,
    pub(crate) above: Vec<Layer>,
}

impl Misplaced {
    pub(crate) fn row(&self, dialect: &'static Dialect) -> Row<Server> {
        let Self { entry, key } = self;
        let client = entry.provenance.source.client;
        Row::misplaced(entry, dialect, verdicts::wrong_key(client, key, entry))
    }
}

impl AccountLayers {
    pub(crate) fn around<'a>(&'a self, project: &'a [Layer]) -> Layers<'a> {
        Layers::new(self.below.iter().chain(project).chain(&self.above))
    }

    /// The account's entries and the project's, weakest first.
    pub(crate) fn order<'a>(&self, account: &'a [Entry], project: &'a [Entry]) -> Vec<&'a Entry> {
        let is_above =
            |entry: &&Entry| self.above.iter().any(|it| it.location == entry.file.location);
        let (above, mut entries): (Vec<_>, Vec<_>) = account.iter().partition(is_above);
        entries.extend(project);
        entries.extend(above);
        entries
    }
}

impl Layers<'_> {
    /// For a client that does not start while any of these files is broken.
    pub(crate) fn check_start(&self, client: Client) -> Check {
        match self.iter().find_map(|layer| layer.loaded.fault()) {
            Some(fault) => Err(verdicts::cannot_start(client, fault)),
            None => Ok(self.were_read()?),
        }
    }
}
