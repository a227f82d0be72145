//! From `name@marketplace` to a folder: the marketplace, its catalogue, and the install.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Label, say};
use indexmap::{IndexMap, IndexSet};

use super::contents::{self, Declarations};
use super::loose;
use super::records::{open_recorded, plugins_folder, project_of};
use crate::clients::claude_code::facts::{
    AccountFiles, Catalogue, DECLARED_MARKETPLACES, Install, Listing, Origin, Plugin,
    is_folder_source,
};
use crate::clients::claude_code::read::formats::{CATALOGUE, JSON};
use crate::clients::claude_code::settings::Settings;
use crate::facts::{Document, Loaded, Step};
use crate::format::Node;
use crate::read::{Disk, Folder, ProjectDir, Reach};

const CATALOGUE_FILE: &str = ".claude-plugin/marketplace.json";

/// The working folder, and the folder that the project is recorded under.
type ProjectDirs = Option<[Arc<ProjectDir>; 2]>;

struct Marketplace {
    source: Option<Node>,
    is_named_by_project: bool,
    folder: Folder,
    catalogue: Loaded,
}

#[derive(Clone)]
struct Reader<'a> {
    disk: &'a Disk,
    account: &'a AccountFiles,
    project: ProjectDirs,
    plugins_folder: Folder,
    /// Read-only copies of a `plugins` folder, as in a container's image.
    seeds: Vec<Folder>,
}

pub(super) fn plugins(
    disk: &Disk,
    account: &AccountFiles,
    settings: &Settings<'_>,
    project: ProjectDirs,
    ids: IndexSet<&str>,
) -> Vec<Plugin> {
    let for_offers = disk.beyond_clients(Reach::Leads).filter(|_| project.is_none());
    if ids.is_empty() && for_offers.is_none() {
        return Vec::new();
    }
    let plugins_folder = disk.confine(plugins_folder(disk, &account.folder));
    let seeds = loose::folders_in(disk, settings, "CLAUDE_CODE_PLUGIN_SEED_DIR");
    let reader = Reader { disk, account, project, plugins_folder, seeds };
    let (mut plugins, mut by_marketplace) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
    if let Some(disk) = &for_offers {
        plugins.extend(Reader { disk, ..reader.clone() }.offered(settings, &ids));
    }
    for id in ids {
        let (name, marketplace) = id.rsplit_once('@').unwrap_or((id, ""));
        if loose::is_origin(marketplace) {
            continue;
        }
        let is_off = matches!(settings.plugin_switch(id), Ok(None | Some((false, _))));
        // Built-in plugins come with Claude Code, and have no files.
        if marketplace == "builtin" {
            plugins.push(reader.recorded(id));
        } else {
            by_marketplace.entry((marketplace, is_off)).or_default().push((id, name));
        }
    }
    let disk = &disk.for_no_client();
    let of_switched_off = Reader { disk, ..reader.clone() };
    for ((name, is_off), ids) in by_marketplace {
        let reader = if is_off { &of_switched_off } else { &reader };
        let marketplace = reader.marketplace(settings, name);
        for (id, name) in ids {
            plugins.push(reader.plugin(id, name, &marketplace, is_off));
        }
    }
    plugins
}

impl Reader<'_> {
    /// Format 1 has one record for each plugin, and format 2 a list.
    fn installs(&self, id: &str) -> &[Node] {
        let records = self.account.plugin_records.installs.at(&["plugins", id]);
        records.ok().flatten().map_or(&[], Node::one_or_many)
    }

    /// The first record that applies. Neither date, version nor scope ranks them.
    fn install(&self, id: &str) -> Option<&Node> {
        self.installs(id).iter().find(|record| match project_of(record) {
            Some(own) => self.project.iter().flatten().any(|dir| dir.path() == own),
            None => true,
        })
    }

    /// A plugin as far as the records describe it.
    fn recorded(&self, id: &str) -> Plugin {
        let mut projects = self.installs(id).iter().map(project_of);
        let is_for_projects = match &self.project {
            Some(dirs) => projects.flatten().any(|own| dirs.iter().any(|dir| dir.path() == own)),
            None => projects.len() > 0 && projects.all(|project| project.is_some()),
        };
        Plugin {
            id: id.into(),
            origin: Origin::Marketplace(None),
            location: self.account.plugin_records.location.clone(),
            version: self.install(id).and_then(|record| record.text_of("version")).map(Label::new),
            is_for_projects,
            contents: None,
        }
    }

    /// The plugins of the known marketplaces, other than those with these `ids`.
    fn offered(&self, settings: &Settings<'_>, ids: &IndexSet<&str>) -> Vec<Plugin> {
        let records = &self.account.plugin_records;
        let mut plugins = Vec::new();
        if records.installs.was_read().is_err() {
            return plugins;
        }
        for (marketplace, _) in records.marketplaces.fields_at(&[]) {
            let offers = self.marketplace(settings, marketplace);
            for (name, _) in offers.catalogue.fields_at(&["plugins"]).filter(|(_, it)| it.is_map())
            {
                let id = format!("{name}@{marketplace}");
                if !ids.contains(id.as_str()) {
                    plugins.push(Plugin { origin: Origin::Offered, ..self.recorded(&id) });
                }
            }
        }
        plugins
    }

    /// The plugin's own manifest overrules its entry.
    fn newer_version(
        &self,
        id: &str,
        marketplace: &Marketplace,
        entry: &Document,
    ) -> Option<Label> {
        let installed = semver::Version::parse(self.install(id)?.text_of("version")?).ok()?;
        let is_newer =
            |version: &&str| semver::Version::parse(version).is_ok_and(|it| it > installed);
        let in_entry = entry.root.text_of("version").filter(is_newer);
        let mut manifest = Loaded::Absent;
        if let Some(disk) = self.disk.beyond_clients(Reach::Clients)
            && let Some(path) = live_path(&marketplace.catalogue, entry)
        {
            manifest = disk.load(&marketplace.folder, path.join(contents::MANIFEST), JSON);
        }
        let in_manifest = manifest.at(&["version"]).ok()?.and_then(Node::text);
        in_manifest.or(in_entry).filter(is_newer).map(Label::new)
    }

    fn marketplace(&self, settings: &Settings<'_>, name: &str) -> Marketplace {
        let mut found = Marketplace {
            source: None,
            is_named_by_project: false,
            folder: Folder::absent(PathBuf::new()),
            catalogue: Loaded::Absent,
        };
        let known = self.account.plugin_records.marketplaces.at(&[name]);
        let mut declared = Ok(None);
        for key in DECLARED_MARKETPLACES {
            if matches!(declared, Ok(None)) {
                declared = settings.trusted.strongest(&[key, name, "source"]);
            }
        }
        let path = match (known, declared) {
            (Ok(Some(known)), _) => {
                found.source = known.get("source").cloned();
                known.text_of("installLocation")
            }
            (Err(unread), _) | (_, Err(unread)) => {
                found.catalogue = Loaded::Unread(unread);
                None
            }
            (_, Ok(Some((source, layer)))) if is_folder_source(source) => {
                found.source = Some(source.clone());
                found.is_named_by_project = layer.is_in_project();
                source.text_of("path")
            }
            _ => None,
        };
        let Some(path) = path else { return found };
        // A marketplace may be named by its catalogue's file.
        let path = path.strip_suffix(CATALOGUE_FILE).unwrap_or(path);
        // One that was added by URL is kept as that file alone. [marketplace-by-url]
        let is_file = found.source.as_ref().and_then(|it| it.text_of("source")) == Some("url");
        let (path, file) = match path.rsplit_once(['/', '\\']) {
            Some(parts) if is_file && self.disk.real_folder(Path::new(path)).is_none() => parts,
            _ => (path, CATALOGUE_FILE),
        };
        match &self.project {
            // What a project's file names is no root of the user's: it must be in the project.
            Some([_, key_dir]) if found.is_named_by_project => {
                if Path::new(path).is_absolute() {
                    found.folder = self.disk.confine(self.disk.enter(&key_dir.folder, path));
                }
            }
            _ => found.folder = open_recorded(self.disk, &self.plugins_folder, path),
        }
        found.catalogue = self.disk.load(&found.folder, file, CATALOGUE);
        // A fetched catalogue was checked when it was added; one in a folder is edited by hand.
        if let Some(document) = found.catalogue.valid()
            && found.source.as_ref().is_some_and(is_folder_source)
            && document.root.at(&["owner", "name"]).is_none()
        {
            let reason = say!("It has no `owner` with a `name`, which Claude Code requires.");
            found.catalogue = Loaded::Invalid(self.disk.reject(document, reason), None);
        }
        found
    }

    /// A seed folder's copy of a plugin, of whatever version. [plugin-seed-*]
    fn seeded(&self, id: &str) -> Option<Folder> {
        let (name, marketplace) = id.rsplit_once('@')?;
        self.seeds.iter().find_map(|seed| {
            let versions = self.disk.enter(seed, format!("cache/{marketplace}/{name}"));
            let last = self.disk.list_folders(&versions).map(Iterator::last);
            last.unwrap_or_else(|unread| Some(Folder::not_read(versions.path, unread)))
        })
    }

    fn plugin(&self, id: &str, name: &str, marketplace: &Marketplace, is_off: bool) -> Plugin {
        let (disk, installs) = (self.disk, &self.account.plugin_records.installs);
        let (catalogue, entry) = look_up(&marketplace.catalogue, name);
        let mut declarations = Declarations::default();

        // A marketplace that is a folder is used live, whatever was installed from it.
        let is_folder = marketplace.source.as_ref().is_some_and(is_folder_source);
        let live_path = entry.as_ref().and_then(|entry| live_path(&marketplace.catalogue, entry));
        let mut folder = Folder::absent(PathBuf::new());
        let (mut install, mut newer_version) = (Install::Found, None);
        if is_folder && let Some(path) = live_path {
            folder = disk.enter(&marketplace.folder, path);
            declarations.link_bound = marketplace.folder.real_path().map(Into::into);
        } else if self.install(id).is_none()
            && let Some(copy) = self.seeded(id)
        {
            folder = copy;
        } else {
            newer_version = entry.as_ref().and_then(|it| self.newer_version(id, marketplace, it));
            let mut record = self.install(id);
            if record.is_none() {
                let projects = self.installs(id).iter().filter_map(project_of);
                install = match installs.at(&["plugins", id]) {
                    Ok(_) => Install::None(projects.map(|path| disk.locate(path)).collect()),
                    Err(unread) => Install::Unread(unread),
                };
                // Another project's install still shows what the plugin would bring.
                record = self.installs(id).first();
            }
            if let Some(path) = record.and_then(|record| record.text_of("installPath")) {
                folder = open_recorded(disk, &self.plugins_folder, path);
            }
            let recorded = record.and_then(|record| record.get("entryDeclarations"));
            declarations.recorded = installs.valid().zip(recorded).map(|(file, it)| file.part(it));
        }
        if matches!(install, Install::Found) && folder.real_path().is_none() {
            install = folder.unread().cloned().map_or(Install::FolderGone, Install::Unread);
        }
        declarations.entry = entry;

        let mut plugin = self.recorded(id);
        if folder.real_path().is_some() {
            let owner = &self.account.owner;
            let contents = contents::read(disk, owner, id, name, &folder, &declarations);
            if !is_off && matches!(install, Install::Found) {
                let declared = contents.declared.text_of("version");
                plugin.version = plugin.version.or(declared.map(Label::new));
            }
            plugin.contents = Some(Arc::new(contents));
        }
        let Marketplace { source, is_named_by_project, .. } = marketplace;
        let (source, is_named_by_project) = (source.clone(), *is_named_by_project);
        plugin.origin = Origin::Marketplace(Some(Listing {
            source,
            is_named_by_project,
            catalogue,
            install,
            newer_version,
        }));
        plugin
    }
}

fn look_up(catalogue: &Loaded, name: &str) -> (Catalogue, Option<Document>) {
    match (catalogue, catalogue.at(&["plugins", name])) {
        (_, Err(unread)) => (Catalogue::Unread(unread), None),
        (Loaded::Valid(document), Ok(Some(entry))) => {
            // The file has a list there, which was read as a map in the same order.
            let index = document.root.get("plugins").and_then(|list| list.position_of(name));
            let part = |index| document.part_at("plugins", Step::Index(index), entry);
            (Catalogue::ListsPlugin, index.map(part))
        }
        (Loaded::Valid(_), Ok(None)) => (Catalogue::OmitsPlugin, None),
        (Loaded::Invalid(fault, _), _) => (Catalogue::Broken(fault.clone()), None),
        _ => (Catalogue::Absent, None),
    }
}

/// Where a plugin is in its marketplace's folder, if its entry gives a path.
fn live_path(catalogue: &Loaded, entry: &Document) -> Option<PathBuf> {
    let source = entry.root.text_of("source")?;
    let base = catalogue.valid()?.root.at(&["metadata", "pluginRoot"]).and_then(Node::text);
    Some(match base {
        Some(base) if !source.starts_with('.') => Path::new(base).join(source),
        _ => source.into(),
    })
}
