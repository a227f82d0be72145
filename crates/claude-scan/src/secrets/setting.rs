//! Finds secrets outside a server's entry: in settings, permission rules, hooks and inputs. These
//! are full of identifiers, so a word that merely looks generated is reported only in a variable or
//! a header.

use claude_model::detect::{self, Meaning, Words};
use claude_model::{FindingPlace, KeyName, Place, Sentence, say};

use super::entry;
use crate::format::outline::Step;

/// The keys under which commands and their inputs are found.
const SCRIPTS: [&str; 8] = [
    "hooks",
    "command",
    "notify",
    "apiKeyHelper",
    "permissions",
    "allowedTools",
    "allowed-tools",
    "inputs",
];

/// The place of the secret in the value at `path`, if it has one. `words` carries state from the
/// earlier values.
pub(super) fn place_of_value(
    path: &[Step<'_>],
    text: &str,
    words: &mut Words,
) -> Option<FindingPlace> {
    let key = path.iter().rev().find_map(Step::key).unwrap_or_default();
    let is_default = detect::is_word_of_name(key, text) && !detect::is_credential(text);
    let text = &*if is_default { String::new() } else { detect::without_default_logins(text) };
    if let Some((part, below)) = pairs(path) {
        return entry::pair(part, below, text);
    }
    // Codex's model providers name the variable that holds their key.
    if key == "env_key" {
        return entry::is_no_variable_name(text).then(|| field(path));
    }
    let is_argument = matches!(key, "args" | "command" | "notify");
    if !is_argument || !matches!(path.last(), Some(Step::Index(1..))) {
        let is_script = path.iter().filter_map(Step::key).any(|key| SCRIPTS.contains(&key));
        *words = if is_script { Words::in_script() } else { Words::in_prose() };
    }
    // Below these, a key is the name of a plugin, a skill or a tool, and its value a setting.
    let is_chosen_name = path.iter().rev().skip(1).filter_map(Step::key).any(|key| {
        matches!(key, "permission" | "skillOverrides" | "scripts" | "tools")
            || key.to_ascii_lowercase().ends_with("dependencies")
    });
    if key == "argument-hint" {
        return None;
    }
    let is_sentence = text.contains(' ') && !key.to_ascii_lowercase().contains("pass");
    let holds = match detect::meaning(key) {
        Meaning::Secret if !is_chosen_name && !key.contains('*') && !is_sentence => {
            Words::default().value(Meaning::Secret, text) && !detect::is_restated(key, text)
        }
        Meaning::Secret | Meaning::Likely if detect::is_credential(text) && !text.contains(' ') => {
            true
        }
        _ => words.argument(text),
    };
    holds.then(|| field(path))
}

/// The part and the rest of the path, if the value is in a map of variables or of headers.
fn pairs<'p, 'a>(path: &'p [Step<'a>]) -> Option<(Place, &'p [Step<'a>])> {
    let start = path.len().checked_sub(2)?;
    let part = match path.get(start)?.key()? {
        "env" | "environment" | "containerEnv" | "remoteEnv" | "set" => Place::Env,
        key if key.starts_with("terminal.integrated.env.") => Place::Env,
        "headers" | "http_headers" => Place::Header,
        _ => return None,
    };
    Some((part, path.get(start + 1..)?))
}

/// A field by its path, such as `permissions.allow[2]`.
pub(super) fn field(path: &[Step<'_>]) -> FindingPlace {
    let mut name: Option<Sentence> = None;
    for step in path {
        name = match (step, name) {
            (Step::Index(index), name) => name.map(|name| say!("{}[{}]", name, *index)),
            (Step::Key(key), name) => {
                let key = KeyName::header(key).map_or_else(|| say!("*"), |key| say!("{}", key));
                Some(name.map_or_else(|| key.clone(), |name| say!("{}.{}", name, key)))
            }
        };
    }
    FindingPlace { part: Place::Other, name }
}

/// Detects a map in which one field says that another field is a secret, such as VS Code's input
/// `{"password": true, "default": "…"}`. The two fields may come in either order.
#[derive(Default)]
pub(super) struct Input {
    path: Vec<Option<String>>,
    index: Option<usize>,
    is_secret: bool,
    literal: Option<(usize, FindingPlace)>,
}

impl Input {
    /// The line and the place of the secret, once both fields have been read.
    pub(super) fn read(
        &mut self,
        path: &[Step<'_>],
        text: &str,
        line: usize,
    ) -> Option<(usize, FindingPlace)> {
        let (last, parent) = path.split_last().filter(|it| !it.1.is_empty())?;
        let (is_secret, is_literal) = match last.key()? {
            "password" | "sensitive" => (text == "true", false),
            "id" | "name" => {
                (!text.contains(' ') && detect::meaning(text) == Meaning::Secret, false)
            }
            "default" | "value" => (false, Words::default().value(Meaning::Secret, text)),
            _ => return None,
        };
        let keys: Vec<_> = parent.iter().map(|step| step.key().map(String::from)).collect();
        let index = if let Some(Step::Index(index)) = parent.last() { Some(*index) } else { None };
        if (&keys, index) != (&self.path, self.index) {
            *self = Self { path: keys, index, ..Self::default() };
        }
        self.is_secret |= is_secret;
        if is_literal {
            self.literal = Some((line, field(path)));
        }
        if self.is_secret { self.literal.take() } else { None }
    }
}
