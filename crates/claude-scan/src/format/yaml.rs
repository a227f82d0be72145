//! The fields of a YAML document. serde_yaml is archived and needs guards, so it is used
//! nowhere else. The caller bounds the size; this module sees to it that no alias is expanded.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, VariantAccess, Visitor};

use super::lines::{Line, Lines};
use super::node::{Key, Node};

/// Stands in for `*` during a parse, which turns every alias into ordinary text.
const STAR: char = '\u{f8f0}';

/// Stands in for the escape character, so that a colour code is later removed whole.
const ESCAPE: char = '\u{f8f1}';

/// Frontmatter starts below the `---` on the first line of its file.
const FIRST_LINE: u32 = 2;

/// The fields in the order of the text, duplicates included; `None` if `text` is not YAML.
/// An alias is a [`Node::Unread`].
pub(super) fn fields(text: &str) -> Option<Vec<(Key, Node)>> {
    let mut guarded = without_controls(text);
    if guarded.contains('*') {
        // Skipping a document does not follow its aliases, but does tell whether it is valid.
        serde_yaml::from_str::<IgnoredAny>(&guarded).ok()?;
        guarded = guarded.replace('*', &STAR.to_string()).into();
    }
    let value =
        Value { text, lines: &Lines::new(&guarded, FIRST_LINE), last_line: &Cell::default() };
    serde_yaml::Deserializer::from_str(&guarded).deserialize_map(Fields(value)).ok()
}

/// Claude Code's parser lets control characters through, and libyaml does not.
fn without_controls(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let replaced = |character| match character {
        '\u{1b}' => ESCAPE,
        '\t' | '\r' | '\n' => character,
        '\u{2028}' | '\u{2029}' | '\u{feff}' => ' ',
        _ if character.is_control() => ' ',
        _ => character,
    };
    text.chars().map(replaced).collect()
}

/// The line, from 1, at which a strict parser gives up.
pub(super) fn line_of_error(text: &str) -> Option<usize> {
    Some(serde_yaml::from_str::<IgnoredAny>(text).err()?.location()?.line())
}

/// Reads the fields of a map.
struct Fields<'a>(Value<'a>);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Vec<(Key, Node)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = access.next_key_seed(self.0)? {
            let line = self.0.last_line.take();
            let value = access.next_value_seed(self.0)?;
            self.0.last_line.take();
            if let Some(key) = key.printed() {
                fields.push((Key::new(&key, line), value));
            }
        }
        Ok(fields)
    }
}

/// Reads any value of the document `text`.
#[derive(Clone, Copy)]
struct Value<'a> {
    text: &'a str,
    lines: &'a Lines<'a>,
    /// The line of the string that was just read. serde_yaml gives no positions, but it lends each
    /// string that needs no unescaping from the text, which shows where it is.
    last_line: &'a Cell<Option<Line>>,
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! numbers {
    ($($visit:ident: $number:ty),+) => {$(
        fn $visit<E>(self, number: $number) -> Result<Node, E> {
            Ok(Node::Number(number as f64))
        }
    )+};
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    numbers!(visit_f64: f64, visit_u64: u64, visit_i64: i64, visit_u128: u128, visit_i128: i128);

    fn visit_borrowed_str<E: de::Error>(self, value: &'de str) -> Result<Node, E> {
        self.last_line.set(self.lines.of(value));
        self.visit_str(value)
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        if value.is_ascii() {
            return Ok(Node::Text(value.into()));
        }
        let anchor = value.strip_prefix(STAR).filter(|name| !name.is_empty());
        if anchor.is_some_and(|name| self.text.contains(&format!("&{name}"))) {
            return Ok(Node::Unread);
        }
        Ok(Node::Text(value.replace(STAR, "*").replace(ESCAPE, "\u{1b}").into()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Bool(flag))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Node::List(items.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        Ok(Node::of_fields(Fields(self).visit_map(access)?))
    }

    /// `!word text` is a tag and a value, of which the clients keep the value.
    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let (IgnoredAny, value) = access.variant()?;
        value.newtype_variant_seed(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alias_is_unread_and_a_star_in_text_is_kept() {
        let found = fields("a: &x one\nb: *x\nc: two * three\n").unwrap();
        assert!(found[1].1 == Node::Unread);
        assert_eq!(found[2].1.text(), Some("two * three"));
    }

    #[test]
    fn value_may_start_with_a_colour_code() {
        assert_eq!(fields("a: \u{1b}[31mred\n").unwrap()[0].1.text(), Some("\u{1b}[31mred"));
    }
}
