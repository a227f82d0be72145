//! Aligned rows, with headings above them and notes below them.

use comfy_table::{ColumnConstraint, ContentArrangement, Width, presets};
use textwrap::core::display_width;

use super::page::{BOLD, DIM, Mark, PLAIN, Page};

/// The mark and its space, and what parts two columns.
const MARGIN: usize = 2;

/// Stands in the mark's column, to tell a row's first line from its later ones.
const FIRST_LINE: char = '>';

pub(super) struct Row {
    /// Printed above the row, unless the row before has the same.
    pub(super) group: String,
    pub(super) mark: Mark,
    pub(super) cells: Vec<String>,
    /// Printed below the row, or below the last of several rows that have the same.
    pub(super) notes: Vec<String>,
}

impl Row {
    pub(super) fn new(mark: Mark, cells: Vec<String>) -> Self {
        Self { group: String::new(), mark, cells, notes: Vec::new() }
    }
}

/// What the last column does with text that does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overflow {
    Wrap,
    Cut,
}

impl Page {
    pub(super) fn table(&mut self, header: &[&str], rows: &[Row], overflow: Overflow) {
        let header = Row::new(Mark::None, header.iter().map(|cell| (*cell).into()).collect());
        let all: Vec<_> = std::iter::once(&header).chain(rows).collect();
        let mut laid_out = lay_out(&all, self.width(), overflow).into_iter();
        for line in laid_out.next().unwrap_or_default() {
            self.line(&format!("  {DIM}{}{DIM:#}", line.trim_end()));
        }
        let (mut group, mut alike) = ("", 1);
        for (index, (row, lines)) in rows.iter().zip(laid_out).enumerate() {
            if std::mem::replace(&mut group, &row.group) != row.group {
                if index > 0 {
                    self.gap();
                }
                self.wrapped(0, BOLD, &row.group);
            }
            for (index, line) in lines.iter().enumerate() {
                let mark = if index == 0 { row.mark } else { Mark::None };
                self.line(&format!("{} {line}", mark.styled()));
            }
            if rows
                .get(index + 1)
                .is_some_and(|next| next.group == row.group && next.notes == row.notes)
            {
                alike += 1;
                continue;
            }
            let lead = if alike > 1 { format!("These {alike}: ") } else { String::new() };
            for (index, note) in row.notes.iter().enumerate() {
                self.wrapped(
                    4,
                    if row.mark == Mark::Good { DIM } else { PLAIN },
                    &format!("{}{note}", if index == 0 { &lead } else { "" }),
                );
            }
            alike = 1;
        }
    }
}

/// The lines of each row, without the mark's column.
fn lay_out(rows: &[&Row], width: usize, overflow: Overflow) -> Vec<Vec<String>> {
    let widths = widths(rows, width, overflow);
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Disabled);
    for row in rows {
        let cells = row.cells.iter().zip(&widths).enumerate().map(|(index, (cell, width))| {
            if overflow == Overflow::Cut && index + 1 == widths.len() {
                cut(cell, *width)
            } else {
                cell.clone()
            }
        });
        table.add_row(std::iter::once(FIRST_LINE.to_string()).chain(cells));
    }
    for (column, width) in table.column_iter_mut().zip([0].iter().chain(&widths)) {
        let padding = if *width == 0 { 0 } else { MARGIN };
        let whole = u16::try_from((*width).max(1) + padding).unwrap_or(u16::MAX);
        column
            .set_padding((0, padding as u16))
            .set_constraint(ColumnConstraint::Absolute(Width::Fixed(whole)));
    }
    let mut lines_of_rows = Vec::<Vec<String>>::new();
    for line in table.lines() {
        if line.starts_with(FIRST_LINE) {
            lines_of_rows.push(Vec::new());
        }
        lines_of_rows
            .last_mut()
            .into_iter()
            .for_each(|lines| lines.push(line.chars().skip(1).collect()));
    }
    lines_of_rows
}

/// Narrows the widest column until all fit. Names come first and are what people copy, so they
/// yield later than the rest, and a column that is cut anyway yields first.
fn widths(rows: &[&Row], width: usize, overflow: Overflow) -> Vec<usize> {
    let columns = rows.first().map_or(0, |row| row.cells.len());
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.cells.get(column))
            .flat_map(|cell: &String| cell.lines())
            .map(display_width)
            .max()
    };
    let mut widths: Vec<usize> =
        (0..columns).map(|column| widest(column).unwrap_or(0).clamp(1, width)).collect();
    let room = width.saturating_sub(MARGIN * columns).max(columns);
    for _ in room..widths.iter().sum() {
        let weight = |index| {
            if index == 0 {
                2
            } else if overflow == Overflow::Cut && index + 1 == columns {
                4
            } else {
                3
            }
        };
        if let Some((_, widest)) = widths
            .iter_mut()
            .enumerate()
            .max_by_key(|(index, width)| (**width - 1) * weight(*index))
        {
            *widest -= 1;
        }
    }
    widths
}

fn cut(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.into();
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += display_width(character.encode_utf8(&mut [0; 4]));
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
