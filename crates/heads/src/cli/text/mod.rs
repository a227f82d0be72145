//! Each result as text for the terminal.

mod accounts;
mod changes;
mod check;
mod context;
mod doctor;
mod grid;
mod health;
mod listing;
mod secrets;
mod shared;
mod status;
mod summary;
mod why;

pub(super) use accounts::{account, accounts, added, removed};
pub(super) use changes::{describe, diff, snapshot};
pub(super) use check::check;
pub(super) use context::context;
pub(super) use doctor::doctor;
pub(super) use health::health;
pub(super) use listing::listing;
pub(super) use secrets::secrets;
pub(super) use shared::shared_health;
pub(super) use status::status;
pub(super) use summary::summary;
pub(super) use why::why;
