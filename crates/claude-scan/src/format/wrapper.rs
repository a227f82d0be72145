//! Programs that start another command, which is among their arguments.
//!
//! Options are walked with closed lists, as a launcher's are. After one that is on no list the
//! command is not known, since the next word may be that option's value.

use super::launcher::{has, program_name};

/// What a wrapper is told to start.
pub(crate) struct Unwrapped<'a> {
    pub(crate) inner: Inner<'a>,
    /// The folder to which it changes first.
    pub(crate) folder: Option<&'a str>,
    /// The packages from PyPI that it installs first.
    pub(crate) packages: Vec<&'a str>,
}

pub(crate) enum Inner<'a> {
    /// A program and its arguments. It is empty if the wrapper starts nothing.
    Command(Vec<String>),
    /// A line for a shell.
    Line(String),
    /// The file that a shell runs.
    Script(&'a str),
    /// A shell that runs whatever it is given to read.
    Input,
    /// The arguments that this launcher would take to do the same.
    Launcher(&'static str, &'a [String]),
    Unknown,
}

/// Each list is separated by spaces.
#[derive(Clone, Copy)]
struct Wrapper {
    programs: &'static str,
    /// The words that must follow the program, in this order.
    subcommand: &'static str,
    switches: &'static str,
    /// The options whose value is passed over unread.
    with_value: &'static str,
    with_folder: &'static str,
    with_package: &'static str,
    /// How many words stand between the options and the command, such as a time limit.
    operands: usize,
    rest: Rest,
}

/// What the words after a wrapper's own are.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Command,
    /// A command, or a script in the working folder.
    CommandOrScript,
    /// The words of a line.
    Line,
    /// A line, followed by words that do not matter.
    FirstIsLine,
    /// A line after `-c`, and otherwise a script.
    ForShell,
    /// A line for Windows, whole or in words, after `/c`.
    ForCmd,
    ForLauncher(&'static str),
}

const PLAIN: Wrapper = Wrapper {
    programs: "",
    subcommand: "",
    switches: "",
    with_value: "",
    with_folder: "",
    with_package: "",
    operands: 0,
    rest: Rest::Command,
};

const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        programs: "sh bash dash zsh ksh ash",
        switches: "--login --noprofile --norc --posix",
        with_value: "-o -O --rcfile --init-file",
        rest: Rest::ForShell,
        ..PLAIN
    },
    Wrapper { programs: "cmd", rest: Rest::ForCmd, ..PLAIN },
    Wrapper { programs: "eval", rest: Rest::Line, ..PLAIN },
    Wrapper { programs: "trap", rest: Rest::FirstIsLine, ..PLAIN },
    Wrapper {
        programs: "env",
        switches: "- -i --ignore-environment -v",
        with_value: "-u --unset",
        with_folder: "-C --chdir",
        ..PLAIN
    },
    Wrapper {
        programs: "sudo doas",
        switches: "-A -b -E -H -i -k -n -S -s --preserve-env --non-interactive",
        with_value: "-u --user -g --group -p --prompt",
        with_folder: "-D --chdir",
        ..PLAIN
    },
    Wrapper { programs: "exec", switches: "-c -l", with_value: "-a", ..PLAIN },
    Wrapper { programs: "command builtin nohup time", switches: "-p", ..PLAIN },
    Wrapper { programs: "setsid", switches: "-f --fork -w --wait", ..PLAIN },
    Wrapper { programs: "nice stdbuf", with_value: "-n -i -o -e", ..PLAIN },
    Wrapper {
        programs: "timeout gtimeout",
        switches: "-v --verbose --foreground --preserve-status",
        with_value: "-k --kill-after -s --signal",
        operands: 1,
        ..PLAIN
    },
    Wrapper {
        programs: "xargs",
        switches: "-0 --null -r --no-run-if-empty -t -x",
        with_value: "-a -d -E -I -L -n -P -s",
        ..PLAIN
    },
    Wrapper {
        programs: "uv",
        subcommand: "run",
        switches: "-q --quiet -s --script --frozen --locked --no-sync --no-project --no-dev \
            --isolated --offline --active --all-extras --no-cache --native-tls",
        with_value: "-p --python --project --extra --group --package --env-file --index \
            --with-editable --with-requirements",
        with_folder: "--directory",
        with_package: "-w --with",
        rest: Rest::CommandOrScript,
        ..PLAIN
    },
    Wrapper { programs: "uv", subcommand: "tool run", rest: Rest::ForLauncher("uvx"), ..PLAIN },
    Wrapper { programs: "npm", subcommand: "exec", rest: Rest::ForLauncher("npx"), ..PLAIN },
    Wrapper { programs: "npm", subcommand: "x", rest: Rest::ForLauncher("npx"), ..PLAIN },
    Wrapper { programs: "bun", subcommand: "x", rest: Rest::ForLauncher("bunx"), ..PLAIN },
];

/// With one of these options, the program only tells something, or runs a module and no command.
const STARTS_NO_COMMAND: [(&str, &str); 2] = [("command", "-v -V"), ("uv", "-m --module")];

/// `None` if `program` is no wrapper, or is not used as one.
pub(crate) fn unwrap<'a>(program: &str, arguments: &'a [String]) -> Option<Unwrapped<'a>> {
    let name = program_name(program)?;
    WRAPPERS.iter().filter(|it| has(it.programs, &name)).find_map(|it| it.unwrap(&name, arguments))
}

impl Wrapper {
    fn unwrap<'a>(&self, name: &str, arguments: &'a [String]) -> Option<Unwrapped<'a>> {
        let mut unwrapped = Unwrapped { inner: Inner::Unknown, folder: None, packages: Vec::new() };
        let mut subcommand = self.subcommand.split_ascii_whitespace().peekable();
        let (mut rest, mut has_line_option) = (arguments, false);
        while let Some((word, after)) = rest.split_first() {
            if subcommand.next_if_eq(&word.as_str()).is_some() {
                rest = after;
                continue;
            }
            let is_for_launcher =
                matches!(self.rest, Rest::ForLauncher(_)) && subcommand.peek().is_none();
            if !word.starts_with('-') || is_for_launcher {
                break;
            }
            rest = after;
            if word == "--" {
                break;
            }
            let (option, attached) = self.split_option(word);
            if self.takes_value(option) {
                let value = attached.or_else(|| rest.split_off_first().map(String::as_str));
                unwrapped.folder =
                    value.filter(|_| has(self.with_folder, option)).or(unwrapped.folder);
                unwrapped.packages.extend(value.filter(|_| has(self.with_package, option)));
            } else if self.rest == Rest::ForShell && !word.starts_with("--") {
                // A shell takes its letters in any combination, as in `-lc` and `-euo pipefail`.
                has_line_option |= word.contains('c');
                rest = rest.get(usize::from(word.ends_with('o'))..).unwrap_or_default();
            } else if STARTS_NO_COMMAND.iter().any(|it| it.0 == name && has(it.1, word)) {
                rest = &[];
            } else if !has(self.switches, option) {
                return subcommand
                    .all(|it| rest.iter().any(|word| word == it))
                    .then_some(unwrapped);
            }
        }
        if subcommand.peek().is_some() {
            return None;
        }
        let rest = rest.get(self.operands..).unwrap_or_default();
        unwrapped.inner = self.rest.read(rest, has_line_option);
        Some(unwrapped)
    }

    /// An option and the value in the same word, as in `--user=jo` and `-oL`.
    fn split_option<'a>(&self, word: &'a str) -> (&'a str, Option<&'a str>) {
        match (word.split_at_checked(2), word.split_once('=')) {
            (Some((short, value)), _) if !value.is_empty() && self.takes_value(short) => {
                (short, Some(value))
            }
            (_, Some((long, value))) => (long, Some(value)),
            _ => (word, None),
        }
    }

    fn takes_value(&self, option: &str) -> bool {
        [self.with_value, self.with_folder, self.with_package].iter().any(|it| has(it, option))
    }
}

impl Rest {
    fn read(self, words: &[String], has_line_option: bool) -> Inner<'_> {
        match (self, words) {
            (Self::ForLauncher(launcher), _) => Inner::Launcher(launcher, words),
            (Self::ForShell, [line, ..]) if has_line_option => Inner::Line(line.clone()),
            (Self::ForShell, [script, ..]) => Inner::Script(script),
            (Self::ForShell, []) => Inner::Input,
            (Self::Line, _) => Inner::Line(words.join(" ")),
            (Self::FirstIsLine, [line, ..]) => Inner::Line(line.clone()),
            (Self::ForCmd, _) => Inner::Line(line_for_cmd(words)),
            (Self::CommandOrScript, [script, arguments @ ..])
                if script.ends_with(".py") && !script.contains(['/', '\\']) =>
            {
                Inner::Command([&[format!("./{script}")], arguments].concat())
            }
            // `env` and `sudo` take assignments before the program.
            _ => Inner::Command(words.iter().skip_while(|it| it.contains('=')).cloned().collect()),
        }
    }
}

/// What follows `/c`, as a POSIX shell would have it. cmd joins commands with the same operators.
fn line_for_cmd(arguments: &[String]) -> String {
    let is_switch = |word: &String| ["/c", "/k"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let words: Vec<_> = arguments.iter().skip_while(|it| !is_switch(it)).skip(1).collect();
    let quoted = words.iter().map(|word| {
        let word = word.replace('\\', "/");
        if words.len() == 1 || has("& && | ||", &word) {
            word
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}
