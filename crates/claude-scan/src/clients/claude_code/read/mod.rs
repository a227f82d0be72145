//! Claude Code's files, as facts.

mod account;
mod agents;
mod formats;
mod instructions;
mod keys;
mod misplaced;
mod plugins;
mod project;
mod skills;
mod state;

pub(super) use account::account;
pub(super) use instructions::instructions;
pub(super) use plugins::offered;
pub(super) use project::project;
pub(super) use state::known_projects;
