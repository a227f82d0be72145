use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::str::FromStr;

use crate::{Sentence, say};

/// A fieldless enum whose values have stable spellings in JSON and on the command line.
pub trait Word: Copy + Eq + 'static {
    /// Every value, in the order of declaration.
    const ALL: &'static [Self];

    /// The stable spelling.
    fn word(self) -> &'static str;

    /// The value's doc comment, with a space before each line. For a code, the first paragraph says
    /// what the code means, and the second says what to do.
    fn documentation(self) -> &'static str;

    /// The value with that spelling.
    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

/// The error for text that is not a value of an enum. The message says what was expected, and never
/// repeats the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownValue {
    expected: Sentence,
}

impl UnknownValue {
    pub(crate) fn new(expected: Sentence) -> Self {
        Self { expected }
    }

    pub(crate) fn of<T: Word>() -> Self {
        let words: Vec<_> = T::ALL.iter().map(|value| value.word()).collect();
        Self::new(say!("one of {}", words))
    }
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown value: expected {}", self.expected)
    }
}

impl core::error::Error for UnknownValue {}

/// Deserialises a value from its spelling. `Copy` rules out any type that could keep the text.
pub(crate) struct Spelling<T>(pub(crate) PhantomData<T>);

impl<T: Copy + FromStr<Err = UnknownValue>> serde::de::Visitor<'_> for Spelling<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

/// Declares a [`Word`] enum, which is listed, written and parsed by one list of spellings.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[doc = $doc:literal])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $doc])* $variant,)+
        }

        impl $name {
            /// Every value of this version.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)+];

            /// The spelling in JSON.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl $crate::Word for $name {
            const ALL: &'static [Self] = Self::ALL;

            fn word(self) -> &'static str {
                self.as_str()
            }

            fn documentation(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($doc, "\n"),*),)+
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl core::str::FromStr for $name {
            type Err = $crate::UnknownValue;

            fn from_str(text: &str) -> Result<Self, $crate::UnknownValue> {
                $crate::Word::from_word(text).ok_or_else($crate::UnknownValue::of::<Self>)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_str($crate::word::Spelling(core::marker::PhantomData))
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    };
}

pub(crate) use words;
