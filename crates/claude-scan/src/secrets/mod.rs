//! Where a file or an entry seems to hold a plain-text secret. Only the place leaves this module.
//!
//! The search knows every client's field names and minds no schema: a file that its client refuses
//! has the token on disk all the same.

mod accepted;
mod entry;
mod file;
mod fix;
mod setting;

pub(crate) use accepted::{Accepted, accept_line};
pub(crate) use entry::{Flagged, is_swapped};
pub(crate) use file::{FileKind, Hit, Search, search};
pub(crate) use fix::{Variables, fix};

#[cfg(test)]
mod tests;
