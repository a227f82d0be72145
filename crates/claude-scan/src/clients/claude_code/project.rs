//! What Claude Code reads for one working folder, apart from skills and plugins.

use std::path::Path;
use std::rc::Rc;

use claude_model::{Code, Location, Scope, State, Verdict, say};

use super::settings::{Layer, Tier};
use super::{Account, JSON, misplaced, servers};
use crate::files::{Document, Files, Loaded};
use crate::format::Node;
use crate::report::ServerRow;
use crate::workspace::{Site, View, Workspace};
use crate::{Platform, entry};

/// Claude Code drops a `.mcp.json` that is larger.
const LARGEST_SERVER_FILE: usize = 2 * 1024 * 1024;

pub(super) struct Project<'a> {
    pub(super) workspace: &'a Workspace,
    /// The folder under which the state file keeps this project.
    pub(super) key_site: &'a Rc<Site>,
    pub(super) location: Location,
    pub(super) record: Node,
    pub(super) trusted: bool,
    /// Weakest first.
    pub(super) settings: Vec<Layer>,
    /// Local servers, then those of each `.mcp.json`, nearest first, then misplaced ones.
    pub(super) servers: Vec<ServerRow>,
}

impl<'a> Project<'a> {
    pub(super) fn read(files: &Files<'_>, account: &Account, view: View<'a>) -> Option<Self> {
        let workspace = view.workspace()?;
        let here = &workspace.here;
        let key_site =
            workspace.main_checkout.as_ref().or(workspace.git_root.as_ref()).unwrap_or(here);
        let key = key_of(key_site.path(), files.machine.platform);
        let record = account.state.record(&key);

        let own_folder = here.enter(files, ".claude");
        let is_account = |folder: &&crate::locations::Folder| {
            account.folder.as_ref().is_some_and(|it| it.root.real_path() == folder.root.real_path())
        };
        let shared = own_folder.as_ref().filter(|folder| !is_account(folder));
        let local = |folder| Layer::read(files, folder, "settings.local.json", Tier::Local);
        let key_folder =
            (!Rc::ptr_eq(here, key_site)).then(|| key_site.enter(files, ".claude")).flatten();
        // Start-up moves the record's approvals into the key's local settings, where that file wins.
        let moved = Some(Layer {
            tier: Tier::Local,
            location: account.state.location.clone(),
            root: record.clone(),
            loaded: Loaded::Absent,
        });
        let locals = match Rc::ptr_eq(here, key_site) {
            true => [None, moved, local(own_folder.as_ref())],
            false => [local(own_folder.as_ref()), moved, local(key_folder.as_ref())],
        };
        let shared = Layer::read(files, shared, "settings.json", Tier::Project);
        let settings: Vec<_> = [shared].into_iter().chain(locals).flatten().collect();

        let mut servers = local_servers(files, account, view, &key);
        for site in workspace.sites.iter().filter(|site| site.has(".mcp.json")) {
            let wanted = account.claims.wants(view, site.path(), ".mcp.json");
            servers.extend(
                shared_servers(files, account, site)
                    .into_iter()
                    .map(|row| ServerRow { wanted, ..row }),
            );
        }
        if account.claims.wants(view, here.path(), "misplaced") {
            servers.extend(misplaced::in_project(files, account, here, own_folder.as_ref()));
        }
        Some(Self {
            workspace,
            key_site,
            location: files.locate(key_site.path()),
            trusted: record.flag_of("hasTrustDialogAccepted") == Some(true),
            record,
            settings,
            servers,
        })
    }
}

fn key_of(path: &Path, platform: Platform) -> String {
    let key = path.to_string_lossy();
    if platform == Platform::Windows { key.replace('\\', "/") } else { key.into_owned() }
}

/// The servers under the project's key, and those under keys that people expect to work here.
fn local_servers(
    files: &Files<'_>,
    account: &Account,
    view: View<'_>,
    key: &str,
) -> Vec<ServerRow> {
    let Some(workspace) = view.workspace() else { return Vec::new() };
    let state = &account.state;
    let folders = [workspace.here.path(), workspace.asked_as.as_path(), Path::new(key)];
    let mut keys = vec![key];
    for other in folders.iter().flat_map(|folder| state.spellings_of(&folder.to_string_lossy())) {
        keys.extend((!keys.contains(&other)).then_some(other));
    }
    let mut rows = Vec::new();
    for candidate in keys {
        let wanted = matches!(view, View::In(_)) || Path::new(candidate) == workspace.asked_as;
        for mut row in servers_of_record(files, account, candidate) {
            row.wanted = wanted;
            if candidate != key {
                let (used, key) =
                    (files.locate(Path::new(key)), files.locate(Path::new(candidate)));
                let reason = say!(
                    "It is recorded under {}, but Claude Code looks this folder up as exactly {}.",
                    key,
                    used
                );
                let fix = say!("In {}, move the entry to the record of {}.", state.location, used);
                row.settle(Some(
                    Verdict::new(State::Ignored, Code::WrongProjectKey, reason).fix(fix),
                ));
            }
            rows.push(row);
        }
    }
    rows
}

pub(super) fn servers_of_record(files: &Files<'_>, account: &Account, key: &str) -> Vec<ServerRow> {
    let Some((document, verdict)) = entry::usable(files, &account.state.loaded) else {
        return Vec::new();
    };
    let definitions =
        entry::servers_at(files, document, &account.state.record(key), &["mcpServers"]);
    if definitions.is_empty() {
        return Vec::new();
    }
    let within = claude_model::Within::Project(files.locate(Path::new(key)));
    let mut rows = servers::checked(
        definitions,
        &account.whose.at(Scope::Local, Some(within)),
        verdict.as_ref(),
    );
    let warning = account.state.duplicate_warning(files, key);
    rows.iter_mut().for_each(|row| row.warnings.extend(warning.clone()));
    rows
}

fn shared_servers(files: &Files<'_>, account: &Account, site: &Site) -> Vec<ServerRow> {
    let loaded = files.load(&site.folder, ".mcp.json", JSON);
    let Some((document, verdict)) = entry::usable(files, &loaded) else { return Vec::new() };
    let provenance = account.whose.at(Scope::Project, Some(site.within(files)));
    let strays = misplaced::beside_wrapper(document, &provenance);
    if document.root.is_map() && document.root.get("mcpServers").is_none() && strays.is_empty() {
        files.reject(
            document,
            say!("It has no `mcpServers`, which Claude Code reports as an error."),
        );
    }
    let definitions = entry::servers_at(files, document, &document.root, &["mcpServers"]);
    let rows = servers::checked(
        definitions,
        &provenance,
        verdict.or_else(|| too_large(document)).as_ref(),
    );
    rows.into_iter().chain(strays).collect()
}

fn too_large(document: &Document) -> Option<Verdict> {
    (document.file.size > LARGEST_SERVER_FILE).then(|| {
        let reason = say!("Claude Code does not read a .mcp.json of more than 2 MiB.");
        Verdict::new(State::Invalid, Code::InvalidFile, reason)
            .fix(say!("Make {} smaller.", document.file.location))
    })
}
