use std::collections::BTreeSet;

use claude_model::{Details, Inventory, ItemKind, SkipCode, Source, State};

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
        /// The number of skills, where a file counts once, however many clients and accounts see it.
        pub distinct_skills: usize,
        /// The same for each source. A file that several sources have counts in each of them.
        pub distinct_skills_by_source: Tally<Source>,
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
    pub(crate) fn new(inventory: &Inventory) -> Self {
        let sources =
            |kind| Tally::of(inventory.of_kind(kind).map(|item| item.key.provenance.source));
        let mut skills = BTreeSet::new();
        for item in &inventory.items {
            if let Details::Skill(skill) = &item.details {
                skills.insert((skill.file_number, item.key.provenance.source));
            }
        }
        Self {
            distinct_skills: skills.iter().map(|(file, _)| file).collect::<BTreeSet<_>>().len(),
            distinct_skills_by_source: Tally::of(skills.iter().map(|(_, source)| *source)),
            schema_version: SCHEMA_VERSION,
            servers: sources(ItemKind::Server),
            skills: sources(ItemKind::Skill),
            states: Tally::of(inventory.of_kind(ItemKind::Server).map(|item| item.verdict.state)),
            plugins: inventory.of_kind(ItemKind::Plugin).count(),
            connectors: inventory.connectors,
            skipped: inventory.skipped.len(),
            secrets: crate::problems::distinct_findings(&inventory.findings).len(),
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
