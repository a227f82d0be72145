//! What one plugin's folder holds: its manifest and its servers.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{Client, Code, Label, Location, Sentence, State, Verdict, say};
use indexmap::IndexMap;

use super::{components, manifest};
use crate::clients::claude_code::JSON;
use crate::clients::claude_code::rules::entry as rules;
use crate::clients::claude_desktop;
use crate::entry::{self, Definition, schema};
use crate::files::{Document, Files, Format, Loaded};
use crate::format::{Node, Oddity};
use crate::locations::Folder;
use crate::skills::Found;

/// Unlike a project's, a plugin's server file may not start with a byte-order mark.
const SERVER_FILE: Format = JSON.accepting(&[Oddity::NotUtf8]);

/// What is known of a plugin from outside its folder.
#[derive(Default)]
pub(super) struct Listing {
    /// Its entry in the marketplace's catalogue.
    pub(super) entry: Option<Document>,
    /// What that entry declared when the plugin was installed.
    pub(super) recorded: Option<Document>,
    /// The folder within which Claude Code follows its links, if that is wider than the plugin.
    pub(super) bound: Option<PathBuf>,
    /// Whether a `SKILL.md` at its top is already listed as a plain skill.
    pub(super) skips_root_skill: bool,
}

pub(super) struct Contents {
    pub(super) path: PathBuf,
    /// What the names of its servers and skills start with.
    pub(super) prefix: Rc<str>,
    pub(super) version: Option<Label>,
    /// Why nothing of it loads.
    pub(super) fault: Option<Verdict>,
    pub(super) dependencies: Vec<String>,
    /// The options that it declares.
    pub(super) options: Node,
    pub(super) servers: Vec<Server>,
    pub(super) skills: Vec<Found>,
}

pub(super) struct Server {
    pub(super) definition: Definition,
    pub(super) verdict: Option<Verdict>,
    /// The options that its bundle declares, if it comes from one.
    pub(super) bundle_options: Option<Node>,
}

pub(super) fn read(files: &Files<'_>, folder: &Folder, name: &str, listing: &Listing) -> Contents {
    let loaded = manifest::load(files, folder);
    let entry = listing.entry.as_ref().map(|entry| entry.root.clone()).unwrap_or_default();
    // Without a manifest, the marketplace's entry stands in for one.
    let declared = if loaded.exists() { loaded.root() } else { entry.clone() };
    let dependency = |it: &Node| match (it.text(), it.text_of("name"), it.text_of("marketplace")) {
        (_, Some(name), Some(marketplace)) => Some(format!("{name}@{marketplace}")),
        (text, name, _) => text.or(name).map(|it| it.split("@^").next().unwrap_or(it).to_owned()),
    };
    Contents {
        path: folder.path.clone(),
        prefix: loaded.root().text_of("name").unwrap_or(name).into(),
        version: declared.text_of("version").map(Label::new),
        fault: fault(&loaded, &entry),
        dependencies: declared.items_of("dependencies").iter().filter_map(dependency).collect(),
        options: declared.get("userConfig").cloned().unwrap_or_default(),
        servers: servers(files, folder, &loaded, listing),
        skills: components::read(files, folder, loaded.valid(), listing),
    }
}

fn fault(manifest: &Loaded, entry: &Node) -> Option<Verdict> {
    let void = |file: &Location, complaint: Sentence| {
        let reason = say!("The whole plugin is refused because of {}: {}.", file, complaint);
        Verdict::new(State::Invalid, Code::InvalidManifest, reason)
            .fix(say!("Update the plugin, or tell its author."))
    };
    let document = match manifest {
        Loaded::Absent => return None,
        Loaded::Invalid(file, _) => return Some(void(file, say!("it is not valid JSON"))),
        Loaded::Unread(file) => {
            let reason = say!("The plugin's manifest, {}, was not read.", file);
            return Some(
                Verdict::new(State::Unknown, Code::FileUnread, reason)
                    .fix(say!("`heads doctor` says why.")),
            );
        }
        Loaded::Valid(document) => document,
    };
    let lists_parts = ["skills", "commands", "agents", "hooks", "outputStyles"]
        .iter()
        .any(|key| entry.get(key).is_some());
    let conflict = (entry.flag_of("strict") == Some(false) && lists_parts)
        .then(|| say!("the marketplace's entry has `strict: false` and lists parts of its own"));
    manifest::validate(&document.root)
        .err()
        .or(conflict)
        .map(|complaint| void(&document.file.location, complaint))
}

/// `.mcp.json`, then what the manifest or the entry adds. A later server replaces one of its name.
fn servers(
    files: &Files<'_>,
    folder: &Folder,
    manifest: &Loaded,
    listing: &Listing,
) -> Vec<Server> {
    let mut servers = from_file(files, folder, ".mcp.json");
    let declarer = match manifest {
        Loaded::Absent => listing.recorded.as_ref().or(listing.entry.as_ref()),
        loaded => entry::usable(files, loaded).map(|(document, _)| document),
    };
    // A server that was recorded at the install counts only while the entry still lists it.
    let listed = listing.entry.as_ref().and_then(|it| it.root.get("mcpServers"));
    let is_listed = |name: &str| {
        manifest.exists() || listed.is_some_and(|it| !it.is_map() || it.get(name).is_some())
    };
    if let Some(document) = declarer {
        let spoiled =
            schema::verdict(manifest::validate_servers(&document.root), &document.file.location);
        for item in document.root.get("mcpServers").into_iter().flat_map(Node::one_or_many) {
            let added = match item.text() {
                Some(path) if path.contains("://") || leaves(path) => Vec::new(),
                Some(path) if manifest::is_bundle(path) => {
                    Vec::from_iter(from_bundle(files, folder, path))
                }
                Some(path) if path.ends_with(".json") => from_file(files, folder, path),
                _ => Definition::all(item, &document.file)
                    .into_iter()
                    .map(|it| checked(it, spoiled.clone()))
                    .collect(),
            };
            servers.extend(added.into_iter().filter(|server| is_listed(&server.definition.name)));
        }
    }
    let (mut by_name, mut losers) = (IndexMap::new(), Vec::new());
    for server in servers {
        let file = server.definition.file.clone();
        if server.verdict.is_some() {
            losers.push(server);
        } else if let Some(mut earlier) = by_name.insert(server.definition.name.clone(), server)
            && !Rc::ptr_eq(&earlier.definition.file, &file)
        {
            let reason = say!("The plugin defines it again in {}, which wins.", file.location);
            earlier.verdict = Some(
                Verdict::new(State::Shadowed, Code::SameName, reason)
                    .fix(say!("Nothing to do: the other loads.")),
            );
            losers.push(earlier);
        }
    }
    // A manifest often names `.mcp.json` itself, which must not list its bad entries twice.
    let mut seen = foldhash::HashSet::default();
    losers.retain(|it| {
        seen.insert((it.definition.file.location.clone(), it.definition.name.clone()))
    });
    by_name.into_values().chain(losers).collect()
}

/// Claude Code passes over a path that leaves the plugin.
pub(super) fn leaves(path: &str) -> bool {
    let step = |depth: usize, part| match part {
        std::path::Component::Normal(_) => Some(depth + 1),
        std::path::Component::CurDir => Some(depth),
        std::path::Component::ParentDir => depth.checked_sub(1),
        _ => None,
    };
    Path::new(path).components().try_fold(0, step).is_none()
}

fn from_file(files: &Files<'_>, folder: &Folder, path: &str) -> Vec<Server> {
    let loaded = files.load(folder, path, SERVER_FILE);
    let Some((document, verdict)) = entry::usable(files, &loaded) else { return Vec::new() };
    entry::wrapped_or_bare(files, document)
        .into_iter()
        .map(|it| checked(it, verdict.clone()))
        .collect()
}

fn from_bundle(files: &Files<'_>, folder: &Folder, path: &str) -> Option<Server> {
    let loaded = files.load(folder, path, Format::bundle(Client::ClaudeCode));
    let Document { root, file } = loaded.valid()?;
    let node = claude_desktop::bundled_entry(root, files.machine.platform);
    let definition = Definition {
        name: root.text_of("name").unwrap_or_default().into(),
        node,
        file: file.clone(),
    };
    Some(Server {
        bundle_options: Some(root.get("user_config").cloned().unwrap_or_default()),
        ..checked(definition, None)
    })
}

fn checked(definition: Definition, verdict: Option<Verdict>) -> Server {
    Server {
        verdict: verdict.or_else(|| rules::invalid(&definition)),
        definition,
        bundle_options: None,
    }
}
