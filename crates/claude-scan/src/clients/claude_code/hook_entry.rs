//! Which hooks Claude Code accepts. [hook-entries, hook-guard-*]

use claude_model::{Sentence, say};

use crate::decide::Layer;
use crate::decide::recorded::{CLAUDE_HOOK, claude_events};
use crate::decide::schema;
use crate::facts::{Hook, HookForm, WrittenHook, written_hooks};
use crate::format::Node;

/// The settings that hold a command for the status line or the file picker. What switches hooks
/// off does so for these too.
pub(super) const DISPLAY_COMMANDS: [&str; 3] =
    ["statusLine", "subagentStatusLine", "fileSuggestion"];

/// Those, and the settings that hold a command for signing in or for starting Claude Code itself.
const COMMAND_SETTINGS: [&str; 11] = [
    "statusLine",
    "subagentStatusLine",
    "fileSuggestion",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "proxyAuthHelper",
    "customHeadersHelper",
    "processWrapper",
];

/// The setting that limits where `http` hooks may post.
pub(super) const ALLOWED_URLS: &str = "allowedHttpHookUrls";

/// People put hooks in a file of this name beside their settings, where it is not read.
pub(super) const STRAY_FILE: &str = "hooks.json";

/// The settings whose keys are names that the user chose, and so no events.
const WITH_CHOSEN_NAMES: [&str; 3] = ["env", "mcpServers", "pluginConfigs"];

/// How many levels below a key Claude Code looks for a misplaced guard.
const DEEPEST_GUARD: usize = 4;

pub(super) fn validate((_, matcher, hook, form): WrittenHook<'_>) -> Result<(), Sentence> {
    if form == HookForm::Setting || hook.has_unread_part() {
        return Ok(());
    }

    let shape = "an event takes a list of groups, each with a list `hooks`";
    schema::require(form != HookForm::OutsideGroup, shape)?;
    schema::require(matcher.is_none_or(Node::is_text), "`matcher` must be a string")?;
    schema::require(hook.is_map(), "a hook must be a map")?;
    CLAUDE_HOOK.check(hook)
}

/// Complains of a faulty hook that may be all that guards a permission. It costs all that it stands
/// in: the settings file, the plugin or the subagent.
pub(super) fn validate_guard(hook: WrittenHook<'_>) -> Result<(), Sentence> {
    let Some((event, _)) = claude_events().find(|it| *it == (hook.0, true)) else { return Ok(()) };
    validate(hook).map_err(|complaint| say!("in a {} hook, {}", event, complaint))
}

/// The hooks in settings files, and their other commands.
pub(super) fn in_settings<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for layer in layers {
        if let Some(document) = layer.loaded.document() {
            hooks.extend(document.hooks_and_settings(&COMMAND_SETTINGS, &layer.provenance));
        }
    }
    hooks
}

/// [`validate_guard`] for each hook of a settings file or a frontmatter.
pub(super) fn validate_guards(root: &Node) -> Result<(), Sentence> {
    validate_events(root)?;
    root.get("hooks").into_iter().flat_map(written_hooks).try_for_each(validate_guard)
}

/// Complains of hooks that may be guards, and that stand where Claude Code does not read them. That
/// is a guard's event anywhere but directly under `hooks`, or a list of groups under an unknown key.
/// [hook-guard-outside-hooks]
pub(super) fn validate_places(root: &Node) -> Result<(), Sentence> {
    let is_event = |key: &str| claude_events().any(|(event, _)| event == key);
    for (key, value) in root.fields().filter(|(key, _)| !WITH_CHOSEN_NAMES.contains(key)) {
        let is_misplaced = if key == "hooks" {
            value.fields().any(|(_, inner)| holds_guard(inner, DEEPEST_GUARD))
        } else {
            let has_groups = value.items().iter().any(|it| !it.items_of("hooks").is_empty());
            (has_groups && !is_event(key))
                || is_guard(key, value)
                || holds_guard(value, DEEPEST_GUARD)
        };
        if is_misplaced {
            return Err(say!(
                "the key on line {} holds hooks that may guard a permission, in a place where they \
                 are not read. Move them to an event directly under `hooks`, or remove them",
                root.line_at(&[key]).unwrap_or(1)
            ));
        }
    }
    Ok(())
}

fn is_guard(key: &str, value: &Node) -> bool {
    let is_empty = *value == Node::Null || (value.is_list() && value.items().is_empty());
    !is_empty && claude_events().any(|it| it == (key, true))
}

fn holds_guard(value: &Node, levels: usize) -> bool {
    let Some(levels) = levels.checked_sub(1) else { return false };
    value.items().iter().any(|item| holds_guard(item, levels))
        || value.fields().any(|(key, inner)| is_guard(key, inner) || holds_guard(inner, levels))
}

/// A group of hooks that stands where the events belong has no event, and so may be a guard.
/// [hook-group-without-event]
pub(super) fn validate_events(root: &Node) -> Result<(), Sentence> {
    let mut maps = root.get("hooks").into_iter().flat_map(Node::one_or_many);
    schema::require(
        maps.all(|events| events.items_of("hooks").is_empty()),
        "`hooks` must be a map from events to lists of groups, and here a group stands in its place",
    )
}
