use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::{
    Account, Client, Context, Details, Effect, Field, Finding, Item, ItemKind, Location, Sentence,
    SkillKind, Skipped,
};

/// What one scan found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    /// The servers, skills, plugins, hooks and subagents: by kind, then by source, then by name.
    pub items: Vec<Item>,
    /// The items that are settings or files, in the same order as `items`. heads does not know
    /// whether these load, so they are kept apart from the items that are counted and checked.
    /// `why` and `context` leave this empty.
    pub others: Vec<Item>,
    /// The number of claude.ai connectors. Local files do not hold enough to list them as items.
    pub connectors: usize,
    /// What was not read, or is refused by its client, by path.
    pub skipped: Vec<Skipped>,
    /// Where each skipped link points. Only a scan for a snapshot or a diff fills this.
    pub skipped_links: Vec<(Location, Field)>,
    /// The plain-text secrets, worst first. Only a scan for secrets fills this.
    pub findings: Vec<Finding>,
    /// The findings that the user has accepted. These are not in `findings`.
    pub accepted: Vec<Finding>,
    /// What each client tells the model at start-up. Only `context` and `why` fill this.
    pub contexts: Vec<Context>,
    /// The known projects whose folder exists, by path.
    pub projects: Vec<Location>,
    /// The clients and accounts that have files of their own on this computer.
    pub clients: Vec<ClientInUse>,
    /// The main paths that were searched. They are shown when nothing was found.
    pub looked_in: Vec<Location>,
    /// Hints about where a missing item may be, such as in a backup.
    pub leads: Vec<Sentence>,
    /// The folder that was asked about, if one was.
    pub folder: Option<Location>,
    /// The number of files that were read.
    pub files_read: usize,
}

/// A client, or one of its accounts, that has files outside projects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientInUse {
    /// The client.
    pub client: Client,
    /// The account, for a client that has accounts.
    pub account: Option<Arc<Account>>,
}

impl Inventory {
    /// Whether any item has a script or bundled files, which only some scans open.
    pub fn may_have_scripts(&self) -> bool {
        self.items.iter().chain(&self.others).any(|item| match &item.details {
            Details::Plugin(_) => true,
            Details::Skill(skill) => skill.kind == SkillKind::Skill,
            Details::File(file) => file.effect == Effect::Runs,
            details => details.runs().is_some_and(|runs| !runs.scripts.is_empty()),
        })
    }

    /// Whether some file was read, and none was skipped.
    pub fn is_complete(&self) -> bool {
        self.skipped.is_empty() && self.files_read > 0
    }

    /// The items of one kind.
    pub fn of_kind(&self, kind: ItemKind) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.key.kind == kind)
    }
}
