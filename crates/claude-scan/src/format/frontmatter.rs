//! The head of a `SKILL.md`, as Claude Code finds and repairs it, and as Codex does.

use std::borrow::Cow;
use std::sync::Arc;

use super::node::Node;
use super::yaml;

/// Past these, the YAML parser's time and memory are no longer small.
const LARGEST: usize = 16 * 1024;
const MOST_BRACKETS: usize = 128;

#[derive(Clone)]
pub(crate) struct Frontmatter {
    /// In the order of the file, duplicates included.
    pub(crate) fields: Arc<[(Arc<str>, Node)]>,
    pub(crate) health: Health,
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

    pub(crate) fn without_fields(health: Health) -> Self {
        Self { fields: Arc::default(), health }
    }

    pub(crate) fn to_node(&self) -> Node {
        Node::Map(Arc::new(self.fields.iter().cloned().collect()))
    }

    /// The last field of that name.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.fields.iter().rfind(|(name, _)| **name == *key).map(|(_, value)| value)
    }

    /// A field that is a string, number or boolean, and not blank.
    pub(crate) fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        self.get(key)?.printed().filter(|text| !text.trim().is_empty())
    }

    /// The name that it asks for. JavaScript prints a list with commas.
    pub(crate) fn name(&self) -> Option<Arc<str>> {
        match self.get("name")? {
            Node::List(items) => {
                Some(items.iter().filter_map(Node::printed).collect::<Vec<_>>().join(",").into())
            }
            _ => self.text("name").map(Arc::from),
        }
    }

    fn parse(block: Option<&str>, repair: impl Fn(&str) -> String) -> Self {
        let Some(block) = block else { return Self::without_fields(Health::Missing) };
        let brackets = || block.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count();
        if block.len() > LARGEST || brackets() > MOST_BRACKETS {
            return Self::without_fields(Health::TooLarge);
        }
        if let Some(fields) = yaml::fields(block) {
            return Self { fields: fields.into(), health: Health::Valid };
        }
        let repaired: String = block.lines().map(|line| repair(line) + "\n").collect();
        match yaml::fields(&repaired) {
            Some(fields) => Self { fields: fields.into(), health: Health::Repaired },
            None => Self::without_fields(Health::Broken),
        }
    }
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
    block.contains(['"', '\''])
        && pairs.any(|(line, next)| is_unindented(line) && leaves_open(line) && is_unindented(next))
}

/// The block and the body as Claude Code splits them: any `---` ends the block, even in a value.
pub(crate) fn split_for_claude(text: &str) -> (Option<&str>, &str) {
    let parts = after_opening(text).and_then(|rest| rest.split_once("---"));
    parts.map_or((None, text), |(block, body)| (Some(block), body))
}

/// The block as Codex finds it: only a line of its own ends it.
pub(crate) fn block_for_codex(text: &str) -> Option<&str> {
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
