//! A local server's command line, word by word, as its client would start it.

mod expansion;

use std::path::{Path, PathBuf};

use claude_model::{Client, Code, Note, Scope, Sentence, say};

use super::arguments::{self, Role};
use super::client::{Cwd, Starter};
use super::need::{self, Absence, Need, Place};
use super::words;
use crate::decide::server::Server;
use crate::facts::Sought;
use crate::format::launcher::command_line;
use crate::machine::{Machine, Platform};

/// No real command line has more arguments. Each may cost a call to the file system.
const MOST_ARGUMENTS: usize = 100;

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) warnings: Vec<Note>,
    pub(crate) needs: Vec<Need>,
}

struct Launch<'a> {
    server: &'a Server,
    machine: &'a Machine,
    client: Client,
    starter: Starter,
    /// Whether the entry was written for another computer than this one.
    is_foreign: bool,
    /// Whether the entry is used on this computer and this computer cannot run Windows programs or
    /// paths.
    rules_out_windows: bool,
    base: Base<'a>,
    findings: Findings,
}

/// The folder from which a relative path starts.
enum Base<'a> {
    /// The entry names it.
    Named(PathBuf),
    /// It is the client's working folder, if one was asked about.
    Working(Option<&'a Path>),
    Unknown,
}

impl Findings {
    /// `folder` is the working folder in which the client is started, if there is one.
    pub(crate) fn of(server: &Server, folder: Option<&Path>, machine: &Machine) -> Self {
        let entry = &server.entry.node;
        let (Some(program), arguments) = command_line(entry) else { return Self::default() };
        let is_remote = program.is_empty() && entry.get("url").is_some();
        if is_remote || !is_started_as_written(server) {
            return Self::default();
        }
        let texts = arguments.iter().take(MOST_ARGUMENTS);
        let arguments: Vec<_> = texts.map(|it| it.text().unwrap_or_default()).collect();
        let client = server.entry.provenance.source.client;
        let starter = Starter::of(client);
        let mut launch = Launch {
            server,
            machine,
            client,
            starter,
            is_foreign: is_foreign(server, program, &arguments, machine),
            rules_out_windows: rules_out_windows(server, program, machine),
            base: Base::Working(folder.filter(|_| !starter.is_desktop_app)),
            findings: Self::default(),
        };
        if let Some(cwd) = entry.text_of("cwd").filter(|cwd| !matches!(*cwd, "" | ".")) {
            launch.cwd(cwd);
        } else if entry.get("cwd").is_some() && starter.cwd != Cwd::Ignored {
            // In a plugin of Codex, `.` is the plugin's folder.
            launch.base = Base::Unknown;
        }
        launch.program(program, &arguments);
        let mut roles = arguments::roles(program, &arguments);
        // `uv` changes its folder first, wherever the option stands.
        roles.sort_by_key(|(_, _, role)| *role != Role::WorkingFolder);
        for (number, text, role) in roles {
            launch.path(Place::Argument(number), text, role);
        }
        launch.findings
    }
}

/// False for a remote server, for an extension, whose runtime Claude Desktop brings along, and for
/// a server that is started in a container or on another computer.
fn is_started_as_written(server: &Server) -> bool {
    let entry = &server.entry;
    matches!(entry.node.text_of("type"), None | Some("stdio" | "local"))
        && entry.provenance.source.scope != Scope::Extension
        && entry.node.get("environment_id").is_none()
        && !entry.file.location.as_str().ends_with("devcontainer.json")
}

/// Whether the entry may have been written for another computer. That is so if the scanned home is
/// not this process's own, or if the user's entry is written for another operating system. A
/// project's entry in the user's own home never counts, because it is used here wherever it was
/// written.
fn is_foreign(server: &Server, program: &str, arguments: &[&str], machine: &Machine) -> bool {
    if !machine.is_own_home() {
        return true;
    }
    let file = server.entry.file.location.as_str();
    let is_for_windows = file.starts_with("~/AppData/")
        || words::is_for_windows(program)
        || arguments.iter().any(|it| words::has_drive(it));
    let is_for_macos = file.starts_with("~/Library/")
        && [program].iter().chain(arguments).any(|it| words::is_for_macos(it));
    match machine.platform {
        _ if server.is_from_project => false,
        Platform::Linux => is_for_windows || is_for_macos,
        Platform::MacOs => is_for_windows,
        Platform::Windows => program.starts_with('/'),
    }
}

/// Whether Windows programs and paths certainly cannot work for this entry. Under WSL, a program
/// whose name ends in `.exe` does run, and takes Windows paths.
fn rules_out_windows(server: &Server, program: &str, machine: &Machine) -> bool {
    machine.is_own_home()
        && machine.platform != Platform::Windows
        && !server.entry.file.location.as_str().starts_with("~/AppData/")
        && (words::has_drive(program) || words::ending(program) != Some("exe"))
}

impl Launch<'_> {
    fn cwd(&mut self, cwd: &str) {
        if self.starter.cwd == Cwd::Ignored {
            let message = say!(
                "{} ignores `cwd`, so the server does not start in that folder. Remove it, and make each path absolute.",
                self.client.title()
            );
            self.warn(Code::IgnoredCwd, message);
        } else if words::is_placeholder(cwd) || words::is_anchored(cwd) && !cwd.starts_with('.') {
            self.path(Place::Cwd, cwd, Role::WorkingFolder);
        } else {
            // Clients differ in which folder a relative `cwd` starts from.
            self.base = Base::Unknown;
        }
    }

    fn program(&mut self, program: &str, arguments: &[&str]) {
        let is_switch = |it: &&str| ["/c", "/C", "/k", "/K"].iter().any(|on| it.starts_with(on));
        if words::program_name(program) == "cmd" && !arguments.iter().any(is_switch) {
            let message = match arguments.first() {
                Some(first) if words::has_drive(first) && first.len() == 3 => say!(
                    "Argument 1 is a drive, where `cmd` needs `/c`. Git Bash rewrites `/c` in this way. Change it back in the file."
                ),
                _ => say!("`cmd` runs nothing without `/c`. Make that argument 1."),
            };
            return self.warn(Code::CmdWithoutSwitch, message);
        }
        if self.rules_out_windows && words::is_for_windows(program) {
            let message = say!(
                "`command` is written for Windows. Name the program as this system has it, without any `cmd /c` before it."
            );
            return self.warn(Code::ProgramNotFound, message);
        }
        if ["http://", "https://"].iter().any(|scheme| program.starts_with(scheme)) {
            let how = match self.client {
                Client::ClaudeCode => {
                    ", and set `type` to `http`. `claude mcp add` needs `--transport http` for that"
                }
                _ => "",
            };
            let key = self.server.dialect.addresses.first().copied().unwrap_or("url");
            let message = match self.client {
                Client::ClaudeDesktop => say!(
                    "`command` holds an address, and not a program. Add the server as a connector in Claude Desktop's settings."
                ),
                _ => say!(
                    "`command` holds an address, and not a program. Write it as `{}`{}.",
                    key,
                    how
                ),
            };
            self.warn(Code::ProgramNotFound, message);
        } else if program.is_empty() {
            self.warn(Code::ProgramNotFound, say!("`command` is empty. Put the program there."));
        } else if holds_arguments(program) || program.trim() != program {
            if self.starter.is_literal && holds_arguments(program) {
                // A folder may have a name such as `OneDrive - Acme`.
                let (path, absence) = (Path::new(program), Absence::HoldsArguments);
                if path.is_absolute() && self.can_look_at(path) {
                    self.need(Sought::Path(path.into()), Role::Program, absence, Place::Command);
                } else {
                    let warning = need::absent(&Place::Command, &absence, self.client);
                    self.findings.warnings.push(warning);
                }
            } else if self.starter.is_literal {
                let message = say!("`command` starts or ends with a space. Remove it.");
                self.warn(Code::ProgramNotFound, message);
            }
        } else if program.contains(['/', '\\', '$', '%', '{', '<']) || words::has_drive(program) {
            self.path(Place::Command, program, Role::Program);
        } else if !self.is_foreign
            && let Some((search_path, absence)) = self.search_path()
        {
            let sought = Sought::Program(program.into(), search_path);
            self.need(sought, Role::Program, absence, Place::Command);
        }
    }

    /// The `PATH` on which the program is looked up, and how to report a program that is not on it.
    /// The inner `None` means the machine's own `PATH`. The outer `None` means that the `PATH` is
    /// not known.
    fn search_path(&self) -> Option<(Option<String>, Absence)> {
        let entry = &self.server.entry.node;
        let own = self.server.dialect.variables.iter().flat_map(|key| entry.fields_of(key));
        let mut variables = own.chain(self.server.settings_env.fields());
        let Some((_, value)) = variables.find(|(name, _)| name.eq_ignore_ascii_case("PATH")) else {
            return Some((None, Absence::Missing));
        };
        let written = value.text()?;
        let is_unexpanded = |it: &&str| self.not_expanded(&Place::Command, it).is_some();
        let (unexpanded, kept): (Vec<_>, Vec<_>) = written.split(':').partition(is_unexpanded);
        let absence =
            if unexpanded.is_empty() { Absence::Missing } else { Absence::UnexpandedInPath };
        Some((Some(self.expand(&kept.join(":"))?), absence))
    }

    fn path(&mut self, place: Place, text: &str, role: Role) {
        if role == Role::SeveralWords {
            let message = say!(
                "{} is never split on spaces. Make each of its words an argument of its own.",
                place.subject()
            );
            if self.starter.is_literal {
                self.warn(Code::CommandHasArguments, message);
            }
            return;
        }
        let path = self.resolve(place, text, role);
        if role == Role::WorkingFolder {
            self.base = path.map_or(Base::Unknown, Base::Named);
        }
    }

    /// Judges one word, and gives the absolute path that it names, if that is known.
    fn resolve(&mut self, place: Place, written: &str, role: Role) -> Option<PathBuf> {
        let is_opened_as_is = !matches!(role, Role::Input | Role::Operand | Role::Other);
        if words::has_drive(written) && written.contains(char::is_control) {
            let message = say!(
                "{} is a Windows path with single backslashes, of which `\\n`, `\\t` and the like were read as control characters. Double each backslash.",
                place.subject()
            );
            self.warn(Code::PathNotFound, message);
            return None;
        }
        if is_opened_as_is && self.rules_out_windows && words::has_drive(written) {
            let message = say!(
                "{} is a path of Windows. Write the path that it has on this system.",
                place.subject()
            );
            self.warn(Code::PathNotFound, message);
            return None;
        }
        if is_opened_as_is && written.starts_with(words::QUOTES) {
            let message = say!(
                "{} has quotes inside its text, which count as a part of the path. Remove them.",
                place.subject()
            );
            if self.starter.is_literal {
                self.warn(Code::PathNotFound, message);
            }
            return None;
        }
        // Many servers expand a `~` in a path themselves, but not a variable.
        let is_in_home = written.starts_with("$HOME/") || written.starts_with("${HOME}/");
        let needs_client = is_opened_as_is
            || role == Role::Input && written.starts_with('$')
            || role == Role::Operand && is_in_home;
        if needs_client && let Some(warning) = self.not_expanded(&place, written) {
            self.findings.warnings.push(warning);
            return None;
        }
        let is_placeholder = words::is_placeholder(written);
        if !is_opened_as_is && !is_placeholder && !words::is_anchored(written) {
            return None;
        }
        let expanded = if written.starts_with("{{") && is_placeholder {
            written.into()
        } else {
            self.expand(written)?
        };
        let path = self.machine.expand_home(Path::new(&expanded));
        if is_placeholder {
            if path.is_absolute() && self.can_look_at(&path) {
                self.need(Sought::Path(path.clone()), role, Absence::Placeholder, place);
                return Some(path);
            }
            self.findings.warnings.push(need::absent(&place, &Absence::Placeholder, self.client));
            return None;
        }
        let (path, absence) = if path.is_absolute() {
            (path, Absence::Missing)
        } else if is_opened_as_is && is_plainly_relative(written) {
            self.resolve_relative(&place, &path)?
        } else {
            return None;
        };
        let sought = match role {
            Role::Other => return None,
            Role::Operand if !self.is_folder_or_script_in_a_home(&path, written) => return None,
            Role::Module => Sought::Module(path.clone()),
            _ => Sought::Path(path.clone()),
        };
        if self.can_look_at(&path) {
            self.need(sought, role, absence, place);
        }
        Some(path)
    }

    fn resolve_relative(&mut self, place: &Place, path: &Path) -> Option<(PathBuf, Absence)> {
        let scope = self.server.entry.provenance.source.scope;
        let absence = Absence::Relative(match (self.client, scope) {
            (Client::ClaudeCode, Scope::Plugin) => {
                "If the file is the plugin's, start the path with `${CLAUDE_PLUGIN_ROOT}/`."
            }
            (Client::Gemini, Scope::Plugin) => {
                "If the file is the extension's, start the path with `${extensionPath}/`."
            }
            (_, Scope::Project | Scope::Local) => {
                "It is not in this one: build or create it, or write its absolute path."
            }
            _ => "Write its absolute path.",
        });
        match &self.base {
            Base::Named(folder) => Some((folder.join(path), Absence::Missing)),
            // The folder in which a plugin's server starts is known only for Claude Code and Gemini
            // CLI.
            _ if scope == Scope::Plugin
                && !matches!(self.client, Client::ClaudeCode | Client::Gemini) =>
            {
                None
            }
            Base::Working(Some(folder)) => Some((folder.join(path), absence)),
            Base::Working(None) if !matches!(scope, Scope::Project | Scope::Local) => {
                self.findings.warnings.push(need::absent(place, &absence, self.client));
                None
            }
            _ => None,
        }
    }

    /// Whether it is meaningful to check that `path` exists. For an entry from another computer,
    /// only paths inside the scanned home or the reviewed folder are checked.
    fn can_look_at(&self, path: &Path) -> bool {
        !self.is_foreign
            || path.starts_with(self.machine.reviewed.as_ref().unwrap_or(&self.machine.home))
    }

    /// Whether an argument is a folder or a script inside a home, and so should already exist. An
    /// argument outside a home may be part of a URL. A file with another extension, or a folder
    /// inside a hidden folder such as `.cache`, may be something that the server creates.
    fn is_folder_or_script_in_a_home(&self, path: &Path, written: &str) -> bool {
        let homes = [self.machine.home.as_path(), Path::new("/home"), Path::new("/Users")];
        let Some(rest) = homes.iter().find_map(|home| path.strip_prefix(home).ok()) else {
            return false;
        };
        // A plugin's own files are all in a hidden folder.
        let is_hidden = self.server.entry.provenance.source.scope != Scope::Plugin
            && rest.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        words::is_script(written)
            || words::ending(written).is_none() && !written.contains([':', ',']) && !is_hidden
    }

    fn need(&mut self, sought: Sought, role: Role, absence: Absence, place: Place) {
        self.findings.needs.push(Need { sought, role, absence, place });
    }

    fn warn(&mut self, code: Code, message: Sentence) {
        self.findings.warnings.push(Note::new(code, message));
    }
}

/// Whether `command` holds arguments as well as a program. A path may contain spaces, so after a
/// path only an option, another path or an interpreter's script counts as an argument.
fn holds_arguments(command: &str) -> bool {
    let Some((first, rest)) = command.trim().split_once(char::is_whitespace) else { return false };
    !first.contains(['/', '\\'])
        || rest.starts_with(['-', '/'])
        || rest.contains(" -")
        || words::is_interpreter(words::program_name(first)) && words::is_script(rest)
}

/// Whether `written` is an ordinary relative path. That excludes `.`, a path for another operating
/// system, and a path that starts with a variable.
fn is_plainly_relative(written: &str) -> bool {
    !matches!(written, "." | "./")
        && !written.starts_with(['/', '\\', '~', '$', '{'])
        && !words::has_drive(written)
}
