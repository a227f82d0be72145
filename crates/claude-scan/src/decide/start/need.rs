//! Judging whether what a server needs is there.

use std::path::{Path, PathBuf};

use claude_model::{Client, Code, Note, Sentence, say};

use super::arguments::Role;
use super::client::Starter;
use crate::facts::{Found, Sought};
use crate::machine::{Machine, Platform};

/// The folders of tools that add to `PATH` from a shell's start-up file.
const VERSION_MANAGERS: [&str; 19] = [
    "nvm",
    "fnm",
    "fnm_multishells",
    "volta",
    "nodenv",
    "nodebrew",
    "asdf",
    "mise",
    "pyenv",
    "rbenv",
    "rvm",
    "goenv",
    "jenv",
    "nvs",
    "proto",
    "sdkman",
    "anaconda3",
    "miniconda3",
    "miniforge3",
];

/// A program or path that a server needs.
pub(crate) struct Need {
    pub(crate) sought: Sought,
    pub(super) role: Role,
    /// The warning if it is absent.
    pub(super) absence: Absence,
    pub(super) place: Place,
}

pub(super) enum Absence {
    Missing,
    Placeholder,
    /// It is a `command` that looks like a whole command line.
    HoldsArguments,
    /// It was looked for on a `PATH` of which a part stays as it is written.
    UnexpandedInPath,
    /// It was looked for in the working folder. This is the fix.
    Relative(&'static str),
}

/// Where in an entry a word stands.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Command,
    Argument(usize),
    Cwd,
}

impl Place {
    /// As the start of a sentence.
    pub(super) fn subject(self) -> Sentence {
        match self {
            Self::Command => say!("`command`"),
            Self::Argument(number) => say!("Argument {}", number),
            Self::Cwd => say!("`cwd`"),
        }
    }
}

impl Need {
    pub(crate) fn judge(&self, found: &Found, client: Client, machine: &Machine) -> Option<Note> {
        let (code, message) = match (found, &self.sought) {
            (Found::Nothing, Sought::Program(name, search_path))
                if matches!(self.absence, Absence::Missing) =>
            {
                let whose = if search_path.is_some() { "the `PATH` set for it" } else { "`PATH`" };
                let message = say!(
                    "{} is not found on {}. Install it, or put its absolute path in `command`.",
                    named(name),
                    whose
                );
                (Code::ProgramNotFound, message)
            }
            (Found::Nothing, _) => {
                return Some(absent(self.place, &self.absence, client));
            }
            (Found::File, _) if self.role == Role::Program => (
                Code::ProgramNotExecutable,
                say!(
                    "The file that `command` names is not executable. Run `chmod +x` on it, or put its interpreter in `command` and the file in `args`."
                ),
            ),
            (Found::Folder, _) if self.role == Role::Program => (
                Code::ProgramNotExecutable,
                say!("`command` names a folder, which is not executable. Name the program in it."),
            ),
            (Found::Program(folders), Sought::Program(name, None))
                if Starter::of(client).is_desktop_app && machine.platform != Platform::Windows =>
            {
                (Code::ProgramOnlyInShell, only_in_shell(name, folders, client, machine)?)
            }
            _ => return None,
        };
        Some(Note::new(code, message))
    }
}

pub(super) fn absent(place: Place, absence: &Absence, client: Client) -> Note {
    let subject = place.subject();
    match (absence, place) {
        (Absence::Placeholder, _) => Note::new(
            Code::Placeholder,
            say!(
                "{} looks like a placeholder from a guide. Put the real path in its place.",
                subject
            ),
        ),
        (Absence::HoldsArguments, _) => Note::new(
            Code::CommandHasArguments,
            say!(
                "`command` is never split on spaces. Keep the program there, and move the rest to `args`."
            ),
        ),
        (Absence::UnexpandedInPath, _) => Note::new(
            Code::ProgramNotFound,
            say!(
                "The program is not found on the `PATH` set for it, in which {} expands neither `$PATH` nor `~`. Write out every folder there.",
                client.title()
            ),
        ),
        (Absence::Relative(fix), _) => Note::new(
            Code::RelativePath,
            say!(
                "{} is a relative path, so it is not found unless {} happens to run in the right working folder. {}",
                subject,
                client.title(),
                fix
            ),
        ),
        (Absence::Missing, Place::Command) => Note::new(
            Code::ProgramNotFound,
            say!("The path in `command` does not exist. Correct it, or install the program there."),
        ),
        (Absence::Missing, _) => Note::new(
            Code::PathNotFound,
            say!(
                "{} names a file or folder that does not exist. Correct the path, or build or create what it names.",
                subject
            ),
        ),
    }
}

fn named(program: &str) -> Sentence {
    match claude_model::Program::new(program) {
        Some(name) => say!("The program `{}`", name),
        None => say!("The program"),
    }
}

/// The absolute path alone is not enough for `npx`, which looks for `node` on `PATH`.
fn only_in_shell(
    name: &str,
    folders: &[PathBuf],
    client: Client,
    machine: &Machine,
) -> Option<Sentence> {
    if !folders.iter().all(|folder| is_version_managers(folder)) {
        return None;
    }
    Some(say!(
        "{} is only in {}, which a version manager adds to the shell's `PATH`. {} may not have that `PATH`. Put the program's absolute path in `command`, and set `PATH` in `env` to that folder's absolute path followed by `:/usr/bin:/bin`.",
        named(name),
        machine.locate(folders.first()?),
        client.title()
    ))
}

fn is_version_managers(folder: &Path) -> bool {
    let mut names = folder.iter().filter_map(|name| name.to_str());
    names.any(|name| VERSION_MANAGERS.contains(&name.trim_start_matches('.')))
}
