//! What the clients accept in their files, as `cargo xtask record` found out by asking them.
//!
//! A table has a line for each place in a file. Its columns are separated by tabs:
//!
//! 1. The place: keys with dots between them. `*` is any other key, `[]` an item of a list, and
//!    `(http)` the form of a map whose tag is `http`. `.` is the whole. A place without a line is
//!    not judged.
//! 2. The values that the client accepts there. [`values`] has the notation.
//! 3. If it differs, the values for which the client does not refuse the whole file or entry. One
//!    that is only in this column is dropped, and the rest applies.

mod values;

use std::sync::OnceLock;

use claude_model::{KeyName, Sentence, say};
use foldhash::HashMap;

use super::schema::dotted;
use crate::format::Node;
use values::Values;

pub(crate) static CLAUDE_HOOK: Table = Table::new(include_str!("claude-code/hook.tsv"));
pub(crate) static CLAUDE_MANIFEST: Table = Table::new(include_str!("claude-code/manifest.tsv"));
pub(crate) static CLAUDE_PLUGIN_HOOKS: Table =
    Table::new(include_str!("claude-code/plugin-hooks.tsv"));
pub(crate) static CLAUDE_SETTINGS: Table = Table::new(include_str!("claude-code/settings.tsv"));
pub(crate) static CLAUDE_SUBAGENT: Table = Table::new(include_str!("claude-code/subagent.tsv"));
pub(crate) static CODEX_CONFIG: Table = Table::new(include_str!("codex/config.tsv"));
pub(crate) static CODEX_HOOK: Table = Table::new(include_str!("codex/hook.tsv"));
pub(crate) static CODEX_SUBAGENT: Table = Table::new(include_str!("codex/subagent.tsv"));
pub(crate) static OPENCODE_SUBAGENT: Table = Table::new(include_str!("opencode/subagent.tsv"));

/// Each hook event of Claude Code, and whether an invalid hook for that event makes Claude Code
/// refuse the whole file.
pub(crate) fn claude_events() -> impl Iterator<Item = (&'static str, bool)> + Clone {
    let rows = include_str!("claude-code/events.tsv").lines().filter_map(|it| it.split_once('\t'));
    rows.map(|(event, cost)| (event, cost == "file"))
}

pub(crate) struct Table {
    text: &'static str,
    rules: OnceLock<HashMap<&'static str, Rule>>,
}

#[derive(Clone, Copy)]
struct Rule {
    place: &'static str,
    accepted: Values,
    tolerated: Values,
}

/// A value that the client does not accept.
pub(crate) struct Fault<'a> {
    /// The keys that lead to it. They may be secrets.
    pub(crate) keys: Vec<&'a str>,
    pub(crate) cost: Cost,
    /// The message, which says where the value is and what is expected. It never quotes the value.
    pub(crate) complaint: Sentence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    /// The client drops the value.
    Value,
    /// The recorded version of the client refuses the whole file or entry, because of a word that a
    /// newer version may accept.
    WholeForNow,
    Whole,
}

impl Table {
    const fn new(text: &'static str) -> Self {
        Self { text, rules: OnceLock::new() }
    }

    /// The client and the version that was asked, such as "Codex 0.177.3".
    pub(crate) fn client(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Returns the message for the first value that makes the recorded version refuse the whole
    /// file or entry.
    pub(crate) fn check(&self, root: &Node) -> Result<(), Sentence> {
        let fault = self.faults(root).into_iter().find(|fault| fault.cost != Cost::Value);
        fault.map_or(Ok(()), |fault| Err(fault.complaint))
    }

    pub(crate) fn faults<'a>(&self, root: &'a Node) -> Vec<Fault<'a>> {
        let mut walk = Walk { table: self, keys: Vec::new(), faults: Vec::new() };
        let any = Rule { place: ".", accepted: Values::ANY, tolerated: Values::ANY };
        // An empty file has no value to be wrong.
        if *root != Node::Null {
            walk.value(root, self.rule(".").unwrap_or(any), None);
        }
        walk.faults
    }

    /// Whether the client passes over this key in a project's file, whatever its value.
    pub(crate) fn is_ignored_in_projects(&self, key: &str) -> bool {
        self.rule(key).is_some_and(|rule| rule.accepted.has("not-in-projects"))
    }

    fn rule(&self, place: &str) -> Option<Rule> {
        let parse = |line: &'static str| {
            let (place, values) = line.split_once('\t')?;
            let (accepted, tolerated) = values.split_once('\t').unwrap_or((values, values));
            Some((place, Rule { place, accepted: Values(accepted), tolerated: Values(tolerated) }))
        };
        self.rules.get_or_init(|| self.text.lines().filter_map(parse).collect()).get(place).copied()
    }
}

/// Checks a document against a table. It visits only the places that the table describes.
struct Walk<'t, 'a> {
    table: &'t Table,
    keys: Vec<&'a str>,
    faults: Vec<Fault<'a>>,
}

impl<'a> Walk<'_, 'a> {
    fn value(&mut self, node: &'a Node, rule: Rule, line: Option<usize>) {
        if *node == Node::Unread {
            return;
        }
        if !rule.accepted.admit(node) {
            return self.wrong_value(node, rule, line);
        }
        if node.is_map() {
            self.map(node, rule, line);
        } else if node.is_list()
            && let Some(item) = self.table.rule(&format!("{}[]", rule.place))
        {
            for node in node.items() {
                self.value(node, item, node.first_line().or(line));
            }
        }
    }

    fn map(&mut self, map: &'a Node, rule: Rule, line: Option<usize>) {
        let place = if rule.place == "." { "" } else { rule.place };
        for key in rule.accepted.after("needs:").filter(|key| map.get(key).is_none()) {
            let is_refused = rule.tolerated.after("needs:").any(|it| it == key);
            let complaint = say!("{} needs the key `{}`", subject(place, line), key);
            self.add(if is_refused { Cost::Whole } else { Cost::Value }, complaint);
        }
        for (key, value) in map.fields() {
            let dot = if place.is_empty() { "" } else { "." };
            let is_plain = !key.contains(['.', '[', '(']) && !key.is_empty();
            let own = is_plain.then(|| self.table.rule(&format!("{place}{dot}{key}"))).flatten();
            if let Some(rule) = own.or_else(|| self.table.rule(&format!("{place}{dot}*"))) {
                self.keys.push(key);
                self.value(value, rule, map.line_at(&[key]));
                self.keys.pop();
            }
        }
        let tag = rule.accepted.after("by:").find_map(|key| map.text_of(key));
        if let Some(form) = tag.and_then(|tag| self.table.rule(&format!("{place}({tag})")))
            && form.place.ends_with(')')
        {
            self.map(map, form, line);
        }
    }

    fn wrong_value(&mut self, node: &Node, rule: Rule, line: Option<usize>) {
        let cost = match (rule.tolerated.admit(node), node) {
            // People write `null` to unset a key. The client drops the value, which has the same
            // effect.
            (true, Node::Null) => return,
            (true, _) => Cost::Value,
            (false, Node::Text(word)) if rule.accepted.may_gain(word) => Cost::WholeForNow,
            (false, _) => Cost::Whole,
        };
        let (client, place) = (self.table.client(), subject(rule.place, line));
        let complaint = match (rule.accepted.describe(), rule.place.strip_suffix('*')) {
            (Some(wanted), _) if cost == Cost::WholeForNow => {
                say!("in {}, {} must be {}", client, place, wanted)
            }
            (Some(wanted), _) => say!("{} must be {}", place, wanted),
            (None, None) => say!("{} is no longer accepted", place),
            (None, Some(parent)) => {
                let key = self.keys.last().and_then(|key| KeyName::header(key));
                let key = key.map_or_else(|| say!("a key"), |key| say!("the key `{}`", key));
                let parent = subject(parent.trim_end_matches('.'), None);
                say!("{} has {}{}, which is unknown to {}", parent, key, on(line), client)
            }
        };
        self.add(cost, complaint);
    }

    fn add(&mut self, cost: Cost, complaint: Sentence) {
        self.faults.push(Fault { keys: self.keys.clone(), cost, complaint });
    }
}

/// Describes a place for a message. A key that the user chose is shown as `*`, and the line number
/// tells the user which key it is.
fn subject(place: &'static str, line: Option<usize>) -> Sentence {
    let keys = place.split('.').filter_map(|key| key.split(['[', '(']).next());
    let keys: Vec<_> = keys.filter(|key| !key.is_empty()).collect();
    if keys.is_empty() {
        return say!("it");
    }
    let each = if place.ends_with("[]") { "each item of " } else { "" };
    say!("{}`{}`{}", each, dotted(&keys), on(line))
}

fn on(line: Option<usize>) -> Sentence {
    line.map_or_else(|| say!(""), |line| say!(" on line {}", line))
}
