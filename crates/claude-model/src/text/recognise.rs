//! Secrets that can be recognised in any text: a well-known issuer's token, a generated word that
//! the text itself calls a key, a private key, and a URL's password. This must rarely be wrong, since it takes
//! words out of descriptions.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::placeholder::is_placeholder;
use super::token::{after_issuer_prefix, looks_like_token};

/// No issuer puts less after its prefix.
const SHORTEST: usize = 16;

/// Examples in manuals, such as `abc123def456`, are shorter.
const SHORTEST_WITHOUT_PREFIX: usize = 20;

const NAMES_OF_SECRETS: [&str; 8] =
    ["token", "secret", "password", "apikey", "api_key", "api-key", "access_key", "secret_key"];

/// `text` with `[withheld]` in place of each recognisable secret.
pub fn withhold(text: &str) -> Cow<'_, str> {
    let secrets = recognisable_secrets(text);
    if secrets.is_empty() {
        return text.into();
    }
    let (mut kept, mut start) = (String::new(), 0);
    for secret in secrets {
        if let Some(before) = text.get(start..secret.start) {
            kept.push_str(before);
            kept.push_str("[withheld]");
        }
        start = start.max(secret.end);
    }
    kept.push_str(text.get(start..).unwrap_or_default());
    kept.into()
}

/// Where the recognisable secrets in `text` are, by their start. Two may overlap.
pub fn recognisable_secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    for word in text.as_bytes().split(|byte| !is_in_token(*byte)) {
        if word.len() >= SHORTEST {
            found.extend(token_in(text, start..start + word.len()));
        }
        start += word.len() + 1;
    }
    if text.contains('@') {
        found.extend(text.match_indices("://").filter_map(|(at, _)| password_after(text, at + 3)));
    }
    if text.contains("-----") {
        const OPENING: &str = "PRIVATE KEY-----";
        found.extend(
            text.match_indices(OPENING).filter_map(|it| key_after(text, it.0 + OPENING.len())),
        );
    }
    found.sort_by_key(|range| range.start);
    found
}

/// The Base64 of a private key in PEM form, whose line breaks may be escaped.
fn key_after(text: &str, start: usize) -> Option<Range<usize>> {
    let is_in_key = |it: &u8| it.is_ascii_alphanumeric() || b"+/=\\ \r\n".contains(it);
    let end = start + text.get(start..)?.bytes().take_while(is_in_key).count();
    let first = text.get(start..end)?.split([' ', '\\', '\r', '\n']).find(|line| line.len() > 1)?;
    (first.len() >= 60 && !is_placeholder(first)).then_some(start..end)
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The token in the word at `range`. It may start after a mark, as in `github-ghp_…`.
fn token_in(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    /// Each try reads the rest of the word, so this keeps the search linear.
    const MOST_PARTS: usize = 16;
    let word = text.get(range.clone())?.trim_end_matches('.');
    let end = range.start + word.len();
    let marks = word.match_indices(['_', '-', '.']).map(|(at, _)| at + 1);
    for at in [0].into_iter().chain(marks).take(MOST_PARTS) {
        if let Some(rest) = after_issuer_prefix(word.get(at..)?)
            && rest.len() >= SHORTEST
            && is_generated(rest)
        {
            return Some(range.start + at..end);
        }
    }
    let is_named = word.len() >= SHORTEST_WITHOUT_PREFIX
        && ends_in_name_of_secret(text.get(..range.start)?)
        && word.bytes().any(|byte| byte.is_ascii_digit())
        && is_generated(word);
    // Base64 goes on where a word ends.
    let is_base64 = |it: &u8| is_in_token(*it) || b"+/=".contains(it);
    is_named.then(|| {
        let more = text.get(range.end..).unwrap_or_default().bytes().take_while(is_base64).count();
        range.start..if more > 0 { range.end + more } else { end }
    })
}

fn is_generated(word: &str) -> bool {
    let mut runs = word.split(['_', '-', '.']);
    (looks_like_token(word) || runs.any(|run| run.len() >= 20)) && !is_placeholder(word)
}

/// `Bearer `, `api_key=` or `"token": "`.
fn ends_in_name_of_secret(before: &str) -> bool {
    let is_quote_or_space = |it| matches!(it, '"' | '\'' | '`' | '\\' | ' ');
    let ends_in = |text: &str, name: &str| {
        let tail = text.len().checked_sub(name.len()).and_then(|start| text.get(start..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(name))
    };
    let before = before.trim_end_matches(is_quote_or_space);
    let Some(name) = before.strip_suffix(['=', ':']) else { return ends_in(before, "bearer") };
    let name = name.trim_end_matches(is_quote_or_space);
    NAMES_OF_SECRETS.iter().any(|it| ends_in(name, it))
}

/// The password of the URL whose user would begin at `start`. It may hold any mark, unescaped.
fn password_after(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST_LOGIN: usize = 512;
    let rest = text.get(start..)?;
    let is_in_url = |byte: &u8| !byte.is_ascii_whitespace() && !b"\"`".contains(byte);
    let length = rest.bytes().take(LONGEST_LOGIN).take_while(is_in_url).count();
    let url = rest.get(..rest.floor_char_boundary(length))?;
    let (user, after_user) = url.split_once(':')?;
    // The host follows the last `@` before the path.
    let first = after_user.find('@')?;
    let path =
        after_user.get(first..)?.find(['/', '?', ',']).map_or(after_user.len(), |it| first + it);
    let (password, _) = after_user.get(..path)?.rsplit_once('@')?;
    let is_reference = password.starts_with(['$', '<', '{', '[', '%'])
        && (password.ends_with(['>', '}', ']', ')', '%'])
            || !password.contains(char::is_lowercase));
    let after_port = password.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_port = after_port.len() < password.len() && after_port.starts_with(['/', '?', '#', ',']);
    let is_path = user.contains(['/', '?', '[', '{']);
    if is_path || is_port || is_reference || password.is_empty() || is_placeholder(password) {
        return None;
    }
    let start = start + user.len() + 1;
    Some(start..start + password.len())
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    const RANDOM: &str = "r8Tq2Zc27Lm9Xv4Kd7Wz1Bn6Hy3Fs0Pj";

    #[test]
    fn secret_is_withheld_and_the_rest_is_kept() {
        for prefix in ["ghp_", "sk-ant-api03-", "xoxb-12-", "AKIA", "eyJ", "glpat-"] {
            for (before, after) in
                [("Use ", "."), ("gh-", ""), ("`", "`"), ("é=", "&a"), ("", "/x")]
            {
                let text = format!("{before}{prefix}{RANDOM}{after}");
                assert_eq!(withhold(&text), format!("{before}[withheld]{after}"));
            }
        }
        for (text, kept) in [
            ("at postgres://app:tiger@db/app now", "at postgres://app:[withheld]@db/app now"),
            ("redis://:s3/c#r@t@cache/@x", "redis://:[withheld]@cache/@x"),
            ("https://jo@corp.test:tiger@host", "https://jo@corp.test:[withheld]@host"),
            ("a://u:tiger@h,b://u:lion@h", "a://u:[withheld]@h,b://u:[withheld]@h"),
            (&format!("https://x:ghp_{RANDOM}@host"), "https://x:[withheld]@host"),
            (&format!("Send Bearer {RANDOM}."), "Send Bearer [withheld]."),
            (
                &format!("https://host/?api_key={RANDOM}+a/b=&c"),
                "https://host/?api_key=[withheld]&c",
            ),
        ] {
            assert_eq!(withhold(text), kept);
        }
    }

    #[test]
    fn words_and_examples_are_kept() {
        for text in [
            "sk-learn-classification-pipeline, task-management-dashboard-v2, npm_config_registry_url",
            "hf_transformers_cache_directory ASIA_PACIFIC_REGION_ENDPOINT",
            "Set ghp_xxxxxxxxxxxxxxxxxxxxxxxx, sk-your-api-key-goes-right-here or AKIAIOSFODNN7EXAMPLE",
            "postgres://user:password@localhost mysql://${USER}:${PASS}@db a://u:<pw>@h a://u:$PW@h",
            "http://localhost:3000/@owner/x https://host/a:b@c git@host:a/b https://host, jo@host",
            "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, token: claude-sonnet-4-5",
        ] {
            assert_eq!(withhold(text), text);
        }
    }
}
