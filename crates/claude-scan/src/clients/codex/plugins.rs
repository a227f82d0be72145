//! Codex's plugins. One loads when it has both a table in the configuration and a cached copy.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use claude_model::{
    Client, Code, Label, Plugin, Provenance, Quoted, Scope, Sentence, State, Verdict, Within, say,
};
use foldhash::HashSet;

use super::layers::Layers;
use super::{Account, entry, skills};
use crate::entry::{Definition, schema};
use crate::files::{Document, Files, Format, Loaded};
use crate::format::Node;
use crate::locations::Folder;
use crate::report::{ServerRow, SkillRow};
use crate::workspace::View;

const JSON: Format = Format::json(Client::Codex);
const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

/// `plugins/cache/<marketplace>/<plugin>/<version>`.
pub(super) struct Cache {
    folder: Option<Folder>,
    ids: BTreeSet<String>,
    /// The plugins whose contents a listing of everything has shown, and whether as active.
    seen: RefCell<HashSet<(String, bool)>>,
}

pub(super) struct Resolved {
    pub(super) id: String,
    pub(super) record: Option<Plugin>,
    pub(super) servers: Vec<ServerRow>,
    pub(super) skills: Vec<SkillRow>,
}

impl Cache {
    pub(super) fn open(files: &Files<'_>, account: Option<&Folder>) -> Self {
        let folder = account.and_then(|it| files.enter(&files.narrow(it, "plugins")?, "cache"));
        let mut ids = BTreeSet::new();
        for market in folder.iter().flat_map(|folder| files.subfolders(folder)) {
            ids.extend(
                files
                    .subfolders(&market)
                    .map(|plugin| format!("{}@{}", name_of(&plugin), name_of(&market))),
            );
        }
        Self { folder, ids, seen: RefCell::default() }
    }

    /// The version named `local`, or else the highest.
    fn install(&self, files: &Files<'_>, id: &str) -> Option<Folder> {
        let (name, market) = id.rsplit_once('@').filter(|_| self.ids.contains(id))?;
        let versions = files.enter(self.folder.as_ref()?, format!("{market}/{name}"))?;
        files.subfolders(&versions).max_by_key(|folder| {
            let name = name_of(folder);
            (name == "local", semver::Version::parse(&name).ok(), name)
        })
    }
}

fn manifest_of(files: &Files<'_>, folder: &Folder) -> Loaded {
    MANIFESTS
        .iter()
        .map(|path| files.load(folder, path, JSON))
        .find(Loaded::exists)
        .unwrap_or_default()
}

/// What the names of the skills in `folder` start with, if it is a plugin.
pub(super) fn prefix_of(files: &Files<'_>, folder: &Folder) -> Option<Rc<str>> {
    let manifest = manifest_of(files, folder);
    let name = manifest.valid()?.root.text_of("name").filter(|name| !name.is_empty());
    Some(name.map_or_else(|| name_of(folder).into(), Rc::from))
}

fn name_of(folder: &Folder) -> String {
    folder.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// In the order of their ids, which is the order in which their servers take names.
pub(super) fn resolve(
    files: &Files<'_>,
    account: &Account,
    layers: &Layers<'_>,
    view: View<'_>,
) -> Vec<Resolved> {
    let configured = layers
        .all()
        .filter(|layer| layer.is_wanted(view))
        .flat_map(|layer| layer.root.fields_of("plugins"));
    let cached =
        account.plugins.ids.iter().filter(|_| view.wants_account_rows()).map(String::as_str);
    let ids: BTreeSet<&str> = configured.map(|(id, _)| id).chain(cached).collect();
    ids.into_iter().map(|id| resolve_one(files, account, layers, view, id)).collect()
}

fn resolve_one(
    files: &Files<'_>,
    account: &Account,
    layers: &Layers<'_>,
    view: View<'_>,
    id: &str,
) -> Resolved {
    let label = Label::new(id);
    let add = || say!("Run `{} plugin add {}`.", account.cli, Quoted(&label));
    let install = account.plugins.install(files, id);
    let mut verdict = switch(layers, id, &label, add()).or_else(|| {
        let reason = say!("The plugin {} has no copy in Codex's cache.", label);
        install
            .is_none()
            .then(|| Verdict::new(State::Invalid, Code::PluginNotInstalled, reason).fix(add()))
    });
    let (mut servers, mut found) = (Vec::new(), Vec::new());
    if let Some(folder) = install.as_ref().filter(|_| verdict.is_none() || files.is_thorough()) {
        let manifest = manifest_of(files, folder);
        verdict = verdict.or(manifest.valid().is_none().then(|| {
            let reason = say!("The plugin {} has no manifest that can be read.", label);
            Verdict::new(State::Invalid, Code::InvalidManifest, reason).fix(add())
        }));
        let is_new = || account.plugins.seen.borrow_mut().insert((id.into(), verdict.is_none()));
        if matches!(view, View::In(_)) || is_new() {
            let provenance = account.whose.at(Scope::Plugin, Some(Within::Plugin(label.clone())));
            servers = servers_of(files, folder, manifest.valid(), &provenance, verdict.as_ref());
            found = skills_of(files, folder, &manifest.root(), &provenance, verdict.as_ref());
        }
    }
    let by_project = layers.all().rfind(|layer| layer.root.at(&["plugins", id]).is_some());
    let record = Plugin {
        id: label.clone(),
        version: install.map(|folder| Label::new(&name_of(&folder))),
        provenance: account
            .whose
            .at(Scope::Plugin, by_project.and_then(|layer| layer.provenance.within.clone())),
        verdict: verdict.unwrap_or(Verdict::ACTIVE),
    };
    Resolved { id: id.into(), record: Some(record), servers, skills: found }
}

fn switch(layers: &Layers<'_>, id: &str, label: &Label, add: Sentence) -> Option<Verdict> {
    let is_off = |path| layers.strongest(path).filter(|(flag, _)| flag.flag() == Some(false));
    let off =
        |reason, fix| Some(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix));
    let (feature, own) = (["features", "plugins"], ["plugins", id, "enabled"]);
    if let Some((_, layer)) = is_off(&feature) {
        off(
            say!("`features.plugins = false` in {} switches every plugin off.", layer.location),
            say!("Remove that line."),
        )
    } else if let Some((_, layer)) = is_off(&own) {
        off(
            say!("The plugin {} is switched off in {}.", label, layer.location),
            say!("Set `enabled = true` under `[plugins.\"{}\"]` there.", label),
        )
    } else if layers.strongest(&["plugins", id]).is_none() {
        let in_untrusted = layers.all().find(|layer| layer.root.at(&["plugins", id]).is_some());
        in_untrusted.and_then(|layer| layer.dormant.clone()).or_else(|| {
            off(say!("The plugin {} is cached, but no config.toml has a table for it.", label), add)
        })
    } else {
        None
    }
}

/// Codex ignores a path that does not start with `./`, or that leaves the plugin.
fn paths<'a>(manifest: &'a Node, key: &str) -> Vec<&'a str> {
    let items = manifest.get(key).into_iter().flat_map(Node::one_or_many).filter_map(Node::text);
    items
        .filter(|path| path.starts_with("./") && !path.split(['/', '\\']).any(|part| part == ".."))
        .collect()
}

/// The manifest's servers replace `.mcp.json`.
fn servers_of(
    files: &Files<'_>,
    folder: &Folder,
    manifest: Option<&Document>,
    provenance: &Provenance,
    verdict: Option<&Verdict>,
) -> Vec<ServerRow> {
    let inline = manifest.and_then(|it| {
        Some(Definition::all(it.root.get("mcpServers").filter(|it| it.is_map())?, &it.file))
    });
    let path = manifest.and_then(|it| paths(&it.root, "mcpServers").pop()).unwrap_or(".mcp.json");
    let (definitions, refused) =
        inline.map(|definitions| (definitions, None)).unwrap_or_else(|| {
            let loaded = files.load(folder, path, JSON);
            let usable = crate::entry::usable(files, &loaded);
            usable
                .map(|(document, refused)| {
                    (crate::entry::wrapped_or_bare(files, document), refused)
                })
                .unwrap_or_default()
        });
    let row = |definition| {
        let mut row = ServerRow::new(definition, provenance.clone());
        row.settle(verdict.cloned().or(refused.clone()));
        row.settle(schema::verdict(
            entry::validate(&row.definition.node),
            &row.definition.file.location,
        ));
        row
    };
    definitions.into_iter().map(row).collect()
}

/// The manifest's paths replace `skills/`.
fn skills_of(
    files: &Files<'_>,
    folder: &Folder,
    manifest: &Node,
    provenance: &Provenance,
    verdict: Option<&Verdict>,
) -> Vec<SkillRow> {
    let prefix = prefix_of(files, folder).unwrap_or_else(|| name_of(folder).into());
    let declared = paths(manifest, "skills");
    let folders = if declared.is_empty() { vec!["skills"] } else { declared };
    let found = folders
        .into_iter()
        .filter_map(|path| files.enter(folder, path))
        .flat_map(|it| crate::skills::tree(files, &it, &|_, _| None));
    let row = |(found, _)| {
        let mut row =
            SkillRow { prefix: Some(prefix.clone()), ..skills::checked(&found, provenance) };
        row.settle(verdict.cloned());
        row
    };
    found.map(row).collect()
}
