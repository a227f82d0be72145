//! What heads could not do, on stderr: as a sentence, or with `--json` as a document.

use std::fmt::Display;
use std::io::{self, Write};

use claude_model::Description;
use serde_json::json;

use super::FAILED;

pub(crate) struct Failure {
    /// Stable, for programs.
    code: &'static str,
    message: String,
}

impl Failure {
    pub(crate) fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// The command line cannot be understood.
    pub(super) fn usage(message: impl Display) -> Self {
        Self::new("usage", message)
    }

    pub(crate) fn report(&self, json: bool) -> u8 {
        if json {
            to_stderr(json!({"code": self.code, "message": self.message}));
        } else {
            complain(&self.message);
        }
        FAILED
    }
}

impl From<heads::Error> for Failure {
    fn from(error: heads::Error) -> Self {
        Self::new(error.kind().as_str(), error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new("io", error)
    }
}

impl From<clap::Error> for Failure {
    /// Keeps the cause, without the usage that follows it. It quotes what was typed, so it is cleaned.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        Self::usage(Description::new(cause))
    }
}

pub(super) fn complain(message: impl Display) {
    to_stderr(format_args!("heads: {message}"));
}

#[expect(clippy::disallowed_methods, reason = "the program's own messages")]
fn to_stderr(line: impl Display) {
    // If stderr is closed too, only the exit status reports the error.
    let _ = writeln!(io::stderr(), "{line}");
}
