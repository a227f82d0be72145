//! Tells the errors in a server's stderr from its notices, usage texts and quoted source code.

use std::ops::Range;

/// Phrases with which a server says that it continues without something.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "warn", "optional", "falling back", "using default", "defaulting to", "running in *mode",
    "continuing", "will be disabled", "will not be available", "will be unavailable", "deprecat",
];

/// The levels of a log whose lines report no failure.
const QUIET_LEVELS: [&str; 6] = ["info", "debug", "trace", "notice", "note", "hint"];

/// Phrases that make a line the cause of an exit, whatever its level.
const LAST_WORDS: [&str; 3] = ["exiting", "aborting", "fatal"];

/// Phrases that mark a line as an error, where it has no level that says so.
#[rustfmt::skip]
const ERRORS: &[&str] = &[
    "*error", "*exception", "err!", "fatal", "panic", "critical", "exiting", "aborting", "fail",
    "required", "requires", "missing", "must ", "please set", "cannot", "can't", "could not",
    "unable", "invalid", "unknown", "not found", "no such", "no module", "denied", "refused",
];

/// How a line starts that belongs to the line above it.
const CONTINUATIONS: [&str; 6] = [" ", "\t", "- ", "caused by", "emitted '", "require stack"];

/// The fields that hold the text in a log of JSON or of `key="value"`.
const TEXT_FIELDS: [&str; 4] = ["msg", "message", "err", "error"];

/// A line that may state a cause.
pub(super) struct Message {
    pub(super) text: String,
    /// The text in lower case, at the same offsets.
    pub(super) lower: String,
    /// Whether a stack trace above it quotes code that looks up a variable in Python's `environ`.
    pub(super) follows_environ: bool,
}

/// The lines that may state a cause. Left out are notices, the source code that a stack trace
/// quotes, and the body of a usage text, which describes every option and variable. An `INFO` line
/// cannot explain an exit, but can explain silence: it may say that the server listens on a port.
pub(super) fn read(lines: &[&str], has_exited: bool) -> Vec<Message> {
    let mut messages = Vec::new();
    let (mut previous, mut is_in_usage, mut follows_environ) = ("", false, false);
    for (place, line) in lines.iter().enumerate() {
        let text = own_words(line);
        let lower = text.to_ascii_lowercase();
        let is_indented = line.starts_with([' ', '\t']);
        let is_underlined = lines.get(place + 1).is_some_and(|next| is_underline(next));
        let is_source = is_underlined || (is_indented && previous.trim().starts_with("File \""));
        let is_notice = (has_exited && has_quiet_level(&text))
            || (has_any(ASIDES, &lower) && !lower.contains("error"));
        let is_aside = is_notice && !has_any(&LAST_WORDS, &lower);
        is_in_usage |= previous.to_ascii_lowercase().contains("usage:") || previous == "Options:";
        let is_help = is_in_usage && (is_indented || line.ends_with(':'));
        follows_environ |= is_source && line.contains("environ[");
        if !(is_source || is_aside || is_help) {
            messages.push(Message { text, lower, follows_environ });
        }
        previous = line;
    }
    messages
}

/// The places of each report, which is a line with the lines that continue it. The errors come
/// first, from the last to the first, and then whatever follows the last error. Any other report
/// is left out, since the server went on after it.
pub(super) fn reports(messages: &[Message]) -> Vec<Range<usize>> {
    let mut reports: Vec<(Range<usize>, bool)> = Vec::new();
    let mut previous = "";
    for (place, Message { lower, .. }) in messages.iter().enumerate() {
        let continues = CONTINUATIONS.iter().any(|start| lower.starts_with(start))
            || (lower.starts_with("npm err") && previous.starts_with("npm err"));
        let is_last = place + 1 == messages.len();
        let is_error = has_any(ERRORS, lower) || (is_last && lower.contains("not set"));
        match reports.last_mut().filter(|_| continues) {
            Some((places, has_error)) => {
                places.end = place + 1;
                *has_error |= is_error;
            }
            None => reports.push((place..place + 1, is_error)),
        }
        previous = lower;
    }
    let errors = reports.iter().rev().filter(|(_, is_error)| *is_error);
    let after_errors = reports.iter().rev().take_while(|(_, is_error)| !is_error);
    errors.chain(after_errors).map(|(places, _)| places.clone()).collect()
}

/// Finds `phrase` in `line`, and gives the end of its text before the first `*`.
///
/// Both are in lower case. `*` stands for any text, and `^` for the start of the line. A phrase that
/// starts with a letter must start a word.
pub(super) fn find_phrase(phrase: &str, line: &str) -> Option<usize> {
    let mut parts = phrase.trim_start_matches('^').split('*');
    let first = parts.next()?;
    let is_inside_word = |at: usize| {
        first.starts_with(char::is_alphabetic)
            && line.get(..at).is_some_and(|before| before.ends_with(char::is_alphanumeric))
    };
    let start = line.match_indices(first).map(|(at, _)| at).find(|at| !is_inside_word(*at))?;
    let end = start + first.len();
    parts.try_fold(end, |at, part| Some(at + line.get(at..)?.find(part)? + part.len()))?;
    (start == 0 || !phrase.starts_with('^')).then_some(end)
}

fn has_any(phrases: &[&str], line: &str) -> bool {
    phrases.iter().any(|phrase| find_phrase(phrase, line).is_some())
}

/// A line without the input that pydantic quotes, and with the text of a structured log set apart
/// from its field's name.
fn own_words(line: &str) -> String {
    let line = line.split_once("input_value=").map_or(line, |(before, _)| before);
    TEXT_FIELDS.iter().fold(line.into(), |line: String, field| {
        let apart = format!("{field} ");
        line.replace(&format!("{field}\":\""), &apart).replace(&format!("{field}=\""), &apart)
    })
}

/// A level is the first word after the time, the value of `level`, or in capitals after the name of
/// a logger.
fn has_quiet_level(line: &str) -> bool {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    let mut previous = "";
    words.filter(|word| word.starts_with(char::is_alphabetic)).enumerate().any(|(place, word)| {
        let is_level =
            place == 0 || previous == "level" || (place < 3 && !word.contains(char::is_lowercase));
        previous = word;
        is_level && QUIET_LEVELS.iter().any(|level| word.eq_ignore_ascii_case(level))
    })
}

fn is_underline(line: &str) -> bool {
    line.contains('^') && line.chars().all(|it| "^~ \t".contains(it))
}
