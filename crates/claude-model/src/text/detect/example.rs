//! Tells example values from real secrets. An example looks like a secret, so it is withheld from
//! output, but it is not reported as a finding. A placeholder, such as `YOUR_API_KEY`, does not
//! even look like a secret and is shown.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::code::holds_secret_in_code;
use super::name::{self, Meaning};
use super::placeholder::{WORDS, words_of};
use super::recognise::find_all;
use super::token::has_issuer_prefix;
use super::value::is_credential;

/// The example passwords in manuals are usually made of these words and the placeholder words.
const STOCK_WORDS: &[&str] =
    &["admin", "db", "dev", "guest", "local", "new", "old", "root", "secure", "strong", "user"];

/// A value is taken to be test data if one of its words starts with one of these.
const TEST_WORDS: [&str; 5] = ["dummy", "fake", "mock", "sample", "test"];

/// The start of the signature of the sample token on jwt.io, which most manuals copy.
const SAMPLE_SIGNATURE: &str = ".SflKxwRJSMeKKF2QT4fw";

/// A token that is at least this long may be complete, even if an ellipsis follows it.
const SHORTEST_WHOLE_TOKEN: usize = 36;

/// Whether the recognisable secret at `range` of `text` is only an example.
pub(super) fn is_example_in(text: &str, range: &Range<usize>) -> bool {
    let part = |range| text.get(range).unwrap_or_default();
    let (before, secret) = (part(0..range.start), part(range.clone()));
    let after = part(range.end..text.len());
    if let Some((user, host)) = before.strip_suffix(':').zip(after.strip_prefix('@')) {
        let repeats_user = user.strip_suffix(secret).is_some_and(|it| it.ends_with("://"));
        let is_default = repeats_user
            || (is_example(secret) && secret.contains(char::is_numeric))
            || is_respelled_word(secret);
        return is_local_or_made_up(host) && is_default;
    }
    let is_unsigned = secret.starts_with("eyJ") && secret.matches('.').count() < 2;
    let is_cut_off = (after.starts_with("...") || after.starts_with('…'))
        && (secret.len() < SHORTEST_WHOLE_TOKEN || is_unsigned);
    // A private key has line breaks, and its Base64 may hold any word by chance.
    is_cut_off || (!before.ends_with("-----") && is_example(secret))
}

/// `text` without the passwords of logins such as `postgres://postgres:postgres@localhost`.
pub fn without_default_logins(text: &str) -> String {
    let (mut kept, mut start) = (String::new(), 0);
    let logins = if text.contains('@') { find_all(text) } else { Vec::new() };
    for range in logins {
        if let Some(before) = text.get(start..range.start).filter(|it| it.ends_with(':'))
            && text.as_bytes().get(range.end) == Some(&b'@')
            && is_example_in(text, &range)
        {
            kept.push_str(before);
            start = range.end;
        }
    }
    kept + text.get(start..).unwrap_or_default()
}

/// `POSTGRES_PASSWORD=postgres` or `MYSQL_ROOT_PASSWORD=root`: the name gives the value away.
pub fn is_word_of_name(name: &str, value: &str) -> bool {
    name.split(['_', '-', '.']).any(|word| word.eq_ignore_ascii_case(value))
}

/// `s3cret` or `P@ssw0rd1`: a placeholder's word, with digits and marks for some of its letters.
fn is_respelled_word(value: &str) -> bool {
    let letter = |mark: char| match mark {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' | '@' => 'a',
        '5' | '$' => 's',
        other => other.to_ascii_lowercase(),
    };
    let word = value.trim_end_matches(|it: char| !it.is_alphabetic());
    WORDS.contains(&word.chars().map(letter).collect::<String>().as_str())
}

/// Whether `value` is an example, wherever it stands.
pub(super) fn is_example(value: &str) -> bool {
    is_made_of_stock_words(value)
        || is_typed_pattern(value)
        || value.contains(SAMPLE_SIGNATURE)
        || (value.starts_with("eyJ") && value.split('.').all(is_harmless_part_of_token))
}

/// `localhost`, a container's one-word name, or a domain that is reserved for examples.
fn is_local_or_made_up(address: &str) -> bool {
    let mut parts = address.split(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it));
    let host = parts.next().unwrap_or_default().trim_end_matches('.');
    !host.contains('.') || host == "127.0.0.1" || host.split('.').any(|label| label == "example")
}

/// Whether `value` only describes a secret, like `newPassword123`, `test-cookie-1` or
/// `shop-api-secret`.
fn is_made_of_stock_words(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let words: Vec<_> = words_of(value).filter_map(|range| lower.get(range)).collect();
    let Some(last) = words.last() else { return false };
    let is_stock = |word: &&str| WORDS.contains(word) || STOCK_WORDS.contains(word);
    let is_for_test = |word: &&str| TEST_WORDS.iter().any(|start| word.starts_with(start));
    let names_a_secret = lower.ends_with(last)
        && words.len() > 1
        && (*last == "key" || (last.len() > 4 && name::meaning(last) == Meaning::Secret));
    (words.iter().all(is_stock) || words.iter().any(is_for_test) || names_a_secret)
        && !has_issuer_prefix(value)
        && !is_credential(value)
}

/// Whether `value` is a pattern that a person typed, not a generated key: `A1B2C3D4E5F6G7H8`,
/// `0123456789abcdef` or `1x0000000000000000A`.
fn is_typed_pattern(value: &str) -> bool {
    let letters = value.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphabetic(), "");
    let repeats = value.as_bytes().array_windows().filter(|[this, next]| this == next).count();
    letters.contains("abcdefgh")
        || value.contains("0123456789")
        || repeats * 2 > value.len()
        || value.split_once(['-', '_']).is_some_and(|(_, after_prefix)| counts_up(after_prefix))
}

/// Whether the text is made of runs such as `abc` and `123`.
fn counts_up(text: &str) -> bool {
    let mut runs = text.as_bytes().chunk_by(|this, next| this.checked_add(1) == Some(*next));
    !text.is_empty() && runs.all(|run| run.len() >= 3)
}

/// Whether one dot-separated part of a JSON Web Token is harmless: it is too short to be a
/// signature, or it decodes to JSON that holds no secret, as the token's header does.
fn is_harmless_part_of_token(part: &str) -> bool {
    const SHORTEST_SIGNATURE: usize = 16;
    let base64 = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
    let json = base64.decode(part).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    part.len() < SHORTEST_SIGNATURE
        || json.is_some_and(|json| {
            json.ends_with('}')
                && !json.split('"').any(is_credential)
                && !holds_secret_in_code(&json)
        })
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use base64::engine::general_purpose::URL_SAFE_NO_PAD;

    use super::*;
    use crate::detect::{recognisable_secrets, withhold};

    const RANDOM: &str = "r8Tq2Zc27Lm9Xv4Kd7Wz1Bn6Hy3Fs0Pj5Gc8";

    fn encoded(json: &str) -> String {
        URL_SAFE_NO_PAD.encode(json)
    }

    #[test]
    fn example_is_withheld_and_not_reported() {
        let header = encoded(r#"{"alg":"HS256","typ":"JWT"}"#);
        for text in [
            format!("Bearer {}...", &header[..21]),
            format!("{header}.{}…", &header[..22]),
            format!("{header}.payload.signature"),
            format!("{}_{}...", "ghp", &RANDOM[..20]),
            format!("https://host/add?config={}", encoded(r#"{"url":"https://a.test/mcp"}"#)),
            format!("{}SyA1B2C3D4E5F6G7H8I9J0K1L2M3", "AIza"),
            "secret: 2x0000000000000000000000000BB".into(),
            "password: \"myNewStrongPassword42\"".into(),
            "postgres://shop:shop@store:5432/shop".into(),
            "mysql://app:admin123@db.example.com/shop".into(),
            "mongodb+srv://admin:s3cret@cluster0.example.net".into(),
            "mysql://app:P@ssw0rd1@localhost/shop".into(),
        ] {
            assert_ne!(withhold(&text), text);
            assert!(recognisable_secrets(&text).is_empty(), "{text}");
        }
    }

    #[test]
    fn secret_that_resembles_an_example_is_reported() {
        let header = encoded(r#"{"alg":"HS256","typ":"JWT"}"#);
        for text in [
            format!("{header}.{}.{RANDOM}", encoded(r#"{"sub":"jo"}"#)),
            format!("For example {}_{RANDOM}...", "ghp"),
            format!("{}_test_{RANDOM}", "sk"),
            format!("token: test_{RANDOM}"),
            encoded(&format!(r#"{{"k":"{RANDOM}"}}"#)),
            encoded(r#"{"password":"Maple7river"}"#),
            "postgres://shop:shop@db.corp.test/shop".into(),
            "mysql://app:admin123@db.corp.test/shop".into(),
            "mysql://app:Maple7river@db/shop".into(),
            "mysql://app:s3cret@db.corp.test/shop".into(),
        ] {
            assert_eq!(recognisable_secrets(&text).len(), 1, "{text}");
        }
    }
}
