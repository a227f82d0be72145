//! `.claude-plugin/plugin.json`, and the faults in it for which Claude Code refuses the plugin.

use claude_model::{Code, Label, Location, Note, Sentence, State, Verdict, say};

use crate::clients::claude_code::facts::Contents;
use crate::clients::claude_code::hook_entry;
use crate::clients::claude_code::rules::entry;
use crate::decide::recorded::CLAUDE_MANIFEST;
use crate::decide::{Check, schema};
use crate::format::Node;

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
    if let Some((file, complaint)) = &contents.refused_hooks {
        return Err(refuse(file, complaint.clone()));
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

pub(super) fn warning(contents: &Contents) -> Option<Note> {
    let file = &contents.manifest.valid().filter(|_| !contents.missing.is_empty())?.file.location;
    let keys: Vec<_> = contents.missing.iter().map(|key| say!("`{}`", key)).collect();
    let message = say!(
        "A path under {} in {} does not exist, so what it should hold does not load. Update or reinstall the plugin, or have its author correct the path.",
        keys,
        file
    );
    Some(Note::new(Code::PluginPartMissing, message))
}

fn validate(manifest: &Node) -> Result<(), Sentence> {
    schema::require(manifest.is_map(), "it is empty")?;
    CLAUDE_MANIFEST.check(manifest)?;
    hook_entry::validate_events(manifest)?;
    validate_servers(manifest)
}

/// Checks the servers that `declarer` defines inline. One invalid server in a manifest makes Claude
/// Code refuse the whole plugin. In a marketplace's entry, it makes Claude Code refuse all of the
/// entry's servers.
pub(super) fn validate_servers(declarer: &Node) -> Result<(), Sentence> {
    let maps = declarer.get("mcpServers").into_iter().flat_map(Node::one_or_many);
    maps.flat_map(Node::fields).try_for_each(|(name, server)| {
        entry::validate(server)
            .map_err(|complaint| say!("in its server {}, {}", Label::new(name), complaint))
    })
}
