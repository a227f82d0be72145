//! Aligned rows, with headings above them and notes below them.
//!
//! People copy names, hosts and variables out of a table, so a cell wraps only at its spaces. A word
//! that is wider than its column gets a line of its own, and the row goes on below it.

use textwrap::core::display_width;

use super::page::{BOLD, DIM, Mark, PLAIN, Page, wrap};

/// The width of a row's mark with its space, and of the gap between two columns.
const GAP: usize = 2;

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
        let header: Vec<_> = header.iter().map(|title| title.to_string()).collect();
        let layout = Layout::new(&header, rows, self.width() - GAP, overflow);
        for line in layout.lines(&header) {
            self.line(&format!("  {DIM}{line}{DIM:#}"));
        }
        for (index, group) in rows.chunk_by(|left, right| left.group == right.group).enumerate() {
            if index > 0 {
                self.gap();
            }
            if let Some(first) = group.first()
                && !first.group.is_empty()
            {
                self.wrapped(0, BOLD, &first.group);
            }
            for alike in group.chunk_by(|left, right| left.notes == right.notes) {
                for row in alike {
                    self.row(&layout, row);
                }
                self.shared_notes(alike);
            }
        }
    }

    fn row(&mut self, layout: &Layout, row: &Row) {
        let mut mark = row.mark;
        for line in layout.lines(&row.cells) {
            self.line(&format!("{} {line}", mark.styled()));
            mark = Mark::None;
        }
    }

    fn shared_notes(&mut self, rows: &[Row]) {
        let Some(last) = rows.last() else { return };
        let style = if last.mark == Mark::Good { DIM } else { PLAIN };
        for (index, note) in last.notes.iter().enumerate() {
            if index == 0 && rows.len() > 1 {
                self.wrapped(4, style, &format!("These {}: {note}", rows.len()));
            } else {
                self.wrapped(4, style, note);
            }
        }
    }
}

struct Layout {
    columns: Vec<Column>,
    /// The width of the page, less the marks.
    width: usize,
}

struct Column {
    width: usize,
    /// The width that its longest word needs.
    longest_word: usize,
    /// How readily it gives up width.
    weight: usize,
    overflow: Overflow,
}

impl Layout {
    fn new(header: &[String], rows: &[Row], width: usize, last: Overflow) -> Self {
        let mut columns = Vec::new();
        for (index, title) in header.iter().enumerate() {
            let overflow = if index + 1 == header.len() { last } else { Overflow::Wrap };
            // Names come first, and give up width last. Text that is cut anyway gives it up first.
            let weight = match overflow {
                Overflow::Cut => 4,
                Overflow::Wrap if index == 0 => 2,
                Overflow::Wrap => 3,
            };
            let title = display_width(title);
            let mut column = Column { width: title, longest_word: title, weight, overflow };
            for cell in rows.iter().filter_map(|row| row.cells.get(index)) {
                column.make_room_for(cell, width);
            }
            columns.push(column);
        }
        let mut layout = Self { columns, width };
        layout.narrow_to_fit();
        layout
    }

    /// Narrows the widest column until all fit, and below its longest word only as a last resort.
    fn narrow_to_fit(&mut self) {
        let needed: usize = self.columns.iter().map(|column| column.width + GAP).sum();
        for _ in self.width + GAP..needed {
            let widest = self.columns.iter_mut().max_by_key(|column| {
                (column.width > column.longest_word, column.width * column.weight)
            });
            if let Some(column) = widest {
                column.width = column.width.saturating_sub(1);
            }
        }
    }

    /// The lines of one row, without its mark.
    fn lines(&self, cells: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        // Where the next cell begins.
        let (mut top, mut left) = (0, 0);
        for (cell, column) in cells.iter().zip(&self.columns) {
            let pieces = column.split(cell);
            let widest = pieces.iter().map(|piece| display_width(piece)).max().unwrap_or(0);
            let start = left.min(self.width.saturating_sub(widest));
            if start < left {
                // It would pass the right edge, so it moves left, below the cells before it.
                top = lines.len();
            }
            for (index, piece) in pieces.iter().enumerate() {
                put(&mut lines, top + index, start, piece);
            }
            if widest > column.width {
                top = lines.len();
            }
            left += column.width + GAP;
        }
        lines
    }
}

impl Column {
    fn make_room_for(&mut self, cell: &str, page_width: usize) {
        if self.overflow == Overflow::Wrap {
            let longest_word = cell.split(' ').map(display_width).max().unwrap_or(0);
            // One very long word must not squeeze all other rows.
            if longest_word > page_width / 2 {
                return;
            }
            self.longest_word = self.longest_word.max(longest_word);
        }
        self.width = self.width.max(display_width(cell)).min(page_width);
    }

    /// The lines of one cell.
    fn split(&self, cell: &str) -> Vec<String> {
        if cell.is_empty() {
            return Vec::new();
        }
        if self.overflow == Overflow::Cut {
            return vec![cut(cell, self.width)];
        }
        wrap(cell, self.width)
    }
}

/// Writes `text` into the line at `index`, from the column `start`.
fn put(lines: &mut Vec<String>, index: usize, start: usize, text: &str) {
    if lines.len() <= index {
        lines.resize(index + 1, String::new());
    }
    if let Some(line) = lines.get_mut(index) {
        line.push_str(&" ".repeat(start.saturating_sub(display_width(line))));
        line.push_str(text);
    }
}

/// As many whole words as fit, and then `…`.
fn cut(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.into();
    }
    let mut start = String::new();
    for character in text.chars() {
        start.push(character);
        if display_width(&start) >= width {
            break;
        }
    }
    match start.rfind(' ') {
        Some(end) => start.truncate(end),
        // Some languages have no spaces.
        None => drop(start.pop()),
    }
    start + "…"
}
