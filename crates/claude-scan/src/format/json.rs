//! JSON as JavaScript reads it: the last duplicate key wins, and half an emoji or `1e999` is fine.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use claude_model::Position;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, Visitor};
use serde_json::value::RawValue;

use super::lines::Lines;
use super::node::{self, Key, Map, Node};
use super::parsed::{Excess, MOST_ENTRIES, Oddity, Parsed, decode};
use super::spelling::is_key_for_servers;
use super::syntax::SyntaxError;

/// No client's configuration is nested deeper. Each level reads its text again, so this bounds time.
const DEEPEST: usize = 24;

/// The values that are kept of one file. A small map takes about 350 bytes, so this bounds memory.
/// A state file with the most projects that are allowed stays below it.
const MOST_VALUES: usize = 500_000;

/// The servers and hooks of one file. Each takes about 3 KiB on its way to the result.
const MOST_ITEMS: usize = 20_000;

/// Comments are stripped from a copy of the text. No file that people edit by hand is larger.
const LARGEST_WITH_COMMENTS: usize = 16 * 1024 * 1024;

/// No server's entry is longer.
const SMALL: usize = 16 * 1024;

/// The parts of a file to keep. The rest is checked and passed over, and is never held.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    All,
    /// These fields of a map. A field called `*` stands for all the others.
    Fields(&'static [(&'static str, Keep)]),
    /// This much of a map whose text is short, and nothing of any other value.
    IfSmall(&'static Keep),
    /// This much of each value of a map.
    Each(&'static Keep),
    /// A list of maps, as a map from the `name` of each. The first of a name is kept. Any
    /// other item leaves a null under a made-up key, so that each has the position that it had.
    ByName,
    /// Only whether the value is set, as a flag: `null`, `""` and `[]` are not.
    Presence,
}

pub(crate) fn parse(bytes: &[u8], keep: Keep) -> Parsed {
    let (text, mut oddities) = decode(bytes);
    let mut parsed = parse_strictly(&text, keep);
    if parsed.root.is_none() && text.len() <= LARGEST_WITH_COMMENTS {
        let mut stripped = text.to_string();
        if json_strip_comments::strip(&mut stripped).is_ok() {
            let (stripped, first_error) = (with_line_breaks_of(&text, &stripped), parsed.error);
            parsed = parse_strictly(&stripped, keep);
            if parsed.root.is_some() {
                // A client that allows comments must be told where the comma is.
                let (has_comments, comma) = what_was_stripped(&text, &stripped);
                let at_comma = comma.map(|position| SyntaxError { position, cause: None });
                parsed.error = at_comma.filter(|_| has_comments).or(first_error);
                oddities.extend(comma.map(|_| Oddity::TrailingComma));
                oddities.extend(has_comments.then_some(Oddity::Comments));
            }
        }
    }
    Parsed { oddities, ..parsed }
}

/// Stripping also blanks the line breaks inside a comment, which would move every line after it.
fn with_line_breaks_of(text: &str, stripped: &str) -> String {
    let pairs = text.bytes().zip(stripped.bytes());
    let bytes: Vec<_> =
        pairs.map(|(before, after)| if before == b'\n' { before } else { after }).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether there were comments, and where the first trailing comma was. Stripping puts blanks in
/// place of both, so they start where the two texts differ.
fn what_was_stripped(text: &str, stripped: &str) -> (bool, Option<Position>) {
    let (mut has_comments, mut comma, mut end_of_comment) = (false, None, 0);
    for (index, (before, after)) in text.bytes().zip(stripped.bytes()).enumerate() {
        if before == after || index < end_of_comment {
            continue;
        }
        let Some((head, rest)) = text.split_at_checked(index) else { continue };
        if before == b',' {
            comma.get_or_insert_with(|| Position {
                line: head.matches('\n').count() + 1,
                column: head.rsplit('\n').next().map_or(0, str::len) + 1,
            });
        } else {
            let closing = if rest.starts_with("/*") { "*/" } else { "\n" };
            let length = rest.find(closing).map_or(rest.len(), |at| at + closing.len());
            (has_comments, end_of_comment) = (true, index + length);
        }
    }
    (has_comments, comma)
}

fn parse_strictly(text: &str, keep: Keep) -> Parsed {
    let (usage, lines) = (Usage::default(), Lines::new(text, 1));
    match (Reader { keep, depth: 0, usage: &usage, lines: &lines }).document(text) {
        Err(error) => Parsed { error: Some(error), ..Parsed::default() },
        Ok(_) if usage.is_used_up() => Parsed::over(Excess::Values(MOST_VALUES)),
        Ok(root) if usage.values.get() > MOST_ITEMS && items_in(&root, false) > MOST_ITEMS => {
            Parsed::over(Excess::Items(MOST_ITEMS))
        }
        Ok(root) => Parsed {
            root: Some(root),
            excess: usage.excess.get(),
            values: usage.values.get(),
            replaced: usage.replaced.take(),
            ..Parsed::default()
        },
    }
}

/// The servers and hooks in and below `node`. A group of hooks counts as one more.
fn items_in(node: &Node, is_in_hooks: bool) -> usize {
    let mut count = if is_in_hooks { node.items().len() } else { 0 };
    count += node.items().iter().map(|item| items_in(item, is_in_hooks)).sum::<usize>();
    for (key, value) in node.fields() {
        if is_key_for_servers(key) || key == "hooks" {
            count += value.fields().count();
        }
        count += items_in(value, is_in_hooks || key == "hooks");
    }
    count
}

/// How one file stands against the limits, and what is noted beside its values.
#[derive(Default)]
struct Usage {
    values: Cell<usize>,
    excess: Cell<Option<Excess>>,
    replaced: RefCell<Vec<(Arc<str>, Node)>>,
}

impl Usage {
    fn is_used_up(&self) -> bool {
        self.values.get() > MOST_VALUES
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    keep: Keep,
    depth: usize,
    usage: &'a Usage,
    lines: &'a Lines<'a>,
}

impl Reader<'_> {
    /// An empty file is [`Node::Null`].
    fn document(self, text: &str) -> Result<Node, SyntaxError> {
        if text.trim().is_empty() {
            return Ok(Node::Null);
        }
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let root =
            self.deserialize(&mut deserializer).and_then(|root| deserializer.end().map(|()| root));
        root.map_err(|error| SyntaxError::in_json(text, &error))
    }

    /// Builds a value from text that has already passed as JSON. Looking at its first byte lets
    /// strings and numbers be read more leniently than serde_json would read them.
    fn build(self, raw: &str) -> Node {
        let mut deserializer = serde_json::Deserializer::from_str(raw);
        let built = match raw.as_bytes().first() {
            Some(b'{' | b'[') if self.depth < DEEPEST => deserializer.deserialize_any(self),
            Some(b'{' | b'[') => Ok(self.leave_out(Excess::Depth(DEEPEST))),
            Some(b'"') => Ok(Node::Text(unquoted(raw).into())),
            Some(b't' | b'f') => Ok(Node::Bool(raw == "true")),
            _ => Ok(raw.parse().map_or(Node::Null, Node::Number)),
        };
        built.unwrap_or_default()
    }

    /// The reader for one more value, a level down.
    fn below(self, keep: Keep) -> Self {
        self.usage.values.update(|values| values + 1);
        Self { keep, depth: self.depth + 1, ..self }
    }

    fn is_full(self, entries: usize) -> bool {
        entries > MOST_ENTRIES || self.usage.is_used_up()
    }

    fn leave_out(self, excess: Excess) -> Node {
        self.usage.excess.set(Some(excess));
        Node::Unread
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if matches!(self.keep, Keep::Fields(_) | Keep::Each(_)) {
            return deserializer.deserialize_any(self);
        }
        let raw = <&RawValue>::deserialize(deserializer)?.get();
        Ok(match self.keep {
            Keep::IfSmall(keep) if raw.len() <= SMALL && raw.starts_with('{') => {
                Self { keep: *keep, ..self }.build(raw)
            }
            Keep::IfSmall(_) => Node::Null,
            Keep::Presence => Node::Bool(!matches!(raw, "null" | "\"\"" | "[]")),
            Keep::ByName => by_name(Self { keep: Keep::All, ..self }.build(raw)),
            _ => self.build(raw),
        })
    }
}

fn by_name(list: Node) -> Node {
    if list == Node::Unread {
        return list;
    }
    let mut map = Map::default();
    for (index, item) in list.items().iter().enumerate() {
        match item.text_of("name").filter(|name| !name.contains('\0') && !map.contains_key(*name)) {
            Some(name) => map.insert(name.into(), item.clone()),
            None => map.insert(format!("\0{index}").as_str().into(), Node::Null),
        };
    }
    Node::Map(Arc::new(map))
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut map = Map::default();
        while let Some(written) = access.next_key::<&RawValue>()? {
            let key = unquoted(written.get());
            let keep = match self.keep {
                _ if self.is_full(map.len()) => None,
                Keep::Each(keep) => Some(*keep),
                Keep::Fields(fields) => {
                    let field = fields.iter().find(|(name, _)| *name == key || *name == "*");
                    field.map(|(_, keep)| *keep)
                }
                _ => Some(Keep::All),
            };
            if let Some(keep) = keep {
                let value = access.next_value_seed(self.below(keep))?;
                let line = self.lines.of(written.get());
                if let Some(earlier) = node::insert(&mut map, Key::new(&key, line), value)
                    && self.depth == 0
                    && is_key_for_servers(&key)
                {
                    self.usage.replaced.borrow_mut().push((key.into(), earlier));
                }
            } else {
                access.next_value::<IgnoredAny>()?;
            }
        }
        if map.len() > MOST_ENTRIES {
            return Ok(self.leave_out(Excess::Entries(MOST_ENTRIES)));
        }
        Ok(Node::Map(Arc::new(map)))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while self.keep == Keep::All && !self.is_full(items.len()) {
            match access.next_element_seed(self.below(Keep::All))? {
                Some(item) => items.push(item),
                None => return Ok(Node::List(items.into())),
            }
        }
        while access.next_element::<IgnoredAny>()?.is_some() {}
        if items.len() > MOST_ENTRIES {
            return Ok(self.leave_out(Excess::Entries(MOST_ENTRIES)));
        }
        Ok(Node::List(Arc::new([])))
    }

    // These are reached where a map was expected, so only the type matters.

    fn visit_str<E>(self, _: &str) -> Result<Node, E> {
        Ok(Node::Text("".into()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Bool(flag))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Node, E> {
        Ok(Node::Number(0.0))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Node, E> {
        Ok(Node::Number(0.0))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Node, E> {
        Ok(Node::Number(0.0))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }
}

/// The text of a string that has already passed as JSON.
fn unquoted(raw: &str) -> Cow<'_, str> {
    let text = Lossy::deserialize(&mut serde_json::Deserializer::from_str(raw));
    text.map(|text| text.0).unwrap_or_default()
}

/// A string in which a lone surrogate is replaced. serde_json lets one through only as bytes.
struct Lossy<'de>(Cow<'de, str>);

impl<'de> Deserialize<'de> for Lossy<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;

        impl<'de> Visitor<'de> for Bytes {
            type Value = Lossy<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Lossy<'de>, E> {
                Ok(Lossy(
                    str::from_utf8(bytes)
                        .map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from),
                ))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Lossy<'de>, E> {
                // Each of a surrogate's three bytes becomes a replacement character; keep one.
                let text = String::from_utf8_lossy(bytes);
                Ok(Lossy(text.replace("\u{fffd}\u{fffd}\u{fffd}", "\u{fffd}").into()))
            }
        }

        deserializer.deserialize_bytes(Bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(text: &str) -> Parsed {
        parse(text.as_bytes(), Keep::All)
    }

    #[test]
    fn what_javascript_accepts_is_accepted() {
        let root = all(r#"{"a": 1, "s\ud83d": "x\ud83d", "n": 1e999, "a": [true]}"#).root.unwrap();
        assert_eq!(root.fields().map(|it| it.0).collect::<Vec<_>>(), ["a", "s\u{fffd}", "n"]);
        assert_eq!(root.text_of("s\u{fffd}"), Some("x\u{fffd}"));
        assert_eq!(root.items_of("a")[0].flag(), Some(true));
    }

    #[test]
    fn only_the_wanted_fields_are_held() {
        const KEEP: Keep = Keep::Fields(&[("p", Keep::Each(&Keep::Fields(&[("x", Keep::All)])))]);
        let text = r#"{"other": "\ud83d", "p": {"a": {"x": "kept", "y": 2}, "b": [1]}}"#;
        let root = parse(text.as_bytes(), KEEP).root.unwrap();
        assert_eq!(root.at(&["p", "a", "x"]).and_then(Node::text), Some("kept"));
        assert!(root.get("other").is_none() && root.at(&["p", "a", "y"]).is_none());
    }

    #[test]
    fn comments_are_an_oddity_and_a_cut_is_an_error() {
        let commented = all("{\n // note\n \"a\": \"//\" /* x, */\n}");
        assert!(commented.oddities == [Oddity::Comments]);
        assert_eq!(commented.error.map(|it| (it.position.line, it.position.column)), Some((2, 2)));
        assert_eq!(commented.root.unwrap().text_of("a"), Some("//"));

        let cut = all("{\n \"a\": [1");
        assert!(cut.root.is_none());
        assert_eq!(cut.error.map(|it| it.position.line), Some(2));
    }

    #[test]
    fn trailing_comma_is_told_apart_from_a_comment() {
        assert!(all("[1,]").oddities == [Oddity::TrailingComma]);
        let both = all("// a, b\n[1, /* c */ ]");
        assert!(both.oddities == [Oddity::TrailingComma, Oddity::Comments]);
        assert_eq!(both.error.map(|it| it.position), Some(Position { line: 2, column: 3 }));
    }

    #[test]
    fn oversized_list_costs_that_list_alone() {
        let list = |length| format!(r#"{{"big": [{}0], "a": "x"}}"#, "0,".repeat(length - 1));
        assert_eq!(all(&list(MOST_ENTRIES)).excess, None);
        let parsed = all(&list(MOST_ENTRIES + 1));
        assert_eq!(parsed.excess, Some(Excess::Entries(MOST_ENTRIES)));
        assert_eq!(parsed.root.unwrap().text_of("a"), Some("x"));
    }

    #[test]
    fn deep_value_costs_that_value_alone() {
        let nested =
            |depth| format!(r#"{{"a": "x", "b": {}{}}}"#, "[".repeat(depth), "]".repeat(depth));
        assert_eq!(all(&nested(DEEPEST - 1)).excess, None);
        let parsed = all(&nested(DEEPEST));
        assert_eq!(parsed.excess, Some(Excess::Depth(DEEPEST)));
        assert_eq!(parsed.root.unwrap().text_of("a"), Some("x"));
    }
}
