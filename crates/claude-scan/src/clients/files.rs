//! Which files of a project are some client's, by their paths alone. The search for secrets needs
//! this for git's index, and for the files that no row comes from.

use std::path::Path;

use claude_model::Client::{
    self, ClaudeCode, ClaudeDesktop, Cline, Codex, Copilot, Cursor, Gemini, OpenCode,
};
use claude_model::Word;

use super::table::TABLE;
use crate::facts::Pattern;

/// Beside those in the table of clients.
const IN_PROJECT: &[(Client, &[&str])] = &[
    (
        ClaudeCode,
        &[
            ".mcp.json*",
            "mcp.json",
            ".claude.json*",
            ".claude/.claude.json*",
            ".claude/backups/.claude.json*",
            ".claude/settings*",
            ".claude/mcp.json",
            ".claude/.mcp.json",
            ".claude/agents/",
            ".claude/commands/",
            ".claude/output-styles/",
            ".claude/skills/",
            ".claude-plugin/plugin.json",
            ".claude-plugin/marketplace.json",
        ],
    ),
    (ClaudeDesktop, &["claude_desktop_config.json"]),
    (
        Codex,
        &[
            ".codex/config.toml",
            ".codex/hooks.json",
            ".codex/agents/",
            ".codex/prompts/",
            ".codex/rules/",
            ".codex/shell_snapshots/*",
            ".codex/skills/",
            ".agents/skills/",
            ".codex-plugin/plugin.json",
        ],
    ),
    (Cursor, &[".cursor/hooks.json", ".cursor/cli.json", ".cursor/agents/", ".cursor/commands/"]),
    (
        Gemini,
        &[
            "gemini-extension.json",
            ".gemini/settings.json",
            ".gemini/agents/",
            ".gemini/commands/",
            ".gemini/skills/",
        ],
    ),
    (
        OpenCode,
        &[
            "opencode.json*",
            ".opencode/opencode.json*",
            ".opencode/agent/",
            ".opencode/agents/",
            ".opencode/command/",
            ".opencode/commands/",
            ".opencode/skill/",
            ".opencode/skills/",
        ],
    ),
    (
        Copilot,
        &[
            ".github/mcp.json",
            ".github/copilot/settings*",
            ".github/agents/",
            ".github/prompts/",
            ".github/skills/",
        ],
    ),
    (Cline, &[".cline/skills/", ".clinerules/skills/"]),
];

/// The user's files that fit no pattern for a project, beside those in the table.
const IN_HOME: [(Client, &str); 4] = [
    (OpenCode, "opencode/config.json"),
    (Copilot, ".copilot/mcp-config.json"),
    (Copilot, ".copilot/settings.json"),
    (Cline, "cline_mcp_settings.json"),
];

/// In a folder that has a plugin's manifest.
pub(crate) const IN_PLUGIN: [Pattern; 4] =
    [Pattern("hooks/hooks.json"), Pattern("agents/"), Pattern("commands/"), Pattern("skills/")];

pub(crate) const PLUGIN_MANIFESTS: [(Client, &str); 2] =
    [(ClaudeCode, ".claude-plugin/plugin.json"), (Codex, ".codex-plugin/plugin.json")];

/// Each pattern once, for the first client that has it.
pub(crate) fn in_project() -> Vec<(Client, Pattern)> {
    let own = IN_PROJECT.iter().flat_map(|(client, paths)| paths.iter().map(|it| (*client, *it)));
    let mut all: Vec<_> = own.map(|(client, path)| (client, Pattern(path))).collect();
    for paths in TABLE {
        let files = paths.project_files.iter().map(|file| &file.path);
        for path in files.chain(paths.places.project_skills) {
            if !all.iter().any(|(_, known)| known.0.trim_end_matches('/') == *path) {
                all.push((paths.client, Pattern(path)));
            }
        }
    }
    all
}

/// The client whose file this is, among `patterns`. The longest pattern decides.
pub(crate) fn client_of(path: &str, patterns: &[(Client, Pattern)]) -> Option<Client> {
    let matching = patterns.iter().filter(|(_, pattern)| pattern.base_of(path).is_some());
    matching.max_by_key(|(_, pattern)| pattern.0.len()).map(|(client, _)| *client)
}

/// The client that keeps such a file in the home, where a dotfiles repository finds it.
pub(crate) fn client_in_home(path: &str) -> Option<Client> {
    if path.ends_with(".config.toml") && path.contains(".codex/") {
        return Some(Codex);
    }
    let path = Path::new(path);
    let in_table = || TABLE.iter().find(|paths| paths.has_user_file(path)).map(|it| it.client);
    IN_HOME.iter().find(|(_, end)| path.ends_with(end)).map(|it| it.0).or_else(in_table)
}

/// For a file at any path: the client whose pattern it fits, or that its path names, or else the
/// one whose syntax is most common.
pub(crate) fn likeliest_client(path: &Path, patterns: &[(Client, Pattern)]) -> Client {
    let path = path.to_string_lossy().replace('\\', "/");
    let named = || {
        let folders = path.rsplit('/').skip(1).take(3);
        folders.map(|name| name.trim_start_matches('.')).find_map(Client::from_word)
    };
    let by_syntax = if path.ends_with(".toml") { Codex } else { ClaudeCode };
    let by_pattern = client_of(&path, patterns);
    // Any client's file may be called `mcp.json`.
    let certain = by_pattern.filter(|_| !path.ends_with("/mcp.json"));
    certain.or_else(|| client_in_home(&path)).or_else(named).or(by_pattern).unwrap_or(by_syntax)
}

/// What opens a reference to a variable in a server's entry, if the client expands any.
pub(crate) fn reference(client: Client) -> Option<&'static str> {
    match client {
        ClaudeCode | Copilot | Gemini => Some("${"),
        OpenCode => Some("{env:"),
        _ => TABLE.iter().find(|paths| paths.client == client)?.dialect.reference,
    }
}
