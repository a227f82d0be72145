use std::collections::{BTreeSet, HashMap};

use claude_model::{Client, Inventory, Item, ItemKind, Label, Quoted, State, say};
use claude_scan::Explanation;

use super::rows::Rows;
use super::{Agent, File, Hook, Plugin, SCHEMA_VERSION, Server, Setting, Skill, Skipped, others};
use crate::Owner;

const WHY_HINT: &str = "`heads why NAME` explains one name, and what would make it load.";

named! {
    /// What is configured, each row with its state.
    pub struct Listing {
        /// The version of this document's format.
        pub schema_version: u32,
        /// By source, then by name.
        pub servers: Vec<Server>,
        /// By source, then by name.
        pub skills: Vec<Skill>,
        /// The number of claude.ai connectors, which files cannot describe.
        pub connectors: usize,
        /// What was left alone.
        pub skipped: Vec<Skipped>,
        /// Hints on what to do next.
        pub next: Vec<String>,
        /// By client, then by id.
        pub plugins: Vec<Plugin>,
        /// The known projects whose folder exists. Empty when one folder was asked about.
        pub projects: Vec<String>,
        /// The hooks, and the other settings that run a command: by source, then by event.
        pub hooks: Vec<Hook>,
        /// The subagents: by source, then by name.
        pub agents: Vec<Agent>,
        /// The clients that have files of their own. Any other has rows only through a project's.
        #[schemars(with = "Vec<String>")]
        pub clients_in_use: Vec<Client>,
        /// The other keys of the clients' settings files: by source, then by name.
        pub settings: Vec<Setting>,
        /// The instruction files, and the other files in the clients' folders: by source, then by name.
        pub files: Vec<File>,
    }

    /// Why one name does or does not load in a folder.
    pub struct Why {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The name that was asked about.
        pub name: String,
        /// Whether anything of that name is known to load there.
        pub active: bool,
        /// False if heads cannot tell: nothing of that name is known to load, but something may.
        pub certain: bool,
        /// The servers of that name, those that load first.
        pub servers: Vec<Server>,
        /// The skills of that name, those that load first.
        pub skills: Vec<Skill>,
        /// The plugins of that name, those that load first.
        pub plugins: Vec<Plugin>,
        /// What was left alone, and may bear on the answer.
        pub skipped: Vec<Skipped>,
        /// What to do, with the likeliest step last.
        pub next: Vec<String>,
        /// The hooks of that event, program or package, those in force first.
        pub hooks: Vec<Hook>,
        /// The subagents of that name, those that load first.
        pub agents: Vec<Agent>,
        /// The clients that have files of their own. Any other has rows only through a project's.
        #[schemars(with = "Vec<String>")]
        pub clients_in_use: Vec<Client>,
    }
}

impl Listing {
    pub(crate) fn new(_: &Owner, inventory: Inventory) -> Self {
        let (next, clients_in_use) = (hints(&inventory), clients_in_use(&inventory));
        let Rows { servers, skills, plugins, hooks, agents } = Rows::new(inventory.items);
        let (settings, files) = others::rows(inventory.others);
        Self {
            settings,
            files,
            schema_version: SCHEMA_VERSION,
            next,
            clients_in_use,
            servers,
            skills,
            connectors: inventory.connectors,
            skipped: Skipped::all(&inventory.skipped),
            plugins,
            hooks,
            agents,
            projects: inventory.projects.iter().map(|project| project.as_str().into()).collect(),
        }
    }

    /// Only the rows of that kind and state. Their ids are those of the whole listing.
    pub(crate) fn only(mut self, kind: Option<ItemKind>, state: Option<State>) -> Self {
        if kind.is_none() && state.is_none() {
            return self;
        }
        let mut all_may_load = true;
        let mut keeps = |own_kind, own_state| {
            let is_kept =
                kind.is_none_or(|it| it == own_kind) && state.is_none_or(|it| it == own_state);
            all_may_load &= !is_kept || matches!(own_state, State::Active | State::Unknown);
            is_kept
        };
        self.servers.retain(|it| keeps(ItemKind::Server, it.state));
        self.skills.retain(|it| keeps(ItemKind::Skill, it.state));
        self.plugins.retain(|it| keeps(ItemKind::Plugin, it.state));
        self.hooks.retain(|it| keeps(ItemKind::Hook, it.state));
        self.agents.retain(|it| keeps(ItemKind::Agent, it.state));
        // A setting or a file has no state, so asking for one leaves it out.
        let has = |own_kind| state.is_none() && kind == Some(own_kind);
        self.settings.retain(|_| has(ItemKind::Setting));
        self.files.retain(|_| has(ItemKind::File));
        self.next.retain(|hint| hint != WHY_HINT || !all_may_load);
        // The first row of a file may be gone.
        let mut first_ids = HashMap::new();
        for skill in &mut self.skills {
            let file = skill.same_file_as.take().unwrap_or_else(|| skill.id.clone());
            let first = first_ids.entry(file).or_insert_with(|| skill.id.clone());
            skill.same_file_as = (*first != skill.id).then(|| first.clone());
        }
        self
    }

    /// The skills, with the rows of different clients and accounts for one real file together.
    pub fn skills_by_file(&self) -> Vec<Vec<&Skill>> {
        let (mut groups, mut index_of) = (Vec::<Vec<&Skill>>::new(), HashMap::new());
        for skill in &self.skills {
            let index = *index_of
                .entry(skill.same_file_as.as_ref().unwrap_or(&skill.id))
                .or_insert(groups.len());
            let is_others =
                |other: &&Skill| (other.client, &other.account) != (skill.client, &skill.account);
            match groups.get_mut(index).filter(|group| group.iter().all(is_others)) {
                Some(group) => group.push(skill),
                None => groups.push(vec![skill]),
            }
        }
        groups
    }
}

fn clients_in_use(inventory: &Inventory) -> Vec<Client> {
    let clients: BTreeSet<_> = inventory.clients.iter().map(|it| it.client).collect();
    clients.into_iter().collect()
}

fn hints(inventory: &Inventory) -> Vec<String> {
    let mut hints = Vec::new();
    if !inventory.skipped.is_empty() {
        let doctor = match &inventory.folder {
            Some(folder) => say!("heads doctor --in {}", Quoted(folder)),
            None => say!("heads doctor"),
        };
        hints.push(format!(
            "Some files were skipped, so there may be more. `{doctor}` checks them again."
        ));
    } else if inventory.items.is_empty() && inventory.others.is_empty() {
        hints.push(nothing_found(inventory));
    }
    hints.extend(inventory.leads.iter().map(ToString::to_string));
    let does_not_load = |item: &Item| !matches!(item.verdict.state, State::Active | State::Unknown);
    if inventory.items.iter().any(does_not_load) {
        hints.push(WHY_HINT.into());
    }
    hints
}

pub(super) fn nothing_found(inventory: &Inventory) -> String {
    let places: Vec<_> = inventory.looked_in.iter().map(|place| place.as_str()).collect();
    let places =
        if places.is_empty() { "that client's usual folders".into() } else { places.join(", ") };
    format!("Nothing found. heads looked in {places}.")
}

impl Why {
    pub(crate) fn new(_: &Owner, name: &Label, answer: Explanation) -> Self {
        let clients_in_use = clients_in_use(&answer.found);
        let Rows { servers, skills, plugins, hooks, agents } = Rows::new(answer.found.items);
        Self {
            clients_in_use,
            schema_version: SCHEMA_VERSION,
            name: name.as_str().into(),
            active: answer.active,
            certain: answer.certain,
            servers,
            skills,
            plugins,
            hooks,
            agents,
            skipped: Skipped::all(&answer.found.skipped),
            next: answer.next.iter().map(|step| step.as_str().into()).collect(),
        }
    }
}
