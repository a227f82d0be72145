//! `.claude-plugin/plugin.json`, and the faults in it that void the whole plugin.

use claude_model::{Label, Sentence, say};

use crate::clients::claude_code::JSON;
use crate::clients::claude_code::rules::entry;
use crate::entry::schema::{self, Schema, Type};
use crate::files::{Files, Loaded};
use crate::format::Node;
use crate::locations::Folder;

pub(super) const PATH: &str = ".claude-plugin/plugin.json";

/// Descriptive fields, such as `author` and `keywords`, may be of any type.
const FIELDS: &Schema = &[
    ("version", Type::Text),
    ("defaultEnabled", Type::Flag),
    ("dependencies", Type::List),
    ("userConfig", Type::Map),
];

/// The fields that hold paths, and whether each may hold a map in place of one.
const PATHS: [(&str, bool); 7] = [
    ("skills", false),
    ("agents", false),
    ("outputStyles", false),
    ("commands", true),
    ("hooks", true),
    ("lspServers", true),
    ("mcpServers", true),
];

pub(super) fn load(files: &Files<'_>, plugin: &Folder) -> Loaded {
    files.load(plugin, PATH, JSON)
}

pub(super) fn validate(manifest: &Node) -> Result<(), Sentence> {
    let is_named =
        manifest.text_of("name").is_some_and(|name| !name.is_empty() && !name.contains(' '));
    schema::require(is_named, "it needs a `name` without spaces")?;
    schema::check(manifest, FIELDS)?;
    for (key, takes_map) in PATHS {
        let fits = |item: &Node| match item.text() {
            Some(path) if key == "mcpServers" => {
                (is_relative(path) && path.ends_with(".json")) || is_bundle(path)
            }
            Some(path) => is_relative(path) || (key == "skills" && path == "."),
            None => takes_map && item.is_map(),
        };
        if !manifest.get(key).is_none_or(|value| value.one_or_many().iter().all(fits)) {
            return Err(say!(
                "each path in `{}` must start with ./ and name the right kind of file",
                key
            ));
        }
    }
    let sources =
        manifest.fields_of("commands").filter_map(|(_, command)| command.text_of("source"));
    schema::require(
        sources.into_iter().all(is_relative),
        "each `source` in `commands` must start with ./",
    )?;
    let is_described = |option: &Node| {
        ["type", "title", "description"].iter().all(|key| option.text_of(key).is_some())
    };
    let described = manifest.fields_of("userConfig").all(|(_, option)| is_described(option));
    schema::require(
        described,
        "each option in `userConfig` needs a `type`, a `title` and a `description`",
    )?;

    validate_servers(manifest)
}

/// One bad server in a manifest voids the plugin; in a marketplace's entry, that entry's servers.
pub(super) fn validate_servers(declarer: &Node) -> Result<(), Sentence> {
    let maps = declarer.get("mcpServers").into_iter().flat_map(Node::one_or_many);
    maps.flat_map(Node::fields).try_for_each(|(name, server)| {
        entry::validate(server)
            .map_err(|complaint| say!("in its server {}, {}", Label::new(name), complaint))
    })
}

pub(super) fn is_bundle(path: &str) -> bool {
    (path.ends_with(".mcpb") || path.ends_with(".dxt"))
        && (is_relative(path) || path.contains("://"))
}

fn is_relative(path: &str) -> bool {
    path.starts_with("./")
}
