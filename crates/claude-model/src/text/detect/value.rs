//! Telling a secret from a placeholder, a path or a setting.

use super::name::{self, Meaning};
use super::placeholder::is_placeholder;
use super::token::{has_issuer_prefix, looks_like_token};

/// The character that replaces a reference, a `<placeholder>` or a withheld secret during a search.
pub(super) const GAP: char = '\u{1}';

/// A value with one of these prefixes only says where the secret is kept.
const POINTERS: [&str; 6] = ["env:", "file:", "arn:", "vault:", "keychain:", "keyring:"];

/// Values that choose a mode and are not secret. The last two are dummy keys for local model
/// servers.
const SETTINGS: [&str; 9] =
    ["auto", "default", "disabled", "enabled", "inherit", "oauth", "prompt", "ollama", "lm-studio"];

/// How public SSH keys and checksums start.
const PUBLIC_PREFIXES: [&str; 4] = ["AAAAB3Nza", "AAAAC3Nza", "sha256-", "sha512-"];

/// Whether `value`, under a name with that meaning, is a secret as a whole.
pub(super) fn is_secret(meaning: Meaning, value: &str) -> bool {
    let shortest = match meaning {
        Meaning::Secret if is_password_between_marks(value) => return true,
        Meaning::Secret => 4,
        Meaning::Likely => 8,
        Meaning::Login if value.contains(':') => {
            return value.split(':').skip(1).any(|it| is_secret(Meaning::Likely, it));
        }
        Meaning::Login | Meaning::Public => {
            return has_issuer_prefix(value) && !is_placeholder(value);
        }
        Meaning::Possible => return looks_like_password(value) || is_credential(value),
        Meaning::Neutral => return is_credential(value) || is_strong_password(value),
    };
    if POINTERS.iter().chain(&PUBLIC_PREFIXES).any(|start| value.starts_with(start)) {
        return false;
    }
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let is_setting = value.starts_with("--")
        || (is_number && (value.len() <= 5 || meaning == Meaning::Likely))
        || SETTINGS.iter().any(|word| word.eq_ignore_ascii_case(value))
        || is_colour(value)
        || is_wallet(value)
        || (name::is_header(value) && !value.contains(char::is_numeric))
        || is_secret_manager_path(value)
        || (meaning == Meaning::Likely && is_plain_words(value));
    let is_variable = is_variable_name(value)
        && !(value.ends_with(char::is_numeric) && name::meaning(value) == Meaning::Neutral);
    let stands_for_one = value.contains(GAP) || value.contains("://") || is_variable;
    let is_literal = !is_setting && !stands_for_one && !is_path(value) && !is_placeholder(value);
    (value.len() >= shortest && is_literal) || is_credential(value)
}

/// Whether `word` is a secret, judged only by its appearance. False positives must be rare.
pub fn is_credential(word: &str) -> bool {
    const SHORTEST: usize = 12;
    let is_generated = |run: &str| {
        let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        // A container's id, a short commit and a time.
        let is_identifier = (run.len() < 20 && run.bytes().all(|it| it.is_ascii_hexdigit()))
            || (run.len() <= 16
                && run.bytes().all(|it| it.is_ascii_digit() || b"TZ".contains(&it)))
            || is_wallet(run);
        run.len() >= SHORTEST
            && !is_identifier
            && kinds.iter().filter(|kind| run.bytes().any(|byte| kind(&byte))).count() >= 2
            && looks_like_token(run)
    };
    let is_token = |part: &str| {
        (has_issuer_prefix(part)
            || part.split(|it: char| !it.is_ascii_alphanumeric()).any(is_generated))
            && !is_placeholder(part)
    };
    let is_public = PUBLIC_PREFIXES.iter().any(|start| word.starts_with(start)) || is_host(word);
    word.len() >= SHORTEST && !is_public && !is_path(word) && word.split('/').any(is_token)
}

/// Whether `word` is a credential that is too long, and mixes too many kinds of character, to be a
/// hash or a typical identifier.
pub(super) fn is_long_token(word: &str) -> bool {
    word.split(|it: char| !it.is_ascii_alphanumeric()).any(|run| {
        run.len() >= 24 && looks_like_password(run) && run.matches(char::is_numeric).count() > 1
    }) && is_credential(word)
}

fn is_wallet(text: &str) -> bool {
    let digits = text.strip_prefix("0x").unwrap_or_default();
    digits.len() == 40 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `text` is a host name, such as `shop.c9akciq32xyz.rds.test:5432`. Generated host names
/// are common, and are in lower case.
fn is_host(text: &str) -> bool {
    let host = text.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches(':');
    let last = host.rsplit('.').next().unwrap_or_default();
    host.matches('.').count() >= 2
        && host
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b".-".contains(&it))
        && last.len() <= 8
        && last.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// `GITHUB_TOKEN`, but not `WINTER_2024`.
pub fn is_variable_name(text: &str) -> bool {
    text.contains('_')
        && text.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
        && text
            .split('_')
            .all(|word| word.len() < 3 || word.contains(|it: char| it.is_ascii_uppercase()))
        && !looks_like_token(text)
}

/// One word, or several in one case: `Authorization`, `service-account`, `localhost:8080`.
fn is_plain_words(text: &str) -> bool {
    let parts_words = |it: char| "-_.,:/@ ".contains(it);
    let has_one_case = !text.contains(char::is_uppercase) || !text.contains(char::is_lowercase);
    let is_phrase = has_one_case
        && text.contains(parts_words)
        && text.chars().all(|it| it.is_alphanumeric() || parts_words(it));
    // `neo4j/winter24`: a word with a number after it is how people choose passwords.
    let last = text.rsplit(parts_words).next().unwrap_or_default();
    let word = last.trim_end_matches(|it: char| it.is_ascii_digit());
    let ends_like_password = word.len() >= 4 && last.len() >= word.len() + 2;
    (is_phrase || text.chars().all(char::is_alphabetic))
        && !ends_like_password
        && !looks_like_token(text)
}

fn is_colour(text: &str) -> bool {
    text.strip_prefix('#')
        .is_some_and(|it| it.len() <= 8 && it.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Whether `text` is a path such as `prod/shop/db`, under which a secret manager stores a secret.
fn is_secret_manager_path(text: &str) -> bool {
    text.matches('/').count() >= 2 && !text.contains(char::is_uppercase) && is_plain_words(text)
}

/// Whether `word` has a letter and also a digit or one of `!#$%^&`, unlike a word in a sentence.
pub fn has_letter_and_digit_or_symbol(word: &str) -> bool {
    let inner = word.trim_end_matches(['.', '!', '?', ')', '*', ':']);
    word.contains(char::is_alphabetic)
        && inner.contains(|it: char| it.is_ascii_digit() || "!#$%^&".contains(it))
}

/// Whether `word` looks like `Winter24` or `winter24!`, and not like a package, version, port or
/// path.
pub(super) fn looks_like_password(word: &str) -> bool {
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    word.len() >= 8
        && has_letter_and_digit_or_symbol(word)
        && (has_both_cases || word.contains(['!', '#', '$', '%', '^', '&']))
        && !word.contains(['/', '\\', '.', ':', '=', '-', ' ', GAP])
        && !is_placeholder(word)
}

/// Whether `word` has both cases, a digit and a symbol, as password rules demand. Ordinary names do
/// not.
fn is_strong_password(word: &str) -> bool {
    let kinds = [char::is_uppercase, char::is_lowercase, char::is_numeric];
    kinds.iter().all(|kind| word.contains(kind))
        && word.contains(['!', '#', '$', '&'])
        && !word.starts_with(['#', '$'])
        && word.chars().all(|it| it.is_alphanumeric() || "!#$&@*_".contains(it))
        && looks_like_password(word)
}

/// Whether `text` is a password such as `/Winter24` or `{Winter24}`, which only starts like a path
/// or a placeholder.
pub(super) fn is_password_between_marks(text: &str) -> bool {
    let word = text.trim_start_matches(['/', '-', '[', '{']).trim_end_matches([']', '}']);
    word.len() < text.len() && looks_like_password(word) && name::meaning(word) == Meaning::Neutral
}

fn is_path(text: &str) -> bool {
    const EXTENSIONS: [&str; 17] = [
        "json", "yaml", "yml", "toml", "txt", "pem", "crt", "key", "p12", "js", "ts", "py", "jar",
        "gz", "tgz", "zip", "whl",
    ];
    // Base64 can start with a slash too, so check that a plausible folder name follows.
    let top_folder =
        text.strip_prefix('/').and_then(|rest| rest.split('/').next()).filter(|name| {
            !name.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
                && !text.contains(['+', '='])
        });
    top_folder.is_some()
        || text.starts_with(['\\', GAP])
        || ["~/", ".ssh/", "./", "../", "~\\", ".\\"].iter().any(|start| text.starts_with(start))
        || matches!(text.as_bytes(), [_, b':', b'\\' | b'/', ..])
        || text.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}
