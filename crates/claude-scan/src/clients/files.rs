//! Which files are some client's, by their paths alone. Each client declares its own in [`Places`].

use std::path::Path;

use claude_model::Client::{
    self, ClaudeCode, ClaudeDesktop, Cline, Codex, Copilot, Gemini, OpenCode,
};
use claude_model::Word;

use super::table::TABLE;
use super::{claude_code, cline, codex, copilot, gemini, opencode};
use crate::facts::{Pattern, Places};
use crate::read::other_files::is_left_out;

/// The files that are searched for secrets together with the copies that people and clients make
/// of them. A copy is no item.
pub(crate) const WITH_COPIES: &[(Client, Pattern)] = &[
    (ClaudeCode, Pattern(".mcp.json*")),
    (ClaudeCode, Pattern("mcp.json")),
    (ClaudeCode, Pattern(".claude.json*")),
    (ClaudeCode, Pattern(".claude/.claude.json*")),
    (ClaudeCode, Pattern(".claude/backups/.claude.json*")),
    (ClaudeCode, Pattern(".claude/settings*")),
    (ClaudeDesktop, Pattern("claude_desktop_config.json")),
    (Codex, Pattern(".codex/shell_snapshots/*")),
    (OpenCode, Pattern("opencode.json*")),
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

/// The places of each client that has any.
pub(crate) fn places() -> impl Iterator<Item = (Client, &'static Places)> {
    let own = [
        (ClaudeCode, &claude_code::PLACES),
        (Codex, &codex::PLACES),
        (Gemini, &gemini::PLACES),
        (OpenCode, &opencode::PLACES),
        (Copilot, &copilot::PLACES),
        (Cline, &cline::PLACES),
    ];
    own.into_iter().chain(TABLE.iter().map(|paths| (paths.client, &paths.places)))
}

pub(crate) fn places_of(client: Client) -> &'static Places {
    places().find(|(own, _)| *own == client).map_or(&Places::NONE, |(_, places)| places)
}

/// The client whose file this is, by its path from the top of a repository. The project may be in
/// any folder of the repository. Of two client folders in the path, the outer one decides.
pub fn client_of(path: &str) -> Option<Client> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let owner = starts.filter_map(|start| path.get(start..)).find_map(|rest| {
        let holds = |own: &&str| {
            // On macOS and Windows, a client finds its files in any letter case.
            rest.split_at_checked(own.len()).is_some_and(|(start, end)| {
                start.eq_ignore_ascii_case(own) && (end.is_empty() || end.starts_with('/'))
            })
        };
        let (client, places) =
            places().find(|(_, it)| it.in_project.iter().chain(it.instructions).any(holds))?;
        let folders = rest.match_indices('/').filter_map(|(end, _)| rest.get(..end));
        let is_passed_over = folders.chain([rest]).any(|it| is_left_out(it, places));
        Some((!is_passed_over).then_some(client))
    });
    let of_copy = || WITH_COPIES.iter().find(|(_, pattern)| pattern.base_of(path).is_some());
    owner.flatten().or_else(|| Some(of_copy()?.0))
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

/// Whether `client` reads the file at `path` although it is another client's.
pub(crate) fn is_borrowed(client: Client, path: &str) -> bool {
    TABLE.iter().any(|paths| paths.client == client && paths.borrows(Path::new(path)))
}

/// For a file at any path: the client whose pattern it fits, or that its path names, or else the
/// one whose syntax is most common.
pub(crate) fn likeliest_client(path: &Path) -> Client {
    let path = path.to_string_lossy().replace('\\', "/");
    let named = || {
        let folders = path.rsplit('/').skip(1).take(3);
        folders.map(|name| name.trim_start_matches('.')).find_map(Client::from_word)
    };
    let by_syntax = if path.ends_with(".toml") { Codex } else { ClaudeCode };
    let by_pattern = client_of(&path);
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
