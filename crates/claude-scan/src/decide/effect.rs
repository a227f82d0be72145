//! What a setting or a file does, by the table in `effects.txt`.

use std::sync::LazyLock;

use claude_model::{Effect, Word};

use super::glob::glob;
use crate::format::Node;

type Table = Vec<(&'static str, Effect)>;

static KEYS: LazyLock<Table> = LazyLock::new(|| table("key"));
static PATHS: LazyLock<Table> = LazyLock::new(|| table("path"));

/// For the setting that these keys lead to. A command runs under whichever key it stands.
pub(crate) fn of_setting(keys: &[&str], value: &Node) -> Effect {
    if keys.last().is_some_and(|key| holds_command(key, value)) {
        return Effect::Runs;
    }
    let whole = keys.join(".");
    let tables = whole.match_indices('.').filter_map(|(end, _)| whole.get(..end));
    look_up(&KEYS, &tables.chain([whole.as_str()]).collect::<Vec<_>>())
}

/// For the file at this path from a project's or an account's folder.
pub(crate) fn of_file(path: &str) -> Effect {
    look_up(&PATHS, &path.split('/').collect::<Vec<_>>())
}

fn holds_command(key: &str, value: &Node) -> bool {
    let is_named_so = key.ends_with("command") || key.ends_with("Command");
    (is_named_so && value.one_or_many().iter().any(Node::is_text))
        || value.items().iter().any(|item| holds_command("", item))
        || value.fields().any(|(key, value)| holds_command(key, value))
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
        assert_eq!(KEYS.len() + PATHS.len(), patterns);
    }
}
