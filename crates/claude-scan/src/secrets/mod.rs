//! Finds where a file or an entry seems to hold a plain-text secret. Only a secret's place leaves
//! this module, never its value.
//!
//! The search knows every client's field names and ignores schemas, because a secret is on disk
//! even if the client refuses the file.

mod accepted;
mod classify;
mod entry;
mod file;
mod file_kind;
mod fix;
mod servers;
mod setting;

pub(crate) use accepted::{AcceptLines, Accepted};
pub(crate) use classify::{holds_credentials, is_binary, is_media, is_sample, may_define_servers};
pub(crate) use entry::{Flagged, is_swapped};
pub(crate) use file::{Hit, Search, search};
pub(crate) use file_kind::FileKind;
pub(crate) use fix::{Variables, fix};
pub(crate) use servers::{SERVER_MAPS, defines_servers, values_under};

#[cfg(test)]
mod tests;
