//! Records which programs and files a hook's command needs, while [`Reader`] walks through it.
//!
//! A command line may check for or prepare what it runs, as with `test` or `chmod`. So a word that
//! appeared earlier in the line is not required to exist. Inside a conditional branch, only files
//! of the project, the plugin or the user are required, because the branch may be meant for another
//! system that has the program.

use std::path::Path;

use claude_model::{Client, Code, FileFormat, KeyName, Program, Scope, Sentence, say};

use super::Reader;
use super::state::sets_search_path;
use crate::decide::start::arguments::Role;
use crate::decide::start::need::{Absence, Need, Place};
use crate::decide::start::words;
use crate::facts::Sought;
use crate::format::launcher::{as_one_word, has};
use crate::format::shell::Condition;
use crate::machine::Platform;

/// What a shell does itself.
const BUILT_IN: &str = ". : [ alias bg break builtin cd command compgen continue declare dirs disown \
    echo eval exec exit export false fg getopts hash jobs kill let local mapfile popd printf pushd pwd \
    read readarray readonly return set shift shopt source test time times trap true type typeset \
    ulimit umask unalias unset wait";

/// Commands that can install programs, create files or set variables. After one of these, heads
/// cannot say that anything is missing.
const PROVIDERS: &str = ". source eval alias apt apt-get brew bun cargo cmake cp gem go \
    just ln make mise mv npm pip pipx pnpm tar tsc unzip uv yarn";

/// What is in these folders is installed or built, and so no part of a project's own files.
const GENERATED: &str = "node_modules .venv venv vendor dist build target out";

/// The clients give hooks variables of their own, whose names start like this.
const CLIENTS_VARIABLES: [&str; 4] = ["CLAUDE_", "CODEX_", "PLUGIN_", "user_config"];

impl Reader<'_> {
    pub(super) fn mention(&mut self, word: &str) {
        if let Some(needs) = &mut self.needs {
            needs.mentioned.push(word.into());
            let path = self.paths.resolve(word);
            needs.mentioned.extend(path.and_then(|it| it.to_str().map(String::from)));
            // If the line tests a path that heads cannot resolve, it might be testing any file.
            needs.is_unsure |= word.contains(['/', '*']) && word.contains("$()");
        }
    }

    /// Notes an assignment or a `cd`. Later checks are dropped if it is in a branch, where it may
    /// not have happened, or if it sets `PATH`.
    pub(super) fn note_change(&mut self, words: &[String]) {
        if let Some(needs) = &mut self.needs {
            needs.is_unsure |= self.start.condition != Condition::Always || sets_search_path(words);
        }
    }

    /// Notes how a command may affect the commands after it. Call this after noting the command's
    /// own needs.
    pub(super) fn note_effects(&mut self, program: &str, arguments: &[String]) {
        let Some(needs) = &mut self.needs else { return };
        let name = if program == "." { program } else { words::program_name(program) };
        let is_git_that_writes =
            name == "git" && arguments.iter().any(|it| has("clone checkout pull submodule", it));
        needs.is_unsure |= has(PROVIDERS, name) || is_git_that_writes;
        needs.may_have_ended |= has("exit return", name);
        self.mention(program);
        if !has("cd pushd", name) {
            arguments.iter().for_each(|word| self.mention(word));
        }
    }

    pub(super) fn need_program(&mut self, word: &str) {
        let place = Place::Program(self.name_of(word));
        let is_path = word.contains(['/', '\\', '$']);
        if !self.start.is_by_shell && !is_path && word.trim().contains(' ') {
            self.need(
                Sought::Program(word.into(), None),
                Role::Program,
                Absence::HoldsArguments,
                place,
            );
        } else if is_path && self.start.has_own_search {
            self.need_file(word, Role::Script, place);
        } else if is_path {
            self.need_file(word, Role::Program, place);
        } else if let Some(needs) = &self.needs
            && self.condition() == Condition::Always
            && !(self.start.has_own_search || has(BUILT_IN, word) || is_opaque(word))
            && self.paths.around.machine.is_own_home()
            // On Windows the shell is Git Bash, which brings programs of its own.
            && self.paths.around.machine.platform != Platform::Windows
            && !needs.mentioned.iter().any(|it| it == word)
        {
            let search_path = needs.hook.settings_env.text_of("PATH").map(String::from);
            self.need(
                Sought::Program(word.into(), search_path),
                Role::Program,
                Absence::Missing,
                place,
            );
        }
    }

    pub(super) fn need_script(&mut self, interpreter: &str, word: &str, role: Role) {
        if word.contains('/') || words::is_script(word) {
            self.need_file(word, role, Place::ScriptOf(self.name_of(interpreter)));
        }
    }

    fn need_file(&mut self, word: &str, role: Role, place: Place) {
        let condition = self.condition();
        let Some(needs) = &self.needs else { return };
        if condition == Condition::Tried || needs.mentioned.iter().any(|it| it == word) {
            return;
        }
        if let Some((code, message)) = self.not_expanded(word, &place) {
            if let Some(needs) = self.needs.as_mut().filter(|_| condition == Condition::Always) {
                needs.warn(code, message);
            }
            return;
        }
        let Some(path) = self.paths.resolve(word).filter(|_| !is_opaque(word)) else { return };
        let (around, source) = (self.paths.around, needs.hook.entry.provenance.source);
        let own_folder = match source.scope {
            Scope::Plugin => self.paths.plugin,
            Scope::Project | Scope::Local => around.repository.or(around.folder),
            _ => None,
        };
        let is_part_of = |folder: &Path| {
            path.strip_prefix(folder).is_ok_and(|rest| {
                rest.iter().all(|it| it != ".." && !has(GENERATED, &it.to_string_lossy()))
            })
        };
        let is_own = own_folder.is_some_and(|it| is_part_of(it) && it != around.machine.home);
        // An earlier mention of a folder above the file counts as a test for the file, unless that
        // folder is as wide as the project or the home.
        let is_tested = |word: &String| {
            let word = Path::new(word);
            let mut wide = [own_folder, around.folder, Some(&around.machine.home)].into_iter();
            path.starts_with(word)
                && (word == path || !wide.any(|it| it.is_some_and(|it| it.starts_with(word))))
                && word.is_absolute()
        };
        let is_anywhere = condition == Condition::Always && around.machine.is_own_home();
        if needs.mentioned.iter().any(is_tested)
            || !(is_own || is_anywhere || is_part_of(&around.machine.home))
        {
            return;
        }
        let is_beside_hook =
            around.folder.is_some_and(|it| needs.hook.entry.file.real.starts_with(it));
        let absence = match (source.client, source.scope) {
            _ if words::is_placeholder(word) => Absence::Placeholder,
            _ if !self.paths.depends_on_working_folder(word) || (is_own && is_beside_hook) => {
                if is_own {
                    Absence::Own
                } else {
                    Absence::Missing
                }
            }
            (Client::ClaudeCode, Scope::Plugin) => Absence::Relative(
                "If the file is the plugin's, start the path with `${CLAUDE_PLUGIN_ROOT}/`.",
            ),
            // It is not known in which folder Codex runs a plugin's hook.
            (_, Scope::Plugin) => return,
            (_, Scope::Project | Scope::Local) if is_beside_hook => Absence::Missing,
            (_, Scope::Project | Scope::Local) => {
                Absence::Relative("Start it with `$(git rev-parse --show-toplevel)/`.")
            }
            _ => Absence::Relative("Write its absolute path."),
        };
        let sought = if role == Role::Module { Sought::Module(path) } else { Sought::Path(path) };
        self.need(sought, role, absence, place);
    }

    /// The warning for a path that starts with a `~` or a variable that will not be filled in.
    fn not_expanded(&self, word: &str, place: &Place) -> Option<(Code, Sentence)> {
        let needs = self.needs.as_ref().filter(|needs| !needs.is_unsure)?;
        let (subject, entry) = (place.subject(), &needs.hook.entry);
        let is_clients = |name: &str| CLIENTS_VARIABLES.iter().any(|it| name.starts_with(it));
        // A shell's own `~` has become `${HOME}` by now.
        if word.starts_with("~/") {
            let remedy = if self.start.is_by_shell {
                "A shell leaves it as it is inside quotes. Write `$HOME` in its place."
            } else {
                "No shell runs this command, so nothing expands it. Write the absolute path."
            };
            return Some((Code::UnexpandedTilde, say!("{} starts with `~`. {}", subject, remedy)));
        }
        let name = word.strip_prefix("${").and_then(|it| Some(it.split_once("}/")?.0));
        if !self.start.is_by_shell && word.starts_with('$') && !name.is_some_and(is_clients) {
            let message = say!(
                "{} starts with a variable. No shell runs this command, so nothing expands it. Write the absolute path.",
                subject
            );
            return Some((Code::UnexpandedSyntax, message));
        }
        // `read` sets the variables that it mentions.
        let name = name.filter(|name| {
            self.paths.is_unset(name) && !needs.mentioned.iter().any(|it| it == name)
        })?;
        let is_in_settings = matches!(entry.file.format, FileFormat::Json | FileFormat::Toml);
        let (code, cause) = match (name, entry.provenance.source.client) {
            ("CLAUDE_PLUGIN_ROOT", _) if is_in_settings => (
                Code::UnexpandedSyntax,
                say!(
                    "`$CLAUDE_PLUGIN_ROOT`, which only a plugin's hooks get. Write the folder's path"
                ),
            ),
            ("CLAUDE_PROJECT_DIR", Client::Codex) => (
                Code::UnexpandedSyntax,
                say!(
                    "`$CLAUDE_PROJECT_DIR`, which Codex does not set. Write `$(git rev-parse --show-toplevel)`"
                ),
            ),
            _ if is_clients(name) || !self.paths.around.machine.is_own_home() => return None,
            _ => {
                let name = KeyName::referenced(name).filter(|_| needs.may_name)?;
                (
                    Code::UnsetVariable,
                    say!("{}, which is not set. Set it, or write the folder's path", name),
                )
            }
        };
        Some((code, say!("{} starts with {} in its place.", subject, cause)))
    }

    fn condition(&self) -> Condition {
        let may_have_ended = self.needs.as_ref().is_some_and(|needs| needs.may_have_ended);
        self.start.condition.max(if may_have_ended {
            Condition::Sometimes
        } else {
            Condition::Always
        })
    }

    fn name_of(&self, word: &str) -> Option<Program> {
        self.needs.as_ref().filter(|needs| needs.may_name)?;
        Program::new(&as_one_word(word))
    }

    fn need(&mut self, sought: Sought, role: Role, absence: Absence, place: Place) {
        if let Some(needs) = self.needs.as_mut().filter(|needs| !needs.is_unsure) {
            needs.findings.needs.push(Need { sought, role, absence, place });
        }
    }
}

/// Whether `word` is a pattern, or is written for another shell or system.
fn is_opaque(word: &str) -> bool {
    word.is_empty()
        || word.contains(['*', '?', '[', '%', '\\', '='])
        || word.contains("...")
        || word.starts_with('~')
        || words::has_drive(word)
}
