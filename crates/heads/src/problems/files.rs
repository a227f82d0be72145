//! The problems of whole files.

use std::collections::BTreeSet;

use claude_model::{HealthCode, Level, Skipped, say};
use claude_scan::Survey;

use super::{Code, FileLine, Group, Problem, Subject, is_here};

pub(super) fn problems(survey: &Survey) -> Vec<Problem> {
    let inventory = &survey.inventory;
    let of_all_files = |code, message| {
        Problem::new(Group::Files, Code::Other(code), Level::Warn, Subject::named("files"), message)
    };
    let mut problems: Vec<_> = inventory.skipped.iter().map(|it| of_skipped(survey, it)).collect();
    // The only lead that a survey produces is a state file that was reset.
    for lead in &inventory.leads {
        problems.push(of_all_files(HealthCode::StateFileReset, lead.clone()));
    }
    if inventory.files_read == 0 && inventory.skipped.iter().all(|it| !it.code.is_fault()) {
        let message = say!("No file was read, so nothing was checked.");
        let problem = of_all_files(HealthCode::NothingRead, message);
        problems.extend(inventory.skipped.first().map(|_| problem));
    }
    problems
}

/// The problem for a skipped file. It is only `info` if nothing is broken, as with a link that
/// heads chose not to follow.
fn of_skipped(survey: &Survey, skipped: &Skipped) -> Problem {
    let readers = || skipped.readers.iter();
    let owners: BTreeSet<_> = readers().map(|it| (it.client, it.account.clone())).collect();
    let subject = Subject {
        owners: owners.into_iter().collect(),
        project: readers().map(|reader| reader.project.clone()).min().flatten(),
        ..Subject::named(&skipped.path)
    };
    let message = match skipped.position {
        Some(at) => say!("line {}, column {}: {}", at.line, at.column, skipped.reason),
        None => skipped.reason.clone(),
    };
    let level = if skipped.code.is_fault() { Level::Fail } else { Level::Info };
    Problem {
        at: Some(FileLine { file: skipped.path.clone(), line: skipped.position.map(|at| at.line) }),
        fix: skipped.fix.clone(),
        is_here: is_here(survey, &skipped.path, subject.project.as_ref()),
        skipped_file: Some(skipped.path.clone()),
        ..Problem::new(Group::Files, Code::Skipped(skipped.code), level, subject, message)
    }
}
