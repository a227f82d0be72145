//! File formats: bytes in, values out. No parser's error leaves this module, since each quotes
//! its input.

mod bundle;
pub(crate) mod embedded;
pub(crate) mod frontmatter;
pub(crate) mod git_url;
pub(crate) mod json;
mod language;
pub(crate) mod launcher;
mod lines;
mod node;
pub(crate) mod outline;
mod parsed;
pub(crate) mod shell;
pub(crate) mod spelling;
mod syntax;
mod toml;
pub(crate) mod workflow;
pub(crate) mod wrapper;
mod yaml;

pub(crate) use bundle::manifest as bundle_manifest;
pub(crate) use language::Language;
pub(crate) use node::Node;
pub(crate) use parsed::{Excess, Oddity, Parsed, decode};
