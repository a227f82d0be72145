//! The way from the top of a file to a value in it.

use std::sync::Arc;

use crate::format::Node;

#[derive(Clone)]
pub(crate) enum Step {
    Key(Arc<str>),
    Index(usize),
}

/// It holds `None` for a value that no path leads to, such as one under a key that a later one replaces.
#[derive(Clone)]
pub(crate) struct KeyPath(Option<Arc<[Step]>>);

impl KeyPath {
    pub(crate) fn top() -> Self {
        Self(Some(Arc::default()))
    }

    pub(crate) fn steps(&self) -> Option<&[Step]> {
        self.0.as_deref()
    }

    pub(crate) fn join(&self, more: impl IntoIterator<Item = Step>) -> Self {
        Self(self.steps().map(|steps| steps.iter().cloned().chain(more).collect()))
    }

    /// The path of `inner`, if this is the path of `outer`. `inner` must be borrowed from `outer`,
    /// since it is recognised by its address: two entries can be equal.
    pub(crate) fn down_to(&self, outer: &Node, inner: &Node) -> Self {
        match way_up(inner, outer) {
            Some(steps) => self.join(steps.into_iter().rev()),
            None => Self(None),
        }
    }
}

fn way_up(inner: &Node, outer: &Node) -> Option<Vec<Step>> {
    if std::ptr::eq(inner, outer) {
        return Some(Vec::new());
    }
    // Most are a field of `outer`, whose other fields may be large.
    if let Some((key, _)) = outer.fields().find(|(_, value)| std::ptr::eq(inner, *value)) {
        return Some(vec![Step::Key(key.into())]);
    }
    for (key, value) in outer.fields() {
        if let Some(mut steps) = way_up(inner, value) {
            steps.push(Step::Key(key.into()));
            return Some(steps);
        }
    }
    for (index, item) in outer.items().iter().enumerate() {
        if let Some(mut steps) = way_up(inner, item) {
            steps.push(Step::Index(index));
            return Some(steps);
        }
    }
    None
}
