use crate::word::words;
use crate::{KeyName, Label, Location, Provenance, Sentence};

words! {
    /// The part of an entry, or of a file, in which a secret sits.
    Place {
        /// A variable.
        Env = "env",
        /// A header.
        Header = "header",
        /// An argument.
        Argument = "argument",
        /// The URL.
        Url = "url",
        /// The command line.
        Command = "command",
        /// An OAuth field.
        Oauth = "oauth",
        /// Any other field.
        Other = "other",
        /// A comment.
        Comment = "comment",
        /// Running text, such as a skill's.
        Text = "text",
        /// The whole file, which is a client's credential store and is in git's index.
        CredentialStore = "credential_store",
        /// The whole file, which is a client's record of its sessions and is in git's index.
        History = "history",
    }
}

/// Where in an entry a plain-text secret seems to sit. It says nothing of the secret itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FindingPlace {
    /// The part of the entry.
    pub part: Place,
    /// The variable, header or field; an argument's number, from 1; or the part of the URL.
    pub name: Option<Sentence>,
}

impl FindingPlace {
    /// A place under a key, which is `None` where the key itself had to be withheld.
    pub fn named(part: Place, name: Option<KeyName>) -> Self {
        Self { part, name: name.map(|name| crate::say!("{}", name)) }
    }
}

/// A plain-text secret on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The file that holds it.
    pub file: Location,
    /// Its line, from 1.
    pub line: usize,
    /// The client and account whose entry or file it is.
    pub provenance: Provenance,
    /// The entry's name; empty outside a server's entry.
    pub server: Label,
    /// Where in the entry.
    pub place: FindingPlace,
    /// Whether git tracks the file; `None` where the index could not be read.
    pub git_tracked: Option<bool>,
    /// Whether the last commit has a secret in this place; `None` where that could not be read.
    pub committed: Option<bool>,
    /// Whether the file's mode lets other users read it.
    pub readable_by_others: bool,
    /// How to remove the secret from the file, in the client's own syntax.
    pub fix: Sentence,
    /// The line to add to a list of accepted findings, such as `.heads-accepted`, to accept this
    /// finding.
    pub accept_line: Sentence,
}
