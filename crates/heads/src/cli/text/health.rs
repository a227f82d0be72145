use heads::Level;
use heads::view::{Health, HealthRow};
use textwrap::core::display_width;

use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::{counted, grouped, subjects};

/// A project is known once a client has been started in it.
pub(super) const COVERED: &str =
    "This covers your home, the projects that a client has recorded, and this folder.";

pub(crate) fn health(page: &mut Page, health: &Health, deep: bool, is_of_folder: bool) {
    // A row without a cause is no problem, and stands alone.
    let causes = grouped(&health.rows, |row| row.cause.ok_or(&row.name));
    let (here, others): (Vec<_>, Vec<_>) =
        causes.iter().partition(|rows| rows.iter().any(|row| row.here));
    if let Some(folder) = health.folder.as_ref().filter(|_| !here.is_empty()) {
        page.title(&format!("In {folder}"));
        problems(page, &here);
    }
    let group_of = |rows: &[&HealthRow]| rows.first().map(|row| row.group.clone());
    for group in others.chunk_by(|left, right| group_of(left) == group_of(right)) {
        page.title(&capitalised(&group.first().and_then(|it| group_of(it)).unwrap_or_default()));
        problems(page, group);
    }

    let levels = causes.iter().filter_map(|rows| rows.iter().map(|row| row.level).max());
    let count = |level| levels.clone().filter(|it| *it == level).count();
    let (failures, warnings) = (count(Level::Fail), count(Level::Warn));
    let counts = format!("{} and {}", counted(failures, "failure"), counted(warnings, "warning"));
    page.gap();
    match levels.clone().max().filter(|level| level.is_problem()) {
        Some(worst) => page.item(worst.into(), &format!("{counts}.")),
        None if health.complete => page.item(Mark::Good, &format!("{counts}.")),
        None => page.item(Mark::Unknown, &format!("{counts}, in the files that were read.")),
    }
    if !is_of_folder {
        page.wrapped(0, DIM, COVERED);
    }
    if !deep {
        page.wrapped(0, DIM, "`heads health --deep` starts the servers, to see which connect.");
    }
}

/// Each of `causes` is the rows that have one cause. A fix that neighbours share is printed once.
pub(super) fn problems(page: &mut Page, causes: &[&Vec<&HealthRow>]) {
    // The first row of a skipped file's cause is the file, whose message says what to do.
    let fix_of =
        |rows: &[&HealthRow]| rows.first().map(|row| (row.fix.clone(), row.command.clone()));
    for same_fix in causes.chunk_by(|left, right| fix_of(left) == fix_of(right)) {
        for rows in same_fix {
            for alike in grouped(rows.iter().copied(), |row| &row.message) {
                same_message(page, &alike);
            }
        }
        if let Some((Some(text), command)) = same_fix.first().and_then(|rows| fix_of(rows)) {
            fix(page, &text, command.as_deref());
        }
    }
}

/// The message follows a single subject on the same line, if there is room.
fn same_message(page: &mut Page, rows: &[&HealthRow]) {
    let Some(first) = rows.first() else { return };
    let (mark, subjects) = (first.level.into(), subjects(rows));
    if first.name == first.group {
        return page.item(mark, &first.message);
    }
    let line = format!("{}: {}", subjects.concat(), first.message);
    if subjects.len() == 1 && display_width(&line) + 2 <= page.width() {
        return page.item(mark, &line);
    }
    for subject in &subjects {
        page.item(mark, subject);
    }
    page.wrapped(4, PLAIN, &first.message);
}

/// Prints a fix. A command at its end stays whole, or is continued with `\`, so it can be pasted.
pub(super) fn fix(page: &mut Page, fix: &str, command: Option<&str>) {
    const INDENT: usize = 4;
    let room = page.width() - INDENT;
    let parts = command.and_then(|command| Some((fix.strip_suffix(command)?, command)));
    let Some((words, command)) = parts.filter(|_| display_width(fix) > room) else {
        return page.wrapped(INDENT, DIM, fix);
    };
    if !words.is_empty() {
        page.wrapped(INDENT, DIM, words);
    }
    let lines = match command.split_once(" -- ") {
        Some((head, tail)) if display_width(command) > room => {
            vec![format!("{head} -- \\"), format!("  {tail}")]
        }
        _ => vec![command.into()],
    };
    for line in lines {
        page.line(&format!("{:INDENT$}{DIM}{line}{DIM:#}", ""));
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
