//! The types that clients ask of fields. A complaint names the field and the type, never the value.

use claude_model::{Code, Location, Sentence, State, Verdict, say};

use super::row::Check;
use crate::facts::Entry;
use crate::format::Node;

#[derive(Clone, Copy)]
pub(crate) enum Type {
    Text,
    Texts,
    TextMap,
    Flag,
    Number,
    /// A whole number, zero or more.
    Whole,
    /// A whole number above zero.
    Count,
    OneOf(&'static [&'static str]),
    List,
    Map,
}

/// Fields, and the type that each must have where it is present.
pub(crate) type Schema = [(&'static str, Type)];

impl Type {
    fn admits(self, node: &Node) -> bool {
        match self {
            _ if *node == Node::Unread => true,
            Self::Text => node.is_text(),
            Self::Texts => node.is_list() && node.items().iter().all(Node::is_text),
            Self::TextMap => node.is_map() && node.fields().all(|(_, value)| value.is_text()),
            Self::Flag => node.flag().is_some(),
            Self::Number => matches!(node, Node::Number(number) if *number >= 0.0),
            Self::Count => matches!(node, Node::Number(it) if *it > 0.0 && it.fract() == 0.0),
            Self::Whole => matches!(node, Node::Number(it) if *it >= 0.0 && it.fract() == 0.0),
            Self::OneOf(words) => node.text().is_some_and(|word| words.contains(&word)),
            Self::List => node.is_list(),
            Self::Map => node.is_map(),
        }
    }

    fn describe(self) -> Sentence {
        let kind = match self {
            Self::OneOf(words) => return say!("one of {}", words.to_vec()),
            Self::Whole => "a whole number",
            Self::Text => "a string",
            Self::Texts => "a list of strings",
            Self::TextMap => "a map of strings",
            Self::Flag => "true or false",
            Self::Number => "a number, zero or more",
            Self::Count => "a whole number above zero",
            Self::List => "a list",
            Self::Map => "a map",
        };
        say!("{}", kind)
    }
}

/// Complains of the first field that has another type.
pub(crate) fn check(node: &Node, schema: &Schema) -> Result<(), Sentence> {
    let wrong =
        schema.iter().find(|(key, wanted)| node.get(key).is_some_and(|it| !wanted.admits(it)));
    wrong.map_or(Ok(()), |(key, wanted)| Err(say!("`{}` must be {}", key, wanted.describe())))
}

pub(crate) fn require(holds: bool, complaint: &'static str) -> Result<(), Sentence> {
    if holds { Ok(()) } else { Err(say!("{}", complaint)) }
}

/// The verdict on an entry, if `validate` has a complaint about it.
pub(crate) fn check_entry(
    entry: &Entry,
    validate: impl FnOnce(&Node) -> Result<(), Sentence>,
) -> Check {
    if entry.node == Node::Unread {
        return Ok(());
    }
    validate(&entry.node).map_err(|complaint| invalid_entry(&complaint, &entry.file.location))
}

pub(crate) fn invalid_entry(complaint: &Sentence, file: &Location) -> Verdict {
    Verdict::new(State::Invalid, Code::InvalidEntry, say!("The entry is invalid: {}.", complaint))
        .fix(say!("Correct the entry in {}.", file))
}
