//! Which hooks Claude Code accepts. [hook-entries, hook-guard-*]

use claude_model::{Sentence, say};

use crate::decide::Layer;
use crate::decide::schema::{self, Schema, Type};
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

/// The events of 2.1.358, from its own listing.
pub(super) const EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionDenied \
    Notification UserPromptSubmit UserPromptExpansion SessionStart Stop StopFailure Interrupt \
    SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch SessionEnd \
    PermissionRequest Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult \
    ConfigChange InstructionsLoaded WorktreeCreate WorktreeRemove CwdChanged FileChanged \
    DirectoryAdded MessageDisplay PreSkillShellCommand";

/// A hook of these events may be all that guards a permission, so a faulty one costs all that it
/// stands in: the settings file, the plugin or the subagent.
const GUARDS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

const FIELDS: &Schema = &[
    ("timeout", Type::Number),
    ("async", Type::Flag),
    ("args", Type::Texts),
    ("headers", Type::TextMap),
];

pub(super) fn validate((_, matcher, hook, form): WrittenHook<'_>) -> Result<(), Sentence> {
    if form == HookForm::Setting || hook.has_unread_part() {
        return Ok(());
    }

    let shape = "an event takes a list of groups, each with a list `hooks`";
    schema::require(form != HookForm::OutsideGroup, shape)?;
    schema::require(matcher.is_none_or(Node::is_text), "`matcher` must be a string")?;
    let needed: &[&'static str] = match hook.text_of("type") {
        Some("command") => &["command"],
        Some("http") => &["url"],
        Some("prompt" | "agent") => &["prompt"],
        Some("mcp_tool") => &["server", "tool"],
        _ => return Err(say!("`type` must be one of command, http, prompt, agent, mcp_tool")),
    };
    if let Some(key) = needed.iter().find(|key| hook.text_of(key).is_none()) {
        return Err(say!("it needs a `{}` that is a string", key));
    }
    schema::require(
        hook.text_of("url").is_none_or(|url| url.contains("://")),
        "`url` must be a URL",
    )?;
    schema::check(hook, FIELDS)
}

/// Complains of a hook that guards a permission and is faulty.
pub(super) fn validate_guard(hook: WrittenHook<'_>) -> Result<(), Sentence> {
    let Some(event) = GUARDS.iter().find(|event| **event == hook.0) else { return Ok(()) };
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
    root.get("hooks").into_iter().flat_map(written_hooks).try_for_each(validate_guard)
}
