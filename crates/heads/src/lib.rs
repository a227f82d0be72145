//! What Claude Code, Claude Desktop, Codex and other clients have on this computer: MCP servers,
//! skills and plugins, whether each really loads, and why not. No result can hold a secret.
//!
//! ```
//! use heads::{Heads, Owner, Query, State};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let home = scratch.path();
//! let servers = r#"{"mcpServers": {"db": {"command": "db-mcp", "env": {"TOKEN": "hunter22"}}}}"#;
//! std::fs::write(home.join(".claude.json"), servers)?;
//! let heads = Heads::builder().home(home).system_root(home).build()?;
//!
//! // Names go to the owner alone.
//! let listing = heads.list(&Owner::local_process(), &Query::new())?;
//! let server = &listing.servers[0];
//! assert_eq!((server.name.as_str(), server.state), ("db", State::Active));
//! assert_eq!(server.env_keys, ["TOKEN"]);
//! assert!(!format!("{listing:?}").contains("hunter22"));
//!
//! // Anyone may have counts.
//! assert_eq!(heads.counts_only().summary().servers.total(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each result in [`view`] serialises to what the `heads` program prints with `--json`. Results only
//! ever gain fields, and enums only ever gain values.
//!
//! **Invariant:** a result with a name, a path or a fingerprint in it is made only for an
//! [`Owner`]. [`CountsOnly`] returns types that cannot carry one.

#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

// `cli` and `phrases` use this library through its public names, as any other program would.
#[cfg(any(feature = "cli", feature = "http"))]
extern crate self as heads;

mod builder;
mod changes;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod commands;
mod counts_only;
mod error;
#[cfg(feature = "http")]
pub mod http;
#[cfg(feature = "mcp")]
pub mod mcp;
mod name_free;
#[cfg(any(feature = "cli", feature = "http"))]
mod phrases;
mod probe;
mod problems;
mod query;
#[cfg(any(feature = "cli", feature = "http"))]
#[cfg_attr(
    not(all(feature = "cli", feature = "http")),
    expect(dead_code, reason = "each head uses its own part of a row")
)]
mod rows;
mod service;
#[cfg(any(feature = "http", feature = "mcp"))]
mod serving;
mod trust;
pub mod view;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

pub use account_probe::Progress;
pub use builder::Builder;
pub use claude_model::{
    AccountKind, AttentionCode, Auth, BudgetUnit, BundleKind, ChangeKind, Client, Code, Connection,
    DetailCode, Effect, FileFormat, FolderKind, HealthCode, HookType, ItemKind, Level, Mark, Place,
    Registry, Runner, Scope, ServerSource, SkillKind, SkipCode, Source, State, Status, Transport,
    UnknownValue, Via,
};
pub use commands::accounts::{AccountCommand, NewAccount};
pub use counts_only::CountsOnly;
pub use error::{Error, ErrorKind};
pub use name_free::NameFree;
pub use probe::{NotProbed, Probe, ProbePermit};
pub use query::Query;
pub use service::Heads;
pub use trust::Owner;
