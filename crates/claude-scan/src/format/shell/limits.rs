//! Keeps a hostile line from making the parser overflow the stack or run for long.
//!
//! The parser recurses once for each level of nesting, and reads a nested substitution several
//! times. How deep a line nests is not known before it is parsed, since a bracket may be quoted.
//! So each limit here is on a number that the depth cannot exceed.

use std::thread;

/// The longest real hooks, which have a small program inside `node -e`, are a few kilobytes.
pub(super) const LONGEST_LINE: usize = 16 * 1024;

/// The most substitutions that may have another inside. The parser's time can grow exponentially
/// with this number.
const MOST_NESTING_SUBSTITUTIONS: usize = 12;

/// Enough for a line of the longest length that consists of nothing but opening brackets. Only the
/// part of a stack that is used takes memory.
const LARGE_STACK: usize = 128 * 1024 * 1024;

/// A line within both of these numbers cannot nest deeply enough to need the large stack.
const LONGEST_SHALLOW_LINE: usize = 200;
const MOST_SHALLOW_BRACKETS: usize = 8;

pub(super) fn may_be_parsed(line: &str) -> bool {
    let in_brackets = ["$(", "<(", ">("].iter().flat_map(|opening| {
        // Arithmetic is read only once, however deep it is.
        let is_arithmetic = |at| line.get(at..).is_some_and(|rest: &str| rest.starts_with("$(("));
        line.match_indices(opening)
            .filter(move |(at, _)| !is_arithmetic(*at))
            .map(|(at, _)| (line.get(at + 2..).unwrap_or_default(), ')'))
    });
    let in_backticks =
        line.match_indices('`').map(|(at, _)| (line.get(at + 1..).unwrap_or_default(), '`'));
    let mut nesting =
        in_brackets.chain(in_backticks).filter(|(rest, closing)| may_nest(rest, *closing));
    line.len() <= LONGEST_LINE && nesting.nth(MOST_NESTING_SUBSTITUTIONS).is_none()
}

/// `rest` follows the opening of a substitution. False if that substitution is sure to end before
/// another begins: nothing that could hide the `closing` character stands in front of it.
fn may_nest(rest: &str, closing: char) -> bool {
    let inside = rest.split(closing).next().unwrap_or(rest);
    let mut open_quote = None;
    for character in inside.chars() {
        match (open_quote, character) {
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            (Some('\''), _) => {}
            (_, '(' | '{' | '[' | '`' | '\\' | '#') => return true,
            _ => {}
        }
    }
    open_quote.is_some() || inside.contains("<<") || inside.contains("case")
}

/// Calls `read` on a stack that is large enough to parse `line`. `None` if there is no such stack
/// to be had, or if the parser panics on it.
pub(super) fn with_enough_stack<T: Send>(line: &str, read: impl FnOnce() -> T + Send) -> Option<T> {
    let brackets = line.matches(['(', '{', '`']).count();
    if line.len() <= LONGEST_SHALLOW_LINE && brackets <= MOST_SHALLOW_BRACKETS {
        return std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).ok();
    }
    thread::scope(|scope| {
        thread::Builder::new().stack_size(LARGE_STACK).spawn_scoped(scope, read).ok()?.join().ok()
    })
}
