//! The types that cannot carry a name. [`NameFree`] is implemented here and nowhere else.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use claude_model::{
    AttentionCode, Client, Connection, ItemKind, Level, Runner, Scope, SkipCode, Source, State,
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Made of counts, flags and fieldless enums alone, so that no name fits in it.
///
/// ```
/// fn reply(_: impl heads::NameFree) {}
/// let _ = |result: heads::view::Summary| reply(result);
/// ```
///
/// ```compile_fail
/// fn reply(_: impl heads::NameFree) {}
/// let _ = |result: heads::view::Listing| reply(result);
/// ```
pub trait NameFree: sealed::Sealed + Copy + 'static {}

pub(crate) mod sealed {
    pub trait Sealed {}

    /// A key of a [`Tally`](super::Tally): one of a fixed, small set of values.
    pub trait Key: Copy + Eq + serde::Serialize + std::fmt::Debug + 'static {
        fn all() -> impl Iterator<Item = Self>;
    }
}

impl<T: sealed::Sealed + Copy + 'static> NameFree for T {}

impl sealed::Sealed for bool {}
impl sealed::Sealed for crate::NotProbed {}
#[cfg(any(feature = "http", feature = "mcp"))]
impl sealed::Sealed for crate::serving::Refusal {}
#[cfg(feature = "http")]
impl sealed::Sealed for crate::http::OpenApi {}
impl sealed::Sealed for u32 {}
impl sealed::Sealed for usize {}
impl<T: NameFree> sealed::Sealed for Option<T> {}
impl<K: sealed::Key> sealed::Sealed for Tally<K> {}
impl<T: NameFree> sealed::Sealed for Bounded<T> {}
impl sealed::Sealed for Client {}
impl sealed::Sealed for ItemKind {}
impl sealed::Sealed for Level {}
impl sealed::Sealed for Scope {}
impl sealed::Sealed for crate::view::ProblemCode {}
impl sealed::Sealed for crate::view::Platform {}

/// Declares a view that is [`NameFree`], which compiles only if each of its fields is.
macro_rules! counts {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[derive(schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)+
        }

        impl $crate::name_free::sealed::Sealed for $name where $($type: $crate::NameFree,)+ {}
    };
}

pub(crate) use counts;

macro_rules! keys {
    ($($key:ty),+) => {$(
        const _: () = assert!(<$key>::ALL.len() <= SLOTS);

        impl sealed::Key for $key {
            fn all() -> impl Iterator<Item = Self> {
                Self::ALL.iter().copied()
            }
        }
    )+};
}

keys!(AttentionCode, Connection, Runner, SkipCode, State);

impl sealed::Key for Source {
    fn all() -> impl Iterator<Item = Self> {
        Source::all()
    }
}

/// Enough for the largest set of keys.
const SLOTS: usize = Client::ALL.len() * Scope::ALL.len();

/// A count for each value of an enum. In JSON it is a map without the zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tally<K> {
    counts: [usize; SLOTS],
    keys: PhantomData<K>,
}

impl<K: sealed::Key> Tally<K> {
    pub(crate) fn of(keys: impl IntoIterator<Item = K>) -> Self {
        let mut counts = [0; SLOTS];
        for key in keys {
            for (slot, count) in K::all().zip(&mut counts) {
                if slot == key {
                    *count += 1;
                }
            }
        }
        Self { counts, keys: PhantomData }
    }

    /// The count for `key`.
    pub fn get(&self, key: K) -> usize {
        self.iter().find(|(slot, _)| *slot == key).map_or(0, |(_, count)| count)
    }

    /// The sum of all counts.
    pub fn total(&self) -> usize {
        self.counts.iter().copied().fold(0, usize::saturating_add)
    }

    /// The keys whose count is not zero, with that count.
    pub fn iter(&self) -> impl Iterator<Item = (K, usize)> + use<K> {
        K::all().zip(self.counts).filter(|(_, count)| *count > 0)
    }
}

impl<K: sealed::Key> fmt::Debug for Tally<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl<K: sealed::Key> Serialize for Tally<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, K: sealed::Key + Ord + Deserialize<'de>> Deserialize<'de> for Tally<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = BTreeMap::<K, usize>::deserialize(deserializer)?;
        let mut counts = [0; SLOTS];
        for (key, count) in K::all().zip(&mut counts) {
            *count = given.get(&key).copied().unwrap_or_default();
        }
        Ok(Self { counts, keys: PhantomData })
    }
}

impl<K> JsonSchema for Tally<K> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Tally".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}})
    }
}

/// More rows than this are of no use in a bug report.
const MOST_ROWS: usize = 500;

/// A list of at most 500 values. Unlike a `Vec`, it is `Copy`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounded<T>([Option<T>; MOST_ROWS]);

impl<T: Copy> Bounded<T> {
    /// The first of `values`, as many as fit.
    pub(crate) fn of(values: impl IntoIterator<Item = T>) -> Self {
        let mut values = values.into_iter().fuse();
        Self(std::array::from_fn(|_| values.next()))
    }

    /// The values, in order.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Bounded<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Copy + Serialize> Serialize for Bounded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for Bounded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::of)
    }
}
