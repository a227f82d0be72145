use alloc::vec::Vec;
use core::fmt;

use crate::word::words;
use crate::{Description, KeyName, Location, Sentence};

/// One part of an item that can change, such as `argument 2` or `body`. Its value is not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// What the part is called. No two fields of an item have the same name.
    pub name: Sentence,
    /// `None` if the value was not read.
    pub digest: Option<Digest>,
    /// The digests that the field's values have under the names that they would get if nothing were
    /// withheld. A snapshot from a release that withheld less holds these. They are never stored.
    pub unwithheld_digests: Vec<Digest>,
    /// What a listing shows of the value.
    pub shown: Option<Description>,
    /// Whether that is all of the value, as it is of a program that is named without a folder.
    pub is_shown_whole: bool,
    /// Whether it is a file that another item has a closer claim to, as a hook has to its script in
    /// a plugin's folder. An edit of the file is reported for that item alone.
    pub is_of_another_item: bool,
    /// What else is known of a server's value, when two accounts or clients are compared.
    pub form: Option<ValueForm>,
}

/// What a command that copies a server can say of a value, without showing any text of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueForm {
    /// It is the value of this variable.
    Variable(KeyName),
    /// It is `Bearer`, and then the value of this variable, or else a token that is written out.
    Bearer(Option<KeyName>),
    /// It is text that refers to these variables.
    Mentions(Vec<KeyName>),
    /// It refers to this variable, which the client's own settings set.
    FromSettings(KeyName),
    /// It is the absolute path of a script that the listing shows.
    Script(Location),
    /// It is the option with which a launcher installs its package without asking.
    Yes,
}

/// The first 128 bits of an HMAC-SHA-256. It belongs in a snapshot and in no output, so it has no
/// `Display`, and `Debug` leaves it out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub [u8; 16]);

impl fmt::Debug for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Digest")
    }
}

words! {
    /// What became of an item, or of one of its fields.
    ChangeKind {
        /// It is there now, and was not.
        Added = "added",
        /// It was there, and is not now.
        Removed = "removed",
        /// It is there in another form.
        Changed = "changed",
    }
}
