//! What heads needs from a repository, read from its files. `git` is never run.

mod index;
mod layout;
mod objects;
mod repository;

#[cfg(fuzzing)]
pub(crate) use index::decode_index;
pub(super) use layout::main_checkout;
pub(crate) use repository::{Repository, checkout_of};
