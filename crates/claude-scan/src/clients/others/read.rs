//! Finding and reading the files that a row of the table names.

use std::path::Path;

use claude_model::{Label, Location, Provenance, Scope, Verdict, Within};

use super::Other;
use super::table::{Base, File, Home, Row};
use crate::entry::{self, Definition};
use crate::files::{Files, Format, Loaded};
use crate::format::Node;
use crate::locations::Folder;
use crate::report::Whose;
use crate::workspace::{Site, View};

/// The servers at one key of one file.
pub(super) struct Layer {
    pub(super) provenance: Provenance,
    pub(super) location: Location,
    pub(super) root: Node,
    pub(super) servers: Vec<Definition>,
    /// Why the client does not read them.
    pub(super) refused: Option<Verdict>,
    /// Whether a listing of everything shows this file's rows with the project at hand.
    pub(super) claimed: bool,
}

/// The files that do not depend on the working folder.
pub(super) struct Personal {
    /// Weaker than a project's files, weakest first.
    pub(super) below: Vec<Layer>,
    pub(super) above: Vec<Layer>,
    pub(super) enablement: Loaded,
    pub(super) trust: Loaded,
    /// Its folders in the home.
    pub(super) folders: Vec<Location>,
    pub(super) exists: bool,
}

impl Personal {
    pub(super) fn read(
        files: &Files<'_>,
        row: &Row,
        whose: &Whose,
        applications: &[Folder],
    ) -> Self {
        let system = row
            .system
            .as_ref()
            .and_then(|it| Some((files.root(&files.machine.system_path(it.folder))?, it)));
        let managed = |pick: fn(&super::table::System) -> &'static [File]| {
            let read = |(folder, system)| {
                layers(files, row, folder, pick(system), &whose.at(Scope::Managed, None))
            };
            system.as_ref().map(|(folder, system)| read((folder, *system))).unwrap_or_default()
        };
        let mut below = managed(|system| system.defaults);
        let mut folders: Vec<Folder> = Vec::new();
        for home in row.homes {
            for (folder, only_file) in open(files, home, applications) {
                // On a file system that ignores case, two spellings reach one folder.
                if only_file.is_none()
                    && folders.iter().any(|it| it.root.real_path() == folder.root.real_path())
                {
                    continue;
                }
                for file in home.files {
                    let path = only_file.as_deref().unwrap_or(file.path);
                    below.extend(layers_at(
                        files,
                        row,
                        &folder,
                        path,
                        file,
                        &whose.at(Scope::User, None),
                    ));
                }
                folders.push(folder);
            }
        }
        let side_file = |name: Option<&str>| {
            name.map(|it| files.load_in(folders.first(), it, format(row))).unwrap_or_default()
        };
        let lists = row.rules.lists.as_ref();
        Self {
            below,
            above: managed(|system| system.overrides),
            enablement: side_file(lists.map(|lists| lists.enablement_file)),
            trust: side_file(lists.map(|lists| lists.trust_file)),
            folders: folders.iter().map(|folder| files.locate(&folder.path)).collect(),
            exists: !folders.is_empty() || system.is_some(),
        }
    }
}

/// The folders of a home; where a variable names a file, its folder and its name.
fn open(files: &Files<'_>, home: &Home, applications: &[Folder]) -> Vec<(Folder, Option<String>)> {
    let bases = match home.base {
        Base::Home => Vec::from_iter(files.home().cloned()),
        Base::Applications => applications.to_vec(),
        Base::Movable(variable, default) => Vec::from_iter(files.movable(variable, default)),
        Base::Variable(variable) => {
            let Some(path) = files.machine.folder_from(variable) else { return Vec::new() };
            if home.files.iter().all(|file| file.path.is_empty()) {
                let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
                return Vec::from_iter(
                    path.parent().and_then(|parent| files.named(parent)).map(|it| (it, name)),
                );
            }
            Vec::from_iter(files.named(&path))
        }
    };
    bases.iter().filter_map(|base| Some((files.enter(base, home.folder)?, None))).collect()
}

pub(super) fn project(
    files: &Files<'_>,
    client: &Other,
    view: View<'_>,
    site: &Site,
    is_proven: bool,
) -> Vec<Layer> {
    let mut found = Vec::new();
    // Claude Code's file is another client's too only where that client is known to be in use.
    let is_read = |file: &&File| (is_proven || file.path != ".mcp.json") && site.has(file.path);
    for file in client.row.project_files.iter().filter(is_read) {
        let provenance = client.whose.at(Scope::Project, Some(site.within(files)));
        let claimed = client.claims.wants(view, site.path(), file.path);
        let layers = layers_at(files, client.row, &site.folder, file.path, file, &provenance);
        // In the home, a project's file may be the person's own.
        let is_personal =
            |layer: &Layer| client.personal.below.iter().any(|it| it.location == layer.location);
        found.extend(
            layers
                .into_iter()
                .filter(|layer| !is_personal(layer))
                .map(|layer| Layer { claimed, ..layer }),
        );
    }
    found
}

fn layers(
    files: &Files<'_>,
    row: &Row,
    folder: &Folder,
    list: &[File],
    provenance: &Provenance,
) -> Vec<Layer> {
    list.iter()
        .flat_map(|file| layers_at(files, row, folder, file.path, file, provenance))
        .collect()
}

fn layers_at(
    files: &Files<'_>,
    row: &Row,
    folder: &Folder,
    path: &str,
    file: &File,
    provenance: &Provenance,
) -> Vec<Layer> {
    if let Some((before, after)) = path.split_once("/*/") {
        let Some(parent) = files.enter(folder, before) else { return Vec::new() };
        return files
            .subfolders(&parent)
            .flat_map(|it| layers_at(files, row, &it, after, file, provenance))
            .collect();
    }
    let loaded = files.load(folder, Path::new(path), format(row));
    let Some((document, refused)) = entry::usable(files, &loaded) else { return Vec::new() };
    let mut provenance = provenance.clone();
    if file.is_plugin {
        let name = folder.path.file_name().unwrap_or_default().to_string_lossy();
        provenance.source.scope = Scope::Plugin;
        provenance.within = Some(Within::Plugin(Label::new(&name)));
    }
    let keys: Vec<_> = [file.key].into_iter().chain(file.other_key).collect();
    let is_bare = file.may_be_bare && document.root.at(file.key).is_none();
    let mut servers = if is_bare { entry::bare_servers(document) } else { Vec::new() };
    servers.extend(
        keys.iter().flat_map(|key| entry::servers_at(files, document, &document.root, key)),
    );
    let strays = entry::under_wrong_keys(document, &keys, !is_bare && path.contains("mcp"));
    let layer = |servers, refused, root| Layer {
        provenance: provenance.clone(),
        location: document.file.location.clone(),
        root,
        servers,
        refused,
        claimed: false,
    };
    let strays = (!strays.is_empty())
        .then(|| layer(strays, Some(entry::wrong_key(row.client, file.key, document)), Node::Null));
    [layer(servers, refused, loaded.root())].into_iter().chain(strays).collect()
}

fn format(row: &Row) -> Format {
    if row.comments { Format::commented_json(row.client) } else { Format::json(row.client) }
}
