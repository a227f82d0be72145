use claude_model::{FolderKind, Inventory, ItemKey, ItemKind, Location};
use claude_scan::Reviewed;
use foldhash::{HashMap, HashSet};

use super::{
    Agent, Change, File, HealthRow, Hook, Listing, Plugin, SCHEMA_VERSION, Server, Setting, Skill,
    Skipped, ids,
};
use crate::Owner;
use crate::problems::Problem;

named! {
    /// What a folder would run and allow, and its mistakes. Every path starts from that folder. With
    /// a base, the lists have only what was added or has changed.
    pub struct Review {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if a problem is `warn` or `fail`. With a base it is also false if something new can
        /// run, if a change grants more, or if something could not be compared. True does not mean safe.
        pub ok: bool,
        /// `project`, `plugin` or `marketplace`.
        #[schemars(with = "String")]
        pub kind: FolderKind,
        /// As in a listing.
        pub servers: Vec<Server>,
        /// As in a listing.
        pub hooks: Vec<Hook>,
        /// As in a listing.
        pub skills: Vec<Skill>,
        /// As in a listing.
        pub agents: Vec<Agent>,
        /// The plugin that the folder is, those in its catalogues, and those that it switches on.
        pub plugins: Vec<Plugin>,
        /// Those of a listing, and those inside skills, servers, plugins and other clients' files of
        /// hooks and tasks.
        pub settings: Vec<Setting>,
        /// As in a listing, with a plugin's programs and workflows.
        pub files: Vec<File>,
        /// The mistakes in the folder's own files, by place. Those that are `info` come last.
        pub problems: Vec<HealthRow>,
        /// The number of secrets that the folder's own `.heads-accepted` keeps out of `problems`.
        pub accepted_secrets: usize,
        /// True if a skill or plugin has folders of documents or data, which only `secrets` searches.
        pub bundled_not_searched: bool,
        /// What was left alone.
        pub skipped: Vec<Skipped>,
        /// The folders in it that look like a client's, and were not read.
        pub unknown_folders: Vec<String>,
        /// With a base, how the folder differs from it. What makes `ok` false comes first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub changes: Option<Vec<Change>>,
        /// With a base, the number of items that could not be compared, in whole or in part.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub not_compared: Option<usize>,
        /// With a base, the paths in `skipped` and `unknown_folders` that make `ok` false.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub may_hide_a_change: Vec<String>,
    }
}

/// How a folder differs from its base.
pub(crate) struct Difference {
    pub(crate) changes: Vec<Change>,
    pub(crate) not_compared: usize,
    /// What was not read, and may differ from the base.
    pub(crate) may_hide_a_change: Vec<Location>,
    /// Those that the base does not have.
    pub(crate) unknown_folders: Vec<Location>,
}

impl Review {
    pub(crate) fn new(owner: &Owner, reviewed: Reviewed, problems: &[Problem]) -> Self {
        let accepted_secrets =
            crate::problems::distinct_findings(&reviewed.inventory.accepted).len();
        let Listing { servers, hooks, skills, agents, plugins, settings, files, skipped, .. } =
            Listing::new(owner, reviewed.inventory);
        Self {
            schema_version: SCHEMA_VERSION,
            ok: !problems.iter().any(|problem| problem.level.is_problem()),
            kind: reviewed.kind,
            servers,
            hooks,
            skills,
            agents,
            plugins,
            settings,
            files,
            problems: problems.iter().map(HealthRow::new).collect(),
            accepted_secrets,
            bundled_not_searched: reviewed.bundled_not_searched,
            skipped,
            unknown_folders: reviewed.unknown_folders.into_iter().map(String::from).collect(),
            changes: None,
            not_compared: None,
            may_hide_a_change: Vec::new(),
        }
    }

    /// The `id` that each item's row has in the review of `inventory`.
    pub(crate) fn ids_by_key(inventory: &Inventory) -> HashMap<&ItemKey, String> {
        let mut by_key = HashMap::default();
        for items in [&inventory.items, &inventory.others] {
            for (item, (id, _)) in items.iter().zip(ids::with_winners(items)) {
                // The `id` of a plugin's row is its name, `name@marketplace`.
                let is_plugin = item.key.kind == ItemKind::Plugin;
                by_key.insert(&item.key, if is_plugin { item.name.as_str().into() } else { id });
            }
        }
        by_key
    }

    /// Only the rows that differ from the base.
    pub(crate) fn only(mut self, difference: Difference) -> Self {
        let Difference { changes, not_compared, may_hide_a_change, unknown_folders } = difference;
        let mut changed = HashSet::default();
        for change in &changes {
            let rows = change.also_in.iter().map(|it| (&it.file, &it.id));
            for (file, id) in rows.chain([(&change.file, &change.id)]) {
                changed.extend(id.as_deref().map(|id| (change.kind, file.as_str(), id)));
            }
        }
        let has = |kind, file: &str, id: &str| changed.contains(&(kind, file, id));
        self.servers.retain(|it| has(ItemKind::Server, &it.file, &it.id));
        self.hooks.retain(|it| has(ItemKind::Hook, &it.file, &it.id));
        self.skills.retain(|it| has(ItemKind::Skill, &it.path, &it.id));
        self.agents.retain(|it| has(ItemKind::Agent, &it.path, &it.id));
        self.settings.retain(|it| has(ItemKind::Setting, &it.file, &it.id));
        self.files.retain(|it| has(ItemKind::File, &it.file, &it.id));
        self.plugins.retain(|it| has(ItemKind::Plugin, it.file.as_deref().unwrap_or(""), &it.id));
        self.may_hide_a_change = may_hide_a_change.into_iter().map(String::from).collect();
        self.ok &= self.may_hide_a_change.is_empty()
            && not_compared == 0
            && !changes.iter().any(|it| it.runs_something_new || it.grants_more);
        self.unknown_folders = unknown_folders.into_iter().map(String::from).collect();
        Self { changes: Some(changes), not_compared: Some(not_compared), ..self }
    }
}
