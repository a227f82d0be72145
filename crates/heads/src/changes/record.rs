//! What a snapshot holds. This is format 1: a field may be added with a default, and none may be
//! renamed or removed. Kinds, clients and states are plain words, so new ones need no new format.

use std::collections::{BTreeMap, BTreeSet};

use claude_model::{
    Client, Code, Details, Inventory, ItemKind, Label, Loads, Location, Missing, Scope, State,
    Word, withhold,
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// RFC 3339, in UTC.
    pub(super) taken_at: String,
    /// The kinds and clients that the release knew which took it. It says nothing of others.
    pub(super) kinds: BTreeSet<String>,
    pub(super) clients: BTreeSet<String>,
    pub(super) projects: BTreeSet<String>,
    pub(super) skipped: BTreeSet<String>,
    pub(super) items: Vec<Item>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Item {
    pub(super) kind: String,
    pub(super) client: String,
    pub(super) account: Option<String>,
    pub(super) scope: String,
    pub(super) origin: Option<String>,
    pub(super) file: String,
    /// The name under which it stands in its file or folder.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) state: String,
    /// Its state in the projects where it has another. The empty path stands for no project.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) other_states: BTreeMap<String, String>,
    pub(super) fields: Vec<Field>,
    /// Equal for the skills of one scan that are the same real file.
    #[serde(skip)]
    pub(super) file_number: Option<usize>,
    /// By a field's name, its [`claude_model::Field::unwithheld_digests`].
    #[serde(skip)]
    pub(super) unwithheld_digests: BTreeMap<String, Vec<String>>,
    /// Why it is not active. Only the items of the present scan have this.
    #[serde(skip)]
    pub(super) reason: Option<Code>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Field {
    pub(super) name: String,
    /// `None` if the value was not read.
    pub(super) digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shown: Option<String>,
}

impl Record {
    pub(super) fn new(inventory: &Inventory) -> Self {
        Self {
            taken_at: format!("{:.0}", jiff::Timestamp::now()),
            kinds: ItemKind::ALL.iter().map(|kind| kind.as_str().into()).collect(),
            clients: Client::ALL.iter().map(|client| client.as_str().into()).collect(),
            projects: inventory.projects.iter().map(|path| path.as_str().into()).collect(),
            skipped: inventory.skipped.iter().map(|it| it.path.as_str().into()).collect(),
            items: inventory.items.iter().map(Item::new).collect(),
        }
    }

    /// The release that took a snapshot may have withheld less. Reducing its texts again keeps them
    /// out of a diff, and gives its items the names that they have today.
    pub(super) fn withhold_secrets(&mut self) {
        let path = |text: &str| String::from(Location::new(text, &[""]));
        let label = |text: &str| String::from(Label::new(text));
        self.projects = self.projects.iter().map(|it| path(it)).collect();
        self.skipped = self.skipped.iter().map(|it| path(it)).collect();
        for item in &mut self.items {
            (item.key, item.name, item.file) =
                (label(&item.key), label(&item.name), path(&item.file));
            item.account = item.account.as_deref().map(label);
            let is_plugin = item.scope == Scope::Plugin.as_str();
            item.origin =
                item.origin.as_ref().map(|it| if is_plugin { label(it) } else { path(it) });
            let states = std::mem::take(&mut item.other_states).into_iter();
            item.other_states = states.map(|(project, state)| (path(&project), state)).collect();
            for field in &mut item.fields {
                if let Some(file) = field.name.strip_prefix("file ") {
                    field.name = format!("file {}", label(file));
                }
                field.shown = field.shown.as_deref().map(|shown| withhold(shown).into());
            }
        }
    }

    pub(super) fn covers(&self, item: &Item) -> bool {
        self.kinds.contains(&item.kind) && self.clients.contains(&item.client)
    }
}

impl Item {
    pub(super) fn new(item: &claude_model::Item) -> Self {
        let provenance = &item.key.provenance;
        let other_states = item.other_states.iter().map(|(project, state)| {
            (project.as_ref().map_or("", |path| path.as_str()).into(), state.as_str().into())
        });
        let fields = item.fields.iter().map(|field| Field {
            name: field.name.as_str().into(),
            digest: field.digest.map(|digest| hex::encode(digest.0)),
            shown: field.shown.as_ref().map(|shown| shown.as_str().into()),
        });
        Self {
            kind: item.key.kind.as_str().into(),
            client: provenance.source.client.as_str().into(),
            account: provenance.account.as_ref().map(|account| account.name.as_str().into()),
            scope: provenance.source.scope.as_str().into(),
            origin: provenance.within.as_ref().map(|within| within.as_str().into()),
            file: item.key.file.as_str().into(),
            key: item.key.name.as_str().into(),
            name: item.name.as_str().into(),
            state: item.verdict.state.as_str().into(),
            other_states: other_states.collect(),
            fields: fields.collect(),
            unwithheld_digests: (item.fields.iter())
                .filter(|field| !field.unwithheld_digests.is_empty())
                .map(|field| {
                    let digests = field.unwithheld_digests.iter().map(|it| hex::encode(it.0));
                    (field.name.as_str().into(), digests.collect())
                })
                .collect(),
            reason: item.verdict.code(),
            file_number: match &item.details {
                Details::Skill(skill) => Some(skill.file_number),
                _ => None,
            },
        }
    }

    /// The item, to ask whether a skipped file hides it from a scan that did not find it.
    pub(super) fn as_missing(&self) -> Missing<'_> {
        let is_of_plugin =
            self.kind == ItemKind::Plugin.as_str() || self.scope == Scope::Plugin.as_str();
        Missing {
            owner: Client::from_word(&self.client).map(|client| (client, self.account.as_deref())),
            loads: match self.origin.as_deref() {
                // Any project may switch a plugin on.
                _ if self.scope == Scope::Plugin.as_str() => Loads::Anywhere,
                Some(project) => Loads::InProject(project),
                None if is_of_plugin => Loads::Anywhere,
                None => Loads::OutsideProjects,
            },
            kind: ItemKind::from_word(&self.kind),
            name: Some(&self.key),
            file: Some(&self.file),
            is_outside_plugins: !is_of_plugin,
            is_outside_markdown: !self.file.ends_with(".md"),
        }
    }

    pub(super) fn state(&self) -> State {
        State::from_word(&self.state).unwrap_or(State::Unknown)
    }
}
