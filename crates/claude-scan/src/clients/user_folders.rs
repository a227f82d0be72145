//! The folders in which the clients keep a user's own files, and the chat history in them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use claude_model::Client::{
    self, Antigravity, ClaudeCode, Cline, Codex, Copilot, Cursor, Gemini, Kiro, OpenCode, VsCode,
    Windsurf, Zed,
};

use super::table::{Base, Home, TABLE, file};
use crate::decide::glob;
use crate::machine::Machine;
use crate::read::{Disk, Folder};

pub(super) const COPILOT: Home = movable("COPILOT_HOME", ".copilot", "");
pub(super) const CLINE: Home = movable("CLINE_DIR", ".cline", "");
pub(super) const OPENCODE: Home =
    Home { files: &[file("config.json")], ..movable("XDG_CONFIG_HOME", ".config", "opencode") };

/// The clients that are no row of the table. Claude Desktop's folder is a browser's profile, of which
/// only the one file is configuration.
const OWN: &[(Client, Home)] = &[
    (ClaudeCode, Home { base: Base::Home, folder: ".claude", files: &[] }),
    (Codex, Home { base: Base::Home, folder: ".codex", files: &[] }),
    (Gemini, movable("GEMINI_CLI_HOME", "", ".gemini")),
    (Copilot, COPILOT),
    (Cline, CLINE),
    (OpenCode, OPENCODE),
    (OpenCode, Home { base: Base::Variable("OPENCODE_CONFIG_DIR"), folder: "", files: &[] }),
];

/// The files and folders in a user's folder in which a client records sessions. `*` is any text.
const HISTORY: [(Client, &[&str]); 11] = [
    (
        ClaudeCode,
        &[
            "debug",
            "file-history",
            "history.jsonl",
            "paste-cache",
            "projects",
            "session-env",
            "sessions",
            "shell-snapshots",
            "todos",
        ],
    ),
    (Codex, &["archived_sessions", "history.jsonl", "log", "sessions", "state_*.sqlite*"]),
    (Gemini, &["history", "tmp"]),
    (Copilot, &["command-history-state.json", "history-session-state", "logs", "session-state"]),
    (Cline, &["tasks", "data/db", "data/logs", "data/sessions", "data/state", "data/tasks"]),
    (Cursor, &["chats", "projects"]),
    (
        VsCode,
        &[
            "History",
            "globalStorage/*.vscdb*",
            "globalStorage/*Sessions",
            "globalStorage/*/tasks",
            "workspaceStorage",
        ],
    ),
    (Windsurf, &["windsurf/cascade"]),
    (Zed, &["conversations"]),
    (Kiro, &["sessions"]),
    (Antigravity, &["conversations"]),
];

/// Each folder's paths from the home, on any system.
static USUAL: LazyLock<Vec<(Client, String)>> = LazyLock::new(|| {
    all().flat_map(|(client, home)| home.usual_paths().map(move |path| (client, path))).collect()
});

const fn movable(variable: &'static str, default: &'static str, folder: &'static str) -> Home {
    Home { base: Base::Movable(variable, default), folder, files: &[] }
}

fn all() -> impl Iterator<Item = (Client, &'static Home)> {
    let of_table = TABLE.iter().flat_map(|row| row.homes.iter().map(|home| (row.client, home)));
    OWN.iter().map(|(client, home)| (*client, home)).chain(of_table)
}

/// The client whose user's file this is, in a repository of dotfiles or in the home itself.
pub(super) fn client_of(path: &str) -> Option<Client> {
    let has_file = |(_, home): &(Client, &Home)| {
        let ends_in = |file| Path::new(path).ends_with(Path::new(home.folder).join(file));
        home.files.iter().any(|it| path.ends_with(it.path) && ends_in(it.path))
    };
    // Roo Code's folder lies in VS Code's.
    let innermost = around(path).min_by_key(|(_, rest)| rest.len());
    innermost.map(|it| it.0).or_else(|| Some(all().find(has_file)?.0))
}

/// Whether the file is a client's record of its sessions. Markdown in those folders is not: it is a
/// memory, a plan or somebody's notes.
pub(crate) fn is_history(path: &str) -> bool {
    !path.ends_with(".md")
        && around(path).any(|(client, rest)| {
            let mut patterns = HISTORY.iter().filter(|it| it.0 == client).flat_map(|it| it.1);
            let folders = rest.match_indices('/').filter_map(|(end, _)| rest.get(..end));
            patterns.any(|pattern| folders.clone().chain([rest]).any(|it| glob(pattern, it)))
        })
}

/// The usual path of the user's folder that `folder` ends like, in whichever home it lies.
pub(crate) fn usual_path(folder: &Path) -> Option<&'static str> {
    USUAL.iter().map(|(_, path)| path.as_str()).find(|path| folder.ends_with(path))
}

/// Each place at which a user's folder may be on this computer, after its usual path from the home.
pub(crate) fn on(machine: &Machine) -> Vec<(String, PathBuf)> {
    let mut found = Vec::from_iter(USUAL.iter().map(|it| (it.1.clone(), machine.home.join(&it.1))));
    for (client, home) in all() {
        let variables = match home.base {
            Base::Home => Vec::new(),
            Base::Applications => vec!["XDG_CONFIG_HOME", "APPDATA"],
            Base::Movable(variable, _) | Base::Variable(variable) => vec![variable],
        };
        let of_client = || Some(USUAL.iter().find(|it| it.0 == client)?.1.clone());
        for base in variables.into_iter().filter_map(|name| machine.folder_from(name)) {
            let usual = home.usual_paths().next().or_else(of_client);
            found.extend(usual.map(|usual| (usual, base.join(home.folder))));
        }
    }
    found
}

/// Each user's folder that is on the way to `path`, with the rest of the way.
fn around(path: &str) -> impl Iterator<Item = (Client, &str)> {
    tails(path).flat_map(|tail| USUAL.iter().filter_map(|it| Some((it.0, after(tail, &it.1)?))))
}

/// `path` from each of the folders above it, the outermost first.
pub(super) fn tails(path: &str) -> impl Iterator<Item = &str> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.filter_map(|start| path.get(start..))
}

/// The rest of `path`, if it is `start` or lies in it.
pub(super) fn after<'a>(path: &'a str, start: &str) -> Option<&'a str> {
    // On macOS and Windows, a client finds its files in any letter case.
    let (_, rest) =
        path.split_at_checked(start.len()).filter(|it| it.0.eq_ignore_ascii_case(start))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

impl Home {
    /// The folder of a client that has only one, whether or not it exists.
    pub(super) fn open(&self, disk: &Disk) -> Folder {
        let base = match self.base {
            Base::Movable(variable, default) => disk.movable(variable, default),
            _ => disk.home(),
        };
        if self.folder.is_empty() { base } else { disk.enter(&base, self.folder) }
    }

    fn usual_paths(&self) -> impl Iterator<Item = String> + use<> {
        let bases = match self.base {
            Base::Home => vec![""],
            Base::Applications => vec![".config", "Library/Application Support", "AppData/Roaming"],
            Base::Movable(_, default) => vec![default],
            Base::Variable(_) => Vec::new(),
        };
        let folder = self.folder;
        bases.into_iter().map(move |base| format!("{base}/{folder}").trim_matches('/').into())
    }
}
