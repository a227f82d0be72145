use alloc::vec::Vec;
use core::fmt;

use crate::word::words;
use crate::{Description, KeyName, Location, Sentence};

/// One part of an item that can change, such as `argument 2` or `body`. Its value is not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// What the part is called. No two fields of an item have the same name.
    pub name: Sentence,
    /// A keyed hash of the value, for detecting changes. `None` if the value was not read.
    pub digest: Option<Digest>,
    /// The digests that this field's values would have if their names were not withheld. A snapshot
    /// from an earlier release, which withheld fewer names, holds these digests, so they are needed
    /// to compare with it. They are never stored.
    pub unwithheld_digests: Vec<Digest>,
    /// What a listing shows of the value.
    pub shown: Option<Description>,
    /// Whether `shown` is the whole value, as it is for a program that is named without a folder.
    pub is_shown_whole: bool,
    /// Whether this field is a file that belongs more directly to another item. For example, a
    /// script in a plugin's folder belongs to the hook that runs it. An edit of the file is
    /// reported for that other item only.
    pub is_of_another_item: bool,
    /// What else is known of a server's value, when two accounts or clients are compared.
    pub form: Option<ValueForm>,
}

/// What is known about one value of a server's entry, apart from its text. `heads diff` uses this
/// to print a command that copies the server without revealing the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueForm {
    /// The value is just a reference to this variable.
    Variable(KeyName),
    /// The value is `Bearer` followed by a reference to this variable or, for `None`, by a literal
    /// token.
    Bearer(Option<KeyName>),
    /// The value is text that contains references to these variables.
    Mentions(Vec<KeyName>),
    /// The value refers to this variable, which is set in the client's own settings.
    FromSettings(KeyName),
    /// The value is the absolute path of a script that the listing already shows.
    Script(Location),
    /// The value is `-y` or `--yes`, which lets a launcher install its package without asking.
    Yes,
}

/// The first 128 bits of an HMAC-SHA-256. A digest may be stored in a snapshot but must never be
/// printed, so it has no `Display`, and `Debug` hides its bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub [u8; 16]);

impl fmt::Debug for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Digest")
    }
}

words! {
    /// How an item, or one of its fields, has changed.
    ChangeKind {
        /// It exists now, and did not before.
        Added = "added",
        /// It existed before, and no longer does.
        Removed = "removed",
        /// It still exists, but is different.
        Changed = "changed",
    }
}
