use alloc::string::String;

use super::looks_like_token;

const LONGEST: usize = 80;

/// The name of a variable, a header or a field. People paste `KEY=value` and tokens in its place,
/// so a word that does not fit the grammar, or that looks like a token, gives `None`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyName(String);

impl KeyName {
    /// The name of an environment variable. Dots are for Java and .NET settings.
    pub fn variable(name: &str) -> Option<Self> {
        Self::of(name, b"_.")
    }

    /// The name of an HTTP header, or of a field in a file.
    pub fn header(name: &str) -> Option<Self> {
        Self::of(name, b"_.-")
    }

    fn of(name: &str, marks: &[u8]) -> Option<Self> {
        let fits = name.len() <= LONGEST
            && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte));
        (fits && !looks_like_token(name)).then(|| Self(name.into()))
    }
}

readable!(KeyName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_values_are_withheld() {
        assert_eq!(KeyName::variable("API_KEY").unwrap().as_str(), "API_KEY");
        assert_eq!(KeyName::header("X-Api-Key").unwrap().as_str(), "X-Api-Key");
        for name in ["KEY=value", "Authorization: Bearer x", "Bearer x", "zq7Lm02Kx9", "", "1st"] {
            assert_eq!((KeyName::variable(name), KeyName::header(name)), (None, None), "{name}");
        }
    }
}
