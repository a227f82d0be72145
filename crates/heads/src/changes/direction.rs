//! Whether a changed setting allows more. Only the keys that are listed here have a direction, and
//! they are matched whole, because a part of a key may be a name that the author chose.

use claude_model::{ChangeKind, Client, Effect};

use crate::view::{Change, ChangedField};

/// The lists that allow more with each item.
const PERMITTING: [&str; 10] = [
    "allowed-tools",
    "allowedTools",
    "alwaysAllow",
    "autoApprove",
    "enabledMcpjsonServers",
    "permissions.additionalDirectories",
    "permissions.allow",
    "sandbox.excludedCommands",
    "sandbox.network.allowedDomains",
    "tools.allowed",
];

/// The lists that allow less with each item.
const RESTRICTING: [&str; 8] = [
    "disabled_tools",
    "disabledTools",
    "excludeTools",
    "permissions.ask",
    "permissions.deny",
    "sandbox.filesystem.denyRead",
    "sandbox.filesystem.denyWrite",
    "tools.exclude",
];

/// The place of a setting that is absent, among its modes. If it stands twice, the client's
/// behaviour without the setting may be anywhere between the two.
const UNSET: &str = "";

/// The modes of a setting, from the strictest to the loosest.
fn modes(change: &Change) -> &'static [&'static str] {
    match change.name.as_str() {
        "permissions.defaultMode" | "permissionMode" => {
            &["plan", "default", UNSET, "acceptEdits", "auto", "bypassPermissions"]
        }
        "permissions.disableBypassPermissionsMode" => &["disable", UNSET],
        "approval_policy" => &["untrusted", "on-request", UNSET, "on-failure", "never"],
        "sandbox_mode" => &["read-only", UNSET, "workspace-write", "danger-full-access"],
        "sandbox.enabled" | "tools.sandbox" => &["true", UNSET, "false"],
        "enableAllProjectMcpServers"
        | "trust"
        | "chat.tools.autoApprove"
        | "sandbox_workspace_write.network_access" => &["false", UNSET, "true"],
        name if change.client == Client::OpenCode
            && name.split('.').any(|it| it == "permission") =>
        {
            &["deny", UNSET, "ask", UNSET, "allow"]
        }
        _ => &[],
    }
}

/// Whether the change adds a permission or removes a restriction. If heads cannot tell, the answer
/// is true.
pub(super) fn loosens(change: &Change) -> bool {
    let harmless = match change.name.as_str() {
        _ if change.effect != Effect::Allows => return true,
        name if PERMITTING.contains(&name) => ChangeKind::Removed,
        name if RESTRICTING.contains(&name) => ChangeKind::Added,
        _ => return !matches!(&change.fields[..], [field] if is_stricter(field, modes(change))),
    };
    change.change != harmless
        && (change.fields.is_empty() || change.fields.iter().any(|it| it.change != harmless))
}

fn is_stricter(field: &ChangedField, modes: &[&str]) -> bool {
    let old = if field.change == ChangeKind::Added { Some(UNSET) } else { field.old.as_deref() };
    let new = if field.change == ChangeKind::Removed { Some(UNSET) } else { field.new.as_deref() };
    let old = modes.iter().position(|mode| Some(*mode) == old);
    let new = modes.iter().rposition(|mode| Some(*mode) == new);
    old.zip(new).is_some_and(|(old, new)| new < old)
}
