use std::collections::BTreeSet;

use claude_model::{Client, Inventory, SkipCode};

use super::DoctorCounts;
use crate::Owner;

named! {
    /// Whether every file could be read.
    pub struct Doctor {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if anything was skipped for another reason than a refused link.
        pub ok: bool,
        /// The number of files that were read.
        pub files_read: usize,
        /// What was left alone.
        pub skipped: Vec<Skipped>,
    }

    /// A file or folder that was left alone.
    pub struct Skipped {
        /// Where the client looks for it.
        pub path: String,
        /// Why, as a sentence that may be reworded.
        pub reason: String,
        /// Why, as a stable code.
        #[schemars(with = "String")]
        pub code: SkipCode,
        /// The line at which a parser gave up, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub line: Option<usize>,
        /// The column at which a parser gave up, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub column: Option<usize>,
        /// The clients that would read it. No client reads heads' own configuration, the files of
        /// a plugin that is off, or a file that was only to be searched for secrets.
        #[schemars(with = "Vec<String>")]
        pub clients: Vec<Client>,
        /// For a link that was not followed, how to have it followed.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fix: Option<String>,
    }
}

impl Doctor {
    pub(crate) fn new(_: &Owner, inventory: Inventory) -> Self {
        let DoctorCounts { schema_version, ok, files_read, .. } = DoctorCounts::new(&inventory);
        Self { schema_version, ok, files_read, skipped: Skipped::all(&inventory.skipped) }
    }
}

impl Skipped {
    pub(crate) fn all(skipped: &[claude_model::Skipped]) -> Vec<Self> {
        let view = |it: &claude_model::Skipped| Self {
            path: it.path.as_str().into(),
            reason: it.reason.as_str().into(),
            code: it.code,
            line: it.position.map(|position| position.line),
            column: it.position.map(|position| position.column),
            clients: Vec::from_iter(BTreeSet::from_iter(it.readers.iter().map(|it| it.client))),
            fix: it.fix.as_ref().map(ToString::to_string),
        };
        skipped.iter().map(view).collect()
    }
}
