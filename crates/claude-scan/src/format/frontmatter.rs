//! The head of a `SKILL.md`, as each client finds and repairs it.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use super::node::{Key, Node};
use super::yaml;

/// Past these, the YAML parser's time and memory are no longer small.
const LARGEST: usize = 16 * 1024;
const MOST_BRACKETS: usize = 128;

#[derive(Clone)]
pub(crate) struct Frontmatter {
    /// In the order of the file, duplicates included.
    pub(crate) fields: Arc<[(Key, Node)]>,
    pub(crate) health: Health,
    /// The line of the file at which it stops being valid YAML.
    pub(crate) faulty_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Health {
    Valid,
    /// Not YAML as written, but the client repairs it.
    Repaired,
    Broken,
    Missing,
    TooLarge,
}

impl Frontmatter {
    /// Parses a block as Claude Code does. It accepts tabs as indents, and its repair also quotes
    /// the `|` of a block scalar, so that a block with both one of those and a fault is lost.
    pub(crate) fn for_claude(block: Option<&str>) -> Self {
        if block.is_some_and(continues_quote_unindented) {
            return Self::without_fields(Health::Broken);
        }
        Self::parse(block, |line| {
            let content = line.trim_start_matches('\t');
            let needs_quotes = |key: &str, value: &str| {
                key.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte))
                    && (value.contains(": ") || value.contains(|it| "{}[]*&#!|>%@`".contains(it)))
            };
            "  ".repeat(line.len() - content.len()) + &quoted(content, needs_quotes)
        })
    }

    /// Parses a block as Codex does, which repairs fewer values but under any key.
    pub(crate) fn for_codex(block: Option<&str>) -> Self {
        Self::parse(block, |line| {
            quoted(line, |_, value| value.contains(": ") || value.starts_with(['[', '{', '@', '`']))
        })
    }

    /// Parses a block as OpenCode does, which repairs only a value with a colon.
    pub(crate) fn for_opencode(block: Option<&str>) -> Self {
        Self::parse(block, |line| quoted(line, |_, value| value.contains(':')))
    }

    /// What Gemini CLI falls back on: the lines that start with `name:` and `description:`, in any
    /// case. The description goes on until a blank line, a comment or the next key.
    pub(crate) fn line_by_line(block: &str) -> Self {
        let mut fields = Vec::new();
        let mut lines = block.lines().map(str::trim).peekable();
        while let Some(line) = lines.next() {
            let Some((key, value)) = line.split_once(':') else { continue };
            let (key, mut value) = (key.trim().to_lowercase(), value.trim().to_owned());
            if key == "description" {
                while let Some(next) = lines.next_if(|next| continues_value(next)) {
                    value.push(' ');
                    value.push_str(next);
                }
            } else if key != "name" {
                continue;
            }
            let value = value.trim_start_matches(['>', '|']).trim().trim_matches(['"', '\'']);
            fields.push((key.as_str().into(), Node::Text(value.into())));
        }
        Self { fields: fields.into(), health: Health::Repaired, faulty_line: None }
    }

    pub(crate) fn without_fields(health: Health) -> Self {
        Self { fields: Arc::default(), health, faulty_line: None }
    }

    pub(crate) fn to_node(&self) -> Node {
        Node::of_fields(self.fields.iter().cloned())
    }

    /// The last field of that name.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.fields.iter().rfind(|(name, _)| **name == *key).map(|(_, value)| value)
    }

    /// A field that is a string, number or boolean, and not blank.
    pub(crate) fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        self.get(key)?.printed().filter(|text| !text.trim().is_empty())
    }

    /// [`Self::text`], without a copy of a string.
    pub(crate) fn shared_text(&self, key: &str) -> Option<Arc<str>> {
        match (self.text(key)?, self.get(key)?) {
            (_, Node::Text(text)) => Some(text.clone()),
            (printed, _) => Some(printed.into()),
        }
    }

    /// Whether it is valid YAML as it is written, which includes having no key twice.
    pub(crate) fn is_strict_yaml(&self) -> bool {
        self.health == Health::Valid && !self.repeats_a_key()
    }

    pub(crate) fn repeats_a_key(&self) -> bool {
        let mut seen = HashSet::default();
        !self.fields.iter().all(|(key, _)| seen.insert(key))
    }

    /// Whether the field is there, and is neither a string nor empty.
    pub(crate) fn has_other_than_text(&self, key: &str) -> bool {
        !matches!(self.get(key), None | Some(Node::Text(_) | Node::Null | Node::Unread))
    }

    /// The name that it asks for. JavaScript prints a list with commas.
    pub(crate) fn name(&self) -> Option<Arc<str>> {
        match self.get("name")? {
            Node::List(items) => {
                Some(items.iter().filter_map(Node::printed).collect::<Vec<_>>().join(",").into())
            }
            _ => self.shared_text("name"),
        }
    }

    fn parse(block: Option<&str>, repair: impl Fn(&str) -> String) -> Self {
        let Some(block) = block else { return Self::without_fields(Health::Missing) };
        let brackets = || block.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count();
        if block.len() > LARGEST || brackets() > MOST_BRACKETS {
            return Self::without_fields(Health::TooLarge);
        }
        if let Some(fields) = yaml::fields(block) {
            return Self { fields: fields.into(), health: Health::Valid, faulty_line: None };
        }
        let repaired: String = block.lines().map(|line| repair(line) + "\n").collect();
        // The block starts on the file's second line.
        let faulty_line =
            yaml::line_of_error(block).map(|line| line.min(block.lines().count()) + 1);
        match yaml::fields(&repaired) {
            Some(fields) => Self { fields: fields.into(), health: Health::Repaired, faulty_line },
            None => Self { faulty_line, ..Self::without_fields(Health::Broken) },
        }
    }
}

fn continues_value(line: &str) -> bool {
    let is_key = |key: &str| key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let starts_field = line.split_once(':').is_some_and(|(key, _)| is_key(key.trim_end()));
    !line.is_empty() && !line.starts_with('#') && !starts_field
}

/// `key: value` with the value in quotes, if it needs them and has none.
fn quoted(line: &str, needs_quotes: impl Fn(&str, &str) -> bool) -> String {
    let field = line.split_once(':').filter(|it| !it.0.is_empty() && it.1.starts_with([' ', '\t']));
    let Some((key, value)) = field.map(|(key, value)| (key, value.trim())) else {
        return line.into();
    };
    let in_quotes =
        ['"', '\''].iter().any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
    if in_quotes || !needs_quotes(key, value) {
        return line.into();
    }
    format!("{key}: \"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A quoted value that goes on at the start of the next line: libyaml allows it, YAML does not.
fn continues_quote_unindented(block: &str) -> bool {
    let is_unindented = |line: &str| line.starts_with(|first: char| !first.is_whitespace());
    let leaves_open = |line: &str| {
        let mut value = line.split_once(": ").map_or("", |it| it.1).trim_start().chars();
        matches!(value.next(), Some(quote @ ('"' | '\'')) if !value.as_str().contains(quote))
    };
    let mut pairs = block.lines().zip(block.lines().skip(1));
    (block.contains('"') || block.contains('\''))
        && pairs.any(|(line, next)| is_unindented(line) && leaves_open(line) && is_unindented(next))
}

/// The block and the body as Claude Code splits them: any `---` ends the block, even in a value.
pub(crate) fn split_for_claude(text: &str) -> (Option<&str>, &str) {
    let parts = after_opening(text).and_then(|rest| rest.split_once("---"));
    parts.map_or((None, text), |(block, body)| (Some(block), body))
}

/// The block as the other clients find it: only a line of its own ends it.
pub(crate) fn block(text: &str) -> Option<&str> {
    let rest = after_opening(text.trim_start_matches([' ', '\t']))?;
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim() == "---" {
            return rest.get(..length);
        }
        length += line.len();
    }
    None
}

fn after_opening(text: &str) -> Option<&str> {
    let (first, rest) = text.strip_prefix("---")?.split_once('\n')?;
    first.trim().is_empty().then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(block: &str) -> (Option<String>, Health) {
        let frontmatter = Frontmatter::for_claude(Some(block));
        (frontmatter.text("description").map(String::from), frontmatter.health)
    }

    #[test]
    fn what_claude_repairs_is_repaired() {
        for value in ["Use when: asked", "`code` first", "[a] [b]", "**Bold** \\ \"text\""] {
            let block = format!("description: {value}\r\nmetadata:\r\n\tk: v\r\n");
            assert_eq!(read(&block), (Some(value.into()), Health::Repaired));
        }
    }

    #[test]
    fn other_broken_yaml_loses_every_field() {
        for block in ["description: \"a\" then\n", "description: a\n  then: b\n", "- a\n"] {
            assert_eq!(read(block), (None, Health::Broken));
        }
    }

    #[test]
    fn limits_are_exact() {
        let brackets = |count| format!("description: a{}\n", "[".repeat(count));
        assert_eq!(read(&brackets(MOST_BRACKETS)).1, Health::Valid);
        assert_eq!(read(&brackets(MOST_BRACKETS + 1)).1, Health::TooLarge);
        let sized = |size: usize| format!("description: {}", "a".repeat(size - 13));
        assert_eq!(read(&sized(LARGEST)).1, Health::Valid);
        assert_eq!(read(&sized(LARGEST + 1)).1, Health::TooLarge);
    }
}
