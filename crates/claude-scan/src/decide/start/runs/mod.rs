//! Works out what a server or a hook would run. All command lines are interpreted here.
//!
//! A line is parsed into its simple commands. A wrapper, such as `env` or `sh -c`, is unwrapped
//! into the command or line inside it. Then the packages and scripts of each command are collected.
//! This works the same way for a server's `command` and `args` as for a command nested deep inside
//! a hook.

mod mentions;
mod needs;
mod paths;
mod state;

use std::path::Path;

use claude_model::{Client, Registry, Scope};

use super::arguments::{self, Role};
use super::client::{Cwd, Starter};
use super::{Findings, words};
use crate::decide::effect;
use crate::decide::row::Row;
use crate::decide::server::{Dialect, Server};
use crate::facts::{Hook, Runs, Script};
use crate::format::shell::{self, Input, Step};
use crate::format::wrapper::{self, Inner, Unwrapped};
use crate::format::{Node, launcher};
use paths::Paths;
pub(crate) use paths::Surroundings;
use state::{Needs, Start};

/// The limit on nesting of wrappers and command lines, as in `sudo env sh -c 'exec node'`.
const DEEPEST: usize = 16;

/// The most words, in all the commands of one entry. Each may cost a call to the file system.
const MOST_WORDS: usize = 2000;

/// The fields of a remote server that hold a line for a shell, which prints the headers.
const HEADER_HELPERS: [&str; 2] = ["headersHelper", "http_headers_helper"];

struct Reader<'a> {
    runs: Runs,
    parser: shell::Parser,
    paths: Paths<'a>,
    depth: usize,
    words_left: usize,
    start: Start,
    /// Only for a hook. A server's needs are judged by the rules of its client, in `launch`.
    needs: Option<Needs<'a>>,
}

/// `is_remote` says that the client connects to the server, and so ignores any `command`.
pub(crate) fn of_server(row: &Row<Server>, is_remote: bool, around: Surroundings<'_>) -> Runs {
    let Server { entry, dialect, .. } = &row.item;
    let (node, source) = (&entry.node, entry.provenance.source);
    let starter = Starter::of(source.client);
    let extension = entry.file.real.parent().filter(|_| source.scope == Scope::Extension);
    let plugin = row.plugin_folder.as_deref().or(extension);
    let mut reader = Reader::new(Paths::new(source.client, plugin, around));
    // A client other than these is taken to start a plugin's server in the plugin's folder.
    let starts_here = matches!(source.client, Client::ClaudeCode | Client::Gemini);
    if starter.is_desktop_app || (source.scope == Scope::Plugin && !starts_here) {
        reader.paths.working_folder = plugin.map(Path::to_owned);
    }
    if let Some(cwd) = node.text_of("cwd").filter(|_| starter.cwd != Cwd::Ignored) {
        reader.paths.change_folder(&with_home(cwd, starter.cwd == Cwd::Expanded));
    }

    if let (Some(program), arguments) = launcher::command_line(node)
        && !is_remote
    {
        let arguments = arguments.iter().map(|it| it.text().unwrap_or_default());
        let words = [program].into_iter().chain(arguments);
        let words: Vec<_> = words.map(|it| with_home(it, !starter.is_literal)).collect();
        reader.words(&words);
        // No shell has split this program from its arguments, so it may be a whole command line.
        // `Program` tells the two apart, and withholds a name that it cannot be sure of.
        match reader.runs.programs.first_mut() {
            Some(first) => *first = program.into(),
            None if program.trim().is_empty() => {}
            None => {
                reader.runs.programs.push(program.into());
                reader.runs.has_unknown_program = false;
            }
        }
    }
    for line in HEADER_HELPERS.iter().filter_map(|key| node.text_of(key)) {
        reader.line(line);
    }
    reader.fields(node, dialect);
    reader.runs
}

/// What a hook would run, and why it may not start. Without `args`, the hook's command is a shell
/// command line. For a setting, the whole value may be that line. If `has_secret` is set, the
/// findings quote no word of the entry.
pub(crate) fn of_hook(
    row: &Row<Hook>,
    has_secret: bool,
    around: Surroundings<'_>,
) -> (Runs, Findings) {
    let entry = &row.item.entry;
    let client = entry.provenance.source.client;
    let mut reader = Reader::new(Paths::new(client, row.plugin_folder.as_deref(), around));
    reader.paths.inherit(&row.item.settings_env);
    reader.needs = Some(Needs::new(&row.item, !has_secret));
    let command = entry.node.get("command").unwrap_or(&entry.node);
    match (command, entry.node.get("args")) {
        _ if !row.item.runs_command() => {}
        (Node::Text(line), None) => reader.line(line),
        (Node::Text(_) | Node::List(_), arguments) => {
            let words = command.one_or_many().iter().chain(arguments.map_or(&[][..], Node::items));
            reader.words(&Vec::from_iter(words.map(|it| it.text().unwrap_or_default().into())));
        }
        _ => {}
    }
    reader.fields(&entry.node, &Dialect::COMMON);
    let needs = reader.needs.filter(|_| !reader.runs.has_unread_part);
    (reader.runs, needs.map(|needs| needs.findings).unwrap_or_default())
}

/// How to read a setting.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// Whether the value itself is a command. If not, it may still contain commands, or name
    /// scripts, packages or URLs.
    pub(crate) is_command: bool,
    /// Whether to note the scripts that it needs.
    pub(crate) is_checked: bool,
}

/// What a setting would run. The name of `setting` is the setting's last key. `skill` is the folder
/// of the skill that contains the setting, if any.
pub(crate) fn of_setting(
    setting: &Hook,
    Reading { is_command, is_checked }: Reading,
    (plugin, skill): (Option<&Path>, Option<&Path>),
    around: Surroundings<'_>,
) -> (Runs, Findings) {
    let entry = &setting.entry;
    let client = entry.provenance.source.client;
    let mut reader = Reader::new(Paths::new(client, plugin, around));
    if plugin.is_some() && client != Client::ClaudeCode {
        reader.paths.working_folder = plugin.map(Path::to_owned);
    }
    if let Some(skill) = skill {
        reader.paths.assign(&format!("CLAUDE_SKILL_DIR={}", skill.display()));
    }
    reader.needs = is_checked.then(|| Needs::new(setting, false));
    reader.setting(&entry.node, is_command);
    let needs = reader.needs.take().filter(|_| !reader.runs.has_unread_part);
    for text in entry.node.one_or_many().iter().filter_map(Node::text).filter(|_| !is_command) {
        reader.runs.hosts.extend(mentions::hosts(text));
        reader.script(text);
        reader.in_own_process(|reader| {
            reader.paths.working_folder = entry.file.real.parent().map(Path::to_owned);
            reader.script(text);
        });
        // OpenCode installs each `plugin` that is no path.
        if client == Client::OpenCode && &*entry.name == "plugin" {
            reader.runs.packages.push((Registry::Npm, text.into()));
        }
    }
    (reader.runs, needs.map(|needs| needs.findings).unwrap_or_default())
}

/// A line by itself, as a hook of Claude Code.
#[cfg(fuzzing)]
pub(crate) fn of_line(line: &str, around: Surroundings<'_>) -> Runs {
    let mut reader = Reader::new(Paths::new(Client::ClaudeCode, None, around));
    reader.line(line);
    reader.runs
}

/// `word` with a leading `~` written as a variable, if the client expands it.
fn with_home(word: &str, is_expanded: bool) -> String {
    match word.strip_prefix("~/").filter(|_| is_expanded) {
        Some(rest) => format!("${{HOME}}/{rest}"),
        None => word.into(),
    }
}

impl<'a> Reader<'a> {
    fn new(paths: Paths<'a>) -> Self {
        let (runs, parser, start) = Default::default();
        Self { runs, parser, paths, depth: 0, words_left: MOST_WORDS, start, needs: None }
    }

    /// Every command in `value`, at any depth.
    fn setting(&mut self, value: &Node, is_command: bool) {
        let texts =
            |list: &[Node]| Vec::from_iter(list.iter().filter_map(Node::text).map(String::from));
        match value {
            Node::Text(line) if is_command => self.in_own_process(|reader| reader.line(line)),
            Node::List(words) if is_command && words.iter().all(Node::is_text) => {
                self.words(&texts(words));
            }
            Node::List(items) => items.iter().for_each(|item| self.setting(item, is_command)),
            Node::Map(_) => {
                let arguments = texts(value.items_of("args"));
                for (key, inner) in value.fields() {
                    match (key, inner.text()) {
                        ("command", Some(program))
                            if !arguments.is_empty() && !program.contains(' ') =>
                        {
                            self.words(&[vec![program.into()], arguments.clone()].concat());
                        }
                        // Copilot CLI's hooks have a line for each shell.
                        ("bash", Some(_)) => self.setting(inner, true),
                        ("powershell", Some(_)) => self.program(key),
                        ("url", Some(url)) => self.runs.hosts.extend(mentions::hosts(url)),
                        _ => self.setting(inner, effect::names_command(key)),
                    }
                }
                self.fields(value, &Dialect::COMMON);
            }
            Node::Unread => self.runs.has_unread_part = true,
            _ => {}
        }
    }

    /// The variables that an entry's address, headers and environment refer to.
    fn fields(&mut self, entry: &Node, dialect: &Dialect) {
        let maps = dialect.variables.iter().chain(dialect.headers);
        let values = maps.flat_map(|key| entry.fields_of(key)).map(|(_, value)| value);
        for text in dialect.address(entry).into_iter().chain(values).filter_map(Node::text) {
            let names =
                mentions::variables_in_braces(text).chain(mentions::variables_without_braces(text));
            self.runs.variables.extend(names.map(String::from));
        }
        // A review knows no variables, so an address such as `${URL:-https://host}` has its default.
        if self.paths.around.machine.reviewed.is_some()
            && let Some(address) = dialect.address(entry).and_then(Node::text)
            && let Some((_, default)) =
                address.strip_prefix("${").and_then(|it| it.split_once(":-"))
        {
            self.runs.hosts.extend(mentions::hosts(&default.replacen('}', "", 1)));
        }
        // Codex has fields that hold the names alone.
        let lists = dialect.variable_names.iter().filter_map(|key| entry.get(key));
        let in_headers = entry.fields_of("env_http_headers").map(|(_, name)| name);
        let named = lists.flat_map(Node::one_or_many).chain(in_headers);
        self.runs
            .variables
            .extend(named.filter_map(|it| it.text().or(it.text_of("name"))).map(String::from));
    }

    /// A program and its arguments that the client starts without a shell.
    fn words(&mut self, words: &[String]) {
        self.runs.first_command = words.to_vec();
        for word in words.iter().take(MOST_WORDS) {
            self.runs.hosts.extend(mentions::hosts(word));
            self.runs.variables.extend(mentions::variables_in_braces(word).map(String::from));
        }
        self.command(words, None);
    }

    fn line(&mut self, text: &str) {
        let line = self.parser.read(text);
        if self.runs.first_command.is_empty()
            && let Some(first) = shell::first_command(&line.steps)
        {
            self.runs.first_command = first.words.clone();
        }
        self.runs.has_unread_part |= line.has_unread_part;
        self.runs.hosts.extend(line.texts.iter().flat_map(|text| mentions::hosts(text)));
        self.runs.variables.extend(line.variables);
        self.start.is_by_shell = true;
        self.steps(&line.steps);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Subshell(steps) => self.in_own_process(|reader| reader.steps(steps)),
                Step::Mention(word) => self.mention(word),
                Step::Command(command) => {
                    let outer = self.start;
                    self.start.condition = outer.condition.max(command.condition);
                    self.start.has_own_search |= state::sets_search_path(&command.assignments);
                    if command.words.is_empty() {
                        self.assign(&command.assignments);
                    }
                    self.command(&command.words, command.input.as_ref());
                    self.start = outer;
                }
            }
        }
    }

    fn assign(&mut self, words: &[String]) {
        self.note_change(words);
        words.iter().for_each(|word| self.paths.assign(word));
    }

    /// Runs `read` as if in a subprocess: its changes to the working folder and to variables are
    /// undone afterwards.
    fn in_own_process(&mut self, read: impl FnOnce(&mut Self)) {
        let before = (self.paths.clone(), self.start);
        read(self);
        (self.paths, self.start) = before;
    }

    fn command(&mut self, words: &[String], input: Option<&Input>) {
        let Some((program, arguments)) = words.split_first() else { return };
        self.program(program);
        let words_left = self.words_left.checked_sub(words.len());
        self.words_left = words_left.unwrap_or_default();
        if words_left.is_none() || self.depth >= DEEPEST {
            self.runs.has_unread_part = true;
            return;
        }
        self.need_program(program);
        match (program.as_str(), arguments) {
            ("cd" | "pushd" | "popd", _) => {
                self.note_change(&[]);
                let without_folder = if program == "cd" { "${HOME}" } else { shell::UNKNOWN };
                let folder = arguments.last().map_or(without_folder, String::as_str);
                self.paths.change_folder(if folder == "-" { shell::UNKNOWN } else { folder });
            }
            ("export" | "local" | "readonly" | "declare", _) => self.assign(arguments),
            ("." | "source", [script, ..]) => {
                self.need_script(program, script, Role::Script);
                self.script(script);
            }
            _ => match wrapper::unwrap(program, arguments) {
                Some(unwrapped) => {
                    self.depth += 1;
                    self.in_own_process(|reader| {
                        reader.start.has_own_search |= state::has_own_search(program, arguments);
                        reader.wrapped(program, unwrapped, arguments, input);
                    });
                    self.depth -= 1;
                }
                None => {
                    self.packages(program, arguments);
                    self.scripts_among(program, arguments);
                }
            },
        }
        self.note_effects(program, arguments);
    }

    fn program(&mut self, word: &str) {
        if word.trim().is_empty() {
            return;
        }
        let name = words::program_name(word);
        // An interpreter in a project's own environment is no script.
        if word.contains(['/', '\\', '$'])
            && !words::is_interpreter(name)
            && let Some(path) = self.paths.resolve(word)
            && (words::is_script(word) || self.paths.is_own_program(&path))
        {
            self.script(word);
        }
        if name.contains(['$', '{', '}', '*']) {
            self.runs.has_unknown_program = true;
            return;
        }
        self.runs.programs.push(launcher::as_one_word(word));
    }

    fn wrapped(
        &mut self,
        wrapper: &str,
        unwrapped: Unwrapped<'_>,
        arguments: &[String],
        input: Option<&Input>,
    ) {
        if let Some(folder) = unwrapped.folder {
            self.paths.change_folder(folder);
        }
        self.runs
            .packages
            .extend(unwrapped.packages.iter().map(|it| (Registry::Pypi, (*it).into())));
        match (unwrapped.inner, input) {
            (Inner::Command(words), _) => self.command(&words, input),
            (Inner::Line(line), _) => self.line(&line),
            (Inner::Script(script), _) => {
                self.need_script(wrapper, script, Role::Script);
                self.script(script);
                self.scripts_by_ending(arguments);
            }
            (Inner::Launcher(launcher, arguments), _) => {
                self.packages(launcher, arguments);
                self.scripts_by_ending(arguments);
            }
            (Inner::Input, Some(Input::Text(line))) => self.line(line),
            (Inner::Input, Some(Input::File(script))) => self.script(script),
            // The command before it in the pipe is listed, and so is the shell.
            (Inner::Input, None) => {}
            (Inner::Unknown, _) => {
                self.runs.has_unknown_program = true;
                self.scripts_by_ending(arguments);
            }
        }
    }

    fn packages(&mut self, program: &str, arguments: &[String]) {
        let found = launcher::package_words(program, arguments);
        self.runs
            .packages
            .extend(found.into_iter().map(|(registry, word)| (registry, word.into())));
    }

    /// The script that an interpreter is given, and any other argument that is named like a script.
    fn scripts_among(&mut self, program: &str, arguments: &[String]) {
        let name = words::program_name(program);
        if words::is_gateway(name) {
            // `docker run -e NAME` passes the variable on.
            let pairs = arguments.iter().zip(arguments.iter().skip(1));
            let passed = pairs.filter(|(option, name)| {
                matches!(&***option, "-e" | "--env") && !name.contains('=')
            });
            self.runs.variables.extend(passed.map(|(_, name)| name.clone()));
            return;
        }
        let texts: Vec<_> = arguments.iter().map(String::as_str).collect();
        let roles = arguments::roles(program, &texts);
        self.in_own_process(|reader| {
            for (_, folder, _) in roles.iter().filter(|it| it.2 == Role::WorkingFolder) {
                reader.paths.change_folder(folder);
            }
            for (_, script, role) in
                roles.iter().filter(|it| matches!(it.2, Role::Script | Role::Module))
            {
                reader.need_script(program, script, *role);
            }
            let mut operands = roles
                .iter()
                .filter(|it| matches!(it.2, Role::Script | Role::Module | Role::Operand));
            if let Some((_, script, _)) = operands.next().filter(|_| words::is_interpreter(name)) {
                reader.script(script);
            }
            // Node.js adds an ending, or looks into a folder.
            for (_, module, _) in roles.iter().filter(|it| it.2 == Role::Module) {
                [".js", "/index.js"]
                    .iter()
                    .for_each(|end| reader.script(&format!("{module}{end}")));
            }
            reader.scripts_by_ending(arguments);
            reader.python_module(program, arguments);
        });
    }

    /// `python -m a.b` runs a module of the working folder, if there is one.
    fn python_module(&mut self, program: &str, arguments: &[String]) {
        if words::program_name(program) == "python"
            && let Some(module) = arguments.iter().skip_while(|it| *it != "-m").nth(1)
        {
            let path = module.replace('.', "/");
            [".py", "/__main__.py"].iter().for_each(|end| self.script(&format!("{path}{end}")));
        }
    }

    /// Adds each argument that has a script's file extension. A script often runs another script
    /// that it is given, and an option may name a script to load first.
    fn scripts_by_ending(&mut self, arguments: &[String]) {
        for argument in arguments {
            let value = argument.split_once('=').filter(|_| argument.starts_with('-'));
            let word = value.map_or(argument.as_str(), |(_, value)| value);
            // The colon of a variable's default says nothing about the path.
            if words::is_script(word.rsplit('}').next().unwrap_or(word)) {
                self.script(word);
            }
        }
    }

    fn script(&mut self, word: &str) {
        if let Some(path) = self.paths.resolve(word)
            && !self.runs.scripts.iter().any(|script| script.path == path)
        {
            self.runs.scripts.push(Script { path, exists: false });
        }
    }
}
