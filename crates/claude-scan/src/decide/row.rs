use std::path::Path;
use std::sync::Arc;

use claude_model::{Note, State, Verdict};

use crate::facts::Runs;

/// The result of one rule for one row: `Ok` if the rule has no objection, or else a verdict. Using
/// `?` on a lookup in a file that could not be read gives the verdict `unknown`.
pub(crate) type Check = Result<(), Verdict>;

/// Whether `check` fails for certain, and not only for an unread file.
pub(crate) fn is_objection(check: &Check) -> bool {
    check.as_ref().is_err_and(|verdict| verdict.state != State::Unknown)
}

/// An item that a client's rules are judging. It starts as active, and the first rule that objects
/// decides the verdict.
#[derive(Clone)]
pub(crate) struct Row<T> {
    pub(crate) item: T,
    /// The name as the client shows it.
    pub(crate) listed_as: Arc<str>,
    pub(crate) warnings: Vec<Note>,
    /// False for what only `why` and the search for secrets report, such as the contents of a
    /// refused file or of a plugin that is off.
    pub(crate) is_listed: bool,
    /// The folder of the plugin that brings it.
    pub(crate) plugin_folder: Option<Arc<Path>>,
    /// What a server or a hook would run, with the paths of its scripts. `report::causes` fills it
    /// in after the client's rules.
    pub(crate) runs: Option<Box<Runs>>,
    objection: Option<Box<Verdict>>,
    /// The first `unknown`. Later rules still run, since one of them may know for certain that
    /// the item does not load.
    doubt: Option<Box<Verdict>>,
}

impl<T> Row<T> {
    pub(crate) fn new(item: T, listed_as: Arc<str>) -> Self {
        Self {
            item,
            listed_as,
            warnings: Vec::new(),
            is_listed: true,
            plugin_folder: None,
            runs: None,
            objection: None,
            doubt: None,
        }
    }

    /// The same row, with its item replaced by `item`.
    pub(crate) fn with_item<U>(self, item: U) -> Row<U> {
        let Self { listed_as, warnings, is_listed, plugin_folder, runs, objection, doubt, .. } =
            self;
        Row { item, listed_as, warnings, is_listed, plugin_folder, runs, objection, doubt }
    }

    /// Takes a rule's answer, unless an earlier rule has objected.
    pub(crate) fn apply(&mut self, check: Check) {
        match check {
            Err(verdict) if verdict.state == State::Unknown => {
                self.doubt.get_or_insert_with(|| verdict.into());
            }
            Err(verdict) => {
                self.objection.get_or_insert_with(|| verdict.into());
            }
            Ok(()) => {}
        }
    }

    /// Like [`Self::apply`], for an answer that matters more than an earlier objection.
    pub(crate) fn overrule(&mut self, check: Check) {
        if is_objection(&check) {
            self.objection = None;
        }
        self.apply(check);
    }

    /// Gives it `verdict`, whatever the rules have said.
    pub(crate) fn replace_verdict(&mut self, verdict: Verdict) {
        (self.objection, self.doubt) = (Some(verdict.into()), None);
    }

    /// Whether no rule has objected so far. The state may still be `unknown`.
    pub(crate) fn may_load(&self) -> bool {
        self.objection.is_none()
    }

    /// Whether the item is known to load: no rule has objected, and none has said `unknown`.
    pub(crate) fn loads(&self) -> bool {
        self.objection.is_none() && self.doubt.is_none()
    }

    /// Whether it may load, now or once it is approved.
    pub(crate) fn may_load_if_approved(&self) -> bool {
        self.objection.as_ref().is_none_or(|verdict| verdict.state == State::Pending)
    }

    /// Whether it may load now, once it is approved, or on demand.
    pub(crate) fn may_ever_load(&self) -> bool {
        self.may_load_if_approved()
            || self.objection.as_ref().is_some_and(|verdict| verdict.state == State::OnDemand)
    }

    /// The verdict so far, to pass on to what depends on this row.
    pub(crate) fn check(&self) -> Check {
        match self.objection.as_deref().or(self.doubt.as_deref()) {
            Some(verdict) => Err(verdict.clone()),
            None => Ok(()),
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.check().err().unwrap_or(Verdict::ACTIVE)
    }
}
