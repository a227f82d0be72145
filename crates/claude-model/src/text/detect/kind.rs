//! Names the kind of secret that a text holds, so that accepting a finding of one kind does not
//! also accept a secret of another kind in the same place.

use alloc::collections::BTreeSet;
use alloc::string::String;

use super::code::secrets_in_code;
use super::name::Meaning;
use super::recognise::{is_issued, recognisable_secrets};
use super::token::split_issuer;
use super::value::is_credential;
use super::words::Words;
use crate::{Sentence, say};

/// A kind of secret. Each kind has a fixed name, which reveals no part of the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    /// A token in the format of this issuer.
    Token(&'static str),
    /// A private key in PEM form.
    PrivateKey,
    /// The password of a URL's user.
    UrlPassword,
    /// Any other word that looks generated.
    GeneratedKey,
    /// Any other literal.
    Password,
}

impl SecretKind {
    /// Whether its format alone shows it to be a secret.
    pub const fn has_own_format(self) -> bool {
        matches!(self, Self::Token(_) | Self::PrivateKey)
    }

    /// Its name in a list of accepted findings.
    pub fn name(self) -> Sentence {
        match self {
            Self::Token(issuer) => say!("{} token", issuer),
            Self::PrivateKey => say!("private key"),
            Self::UrlPassword => say!("URL password"),
            Self::GeneratedKey => say!("generated key"),
            Self::Password => say!("password"),
        }
    }
}

/// The different secrets in `text`, which is known to hold at least one. If nothing in the text
/// shows where that is, it is the whole text.
pub fn secrets_with_kinds(text: &str) -> BTreeSet<(SecretKind, String)> {
    let (mut secrets, mut end) = (BTreeSet::new(), 0);
    // The key itself may follow on later lines.
    if text.contains("PRIVATE KEY-----") {
        secrets.insert((SecretKind::PrivateKey, String::new()));
    }
    for range in recognisable_secrets(text) {
        let is_key = text.get(..range.start).is_some_and(|it| it.ends_with("PRIVATE KEY-----"));
        let overlaps = range.start < end;
        end = end.max(range.end);
        if is_key || overlaps {
            continue;
        }
        let is_in_login = text.as_bytes().get(range.end) == Some(&b'@');
        let secret = text.get(range).unwrap_or_default();
        let kind = match split_issuer(secret) {
            Some((issuer, _)) => SecretKind::Token(issuer),
            None if is_issued(secret) => SecretKind::Token("API"),
            None if is_in_login => SecretKind::UrlPassword,
            None => SecretKind::GeneratedKey,
        };
        secrets.insert((kind, secret.into()));
    }
    if !secrets.is_empty() {
        return secrets;
    }
    let mut named = secrets_in_code(text);
    if named.is_empty() {
        named = Words::in_script().secrets(Meaning::Neutral, text);
    }
    if named.is_empty() {
        named.push(text.into());
    }
    let with_kind = |secret: String| {
        let is_generated = secret
            .split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it))
            .any(is_credential);
        (if is_generated { SecretKind::GeneratedKey } else { SecretKind::Password }, secret)
    };
    named.into_iter().map(with_kind).collect()
}
