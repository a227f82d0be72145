//! A review as the commands with which a GitHub workflow annotates lines.

use std::io::{self, Write};
use std::path::{Component, Path};

use heads::view::Review;
use heads::{ChangeKind, ItemKind};

use super::changes::Changes;
use super::lines::{self, Section};

const UNKNOWN_FOLDER: &str =
    "It looks like a client's folder, but no client that heads knows reads it here.";

/// What makes the review fail is an error. With a base, every other change is a notice. Without
/// one, so is what runs by itself, what is allowed and where data goes.
pub(crate) fn github(out: &mut impl Write, review: &Review, folder: &Path) -> io::Result<()> {
    let prefix = prefix(folder);
    let mut annotate = |level: &str, (file, line): (String, usize), title: &str, message: &str| {
        let (file, title) = (property(&format!("{prefix}{file}")), property(title));
        writeln!(out, "::{level} file={file},line={line},title=heads%3A {title}::{}", data(message))
    };
    for row in &review.problems {
        let level = if row.level.is_problem() { "error" } else { "warning" };
        let fix = row.fix.as_ref().map(|fix| format!("\n{fix}")).unwrap_or_default();
        annotate(level, lines::place_of_problem(row), &row.code, &(lines::problem(row) + &fix))?;
    }
    let of_files = review.problems.iter().filter(|it| it.group == "files").flat_map(|it| &it.file);
    let of_files = foldhash::HashSet::from_iter(of_files);
    let failing = foldhash::HashSet::from_iter(&review.may_hide_a_change);
    let skipped = review
        .skipped
        .iter()
        .filter(|it| failing.contains(&it.path) || !of_files.contains(&it.path));
    let skipped = skipped.map(|it| (&it.path, it.line, it.reason.as_str()));
    let unknown = review.unknown_folders.iter().map(|path| (path, None, UNKNOWN_FOLDER));
    for (path, line, reason) in skipped.chain(unknown) {
        let level = if failing.contains(path) { "error" } else { "warning" };
        annotate(level, lines::place(false, path, line), "not read", reason)?;
    }
    let top = || lines::place(false, ".", None);
    if let Some(words) = lines::not_compared(review) {
        annotate("error", top(), "not compared", &words)?;
    }
    if review.bundled_not_searched {
        annotate("notice", top(), "not searched", lines::NOT_SEARCHED)?;
    }
    let Some(changes) = &review.changes else {
        let mut said = foldhash::HashSet::default();
        for line in lines::all(review).iter().filter(|line| line.section <= Section::Data) {
            if said.insert((line.place(), line.words())) {
                annotate("notice", line.place(), line.section.title(), &line.words())?;
            }
        }
        return Ok(());
    };
    let described = Changes::new(review);
    for change in changes {
        let (level, title) = match (change.runs_something_new, change.grants_more) {
            (true, _) => ("error", "Something new can run"),
            (_, true) => ("error", "More is allowed, or goes elsewhere"),
            _ => ("notice", "Changed"),
        };
        // The line of what was removed is a line of the base.
        let line = change.line.filter(|_| change.change != ChangeKind::Removed);
        annotate(
            level,
            lines::place(change.kind == ItemKind::Skill, &change.file, line),
            title,
            &described.words(change),
        )?;
    }
    Ok(())
}

/// GitHub takes a path from the top of the checkout, where a workflow's steps run.
fn prefix(folder: &Path) -> String {
    let mut prefix = String::new();
    for part in folder.components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => prefix = format!("{prefix}{}/", name.to_string_lossy()),
            _ => return String::new(),
        }
    }
    prefix
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
