use super::json::{self, Keep};
use super::parsed::Parsed;
use super::{bundle, toml};

/// What a configuration file is written in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Json(Keep),
    Toml,
    Bundle,
}

impl Language {
    pub(crate) fn parse(self, bytes: &[u8]) -> Parsed {
        match self {
            Self::Json(keep) => json::parse(bytes, keep),
            Self::Toml => toml::parse(bytes),
            Self::Bundle => bundle::parse(bytes),
        }
    }

    /// Completes "it is not valid …".
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Json(_) => "JSON",
            Self::Toml => "TOML",
            Self::Bundle => "as a bundle",
        }
    }
}
