//! What a client itself says of its files. Where that differs from heads' reading, the client wins.

use claude_model::{
    Complaint, Fault, HealthCode, Inventory, Level, Location, Probe, ProbeError, Sentence,
    SkipCode, command, say,
};

use super::advice::Asking;
use super::{Code, FileLine, Group, Problem, Subject, causes};

/// `inventory` is heads' own reading, for the folder in which the client was asked.
pub(crate) fn of_client(asking: &Asking<'_>, probe: &Probe, inventory: &Inventory) -> Vec<Problem> {
    let client = asking.runner.client();
    let owners = vec![(client, asking.account.map(|account| account.name.clone()))];
    let new = |code, level, file: Option<&Location>, message, fix| {
        let name = file.map_or(client.title(), Location::as_str);
        let subject = Subject { owners: owners.clone(), ..Subject::named(name) };
        Problem {
            at: file.map(|file| FileLine { file: file.clone(), line: None }),
            fix,
            ..Problem::new(Group::Files, Code::Other(code), level, subject, message)
        }
    };
    let mut problems = Vec::new();
    if let Some(error @ ProbeError::InvalidConfiguration) = probe.error {
        let (message, fix) = (error.sentence(asking.runner), Some(asking.for_cli(error)));
        problems.push(new(HealthCode::RefusedByClient, Level::Fail, None, message, fix));
    }
    let report = probe.self_report.clone().unwrap_or_default();
    for complaint in &report.complaints {
        let (code, level) = match complaint.refuses_file {
            true => (HealthCode::RefusedByClient, Level::Fail),
            false => (HealthCode::IgnoredByClient, Level::Warn),
        };
        let (mut message, fix) = describe(asking, complaint);
        if complaint.refuses_file && !heads_refuses(inventory, &complaint.file) {
            message = say!(
                "{} heads' own reading accepts the file, so `heads list` shows more than really loads.",
                message
            );
        }
        problems.push(new(code, level, Some(&complaint.file), message, Some(fix)));
    }
    for file in report.accepted.iter().filter(|file| is_skipped_as_invalid(inventory, file)) {
        let message = say!(
            "{} loads this file, although heads' own reading refuses it. What it holds or approves is missing from `heads list`, and was not checked.",
            client.title()
        );
        problems.push(new(HealthCode::AcceptedByClient, Level::Info, Some(file), message, None));
    }
    if report.plugin_errors > 0 {
        let errors = if report.plugin_errors == 1 { "error" } else { "errors" };
        let message = say!("It met {} {} in loading its plugins.", report.plugin_errors, errors);
        let start = command!("{}", asking.cli);
        let fix = say!("Start `{}` in this folder, and look at the errors under /plugin.", start);
        problems.push(new(HealthCode::RefusedByClient, Level::Warn, None, message, Some(fix)));
    }
    causes::number(&mut problems);
    problems
}

/// The message and the fix.
fn describe(asking: &Asking<'_>, complaint: &Complaint) -> (Sentence, Sentence) {
    let Complaint { file, key, fault, refuses_file } = complaint;
    let key = key.as_ref().map(|key| say!("`{}`", key));
    let value = key.clone().unwrap_or_else(|| say!("a value"));
    let read_it = say!("Start `{}` in this folder to read its own message.", asking.cli);
    let (reason, fix) = match (fault, key) {
        (Fault::Syntax, _) => {
            (say!("it cannot be parsed"), say!("Correct the syntax of {}.", file))
        }
        (Fault::UnknownKey, Some(key)) => (
            say!("the key {} is unknown", key),
            say!("In {}, correct the spelling of {}, or remove it.", file, key),
        ),
        (Fault::UnknownKey, None) => (say!("a key is unknown"), read_it),
        (Fault::WrongValue(Some(expected)), Some(key)) => (
            say!("{} must be {}", key, expected),
            say!("In {}, make {} {}, or remove it.", file, key, expected),
        ),
        (Fault::WrongValue(Some(expected)), None) => {
            (say!("a value must be {}", expected), read_it)
        }
        (Fault::WrongValue(None), _) => (say!("{} is not valid", value), read_it),
        (Fault::Other, _) => (say!("heads does not know the reason that it gives"), read_it),
    };
    let verdict = if *refuses_file { "ignores this whole file" } else { "objects to this file" };
    (say!("{} {}: {}.", asking.runner.client().title(), verdict, reason), fix)
}

fn heads_refuses(inventory: &Inventory, file: &Location) -> bool {
    let mut items = inventory.items.iter().filter(|item| item.key.file == *file).peekable();
    inventory.skipped.iter().any(|skipped| skipped.path == *file)
        || (items.peek().is_some() && items.all(|item| !item.verdict.is_active()))
}

fn is_skipped_as_invalid(inventory: &Inventory, file: &Location) -> bool {
    inventory.skipped.iter().any(|it| it.path == *file && it.code == SkipCode::Invalid)
}
