//! Finds reasons why a server or a hook that loads will not start, as far as its entry shows.
//!
//! The rules do not touch the disk, so they work in two steps. First, [`Findings::of`] returns the
//! warnings that follow from the entry alone, and a `Need` for each program or path that must
//! exist. Then the caller looks each need up, and passes the answer to `Need::judge`. A rule that
//! is unsure gives no warning. No message quotes a value: an argument is named by its number.
//!
//! [`runs`] works out what a server or a hook would run. It also produces a hook's findings,
//! because a hook's command is a shell command line.

mod arguments;
mod blanks;
mod client;
mod fields;
mod launch;
mod need;
pub(crate) mod runs;
mod words;

pub(crate) use blanks::blank_left_in;
pub(crate) use fields::misnamed_fields;
pub(crate) use launch::Findings;
pub(crate) use need::oldest_node;
