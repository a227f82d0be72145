use heads::Level;
use heads::view::Health;

use super::accounts::{fix, mark};
use crate::cli::page::{DIM, Page};
use crate::phrases::counted;

pub(crate) fn health(page: &mut Page, health: &Health, deep: bool) {
    for group in health.rows.chunk_by(|left, right| left.group == right.group) {
        if let Some(first) = group.first() {
            page.title(&first.group);
        }
        for alike in group.chunk_by(|left, right| left.fix == right.fix) {
            for row in alike {
                let name =
                    if row.name == row.group { String::new() } else { format!("{}: ", row.name) };
                page.item(mark(row.level), &format!("{name}{}", row.message));
            }
            if let Some(text) = alike.first().and_then(|row| row.fix.as_ref()) {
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
    if !deep {
        page.wrapped(0, DIM, "`heads health --deep` starts the servers, to see which connect.");
    }
}
