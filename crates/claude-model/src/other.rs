//! The settings and files that are no server, skill, plugin, hook or subagent.

use alloc::vec::Vec;

use crate::word::words;
use crate::{ItemKind, Sentence};

/// What an [`Item`](crate::Item) says of a setting or a file. heads has no rules for whether a
/// client uses one, so its state is always `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Other {
    /// What it does.
    pub effect: Effect,
    /// What may be shown of a setting's value: a mode, a host, the names of variables, or
    /// permission rules reduced to tool and program.
    pub shown: Vec<Sentence>,
}

words! {
    /// What a setting or a file does. The values are in the order of their weight for a reviewer.
    Effect {
        /// It is code, or decides which code runs.
        Runs = "runs",
        /// It decides what is allowed without asking.
        Allows = "allows",
        /// It decides where requests go.
        Connects = "connects",
        /// heads does not know it.
        Unknown = "unknown",
        /// It instructs the model.
        Instructs = "instructs",
        /// It does none of those things.
        None = "none",
    }
}

impl Effect {
    /// What every item of that kind does. Each setting and file has an effect of its own.
    pub const fn of_kind(kind: ItemKind) -> Self {
        match kind {
            ItemKind::Server | ItemKind::Hook | ItemKind::Plugin => Self::Runs,
            ItemKind::Skill | ItemKind::Agent => Self::Instructs,
            ItemKind::Setting | ItemKind::File => Self::Unknown,
        }
    }
}
