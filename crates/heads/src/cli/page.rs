//! Text that fits the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use terminal_size::{Width, terminal_size_of};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

/// The width when output is piped.
const USUAL_WIDTH: usize = 80;
/// The least width that a table needs.
const NARROWEST: usize = 40;

/// Stands for a space at which no line may end. Cleaned text has none of its own.
pub(super) const JOINED: &str = "\u{a0}";

/// A sign in front of a row: a [`heads::Mark`], the dot of an empty cell, or nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Good,
    Warn,
    Bad,
    Off,
    Unknown,
    Absent,
    None,
}

impl From<heads::Mark> for Mark {
    fn from(mark: heads::Mark) -> Self {
        match mark {
            heads::Mark::Good => Self::Good,
            heads::Mark::Warn => Self::Warn,
            heads::Mark::Bad => Self::Bad,
            heads::Mark::Off => Self::Off,
            _ => Self::Unknown,
        }
    }
}

impl From<heads::Level> for Mark {
    fn from(level: heads::Level) -> Self {
        heads::Mark::of_level(level).into()
    }
}

impl Mark {
    pub(super) fn sign(self) -> char {
        let (sign, _) = self.sign_and_style();
        sign
    }

    pub(super) fn styled(self) -> String {
        let (sign, style) = self.sign_and_style();
        format!("{style}{sign}{style:#}")
    }

    fn sign_and_style(self) -> (char, Style) {
        match self {
            Self::Good => ('✓', AnsiColor::Green.on_default()),
            Self::Warn => ('!', AnsiColor::Yellow.on_default()),
            Self::Bad => ('✗', AnsiColor::Red.on_default()),
            Self::Off => ('-', DIM),
            Self::Unknown => ('?', DIM),
            Self::Absent => ('·', DIM),
            Self::None => (' ', PLAIN),
        }
    }
}

pub(super) struct Page {
    text: String,
    width: usize,
}

impl Page {
    pub(super) fn for_stdout() -> Self {
        let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        #[expect(clippy::disallowed_methods, reason = "only its width is asked for")]
        let measured = || terminal_size_of(std::io::stdout()).map(|(Width(width), _)| width.into());
        Self {
            text: String::new(),
            width: asked.or_else(measured).unwrap_or(USUAL_WIDTH).clamp(NARROWEST, 1000),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// A line that is known to fit.
    pub(super) fn line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    /// One empty line, except at the top.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(super) fn title(&mut self, title: &str) {
        self.gap();
        self.wrapped(0, BOLD, title);
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.wrapped(0, PLAIN, text);
    }

    /// A wrapped line behind a mark.
    pub(super) fn item(&mut self, mark: Mark, text: &str) {
        self.write(&format!("{} ", mark.styled()), 2, PLAIN, &wrap(text, self.width - 2));
    }

    pub(super) fn wrapped(&mut self, indent: usize, style: Style, text: &str) {
        self.write(&" ".repeat(indent), indent, style, &wrap(text, self.width - indent));
    }

    /// Like [`Self::item`], in at most so many lines, none of them wider than the page.
    pub(super) fn clipped(&mut self, mark: Mark, text: &str, most_lines: usize) {
        let lines = clip(text, self.width - 2, most_lines);
        self.write(&format!("{} ", mark.styled()), 2, PLAIN, &lines);
    }

    /// A hint of at most three lines.
    pub(super) fn clipped_hint(&mut self, text: &str) {
        self.write("", 0, PLAIN, &clip(text, self.width, 3));
    }

    /// Short entries side by side. A line ends only between two of them.
    pub(super) fn list(&mut self, indent: usize, style: Style, entries: &[String]) {
        let entries: Vec<_> = entries.iter().map(|entry| entry.replace(' ', JOINED)).collect();
        if !entries.is_empty() {
            self.wrapped(indent, style, &entries.join("  "));
        }
    }

    /// An empty page of the same width.
    pub(super) fn blank(&self) -> Self {
        Self { text: String::new(), width: self.width }
    }

    pub(super) fn height(&self) -> usize {
        self.text.lines().count()
    }

    pub(super) fn finish(mut self) -> String {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.text
    }

    fn write(&mut self, first: &str, indent: usize, style: Style, lines: &[String]) {
        for (index, line) in lines.iter().enumerate() {
            let lead = if index == 0 { first } else { &" ".repeat(indent) };
            let _ = writeln!(self.text, "{lead}{style}{line}{style:#}");
        }
    }
}

/// Breaks lines at spaces, but not inside a command in backticks, so that names and commands can
/// be copied. What is wider than `width` is left for the terminal to fold.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut pieces: Vec<_> = text.split('`').map(String::from).collect();
    // A backtick without a partner starts no command.
    let last = pieces.len() - 1;
    for command in pieces.iter_mut().take(last).skip(1).step_by(2) {
        *command = command.replace(' ', JOINED);
    }
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation).break_words(false);
    textwrap::wrap(&pieces.join("`"), options).iter().map(|it| it.replace(JOINED, " ")).collect()
}

/// The first lines of `text`. `…` stands for the rest, and for a word that is wider than a line.
fn clip(text: &str, width: usize, most_lines: usize) -> Vec<String> {
    let mut lines = wrap(text, width);
    if lines.iter().any(|line| display_width(line) > width) {
        let words =
            text.split(' ').map(|word| if display_width(word) > width { "…" } else { word });
        lines = wrap(&words.collect::<Vec<_>>().join(" ").replace('`', ""), width);
    }
    if lines.len() > most_lines {
        lines.truncate(most_lines);
        if let Some(last) = lines.last_mut() {
            while display_width(last) >= width {
                last.truncate(last.rfind(' ').unwrap_or(0));
            }
            last.push('…');
        }
    }
    lines
}
