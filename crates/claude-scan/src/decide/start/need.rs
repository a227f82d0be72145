//! Judging whether what a server or a hook needs is there.

use std::path::{Path, PathBuf};

use claude_model::{Client, Code, Location, Note, Program, Quoted, Sentence, command, say};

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

/// A program or path that a server or a hook needs.
pub(crate) struct Need {
    pub(crate) sought: Sought,
    pub(super) role: Role,
    /// The warning if it is absent.
    pub(super) absence: Absence,
    pub(super) place: Place,
}

pub(super) enum Absence {
    Missing,
    /// The file belongs to the project or plugin that has the hook, so it is missing on every
    /// computer.
    Own,
    Placeholder,
    /// It is a `command` that looks like a whole command line.
    HoldsArguments,
    /// The program was looked for on a `PATH` that has a part which the client does not expand.
    UnexpandedInPath,
    /// The path is relative, and was looked for in the working folder. Holds the text of the fix.
    Relative(&'static str),
}

/// Where in an entry a word stands.
#[derive(Clone)]
pub(super) enum Place {
    Command,
    Argument(usize),
    Cwd,
    /// It is a program in a hook's command, with its name if that may be shown.
    Program(Option<Program>),
    /// It is the script that this program is given in a hook's command.
    ScriptOf(Option<Program>),
}

impl Place {
    /// As the start of a sentence.
    pub(super) fn subject(&self) -> Sentence {
        match self {
            Self::Command => say!("`command`"),
            Self::Argument(number) => say!("Argument {}", number),
            Self::Cwd => say!("`cwd`"),
            Self::Program(Some(name)) => say!("The path of `{}`", name),
            Self::Program(None) => say!("The path of its program"),
            Self::ScriptOf(Some(name)) => say!("The path of the script that `{}` runs", name),
            Self::ScriptOf(None) => say!("The path of its script"),
        }
    }

    fn is_in_hook(&self) -> bool {
        matches!(self, Self::Program(_) | Self::ScriptOf(_))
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
                    self.named(name),
                    whose
                );
                (Code::ProgramNotFound, message)
            }
            (Found::Nothing, _) => {
                return Some(absent(&self.place, &self.absence, client));
            }
            (Found::File, Sought::Path(path))
                if self.role == Role::Program && self.place.is_in_hook() =>
            {
                self.not_executable(path, machine)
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

    /// Whether Claude Desktop looks for Node.js by its name, so that [`oldest_node`] applies.
    pub(crate) fn is_any_node(&self, client: Client) -> bool {
        Starter::of(client).is_desktop_app
            && matches!(&self.sought, Sought::Program(name, None) if ["node", "npx", "npm"].contains(&&**name))
    }

    fn named(&self, program: &str) -> Sentence {
        if let Place::Program(None) = self.place { say!("Its program") } else { named(program) }
    }

    /// The file exists, so its path may be shown.
    fn not_executable(&self, path: &Path, machine: &Machine) -> (Code, Sentence) {
        let code = match self.absence {
            Absence::Own => Code::ScriptNotExecutable,
            _ => Code::ProgramNotExecutable,
        };
        let remedy = match self.place {
            Place::Program(None) => say!("`chmod +x` on it"),
            _ => say!("`{}`", command!("chmod +x {}", Quoted(&machine.locate(path)))),
        };
        let message = say!(
            "The script that it runs is not executable, so the hook fails whenever it fires. Run {}, or put an interpreter such as `bash` before it.",
            remedy
        );
        (code, message)
    }
}

pub(super) fn absent(place: &Place, absence: &Absence, client: Client) -> Note {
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
        (Absence::Own, _) | (Absence::Missing, Place::Program(_) | Place::ScriptOf(_)) => {
            let code = match (absence, place) {
                (Absence::Own, _) => Code::ScriptNotFound,
                (_, Place::Program(_)) => Code::ProgramNotFound,
                _ => Code::PathNotFound,
            };
            let message = say!(
                "{} does not exist, so the hook fails whenever it fires. Correct the path, restore the file, or remove the hook.",
                subject
            );
            Note::new(code, message)
        }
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
    match Program::new(program) {
        Some(name) => say!("The program `{}`", name),
        None => say!("The program"),
    }
}

/// The warning for a program that is only in a version manager's folder. The fix sets `PATH` as
/// well as `command`, because `npx` looks for `node` on `PATH`.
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

/// `versions` are the names in nvm's folder of versions, which is at `folder`. Two users' logs show
/// that Claude Desktop puts them all on its `PATH`, the oldest first.
pub(crate) fn oldest_node(versions: &[String], folder: &Location) -> Option<Note> {
    let parsed =
        versions.iter().filter_map(|it| semver::Version::parse(it.strip_prefix('v')?).ok());
    let (oldest, newest) = (parsed.clone().min()?, parsed.max()?);
    let newest_folder = say!("{}/v{}.{}.{}/bin", folder, newest.major, newest.minor, newest.patch);
    let message = say!(
        "nvm holds several versions of Node.js, and Claude Desktop is reported to take the oldest, v{}, whichever your shell uses. Put the absolute path of the program in {} in `command`, and start `PATH` in `env` with that folder. Or uninstall the older versions.",
        oldest.major,
        newest_folder
    );
    (oldest.major < newest.major).then(|| Note::new(Code::OldestNodeFirst, message))
}

fn is_version_managers(folder: &Path) -> bool {
    let mut names = folder.iter().filter_map(|name| name.to_str());
    names.any(|name| VERSION_MANAGERS.contains(&name.trim_start_matches('.')))
}
