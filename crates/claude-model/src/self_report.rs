//! What a client's CLI reports about its own configuration files.

use alloc::vec::Vec;

use crate::{Label, Location, Sentence};

/// A client's own judgement of its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SelfReport {
    /// The client's version, if it says.
    pub version: Option<Label>,
    /// The problems that the client reports.
    pub complaints: Vec<Complaint>,
    /// The files that the client says it has loaded.
    pub accepted: Vec<Location>,
    /// The number of errors that the client met while loading plugins. It gives only the count.
    pub plugin_errors: usize,
}

/// One problem that a client reports in one file. The client's own message may quote secret values,
/// so it is not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    /// The file.
    pub file: Location,
    /// The keys that lead to the value, such as `attribution.commit`.
    pub key: Option<Sentence>,
    /// What is wrong.
    pub fault: Fault,
    /// Whether the client ignores the whole file because of it.
    pub refuses_file: bool,
}

/// What a client finds wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The file cannot be parsed.
    Syntax,
    /// The client does not know the key.
    UnknownKey,
    /// The client does not accept the value. Holds what the client expects instead, such as `a
    /// list`, if it says.
    WrongValue(Option<Sentence>),
    /// heads does not recognise the client's message.
    Other,
}
