use heads::Level;
use heads::view::{Health, HealthRow};
use textwrap::core::display_width;

use super::accounts::{fix, mark};
use crate::cli::page::{DIM, PLAIN, Page};
use crate::phrases::counted;

pub(crate) fn health(page: &mut Page, health: &Health, deep: bool) {
    for group in health.rows.chunk_by(|left, right| left.group == right.group) {
        if let Some(first) = group.first() {
            page.title(&capitalised(&first.group));
        }
        for same_fix in group.chunk_by(|left, right| left.fix == right.fix) {
            for alike in same_fix.chunk_by(|left, right| left.message == right.message) {
                rows(page, alike);
            }
            if let Some(text) = same_fix.first().and_then(|row| row.fix.as_ref()) {
                fix(page, text);
            }
        }
    }
    let count = |level| health.rows.iter().filter(|row| row.level == level).count();
    let worst = [Level::Fail, Level::Warn].into_iter().find(|level| count(*level) > 0);
    let (failures, warnings) = (count(Level::Fail), count(Level::Warn));
    page.gap();
    page.item(
        mark(worst.unwrap_or(Level::Ok)),
        &format!("{} and {}.", counted(failures, "failure"), counted(warnings, "warning")),
    );
    page.wrapped(0, DIM, super::doctor::COVERED);
    if !deep {
        page.wrapped(0, DIM, "`heads health --deep` starts the servers, to see which connect.");
    }
}

/// Rows with one message. It follows a single name on the same line, if there is room.
fn rows(page: &mut Page, rows: &[HealthRow]) {
    let Some(first) = rows.first() else { return };
    if first.name == first.group {
        return page.item(mark(first.level), &first.message);
    }
    let line = format!("{}: {}", first.title, first.message);
    if rows.len() == 1 && display_width(&line) + 2 <= page.width() {
        return page.item(mark(first.level), &line);
    }
    for row in rows {
        page.item(mark(row.level), &row.title);
    }
    page.wrapped(4, PLAIN, &first.message);
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
