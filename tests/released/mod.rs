//! What the newest release offers, and the files that any release has stored. Take something out
//! of these records only together with an upgrade step in `CHANGELOG.md`.

mod commands;
mod configuration;
mod json;
mod rust;
#[cfg(all(feature = "http", feature = "mcp"))]
mod servers;
mod snapshot;
mod spellings;
