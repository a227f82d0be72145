//! Bounded reads that no link can lead out of their root.
//!
//! A [`Root`] is an open folder together with the folders in which a link may end. Every file is
//! opened through one of those folders' handles, so a path that leaves them cannot be opened,
//! even when the tree changes during the read.
//!
//! ```
//! use safe_fs::{Limit, Refusal, Root};
//!
//! let scratch = tempfile::tempdir()?;
//! std::fs::create_dir(scratch.path().join("home"))?;
//! std::fs::write(scratch.path().join("home/inside"), "in")?;
//! std::fs::write(scratch.path().join("outside"), "out")?;
//!
//! let home = Root::open_ambient(&scratch.path().join("home"))?;
//! assert_eq!(home.read("inside", Limit::CONFIG)?.bytes(), b"in");
//! assert_eq!(home.read("../outside", Limit::CONFIG).unwrap_err(), Refusal::LeavesRoot);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **Invariant:** this is the only crate of heads whose product code names a file to the
//! operating system, and each way in from a bare path has `ambient` in its name.

#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(not(test), forbid(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(test), forbid(clippy::print_stdout, clippy::print_stderr))]

mod entries;
mod kernel;
mod launch;
mod limit;
mod presence;
#[cfg(target_os = "linux")]
mod processes;
mod read;
mod refusal;
mod resolve;
mod root;
mod sealed;
mod state;

pub use entries::{Entry, Kind};
pub use kernel::kernel_release;
pub use launch::{Scratch, find_program_ambient, kind_ambient};
pub use limit::{Limit, is_credential_store};
pub use presence::{LinkTarget, Presence, link_target_ambient, presence_ambient};
#[cfg(target_os = "linux")]
pub use processes::{process_has_in_path_ambient, process_stats_ambient};
pub use read::Contents;
pub use refusal::Refusal;
pub use root::Root;
pub use state::{Edit, StateDir};
