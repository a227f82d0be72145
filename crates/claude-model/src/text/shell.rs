//! The parts of a fix that depend on the shell.
//!
//! On Windows heads cannot tell whether a fix will be pasted into cmd, PowerShell or Git Bash. So
//! it writes what all three read alike, and uses words where they have no syntax in common.

use alloc::format;
use alloc::string::String;

use super::{Location, Quoted, Sentence};
use crate::{command, say};

/// Text that says to run `command` in `folder`, written to follow the word "Run". The command is
/// put in backticks.
pub fn in_folder(folder: &Location, command: &Sentence) -> Sentence {
    if cfg!(windows) {
        say!("`{}` in {}", command, folder)
    } else {
        say!("`{}`", command!("cd {} && {}", Quoted(folder), command))
    }
}

/// The command that sets a variable, with `...` for its value.
pub fn set_variable(name: &Sentence) -> Sentence {
    if cfg!(windows) {
        say!("$env:{}='...' in PowerShell, or set {}=... in cmd", name, name)
    } else {
        say!("export {}=...", name)
    }
}

/// Quotes `word` so that the shell reads it as one argument.
pub(super) fn quote(word: &str) -> String {
    if cfg!(windows) { quote_for_windows(word) } else { quote_for_posix(word) }
}

fn quote_for_posix(word: &str) -> String {
    if is_plain(word, "_-./:@+,") {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Uses double quotes, since cmd has no others. If cmd, PowerShell or Git Bash would still treat a
/// part of the word specially inside double quotes, the placeholder `NAME` is returned instead.
fn quote_for_windows(word: &str) -> String {
    // PowerShell takes curly quotes for straight ones, and passes a word without spaces on to a
    // `.cmd` file unquoted.
    const SPECIAL: &str = "\"\u{201c}\u{201d}\u{201e}$`%!&|<>^";
    if is_plain(word, "_-./:@+") && !word.starts_with('@') {
        word.into()
    } else if word.contains(|it| SPECIAL.contains(it)) || word.ends_with('\\') {
        "NAME".into()
    } else {
        format!("\"{word}\"")
    }
}

fn is_plain(word: &str, punctuation: &str) -> bool {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || punctuation.contains(it);
    !word.is_empty() && !word.starts_with('-') && word.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_for_windows_is_one_argument_in_every_shell() {
        for (word, quoted) in [
            ("kit@shop", "kit@shop"),
            ("@kit", r#""@kit""#),
            ("Jo's db, (old); x", r#""Jo's db, (old); x""#),
            ("a&calc", "NAME"),
            ("$(calc)", "NAME"),
            ("%PATH%", "NAME"),
            ("a\u{201d} b", "NAME"),
            ("a\\", "NAME"),
        ] {
            assert_eq!(quote_for_windows(word), quoted);
        }
    }
}
