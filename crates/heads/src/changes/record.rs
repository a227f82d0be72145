//! What a snapshot holds. This is format 1: a field may be added with a default, and none may be
//! renamed or removed. Kinds, clients and states are plain words, so new ones need no new format.

use std::collections::{BTreeMap, BTreeSet};

use claude_model::{
    Client, Code, Details, Effect, Inventory, ItemKind, Label, Loads, Location, Missing, Scope,
    State, Word, withhold,
};
use serde::{Deserialize, Serialize};

use super::files;

/// The revision within format 1. Raise it when items gain new fields, so that a diff with an older
/// snapshot does not report those fields as added. Revision 0 has no plugin files, scripts,
/// executable bits, links or marketplaces.
const REVISION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(default)]
    revision: u32,
    /// RFC 3339, in UTC.
    pub(super) taken_at: String,
    /// The kinds and clients that were known to the release that took the snapshot. Items of any
    /// other kind or client are not compared.
    pub(super) kinds: BTreeSet<String>,
    pub(super) clients: BTreeSet<String>,
    pub(super) projects: BTreeSet<String>,
    /// The folder in which the snapshot was taken. It is covered even if no client has recorded it
    /// as a project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) folder: Option<String>,
    pub(super) skipped: BTreeSet<String>,
    /// Where each skipped link points.
    #[serde(default)]
    pub(super) skipped_links: BTreeMap<String, Field>,
    pub(super) items: Vec<Item>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Item {
    pub(super) kind: String,
    pub(super) client: String,
    pub(super) account: Option<String>,
    pub(super) scope: String,
    pub(super) origin: Option<String>,
    pub(super) file: String,
    /// The item's name in its file or folder.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) state: String,
    /// The projects in which the item's state differs from `state`, each with the state there. The
    /// empty path means outside any project.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) other_states: BTreeMap<String, String>,
    pub(super) fields: Vec<Field>,
    /// The effect of a setting or a file. For other items, the effect follows from the kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) effect: Option<String>,
    /// Its line in `file`. Only the items of the present scan have this.
    #[serde(skip)]
    pub(super) line: Option<usize>,
    /// The id of its row. Only the items of a reviewed folder have this.
    #[serde(skip)]
    pub(super) row_id: Option<String>,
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

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Field {
    pub(super) name: String,
    /// `None` if the value was not read.
    pub(super) digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shown: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_of_another_item: bool,
}

impl Record {
    pub(super) fn new(inventory: &Inventory) -> Self {
        Self {
            revision: REVISION,
            folder: None,
            taken_at: format!("{:.0}", jiff::Timestamp::now()),
            kinds: ItemKind::ALL.iter().map(|kind| kind.as_str().into()).collect(),
            clients: Client::ALL.iter().map(|client| client.as_str().into()).collect(),
            projects: inventory.projects.iter().map(|path| path.as_str().into()).collect(),
            skipped: inventory.skipped.iter().map(|it| it.path.as_str().into()).collect(),
            skipped_links: (inventory.skipped_links.iter())
                .map(|(path, field)| (path.as_str().into(), Field::new(field)))
                .collect(),
            items: inventory.items.iter().chain(&inventory.others).map(Item::new).collect(),
        }
    }

    /// Withholds secrets from a loaded snapshot by today's rules, since the release that took it
    /// may have withheld less. This keeps those secrets out of a diff, and gives the items the
    /// names that they have today.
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
                if let Some(file) =
                    field.name.strip_prefix("file ").filter(|_| self.revision < REVISION)
                {
                    field.name = format!("file {}", label(file));
                }
                field.shown = field.shown.as_deref().map(|shown| withhold(shown).into());
            }
        }
    }

    pub(super) fn covers(&self, item: &Item) -> bool {
        self.kinds.contains(&item.kind) && self.clients.contains(&item.client)
    }

    /// Whether the release that took the snapshot read all the kinds of file that this release
    /// reads.
    pub(super) fn covers_all_files(&self) -> bool {
        self.revision >= REVISION
    }

    /// Removes, from this snapshot and from `present`, the fields that only one of their two
    /// releases records. Returns the number of items in `present` that lost a field.
    pub(super) fn keep_common_fields(&mut self, present: &mut Self) -> usize {
        if self.covers_all_files() {
            return 0;
        }
        let is_common = |kind: &str, field: &Field| match files::parts(&field.name) {
            _ if kind == ItemKind::Plugin.as_str() => field.name == "version",
            Some(("file" | "unread", path)) if kind == ItemKind::Skill.as_str() => {
                !claude_scan::is_cache_or_marker(path)
            }
            Some(_) => false,
            None => true,
        };
        for Item { kind, file, fields, .. } in &mut self.items {
            fields.retain(|field| is_common(kind, field));
            // Revision 0 only listed the folder of a skill that was over the limit as skipped.
            if kind == ItemKind::Skill.as_str() && self.skipped.contains(file) {
                let name = "unread .".into();
                fields.push(Field { name, digest: None, shown: None, is_of_another_item: false });
            }
        }
        let mut reduced = 0;
        for Item { kind, fields, .. } in &mut present.items {
            let all = fields.len();
            fields.retain(|field| is_common(kind, field));
            reduced += usize::from(fields.len() < all);
        }
        reduced
    }
}

impl Field {
    fn new(field: &claude_model::Field) -> Self {
        Self {
            name: field.name.as_str().into(),
            digest: field.digest.map(|digest| hex::encode(digest.0)),
            shown: field.shown.as_ref().map(|shown| shown.as_str().into()),
            is_of_another_item: field.is_of_another_item,
        }
    }
}

impl Item {
    pub(super) fn new(item: &claude_model::Item) -> Self {
        let provenance = &item.key.provenance;
        let other_states = item.other_states.iter().map(|(project, state)| {
            (project.as_ref().map_or("", |path| path.as_str()).into(), state.as_str().into())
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
            effect: item.key.kind.is_other().then(|| item.details.effect().as_str().into()),
            fields: item.fields.iter().map(Field::new).collect(),
            unwithheld_digests: (item.fields.iter())
                .filter(|field| !field.unwithheld_digests.is_empty())
                .map(|field| {
                    let digests = field.unwithheld_digests.iter().map(|it| hex::encode(it.0));
                    (field.name.as_str().into(), digests.collect())
                })
                .collect(),
            line: item.line,
            row_id: None,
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

    pub(super) fn effect(&self) -> Effect {
        let of_kind = || ItemKind::from_word(&self.kind).map_or(Effect::Unknown, Effect::of_kind);
        self.effect.as_deref().and_then(Effect::from_word).unwrap_or_else(of_kind)
    }

    pub(super) fn state(&self) -> State {
        State::from_word(&self.state).unwrap_or(State::Unknown)
    }
}
