//! The first screen. It has a fixed height, so each part says how much it left out.

use heads::view::{GridRow, Loaded, Overview, Problem, Skipped};
use textwrap::core::display_width;

use super::{accounts, doctor, grid};
use crate::cli::page::{BOLD, DIM, Mark, Page};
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
        let least = rows.len().min(if entries == 1 { 1 } else { 2 + 2 * entries });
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
    let Some(found) = kinds(counts) else { return };
    page.title(&found);
    let mut read = format!("Read {}", counted(totals.files_read, "file"));
    if totals.projects > 0 {
        read += &format!(", in the home and in {}", counted(totals.projects, "project"));
    }
    if totals.connectors > 0 {
        read += &format!(". Not shown: {}", counted(totals.connectors, "claude.ai connector"));
    }
    page.wrapped(0, DIM, &format!("{read}."));
}

/// `2 servers, 1 hook`, or `None` if all counts are zero.
fn kinds(counts: [usize; 5]) -> Option<String> {
    let kinds = counts.into_iter().zip(["server", "skill", "plugin", "hook", "subagent"]);
    let parts: Vec<_> =
        kinds.filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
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
        page.clipped(mark, &format!("{place}: {}", first_sentence(&file.reason)), 2);
    }
}

fn attention(page: &mut Page, status: &Overview, most: usize) {
    let problems = &status.attention;
    if problems.is_empty() {
        if status.skipped.is_empty() && status.totals.files_read > 0 {
            page.gap();
            page.item(Mark::Good, "Nothing in these files needs attention.");
        }
        return;
    }
    let count = match problems.len() {
        all if all > most => format!("{most} of {all}"),
        all => all.to_string(),
    };
    page.title(&format!("Needs attention ({count})"));
    for Problem { level, name, message, command, .. } in problems.iter().take(most) {
        page.clipped(accounts::mark(*level), &format!("{name}: {}", first_sentence(message)), 2);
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
    let more = format!("and in {}", counted(rest.len(), "more client"));
    heading(page, title, if rest.is_empty() { "" } else { &more });
    let name = |it: &Loaded| client_title(it.client, it.account.as_deref());
    let width = shown.iter().map(|it| display_width(&name(it))).max().unwrap_or(0);
    for it in shown {
        let mut parts =
            Vec::from_iter(kinds([it.servers, it.skills, it.plugins, it.hooks, it.agents]));
        for (count, state) in [(it.pending, "pending"), (it.unknown, "unknown")] {
            if count > 0 {
                parts.push(format!("{count} {state}"));
            }
        }
        let counts = if parts.is_empty() { "nothing".into() } else { parts.join("; ") };
        page.clipped(Mark::None, &format!("{:width$}  {counts}", name(it)), 2);
    }
}

/// A title, with a remark on the same line.
fn heading(page: &mut Page, title: &str, remark: &str) {
    page.gap();
    if display_width(title) + 2 + display_width(remark) <= page.width() {
        page.line(&format!("{BOLD}{title}{BOLD:#}  {DIM}{remark}{DIM:#}"));
    } else {
        page.title(title);
        page.wrapped(2, DIM, remark);
    }
}

/// A message names the cause first, and the fix after it.
fn first_sentence(message: &str) -> &str {
    message.find(". ").and_then(|end| message.get(..=end)).unwrap_or(message)
}
