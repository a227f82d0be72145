//! Running the binary, and reading what it printed.

use std::time::Duration;

use serde_json::Value;

use super::Home;

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Home {
    /// `heads` with these arguments, ready to be run and asserted on.
    pub(crate) fn heads(&self, arguments: &[&str]) -> assert_cmd::Command {
        let mut command =
            assert_cmd::Command::from_std(self.command(env!("CARGO_BIN_EXE_heads").as_ref()));
        // Long enough that only a hang reaches it.
        command
            .args(arguments.iter().map(|argument| self.fill(argument)))
            .timeout(Duration::from_secs(120));
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        let output = self.heads(arguments).output().unwrap();
        Run {
            status: output.status.code().expect("heads ended by itself"),
            stdout: with_forward_slashes(output.stdout),
            stderr: with_forward_slashes(output.stderr),
        }
    }

    /// The document that `--json` prints.
    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        let run = self.run(&[&["--json"], arguments].concat());
        serde_json::from_str(&run.stdout)
            .unwrap_or_else(|_| panic!("no JSON, status {}: {}", run.status, run.stderr))
    }
}

/// The tests write paths with `/` on every system. In JSON a backslash is doubled.
pub(crate) fn with_forward_slashes(text: impl Into<Vec<u8>>) -> String {
    let text = String::from_utf8(text.into()).unwrap();
    if !cfg!(windows) {
        return text;
    }
    text.replace(if text.starts_with('{') { r"\\" } else { r"\" }, "/")
}

/// The names under which the client shows these rows, sorted.
pub(crate) fn names(rows: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| row["listed_as"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

/// The one row that the client shows as `name`.
#[track_caller]
pub(crate) fn row<'a>(rows: &'a Value, name: &str) -> &'a Value {
    let found: Vec<_> =
        rows.as_array().unwrap().iter().filter(|row| row["listed_as"] == name).collect();
    assert_eq!(found.len(), 1, "rows called {name} in {rows:#}");
    found[0]
}
