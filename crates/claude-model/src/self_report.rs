//! What a client's CLI says of its own files.

use alloc::vec::Vec;

use crate::{Label, Location, Sentence};

/// A client's own judgement of its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SelfReport {
    /// The client's version, if it says.
    pub version: Option<Label>,
    /// What it objects to.
    pub complaints: Vec<Complaint>,
    /// The files that it says it has loaded.
    pub accepted: Vec<Location>,
    /// The number of errors with which it loaded its plugins. It does not say which they are.
    pub plugin_errors: usize,
}

/// One thing in one file that a client objects to. Its own message quotes values, and is not kept.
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
    /// It does not know the key.
    UnknownKey,
    /// It does not accept a value. This is what it expects, such as `a list`, if it says.
    WrongValue(Option<Sentence>),
    /// heads does not recognise the client's message.
    Other,
}
