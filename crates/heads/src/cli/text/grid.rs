//! Servers against accounts and clients, cut down to the room that there is.

use std::cmp::Reverse;
use std::fmt::Write;

use heads::view::{Grid, GridCell, GridColumn, GridRow};
use heads::{Client, Scope};
use textwrap::core::display_width;

use crate::cli::page::{DIM, Mark, Page};
use crate::phrases::counted;

/// A longer name gets a line of its own.
pub(super) const WIDEST_NAME: usize = 26;
/// The width of `(✓)`.
const CELL: usize = 3;
const GAP: usize = 2;

/// The rows that most clients and accounts have come first, and those of one project last.
pub(super) fn ranked(grid: &Grid) -> Vec<&GridRow> {
    let mut rows: Vec<_> = grid.rows.iter().collect();
    rows.sort_by_cached_key(|row| {
        let cells = || row.cells.iter().flatten();
        let own = cells().filter(|cell| cell.scope == Scope::User).count();
        Reverse((cells().filter(|cell| !is_in_project(cell)).count(), own, cells().count()))
    });
    rows
}

/// `rows` are those of `grid` that there is room for.
pub(super) fn grid(page: &mut Page, grid: &Grid, rows: &[&GridRow]) {
    let mut rows = rows.to_vec();
    rows.sort_by_cached_key(|row| row.name.to_lowercase());
    let names = rows.iter().map(|row| display_width(&row.name)).filter(|it| *it <= WIDEST_NAME);
    let name_width = names.chain(["SERVER".len()]).max().unwrap_or(0);
    let columns = Columns::new(grid, page.width().saturating_sub(GAP + name_width), page.width());

    page.gap();
    let headings = columns.shown.iter().map(|it| it.heading.clone());
    page.line(&format!("{DIM}{}{DIM:#}", columns.line("SERVER", name_width, headings)));
    let mut signs = Vec::new();
    for row in &rows {
        let mut cells = Vec::new();
        for Shown { index, column, .. } in &columns.shown {
            let cell = row.cells.get(*index).and_then(Option::as_ref);
            let none = if column.complete { Mark::Absent } else { Mark::Unknown };
            let mark = cell.map_or(none, |cell| cell.mark.into());
            let in_project = cell.is_some_and(is_in_project);
            signs.push((mark, in_project));
            cells.push(if in_project { format!("({})", mark.styled()) } else { mark.styled() });
        }
        let mut name = row.name.as_str();
        if display_width(name) > name_width {
            page.clipped(Mark::None, name, 1);
            name = "";
        }
        page.line(&columns.line(name, name_width, cells));
    }

    let mut left_out = Vec::new();
    if grid.rows.len() > rows.len() {
        left_out.push(counted(grid.rows.len() - rows.len(), "more server name"));
    }
    if columns.left_out > 0 {
        left_out.push(counted(columns.left_out, "more column"));
    }
    if !left_out.is_empty() {
        page.wrapped(2, DIM, &format!("and {}: `heads list servers`", left_out.join(" and ")));
    }
    page.list(2, DIM, &columns.key);
    page.list(2, DIM, &legend(&signs));
}

struct Columns<'a> {
    shown: Vec<Shown<'a>>,
    /// What each number stands for, if the names do not fit above the columns.
    key: Vec<String>,
    left_out: usize,
}

struct Shown<'a> {
    index: usize,
    column: &'a GridColumn,
    heading: String,
}

impl<'a> Columns<'a> {
    fn new(grid: &'a Grid, room: usize, page_width: usize) -> Self {
        let mut shown = Vec::new();
        for (index, column) in grid.columns.iter().enumerate() {
            let has_server = |row: &GridRow| row.cells.get(index).is_some_and(Option::is_some);
            // An account without servers is news. A client without any is not.
            if column.account.is_some() || !column.complete || grid.rows.iter().any(has_server) {
                shown.push(Shown { index, column, heading: heading(column) });
            }
        }
        let all = shown.len();
        // A client that only a project's file names is left to the listing.
        if shown.iter().any(|it| it.column.in_use) {
            shown.retain(|it| it.column.in_use);
        }
        let mut key = Vec::new();
        if shown.iter().map(|it| GAP + it.width()).sum::<usize>() > room {
            let mut key_room = 2 * page_width;
            shown.retain_mut(|it| {
                let number = (key.len() + 1).to_string();
                let entry = format!("{number} {}", it.heading);
                let needed = display_width(&entry) + GAP;
                let fits =
                    (key.len() + 1) * (GAP + CELL) <= room && needed <= key_room.min(page_width);
                if fits {
                    key_room -= needed;
                    key.push(entry);
                    it.heading = number;
                }
                fits
            });
        }
        Self { left_out: all - shown.len(), shown, key }
    }

    /// Each cell is centred in its column.
    fn line(&self, name: &str, width: usize, cells: impl IntoIterator<Item = String>) -> String {
        let mut line = format!("  {name}");
        let mut start = GAP + width + GAP;
        for (cell, column) in cells.into_iter().zip(&self.shown) {
            let middle = start + column.width().saturating_sub(display_width(&cell)) / 2;
            let _ = write!(line, "{:1$}{cell}", "", middle.saturating_sub(display_width(&line)));
            start += column.width() + GAP;
        }
        line
    }
}

impl Shown<'_> {
    fn width(&self) -> usize {
        display_width(&self.heading).max(CELL)
    }
}

/// The word that `--account` or `--client` takes, but for Claude Desktop's long one.
fn heading(column: &GridColumn) -> String {
    match (&column.account, column.client) {
        (Some(account), _) => account.clone(),
        (None, Client::ClaudeDesktop) => "desktop".into(),
        (None, client) => client.to_string(),
    }
}

fn is_in_project(cell: &GridCell) -> bool {
    matches!(cell.scope, Scope::Local | Scope::Project)
}

/// Explains the signs that were used, and no others.
fn legend(signs: &[(Mark, bool)]) -> Vec<String> {
    let mut legend = Vec::new();
    for (mark, meaning) in [
        (Mark::Good, "loads (not started)"),
        (Mark::Warn, "needs attention"),
        (Mark::Bad, "cannot load"),
        (Mark::Off, "off"),
        (Mark::Unknown, "unknown"),
        (Mark::Absent, "none"),
    ] {
        if signs.iter().any(|(used, _)| *used == mark) {
            legend.push(format!("{} {meaning}", mark.sign()));
        }
    }
    if signs.iter().any(|(_, in_project)| *in_project) {
        legend.push("( ) in a project".into());
    }
    legend
}
