//! Where what was read becomes records. Nothing but reduced text gets past this module.

use std::ffi::OsString;
use std::rc::Rc;
use std::sync::Arc;

use claude_model::{
    Account, Client, Exposure, Fingerprint, Inventory, Label, Note, Place, Plugin, Provenance,
    Scope, Server, Skill, Source, Verdict, Within,
};
use foldhash::HashMap;

use crate::entry::{self, Definition, Dialect};
use crate::files::{File, Files, Purpose};
use crate::skills::{Found, Reading};
use crate::{git, secrets};

/// The client and account that rows are being reported for.
#[derive(Clone)]
pub(crate) struct Whose {
    pub(crate) client: Client,
    pub(crate) account: Option<Arc<Account>>,
}

impl Whose {
    pub(crate) fn at(&self, scope: Scope, within: Option<Within>) -> Provenance {
        Provenance {
            source: Source::new(self.client, scope),
            within,
            account: self.account.clone(),
        }
    }
}

/// A server on its way through a client's rules. It starts active, and a rule may end that.
#[derive(Clone)]
pub(crate) struct ServerRow {
    pub(crate) definition: Definition,
    pub(crate) listed_as: Rc<str>,
    pub(crate) provenance: Provenance,
    pub(crate) verdict: Verdict,
    pub(crate) warnings: Vec<Note>,
    /// For a plugin's server: whether the plugin is among a project's own files.
    pub(crate) needs_approval: bool,
    /// For a plugin's server: the variables that only its plugin has.
    pub(crate) variables: Rc<[(String, String)]>,
    /// False for a row that takes part in the rules only because it bears on others.
    pub(crate) wanted: bool,
}

impl ServerRow {
    pub(crate) fn new(definition: Definition, provenance: Provenance) -> Self {
        Self {
            listed_as: definition.name.clone(),
            definition,
            provenance,
            verdict: Verdict::ACTIVE,
            warnings: Vec::new(),
            needs_approval: false,
            variables: Rc::default(),
            wanted: true,
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        self.provenance.source.scope
    }

    pub(crate) fn label(&self) -> Label {
        Label::new(&self.listed_as)
    }

    /// Gives the verdict, unless an earlier rule has.
    pub(crate) fn settle(&mut self, verdict: Option<Verdict>) {
        self.verdict.settle(verdict);
    }
}

/// A skill on its way through a client's rules.
#[derive(Clone)]
pub(crate) struct SkillRow {
    pub(crate) found: Found,
    /// Without the prefix.
    pub(crate) name: Rc<str>,
    /// The plugin's name, for a plugin's skill.
    pub(crate) prefix: Option<Rc<str>>,
    pub(crate) provenance: Provenance,
    pub(crate) verdict: Verdict,
    pub(crate) warnings: Vec<Note>,
    pub(crate) wanted: bool,
}

impl SkillRow {
    pub(crate) fn new(found: &Found, provenance: Provenance) -> Self {
        Self {
            name: found.slot.clone(),
            prefix: None,
            provenance,
            verdict: found.misplaced.as_deref().cloned().unwrap_or(Verdict::ACTIVE),
            warnings: Vec::new(),
            wanted: true,
            found: found.clone(),
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        self.provenance.source.scope
    }

    /// `name` as the client shows it for this skill.
    pub(crate) fn prefixed(&self, name: &Rc<str>) -> Rc<str> {
        self.prefix
            .as_ref()
            .map_or_else(|| name.clone(), |prefix| format!("{prefix}:{name}").into())
    }

    /// Gives the verdict, unless an earlier rule has.
    pub(crate) fn settle(&mut self, verdict: Option<Verdict>) {
        self.verdict.settle(verdict);
    }
}

pub(crate) struct Report<'a> {
    files: &'a Files<'a>,
    pub(crate) inventory: Inventory,
    indexes: git::Indexes,
    file_numbers: HashMap<OsString, usize>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(files: &'a Files<'a>) -> Self {
        Self {
            files,
            inventory: Inventory::default(),
            indexes: git::Indexes::default(),
            file_numbers: HashMap::default(),
        }
    }

    /// Reports a server whose entry stands in one file as it is.
    pub(crate) fn server(&mut self, row: ServerRow, dialect: &Dialect) {
        if row.wanted {
            self.exposures(&row.definition, &row.provenance);
        }
        self.merged_server(row, dialect);
    }

    /// Reports a server whose entry may come from several files, each given to [`Self::exposures`].
    pub(crate) fn merged_server(&mut self, mut row: ServerRow, dialect: &Dialect) {
        if !row.wanted {
            return;
        }
        let reduced = entry::reduce(&row.definition, dialect, &mut row.warnings);
        self.inventory.servers.push(Server {
            name: Label::new(&row.definition.name),
            listed_as: row.label(),
            provenance: row.provenance,
            file: row.definition.file.location.clone(),
            shape: reduced.shape,
            auth: reduced.auth,
            status: reduced.status,
            verdict: row.verdict,
            warnings: row.warnings,
            secrets: secrets::spots(&row.definition.node),
        });
    }

    pub(crate) fn exposures(&mut self, definition: &Definition, provenance: &Provenance) {
        if !matches!(self.files.purpose, Purpose::Secrets | Purpose::ProjectSecrets) {
            return;
        }
        let File { location, real, readable_by_others, .. } = &*definition.file;
        let server = Label::new(&definition.name);
        let mut number = 0;
        for spot in secrets::spots(&definition.node) {
            number += usize::from(spot.place != Place::Env || spot.name.is_none());
            let git_tracked = self.indexes.tracks(&self.files.locations, real);
            self.inventory.exposures.push(Exposure {
                file: location.clone(),
                provenance: provenance.clone(),
                server: server.clone(),
                fix: secrets::fix(
                    provenance.source,
                    &server,
                    &spot,
                    number,
                    git_tracked == Some(true),
                ),
                spot,
                git_tracked,
                readable_by_others: *readable_by_others,
            });
        }
    }

    pub(crate) fn skill(&mut self, mut row: SkillRow, reading: &Reading) {
        if !row.wanted {
            return;
        }
        let listed_as = Label::new(&row.prefixed(&row.name));
        let (name, bundle) = (Label::new(&row.name), &row.found.file.bundle);
        let (description, keys) = (reading.description.clone(), reading.keys());
        row.warnings.extend(reading.warnings.iter().cloned().chain(bundle.warning()));
        let (real, fresh) = (row.found.file.real.as_os_str(), self.inventory.skills.len());
        let file_number = if real.is_empty() {
            fresh
        } else {
            *self.file_numbers.entry(real.into()).or_insert(fresh)
        };
        self.inventory.skills.push(Skill {
            file_number,
            fingerprint: Fingerprint::of_skill(&name, &description, &keys, &bundle.names),
            declared_name: reading.name.as_deref().filter(|it| **it != *row.name).map(Label::new),
            name,
            listed_as,
            description,
            provenance: row.provenance,
            path: row.found.path,
            kind: row.found.kind,
            frontmatter_keys: keys,
            bundle: bundle.counts.clone(),
            verdict: row.verdict,
            warnings: row.warnings,
        });
    }

    pub(crate) fn plugin(&mut self, plugin: Plugin) {
        self.inventory.plugins.push(plugin);
    }

    pub(crate) fn finish(self) -> Inventory {
        let mut inventory = self.inventory;
        inventory
            .servers
            .sort_by_cached_key(|it| order(&it.provenance, &it.name, it.file.as_str()));
        inventory.skills.sort_by_cached_key(|it| order(&it.provenance, &it.name, it.path.as_str()));
        inventory.plugins.sort_by_cached_key(|it| order(&it.provenance, &it.id, ""));
        inventory.exposures.sort_by_cached_key(|it| {
            let danger = (it.git_tracked != Some(true), !it.readable_by_others);
            (
                danger,
                it.file.clone(),
                it.server.clone(),
                it.spot.clone(),
                order(&it.provenance, &it.server, ""),
            )
        });
        inventory.exposures.dedup();
        inventory.skipped = self.files.skipped();
        inventory.files_read = self.files.files_read();
        inventory
    }
}

/// By source, then name, then account, project or plugin, and path. No part holds a NUL.
fn order(provenance: &Provenance, name: &Label, path: &str) -> String {
    let account =
        provenance.account.as_ref().filter(|it| !it.own).map_or("", |it| it.name.as_str());
    let within = provenance.within.as_ref().map_or("", Within::as_str);
    [&provenance.source.to_string(), name.as_str(), account, within, path].join("\0")
}
