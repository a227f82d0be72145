//! Telling a placeholder, such as `YOUR_API_KEY`, from a secret.

use core::ops::Range;

/// A value that contains one of these anywhere is a placeholder. They are unlikely to occur in a
/// real token or password.
const MARKS: &[&str] = &[
    "xxxx",
    "example",
    "changeme",
    "change-me",
    "change_me",
    "redacted",
    "placeholder",
    "abcdefgh",
    "1234567890",
    "***",
    "...",
    "…",
];

/// These mark a placeholder only at the start of a word.
const SHORT_MARKS: [&str; 4] = ["your", "dummy", "insert", "replace"];

/// A value made only of these words describes a secret, but is not one.
pub(super) const WORDS: &[&str] = &[
    "access",
    "api",
    "apikey",
    "argument",
    "auth",
    "basic",
    "bearer",
    "client",
    "empty",
    "enter",
    "fake",
    "false",
    "fill",
    "flag",
    "goes",
    "here",
    "in",
    "key",
    "me",
    "my",
    "mypassword",
    "needed",
    "none",
    "not",
    "null",
    "option",
    "optional",
    "parameter",
    "pass",
    "passwd",
    "password",
    "paste",
    "put",
    "pw",
    "pwd",
    "required",
    "sample",
    "secret",
    "set",
    "tbd",
    "test",
    "todo",
    "token",
    "true",
    "undefined",
    "unused",
    "value",
    "xxx",
];

/// Whether `text` only shows where a secret would go.
pub(super) fn is_placeholder(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let words = || words_of(text).filter_map(|range| lower.get(range));
    let tail = lower.rsplit(['-', '_']).next().unwrap_or_default();
    let repeats = tail.len() >= 3 && tail.bytes().all(|byte| Some(byte) == tail.bytes().next());
    let has_digit = lower.bytes().any(|byte| byte.is_ascii_digit());
    // `yourdbpassword` and `yourtoken1`, but not `Yourtown77`.
    let is_marked = |word: &str| {
        let mut rests = SHORT_MARKS.iter().filter_map(|mark| word.strip_prefix(mark));
        rests.any(|rest| !has_digit || rest.is_empty() || WORDS.iter().any(|it| rest.ends_with(it)))
    };
    // Check for the mark's first letters, which is much cheaper than searching for the whole mark.
    let may_hold = |mark: &str| mark.bytes().take(3).all(|byte| lower.as_bytes().contains(&byte));
    let is_described =
        !has_digit && words().next().is_some() && words().all(|word| WORDS.contains(&word));
    is_described
        || (repeats && (tail.len() == lower.len() || tail.starts_with('x')))
        || tail == "here"
        || MARKS.iter().any(|mark| may_hold(mark) && lower.contains(mark))
        || words().any(is_marked)
}

/// The byte ranges of the words in a name such as `API_KEY2`, `x-api-key` or `apiKey`.
pub(super) fn words_of(name: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = name.as_bytes();
    let mut start = 0;
    core::iter::from_fn(move || {
        start += bytes.get(start..)?.iter().position(u8::is_ascii_alphabetic)?;
        let goes_on = |pair: &&[u8]| match pair {
            [this, next] => {
                next.is_ascii_lowercase()
                    || (next.is_ascii_uppercase() && this.is_ascii_uppercase())
            }
            _ => false,
        };
        let end = start + 1 + bytes.get(start..)?.windows(2).take_while(goes_on).count();
        Some(core::mem::replace(&mut start, end)..end)
    })
}
