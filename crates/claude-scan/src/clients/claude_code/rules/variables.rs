//! `${VAR}` and `${VAR:-default}`. An expansion is compared, and never shown.

use std::cell::Cell;
use std::collections::BTreeSet;

use claude_model::{Code, KeyName, Note, say};

use super::entry::is_remote;
use crate::Machine;
use crate::clients::claude_code::settings::{Settings, strongest};
use crate::format::Node;
use crate::report::ServerRow;

/// Claude Code sets these itself.
const PROVIDED: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

/// What a server starts or calls. It holds secrets, and is only for comparing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Endpoint {
    Command(Vec<String>),
    Url(String),
}

pub(crate) struct Variables<'a> {
    machine: &'a Machine,
    settings: &'a Settings<'a>,
    /// The bytes that expansions may still add. A few references to a long value multiply.
    budget: Cell<usize>,
}

impl<'a> Variables<'a> {
    pub(crate) fn new(machine: &'a Machine, settings: &'a Settings<'a>) -> Self {
        Self { machine, settings, budget: Cell::new(16 * 1024 * 1024) }
    }

    pub(crate) fn endpoint(&self, row: &ServerRow) -> Endpoint {
        let entry = &row.definition.node;
        let expand = |text| self.expand(text, &row.variables);
        match is_remote(entry) {
            true => Endpoint::Url(expand(entry.text_of("url").unwrap_or_default())),
            false => Endpoint::Command(
                entry
                    .text_of("command")
                    .into_iter()
                    .chain(entry.texts_of("args"))
                    .map(expand)
                    .collect(),
            ),
        }
    }

    /// An unset variable without a default stays as it is written. `own` are a plugin's variables.
    pub(crate) fn expand(&self, text: &str, own: &[(String, String)]) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, inside, after)) =
            next_reference(rest).filter(|_| self.budget.get() > 0)
        {
            let (name, default) =
                inside.split_once(":-").map_or((inside, None), |it| (it.0, Some(it.1)));
            let own = own.iter().find(|it| it.0 == name).map(|it| it.1.clone());
            let value = own.or_else(|| self.value(name)).or(default.map(str::to_owned));
            self.budget.update(|left| left.saturating_sub(value.as_ref().map_or(0, String::len)));
            expanded.push_str(before);
            expanded.push_str(&value.unwrap_or_else(|| format!("${{{inside}}}")));
            rest = after;
        }
        expanded + rest
    }

    pub(crate) fn warnings(&self, entry: &Node) -> Vec<Note> {
        let mut unset = BTreeSet::new();
        let mut foreign = None;
        for (text, is_argument) in expanded_texts(entry).filter(|it| it.0.contains(['$', '{'])) {
            for inside in references(text) {
                if let Some(name) = inside.strip_prefix("env:") {
                    foreign = Some(("${env:NAME}", shown(name)));
                } else if inside.starts_with("input:") {
                    foreign = Some(("${input:id}", None));
                } else if !inside.contains(":-")
                    && !inside.starts_with("user_config.")
                    && !PROVIDED.contains(&inside)
                    && !self.is_set(inside)
                {
                    unset.insert(shown(inside));
                }
            }
            // In an argument, a shell may well expand `$NAME`.
            let word = text.strip_prefix("Bearer ").unwrap_or(text);
            if !is_argument && word.strip_prefix('$').and_then(shown).is_some() {
                foreign = Some(("$NAME", None));
            }
        }
        let unset = unset.into_iter().map(|name| {
            let name =
                name.map_or_else(|| say!("A variable that it uses"), |name| say!("{}", name));
            Note::new(
                Code::UnsetVariable,
                say!("{} is not set, so the server gets the reference as plain text.", name),
            )
        });
        let foreign = foreign.map(|(syntax, name)| {
            let name = name.map_or_else(|| say!("NAME"), |name| say!("{}", name));
            Note::new(
                Code::UnexpandedSyntax,
                say!("Claude Code does not expand `{}`. Write `${{{}}}`.", syntax, name),
            )
        });
        unset.chain(foreign).collect()
    }

    fn is_set(&self, name: &str) -> bool {
        strongest(self.settings.believed(), &["env", name]).is_some()
            || self.machine.variables.contains_key(std::ffi::OsStr::new(name))
    }

    fn value(&self, name: &str) -> Option<String> {
        match strongest(self.settings.believed(), &["env", name]) {
            Some((Node::Text(text), _)) => Some(text.to_string()),
            Some((Node::Number(number), _)) => Some(number.to_string()),
            Some((Node::Bool(flag), _)) => Some(flag.to_string()),
            _ => self.machine.variable(name),
        }
    }
}

/// Between the braces may be a password. Only what is written like a variable is named.
fn shown(name: &str) -> Option<KeyName> {
    KeyName::variable(name).filter(|_| !name.bytes().any(|byte| byte.is_ascii_lowercase()))
}

/// The texts of an entry in which references are expanded, and whether each is an argument.
pub(crate) fn expanded_texts(entry: &Node) -> impl Iterator<Item = (&str, bool)> {
    let values =
        entry.fields_of("env").chain(entry.fields_of("headers")).filter_map(|it| it.1.text());
    let single = ["command", "url"].into_iter().filter_map(|key| entry.text_of(key));
    single
        .chain(values)
        .map(|text| (text, false))
        .chain(entry.texts_of("args").map(|text| (text, true)))
}

/// What stands between the braces of each reference in `text`.
pub(crate) fn references(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, inside, after) = next_reference(text)?;
        text = after;
        Some(inside)
    })
}

fn next_reference(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("${")?;
    let (inside, after) = rest.split_once('}')?;
    Some((before, inside, after))
}
