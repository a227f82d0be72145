//! Items for the settings and files that are not a server, skill, plugin, hook or subagent.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::word::words;
use crate::{ItemKind, Sentence};
use crate::{Label, Runs};

/// The details of an [`Item`](crate::Item) that is a setting or a file. heads has no rules for
/// whether a client uses a setting or a file, so the item's state is always `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Other {
    /// What it does.
    pub effect: Effect,
    /// What may be shown of a setting's value: a mode, a host, the names of variables, or
    /// permission rules reduced to tool and program.
    pub shown: Vec<Sentence>,
    /// What a setting's commands would run, and the scripts that the setting names. For a file of
    /// hooks or tasks, this is filled only by a scan that opens scripts.
    pub runs: Option<Box<Runs>>,
    /// Whether it is code that runs only when the user or the model calls it.
    pub on_call: bool,
    /// The skill, subagent or server that contains this setting. Only `heads review` lists settings
    /// inside other items.
    pub belongs_to: Option<Label>,
}

impl Other {
    /// A setting or a file of which only the effect and the text to show are known.
    pub const fn new(effect: Effect, shown: Vec<Sentence>) -> Self {
        Self { effect, shown, runs: None, on_call: false, belongs_to: None }
    }
}

words! {
    /// What a reviewed folder is.
    FolderKind {
        /// A folder to start a client in.
        Project = "project",
        /// A plugin, or an extension of Gemini CLI. It may have a catalogue that lists only itself.
        Plugin = "plugin",
        /// A catalogue of plugins.
        Marketplace = "marketplace",
    }
}

words! {
    /// What a setting or a file does, from most to least important for a reviewer.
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
