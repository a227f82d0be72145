//! Every command and option, as text and as JSON.

use std::collections::BTreeSet;
use std::process::Stdio;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::Shows::{self, Little, Names, NoNames};
use super::{Recorder, World};

/// The arguments, the exit status, and what the output shows.
type Case = (&'static str, i32, Shows);

/// These only look.
const SCANS: &[Case] = &[
    ("status", 0, Names),
    ("status --in <name>-app --client claude", 0, Names),
    ("status --home <root>/whole --in ~", 0, Names),
    ("status --home <root>/broken", 0, Little),
    ("list", 0, Names),
    ("list skills", 0, Names),
    ("list servers --state active", 0, Names),
    ("list --account <secret>", 2, Little),
    ("--client claude-desktop", 0, Names),
    ("list --client claude-desktop", 0, Names),
    ("list --in <name>-app", 0, Names),
    ("list --account codex --system-root <root>/managed", 0, Names),
    (
        "list --client claude-code --system-root <root>/managed --allow-links-into <root>/tmp",
        0,
        Names,
    ),
    ("why <name>-shared --in <name>-app", 0, Names),
    ("why <name>-skill-2", 0, Names),
    ("why <name>-off", 1, Names),
    ("why <name>-sharde", 1, Names),
    ("context --in <name>-app", 0, Names),
    ("context --all", 0, Names),
    ("summary", 0, NoNames),
    ("doctor", 1, Names),
    ("doctor --home <root>/broken", 1, Little),
    ("secrets", 1, Names),
    ("secrets --in <name>-app", 1, Names),
    ("secrets --home <root>/whole", 1, Names),
    ("secrets --home <root>/whole --in ~", 1, Names),
    ("secrets --home <root>/whole --in ~ --staged", 1, Names),
    ("secrets <root>/whole/.mcp.json .claude/.credentials.json", 2, Names),
    ("list --home <root>/whole", 0, Names),
    ("accounts", 0, Names),
    ("accounts show <name>-token", 0, Names),
    ("accounts check", 0, Names),
    ("health", 1, Names),
    ("health --in <name>-app", 1, Names),
    ("health --share", 1, NoNames),
    ("health --share --home <root>/broken", 1, NoNames),
    ("completions bash", 0, NoNames),
    ("man", 0, NoNames),
    ("--version", 0, NoNames),
    ("--help", 0, NoNames),
];

/// These also only look, but they hash the files of skills and plugins. The last two need a snapshot.
const DIFFS: &[Case] = &[
    ("review <name>-app", 1, Names),
    ("review <name>-app --all --format github", 1, Names),
    ("review <root>/whole --all", 1, Names),
    ("review <name>-app --base <root>/whole", 1, Names),
    ("review <root>/whole --base <name>-app --format github", 1, Names),
    ("diff claude codex", 1, Names),
    ("diff cursor claude-<name> --in <name>-app", 1, Names),
    ("diff", 1, Little),
    ("diff --since <name> --system-root <root>/managed", 1, Names),
];

/// These start the fake CLIs, or write heads' own files. Some are given a secret by mistake.
const ACTIONS: &[Case] = &[
    ("accounts --mcp --timeout 120", 0, Names),
    ("accounts show claude --mcp", 0, Names),
    ("accounts show claude-<name> --mcp", 0, Names),
    ("accounts show codex --mcp", 0, Names),
    ("accounts show <name>-token --mcp", 0, Names),
    ("accounts check --mcp", 1, Names),
    ("health --deep", 1, Names),
    ("health --deep --share", 1, NoNames),
    ("check --in <name>-app --timeout 120", 1, Names),
    ("check --in <root>/bin --client claude-code --timeout 120", 1, Names),
    ("check <name>-0-0 --in <name>-app --timeout 120", 0, Names),
    ("check <name>-6-0 --in <name>-app --timeout 120", 0, Names),
    ("accounts add <name>-new --runner codex --dir ~/new --token-env <secret>", 2, Little),
    ("accounts add <name>-new --runner codex --dir ~/new --token-env WORK_TOKEN", 0, Names),
    ("accounts add <name>-new --runner codex --dir ~/new --home <root>/broken", 2, Little),
    ("accounts remove <name>-new", 0, Names),
    ("accounts exec <name>-token -- <root>/bin/quiet <secret>", 0, Little),
    ("accounts exec <name>-token -- KEY=<secret> <secret>", 2, Little),
    ("snapshot", 0, Little),
    ("snapshot <name>", 0, Names),
];

/// The commands and options that the other drivers use.
const SERVERS: [&str; 2] = ["serve --port 0 --allow-probe", "mcp --allow-names --allow-probe"];

/// The arguments of each case that only looks.
pub(in crate::audit) fn scans(world: &mut World) -> Vec<Vec<String>> {
    SCANS.iter().map(|(case, ..)| arguments(world, case)).collect()
}

/// The arguments of each diff, and a snapshot for them.
pub(in crate::audit) fn diffs(world: &mut World) -> Result<Vec<Vec<String>>> {
    let taken = world.heads().args(arguments(world, "snapshot <name>")).output()?;
    ensure!(taken.status.success(), "no snapshot could be taken");
    Ok(DIFFS.iter().map(|(case, ..)| arguments(world, case)).collect())
}

pub(super) fn drive(recorder: &mut Recorder) -> Result<()> {
    take_stock(recorder)?;
    run(recorder, &[SCANS, ACTIONS, DIFFS].concat())
}

/// What `diff` says once every secret is another. No case can follow it.
pub(super) fn drive_after_rotation(recorder: &mut Recorder) -> Result<()> {
    recorder.world.rotate_secrets()?;
    recorder.files = recorder.world.snapshot()?;
    run(recorder, &[("diff --since <name>", 1, Names)])
}

fn run(recorder: &mut Recorder, cases: &[Case]) -> Result<()> {
    for format in ["", "--json "] {
        for (case, expected, shows) in cases {
            if !recorder.cases.has(*shows) {
                continue;
            }
            let (world, case) = (&mut recorder.world, format!("{format}{case}"));
            let mut command = world.heads();
            let output = command.args(arguments(world, &case)).stdin(Stdio::null()).output()?;
            let status = (output.status.code().unwrap_or(-1), *expected);
            recorder.keep(
                format!("heads {case}"),
                *shows,
                status,
                [&output.stdout, &output.stderr],
            )?;
        }
    }
    Ok(())
}

/// Always with a system root of the world's own.
pub(super) fn arguments(world: &mut World, case: &str) -> Vec<String> {
    let root = if case.contains("--system-root") { "" } else { "--system-root <root>/system" };
    let words = root.split_whitespace().chain(case.split_whitespace());
    words.map(|word| world.fill(word, "the command line")).collect()
}

/// Takes the commands and options from the program's own help.
fn take_stock(recorder: &mut Recorder) -> Result<()> {
    let option = Regex::new(r"(?m)^  (?:-\w, |    )(--[\w-]+)")?;
    let subcommand = Regex::new(r"(?m)^  (\w[\w-]*)")?;
    let (mut commands, mut options) = (Vec::new(), BTreeSet::new());
    let mut unread = vec![String::new()];
    while let Some(command) = unread.pop() {
        let mut heads = recorder.world.heads();
        let output = heads.args(command.split_whitespace()).arg("--help").output()?;
        let help = String::from_utf8(output.stdout)?;
        ensure!(option.is_match(&help), "the help of `heads {command}` cannot be read");
        options.extend(option.captures_iter(&help).map(|found| found[1].to_owned()));
        // At the top, the commands stand under the questions that they answer.
        let has_commands = |heading: &str| heading == "Commands:" || heading.ends_with('?');
        let sections = help.split("\n\n").filter(|it| it.lines().next().is_some_and(has_commands));
        let section = &sections.collect::<Vec<_>>().join("\n");
        // `help` is the parser's own, and prints what is read here.
        for found in subcommand.captures_iter(section).filter(|found| &found[1] != "help") {
            unread.push(format!("{command} {}", &found[1]).trim().into());
            commands.extend(unread.last().cloned());
        }
    }
    ensure!(!commands.is_empty(), "`heads --help` names no command");
    let cases = SCANS.iter().chain(ACTIONS).chain(DIFFS).map(|case| case.0).chain(SERVERS);
    let cases: Vec<_> = cases.chain(["--json"]).map(|case| format!("{case} ")).collect();
    let is_run = |name: &str| cases.iter().any(|case| case.starts_with(&format!("{name} ")));
    recorder.offers("command", &commands, is_run);
    let is_given = |name: &str| cases.iter().any(|case| case.contains(&format!("{name} ")));
    recorder.offers("option", &Vec::from_iter(options), is_given);
    Ok(())
}
