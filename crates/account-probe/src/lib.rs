//! The registry of accounts in heads' configuration.

#![cfg_attr(
    not(test),
    forbid(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]

mod registry;

pub use registry::{Config, ConfigError, ConfigFile, EditError, Registered};
