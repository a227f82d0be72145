//! Settings that come from several files. Each lookup can answer "unread", so a rule cannot take
//! a file that heads did not read for an empty one.

use std::sync::Arc;

use claude_model::{Location, Provenance, Scope};
use foldhash::HashMap;

use crate::facts::{Loaded, Unread};
use crate::format::Node;

/// One settings file that exists.
#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) location: Location,
    pub(crate) provenance: Arc<Provenance>,
    pub(crate) loaded: Loaded,
}

/// Found, absent, or unread: a file that could hold the answer was not read.
pub(crate) type Lookup<T> = Result<Option<T>, Unread>;

/// The files that apply in one folder, weakest first.
#[derive(Clone)]
pub(crate) struct Layers<'a>(Vec<&'a Layer>);

/// The names on one list, which all the layers add to.
pub(crate) struct Names<'a> {
    found: HashMap<String, &'a Layer>,
    unread: Option<Unread>,
    normalise: fn(&str) -> String,
}

impl Layer {
    /// `None` if there is no such file.
    pub(crate) fn new(loaded: Loaded, provenance: &Arc<Provenance>) -> Option<Self> {
        let location = match &loaded {
            Loaded::Absent => return None,
            Loaded::Unread(Unread(skipped)) | Loaded::Invalid(skipped, _) => skipped.path.clone(),
            Loaded::Valid(document) => document.file.location.clone(),
        };
        Some(Self { location, provenance: provenance.clone(), loaded })
    }

    pub(crate) fn scope(&self) -> Scope {
        self.provenance.source.scope
    }

    pub(crate) fn is_in_project(&self) -> bool {
        matches!(self.scope(), Scope::Project | Scope::Local)
    }
}

impl<'a> Layers<'a> {
    pub(crate) fn new(weakest_first: impl IntoIterator<Item = &'a Layer>) -> Self {
        Self(weakest_first.into_iter().collect())
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &'a Layer> + Clone {
        self.0.iter().copied()
    }

    pub(crate) fn only(&self, counts: impl Fn(&Layer) -> bool) -> Self {
        Self::new(self.iter().filter(|layer| counts(layer)))
    }

    /// Fails if any of the files was not read.
    pub(crate) fn were_read(&self) -> Result<(), Unread> {
        self.iter().try_for_each(|layer| layer.loaded.was_read())
    }

    /// Fails if a file that can overrule `file` was not read.
    pub(crate) fn stronger_were_read(&self, file: &Location) -> Result<(), Unread> {
        let mut stronger = self.iter().rev().take_while(|layer| layer.location != *file);
        stronger.try_for_each(|layer| layer.loaded.was_read())
    }

    /// The value at `path` in the strongest layer that has one.
    pub(crate) fn strongest(&self, path: &[&str]) -> Lookup<(&'a Node, &'a Layer)> {
        for layer in self.iter().rev() {
            if let Some(value) = layer.loaded.at(path)? {
                return Ok(Some((value, layer)));
            }
        }
        Ok(None)
    }

    /// The strongest layer that has a value at `path`, if that value is `flag`.
    pub(crate) fn setting(&self, path: &[&str], flag: bool) -> Lookup<&'a Layer> {
        match self.strongest(path)? {
            Some((value, layer)) if value.flag() == Some(flag) => Ok(Some(layer)),
            _ => Ok(None),
        }
    }

    /// The items of the lists at `path` in all layers, and a file that may hold more.
    pub(crate) fn joined(&self, path: &[&str]) -> (Vec<(&'a Node, &'a Layer)>, Option<Unread>) {
        let (mut items, mut unread) = (Vec::new(), None);
        for layer in self.iter() {
            match layer.loaded.at(path) {
                Ok(list) => {
                    items.extend(list.into_iter().flat_map(Node::items).map(|item| (item, layer)));
                }
                Err(file) => unread = Some(file),
            }
        }
        (items, unread)
    }

    /// The layer whose list at `path` has an item that `fits`.
    pub(crate) fn find(&self, path: &[&str], fits: impl Fn(&Node) -> bool) -> Lookup<&'a Layer> {
        let (items, unread) = self.joined(path);
        let found = items.into_iter().find(|(item, _)| fits(item));
        found_or_unread(found.map(|(_, layer)| layer), unread.as_ref())
    }

    /// The lists at `path`, for looking up many names. Two names are the same if `normalise`
    /// makes them so.
    pub(crate) fn names(&self, path: &[&str], normalise: fn(&str) -> String) -> Names<'a> {
        let (items, unread) = self.joined(path);
        let mut found = HashMap::default();
        for (item, layer) in items {
            found.extend(item.text().map(|name| (normalise(name), layer)));
        }
        Names { found, unread, normalise }
    }
}

impl<'a> Names<'a> {
    /// The layer whose list has `name`.
    pub(crate) fn find(&self, name: &str) -> Lookup<&'a Layer> {
        let found = self.found.get(&(self.normalise)(name)).copied();
        found_or_unread(found, self.unread.as_ref())
    }
}

/// What is on one list is on the joined list, whatever an unread file holds.
pub(crate) fn found_or_unread<T>(found: Option<T>, unread: Option<&Unread>) -> Lookup<T> {
    match (found, unread) {
        (None, Some(unread)) => Err(unread.clone()),
        (found, _) => Ok(found),
    }
}
