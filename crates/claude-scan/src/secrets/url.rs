//! Secrets in a URL, well-formed or not.

use claude_model::looks_like_token;
use percent_encoding::percent_decode_str;

use super::name::{self, Meaning};
use super::{reference, value};

/// Whether a URL has a user, a query or a token, by value or by reference.
pub(crate) fn url_may_sign_in(address: &str) -> bool {
    let authority = address.split_once("://").map_or(address, |it| it.1).split('/').next();
    address.contains('?')
        || authority.is_some_and(|authority| authority.contains('@'))
        || !secret_parts(&reference::literal_part(address)).is_empty()
}

/// The parts of `url` that hold a secret. References have been taken out of it.
pub(super) fn secret_parts(url: &str) -> Vec<&'static str> {
    let (scheme, rest) =
        url.split_once("://").filter(|it| !it.0.contains(['/', '?'])).unwrap_or(("", url));
    // A password manager's reference, such as `op://vault/item/field`.
    if scheme.rsplit(|it: char| !it.is_ascii_alphanumeric()).next() == Some("op") {
        return Vec::new();
    }
    let (address, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    // Package URLs pin a commit, which looks like a token and is none.
    let is_source = scheme.contains("git") || host.contains("github") || host.contains("gitlab");
    let is_token = |piece: &str| {
        let is_hash = piece.len() >= 40 && piece.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_uuid =
            piece.len() == 36 && piece.matches('-').count() == 4 && looks_like_token(piece);
        (is_uuid || value::is_credential(piece)) && !(is_source && is_hash)
    };
    let is_secret_pair = |pair: &str| match pair.split_once('=') {
        Some((key, value)) => is_secret_parameter(key, value) || is_token(key),
        None => is_token(pair),
    };
    // Generated host names are common and lower-case. Anything else there was pasted by mistake.
    let in_host = host.split(['.', ':', ';', ' ', '\\']).any(|label| {
        label.bytes().any(|byte| byte.is_ascii_uppercase() || byte == b'=') && is_secret_pair(label)
    });
    // With the host left out, the password stands where a port would.
    let after_colon = host.split_once(':').filter(|_| !host.starts_with('[')).map_or("", |it| it.1);
    let has_login_only = !after_colon.starts_with(|it: char| it.is_ascii_digit())
        && value::looks_like_password(after_colon);
    // A sign-in service's path starts with the tenant.
    let mut follows_name = host.starts_with("login.");
    let in_path = path.split(['/', ';', '@', ' ']).any(|piece| {
        let is_identifier = std::mem::replace(&mut follows_name, name::leads_to_identifier(piece));
        !is_identifier && is_secret_pair(piece)
    });
    let parts = [
        ("user", user_has_secret(user) || has_login_only || has_unescaped_password(url)),
        ("host", in_host),
        ("path", in_path),
        ("query", query.split(['&', ';', '?', '#', ' ']).any(is_secret_pair)),
    ];
    parts.into_iter().filter(|part| part.1).map(|part| part.0).collect()
}

/// Whether a parameter of the query has a secret's name, and a literal value.
pub(super) fn has_named_secret(url: &str) -> bool {
    let mut pairs = url.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
    pairs.any(|(key, value)| {
        name::meaning(key) != Meaning::Neutral && is_secret_parameter(key, value)
    })
}

fn is_secret_parameter(key: &str, value: &str) -> bool {
    // Azure Functions call their key `code`.
    let meaning = if key == "code" { Meaning::Likely } else { name::meaning(key) };
    let decoded = percent_decode_str(value).decode_utf8_lossy();
    value::is_secret(meaning, value) || has_unescaped_password(&decoded)
}

/// `user:password`, or a token as the user.
pub(super) fn user_has_secret(user: &str) -> bool {
    let (name, password) = user.split_once(':').unwrap_or((user, ""));
    value::is_secret(Meaning::Neutral, name) || value::is_secret(Meaning::Secret, password)
}

/// A password with a `/`, `?`, `#` or `;` in it, which no parser takes for one.
pub(super) fn has_unescaped_password(url: &str) -> bool {
    let login =
        url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@')?.0.split_once(':'));
    login.is_some_and(|(name, password)| {
        let after_digits = password.trim_start_matches(|it: char| it.is_ascii_digit());
        let is_port = after_digits.len() < password.len() && after_digits.starts_with(['/', '?']);
        !name.contains(['/', '?', '[']) && !is_port && value::is_secret(Meaning::Secret, password)
    })
}
