//! The types that clients ask of a server's fields. Settings, manifests, hooks and subagents have
//! [`recorded`](super::recorded) tables instead. A complaint names the field and the type, never the value.
//!
//! Clients change weekly, so a word that heads does not know is no fault: [`check`] lets it pass,
//! and [`warnings`] reports it. A fault is a wrong type, or a word that is known to be refused.

use claude_model::{Code, Location, Note, Sentence, State, Verdict, say};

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
    /// A word, of which these are known.
    OneOf(&'static [&'static str]),
    /// Like `OneOf`, where the client is also known to refuse some words.
    Words {
        known: &'static [&'static str],
        refused: &'static [&'static str],
    },
    List,
    Map,
    /// A map with these fields, and any others.
    Fields(&'static Schema),
    ListOf(&'static Type),
    Either(&'static Type, &'static Type),
}

/// Fields, and the type that each must have where it is present.
pub(crate) type Schema = [(&'static str, Type)];

/// Words that people write for on and off. If a setting does not accept them now, no newer client
/// is expected to.
const SWITCH_WORDS: [&str; 7] = ["", "on", "off", "true", "false", "yes", "no"];

/// How a value differs from its expected type.
enum Departure {
    /// The value is invalid, and must have this type.
    Fault(Type),
    /// The value is a word that is not among these known words.
    UnknownWord(&'static [&'static str]),
}

/// The keys that lead to a value. An item of a list is `*`.
type Path = Vec<&'static str>;

/// Complains of the first field that has another type, or a word that is known to be refused.
pub(crate) fn check(node: &Node, schema: &Schema) -> Result<(), Sentence> {
    for (path, departure) in departures(node, schema) {
        if let Departure::Fault(wanted) = departure {
            return Err(say!("`{}` must be {}", dotted(&path), wanted.describe()));
        }
    }
    Ok(())
}

/// A warning for each word in `node` that heads does not know. `checked` is the client and the
/// version whose words it knows, such as "Codex 0.177.3".
pub(crate) fn warnings(
    node: &Node,
    schema: &Schema,
    file: &Location,
    checked: &'static str,
) -> Vec<Note> {
    let mut warnings = Vec::new();
    for (path, departure) in departures(node, schema) {
        if let Departure::UnknownWord(known) = departure {
            let message = say!(
                "`{}` in {} has a value that heads does not know. It was checked against {}, which takes only {}. Unless your version is newer, correct it.",
                dotted(&path),
                file,
                checked,
                known.to_vec()
            );
            warnings.push(Note::new(Code::UnknownValue, message));
        }
    }
    warnings.dedup();
    warnings
}

fn departures(node: &Node, schema: &Schema) -> Vec<(Path, Departure)> {
    let mut found = Vec::new();
    for (key, wanted) in schema {
        if let Some(value) = node.get(key) {
            found.extend(below(key, wanted.departures(value)));
        }
    }
    found
}

fn below(key: &'static str, mut found: Vec<(Path, Departure)>) -> Vec<(Path, Departure)> {
    for (path, _) in &mut found {
        path.insert(0, key);
    }
    found
}

/// `keys` with a dot between each two.
pub(crate) fn dotted(keys: &[&'static str]) -> Sentence {
    let mut dotted = say!("{}", keys.first().copied().unwrap_or_default());
    for key in keys.iter().skip(1) {
        dotted = say!("{}.{}", dotted, key);
    }
    dotted
}

impl Type {
    fn departures(self, node: &Node) -> Vec<(Path, Departure)> {
        if *node == Node::Unread {
            return Vec::new();
        }
        if !self.admits(node) {
            return vec![(Path::new(), Departure::Fault(self))];
        }
        match self {
            Self::OneOf(known) | Self::Words { known, .. }
                if node.text().is_some_and(|word| !known.contains(&word)) =>
            {
                vec![(Path::new(), Departure::UnknownWord(known))]
            }
            Self::Fields(schema) => departures(node, schema),
            Self::ListOf(each) => {
                below("*", node.items().iter().flat_map(|it| each.departures(it)).collect())
            }
            Self::Either(first, _) if first.admits(node) => first.departures(node),
            Self::Either(_, second) => second.departures(node),
            _ => Vec::new(),
        }
    }

    /// Whether `node` is of this type, whatever its own fields are.
    fn admits(self, node: &Node) -> bool {
        match self {
            Self::Text => node.is_text(),
            Self::Texts => node.is_list() && node.items().iter().all(Node::is_text),
            Self::TextMap => node.is_map() && node.fields().all(|(_, value)| value.is_text()),
            Self::Flag => node.flag().is_some(),
            Self::Number => matches!(node, Node::Number(number) if *number >= 0.0),
            Self::Count => matches!(node, Node::Number(it) if *it > 0.0 && it.fract() == 0.0),
            Self::Whole => matches!(node, Node::Number(it) if *it >= 0.0 && it.fract() == 0.0),
            Self::OneOf(known) => node.text().is_some_and(|word| !is_mistake(word, known)),
            Self::Words { known, refused } => {
                node.text().is_some_and(|word| !refused.contains(&word) && !is_mistake(word, known))
            }
            Self::List | Self::ListOf(_) => node.is_list(),
            Self::Map | Self::Fields(_) => node.is_map(),
            Self::Either(first, second) => first.admits(node) || second.admits(node),
        }
    }

    fn describe(self) -> Sentence {
        let kind = match self {
            Self::OneOf([only]) | Self::Words { known: [only], .. } => only,
            Self::OneOf(known) | Self::Words { known, .. } => {
                return say!("one of {}", known.to_vec());
            }
            Self::Either(first, second) => {
                return say!("{}, or {}", first.describe(), second.describe());
            }
            Self::Whole => "a whole number",
            Self::Text => "a string",
            Self::Texts => "a list of strings",
            Self::TextMap => "a map of strings",
            Self::Flag => "true or false",
            Self::Number => "a number, zero or more",
            Self::Count => "a whole number above zero",
            Self::List | Self::ListOf(_) => "a list",
            Self::Map | Self::Fields(_) => "a map",
        };
        say!("{}", kind)
    }
}

/// Whether `word` is a mistake, as opposed to a word that a newer client might add. It is a mistake
/// if it is an on/off word, or a known word in another case or with other separators.
pub(super) fn is_mistake(word: &str, known: &[&str]) -> bool {
    let letters = |word: &str| word.replace(['-', '_', ' '], "").to_lowercase();
    if known.contains(&word) {
        return false;
    }
    let word = letters(word);
    SWITCH_WORDS.contains(&word.as_str()) || known.iter().any(|known| letters(known) == word)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Language;

    const MODE: Type = Type::Words { known: &["read-only", "all"], refused: &["old"] };
    const FILE: &Schema = &[("tools", Type::ListOf(&Type::Fields(&[("mode", MODE)])))];

    fn answer(mode: &str) -> (Result<(), Sentence>, Vec<Note>) {
        let root =
            Language::Toml.parse(format!("tools = [{{ mode = {mode} }}]").as_bytes()).root.unwrap();
        (check(&root, FILE), warnings(&root, FILE, &Location::new("/f", &["/h"]), "Client 1.2"))
    }

    #[test]
    fn a_new_word_warns_and_names_the_version_but_not_itself() {
        assert_eq!(answer("'all'"), (Ok(()), Vec::new()));
        let (check, warnings) = answer("'novel'");
        assert_eq!((check, warnings.len()), (Ok(()), 1));
        let message = warnings[0].message.as_str();
        assert!(message.contains("`tools.*.mode`") && message.contains("Client 1.2"));
        assert!(!message.contains("novel"));
    }

    #[test]
    fn a_wrong_type_a_refused_word_and_a_misspelling_are_faults() {
        for mode in ["1", "'old'", "'Read_Only'", "'on'"] {
            let complaint = say!("`tools.*.mode` must be one of read-only, all");
            assert_eq!(answer(mode), (Err(complaint), Vec::new()), "{mode}");
        }
    }
}
