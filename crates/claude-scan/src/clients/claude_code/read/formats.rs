//! How Claude Code reads each kind of file.

use claude_model::{Client, Holds};

use crate::clients::claude_code::settings;
use crate::format::Oddity::{ByteOrderMark, Comments, NotUtf8, Utf16};
use crate::format::json::Keep;
use crate::read::Format;

pub(super) const JSON: Format = Format::json(Client::ClaudeCode);

pub(super) const MANAGED_SETTINGS: Format =
    JSON.accepting(&[ByteOrderMark, NotUtf8, Utf16]).holding(&Holds::Settings);
pub(super) const OUTRANKED_SETTINGS: Format =
    MANAGED_SETTINGS.keeping(Keep::Fields(&[("deniedMcpServers", Keep::All)]));
/// Only the administrator's settings can hold servers.
pub(super) const POLICY: Format =
    MANAGED_SETTINGS.checked_by(settings::check_managed).holding(&Holds::Configuration);
pub(super) const SETTINGS: Format = MANAGED_SETTINGS.checked_by(settings::check);

/// Unlike a project's, a plugin's server file may not start with a byte-order mark.
pub(super) const PLUGIN_SERVERS: Format = JSON.accepting(&[NotUtf8]);

pub(super) const CATALOGUE: Format =
    JSON.keeping(Keep::Fields(&[("plugins", Keep::ByName), ("*", Keep::All)]));

/// For files that Claude Code never reads, so that nothing is strict about them.
pub(super) const TOLERANT: Format = JSON.accepting(&[ByteOrderMark, NotUtf8, Utf16, Comments]);

/// The state file also holds history and sometimes a key, which are passed over and never held.
pub(super) const STATE: Format = JSON.with_history().keeping(Keep::Fields(&[
    ("mcpServers", Keep::All),
    ("servers", Keep::All),
    ("claudeAiMcpEverConnected", Keep::All),
    ("skillUsage", Keep::All),
    ("env", Keep::All),
    ("bypassPermissionsModeAccepted", Keep::All),
    ("projects", Keep::Each(&PROJECT_RECORD)),
    ("*", Keep::IfSmall(&SERVER_BESIDE_WRAPPER)),
]));

const PROJECT_RECORD: Keep = Keep::Fields(&[
    ("mcpServers", Keep::All),
    ("hasTrustDialogAccepted", Keep::All),
    ("disabledMcpServers", Keep::All),
    ("enabledMcpjsonServers", Keep::All),
    ("disabledMcpjsonServers", Keep::All),
    ("enableAllProjectMcpServers", Keep::All),
    ("allowedTools", Keep::All),
    ("hasClaudeMdExternalIncludesApproved", Keep::All),
]);

/// The keys of the state file, and of a project's record in it, that are settings.
pub(super) const SETTINGS_IN_STATE: &[&str] = &[
    "env",
    "bypassPermissionsModeAccepted",
    "hasTrustDialogAccepted",
    "hasClaudeMdExternalIncludesApproved",
    "enableAllProjectMcpServers",
    "allowedTools",
];

/// A server that was pasted beside `mcpServers`, and not into it.
const SERVER_BESIDE_WRAPPER: Keep = Keep::Fields(&[
    ("type", Keep::All),
    ("command", Keep::All),
    ("args", Keep::All),
    ("env", Keep::All),
    ("url", Keep::All),
    ("headers", Keep::All),
    ("*", Keep::IfSmall(&SERVER_UNDER_OTHER_KEY)),
]);

/// A server under a misspelt `mcpServers`.
const SERVER_UNDER_OTHER_KEY: Keep = Keep::Fields(&[
    ("type", Keep::All),
    ("command", Keep::All),
    ("args", Keep::All),
    ("env", Keep::All),
    ("url", Keep::All),
    ("headers", Keep::All),
]);
