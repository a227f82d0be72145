use claude_model::{AttentionCode, Code, HealthCode, SkipCode, Word};
use serde::{Deserialize, Serialize};

/// A problem's code, which programs can rely on. In JSON it is a single string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ProblemCode {
    /// A file was not read, or its client refuses it.
    Skipped(SkipCode),
    /// An item does not load, or has a warning.
    Item(Code),
    /// An account needs something.
    Account(AttentionCode),
    /// Anything else, such as a secret in plain text.
    Other(HealthCode),
}

impl ProblemCode {
    /// The spelling in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Skipped(code) => code.as_str(),
            Self::Item(code) => code.as_str(),
            Self::Account(code) => code.as_str(),
            Self::Other(code) => code.as_str(),
        }
    }

    /// What the code means, in the words of the manual.
    pub fn meaning(self) -> String {
        let documentation = match self {
            Self::Skipped(code) => code.documentation(),
            Self::Item(code) => code.documentation(),
            Self::Account(code) => code.documentation(),
            Self::Other(code) => code.documentation(),
        };
        documentation.lines().take_while(|line| !line.is_empty()).collect::<String>().trim().into()
    }
}
