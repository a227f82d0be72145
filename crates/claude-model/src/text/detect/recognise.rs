//! Finds the secrets that can be recognised in any text: a well-known issuer's token, a generated
//! word that the text itself calls a key, a private key, and a URL's password. False positives must
//! be rare, because whatever is found here is also removed from descriptions.

use alloc::vec::Vec;
use core::ops::Range;

use super::example::is_example_in;
use super::placeholder::is_placeholder;
use super::token::{after_issuer_prefix, looks_like_token};

/// Every issuer's tokens have at least this many characters after the prefix.
const SHORTEST: usize = 16;

/// The minimum length of a token without an issuer's prefix. Examples in manuals, such as
/// `abc123def456`, are shorter.
const SHORTEST_WITHOUT_PREFIX: usize = 20;

/// The first line of a private key in PEM form has 64 characters or more.
const SHORTEST_KEY: usize = 60;

/// Issuers' prefixes that also start ordinary names. They count only if a long generated string
/// follows.
const COMMON_PREFIXES: [&str; 9] =
    ["apify_api_", "dapi", "fc-", "nfp_", "phx_", "re_", "secret_", "sk_", "xai-"];

/// A text that ends with one of these, ignoring quotes, spaces, `=` and `:`, introduces a secret.
const NAMES_OF_SECRETS: &[&str] = &[
    "token",
    "secret",
    "password",
    "bearer",
    "basic",
    "apikey",
    "api_key",
    "api-key",
    "api key",
    "access_key",
    "secret_key",
    "?key",
    "&key",
];

/// In these addresses, the last part of the path is the key.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "/api/webhooks/"];

/// The most characters that are read for one login or Base64 key. The limit keeps the search
/// linear.
const LONGEST: usize = 512;

/// The byte ranges of the secrets in `text` that are worth reporting, sorted by their start. Ranges
/// may overlap.
pub fn recognisable_secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = find_all(text);
    found.retain(|secret| !is_example_in(text, secret));
    found
}

/// Like [`recognisable_secrets`], but includes example values, which are withheld although they are
/// not reported.
pub(super) fn find_all(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // Only a URL's password fits in so short a text.
    let has_colon = text.contains(':');
    if text.len() < SHORTEST && !has_colon {
        return found;
    }
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| !is_in_token(*byte)) {
        if at - start >= SHORTEST || matches!(byte, b'/' | b'+') {
            found.extend(secret_in_word(text, start..at));
        }
        start = at + 1;
    }
    if text.len() - start >= SHORTEST {
        found.extend(token_in(text, start..text.len()));
    }
    if has_colon && text.contains('@') {
        found.extend(text.match_indices("://").filter_map(|(at, _)| password_after(text, at + 3)));
    }
    if has_colon && text.contains('=') && text.contains("://") {
        found.extend(text.match_indices('=').filter_map(|(at, _)| password_in_query(text, at)));
    }
    if text.len() > SHORTEST_KEY && text.contains("-----") {
        const OPENING: &str = "PRIVATE KEY-----";
        found.extend(
            text.match_indices(OPENING).filter_map(|it| key_after(text, it.0 + OPENING.len())),
        );
    }
    found.sort_by_key(|range| range.start);
    found
}

/// The secret that starts in `word`. A word that is too short for a token may still be the start of
/// a Base64 key.
fn secret_in_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    if word.len() >= SHORTEST { token_in(text, word) } else { base64_at(text, word.start) }
}

/// The Base64 of a private key in PEM form, whose line breaks may be escaped.
fn key_after(text: &str, start: usize) -> Option<Range<usize>> {
    let is_in_key = |it: &u8| it.is_ascii_alphanumeric() || b"+/=\\ \t\r\n".contains(it);
    let end = start + text.get(start..)?.bytes().take_while(is_in_key).count();
    let first =
        text.get(start..end)?.split([' ', '\\', '\t', '\r', '\n']).find(|line| line.len() > 1)?;
    (first.len() >= SHORTEST_KEY && !is_placeholder(first)).then_some(start..end)
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The token in the word at `range`. A token may start after `_`, `-` or `.`, as in `github-ghp_…`.
fn token_in(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    /// Each try reads the rest of the word, so this keeps the search linear.
    const MOST_PARTS: usize = 16;
    let word = text.get(range.clone())?.trim_end_matches('.');
    let end = range.start + word.len();
    let (before, after) = (text.get(..range.start)?, text.get(range.end..)?);
    // The word may begin with the rest of an escape: `\n` or `%20`.
    let escape = usize::from(before.ends_with('\\')) + 2 * usize::from(before.ends_with('%'));
    let marks = word.match_indices(['_', '-', '.']).map(|(at, _)| at + 1);
    for at in [0, escape].into_iter().chain(marks).take(MOST_PARTS) {
        if is_issued(word.get(at..)?) {
            return Some(range.start + at..end);
        }
    }
    let is_wallet = word.len() == 42 && word.starts_with("0x");
    let is_named = word.len() >= SHORTEST_WITHOUT_PREFIX
        && !is_wallet
        && (ends_in_name_of_secret(before) || is_key_of_address(before, word, after))
        && (word.bytes().any(|byte| byte.is_ascii_digit()) || is_jumbled(word))
        && is_generated(word);
    if !is_named {
        return base64_at(text, range.start);
    }
    // A Base64 key can continue past the end of the word, with `+`, `/` or `=`.
    let is_base64 = |it: &u8| is_in_token(*it) || b"+/=".contains(it);
    let more = after.bytes().take_while(is_base64).count();
    Some(range.start..if more > 0 { range.end + more } else { end })
}

pub(super) fn is_issued(word: &str) -> bool {
    if word.len() <= SHORTEST {
        return false;
    }
    if let Some(rest) = after_issuer_prefix(word) {
        return rest.len() >= SHORTEST && is_generated(rest);
    }
    // Airtable's tokens.
    if word.starts_with("pat") && word.len() == 82 && word.find('.') == Some(17) {
        return !is_placeholder(word);
    }
    let is_long = |run: &str| {
        run.len() >= 24 && !run.contains('-') && looks_like_token(run) && !is_placeholder(word)
    };
    let mut rests = COMMON_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
    word.len() > 24 && rests.any(|rest| rest.split('_').take(2).any(is_long))
}

/// The Base64 key at `start`, if it follows the name of a secret. This finds keys in which an early
/// `/` or `+` ends the first word, as in `SECRET=ab/…`.
fn base64_at(text: &str, start: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at_checked(start)?;
    if !before.ends_with(['=', ':', ' ', '"', '\'']) || !ends_in_name_of_secret(before) {
        return None;
    }
    let is_base64 = |it: &u8| it.is_ascii_alphanumeric() || b"+/=".contains(it);
    let key = rest.get(..rest.bytes().take(LONGEST).take_while(is_base64).count())?;
    (key.len() >= 40 && is_jumbled(key) && is_generated(key)).then_some(start..start + key.len())
}

/// Whether `word` switches to upper case more often than an ordinary name does.
fn is_jumbled(word: &str) -> bool {
    let is_rise = |[this, next]: &&[u8; 2]| !this.is_ascii_uppercase() && next.is_ascii_uppercase();
    word.as_bytes().array_windows().filter(is_rise).count() * 6 >= word.len()
}

fn is_generated(word: &str) -> bool {
    let mut runs = word.split(['_', '-', '.']);
    (looks_like_token(word) || runs.any(|run| run.len() >= 20)) && !is_placeholder(word)
}

/// Whether `before` ends like `Bearer `, `--token `, `api_key=` or `"token": "`.
fn ends_in_name_of_secret(before: &str) -> bool {
    let name = before.trim_end_matches(['"', '\'', '`', '\\', ' ', '=', ':']);
    name.len() < before.len() && NAMES_OF_SECRETS.iter().any(|it| ends_in(name, it))
}

fn ends_in(text: &str, end: &str) -> bool {
    let tail = text.len().checked_sub(end.len()).and_then(|start| text.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(end))
}

/// Whether `word` is a key inside a URL: a webhook's key, a token in place of the user, or the part
/// after a Telegram bot's number.
fn is_key_of_address(before: &str, word: &str, after: &str) -> bool {
    let near = before.get(before.ceil_char_boundary(before.len().saturating_sub(64))..);
    let address = near.unwrap_or_default().rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_webhook = address.ends_with("/key/")
        || (address.ends_with('/') && WEBHOOKS.iter().any(|it| address.contains(it)));
    let is_user = address.ends_with("://") && after.starts_with('@') && !word.contains('.');
    let follows_number = address.strip_suffix(':').is_some_and(|it| it.ends_with(char::is_numeric));
    ((is_webhook || is_user) && word.contains(char::is_alphabetic))
        || (follows_number && word.starts_with("AA") && word.len() >= 34)
}

/// The value after the `=` at `at`, in `?password=…`.
fn password_in_query(text: &str, at: usize) -> Option<Range<usize>> {
    let names = ["?password", "&password", ";password"];
    let (before, rest) = (text.get(..at)?, text.get(at + 1..)?);
    if !names.iter().any(|name| ends_in(before, name)) {
        return None;
    }
    let password = rest.split(|it: char| it.is_whitespace() || "&;\"'`".contains(it)).next()?;
    is_literal(password).then_some(at + 1..at + 1 + password.len())
}

/// The password of the URL whose user name would begin at `start`. The password may contain
/// unescaped punctuation.
fn password_after(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text.get(start..)?;
    let is_in_url = |byte: &u8| !byte.is_ascii_whitespace() && !b"\"`".contains(byte);
    let length = rest.bytes().take(LONGEST).take_while(is_in_url).count();
    let url = rest.get(..rest.floor_char_boundary(length))?;
    let (user, after_user) = url.split_once(':')?;
    // The host follows the last `@` before the path.
    let first = after_user.find('@')?;
    let path =
        after_user.get(first..)?.find(['/', '?', ',']).map_or(after_user.len(), |it| first + it);
    let (password, _) = after_user.get(..path)?.rsplit_once('@')?;
    let after_port = password.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_port = after_port.len() < password.len() && after_port.starts_with(['/', '?', '#', ',']);
    let is_path = user.contains(['/', '?', '[', '{']);
    if is_path || is_port || !is_literal(password) {
        return None;
    }
    let start = start + user.len() + 1;
    Some(start..start + password.len())
}

fn is_literal(password: &str) -> bool {
    let is_reference = password.starts_with(['$', '<', '{', '[', '%'])
        && (password.ends_with(['>', '}', ']', ')', '%'])
            || !password.contains(char::is_lowercase));
    !password.is_empty() && !is_reference && !is_placeholder(password)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;
    use crate::withhold;

    const RANDOM: &str = "r8Tq2Zc27Lm9Xv4Kd7Wz1Bn6Hy3Fs0Pj";

    #[test]
    fn secret_is_withheld_and_the_rest_is_kept() {
        for prefix in ["ghp_", "sk-ant-api03-", "xoxb-12-", "AKIA", "eyJ", "glpat-", "xai-"] {
            let escaped = [("a%20", ""), ("a\\n", "")];
            let plain = [("Use ", "."), ("gh-", ""), ("`", "`"), ("é=", "&a"), ("", "/x")];
            for (before, after) in plain.into_iter().chain(escaped) {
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
            (&format!("run --token {RANDOM}"), "run --token [withheld]"),
            (&format!("SECRET=a/{RANDOM}+Gk3Rt/b c"), "SECRET=[withheld] c"),
            (&format!("https://{RANDOM}@host"), "https://[withheld]@host"),
            (&format!("https://host/?key={RANDOM}"), "https://host/?key=[withheld]"),
            (&format!("chat.test/api/webhooks/1/{RANDOM}"), "chat.test/api/webhooks/1/[withheld]"),
            (&format!("https://host/with/key/{RANDOM}"), "https://host/with/key/[withheld]"),
            (&format!("/bot71:AA{RANDOM} x"), "/bot71:[withheld] x"),
            ("jdbc:a://db?user=jo&password=tiger&b", "jdbc:a://db?user=jo&password=[withheld]&b"),
            (
                &format!("https://host/?api_key={RANDOM}+a/b=&c"),
                "https://host/?api_key=[withheld]&c",
            ),
        ] {
            assert_eq!(withhold(text), kept);
        }
    }

    #[test]
    fn default_login_is_withheld_and_not_reported() {
        let text = "postgres://postgres:postgres@localhost:5432/db";
        assert_eq!(withhold(text), "postgres://postgres:[withheld]@localhost:5432/db");
        assert!(recognisable_secrets(text).is_empty());
        for other in ["a://root:root@localhost.corp.test", "a://chroot:root@localhost"] {
            assert_eq!(recognisable_secrets(other).len(), 1, "{other}");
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
            "a://db?password=${PW} re_export_everything_from_here",
            "the token 0x71C7656EC7ab88b098defB751B7401B5f6d8976F, secret: prod/shop/db",
            "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        ] {
            assert_eq!(withhold(text), text);
        }
        // These values follow the name of a secret but do not look generated, so they are not
        // findings in a skill's body.
        assert!(
            find_all("secret: projects/481516234/secrets/a, token: claude-sonnet-4-5").is_empty()
        );
    }
}
