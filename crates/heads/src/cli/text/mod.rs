//! Each result as text for a person.

mod accounts;
mod doctor;
mod health;
mod listing;
mod secrets;
mod summary;
mod why;

use heads::Client;

pub(super) use accounts::{account, accounts, added, removed};
pub(super) use doctor::doctor;
pub(super) use health::health;
pub(super) use listing::listing;
pub(super) use secrets::secrets;
pub(super) use summary::summary;
pub(super) use why::why;

/// `Claude Code`, or `Claude Code (work)` for another account than the usual one.
fn whose(client: Client, account: Option<&str>) -> String {
    match account.filter(|name| !matches!(*name, "claude" | "codex")) {
        Some(account) => format!("{} ({account})", client.title()),
        None => client.title().into(),
    }
}
