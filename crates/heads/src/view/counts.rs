use claude_model::{Inventory, SkipCode, Source, State};

use super::{SCHEMA_VERSION, Tally};
use crate::name_free::counts;

counts! {
    /// How much there is, without a name.
    pub struct Summary {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The number of listed servers from each source.
        pub servers: Tally<Source>,
        /// The number of listed skills from each source.
        pub skills: Tally<Source>,
        /// The number of servers in each state.
        pub states: Tally<State>,
        /// The number of listed plugins.
        pub plugins: usize,
        /// The number of claude.ai connectors, which files cannot describe.
        pub connectors: usize,
        /// The number of files and folders that were left alone.
        pub skipped: usize,
        /// The number of places in which a plain-text secret seems to sit.
        pub secrets: usize,
    }
}

counts! {
    /// Whether every file could be read, without a path.
    pub struct DoctorCounts {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if anything was skipped for another reason than a refused link.
        pub ok: bool,
        /// The number of files that were read.
        pub files_read: usize,
        /// The number of skipped files and folders for each reason.
        pub skipped: Tally<SkipCode>,
    }
}

impl Summary {
    pub(crate) fn new(inventory: &Inventory, secrets: usize) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            servers: Tally::of(inventory.servers.iter().map(|row| row.provenance.source)),
            skills: Tally::of(inventory.skills.iter().map(|row| row.provenance.source)),
            states: Tally::of(inventory.servers.iter().map(|row| row.verdict.state)),
            plugins: inventory.plugins.len(),
            connectors: inventory.connectors,
            skipped: inventory.skipped.len(),
            secrets,
        }
    }
}

impl DoctorCounts {
    pub(crate) fn new(inventory: &Inventory) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            ok: !inventory.skipped.iter().any(|skipped| skipped.code.is_fault()),
            files_read: inventory.files_read,
            skipped: Tally::of(inventory.skipped.iter().map(|skipped| skipped.code)),
        }
    }
}
