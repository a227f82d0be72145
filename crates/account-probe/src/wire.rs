//! Reading a CLI's JSON one field at a time.
//!
//! A field that is missing or has another type is `None`, so that a change in one field costs
//! that field alone. A value that is not asked for is never copied, and no parser error exists.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

/// A JSON object. It may hold secrets, so it has no `Debug`.
#[derive(Default)]
pub(crate) struct Object<'a>(BTreeMap<Text, &'a RawValue>);

impl<'a> Object<'a> {
    pub(crate) fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok().map(Self)
    }

    /// An element that is no object is an empty one, so that it is still counted.
    pub(crate) fn parse_list(json: &'a str) -> Option<Vec<Self>> {
        let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        Some(elements.iter().map(|it| Self::parse(it.get()).unwrap_or_default()).collect())
    }

    /// Whether the field is there, and not null.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.raw(key).is_some_and(|raw| raw != "null")
    }

    pub(crate) fn is_null(&self, key: &str) -> bool {
        self.raw(key) == Some("null")
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.raw(key)?).ok().map(|Text(text)| text)
    }

    pub(crate) fn is(&self, key: &str, text: &str) -> bool {
        self.text(key).is_some_and(|found| found == text)
    }

    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.raw(key)?.parse().ok()
    }

    pub(crate) fn integer(&self, key: &str) -> Option<i64> {
        self.raw(key)?.parse().ok()
    }

    pub(crate) fn object(&self, key: &str) -> Option<Self> {
        Self::parse(self.raw(key)?)
    }

    pub(crate) fn list(&self, key: &str) -> Option<Vec<Self>> {
        Self::parse_list(self.raw(key)?)
    }

    /// The size of a list or a map, or a number that stands for it.
    pub(crate) fn count(&self, key: &str) -> Option<usize> {
        let raw = self.raw(key)?;
        let list = serde_json::from_str::<Vec<&RawValue>>(raw).ok().map(|list| list.len());
        list.or_else(|| Self::parse(raw).map(|map| map.0.len())).or_else(|| raw.parse().ok())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|Text(key)| key.as_str())
    }

    /// The field's JSON as it was written.
    pub(crate) fn raw(&self, key: &str) -> Option<&'a str> {
        self.0.get(key).map(|raw| raw.get())
    }
}

/// A string that may hold a lone surrogate, which JavaScript writes when it cuts a message.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Text(String);

impl std::borrow::Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;

        impl Visitor<'_> for Lossy {
            type Value = Text;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }

        deserializer.deserialize_bytes(Lossy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_field_costs_that_field_alone() {
        let object = Object::parse(r#"{"cut":"a\ud83d","name":7,"tools":{"a":1,"b":2}}"#).unwrap();
        assert!(object.text("cut").unwrap().starts_with('a'));
        assert_eq!((object.text("name"), object.count("tools")), (None, Some(2)));
        assert!(Object::parse("[]").is_none());
    }
}
