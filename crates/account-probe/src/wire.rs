//! Reading a CLI's JSON one field at a time.
//!
//! A field that is missing or has another type reads as `None`, so a change to one field in a new
//! CLI version does not break the others. A value that is not asked for is never copied, and a
//! parser's error is dropped, since either may hold secrets.

use std::collections::BTreeMap;
use std::fmt;

use claude_model::ProbeError;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The most servers, plugins, tools or fields in one list or object. A parsed entry takes up to a
/// hundred times its size, so the limit on an answer's bytes alone does not bound the memory.
pub(crate) const MAX_ENTRIES: usize = 10_000;

/// A JSON object. It may hold secrets, so it has no `Debug`.
#[derive(Default)]
pub(crate) struct Object<'a>(BTreeMap<Text, &'a RawValue>);

impl<'a> Object<'a> {
    /// Fails with [`ProbeError::Garbage`] or [`ProbeError::TooMuchOutput`].
    pub(crate) fn parse(json: &'a str) -> Result<Self, ProbeError> {
        let Fields(fields) = serde_json::from_str(json).map_err(|_| ProbeError::Garbage)?;
        if fields.len() > MAX_ENTRIES { Err(ProbeError::TooMuchOutput) } else { Ok(Self(fields)) }
    }

    /// Parses one element at a time. One that is no object reads as empty, so that it is counted.
    pub(crate) fn parse_list(json: &'a str) -> Result<impl Iterator<Item = Self>, ProbeError> {
        if list_length(json).ok_or(ProbeError::Garbage)? > MAX_ENTRIES {
            return Err(ProbeError::TooMuchOutput);
        }
        let elements: Vec<&RawValue> =
            serde_json::from_str(json).map_err(|_| ProbeError::Garbage)?;
        Ok(elements.into_iter().map(|element| Self::parse(element.get()).unwrap_or_default()))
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

    /// A list of strings. It is empty if any element is something else.
    pub(crate) fn texts(&self, key: &str) -> Vec<String> {
        let raw = self.raw(key).filter(|raw| list_length(raw).is_some_and(|it| it <= MAX_ENTRIES));
        raw.and_then(|raw| serde_json::from_str(raw).ok()).unwrap_or_default()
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
        Self::parse(self.raw(key)?).ok()
    }

    pub(crate) fn list(
        &self,
        key: &str,
    ) -> Result<impl Iterator<Item = Self> + use<'a>, ProbeError> {
        Self::parse_list(self.raw(key).ok_or(ProbeError::Garbage)?)
    }

    /// The size of a list or a map, or a number that stands for it.
    pub(crate) fn count(&self, key: &str) -> Option<usize> {
        let raw = self.raw(key)?;
        match Self::parse(raw) {
            Ok(Self(fields)) => Some(fields.len()),
            Err(_) => list_length(raw).or_else(|| raw.parse().ok()),
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|Text(key)| key.as_str())
    }

    /// The field's JSON as it was written.
    pub(crate) fn raw(&self, key: &str) -> Option<&'a str> {
        self.0.get(key).map(|raw| raw.get())
    }
}

/// It allocates nothing, since `IgnoredAny` has no size.
fn list_length(json: &str) -> Option<usize> {
    serde_json::from_str::<Vec<IgnoredAny>>(json).ok().map(|list| list.len())
}

/// An object's fields, up to one more than the limit.
struct Fields<'a>(BTreeMap<Text, &'a RawValue>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let Self(mut fields) = self;
        while let Some((key, value)) = entries.next_entry()? {
            if fields.len() <= MAX_ENTRIES {
                fields.insert(key, value);
            }
        }
        Ok(Self(fields))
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
        assert!(Object::parse("[]").is_err());
    }

    #[test]
    fn list_and_object_are_refused_only_past_the_limit() {
        let list = |length| format!("[{}]", vec!["0"; length].join(","));
        let object = |length| {
            let fields: Vec<_> = (0..length).map(|key| format!(r#""{key}":0"#)).collect();
            format!("{{{}}}", fields.join(","))
        };
        assert_eq!(Object::parse_list(&list(MAX_ENTRIES)).unwrap().count(), MAX_ENTRIES);
        assert_eq!(Object::parse(&object(MAX_ENTRIES)).unwrap().keys().count(), MAX_ENTRIES);
        let refused = Some(ProbeError::TooMuchOutput);
        assert_eq!(Object::parse_list(&list(MAX_ENTRIES + 1)).err(), refused);
        assert_eq!(Object::parse(&object(MAX_ENTRIES + 1)).err(), refused);
    }
}
