use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

/// Keys keep the order of the file, on which some rules depend.
pub(super) type Map = IndexMap<Arc<str>, Node, foldhash::fast::RandomState>;

/// A value from a JSON, TOML or YAML file. It may be a secret, so it has no `Debug`, `Display` or
/// `Serialize`, and never leaves the crate. Cloning is cheap.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Node {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<Map>),
    /// A value that heads left unread: one over a limit, or a YAML alias.
    Unread,
}

impl Node {
    /// A map of texts.
    pub(crate) fn map_of(fields: &[(&str, &str)]) -> Self {
        let field = |(key, text): &(&str, &str)| ((*key).into(), Self::Text((*text).into()));
        Self::Map(Arc::new(fields.iter().map(field).collect()))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(map) => map.get(key),
            _ => None,
        }
    }

    /// The value at `path`. Whatever lies below an unread value is unread too.
    pub(crate) fn at(&self, path: &[&str]) -> Option<&Self> {
        let mut node = self;
        for key in path {
            if *node != Self::Unread {
                node = node.get(key)?;
            }
        }
        Some(node)
    }

    /// How many keys come before `key` in a map.
    pub(crate) fn position_of(&self, key: &str) -> Option<usize> {
        match self {
            Self::Map(map) => map.get_index_of(key),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A string, number or boolean, as JavaScript would print it.
    pub(crate) fn printed(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(text) => Some(Cow::Borrowed(text)),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub(crate) fn flag_of(&self, key: &str) -> Option<bool> {
        self.get(key)?.flag()
    }

    /// The items of a list; none for anything else.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The items of a list, or else the value itself.
    pub(crate) fn one_or_many(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            other => std::slice::from_ref(other),
        }
    }

    /// The texts in the list at `key`.
    pub(crate) fn texts_of(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.items_of(key).iter().filter_map(Self::text)
    }

    /// The fields of a map; none for anything else.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let map = if let Self::Map(map) = self { Some(map) } else { None };
        map.into_iter().flat_map(|map| map.iter()).map(|(key, value)| (&**key, value))
    }

    pub(crate) fn fields_of(&self, key: &str) -> impl Iterator<Item = (&str, &Self)> + use<'_> {
        self.get(key).into_iter().flat_map(Self::fields)
    }

    pub(crate) fn has_unread_part(&self) -> bool {
        *self == Self::Unread
            || self.items().iter().any(Self::has_unread_part)
            || self.fields().any(|(_, value)| value.has_unread_part())
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// This map, with each field of `stronger` in the place of its own.
    pub(crate) fn overlaid(&self, stronger: &Self) -> Self {
        let fields = self.fields().chain(stronger.fields());
        Self::Map(Arc::new(fields.map(|(key, value)| (key.into(), value.clone())).collect()))
    }

    /// A map without the field `key`.
    pub(crate) fn without(&self, key: &str) -> Self {
        let others = self.fields().filter(|(name, _)| *name != key);
        Self::Map(Arc::new(others.map(|(name, value)| (name.into(), value.clone())).collect()))
    }

    /// `stronger` laid over this, key by key. Anything but two maps is replaced.
    pub(crate) fn merged(&self, stronger: &Self) -> Self {
        let (Self::Map(below), Self::Map(above)) = (self, stronger) else {
            return stronger.clone();
        };
        let mut map = Map::clone(below);
        for (key, value) in above.iter() {
            let value = map.get(key).map_or_else(|| value.clone(), |weaker| weaker.merged(value));
            map.insert(key.clone(), value);
        }
        Self::Map(Arc::new(map))
    }
}
