//! `cargo xtask audit`: the guarantees, checked in the sources and through the built program.
//! `docs/testing.md` explains each check.

mod canaries;
mod controls;
mod drive;
mod fields;
mod graph;
mod interference;
mod lints;
mod looking;
mod self_test;
mod stages;
mod subject;
mod wall;
mod world;

use std::process::ExitCode;

use anyhow::Result;

pub(crate) use self_test::wrapper;
use subject::Subject;

/// A check's name, and what runs it. An error means that it could not run.
type Check = (&'static str, fn(&Subject) -> Result<Report>);

const CHECKS: &[Check] = &[
    ("graph", graph::check),
    ("fields", fields::check),
    ("stages", stages::check),
    ("lints", lints::check),
    ("canaries", canaries::check),
    ("controls", controls::check),
    ("non-interference", interference::check),
    ("looking", looking::check),
];

/// More findings than this are usually one fault, said many times.
const FINDINGS_SHOWN: usize = 8;

/// What a check looked at, and what it found wrong.
struct Report {
    covered: String,
    findings: Vec<String>,
}

/// From best to worst. The value is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    Found = 1,
    CouldNotRun = 2,
}

/// Runs the named checks, or all. With `--self-test`, shows instead that each of them can fail.
pub(crate) fn run(arguments: &[&str]) -> ExitCode {
    let (flags, names): (Vec<&str>, Vec<&str>) =
        arguments.iter().partition(|it| **it == "--self-test");
    let known: Vec<_> = CHECKS.iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        eprintln!("error: there is no check {name}; there are: {}", known.join(", "));
        return ExitCode::from(Status::CouldNotRun as u8);
    }
    let wanted = |check: &&Check| names.is_empty() || names.contains(&check.0);
    let checks: Vec<_> = CHECKS.iter().filter(wanted).copied().collect();
    let status = match flags.is_empty() {
        true => Subject::workspace().map(|subject| audit(&subject, &checks)),
        false => self_test::run(&checks),
    };
    ExitCode::from(status.unwrap_or_else(|error| print("audit", &Err(error))) as u8)
}

fn audit(subject: &Subject, checks: &[Check]) -> Status {
    let statuses = checks.iter().map(|(name, check)| print(name, &check(subject)));
    statuses.max().unwrap_or(Status::CouldNotRun)
}

/// One line, with any findings below it.
fn print(name: &str, outcome: &Result<Report>) -> Status {
    let Report { covered, findings } = match outcome {
        Ok(report) => report,
        Err(error) => {
            println!("ERROR {name:<17} could not run: {error:#}");
            return Status::CouldNotRun;
        }
    };
    println!("{:<5} {name:<17} {covered}", if findings.is_empty() { "ok" } else { "FAIL" });
    findings.iter().take(FINDINGS_SHOWN).for_each(|finding| println!("      - {finding}"));
    if findings.len() > FINDINGS_SHOWN {
        println!("      - and {} more", findings.len() - FINDINGS_SHOWN);
    }
    if findings.is_empty() { Status::Clean } else { Status::Found }
}
