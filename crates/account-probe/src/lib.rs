//! Asks each account's own CLI which MCP servers connect, and keeps the registry of accounts.
//!
//! ```
//! use account_probe::{Accounts, Environment, Target};
//! use claude_model::{Account, Label, Location, ProbeError, Runner};
//!
//! let home = tempfile::tempdir()?;
//! let account = Account {
//!     name: Label::new("work"),
//!     runner: Runner::Claude,
//!     dir: Location::new("~/work", &[""]),
//!     token_variable: None,
//!     own: false,
//! };
//! let work = Target { account, folder: home.path().join("work"), sets_folder: true };
//! let accounts = Accounts::new(vec![work], home.path(), Environment::default());
//!
//! let checkups = accounts.look(|_| true);
//! assert_eq!(checkups[0].obstacles, [ProbeError::FolderMissing, ProbeError::NotInstalled]);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! **Invariant:** only `child` starts a process, and none outlives its probe. What a CLI writes is
//! held in types without `Debug`, and leaves this crate only as records of `claude-model`.

#![cfg_attr(
    not(test),
    forbid(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(test), forbid(clippy::print_stdout, clippy::print_stderr))]

mod accounts;
mod check;
mod child;
mod classify;
mod claude;
mod codex;
mod environment;
#[cfg(fuzzing)]
pub mod fuzzing;
mod hangup;
mod job;
mod registry;
mod stderr;
#[cfg(test)]
mod transcripts;
mod wire;

pub use accounts::{Accounts, Probing, Progress, Target};
pub use check::{Approval, Check, KnownServer, Selection, Subject, WorkingFolder};
pub use environment::Environment;
pub use hangup::ignores_hangup;
pub use registry::{Config, ConfigError, ConfigFile, EditError, Registered};
