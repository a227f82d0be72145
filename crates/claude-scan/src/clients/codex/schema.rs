//! The settings in `config.toml` on which Codex is known to refuse to start, outside the servers'
//! own tables. Its full schema is larger.

use claude_model::{Location, Note, Scope, Sentence};

use crate::decide::schema::Type::{
    Count, Either, Fields, Flag, List, ListOf, Map, MapOf, OneOf, Text, Texts, Whole, Words,
};
use crate::decide::schema::{self, Schema, Type};
use crate::format::Node;

/// The version whose rules these are.
pub(super) const CHECKED: &str = "Codex 0.177.3";

const APPROVAL: Type =
    Words { known: &["on-request", "on-failure", "never"], refused: &["untrusted", "always"] };

const ANY_FILE: &Schema = &[
    ("agents", Map),
    ("approval_policy", Either(&APPROVAL, &Map)),
    ("approvals_reviewer", OneOf(&["user", "auto_review", "guardian_subagent"])),
    ("features", MapOf(&Either(&Flag, &Map))),
    ("file_opener", OneOf(&["vscode", "vscode-insiders", "windsurf", "cursor", "none"])),
    ("hide_agent_reasoning", Flag),
    ("history", Fields(&[("persistence", OneOf(&["save-all", "none"]))])),
    ("hooks", Map),
    ("marketplaces", MapOf(&Fields(&[("source_type", OneOf(&["git", "local"]))]))),
    ("mcp_servers", Map),
    ("model", Text),
    ("model_context_window", Whole),
    ("model_reasoning_effort", Text),
    ("model_reasoning_summary", OneOf(&["auto", "concise", "detailed", "none"])),
    ("model_verbosity", OneOf(&["low", "medium", "high"])),
    ("personality", OneOf(&["none", "friendly", "pragmatic"])),
    ("plugins", MapOf(&Fields(&[("enabled", Flag)]))),
    ("sandbox_mode", OneOf(&["read-only", "workspace-write", "danger-full-access"])),
    ("sandbox_workspace_write", Fields(&[("network_access", Flag), ("writable_roots", Texts)])),
    ("shell_environment_policy", Fields(&[("inherit", OneOf(&["core", "all", "none"]))])),
    ("skills", Fields(SKILLS)),
    ("tools", Map),
    ("tui", Map),
    ("web_search", OneOf(&["disabled", "cached", "indexed", "live"])),
    ("windows", Fields(&[("sandbox", OneOf(&["elevated", "unelevated", "mxc"]))])),
];

const SKILLS: &Schema = &[
    ("bundled", Map),
    ("config", ListOf(&Fields(&[("enabled", Flag)]))),
    ("max_context_tokens", Count),
];

/// A project's file cannot set these, so their values there do no harm.
const OUTSIDE_PROJECTS: &Schema = &[
    ("cli_auth_credentials_store", OneOf(&["file", "keyring", "auto", "ephemeral"])),
    ("forced_login_method", OneOf(&["chatgpt", "api"])),
    ("mcp_oauth_credentials_store", OneOf(&["auto", "file", "keyring", "disabled"])),
    (
        "model_providers",
        MapOf(&Fields(&[("wire_api", Words { known: &["responses"], refused: &["chat"] })])),
    ),
    ("notify", List),
    ("project_root_markers", Texts),
    ("projects", MapOf(&Fields(&[("trust_level", OneOf(&["trusted", "untrusted"]))]))),
];

pub(super) fn validate(root: &Node, scope: Scope) -> Result<(), Sentence> {
    schema::check(root, ANY_FILE)?;
    let rules = root.at(&["skills", "config"]).map_or(&[][..], Node::items);
    let have_switches = rules.iter().all(|rule| rule.at(&["enabled"]).is_some());
    schema::require(have_switches, "each `[[skills.config]]` needs `enabled`")?;
    if scope == Scope::Project {
        return Ok(());
    }
    schema::require(root.get("profile").is_none(), "a top-level `profile` is no longer accepted")?;
    schema::check(root, OUTSIDE_PROJECTS)
}

pub(super) fn warnings(root: &Node, scope: Scope, file: &Location) -> Vec<Note> {
    let mut warnings = schema::warnings(root, ANY_FILE, file, CHECKED);
    if scope != Scope::Project {
        warnings.extend(schema::warnings(root, OUTSIDE_PROJECTS, file, CHECKED));
    }
    warnings
}
