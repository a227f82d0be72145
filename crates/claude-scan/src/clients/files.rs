//! Which files are some client's, by their paths alone. Each client declares its own in [`Places`].

use std::path::Path;

use claude_model::Client::{
    self, ClaudeCode, ClaudeDesktop, Cline, Codex, Copilot, Gemini, OpenCode,
};
use claude_model::Word;

use super::table::TABLE;
use super::user_folders::{self, after, tails};
use super::{claude_code, cline, codex, copilot, gemini, opencode};
use crate::facts::{Pattern, Places};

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
    (Cline, Pattern("cline_mcp_settings.json")),
    (Codex, Pattern(".codex/shell_snapshots/*")),
    (OpenCode, Pattern("opencode.json*")),
];

/// The files that define a plugin's items, for a scan that may not open the plugin's other files.
pub(crate) const ITEMS_OF_PLUGIN: [Pattern; 4] =
    [Pattern("hooks/hooks.json"), Pattern("agents/"), Pattern("commands/"), Pattern("skills/")];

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
    let owner = tails(path).find_map(|rest| {
        let holds = |own: &&str| after(rest, own).is_some();
        places().find(|(_, it)| it.in_project.iter().chain(it.instructions).any(holds))
    });
    let of_copy = || WITH_COPIES.iter().find(|(_, pattern)| pattern.base_of(path).is_some());
    owner.map(|it| it.0).or_else(|| Some(of_copy()?.0))
}

/// Whether a client keeps this file or folder in a project, or in the user's folder.
pub(crate) fn is_a_clients(path: &str) -> bool {
    client_of(path).is_some() || user_folders::client_of(path).is_some()
}

/// Whether `client` reads the file at `path` although it is another client's.
pub(crate) fn is_borrowed(client: Client, path: &str) -> bool {
    TABLE.iter().any(|paths| paths.client == client && paths.borrows(Path::new(path)))
}

/// For a file at any path: the client whose pattern it fits, or that its path names, or else the
/// one whose syntax is most common.
pub(crate) fn likeliest_client(path: &Path) -> Client {
    let path = path.to_string_lossy().replace('\\', "/");
    // A client's folder may hold checkouts of projects, which have any client's files.
    let path = path.split_once("/worktrees/").map_or(&*path, |(_, in_checkout)| in_checkout);
    let named = || {
        let folders = path.rsplit('/').skip(1).take(3);
        folders.map(|name| name.trim_start_matches('.')).find_map(Client::from_word)
    };
    let by_syntax = if path.ends_with(".toml") { Codex } else { ClaudeCode };
    let by_pattern = client_of(path);
    // Any client's file may be called `mcp.json`.
    let certain = by_pattern.filter(|_| !path.ends_with("/mcp.json"));
    certain
        .or_else(|| user_folders::client_of(path))
        .or_else(named)
        .or(by_pattern)
        .unwrap_or(by_syntax)
}

/// What opens a reference to a variable in a server's entry, if the client expands any.
pub(crate) fn reference(client: Client) -> Option<&'static str> {
    match client {
        ClaudeCode | Copilot | Gemini => Some("${"),
        OpenCode => Some("{env:"),
        _ => TABLE.iter().find(|paths| paths.client == client)?.dialect.reference,
    }
}
