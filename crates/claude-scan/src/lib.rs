//! Reads the files of Claude Code, Claude Desktop, Codex and twelve other clients, and works out
//! what each client loads.
//!
//! A scan has three stages. `read` turns files into facts. Each client's `rules`, which are pure
//! and share `decide`, give every row its state in one folder. `report` runs those two for each
//! account and project, and merges the rows. [`list`], [`why()`] and [`survey()`] start a scan.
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
//! assert_eq!(inventory.items[0].name.as_str(), "db");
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

mod clients;
mod decide;
mod facts;
mod format;
#[cfg(fuzzing)]
pub mod fuzzing;
mod machine;
mod read;
mod report;
mod secrets;

pub use clients::files::client_of;
pub use facts::AccountFolder;
pub use machine::{Machine, Platform};
pub use read::{Registered, accounts, existing_folder, is_cache_or_marker, is_in_dependencies};
pub use report::{
    Depth, DigestKey, Explanation, Gaps, Request, Reviewed, Survey, TooLarge, compare_with_entries,
    context, folder_kind, gaps_in_servers, list, review, secrets_in_files, secrets_in_index,
    secrets_in_project, survey, unfit_for_claude_code, why, with_fields, with_meanings,
};
