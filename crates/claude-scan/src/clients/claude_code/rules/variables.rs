//! `${VAR}` and `${VAR:-default}`. An expansion is compared, and never shown.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use claude_model::{Code, KeyName, Note, say};

use crate::clients::claude_code::facts::is_remote;
use crate::clients::claude_code::settings::Settings;
use crate::decide::Server;
use crate::format::Node;
use crate::machine::Machine;

/// Claude Code sets these itself.
const PROVIDED: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

/// A few references to a long value multiply, so a text stops being expanded at this length.
const LONGEST_EXPANSION: usize = 64 * 1024;

/// What a server starts or calls. It holds secrets, and is only for comparing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Endpoint {
    Command(Vec<String>),
    Url(String),
}

impl Endpoint {
    /// Between two servers a URL's fragment and trailing slash do not count; its query does.
    pub(super) fn comparable(self) -> Self {
        let Self::Url(url) = &self else { return self };
        let url = url.split('#').next().unwrap_or_default();
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        Self::Url(format!("{}?{query}", path.trim_end_matches('/')))
    }
}

pub(super) struct Variables<'a> {
    machine: &'a Machine,
    settings: &'a Settings<'a>,
}

impl<'a> Variables<'a> {
    pub(super) fn new(machine: &'a Machine, settings: &'a Settings<'a>) -> Self {
        Self { machine, settings }
    }

    /// `own` are the variables that only this server has.
    pub(super) fn endpoint(&self, entry: &Node, own: &[(String, String)]) -> Endpoint {
        let mut room = LONGEST_EXPANSION;
        let mut expand = |text| self.expand_within(text, own, &mut room);
        if is_remote(entry) {
            return Endpoint::Url(expand(entry.text_of("url").unwrap_or_default()));
        }
        let words = entry.text_of("command").into_iter().chain(entry.texts_of("args"));
        Endpoint::Command(words.map(expand).collect())
    }

    /// A local server's `env`, sorted.
    pub(super) fn environment(&self, server: &Server) -> Vec<(String, String)> {
        let (mut pairs, mut room) = (Vec::new(), LONGEST_EXPANSION);
        if !is_remote(&server.entry.node) {
            for (name, value) in server.entry.node.fields_of("env") {
                let value = value.text().unwrap_or_default();
                pairs.push((name.into(), self.expand_within(value, &server.variables, &mut room)));
            }
        }
        pairs.sort();
        pairs
    }

    /// The `env` of the settings files, as one map.
    pub(super) fn in_settings(&self) -> Node {
        let maps = self.settings.trusted.iter().filter_map(|it| it.loaded.valid()?.root.get("env"));
        maps.fold(Node::Null, |weaker, stronger| weaker.merged(stronger))
    }

    /// The `env` of each settings file, and that of `.claude.json`, which reaches servers too.
    pub(super) fn in_each_file(&self) -> Arc<[Node]> {
        let files = self.settings.all.iter().filter_map(|it| it.loaded.document());
        let files = files.chain(self.settings.account.state.loaded.document());
        files.filter_map(|file| file.root.get("env")).cloned().collect()
    }

    pub(super) fn expand(&self, text: &str) -> String {
        self.expand_within(text, &[], &mut { LONGEST_EXPANSION })
    }

    /// An unset variable without a default stays as it is written, and so does one for which there
    /// is no more `room`.
    fn expand_within(&self, text: &str, own: &[(String, String)], room: &mut usize) -> String {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, inside, after)) = next_reference(rest) {
            let (name, default) = match inside.split_once(":-") {
                Some((name, default)) => (name, Some(default)),
                None => (inside, None),
            };
            let own = own.iter().find(|(key, _)| key == name).map(|(_, value)| value.into());
            expanded.push_str(before);
            match own.or_else(|| self.value(name)).or(default.map(Cow::from)) {
                Some(value) if value.len() <= *room => {
                    *room -= value.len();
                    expanded.push_str(&value);
                }
                _ => expanded.extend(["${", inside, "}"]),
            }
            rest = after;
        }
        expanded + rest
    }

    pub(super) fn warnings(&self, entry: &Node) -> Vec<Note> {
        let mut unset = BTreeSet::new();
        let mut foreign = None;
        for (text, is_argument) in expanded_texts(entry).filter(|(text, _)| text.contains('$')) {
            for inside in references(text) {
                if let Some(name) = inside.strip_prefix("env:") {
                    foreign = Some(("${env:NAME}", shown(name)));
                } else if inside.starts_with("input:") {
                    foreign = Some(("${input:id}", None));
                } else if !inside.contains(":-")
                    && !inside.starts_with("user_config.")
                    && !PROVIDED.contains(&inside)
                    && !self.may_be_set(inside)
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

    /// An unread settings file may set it.
    fn may_be_set(&self, name: &str) -> bool {
        !matches!(self.settings.trusted.strongest(&["env", name]), Ok(None))
            || self.machine.variable(name).is_some()
    }

    pub(super) fn value(&self, name: &str) -> Option<Cow<'a, str>> {
        let in_settings = self.settings.trusted.strongest(&["env", name]).ok().flatten();
        in_settings.and_then(|(value, _)| value.printed()).or_else(|| self.machine.variable(name))
    }
}

/// Between the braces may be a password. Only what is written like a variable is named.
fn shown(name: &str) -> Option<KeyName> {
    if name.bytes().any(|byte| byte.is_ascii_lowercase()) { None } else { KeyName::variable(name) }
}

/// The texts of an entry in which references are expanded, and whether each is an argument.
pub(super) fn expanded_texts(entry: &Node) -> impl Iterator<Item = (&str, bool)> {
    let values = entry
        .fields_of("env")
        .chain(entry.fields_of("headers"))
        .filter_map(|(_, value)| value.text());
    let single = ["command", "url"].into_iter().filter_map(|key| entry.text_of(key));
    single
        .chain(values)
        .map(|text| (text, false))
        .chain(entry.texts_of("args").map(|text| (text, true)))
}

/// What stands between the braces of each reference in `text`.
pub(super) fn references(mut text: &str) -> impl Iterator<Item = &str> {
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
