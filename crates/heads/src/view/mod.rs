//! The results, as they appear in JSON. Only a view is ever serialised.
//!
//! Paths show the home as `~`. Order is deterministic. In JSON an enum is a string, and a reader
//! must accept strings that it does not know.
//!
//! Each view deserialises from the JSON of the same version of heads. That fills plain strings, so
//! a view that was read back is only as clean as its JSON, and no call of heads takes one.

/// Declares a view that may carry names, and that can gain fields.
macro_rules! named {
    ($($(#[$meta:meta])* pub struct $name:ident $fields:tt)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[derive(schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name $fields
    )+};
}

mod accounts;
mod changes;
mod check;
mod context;
mod counts;
mod doctor;
mod grid;
mod health;
mod ids;
mod listing;
mod locator;
mod others;
mod review;
mod rows;
mod secrets;
mod shared;
mod status;

pub use crate::name_free::{Bounded, Tally};
pub use crate::problems::ProblemCode;
pub use accounts::{Account, AccountCounts, Accounts, Attention, Mcp, McpPlugin, McpServer};
pub use changes::{AlsoIn, Change, ChangedField, Diff, Snapshot};
pub use check::{Check, CheckedClient, CheckedContext, CheckedServer, Tool, UncheckedServer};
pub use context::{ClientContext, Context, ContextItem};
pub use counts::{DoctorCounts, Summary};
pub use doctor::{Doctor, Skipped};
pub use grid::{Grid, GridCell, GridColumn, GridRow};
pub use health::{Health, HealthRow};
#[cfg(feature = "http")]
pub(crate) use ids::with_winners as row_ids;
pub use listing::{Listing, Why};
pub use locator::{Key, Locator};
pub use others::{File, Setting};
pub(crate) use review::Difference;
pub use review::Review;
pub use rows::{Agent, Hook, Note, Package, Plugin, Runs, Server, Skill};
pub use secrets::{Finding, Secrets, Spot};
pub use shared::{Platform, SharedHealth, SharedProblem, Version};
pub use status::{Loaded, Overview, Problem, Totals};

/// Fields are only ever added, so this has had no reason to change.
pub(crate) const SCHEMA_VERSION: u32 = 1;
