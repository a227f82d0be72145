use alloc::sync::Arc;

use crate::word::words;
use crate::{Code, ItemKind, Label, Location, Provenance, Sentence, Skipped};

words! {
    /// Whether a client loads something.
    State {
        /// It loads. Whether a server then connects is for a probe to say.
        Active = "active",
        /// It is switched off.
        Disabled = "disabled",
        /// It needs approval or trust.
        Pending = "pending",
        /// Approval was refused.
        Rejected = "rejected",
        /// Policy forbids it, or a fault elsewhere stops the client.
        Blocked = "blocked",
        /// Another definition wins.
        Shadowed = "shadowed",
        /// It is in a place that the client does not read.
        Ignored = "ignored",
        /// The client does not accept it.
        Invalid = "invalid",
        /// It loads once a matching file is touched, or its profile is asked for.
        OnDemand = "on-demand",
        /// The files do not settle it.
        Unknown = "unknown",
    }
}

impl State {
    /// How far this state is from loading, where 0 is active. When several rows are shown as one,
    /// the state with the lowest distance is shown.
    pub const fn distance(self) -> u8 {
        match self {
            Self::Active => 0,
            Self::OnDemand => 1,
            Self::Unknown => 2,
            Self::Pending => 3,
            Self::Disabled => 4,
            Self::Rejected => 5,
            Self::Blocked => 6,
            Self::Invalid => 7,
            Self::Ignored => 8,
            Self::Shadowed => 9,
        }
    }
}

/// A reason or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Stable, for programs.
    pub code: Code,
    /// For people; may be reworded.
    pub message: Sentence,
}

impl Note {
    /// A note with that code and message.
    pub fn new(code: Code, message: Sentence) -> Self {
        Self { code, message }
    }
}

/// An item's state, with the reason for that state and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether it loads.
    pub state: State,
    /// Why the item does not load. `None` if and only if the state is active.
    pub reason: Option<Note>,
    /// What to do about it.
    pub fix: Option<Sentence>,
    /// What shadows it, if something does.
    pub winner: Option<Arc<Winner>>,
    /// The skipped file that is the cause, if one is.
    pub skipped_file: Option<Location>,
}

/// The item that shadows another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winner {
    /// A plugin, by its id.
    Plugin(Label),
    /// Any other kind of item.
    Other {
        /// What it is.
        kind: ItemKind,
        /// Its client, scope, project or plugin, and account.
        provenance: Arc<Provenance>,
        /// The file that defines it, or a skill's folder.
        file: Location,
        /// The name that the client uses for it.
        name: Label,
    },
}

impl Verdict {
    /// It loads.
    pub const ACTIVE: Self =
        Self { state: State::Active, reason: None, fix: None, winner: None, skipped_file: None };

    /// It does not load, or may not.
    pub fn new(state: State, code: Code, message: Sentence) -> Self {
        Self { state, reason: Some(Note::new(code, message)), ..Self::ACTIVE }
    }

    /// Adds the fix.
    #[must_use]
    pub fn fix(self, fix: Sentence) -> Self {
        Self { fix: Some(fix), ..self }
    }

    /// Adds what shadows it.
    #[must_use]
    pub fn won_by(self, winner: Winner) -> Self {
        Self { winner: Some(Arc::new(winner)), ..self }
    }

    /// Adds the skipped file that is the cause.
    #[must_use]
    pub fn caused_by(self, file: &Skipped) -> Self {
        Self { skipped_file: Some(file.path.clone()), ..self }
    }

    /// The reason's code, unless it is active.
    pub fn code(&self) -> Option<Code> {
        self.reason.as_ref().map(|reason| reason.code)
    }

    /// Whether it loads.
    pub fn is_active(&self) -> bool {
        self.state == State::Active
    }
}
