//! What the clients' rules have in common. All of it is pure: facts in, rows out.

pub(crate) mod budget;
mod configs;
pub(crate) mod effect;
mod entry;
mod glob;
mod hook;
mod layers;
pub(crate) mod meaning;
pub(crate) mod merging;
pub(crate) mod misspelt;
mod plugin_folder;
pub(crate) mod recorded;
mod row;
mod rows;
pub(crate) mod schema;
mod server;
pub(crate) mod settings;
pub(crate) mod shadowing;
mod skill;
pub(crate) mod skill_rules;
pub(crate) mod start;
pub(crate) mod transport;
pub(crate) mod verdicts;

pub(crate) use configs::{AccountLayers, Configs, Misplaced};
pub(crate) use glob::glob;
pub(crate) use layers::{Layer, Layers, Lookup, Names, found_or_unread};
pub(crate) use row::{Check, Row, is_objection};
pub(crate) use rows::{Plugin, Rows};
pub(crate) use server::{Dialect, Server, bundled_entry};
pub(crate) use skill::NamedSkill;
