//! Removes references such as `${TOKEN}` from a value, in the syntax of any client, so that only
//! literal text is searched for secrets.

use alloc::borrow::Cow;
use alloc::string::String;

use super::token::looks_like_token;
use super::value::{GAP, is_credential, looks_like_password};
use super::withhold::WITHHELD;

/// What opens and closes a reference.
const BRACKETS: [(&str, &str); 8] = [
    ("${{", "}}"),
    ("${", "}"),
    ("{{", "}}"),
    ("{env:", "}"),
    ("{file:", "}"),
    ("$(", ")"),
    ("<", ">"),
    ("`", "`"),
];

/// `text` with each reference replaced by [`GAP`]. A reference's default value is kept, and so is a
/// token that was pasted between the braces, because both are plain text on disk.
pub(super) fn literal_part(text: &str) -> Cow<'_, str> {
    if !text.contains(['$', '{', '<', '%', '`', '[']) {
        return text.into();
    }
    let (mut literal, mut rest, mut open_defaults) = (String::new(), text, 0_usize);
    while let Some(first) = rest.chars().next() {
        // In the middle of a word, `$` is a character of a password.
        let starts_word = !literal.ends_with(|last: char| last.is_ascii_alphanumeric());
        if let Some(after) = rest.strip_prefix(WITHHELD) {
            literal.push(GAP);
            rest = after;
        } else if let Some(default) = default_of(rest) {
            literal.extend(default.starts_with('}').then_some(GAP));
            (rest, open_defaults) = (default, open_defaults + 1);
        } else if let Some((inside, after)) = bracketed(rest)
            .filter(|_| opens(first, &literal))
            .or_else(|| bare(rest).filter(|_| starts_word))
        {
            let is_uuid =
                inside.len() == 36 && inside.matches('-').count() == 4 && looks_like_token(inside);
            let is_password = !inside.contains('_')
                && inside.ends_with(|it: char| !it.is_alphabetic())
                && inside.matches(|it: char| !it.is_alphabetic()).count() > 1
                && looks_like_password(inside);
            if is_credential(inside) || is_uuid || is_password {
                literal.push_str(inside)
            } else {
                literal.push(GAP)
            }
            rest = after;
        } else {
            match first {
                '}' if open_defaults > 0 => open_defaults -= 1,
                _ => literal.push(first),
            }
            rest = rest.get(first.len_utf8()..).unwrap_or_default();
        }
    }
    literal.into()
}

/// Whether `bracket` opens a reference after the text `before`. In the middle of a word, `<` is
/// taken as part of a password. A backtick counts only after `=` or `Bearer `.
fn opens(bracket: char, before: &str) -> bool {
    match bracket {
        '<' => !before.ends_with(|last: char| last.is_ascii_alphanumeric()),
        '`' => before.ends_with('=') || before.ends_with("Bearer "),
        _ => true,
    }
}

/// What follows `${NAME:-`.
fn default_of(text: &str) -> Option<&str> {
    name_of(text.strip_prefix("${")?).1.strip_prefix(":-")
}

/// If `text` starts with a bracketed reference: the text between the brackets, and the text after
/// them. The search stops at the next opening bracket, which keeps the total time linear.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (rest, (open, close)) =
        BRACKETS.iter().find_map(|it| Some((text.strip_prefix(it.0)?, it)))?;
    let is_bracket = |it| close.starts_with(it) || (open.contains(it) && "{(<".contains(it));
    let (inside, rest) = rest.split_at(rest.find(is_bracket)?);
    Some((inside, rest.strip_prefix(close)?))
}

/// If `text` starts with `$NAME`, `$env:NAME` or `%NAME%`: the name, and the text after the
/// reference.
fn bare(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix(['$', '%'])?;
    let (name, after) = name_of(rest.strip_prefix("env:").unwrap_or(rest));
    let after = if text.starts_with('%') { after.strip_prefix('%')? } else { after };
    let is_name = name.len() > 2
        && name.starts_with(|first: char| first.is_ascii_uppercase())
        && !name.bytes().any(|byte| byte.is_ascii_lowercase());
    // PowerShell's `$env:NAME = …` sets the variable.
    let is_set = text.starts_with("$env:") && after.trim_start_matches(' ').starts_with('=');
    (is_name && !is_set && !looks_like_token(name)).then_some((name, after))
}

fn name_of(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len()),
    )
}
