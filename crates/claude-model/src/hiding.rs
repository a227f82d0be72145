//! Decides whether an item that a scan did not find could be in a file that the scan skipped. Every
//! command calls [`Inventory::may_hide`], so that all commands give the same answer.

use crate::{Client, Holds, Inventory, ItemKind, Reader, SkipCode, Skipped};

/// Describes an item that a scan did not find. A field that is `None` matches anything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Missing<'a> {
    /// The client that would load the item, with the account's name if the client has accounts.
    pub owner: Option<(Client, Option<&'a str>)>,
    /// Where it would load.
    pub loads: Loads<'a>,
    /// What it is.
    pub kind: Option<ItemKind>,
    /// Its name.
    pub name: Option<&'a str>,
    /// The file or folder that it is known to have been in.
    pub file: Option<&'a str>,
    /// Whether the item is known not to come from a plugin.
    pub is_outside_plugins: bool,
    /// Whether the item is known not to come from a skill or a subagent, as with a hook in a
    /// settings file.
    pub is_outside_markdown: bool,
}

/// The folders in which a [`Missing`] item would load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Loads<'a> {
    /// In any folder that was scanned.
    #[default]
    Anywhere,
    /// In every folder, because the item does not belong to a project.
    OutsideProjects,
    /// In this project.
    InProject(&'a str),
}

impl Inventory {
    /// The skipped files that could explain why `item` was not found although it exists.
    pub fn may_hide<'a>(&'a self, item: Missing<'a>) -> impl Iterator<Item = &'a Skipped> {
        let is_project_lost = match item.loads {
            Loads::InProject(project) => {
                project != "~" && self.projects.iter().all(|known| known.as_str() != project)
            }
            _ => false,
        };
        let is_account_lost = item.owner.and_then(|(_, account)| account).is_some_and(|name| {
            let mut accounts = self.clients.iter().flat_map(|client| &client.account);
            accounts.all(|account| account.name.as_str() != name)
        });
        self.skipped.iter().filter(move |skipped| {
            let lists_projects = || skipped.readers.iter().any(|it| it.holds == Holds::Projects);
            // The accounts come from heads' own configuration and from the home's listing.
            let may_list_accounts = skipped.readers.is_empty();
            item.file.is_some_and(|file| skipped.overlaps(file))
                || (is_project_lost && lists_projects())
                || (is_account_lost && may_list_accounts)
                || (skipped.code != SkipCode::BrokenLink && skipped.is_searched_for(item))
        })
    }
}

impl Skipped {
    /// Whether the item's client would look in this file or folder for an item like `item`. Unlike
    /// [`Inventory::may_hide`], this includes broken links: a broken link cannot hide an item, but
    /// may be the reason why the item is missing.
    pub fn is_searched_for(&self, item: Missing<'_>) -> bool {
        // The client does not read an invalid file, so an item cannot have moved into one.
        let had_own_file = item.file.is_some() && item.is_outside_plugins;
        let is_ruled_out = |holds: &Holds| {
            had_own_file
                && self.code == SkipCode::Invalid
                && matches!(holds, Holds::Settings | Holds::Configuration)
        };
        self.readers
            .iter()
            .any(|it| it.is_for(item) && it.may_find(item) && !is_ruled_out(&it.holds))
    }
}

impl Reader {
    fn is_for(&self, item: Missing<'_>) -> bool {
        let own = (self.client, self.account.as_ref().map(|name| name.as_str()));
        let is_in_place = match (&self.project, item.loads) {
            (None, _) | (_, Loads::Anywhere) => true,
            (Some(_), Loads::OutsideProjects) => false,
            (Some(own), Loads::InProject(project)) => own.as_str() == project,
        };
        is_in_place && item.owner.is_none_or(|owner| owner == own)
    }

    fn may_find(&self, item: Missing<'_>) -> bool {
        use ItemKind::{Agent, Hook, Plugin, Server, Skill};
        let is_one_of = |kinds: &[ItemKind]| item.kind.is_none_or(|kind| kinds.contains(&kind));
        let is_hook_in_markdown = item.kind == Some(Hook) && !item.is_outside_markdown;
        match &self.holds {
            Holds::Skill(own) => {
                let is_same = |name| plain_name(own.as_str()).eq(plain_name(name));
                is_hook_in_markdown || (is_one_of(&[Skill]) && item.name.is_none_or(is_same))
            }
            Holds::Skills => is_hook_in_markdown || is_one_of(&[Skill]),
            Holds::Subagents => is_hook_in_markdown || is_one_of(&[Agent, Server]),
            Holds::Settings => !item.is_outside_plugins || is_one_of(&[Hook, Plugin]),
            Holds::Configuration => !item.is_outside_plugins || is_one_of(&[Server, Hook, Plugin]),
            Holds::Projects => false,
            Holds::Anything => true,
        }
    }
}

/// A skill's name without the parts that clients change. Clients add a plugin or a folder as a
/// prefix, and replace punctuation.
fn plain_name(name: &str) -> impl Iterator<Item = char> {
    name.rsplit(':').next().unwrap_or(name).chars().filter(|it| it.is_alphanumeric())
}
