//! What a setting or a file does, by the table in `effects.txt`.

use std::sync::LazyLock;

use claude_model::{Effect, Word};

use super::glob::glob;
use crate::format::Node;

type Table = Vec<(&'static str, Effect)>;

static KEYS: LazyLock<Table> = LazyLock::new(|| table("key"));
static PATHS: LazyLock<Table> = LazyLock::new(|| table("path"));
static STARTED: LazyLock<Table> = LazyLock::new(|| table("start"));

/// The effect of the setting at `keys`. A setting that holds a command has the effect `Runs`,
/// whatever the table says about its key.
pub(crate) fn of_setting(keys: &[&str], value: &Node) -> Effect {
    let whole = keys.join(".");
    let tables = whole.match_indices('.').filter_map(|(end, _)| whole.get(..end));
    let listed = look_up(&KEYS, &tables.chain([whole.as_str()]).collect::<Vec<_>>());
    // A client ignores a map inside a list of permission rules. Even if that map holds a command,
    // the list must still count as permission rules.
    let has_rules = listed == Effect::Allows && value.items().iter().any(Node::is_text);
    let runs = |key: &&str| if has_rules { names_command(key) } else { holds_command(key, value) };
    if keys.last().is_some_and(runs) { Effect::Runs } else { listed }
}

/// The effect of the file at `path`, which is relative to a project's or an account's folder.
pub(crate) fn of_file(path: &str) -> Effect {
    look_up(&PATHS, &path.split('/').collect::<Vec<_>>())
}

/// Whether a client runs the file at `path` automatically. Other code runs only when the user or
/// the model calls it.
pub(crate) fn starts_by_itself(path: &str) -> bool {
    look_up(&STARTED, &[path]) == Effect::Runs
}

pub(crate) fn names_command(key: &str) -> bool {
    key.ends_with("command") || key.ends_with("Command") || key.ends_with("Helper")
}

/// Whether `value`, which stands under `key`, is a command or has one in it.
pub(crate) fn holds_command(key: &str, value: &Node) -> bool {
    (names_command(key) && value.one_or_many().iter().any(Node::is_text))
        || value.text_of("type") == Some("command")
        || value.items().iter().any(|item| holds_command("", item))
        || value.fields().any(|(key, value)| holds_command(key, value))
}

/// Whether the file at this path is JSON with commands or permissions, such as another client's hooks.
pub(crate) fn holds_settings(path: &str) -> bool {
    let is_json = path.ends_with(".json") || path.ends_with(".hook");
    let is_npms = matches!(path.rsplit('/').next(), Some("package.json" | "package-lock.json"));
    is_json && !is_npms && matches!(of_file(path), Effect::Runs | Effect::Allows)
}

fn look_up(table: &Table, texts: &[&str]) -> Effect {
    // Most patterns are ruled out by their first letter, which is much quicker than `glob`.
    let fits = |pattern: &str, text: &str| {
        (pattern.starts_with('*') || pattern.bytes().next() == text.bytes().next())
            && glob(pattern, text)
    };
    let found = table.iter().find(|(pattern, _)| texts.iter().any(|text| fits(pattern, text)));
    found.map_or(Effect::Unknown, |(_, effect)| *effect)
}

fn table(subject: &str) -> Table {
    let mut table = Vec::new();
    for line in include_str!("effects.txt").lines() {
        let mut words = line.split_ascii_whitespace();
        if words.next() == Some(subject)
            && let Some(effect) = words.next().and_then(Effect::from_word)
        {
            table.extend(words.map(|pattern| (pattern, effect)));
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_read() {
        let lines = include_str!("effects.txt").lines().filter(|line| !line.starts_with('#'));
        let patterns: usize = lines.map(|line| line.split_whitespace().skip(2).count()).sum();
        assert_eq!(KEYS.len() + PATHS.len() + STARTED.len(), patterns);
    }
}
