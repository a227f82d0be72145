//! `.claude-plugin/plugin.json`, and the faults in it for which Claude Code refuses the plugin.

use claude_model::{Code, Label, Location, Sentence, State, Verdict, say};

use crate::clients::claude_code::facts::{Contents, is_bundle};
use crate::clients::claude_code::hook_entry;
use crate::clients::claude_code::rules::entry;
use crate::decide::Check;
use crate::decide::schema::{self, Schema, Type};
use crate::format::Node;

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

pub(super) fn check(contents: &Contents) -> Check {
    let refuse = |file: &Location, complaint: Sentence| {
        let reason = say!("The whole plugin is refused because of {}: {}.", file, complaint);
        Verdict::new(State::Invalid, Code::InvalidManifest, reason)
            .fix(say!("Update the plugin, or have its author correct {}.", file))
    };
    for hook in contents.hooks.iter().filter(|hook| hook.entry.file.fault.is_none()) {
        hook_entry::validate_guard(hook.written())
            .map_err(|complaint| refuse(&hook.entry.file.location, complaint))?;
    }
    contents.manifest.was_read()?;
    if let Some(fault) = contents.manifest.fault() {
        return Err(refuse(&fault.path, say!("it is not valid JSON")));
    }
    let Some(manifest) = contents.manifest.valid() else { return Ok(()) };
    let (file, entry) = (&manifest.file.location, &contents.catalogue_entry);
    validate(&manifest.root).map_err(|complaint| refuse(file, complaint))?;
    let parts = ["skills", "commands", "agents", "hooks", "outputStyles"];
    if entry.flag_of("strict") == Some(false) && parts.iter().any(|key| entry.get(key).is_some()) {
        let conflict =
            say!("the marketplace's entry has `strict: false` and lists parts of its own");
        return Err(refuse(file, conflict));
    }
    Ok(())
}

fn validate(manifest: &Node) -> Result<(), Sentence> {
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

/// One bad server in a manifest costs the whole plugin; in a marketplace's entry, all its servers.
pub(super) fn validate_servers(declarer: &Node) -> Result<(), Sentence> {
    let maps = declarer.get("mcpServers").into_iter().flat_map(Node::one_or_many);
    maps.flat_map(Node::fields).try_for_each(|(name, server)| {
        entry::validate(server)
            .map_err(|complaint| say!("in its server {}, {}", Label::new(name), complaint))
    })
}

fn is_relative(path: &str) -> bool {
    path.starts_with("./")
}
