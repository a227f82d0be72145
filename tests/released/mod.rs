//! What a release offered must stay. These records are only ever added to, and nothing rewrites them.

mod commands;
mod configuration;
mod json;
mod rust;
#[cfg(all(feature = "http", feature = "mcp"))]
mod servers;
mod snapshot;
mod spellings;
