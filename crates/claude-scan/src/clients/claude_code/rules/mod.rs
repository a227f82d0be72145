//! Claude Code's rules, one family to a module, as pure functions over what was read.

pub(super) mod approval;
pub(super) mod entry;
pub(super) mod policy;
pub(super) mod precedence;
pub(super) mod skill_names;
pub(super) mod skill_switches;
pub(super) mod twins;
mod url_pattern;
pub(super) mod variables;
