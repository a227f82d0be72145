//! Finds the plugins that a folder offers: the plugins listed in its catalogues
//! (`marketplace.json`), and the folder itself if it is a plugin.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::Client::{self, ClaudeCode, Codex, Copilot, Cursor, Gemini};
use claude_model::{Location, say};
use safe_fs::{Kind, Limit};

use super::disk::{Disk, Reach};
use super::documents::Format;
use super::folder::Folder;
use super::workspace::ProjectDir;
use crate::facts::{Document, Flaw, Loaded, Offer, Step, Supply};
use crate::format::Node;
use crate::format::embedded::{self, Embedded, Syntax};
use crate::format::frontmatter::{self, Frontmatter};

/// Where each client looks for a catalogue. If a client has several paths, the first that exists is
/// used.
const CATALOGUES: [(Client, &str); 5] = [
    (ClaudeCode, ".claude-plugin/marketplace.json"),
    (Codex, ".agents/plugins/marketplace.json"),
    (Cursor, ".cursor-plugin/marketplace.json"),
    (Copilot, ".plugin/marketplace.json"),
    (Copilot, ".github/plugin/marketplace.json"),
];

const MANIFESTS: [(Client, &str); 7] = [
    (ClaudeCode, ".claude-plugin/plugin.json"),
    (Codex, ".codex-plugin/plugin.json"),
    (Codex, PORTABLE),
    (Cursor, ".cursor-plugin/plugin.json"),
    (Copilot, ".plugin/plugin.json"),
    (Copilot, ".github/plugin/plugin.json"),
    (Gemini, "gemini-extension.json"),
];

/// Many programs have a file of this name, so it counts as a manifest only if its `$schema` is that
/// of Agent Plugins.
const PORTABLE: &str = "plugin.json";

/// Files that mark a folder as a plugin even without a manifest, which Claude Code does not
/// require.
const ONLY_IN_PLUGINS: [&str; 3] = ["hooks/hooks.json", ".lsp.json", "monitors/monitors.json"];

/// These also mark a folder as a plugin, but only if it has none of the folders in `IN_PROJECTS`.
const SKILLS: [&str; 2] = ["SKILL.md", "skills"];
/// So do these, if they have a prompt in them. Many programs keep code under such a name.
const PROMPTS: [&str; 2] = ["commands", "agents"];
const IN_PROJECTS: [&str; 3] = [".claude", ".agents", ".codex"];

/// The types of `source` that Claude Code knows, each with the keys that it requires.
const SOURCES: [(&str, &[&str]); 6] = [
    ("archive", &["url"]),
    ("command", &["command"]),
    ("git-subdir", &["url", "path"]),
    ("github", &["repo"]),
    ("npm", &["package"]),
    ("url", &["url"]),
];

/// A folder that contains one of these names probably belongs to some client.
const IN_ANY_CLIENTS_FOLDER: [&str; 11] = [
    "agents",
    "commands",
    "extensions",
    "hooks",
    "hooks.json",
    "mcp.json",
    "plugin.json",
    "plugins",
    "rules",
    "settings.json",
    "skills",
];

/// The names that show a folder to be a plugin or a marketplace.
pub(crate) fn marks() -> impl Iterator<Item = &'static str> {
    CATALOGUES.iter().chain(&MANIFESTS).filter_map(|(_, path)| path.split('/').next())
}

/// Whether a plugin has a file or folder of this name for its own sake. Any other of a client's
/// names shows that the plugin's folder is also a project.
pub(crate) fn is_usual_in_plugins(name: &str) -> bool {
    ["plugin", "plugin.json", "extension.json", "mcp.json", ".md"]
        .iter()
        .any(|it| name.ends_with(it))
}

/// Whether the file at this path from a folder is a catalogue or a manifest.
pub(crate) fn describes_plugins(path: &str) -> bool {
    CATALOGUES.iter().chain(&MANIFESTS).any(|(_, own)| *own == path)
}

/// Whether `dir` has a file that only a plugin's manifest is called.
pub(crate) fn has_manifest(disk: &Disk, dir: &ProjectDir) -> bool {
    MANIFESTS.iter().any(|(_, path)| *path != PORTABLE && dir.has(disk, path))
}

pub(crate) fn has_catalogue(disk: &Disk, dir: &ProjectDir) -> bool {
    CATALOGUES.iter().any(|(_, path)| dir.has(disk, path))
}

/// The hidden folders at the top of `dir` that are marketplaces or plugins. The search for projects
/// passes over hidden folders, but a project's settings can name one.
pub(crate) fn in_hidden_folders(disk: &Disk, dir: &ProjectDir, known: &[&str]) -> Vec<PathBuf> {
    let entries = disk.entries(&dir.folder).unwrap_or_default();
    let names =
        entries.iter().filter(|it| it.kind == Kind::Folder).filter_map(|it| it.name.to_str());
    let hidden =
        names.filter(|name| name.starts_with('.') && *name != ".git" && !known.contains(name));
    let has_plugins = |name: &&str| disk.has(&disk.enter(&dir.folder, name), ".claude-plugin");
    hidden.filter(has_plugins).map(|name| dir.folder.join(name)).collect()
}

/// The catalogues in `dir`, each with its client.
pub(crate) fn catalogues(disk: &Disk, dir: &ProjectDir) -> Vec<(Client, Document)> {
    let mut found: Vec<_> = CATALOGUES.iter().filter(|(_, path)| dir.has(disk, path)).collect();
    found.dedup_by_key(|(client, _)| *client);
    let load = |&(client, path): &(Client, &'static str)| {
        let disk = &disk.read_by_client(client);
        let document = dir.load(disk, path, Format::json(client)).document()?.clone();
        if document.root.get("plugins").is_none_or(|it| !it.is_list() && *it != Node::Unread) {
            disk.reject(&document, say!("It needs a list `plugins`."));
        } else if client == ClaudeCode && document.root.at(&["owner", "name"]).is_none() {
            let reason = say!("It has no `owner` with a `name`, which Claude Code requires.");
            disk.reject(&document, reason);
        } else if client == ClaudeCode && document.root.text_of("name").is_none() {
            disk.reject(&document, say!("It has no `name`, which Claude Code requires."));
        }
        Some((client, document))
    };
    found.into_iter().filter_map(load).collect()
}

/// The plugins that a catalogue in `dir` lists.
pub(crate) fn listed(
    disk: &Disk,
    dir: &ProjectDir,
    (client, catalogue): &(Client, Document),
) -> Vec<Offer> {
    let (disk, root) = (&disk.read_by_client(*client), &catalogue.root);
    let base = root.at(&["metadata", "pluginRoot"]).and_then(Node::text).unwrap_or_default();
    let offer = |(index, entry): (usize, &Node)| {
        let name = entry.text_of("name").unwrap_or("(no name)");
        Offer {
            client: *client,
            name: name.into(),
            id: format!("{name}@{}", root.text_of("name").unwrap_or_default()).into(),
            entry: Some(catalogue.part_at("plugins", Step::Index(index), entry)),
            marketplace: Some(dir.path().into()),
            location: catalogue.file.location.clone(),
            supply: supply(disk, dir, base, entry.get("source").unwrap_or(&Node::Null)),
            flaw: flaw(entry, !base.is_empty()).filter(|_| *client == ClaudeCode),
            is_guess: false,
        }
    };
    root.items_of("plugins").iter().enumerate().map(offer).collect()
}

/// What `claude plugin validate` objects to in a catalogue's entry.
fn flaw(entry: &Node, has_plugin_root: bool) -> Option<Flaw> {
    let source = entry.get("source").filter(|it| !it.has_unread_part())?;
    let reason = match (source.text(), source.text_of("source")) {
        _ if entry.text_of("name").is_none_or(str::is_empty) => say!("Its entry has no `name`."),
        (Some(path), _) if path.split(['/', '\\']).any(|name| name == "..") => {
            say!("Its `source` has `..` in it. The path starts from the marketplace's folder.")
        }
        (Some(path), _) if path == "." || path.starts_with("./") => return None,
        (Some(path), _) if has_plugin_root && !path.starts_with('/') && !path.contains(':') => {
            return None;
        }
        (Some(_), _) => say!("Its `source` is a text that does not start with `./`."),
        (_, Some(kind)) => {
            let Some((_, keys)) = SOURCES.iter().find(|(known, _)| *known == kind) else {
                return Some(Flaw::UnknownSource);
            };
            say!("Its `source` has no `{}`.", keys.iter().find(|it| source.text_of(it).is_none())?)
        }
        _ => say!("Its `source` is neither a path nor an object with a `source` of its own."),
    };
    Some(Flaw::Invalid(reason))
}

/// Where the files of the plugin with this `source` are. A path that does not start with a dot is
/// relative to `base`.
fn supply(disk: &Disk, dir: &ProjectDir, base: &str, source: &Node) -> Supply {
    let path = match source.text_of("source") {
        Some("local") => source.text_of("path"),
        Some("url") => source.text_of("url").filter(|url| url.starts_with("./")),
        _ => source.text().filter(|text| !text.contains("://")),
    };
    let Some(path) = path else {
        return if *source == Node::Null { Supply::Missing } else { Supply::Elsewhere };
    };
    let base = Path::new(if path.starts_with('.') { "" } else { base });
    let folder = disk.enter(&dir.folder, base.join(path));
    match (folder.real_path(), folder.unread()) {
        (Some(real), _) => Supply::Folder(real.into()),
        (_, Some(unread)) => Supply::Unread(unread.clone()),
        _ => Supply::Missing,
    }
}

/// The folder `dir` as a plugin, once for each client that has a manifest in it.
pub(crate) fn by_manifest(disk: &Disk, dir: &ProjectDir) -> Vec<Offer> {
    let mut offers = Vec::<Offer>::new();
    for (client, path) in MANIFESTS.into_iter().filter(|(_, path)| dir.has(disk, path)) {
        // The client's own reader says what is wrong with the file.
        let manifest = load_quietly(disk, &dir.folder, path, client);
        let text = |key| manifest.document().and_then(|it| it.root.text_of(key));
        let is_portable = text("$schema").is_some_and(|it| it.contains("agent-plugins.org"));
        if (path != PORTABLE || is_portable) && offers.iter().all(|it| it.client != client) {
            let location = disk.locate(&dir.folder.join(path));
            offers.push(own(client, text("name").unwrap_or("(no name)"), dir, location));
        }
    }
    offers
}

/// The folder `dir` as a Claude Code plugin, if its contents mark it as one. No manifest is needed.
pub(crate) fn by_contents(disk: &Disk, dir: &ProjectDir) -> Option<Offer> {
    let first_of = |paths: &[&'static str]| paths.iter().copied().find(|it| dir.has(disk, it));
    let is_prompt =
        |name: &String| name.ends_with(".md") && !name.eq_ignore_ascii_case("README.md");
    let has_prompt = |path: &&'static str| {
        let quiet = disk.beyond_clients(Reach::Clients);
        quiet.is_some_and(|disk| disk.names(&dir.enter(&disk, path)).iter().any(is_prompt))
    };
    let sure = first_of(&ONLY_IN_PLUGINS);
    let sign = match sure {
        Some(sign) => sign,
        None if first_of(&IN_PROJECTS).is_some() => return None,
        None => first_of(&SKILLS).or_else(|| PROMPTS.into_iter().find(has_prompt))?,
    };
    let offer = own(ClaudeCode, "(no name)", dir, disk.locate(&dir.folder.join(sign)));
    Some(Offer { is_guess: sure.is_none(), ..offer })
}

fn own(client: Client, name: &str, dir: &ProjectDir, location: Location) -> Offer {
    let id = if client == ClaudeCode { format!("{name}@inline").into() } else { Arc::from(name) };
    let supply = Supply::Folder(dir.path().into());
    Offer {
        client,
        name: name.into(),
        id,
        entry: None,
        marketplace: None,
        location,
        supply,
        flaw: None,
        is_guess: false,
    }
}

/// The manifest that `client` finds in a plugin's folder.
pub(crate) fn manifest(disk: &Disk, folder: &Folder, client: Client) -> Loaded {
    let own = MANIFESTS.iter().filter(|(own, _)| *own == client).map(|(_, path)| *path);
    // Every other client falls back on Claude Code's.
    let paths = own.chain([".claude-plugin/plugin.json"]);
    let mut found = paths.map(|path| disk.load(folder, path, Format::json(client)));
    found.find(Loaded::exists).unwrap_or_default()
}

/// Loads a JSON file of any shape. It is recorded as skipped only if it cannot be read or parsed in
/// full.
pub(crate) fn load_any(disk: &Disk, folder: &Folder, path: &str, client: Client) -> Loaded {
    match load_quietly(disk, folder, path, client) {
        Loaded::Absent => Loaded::Absent,
        loaded if loaded.document().is_some_and(|it| it.file.unread_part.is_none()) => loaded,
        _ => disk.load(folder, path, Format::commented_json(client)),
    }
}

fn load_quietly(disk: &Disk, folder: &Folder, path: &str, client: Client) -> Loaded {
    let load = |disk: Disk| disk.load(folder, path, Format::commented_json(client));
    disk.beyond_clients(Reach::Clients).map(load).unwrap_or_default()
}

/// The shell commands in the prompt at `path`.
pub(crate) fn commands_in(
    disk: &Disk,
    folder: &Folder,
    path: &str,
    syntax: Syntax,
) -> Vec<Embedded> {
    let Ok(contents) = disk.read(folder, path.as_ref(), Limit::CONFIG) else { return Vec::new() };
    embedded::commands(&String::from_utf8_lossy(contents.bytes()), syntax)
}

/// The frontmatter of OpenCode's subagent at `path`.
pub(crate) fn frontmatter_in(disk: &Disk, folder: &Folder, path: &str) -> Node {
    let Ok(contents) = disk.read(folder, path.as_ref(), Limit::CONFIG) else { return Node::Null };
    let text = String::from_utf8_lossy(contents.bytes());
    Frontmatter::for_opencode(frontmatter::block(text.trim_start_matches('\u{feff}'))).to_node()
}

/// The folders that seem to belong to a client but are not among the `known` names. They are looked
/// for at the top of `dir` and in `below`. An example is the hidden folder of a client that heads
/// does not know, or a known client's folder without its leading dot, as in a dotfiles repository.
pub(crate) fn unknown_folders(
    disk: &Disk,
    dir: &ProjectDir,
    below: &[PathBuf],
    known: &[&str],
) -> Vec<Location> {
    let entries = disk.entries(&dir.folder).unwrap_or_default();
    let at_top =
        entries.iter().filter(|it| it.kind == Kind::Folder).map(|it| dir.folder.join(&it.name));
    let is_unknown = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_named_so = name.starts_with('.') || known.contains(&&*format!(".{name}"));
        let is_known = name == ".git" || name == "agents" || known.contains(&&*name);
        is_named_so && !is_known && {
            let folder = disk.enter(&dir.folder, path);
            IN_ANY_CLIENTS_FOLDER.iter().any(|name| disk.has(&folder, name))
        }
    };
    let paths: BTreeSet<_> = at_top.chain(below.iter().cloned()).collect();
    paths.into_iter().filter(is_unknown).map(|path| disk.locate(&path)).collect()
}
