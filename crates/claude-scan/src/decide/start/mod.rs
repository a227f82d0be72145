//! Why a server or a hook that loads will not start, as far as its entry shows.
//!
//! The rules are pure, in two steps. [`Findings::of`] gives the warnings that the entry alone
//! shows, and what the server needs on this computer. The caller looks each `Need` up, and has
//! it judge the answer. Where a rule is unsure it says nothing. No message holds a value: an
//! argument is named by its number.
//!
//! [`runs`] tells what a server or a hook would run once it has started. A hook's findings come
//! from there too, since its command is a line for a shell.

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
