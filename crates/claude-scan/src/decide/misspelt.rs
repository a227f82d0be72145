//! Names in a client's folder that are one letter away from a name that the client reads.

use claude_model::Client;

use crate::format::launcher::has;

/// Each client's folder in a project, and what the client reads in it by name.
const NAMES: [(Client, &str, &str); 9] = [
    (
        Client::ClaudeCode,
        ".claude",
        "agents commands skills rules workflows output-styles settings.json settings.local.json CLAUDE.md",
    ),
    (Client::ClaudeCode, ".claude-plugin", "plugin.json marketplace.json"),
    (Client::Codex, ".codex", "agents skills rules config.toml hooks.json"),
    (Client::Codex, ".agents", "skills mcp_config.json"),
    (Client::Gemini, ".gemini", "agents commands skills settings.json"),
    (Client::Cursor, ".cursor", "agents commands skills rules mcp.json hooks.json"),
    (Client::VsCode, ".vscode", "mcp.json settings.json"),
    (Client::Kiro, ".kiro", "settings skills"),
    (Client::Roo, ".roo", "mcp.json skills"),
];

/// The folder in a project that holds the same names as the user's own folder of `client`.
pub(crate) fn folder_of(client: Client) -> Option<&'static str> {
    NAMES.iter().find(|it| it.0 == client).map(|it| it.1)
}

/// The known name that `name`, in a client's `folder`, is probably a misspelling of. A difference
/// in case alone does not count, since macOS and Windows ignore case.
pub(crate) fn meant(folder: &str, name: &str) -> Option<&'static str> {
    let (.., known) = NAMES.iter().find(|it| it.1 == folder && !has(it.2, name))?;
    let name = name.to_lowercase();
    known.split_ascii_whitespace().find(|right| {
        // A short name is often one letter away from another real word, as `rules` is from `roles`.
        // So for a short name, only a missing last letter counts.
        let may_be_meant = right.len() > 5 || right.starts_with(&name);
        may_be_meant
            && right.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(&right.to_lowercase(), &name) == 1
    })
}
