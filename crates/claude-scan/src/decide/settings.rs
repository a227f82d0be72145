//! Splitting a settings file into settings. Each value that is not a table is one setting, unless
//! it is an item of a known kind. So `env.PYTHONPATH` and `permissions.allow` are one each.

use claude_model::{Client, Code, Effect, Location, Note, Scope, say};
use foldhash::{HashMap, HashSet};

use super::effect;
use super::glob::glob;
use super::recorded::{CLAUDE_SETTINGS, Cost};
use super::rows::Rows;
use crate::facts::{HookForm, SettingsFile, Step};
use crate::format::Node;

/// The most dropped values that are reported for one file. Each needs a pass over the file's
/// settings.
const MOST_DROPPED: usize = 100;

#[derive(Clone)]
pub(crate) struct Setting<'a> {
    pub(crate) file: &'a SettingsFile,
    /// The keys that lead to the setting from the top of the file, or from a project's record.
    pub(crate) keys: Vec<&'a str>,
    pub(crate) value: &'a Node,
    /// The table that it stands in.
    pub(crate) table: &'a Node,
    pub(crate) line: Option<usize>,
    pub(crate) effect: Effect,
    /// The warning if the client drops all or a part of its value.
    pub(crate) dropped: Option<Note>,
}

impl<'a> Setting<'a> {
    /// Whether the value is a command. That includes the values inside a key such as a dev
    /// container's `postCreateCommand`, which may be a table of commands.
    pub(crate) fn is_command(&self) -> bool {
        self.keys.last().is_some_and(|key| effect::names_command(key))
            || self.keys.iter().any(|key| key.ends_with("Command"))
    }

    /// The value, with the arguments and variables that stand beside a `command`.
    pub(crate) fn with_arguments(&self) -> &'a Node {
        let is_program = self.keys.last() == Some(&"command") && self.value.is_text();
        if is_program { self.table } else { self.value }
    }

    /// Whether a file that this setting names would be code or instructions. A variable whose name
    /// ends in `PATH` does not count, because it may name any file, such as cloud credentials.
    pub(crate) fn may_name_script(&self) -> bool {
        let is_path_in_variable =
            self.keys.len() > 1 && self.keys.last().is_some_and(|key| key.ends_with("PATH"));
        matches!(self.effect, Effect::Runs | Effect::Instructs) && !is_path_in_variable
    }
}

/// The settings in the files that `rows` came from. `left_out` are the patterns of the client's
/// keys that are not listed as settings.
pub(crate) fn of<'a>(rows: &'a Rows, left_out: &'a [&'a str]) -> Vec<Setting<'a>> {
    let (mut of_items, mut found) = (keys_of_items(rows), Vec::new());
    for file in &rows.settings_files {
        if let Some(document) = &file.document {
            let of_items = of_items.remove(&file.location).unwrap_or_default();
            let first = found.len();
            Splitter { file, of_items, left_out }.add(&document.root, &mut Vec::new(), &mut found);
            mark_dropped(file, &document.root, found.get_mut(first..).unwrap_or_default());
        }
    }
    found
}

/// Adds a warning to each setting whose value the client drops. This is known only for Claude
/// Code's settings files, and not for managed settings, which have other rules. A fault in a table
/// is reported on the first setting in that table.
fn mark_dropped(file: &SettingsFile, root: &Node, settings: &mut [Setting<'_>]) {
    let (source, path) = (file.provenance.source, file.location.as_str());
    let is_settings = path.ends_with("settings.json") || path.ends_with("settings.local.json");
    if source.client != Client::ClaudeCode || source.scope == Scope::Managed || !is_settings {
        return;
    }
    let faults = CLAUDE_SETTINGS.faults(root).into_iter().filter(|it| it.cost == Cost::Value);
    for fault in faults.take(MOST_DROPPED) {
        let is_near = |it: &&mut Setting<'_>| it.keys.iter().zip(&fault.keys).all(|(a, b)| a == b);
        if let Some(setting) = settings.iter_mut().find(is_near) {
            let message = say!("Claude Code drops a value: {}. Correct it.", fault.complaint);
            setting.dropped.get_or_insert(Note::new(Code::ValueDropped, message));
        }
    }
}

/// The settings in `file`, which defines no items. `file` may hold just a part of a real file.
pub(crate) fn in_file<'a>(file: &'a SettingsFile, left_out: &'a [&'a str]) -> Vec<Setting<'a>> {
    let (splitter, mut found) =
        (Splitter { file, of_items: HashSet::default(), left_out }, Vec::new());
    if let Some(document) = &file.document {
        splitter.add(&document.root, &mut Vec::new(), &mut found);
    }
    found
}

/// For each file, the key paths of the listed servers and hooks in it. These keys are not settings.
/// An entry without a listed row is not included, and so is still listed as a setting.
fn keys_of_items(rows: &Rows) -> HashMap<&Location, HashSet<Vec<&str>>> {
    let mut by_file = HashMap::<_, HashSet<_>>::default();
    for row in rows.servers.iter().filter(|row| row.is_listed) {
        for entry in row.item.parts.iter().chain([&row.item.entry]) {
            let keys = entry.keys.steps().unwrap_or_default().iter().map_while(|step| match step {
                Step::Key(key) => Some(&**key),
                Step::Index(_) => None,
            });
            by_file.entry(&entry.file.location).or_default().insert(keys.collect());
        }
    }
    for hook in rows.hooks.iter().filter(|row| row.is_listed).map(|row| &row.item) {
        let name = &*hook.entry.name;
        let keys = if hook.form == HookForm::Setting { vec![name] } else { vec!["hooks", name] };
        by_file.entry(&hook.entry.file.location).or_default().insert(keys);
    }
    by_file
}

struct Splitter<'a> {
    file: &'a SettingsFile,
    of_items: HashSet<Vec<&'a str>>,
    left_out: &'a [&'a str],
}

impl<'a> Splitter<'a> {
    /// Adds the settings in `table`, to which `keys` lead.
    fn add(&self, table: &'a Node, keys: &mut Vec<&'a str>, found: &mut Vec<Setting<'a>>) {
        for (key, value) in table.fields() {
            keys.push(key);
            if matches!(keys[..], ["hooks", _]) && self.of_items.contains(keys) {
                // A group's `matcher` and `hooks` belong to the hook items. Any other key in the
                // group is a setting.
                for group in value.items().iter().filter(|group| group.get("hooks").is_some()) {
                    self.add(group, keys, found);
                }
            } else if !self.is_left_out(keys, value) {
                if value.fields().next().is_some() {
                    self.add(value, keys, found);
                } else {
                    let (effect, line) = (effect::of_setting(keys, value), table.line_at(&[key]));
                    if !is_empty_container(keys, value, effect) {
                        let (file, keys) = (self.file, keys.clone());
                        found.push(Setting {
                            file,
                            keys,
                            value,
                            table,
                            line,
                            effect,
                            dropped: None,
                        });
                    }
                }
            }
            keys.pop();
        }
    }

    fn is_left_out(&self, keys: &[&'a str], value: &Node) -> bool {
        if let (Some(known), [key]) = (self.file.known_keys, keys) {
            // The client fills in these defaults by itself.
            let is_default =
                value.flag() == Some(false) || (value.is_list() && value.items().is_empty());
            return is_default || !known.contains(key);
        }
        // `$schema` is for editors, and OpenCode adds it to its files as it starts.
        if matches!(keys, ["$schema"] | ["hooks", _, "hooks" | "matcher"])
            || self.of_items.contains(keys)
        {
            return true;
        }
        let whole = keys.join(".");
        // A `*` stands for no more than one key.
        let fits =
            |pattern: &&str| keys.len() <= pattern.split('.').count() && glob(pattern, &whole);
        self.left_out.iter().any(fits)
    }
}

/// Whether the value is just an empty container, such as `"mcpServers": {}`, and so is not worth
/// listing. An empty allow list does not count, because it has an effect. Neither does an empty
/// table that heads does not know.
fn is_empty_container(keys: &[&str], value: &Node, effect: Effect) -> bool {
    match value {
        Node::Map(_) => effect != Effect::Unknown || keys == ["env"],
        Node::List(items) => items.is_empty() && effect == Effect::Runs,
        _ => false,
    }
}
