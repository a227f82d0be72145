//! What kind of secret a text holds, so that accepting one kind does not accept another.

use alloc::collections::BTreeSet;

use super::recognise::{is_issued, recognisable_secrets};
use super::token::split_issuer;
use super::value::is_credential;
use crate::{Sentence, say};

/// A kind of secret. It is one of a few fixed words, and tells no part of the value.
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

/// The kinds of the secrets in `text`, which is known to hold at least one.
pub fn kinds_of_secrets(text: &str) -> BTreeSet<SecretKind> {
    // The key itself may follow on later lines.
    if text.contains("PRIVATE KEY-----") {
        return [SecretKind::PrivateKey].into();
    }
    let mut kinds = BTreeSet::new();
    for range in recognisable_secrets(text) {
        let is_in_login = text.as_bytes().get(range.end) == Some(&b'@');
        let secret = text.get(range).unwrap_or_default();
        kinds.insert(match split_issuer(secret) {
            Some((issuer, _)) => SecretKind::Token(issuer),
            None if is_issued(secret) => SecretKind::Token("API"),
            None if is_in_login => SecretKind::UrlPassword,
            None => SecretKind::GeneratedKey,
        });
    }
    if kinds.is_empty() {
        let mut words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
        let is_generated = words.any(is_credential);
        kinds.insert(if is_generated { SecretKind::GeneratedKey } else { SecretKind::Password });
    }
    kinds
}
