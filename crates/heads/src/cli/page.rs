//! Text that fits the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use heads::State;
use heads::view::Note;
use terminal_size::{Width, terminal_size_of};
use textwrap::{Options, WordSplitter};

use crate::phrases::needs_attention;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

/// The width when output is piped.
const USUAL_WIDTH: usize = 80;
/// The least width that a table needs.
const NARROWEST: usize = 40;

/// A sign in front of a row. The row always says the same in words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Good,
    Warn,
    Bad,
    Off,
    Unknown,
    None,
}

impl Mark {
    pub(super) fn of(state: State, warnings: &[Note]) -> Self {
        match state {
            State::Active if needs_attention(warnings) => Self::Warn,
            State::Active => Self::Good,
            State::Pending | State::Ignored => Self::Warn,
            State::Invalid | State::Blocked | State::Rejected => Self::Bad,
            State::Disabled | State::Shadowed | State::OnDemand => Self::Off,
            _ => Self::Unknown,
        }
    }

    pub(super) fn styled(self) -> String {
        let (sign, style) = match self {
            Self::Good => ('✓', AnsiColor::Green.on_default()),
            Self::Warn => ('!', AnsiColor::Yellow.on_default()),
            Self::Bad => ('✗', AnsiColor::Red.on_default()),
            Self::Off => ('-', DIM),
            Self::Unknown => ('?', DIM),
            Self::None => (' ', PLAIN),
        };
        format!("{style}{sign}{style:#}")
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
        self.write(&format!("{} ", mark.styled()), 2, PLAIN, text);
    }

    pub(super) fn wrapped(&mut self, indent: usize, style: Style, text: &str) {
        self.write(&" ".repeat(indent), indent, style, text);
    }

    /// What to do next. A command in it is never broken, even if it is wider than the terminal.
    pub(super) fn step(&mut self, text: &str) {
        let is_too_wide =
            text.split('`').skip(1).step_by(2).any(|command| command.len() + 3 >= self.width);
        if is_too_wide {
            self.line(&format!("{BOLD}{text}{BOLD:#}"))
        } else {
            self.wrapped(0, BOLD, text)
        }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    fn write(&mut self, first: &str, indent: usize, style: Style, text: &str) {
        // A command in backticks stays on one line where it can, so that it can be pasted.
        // Its spaces become no-break spaces while wrapping; cleaned text has none of its own.
        const JOINED: &str = "\u{a0}";
        let width = self.width - indent;
        let pieces = text.split('`').enumerate().map(|(index, piece)| {
            let is_command = index % 2 == 1;
            if is_command && piece.len() + 3 < width {
                piece.replace(' ', JOINED)
            } else {
                piece.to_owned()
            }
        });
        let text = pieces.collect::<Vec<_>>().join("`");
        let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let lead = if index == 0 { first } else { &" ".repeat(indent) };
            let _ = writeln!(self.text, "{lead}{style}{}{style:#}", line.replace(JOINED, " "));
        }
    }
}
