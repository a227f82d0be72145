//! Which files of a repository are some client's. Git's index and the working tree are searched by
//! this one rule, which has only the files' paths and contents to go by.

mod links;
mod named;
mod paths;

use claude_model::{Effect, Place};
use foldhash::HashSet;

use crate::clients::{files, user_folders};
use crate::decide::effect;
use crate::format::Node;
use crate::read::{is_cache_or_marker, offers};
use crate::secrets::{self, FileKind};
pub(super) use links::Links;
use named::Named;
use paths::{joined, split_last, splits};

/// The keys of servers and hooks that hold a part of a command, beside `command` itself.
const KEYS_OF_COMMANDS: [&str; 6] =
    ["args", "bash", "commandWindows", "modules", "powershell", "script"];

/// Other people's libraries are full of example keys, and hold none of the user's.
const INSTALLED: [&str; 3] = ["node_modules", "site-packages", ".venv"];

/// Below these, a folder is named by its author, who may well call it `vendor`.
const FOLDERS_OF_ITEMS: [&str; 5] = ["agents", "commands", "hooks", "rules", "skills"];

/// Gives a file's bytes, or `None` if it cannot be read.
type Peek<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub(super) struct Picked<'a> {
    pub(super) name: &'a str,
    /// The path by which a client knows the file.
    pub(super) known_as: String,
    /// What the file is, if it must not be opened.
    pub(super) unopened: Option<Place>,
}

/// The clients' files among `names`, which are no links.
pub(super) fn files<'a>(names: &[&'a str], links: &Links, peek: Peek<'_>) -> Vec<Picked<'a>> {
    let folders = folders_of_plugins_and_skills(names, peek);
    let is_a_clients = |path: &&String| {
        let is_owned = |(folder, rest)| folders.contains(folder) && !is_vendored(rest);
        files::is_a_clients(path) || splits(path).any(is_owned)
    };
    let (mut picked, mut others, mut named) = (Vec::new(), Vec::new(), Named::default());
    for &name in names.iter().filter(|name| !is_installed(name)) {
        let paths = links.paths_of(name);
        let unopened = unopened(name, &paths);
        if unopened == Some(Place::CredentialStore) && is_namesake_of_store(&paths, &folders) {
            continue;
        }
        let known_as = match paths.iter().find(is_a_clients) {
            Some(path) => path.clone(),
            None if unopened.is_none() && defines_servers(name, peek) => name.into(),
            None => {
                others.push((Picked { name, known_as: name.into(), unopened }, paths));
                continue;
            }
        };
        if unopened.is_none() {
            commands_in(name, &known_as, peek).iter().for_each(|command| named.add(command));
        }
        picked.push(Picked { name, known_as, unopened });
    }
    others.retain(|(_, paths)| paths.iter().any(|path| named.has(path)));
    picked.extend(others.into_iter().map(|(file, _)| file));
    picked
}

/// Whether a folder of the working tree is worth listing.
pub(super) fn may_hold_files(folder: &str) -> bool {
    let (above, name) = split_last(folder);
    let is_for_checkouts =
        name == ".worktrees" || (name == "worktrees" && split_last(above).1.starts_with('.'));
    !is_for_checkouts
        && !is_cache_or_marker(name)
        && !is_installed(folder)
        && (!is_vendored(folder) || files::is_a_clients(folder))
}

fn is_installed(path: &str) -> bool {
    path.split('/').any(|name| INSTALLED.contains(&name))
}

fn is_vendored(path: &str) -> bool {
    let mut names = path.split('/').take_while(|name| !FOLDERS_OF_ITEMS.contains(name));
    names.any(|name| matches!(name, "vendor" | "venv"))
}

/// Each folder that has a skill's or a plugin's manifest, or that a catalogue names as a plugin.
fn folders_of_plugins_and_skills(names: &[&str], peek: Peek<'_>) -> HashSet<String> {
    let is_manifest = |(_, rest): &(&str, &str)| {
        let rest = rest.to_lowercase();
        // A client that heads does not know names its folder as the others do.
        let is_of_any_client = rest.split_once('/').is_some_and(|(folder, file)| {
            folder.starts_with('.')
                && folder.ends_with("-plugin")
                && matches!(file, "plugin.json" | "marketplace.json")
        });
        rest == "skill.md" || offers::describes_plugins(&rest) || is_of_any_client
    };
    let mut folders = HashSet::default();
    for name in names.iter().filter(|name| !is_installed(name)) {
        let Some((folder, rest)) = splits(name).find(is_manifest) else { continue };
        let bytes = || peek(name).unwrap_or_default();
        if rest.to_lowercase().ends_with("marketplace.json") {
            let is_source = |keys: &[&str]| matches!(keys, [.., "source" | "path" | "pluginRoot"]);
            let sources = secrets::values_under(is_source, &bytes(), FileKind::Servers);
            let local = sources.iter().filter(|source| source.starts_with('.'));
            folders.extend(local.filter_map(|source| joined(folder, source)));
        } else if !rest.eq_ignore_ascii_case("plugin.json")
            // Many programs have a file of that name.
            || String::from_utf8_lossy(&bytes()).contains("agent-plugins.org")
        {
            folders.insert(folder.into());
        }
    }
    folders
}

fn unopened(name: &str, paths: &[String]) -> Option<Place> {
    if paths.iter().any(|path| user_folders::is_history(path)) {
        return Some(Place::History);
    }
    let is_store = safe_fs::is_credential_store(name.as_ref())
        || paths.iter().any(|path| secrets::holds_credentials(path.as_ref()));
    is_store.then_some(Place::CredentialStore)
}

/// Whether a file that is named like a credential store is meant to be committed: the variables for
/// tests, or an `auth.json` deep in a folder, such as a translation. No client keeps a login there.
fn is_namesake_of_store(paths: &[String], folders: &HashSet<String>) -> bool {
    let is_at_top = |path: &String| {
        let (folder, _) = split_last(path);
        let is_clients = files::is_a_clients(folder) && !files::is_a_clients(split_last(folder).0);
        is_clients || folders.contains(folder)
    };
    match &*paths.first().map(|path| split_last(path).1.to_lowercase()).unwrap_or_default() {
        "auth.json" => !paths.iter().any(is_at_top),
        name => matches!(name, ".env.test" | ".env.testing") || name.starts_with(".env.example."),
    }
}

/// Nothing shows a file that cannot be read to be a client's, so it does not stop a commit.
fn defines_servers(name: &str, peek: Peek<'_>) -> bool {
    secrets::may_define_servers(name.as_ref())
        && !is_vendored(name)
        && peek(name).is_some_and(|bytes| secrets::defines_servers(name.as_ref(), &bytes))
}

fn commands_in(name: &str, known_as: &str, peek: Peek<'_>) -> Vec<String> {
    // The name is enough to tell the syntax.
    let kind = FileKind::of(known_as.as_ref(), b"").filter(|kind| *kind != FileKind::Text);
    let Some((kind, bytes)) = kind.and_then(|kind| Some((kind, peek(name)?))) else {
        return Vec::new();
    };
    let is_command = |keys: &[&str]| {
        // A server's other fields may name any file, such as a cloud's credentials.
        let is_setting = matches!(kind, FileKind::Settings(_))
            && !keys.iter().any(|key| secrets::SERVER_MAPS.contains(key));
        let effect = is_setting.then(|| effect::of_setting(keys, &Node::Null));
        matches!(effect, Some(Effect::Runs | Effect::Instructs))
            || keys.iter().any(|key| effect::names_command(key) || KEYS_OF_COMMANDS.contains(key))
    };
    secrets::values_under(is_command, &bytes, kind)
}
