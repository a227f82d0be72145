//! The only types that hold text. Each constructor reduces its input: it removes whatever could be
//! a secret. None of the types has `From<String>`.

/// Gives a text type its read-only access.
macro_rules! readable {
    ($name:ident) => {
        impl $name {
            /// The text that was kept.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<$name> for alloc::string::String {
            fn from(text: $name) -> Self {
                text.0.into()
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.pad(&self.0)
            }
        }
    };
}

mod clean;
pub mod detect;
mod key_name;
mod label;
mod location;
mod origin;
mod package;
mod program;
mod sentence;
pub mod shell;

pub use detect::{looks_like_token, withhold};
pub use key_name::KeyName;
pub use label::{Description, Label};
pub use location::Location;
pub use origin::Origin;
pub use package::{Package, PackageName, PackageVersion, Registry};
pub use program::Program;
pub use sentence::{Part, Quoted, Sentence};
