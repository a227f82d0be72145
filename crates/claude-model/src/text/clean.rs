//! Making third-party text safe for a terminal, a page and a model's context.

use alloc::borrow::Cow;
use alloc::string::String;
use core::iter::Peekable;
use core::str::Chars;

/// `text` on one line, with single spaces.
pub(super) fn one_line(text: &str) -> Cow<'_, str> {
    if is_printable_ascii(text) && !text.contains("  ") {
        return text.trim().into();
    }
    let (mut line, mut gap) = (String::new(), false);
    for character in Visible(text.chars().peekable()) {
        if character == ' ' {
            gap = !line.is_empty();
            continue;
        }
        if core::mem::take(&mut gap) {
            line.push(' ');
        }
        line.push(character);
    }
    line.into()
}

/// Like [`one_line`], but keeps each space, since a path is pasted back into a shell.
pub(super) fn spaced(text: &str) -> Cow<'_, str> {
    if is_printable_ascii(text) {
        return text.into();
    }
    Visible(text.chars().peekable()).collect()
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// Shortens `line` to at most `most` characters. Withhold secrets before calling this, because a
/// secret that has been cut can no longer be recognised.
pub(super) fn cut(line: Cow<'_, str>, most: usize) -> String {
    if line.len() <= most || line.chars().nth(most).is_none() {
        return line.into_owned();
    }
    line.chars().take(most - 1).chain(['…']).collect()
}

/// The characters that a reader sees, with every kind of blank as a space.
struct Visible<'a>(Peekable<Chars<'a>>);

impl Iterator for Visible<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        loop {
            match self.0.next()? {
                // Drop the whole colour or cursor sequence, or the rest of it would show up as
                // text.
                '\u{1b}' if self.0.next_if_eq(&'[').is_some() => {
                    while self.0.next_if(|next| matches!(next, ' '..='?')).is_some() {}
                    self.0.next_if(|next| matches!(next, '@'..='~'));
                }
                blank if blank.is_whitespace() => return Some(' '),
                hidden if hidden.is_control() || is_invisible(hidden) => {}
                character => return Some(character),
            }
        }
    }
}

/// Unicode's default-ignorable code points, and the format characters that hide or reorder text.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}'
            | '\u{13430}'..='\u{1343f}'
            | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_go_and_blanks_become_one_space() {
        assert_eq!(one_line(" a\u{1b}[31;1mb\u{202e}c\u{e0041}\u{200b}\r\n\td "), "abc d");
        assert_eq!(one_line("größe 日本"), "größe 日本");
        assert_eq!(spaced("a  b\nc"), "a  b c");
    }

    #[test]
    fn text_is_cut_only_past_the_limit() {
        assert_eq!(cut(one_line("ééééé  "), 5), "ééééé");
        assert_eq!(cut(one_line("éééééé"), 5), "éééé…");
        assert_eq!(cut(spaced("abcdef"), 5), "abcd…");
    }
}
