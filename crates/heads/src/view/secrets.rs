use claude_model::{Client, Inventory, Place};

use super::rows::{account_of, origin_of};
use super::{SCHEMA_VERSION, Skipped};
use crate::Owner;

named! {
    /// Where plain-text secrets seem to sit. Never a value, a part of one, its length or a hash.
    pub struct Secrets {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The number of files that were read.
        pub files_read: usize,
        /// Worst first: tracked by git, then readable by other users, then the rest.
        pub findings: Vec<Finding>,
        /// What could not be searched.
        pub skipped: Vec<Skipped>,
        /// The findings that a list of accepted ones names. They are not among the others.
        pub accepted: Vec<Finding>,
        /// What was searched and what was not, as a sentence.
        pub covered: String,
    }

    /// One secret, for one client and account.
    pub struct Finding {
        /// The file that holds it.
        pub file: String,
        /// Its line, from 1.
        pub line: usize,
        /// The client whose file it is.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The server's name; empty for a secret outside a server's entry.
        pub server: String,
        /// The server's project or plugin.
        pub origin: Option<String>,
        /// The part of the entry.
        #[schemars(with = "String")]
        pub place: Place,
        /// The variable, header or field; an argument's number, from 1; or the part of the URL.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Whether git tracks the file; null if its repository's index could not be read.
        pub git_tracked: Option<bool>,
        /// Whether the last commit has a secret in this place; null if that could not be read.
        pub committed: Option<bool>,
        /// Whether the file's mode lets its group or anyone read it.
        pub readable_by_others: bool,
        /// How to take it out, in the client's own syntax.
        pub fix: String,
        /// The line that accepts it, in `.heads-accepted`.
        pub accept_line: String,
    }

    /// Where in a server's entry a plain-text secret seems to sit.
    pub struct Spot {
        /// The part of the entry.
        #[schemars(with = "String")]
        pub place: Place,
        /// The variable, header or field; an argument's number, from 1; or the part of the URL.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
    }
}

impl Secrets {
    pub(crate) fn new(_: &Owner, inventory: &Inventory, covered: &str) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            files_read: inventory.files_read,
            findings: inventory.findings.iter().map(Finding::new).collect(),
            skipped: Skipped::all(&inventory.skipped),
            accepted: inventory.accepted.iter().map(Finding::new).collect(),
            covered: covered.into(),
        }
    }
}

impl Finding {
    pub(crate) fn new(finding: &claude_model::Finding) -> Self {
        let Spot { place, name } = Spot::new(&finding.place);
        Self {
            file: finding.file.as_str().into(),
            client: finding.provenance.source.client,
            account: account_of(&finding.provenance),
            server: finding.server.as_str().into(),
            origin: origin_of(&finding.provenance),
            place,
            name,
            line: finding.line,
            git_tracked: finding.git_tracked,
            committed: finding.committed,
            accept_line: finding.accept_line.as_str().into(),
            readable_by_others: finding.readable_by_others,
            fix: finding.fix.as_str().into(),
        }
    }

    /// Where in the server's entry it sits.
    pub fn spot(&self) -> Spot {
        Spot { place: self.place, name: self.name.clone() }
    }
}

impl Spot {
    pub(crate) fn new(place: &claude_model::FindingPlace) -> Self {
        Self { place: place.part, name: place.name.as_ref().map(|name| name.as_str().into()) }
    }
}

/// For people: `variable API_KEY`, `argument 3`, `URL query`.
impl std::fmt::Display for Spot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self.place {
            Place::Env => "variable",
            Place::Url => "URL",
            Place::Command => "command line",
            Place::Oauth => "OAuth field",
            Place::Other => "field",
            Place::CredentialStore => "credential store",
            Place::History => "chat history",
            place => place.as_str(),
        })?;
        self.name.iter().try_for_each(|name| write!(formatter, " {name}"))
    }
}
