//! The top-level fields of a YAML document. serde_yaml is archived and needs guards, so it is used
//! nowhere else. The caller bounds the size; this module sees to it that no alias is expanded.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, VariantAccess, Visitor};

/// Stands in for `*` during a parse, which turns every alias into ordinary text.
const STAR: char = '\u{f8f0}';

/// Stands in for the escape character, so that a colour code is later removed whole.
const ESCAPE: char = '\u{f8f1}';

/// A field's value, as far as any client's rule looks at it.
#[derive(Clone, PartialEq)]
pub(crate) enum Field {
    /// A string, number or boolean, as JavaScript would print it.
    Text(String),
    List(Vec<String>),
    Alias,
    /// A map, or nothing.
    Other,
}

/// The fields in the order of the text, duplicates included; `None` if `text` is not YAML.
pub(super) fn fields(text: &str) -> Option<Vec<(String, Field)>> {
    plain_fields(text).or_else(|| parsed_fields(text))
}

/// Most frontmatter is a few `key: words` lines, which need no parser and mean the same without.
fn plain_fields(text: &str) -> Option<Vec<(String, Field)>> {
    let is_word = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_alphabetic())
            && !["true", "false", "null"].iter().any(|it| it.eq_ignore_ascii_case(text))
    };
    let line = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let value = value.trim_matches(' ');
        let plain = is_word(key)
            && key.len() <= 64
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && is_word(value)
            && value.bytes().fold(true, |all, it| {
                all & matches!(it, b' '..=b'~') & (it != b':') & (it != b'#')
            });
        plain.then(|| (key.to_owned(), Field::Text(value.to_owned())))
    };
    text.lines().map(line).collect()
}

fn parsed_fields(text: &str) -> Option<Vec<(String, Field)>> {
    // Claude Code's parser lets control characters through, and libyaml does not.
    let unusual = |it: char| {
        (it.is_control() && !"\t\r\n".contains(it)) || "\u{2028}\u{2029}\u{feff}".contains(it)
    };
    let text = text.replace('\u{1b}', &ESCAPE.to_string()).replace(unusual, " ");
    if text.contains('*') {
        // Skipping a document does not follow its aliases, but does tell whether it is valid.
        serde_yaml::from_str::<IgnoredAny>(&text).ok()?;
    }
    let Top(fields) = serde_yaml::from_str(&text.replace('*', &STAR.to_string())).ok()?;
    let restore = |starred: &str| starred.replace(STAR, "*").replace(ESCAPE, "\u{1b}");
    let names_an_anchor = |value: &str| {
        value
            .strip_prefix(STAR)
            .is_some_and(|name| !name.is_empty() && text.contains(&format!("&{name}")))
    };
    let fields = fields.into_iter().map(|(key, field)| {
        let field = match field {
            Field::Text(value) if names_an_anchor(&value) => Field::Alias,
            Field::Text(value) => Field::Text(restore(&value)),
            Field::List(items) => Field::List(items.iter().map(|item| restore(item)).collect()),
            other => other,
        };
        (restore(&key), field)
    });
    Some(fields.collect())
}

struct Top(Vec<(String, Field)>);

impl<'de> Deserialize<'de> for Top {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Top(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Top {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = access.next_entry()? {
            if let Field::Text(key) = key {
                self.0.push((key, value));
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyField)
    }
}

struct AnyField;

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),+) => {$(
        fn $visit<E>(self, value: $scalar) -> Result<Field, E> {
            Ok(Field::Text(value.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for AnyField {
    type Value = Field;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    scalars!(visit_str: &str, visit_bool: bool, visit_f64: f64);
    scalars!(visit_u64: u64, visit_i64: i64, visit_u128: u128, visit_i128: i128);

    fn visit_unit<E>(self) -> Result<Field, E> {
        Ok(Field::Other)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Field, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            if let Field::Text(text) = item {
                items.push(text);
            }
        }
        Ok(Field::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, access: A) -> Result<Field, A::Error> {
        IgnoredAny.visit_map(access).map(|_| Field::Other)
    }

    /// `!word text` is a tag and a value, of which the clients keep the value.
    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Field, A::Error> {
        access.variant::<IgnoredAny>()?.1.newtype_variant()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn alias_is_named_and_a_star_in_text_is_kept() {
        let found = fields("a: &x one\nb: *x\nc: two * three\n").unwrap();
        assert!(found[1].1 == Field::Alias);
        assert!(found[2].1 == Field::Text("two * three".into()));
    }

    #[test]
    fn value_may_start_with_a_colour_code() {
        assert!(fields("a: \u{1b}[31mred\n").unwrap()[0].1 == Field::Text("\u{1b}[31mred".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn shortcut_agrees_with_the_parser(text in "([a-z][a-z0-9_-]{0,5}: {1,2}[a-zA-Z][ -\"$-9;-~]{0,12}\r?\n){1,3}") {
            if let Some(plain) = plain_fields(&text) {
                prop_assert!(Some(plain) == parsed_fields(&text));
            }
        }
    }
}
