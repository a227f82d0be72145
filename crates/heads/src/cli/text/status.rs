//! The first screen. It has a fixed height, so each part says how much it left out.

use heads::view::{GridRow, Loaded, Overview, Problem, Skipped};
use textwrap::core::display_width;

use super::{doctor, grid};
use crate::cli::page::{BOLD, DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{client_title, counted};

/// With the command above it and the next prompt below, that makes 40 lines.
const HEIGHT: usize = 38;
/// The most entries in each list below the grid.
const MOST_ENTRIES: usize = 5;

pub(crate) fn status(page: &mut Page, status: &Overview) {
    let rows = grid::ranked(&status.grid);
    let mut screen = page.blank();
    // The grid takes what room the lists leave. Where that is too little, they shrink too.
    'fit: for entries in (1..=MOST_ENTRIES).rev() {
        let least = rows.len().min(if entries == 1 { 1 } else { entries + 3 });
        for count in (least..=rows.len().min(HEIGHT)).rev() {
            screen = page.blank();
            draw(&mut screen, status, rows.get(..count).unwrap_or_default(), entries);
            if screen.height() <= HEIGHT {
                break 'fit;
            }
        }
    }
    *page = screen;
}

fn draw(page: &mut Page, status: &Overview, rows: &[&GridRow], entries: usize) {
    totals(page, status);
    if !rows.is_empty() {
        grid::grid(page, &status.grid, rows);
    }
    skipped(page, &status.skipped, entries.div_ceil(2));
    attention(page, status, entries);
    here(page, status, entries);
    page.gap();
    for hint in &status.next {
        page.clipped_hint(hint);
    }
}

fn totals(page: &mut Page, Overview { totals, .. }: &Overview) {
    let counts = [totals.servers, totals.skills, totals.plugins, totals.hooks, totals.agents];
    let kinds = counts.into_iter().zip(["server", "skill", "plugin", "hook", "subagent"]);
    let found: Vec<_> =
        kinds.filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    if found.is_empty() {
        return;
    }
    page.title(&found.join(", "));
    let mut read = format!("Read {}", counted(totals.files_read, "file"));
    if totals.projects > 0 {
        read += &format!(", in the home and in {}", counted(totals.projects, "project"));
    }
    if totals.connectors > 0 {
        read += &format!(". Not shown: {}", counted(totals.connectors, "claude.ai connector"));
    }
    page.wrapped(0, DIM, &format!("{read}."));
}

fn skipped(page: &mut Page, skipped: &[Skipped], most: usize) {
    if skipped.is_empty() {
        return;
    }
    let mut files: Vec<_> = skipped.iter().collect();
    files.sort_by_key(|file| !file.code.is_fault());
    heading(page, &format!("Skipped ({})", files.len()), "there may be more: `heads doctor`");
    for file in files.into_iter().take(most) {
        let (mark, place) = doctor::place(file);
        page.clipped(mark, &format!("{place}: {}", file.reason), 2);
    }
}

fn attention(page: &mut Page, status: &Overview, most: usize) {
    let problems = &status.attention;
    if problems.is_empty() {
        if status.skipped.is_empty() && status.totals.files_read > 0 {
            page.gap();
            let files = match status.totals.files_not_opened {
                0 => "these files",
                _ => "the files that were read",
            };
            page.item(Mark::Good, &format!("Nothing in {files} needs attention."));
        }
        return;
    }
    let count = match problems.len() {
        all if most < all => format!("{most} of {all}"),
        all => all.to_string(),
    };
    page.title(&format!("Needs attention ({count})"));
    for Problem { level, name, message, command, more, .. } in problems.iter().take(most) {
        let more = if *more == 0 { String::new() } else { format!(" and {more} more") };
        page.clipped((*level).into(), &format!("{name}{more}: {message}"), 2);
        // Half a command would do harm, and `heads health` has the fix too.
        if display_width(command) + 4 <= page.width() {
            page.line(&format!("    {DIM}{command}{DIM:#}"));
        }
    }
}

fn here(page: &mut Page, status: &Overview, most: usize) {
    let mut clients: Vec<_> = status.here.iter().collect();
    if clients.iter().any(|it| it.in_use) {
        clients.retain(|it| it.in_use);
    }
    if clients.is_empty() {
        return;
    }
    let title = format!("Loads in {}", status.folder);
    let title = if display_width(&title) > page.width() / 2 { "Loads here" } else { &title };
    let (shown, rest) = clients.split_at(most.min(clients.len()));
    let more = format!("({} not shown)", counted(rest.len(), "client"));
    heading(page, title, if rest.is_empty() { "" } else { &more });
    let header = ["CLIENT", "SERVERS", "SKILLS", "PLUGINS", "HOOKS", "AGENTS", ""];
    page.table(&header, &shown.iter().copied().map(loaded).collect::<Vec<_>>(), Overflow::Wrap);
}

fn loaded(it: &Loaded) -> Row {
    let account = it.account.as_deref().filter(|name| display_width(name) <= grid::WIDEST_NAME);
    let mut cells = vec![client_title(it.client, account)];
    for count in [it.servers, it.skills, it.plugins] {
        cells.push(count.to_string());
    }
    for count in [it.hooks, it.agents] {
        cells.push(if it.hooks_known { count.to_string() } else { "?".into() });
    }
    let mut others = Vec::new();
    for (count, state) in [(it.pending, "pending"), (it.unknown, "unknown")] {
        if count > 0 {
            others.push(format!("+{count} {state}"));
        }
    }
    cells.push(others.join(" "));
    Row::new(Mark::None, cells)
}

/// A title, with a remark on the same line.
fn heading(page: &mut Page, title: &str, remark: &str) {
    page.gap();
    if remark.is_empty() {
        page.title(title);
    } else if display_width(title) + 2 + display_width(remark) <= page.width() {
        page.line(&format!("{BOLD}{title}{BOLD:#}  {DIM}{remark}{DIM:#}"));
    } else {
        page.title(title);
        page.wrapped(2, DIM, remark);
    }
}
