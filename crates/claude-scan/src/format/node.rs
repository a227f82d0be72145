use std::borrow::{Borrow, Cow};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::MutableKeys;

use super::lines::Line;

/// Keys keep the order of the file, on which some rules depend.
pub(super) type Map = IndexMap<Key, Node, foldhash::fast::RandomState>;

/// A key of a map, with the line on which it is written. The line takes no part in comparing or
/// hashing, so an entry that has only moved is unchanged.
#[derive(Clone)]
pub(crate) struct Key {
    name: Arc<str>,
    line: Option<Line>,
}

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
    /// A map in which the last field of a name counts.
    pub(crate) fn of_fields(fields: impl IntoIterator<Item = (Key, Self)>) -> Self {
        let mut map = Map::default();
        for (key, value) in fields {
            insert(&mut map, key, value);
        }
        Self::Map(Arc::new(map))
    }

    /// A map with `value` as its one field.
    pub(crate) fn under(key: &str, value: Self) -> Self {
        Self::of_fields([(key.into(), value)])
    }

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

    /// The line, from 1, of the last key of `path`.
    pub(crate) fn line_at(&self, path: &[&str]) -> Option<usize> {
        let (last, parents) = path.split_last()?;
        let Self::Map(map) = self.at(parents)? else { return None };
        map.get_key_value(*last)?.0.line()
    }

    /// The line of a map's first key. An item of a list has no key of its own, and is found by this.
    pub(crate) fn first_line(&self) -> Option<usize> {
        let Self::Map(map) = self else { return None };
        map.keys().filter_map(Key::line).min()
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

    /// This value without the parts that `is_dropped`, and without the lists and maps that are then
    /// empty or dropped. `None` if nothing is left.
    pub(crate) fn pruned(&self, is_dropped: &impl Fn(&Self) -> bool) -> Option<Self> {
        if is_dropped(self) {
            return None;
        }
        let rest = match self {
            Self::List(items) => {
                Self::List(items.iter().filter_map(|it| it.pruned(is_dropped)).collect())
            }
            Self::Map(map) => Self::of_fields(
                map.iter()
                    .filter_map(|(key, value)| Some((key.clone(), value.pruned(is_dropped)?))),
            ),
            _ => return Some(self.clone()),
        };
        let is_empty = rest.items().is_empty() && rest.fields().next().is_none();
        (!is_empty && !is_dropped(&rest)).then_some(rest)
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

/// Like [`IndexMap::insert`], but a repeated key gets the line of the value that counts.
pub(super) fn insert(map: &mut Map, key: Key, value: Node) -> Option<Node> {
    let line = key.line;
    let (index, earlier) = map.insert_full(key, value);
    if let Some((key, _)) = map.get_index_mut2(index) {
        key.line = line;
    }
    earlier
}

impl Key {
    pub(super) fn new(name: &str, line: Option<Line>) -> Self {
        Self { name: name.into(), line }
    }

    fn line(&self) -> Option<usize> {
        self.line?.get().try_into().ok()
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::new(name, None)
    }
}

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        &self.name
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
