//! Secrets in a URL, well-formed or not.

use alloc::vec::Vec;

use percent_encoding::percent_decode_str;

use super::name::{self, Meaning};
use super::token::looks_like_token;
use super::{reference, value};

/// Whether a URL has a user, a query or a token, by value or by reference.
pub fn url_may_sign_in(address: &str) -> bool {
    let authority = address.split_once("://").map_or(address, |it| it.1).split('/').next();
    address.contains('?')
        || authority.is_some_and(|authority| authority.contains('@'))
        || !secret_parts_of_url(address).is_empty()
}

/// Which of `user`, `host`, `path` and `query` hold a secret.
pub fn secret_parts_of_url(url: &str) -> Vec<&'static str> {
    let mut parts: Vec<_> = secrets(&reference::literal_part(url)).iter().map(|it| it.0).collect();
    parts.dedup();
    parts
}

/// Each secret in `url`, paired with the name of the URL's part that holds it. The caller must
/// already have removed references from `url`.
pub(super) fn secrets<'u>(url: &'u str) -> Vec<(&'static str, &'u str)> {
    let (scheme, rest) =
        url.split_once("://").filter(|it| !it.0.contains(['/', '?'])).unwrap_or(("", url));
    // A password manager's reference, such as `op://vault/item/field`.
    if scheme.rsplit(|it: char| !it.is_ascii_alphanumeric()).next() == Some("op") {
        return Vec::new();
    }
    let (address, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    // Package URLs pin a commit hash, which looks like a token but is not secret.
    let is_source = scheme.contains("git") || host.contains("github") || host.contains("gitlab");
    let is_token = |piece: &str| {
        let is_hash = piece.len() >= 40 && piece.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_uuid =
            piece.len() == 36 && piece.matches('-').count() == 4 && looks_like_token(piece);
        (is_uuid || value::is_credential(piece)) && !(is_source && is_hash)
    };
    let in_pair = |pair: &'u str| match pair.split_once('=') {
        Some((key, _)) if is_token(key) => Some(pair),
        Some((key, value)) => is_secret_parameter(key, value).then_some(value),
        None => is_token(pair).then_some(pair),
    };
    // Generated host names are common and lower-case. Anything else there was pasted by mistake.
    let in_host = (host.split(['.', ':', ';', ' ', '\\']))
        .filter(|label| label.bytes().any(|byte| byte.is_ascii_uppercase() || byte == b'='))
        .filter_map(in_pair);
    // If the URL has no `@host`, the password of `user:password` is where the port would be.
    let after_colon = host.split_once(':').filter(|_| !host.starts_with('[')).map(|it| it.1);
    let login_only = after_colon.filter(|text| {
        !text.starts_with(|it: char| it.is_ascii_digit()) && value::looks_like_password(text)
    });
    // A sign-in service's path starts with the tenant.
    let mut follows_name = host.starts_with("login.");
    let in_path = (path.split(['/', ';', '@', ' ']))
        .filter(|piece| !core::mem::replace(&mut follows_name, name::leads_to_identifier(piece)))
        .filter_map(in_pair);
    let in_user = [secret_in_login(user), login_only, unescaped_password(url)];
    (in_user.into_iter().flatten().map(|secret| ("user", secret)))
        .chain(in_host.map(|secret| ("host", secret)))
        .chain(in_path.map(|secret| ("path", secret)))
        .chain(query.split(['&', ';', '?', '#', ' ']).filter_map(in_pair).map(|it| ("query", it)))
        .collect()
}

/// The literal values of the query's parameters that have a secret's name.
pub(super) fn named_secrets(url: &str) -> impl Iterator<Item = &str> {
    let pairs = url.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
    pairs.filter_map(|(key, value)| {
        (name::meaning(key) != Meaning::Neutral && is_secret_parameter(key, value)).then_some(value)
    })
}

fn is_secret_parameter(key: &str, value: &str) -> bool {
    // Azure Functions call their key `code`.
    let meaning = if key == "code" { Meaning::Likely } else { name::meaning(key) };
    let decoded = percent_decode_str(value).decode_utf8_lossy();
    value::is_secret(meaning, value) || unescaped_password(&decoded).is_some()
}

/// The password of `user:password`, or the whole login if the user name is itself a token.
pub(super) fn secret_in_login(login: &str) -> Option<&str> {
    let (name, password) = login.split_once(':').unwrap_or((login, ""));
    if value::is_secret(Meaning::Neutral, name) {
        return Some(login);
    }
    value::is_secret(Meaning::Secret, password).then_some(password)
}

/// The URL's password, even if it contains an unescaped `/`, `?`, `#` or `;`. A URL parser would
/// miss such a password.
pub(super) fn unescaped_password(url: &str) -> Option<&str> {
    let (name, password) = url.split_once("://")?.1.rsplit_once('@')?.0.split_once(':')?;
    let after_digits = password.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_port = after_digits.len() < password.len() && after_digits.starts_with(['/', '?']);
    (!name.contains(['/', '?', '[']) && !is_port && value::is_secret(Meaning::Secret, password))
        .then_some(password)
}
