//! Reads the files of Claude Code, Claude Desktop, Codex and eight other clients, and works out
//! what each client loads.
//!
//! Each client's module reads its files once into plain layers. Pure functions of those layers
//! and a folder then give each row its state. [`list`], [`why()`] and [`secrets()`] are its views.
//!
//! ```
//! use claude_scan::{Machine, Request};
//!
//! let scratch = tempfile::tempdir()?;
//! let servers = r#"{"mcpServers": {"db": {"command": "db-mcp", "args": ["--key", "hunter2"]}}}"#;
//! std::fs::write(scratch.path().join(".claude.json"), servers)?;
//!
//! let mut machine = Machine::new(scratch.path().into());
//! machine.system_root = Some(scratch.path().into());
//! let accounts = claude_scan::accounts(&machine, &[]);
//! let inventory = claude_scan::list(&machine, &accounts, &Request::default());
//! assert_eq!(inventory.servers[0].shape.arguments, 2);
//! assert!(!format!("{inventory:?}").contains("hunter2"));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! **Invariant:** a scan starts no process, opens no socket, writes no file and reads no variable
//! of the process. Values from files live in types without `Debug`, `Display` or `Serialize`, and
//! only records of `claude-model` leave the crate.

#![cfg_attr(
    not(test),
    forbid(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_types, clippy::print_stdout, clippy::print_stderr)
)]

mod accounts;
mod clients;
mod entry;
mod files;
mod format;
#[cfg(fuzzing)]
pub mod fuzzing;
mod git;
mod locations;
mod machine;
mod report;
mod scanner;
mod secrets;
mod skills;
mod why;
mod workspace;

pub use accounts::{AccountFolder, Registered, accounts};
pub use locations::existing_folder;
pub use machine::{Machine, Platform};
pub use scanner::{Request, list, secrets};
pub use why::{Explanation, why};
