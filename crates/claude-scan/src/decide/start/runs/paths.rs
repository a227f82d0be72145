//! Which file a word names, given the folders and variables that the client starts a command with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use claude_model::Client;

use crate::format::Node;
use crate::format::shell::{REPOSITORY_ROOT, leading_name};
use crate::machine::Machine;

/// The limit on an expanded path. Without it, a line could double a variable's length with each
/// assignment.
const LONGEST_PATH: usize = 4096;

/// What the clients call the folder of a plugin or an extension.
const PLUGIN_VARIABLES: [&str; 5] =
    ["CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath", "__dirname"];

/// The folders in which programs are installed.
const PROGRAM_FOLDERS: [&str; 6] = ["bin", ".bin", "sbin", "shims", "Scripts", "MacOS"];

/// Where the client is started. Both folders are `None` if the answer is for no particular folder.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) folder: Option<&'a Path>,
    pub(crate) repository: Option<&'a Path>,
}

/// The state of the shell at one point of a line, as far as it is known.
#[derive(Clone)]
pub(super) struct Paths<'a> {
    pub(super) around: Surroundings<'a>,
    pub(super) plugin: Option<&'a Path>,
    client: Client,
    /// Whether the line has changed to a folder that does not depend on where it started.
    has_left_start: bool,
    pub(super) working_folder: Option<PathBuf>,
    /// What the line has assigned. `None` is a value that is not known.
    assigned: BTreeMap<String, Option<String>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(client: Client, plugin: Option<&'a Path>, around: Surroundings<'a>) -> Self {
        Self {
            around,
            plugin,
            client,
            has_left_start: false,
            working_folder: around.folder.map(Path::to_owned),
            assigned: BTreeMap::new(),
        }
    }

    /// Notes a word of the form `NAME=value`.
    pub(super) fn assign(&mut self, word: &str) {
        if let Some((name, value)) = word.split_once('=') {
            self.assigned.insert(name.into(), self.expand(value));
        }
    }

    /// Notes the variables that the client's settings give a command.
    pub(super) fn inherit(&mut self, variables: &Node) {
        for (name, value) in variables.fields() {
            let path = value.text().filter(|text| Path::new(text).is_absolute());
            self.assigned.insert(name.into(), path.map(String::from));
        }
    }

    pub(super) fn change_folder(&mut self, word: &str) {
        self.has_left_start |= !self.depends_on_working_folder(word);
        self.working_folder = self.resolve(word);
    }

    pub(super) fn depends_on_working_folder(&self, word: &str) -> bool {
        !self.has_left_start && self.expand(word).is_some_and(|it| Path::new(&it).is_relative())
    }

    pub(super) fn is_unset(&self, name: &str) -> bool {
        leading_name(name) == name && matches!(self.value(name), Value::Unset)
    }

    /// The absolute path that `word` names, if that is known.
    pub(super) fn resolve(&self, word: &str) -> Option<PathBuf> {
        let path = PathBuf::from(self.expand(word)?);
        let path = if path.is_absolute() { path } else { self.working_folder.as_ref()?.join(path) };
        Some(path.components().collect())
    }

    /// Whether the program at `path` belongs to the project, the plugin or the user, as opposed to
    /// being installed. Such a program is treated as a script whatever its name.
    pub(super) fn is_own_program(&self, path: &Path) -> bool {
        let home = self.around.machine.home.as_path();
        let mut own =
            [self.plugin, self.around.repository, self.around.folder].into_iter().flatten();
        let is_installed =
            path.parent().is_some_and(|it| PROGRAM_FOLDERS.iter().any(|name| it.ends_with(name)));
        own.any(|folder| !home.starts_with(folder) && path.starts_with(folder))
            || (path.starts_with(home) && !is_installed)
            // Installers put nothing into `~/bin`.
            || path.parent() == Some(&home.join("bin"))
    }

    /// `word` with its references filled in. `None` if the value of one is not known.
    fn expand(&self, word: &str) -> Option<String> {
        let (mut expanded, mut rest) = (String::new(), word);
        if word.len() > LONGEST_PATH {
            return None;
        }
        // Counts the `${NAME:-default}` references whose default is in use and whose closing brace
        // has not been reached yet.
        let mut open_defaults = 0_usize;
        while let Some(first) = rest.chars().next() {
            if let Some(after) = rest.strip_prefix(REPOSITORY_ROOT) {
                expanded.push_str(self.around.repository?.to_str()?);
                rest = after;
            } else if let Some(reference) = rest.strip_prefix("${") {
                let reference = reference.strip_prefix("env:").unwrap_or(reference);
                let name = leading_name(reference);
                let after = reference.get(name.len()..)?;
                match (self.value(name), after.strip_prefix(":-")) {
                    (Value::Known(value), _) => {
                        expanded.push_str(&value);
                        rest = after_closing_brace(after)?;
                    }
                    (Value::Unset, Some(default)) => {
                        (rest, open_defaults) = (default, open_defaults + 1);
                    }
                    _ => return None,
                }
            } else {
                match first {
                    '$' => return None,
                    '}' if open_defaults > 0 => open_defaults -= 1,
                    _ => expanded.push(first),
                }
                rest = rest.get(first.len_utf8()..)?;
            }
            if expanded.len() > LONGEST_PATH {
                return None;
            }
        }
        Some(expanded)
    }

    fn value(&self, name: &str) -> Value {
        let Surroundings { machine, folder, .. } = self.around;
        if let Some(assigned) = self.assigned.get(name) {
            return assigned.clone().map_or(Value::Unknown, Value::Known);
        }
        let path = match name {
            "HOME" | "userHome" => Some(machine.home.as_path()),
            "PWD" => self.working_folder.as_deref(),
            "CLAUDE_PROJECT_DIR" if self.client == Client::ClaudeCode => folder,
            "GEMINI_PROJECT_DIR" if self.client == Client::Gemini => folder,
            "CURSOR_PROJECT_DIR" if self.client == Client::Cursor => folder,
            "workspaceFolder" | "workspacePath" => folder,
            _ if self.plugin.is_some() && PLUGIN_VARIABLES.contains(&name) => self.plugin,
            // Any other variable may hold a secret, so it counts only if it holds a path.
            _ => {
                return match machine.variable(name).filter(|_| machine.is_own_home()) {
                    Some(value) if Path::new(&*value).is_absolute() => Value::Known(value.into()),
                    Some(value) if !value.is_empty() => Value::Unknown,
                    _ => Value::Unset,
                };
            }
        };
        path.and_then(Path::to_str).map_or(Value::Unknown, |path| Value::Known(path.into()))
    }
}

enum Value {
    Known(String),
    Unset,
    Unknown,
}

/// What follows the brace that closes a reference. Its default may have references of its own.
fn after_closing_brace(text: &str) -> Option<&str> {
    let mut open = 1_usize;
    let (at, _) = text.match_indices(['{', '}']).find(|(_, brace)| {
        open = if *brace == "{" { open + 1 } else { open - 1 };
        open == 0
    })?;
    text.get(at + 1..)
}
