//! Decides the [`FileKind`] of a file that is searched for secrets, from its name and contents.

use std::path::Path;

use super::file_kind::FileKind;
use super::servers::has_server;
use crate::format::outline::Syntax;

/// A JSON, TOML or YAML file with one of these in its name is some program's settings.
const NAMES_OF_SETTINGS: [&str; 11] = [
    "conf",
    "desktop",
    "devcontainer",
    "extension",
    "hooks",
    "manifest",
    "marketplace",
    "mcp",
    "opencode",
    "plugin",
    "settings",
];

/// Pictures, sound, fonts and archives hold no text to search, and are often over any limit.
const MEDIA: [&str; 24] = [
    "7z", "avif", "bz2", "gif", "gz", "ico", "jpeg", "jpg", "mov", "mp3", "mp4", "ogg", "otf",
    "pdf", "png", "tgz", "ttf", "wav", "webm", "webp", "woff", "woff2", "xz", "zip",
];

const FOLDERS_OF_SAMPLES: [&str; 6] =
    ["__tests__", "examples", "fixtures", "samples", "testdata", "tests"];

impl FileKind {
    /// `None` for media, and for a file in which a client stores credentials.
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> Option<Self> {
        let (folder, name) = (name_above(path, 1), name_above(path, 0));
        if holds_credentials(path) || is_media(path) {
            return None;
        }
        let is = |ending| has_ending(&name, ending);
        let syntax = match name.trim_start_matches('.') {
            _ if folder == "shell_snapshots" => return Some(Self::ShellSnapshot),
            "claude.json" => return Some(Self::State),
            _ if name == ".config.json" => return Some(Self::State),
            _ if name.starts_with(".claude.json.") => return Some(Self::Backup),
            _ if is("md") || is("mdc") || is("mdx") => return Some(Self::Markdown),
            _ if is("mcpb") || is("dxt") => return Some(Self::Bundle),
            _ if is("toml") => Syntax::Toml,
            _ if is("yaml") || is("yml") => Syntax::Yaml,
            _ if is("json") || is("jsonc") || bytes.trim_ascii_start().starts_with(b"{") => {
                Syntax::Json
            }
            _ => return Some(Self::Text),
        };
        let is_for_servers =
            syntax == Syntax::Json && (name.contains("mcp") || name.contains("desktop"));
        let is_in_folder_of_settings = folder.starts_with('.')
            || folder.contains("settings")
            || matches!(&*folder, "agents" | "hooks");
        let is_named_as_settings = name.starts_with('.')
            || NAMES_OF_SETTINGS.iter().any(|word| name.contains(word))
            || (is_in_folder_of_settings && !name.contains("lock"));
        Some(if is_for_servers && has_server(bytes, Self::Servers) {
            Self::Servers
        } else if is_named_as_settings || has_server(bytes, Self::Settings(syntax)) {
            Self::Settings(syntax)
        } else {
            Self::Data(syntax)
        })
    }
}

/// The credential stores that are known by their folder, since their own names are common.
pub(crate) fn holds_credentials(path: &Path) -> bool {
    const FOLDERS: [&str; 2] = ["Claude Extensions Settings", ".copilot/mcp-oauth-config"];
    const FILES: [&str; 3] =
        [".copilot/config.json", ".cline/data/secrets.json", ".cline/data/settings/providers.json"];
    path.parent().is_some_and(|folder| FOLDERS.iter().any(|it| folder.ends_with(it)))
        || FILES.iter().any(|it| path.ends_with(it))
}

/// Text in UTF-16 or UTF-32 has zero bytes too, but never four in a row.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    const START_OF_FILE: usize = 1024;
    bytes.windows(4).take(START_OF_FILE).any(|four| four == [0; 4])
}

pub(crate) fn is_media(path: &Path) -> bool {
    path.extension().is_some_and(|ending| MEDIA.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// Whether the file is JSON or TOML by its name. Any such file can be given to a client as its servers.
pub(crate) fn may_define_servers(path: &Path) -> bool {
    let name = name_above(path, 0);
    ["json", "jsonc", "toml"].iter().any(|ending| has_ending(&name, ending))
        && !holds_credentials(path)
}

/// Whether the file is a test or an example, whose passwords and keys are made up.
pub(crate) fn is_sample(path: &Path, kind: FileKind) -> bool {
    let name = name_above(path, 0);
    let is_test = name.starts_with("test_")
        || [".test.", "_test.", ".spec."].iter().any(|mark| name.contains(mark));
    // A skill, or a group of commands, may itself be called `tests`.
    let is_item = matches!(&*name_above(path, 2), "skills" | "commands" | "agents")
        || matches!(&*name, "skill.md" | "claude.md" | "agents.md" | "gemini.md");
    let is_among_samples = FOLDERS_OF_SAMPLES.contains(&&*name_above(path, 1)) && !is_item;
    match kind {
        FileKind::Text | FileKind::Data(_) => is_test || is_among_samples,
        FileKind::Markdown => is_among_samples,
        _ => false,
    }
}

/// In lower case, the name of the file itself, or of the folder that many levels above it.
fn name_above(path: &Path, levels: usize) -> String {
    path.iter().nth_back(levels).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `ending` is any of the file's extensions. It need not be the last, as in the template
/// `mcp.json.example`.
fn has_ending(name: &str, ending: &str) -> bool {
    name.split('.').skip(1).any(|it| it == ending)
}
