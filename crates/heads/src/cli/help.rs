//! The top of `heads --help`, where the commands stand under the question that they answer.

use std::fmt::Write;

use anstyle::Style;
use clap::Command;

const QUESTIONS: [(&str, &[&str]); 2] = [
    ("What do most people need?", &["status", "why", "check", "review", "secrets", "diff"]),
    (
        "What else can I ask?",
        &["health", "list", "context", "snapshot", "accounts", "doctor", "summary"],
    ),
];
const OTHERS: &str = "How else can I use heads?";

const HEADING: Style = Style::new().bold().underline();
const NAME: Style = Style::new().bold();

const DIFFERENCE: &str = "\
`health` has every problem that the files show, and `doctor` only the files that
cannot be read. `check` starts the servers, to see which connect from here.";

const EXAMPLES: &str = "  \
  heads                               The overview
  heads why github                    Why does it not load in this folder?
  heads list servers --state pending  Which servers wait for approval?
  heads list --in . --client claude   What does Claude Code get here?
  heads diff claude codex             What has one that the other lacks?";

const EXIT_STATUS: &str = "\
Exit status: 0 for success; 1 when a check found something, or `why` found
nothing active; 2 when heads could not do what was asked.";

/// clap cannot group commands, so they go into its template.
pub(super) fn grouped(command: Command) -> Command {
    let all: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    let mut others = all.clone();
    others.retain(|name| !QUESTIONS.iter().any(|(_, names)| names.contains(name)));
    let width = all.iter().map(|name| name.len()).max().unwrap_or(0);

    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for (question, names) in QUESTIONS.into_iter().chain([(OTHERS, others.as_slice())]) {
        let _ = writeln!(text, "{HEADING}{question}{HEADING:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(text, "  {NAME}{name:width$}{NAME:#}  {about}");
        }
        text.push('\n');
    }
    let _ = write!(
        text,
        "{DIFFERENCE}\n\n{HEADING}Examples:{HEADING:#}\n{EXAMPLES}\n\n\
         {HEADING}Options:{HEADING:#}\n{{options}}{{after-help}}"
    );
    command.help_template(text).after_help(EXIT_STATUS)
}
