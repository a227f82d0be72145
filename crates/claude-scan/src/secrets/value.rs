//! Telling a secret from a reference, a placeholder, a path or a setting.

use std::borrow::Cow;

use claude_model::{has_issuer_prefix, looks_like_token};

use super::name::{self, Meaning};

/// Stands where a reference or a `<placeholder>` was.
const GAP: char = '\u{1}';

/// What opens and closes a reference, in the syntax of any client.
const REFERENCES: [(&str, &str); 7] = [
    ("${{", "}}"),
    ("${", "}"),
    ("{{", "}}"),
    ("{env:", "}"),
    ("{file:", "}"),
    ("$(", ")"),
    ("<", ">"),
];

const PLACEHOLDER_MARKS: [&str; 14] = [
    "your",
    "xxxx",
    "example",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "replace",
    "redacted",
    "dummy",
    "insert",
    "***",
    "...",
    "…",
];

/// A value made of these words alone describes a secret, and is none.
const PLACEHOLDER_WORDS: [&str; 39] = [
    "access", "api", "apikey", "auth", "basic", "bearer", "client", "empty", "enter", "fake",
    "false", "fill", "goes", "here", "in", "key", "me", "my", "needed", "none", "not", "null",
    "optional", "pass", "password", "paste", "put", "pwd", "required", "sample", "secret", "set",
    "tbd", "test", "todo", "token", "true", "value", "xxx",
];

/// `text` with each reference replaced by a gap. A default, and a token that was pasted between
/// the braces, are on disk and so stay.
pub(super) fn literal_part(text: &str) -> Cow<'_, str> {
    if !text.contains(['$', '{', '<', '%']) {
        return text.into();
    }
    let mut literal = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        match reference(rest) {
            Some((kept, after)) => {
                literal.extend(kept.is_empty().then_some(GAP));
                literal.push_str(kept);
                rest = after;
            }
            None => {
                literal.push(first);
                rest = rest.get(first.len_utf8()..).unwrap_or_default();
            }
        }
    }
    literal.into()
}

/// If `text` starts with a reference: what is literal in it, and what follows it.
fn reference(text: &str) -> Option<(&str, &str)> {
    /// Bounds the search for a closing mark, which would otherwise be quadratic.
    const LONGEST: usize = 4096;
    if let Some((rest, close)) =
        REFERENCES.iter().find_map(|it| Some((text.strip_prefix(it.0)?, it.1)))
    {
        let end = rest.get(..rest.floor_char_boundary(LONGEST))?.find(close)?;
        let (inside, after) = (rest.get(..end)?, rest.get(end + close.len()..)?);
        let kept = match inside.split_once(":-") {
            Some((_, default)) if default.starts_with('$') => "",
            Some((_, default)) => default,
            None if is_credential(inside) => inside,
            None => "",
        };
        return Some((kept, after));
    }
    let rest = text.strip_prefix(['$', '%'])?;
    let rest = rest.strip_prefix("env:").unwrap_or(rest);
    let length = rest.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count();
    let (name, after) = rest.split_at_checked(length)?;
    let after = if text.starts_with('%') { after.strip_prefix('%')? } else { after };
    let is_name = name.starts_with(|first: char| first.is_ascii_uppercase())
        && !name.bytes().any(|byte| byte.is_ascii_lowercase());
    (is_name && length > 2 && !looks_like_token(name)).then_some(("", after))
}

/// Whether `value`, under a name with that meaning, is a secret as a whole.
pub(super) fn is_secret(meaning: Meaning, value: &str) -> bool {
    let shortest = match meaning {
        Meaning::Secret => 4,
        Meaning::Likely => 10,
        Meaning::Public => return has_issuer_prefix(value) && !is_placeholder(value),
        Meaning::Neutral => return is_credential(value),
    };
    let is_setting = value.starts_with("--")
        || (value.len() <= 5 && value.bytes().all(|byte| byte.is_ascii_digit()))
        || (meaning == Meaning::Likely && is_plain_words(value));
    let stands_for_one = value.contains(GAP) || value.contains("://") || is_variable_name(value);
    let is_literal = !is_setting && !stands_for_one && !is_path(value) && !is_placeholder(value);
    (value.len() >= shortest && is_literal) || is_credential(value)
}

/// Whether `word` is a secret by its looks alone. Unlike withholding, this must rarely be wrong.
pub(super) fn is_credential(word: &str) -> bool {
    const SHORTEST: usize = 12;
    let is_generated = |run: &str| {
        let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        run.len() >= SHORTEST
            && kinds.iter().filter(|kind| run.bytes().any(|byte| kind(&byte))).count() >= 2
            && looks_like_token(run)
    };
    let is_token = |part: &str| {
        (has_issuer_prefix(part)
            || part.split(|it: char| !it.is_ascii_alphanumeric()).any(is_generated))
            && !is_placeholder(part)
    };
    word.len() >= SHORTEST && !is_path(word) && word.split('/').any(is_token)
}

/// `GITHUB_TOKEN`.
pub(super) fn is_variable_name(text: &str) -> bool {
    text.contains('_')
        && text.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
        && !looks_like_token(text)
}

/// `oauth`, `service-account`.
fn is_plain_words(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_. ".contains(&byte))
        && !looks_like_token(text)
}

fn is_path(text: &str) -> bool {
    const EXTENSIONS: [&str; 16] = [
        "json", "yaml", "yml", "toml", "txt", "pem", "key", "p12", "js", "ts", "py", "jar", "gz",
        "tgz", "zip", "whl",
    ];
    let anchored = text.starts_with(['/', '\\', GAP])
        || ["~/", "./", "../", "~\\", ".\\"].iter().any(|start| text.starts_with(start))
        || matches!(text.as_bytes(), [_, b':', b'\\' | b'/', ..]);
    // Base64 may start with a slash too.
    (anchored && !text.contains(['+', '=']))
        || text.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

fn is_placeholder(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let tail = lower.rsplit(['-', '_']).next().unwrap_or_default();
    let repeats = tail.len() >= 3 && tail.bytes().all(|byte| Some(byte) == tail.bytes().next());
    let described = !lower.bytes().any(|byte| byte.is_ascii_digit())
        && name::words(text).next().is_some()
        && name::words(text)
            .filter_map(|it| lower.get(it))
            .all(|it| PLACEHOLDER_WORDS.contains(&it));
    described
        || (repeats && (tail.len() == lower.len() || tail.starts_with('x')))
        || tail == "here"
        || PLACEHOLDER_MARKS.iter().any(|mark| lower.contains(mark))
}
