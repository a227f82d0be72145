use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::word::words;
use crate::{
    Client, Code, Description, Effect, Field, Hook, Label, Location, Mark, Note, Other, Provenance,
    Sentence, Server, Skill, State, Verdict, Within, say,
};

/// One server, skill, plugin, hook, subagent, setting or file, as one client and account sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// The item's unique identity.
    pub key: ItemKey,
    /// For a server, a hook or a setting: the line of its entry in `key.file`, counted from 1.
    pub line: Option<usize>,
    /// The name that the client uses for the item, without a plugin's prefix.
    pub name: Label,
    /// The name as the client shows it.
    pub listed_as: Label,
    /// Whether it loads.
    pub verdict: Verdict,
    /// False for an item that a listing leaves out, such as a misplaced skill or the contents of a
    /// disabled plugin. Only `why` and the list of problems use unlisted items.
    pub is_listed: bool,
    /// The warnings and notes about the item.
    pub warnings: Vec<Note>,
    /// The data that depends on the item's kind.
    pub details: Details,
    /// Its parts with their digests. Only a scan for a snapshot or a diff fills this.
    pub fields: Vec<Field>,
    /// The projects in which the item's state differs from `verdict`, each with the state there.
    /// `None` means outside any project.
    pub other_states: Vec<(Option<Location>, State)>,
}

impl Item {
    /// The mark, such as ✓, that every interface shows in front of this item.
    pub fn mark(&self) -> Mark {
        Mark::of_item(self.verdict.state, self.warnings.iter().map(|warning| warning.code))
    }

    /// Whether it has a warning with that code.
    pub fn has_warning(&self, code: Code) -> bool {
        self.warnings.iter().any(|warning| warning.code == code)
    }

    /// The client that has it.
    pub fn client(&self) -> Client {
        self.key.provenance.source.client
    }

    /// If a warning may stop this server or hook from working: a sentence that says in which file
    /// to make the correction.
    pub fn correction(&self) -> Option<Sentence> {
        // A missing execute bit is fixed with the `chmod` command in the warning, not by an edit.
        let is_in_file =
            |it: &Note| it.code.may_stop_server() && it.code != Code::ScriptNotExecutable;
        if !self.warnings.iter().any(is_in_file) {
            return None;
        }
        let fix = say!("Correct it in {}, then restart {}.", self.key.file, self.client().title());
        Some(match &self.key.provenance.within {
            Some(Within::Plugin(plugin)) => {
                say!("{} An update of {} replaces that file.", fix, plugin)
            }
            _ => fix,
        })
    }
}

/// An item's identity. It is the same from whichever folder the item is seen, and in every scan
/// until the item is moved or renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemKey {
    /// What it is.
    pub kind: ItemKind,
    /// Its client, scope, project or plugin, and account.
    pub provenance: Arc<Provenance>,
    /// The file that defines it, or the folder of a skill or a plugin.
    pub file: Location,
    /// The item's name in `file`: an entry's key, a skill's folder or a plugin's id.
    pub name: Label,
    /// Tells apart items whose keys are otherwise equal, such as two hooks for the same event in
    /// one file. It counts from 0.
    pub number: usize,
}

words! {
    /// What an item is.
    ItemKind {
        /// An MCP server.
        Server = "server",
        /// A skill or a command.
        Skill = "skill",
        /// A plugin.
        Plugin = "plugin",
        /// A hook, or another setting that runs a command.
        Hook = "hook",
        /// A subagent.
        Agent = "agent",
        /// A key of a settings file that is none of the above.
        Setting = "setting",
        /// An instruction file, or a file in a client's folder that belongs to none of the above.
        File = "file",
    }
}

impl ItemKind {
    /// Whether this kind is a setting or a file. For those, heads does not say whether they load.
    pub const fn is_other(self) -> bool {
        matches!(self, Self::Setting | Self::File)
    }
}

/// The part of an item that depends on its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Details {
    /// An MCP server.
    Server(Box<Server>),
    /// A skill or a command.
    Skill(Skill),
    /// A plugin. The item is named `name@marketplace`. It belongs to a project if that project
    /// enables, disables, installs or contains the plugin.
    Plugin(Plugin),
    /// A hook, or another setting that runs a command.
    Hook(Box<Hook>),
    /// A subagent.
    Agent(Agent),
    /// A setting. Its item is named by its keys, such as `permissions.allow`.
    Setting(Other),
    /// A file. Its item is named by its path from the project's or the account's folder.
    File(Other),
}

impl Details {
    /// What a server, a hook or a setting would run.
    pub fn runs(&self) -> Option<&crate::Runs> {
        match self {
            Self::Server(server) => Some(&server.runs),
            Self::Hook(hook) => Some(&hook.runs),
            Self::Setting(other) | Self::File(other) => other.runs.as_deref(),
            _ => None,
        }
    }

    /// The kind of item that has these details.
    pub const fn kind(&self) -> ItemKind {
        match self {
            Self::Server(_) => ItemKind::Server,
            Self::Skill(_) => ItemKind::Skill,
            Self::Plugin(_) => ItemKind::Plugin,
            Self::Hook(_) => ItemKind::Hook,
            Self::Agent(_) => ItemKind::Agent,
            Self::Setting(_) => ItemKind::Setting,
            Self::File(_) => ItemKind::File,
        }
    }

    /// What an item with these details does.
    pub const fn effect(&self) -> Effect {
        match self {
            Self::Setting(other) | Self::File(other) => other.effect,
            _ => Effect::of_kind(self.kind()),
        }
    }
}

/// The details of an [`Item`] that is a plugin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    /// The version of the install that applies.
    pub version: Option<Label>,
}

/// The details of an [`Item`] that is a subagent. Its servers and hooks are separate items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent {
    /// The description that tells the model when to call the subagent.
    pub description: Description,
}
